//! The methods of Leash that tell of the drawn rope.

use godot::classes::ImmediateMesh;
use godot::prelude::*;
use leash_core::drawn::Line;
use leash_world::path::A;

use super::*;
use crate::draw;
use crate::engine::convert::{to_core, to_godot, transform_to_godot};
use crate::engine::threads::{may_act, may_look};
use crate::engine::validate::{Finite, check, refuse};
use crate::runtime::lines;

#[godot_api(secondary)]
impl Leash {
    /// The centre line of the drawn rope in world space, from A to B. It is right even when nobody
    /// sees the rope. After a snap it holds one half, then the other.
    #[func]
    fn get_rope_points(&self) -> PackedVector3Array {
        if !may_look(&self.to_gd(), "get_rope_points") {
            return PackedVector3Array::new();
        }
        self.line().points.into_iter().map(to_godot).collect()
    }

    /// The place on the drawn rope `ratio` of the way from A to B, with -Z towards B and Y as near
    /// to up as it can be. The ratio is held within 0 and 1.
    #[func]
    fn sample_transform(&self, ratio: f64) -> Transform3D {
        self.sample("sample_transform", ratio, |line| draw::transform_at(line, ratio))
    }

    /// As `sample_transform()`, but it never flips or twists: neither along the rope, nor from one frame to
    /// the next as the rope passes the vertical. Y starts out upwards. Use it for whatever rides on a rope.
    #[func]
    fn sample_frame(&self, ratio: f64) -> Transform3D {
        self.sample("sample_frame", ratio, |line| {
            ropes::with_drawing(self.rope, |drawing| drawing.frames(line))?
                .at_ratio(ratio)
                .map(transform_to_godot)
        })
    }

    /// The ratio at which `sample_transform()` comes nearest to a point in world space.
    #[func]
    fn get_closest_ratio(&self, world_point: Vector3) -> f64 {
        if !may_look(&self.to_gd(), "get_closest_ratio") {
            return 0.0;
        }
        let point = check(&self.to_gd(), "world_point", world_point, Finite);
        point.map_or(0.0, |point| self.line().closest_ratio(to_core(point)))
    }

    /// The rope's mesh, with its vertices in world space. From this call on it is updated at the end
    /// of every frame in which the rope moves, whether or not a camera sees it.
    #[func]
    fn get_mesh(&self) -> Gd<ImmediateMesh> {
        if !may_act(&self.to_gd(), "get_mesh") {
            return ImmediateMesh::new_gd();
        }
        ropes::with_drawing(self.rope, |drawing| drawing.lend_mesh()).unwrap_or_else(ImmediateMesh::new_gd)
    }

    /// For tests and benchmarks: updates every visible rope's mesh, even off screen or headless, and
    /// turns level of detail off.
    #[func]
    fn set_drawing_forced(forced: bool) {
        draw::force_drawing(forced);
    }

    /// Whether `set_drawing_forced()` is in force.
    #[func]
    fn is_drawing_forced() -> bool {
        draw::is_drawing_forced()
    }
}

impl Leash {
    fn line(&self) -> Line {
        lines::of(self.rope).unwrap_or_default()
    }

    /// A rope with no line is all at end A.
    fn sample(
        &self,
        method: &str,
        ratio: f64,
        find: impl FnOnce(&Line) -> Option<Transform3D>,
    ) -> Transform3D {
        if !may_look(&self.to_gd(), method) {
            return Transform3D::IDENTITY;
        }
        if ratio.is_nan() {
            refuse(&self.to_gd(), "ratio", ratio, "a number from 0 to 1");
            return Transform3D::IDENTITY;
        }
        find(&self.line()).unwrap_or_else(|| Transform3D::IDENTITY.translated(self.end_position(A)))
    }

    /// Tells the drawing which world it is seen in, if any.
    pub(super) fn note_visibility(&self) {
        let node = self.base();
        let world =
            (node.is_inside_tree() && node.is_visible_in_tree()).then(|| node.get_world_3d()).flatten();
        ropes::with_drawing(self.rope, |drawing| drawing.scenario = world.map(|world| world.get_scenario()));
    }
}
