//! Whether nodes are read as the physics has them or as they are drawn.

use godot::classes::Engine;
use godot::prelude::*;
use leash_world::Rope;

use crate::engine::direct::Live;
use crate::engine::tree;

/// Which of a node's two places to read.
#[derive(Clone, Copy)]
pub struct Moment {
    /// How far the frame is between two ticks, when physics interpolation draws it there.
    fraction: Option<f64>,
    paused: bool,
}

impl Moment {
    pub const PHYSICS: Self = Self { fraction: None, paused: false };

    pub fn now() -> Self {
        let (engine, tree) = (Engine::singleton(), tree::scene_tree());
        let interpolated = tree.as_ref().is_some_and(|tree| tree.is_physics_interpolation_enabled())
            && !engine.is_in_physics_frame();
        Self {
            fraction: interpolated.then(|| engine.get_physics_interpolation_fraction()),
            paused: tree.is_some_and(|tree| tree.is_paused()),
        }
    }

    pub fn is_interpolated(self) -> bool {
        self.fraction.is_some()
    }

    /// How far through its last tick to draw the rope. A rope that gets no ticks stays at its end.
    pub fn blend(self, rope: &Rope) -> f64 {
        self.blend_if(!self.paused && rope.processing)
    }

    /// Likewise for anything else that moves in ticks.
    pub fn blend_if(self, gets_ticks: bool) -> f64 {
        self.fraction.filter(|_| gets_ticks).unwrap_or(1.0)
    }

    /// In world space, if the node is in the tree.
    #[inline(always)]
    pub fn transform_of(self, node: &Live<Node3D>) -> Option<Transform3D> {
        node.is_inside_tree().then(|| self.transform_in_tree(node))
    }

    #[inline(always)]
    pub fn transform_in_tree(self, node: &Live<Node3D>) -> Transform3D {
        if self.is_interpolated() {
            node.get_global_transform_interpolated()
        } else {
            node.get_global_transform()
        }
    }
}
