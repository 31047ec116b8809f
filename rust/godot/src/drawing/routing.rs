//! Reads a leash's route from its nodes, as the physics has them or as they are drawn.

use std::sync::OnceLock;

use glam::DVec3;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use leash_core::drawn::Route;
use leash_core::rope::Mode;

use crate::convert::{place, to_core};
use crate::hub;
use crate::node_ref::NodeRef;
use crate::tether::{A, B, Fastening, Tether};

/// `is_taut()` lingers so that its signals do not chatter. Beyond this much slack, in m, the drawn
/// rope does not wait for it.
const VISIBLE_SLACK: f64 = 0.03;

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
        let (engine, tree) = (Engine::singleton(), hub::scene_tree());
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
    pub fn blend(self, tether: &Tether) -> f64 {
        self.fraction.filter(|_| !self.paused && tether.processing).unwrap_or(1.0)
    }

    fn locate(self, node: &NodeRef, offset: Vector3) -> Option<DVec3> {
        let transform = if self.is_interpolated() {
            node.in_tree()?.clone().get_global_transform_interpolated()
        } else {
            node.transform()?
        };
        Some(place(transform, offset))
    }

    fn tie_point(self, fastening: &Fastening) -> Option<DVec3> {
        self.locate(&fastening.node, fastening.offset)
    }
}

/// Overwrites `route`. It has no corners when the leash is not to be drawn.
pub fn read_route(tether: &Tether, moment: Moment, route: &mut Route) {
    route.corners.clear();
    route.guides.clear();
    if !tether.in_tree {
        return;
    }
    if let Some(parted) = &tether.drawing.parted {
        // Each half follows its end for as long as that lasts.
        route.copy_from(parted);
        for (end, corner) in tether.ends.iter().zip(&mut route.corners) {
            *corner = moment
                .locate(&end.drawn_at, Vector3::ZERO)
                .or_else(|| moment.tie_point(end))
                .unwrap_or(*corner);
        }
        return;
    }
    let ends = [A, B].map(|end| moment.tie_point(&tether.ends[end]));
    route.loose = [A, B].map(|end| !tether.ends[end].node.is_set());
    if tether.disposed.is_some() || [A, B].iter().any(|&end| ends[end].is_none() && !route.loose[end]) {
        return;
    }
    route.corners.extend(ends[A]);
    push_bends(tether, 0, moment, route);
    for (index, guide) in tether.guides.fastenings.iter().enumerate() {
        if let Some(guide) = moment.tie_point(guide) {
            route.guides.push(route.corners.len());
            route.corners.push(guide);
        }
        push_bends(tether, index + 1, moment, route);
    }
    route.corners.extend(ends[B]);
    route.gravity = gravity();
    route.length = tether.rope.settings.max_length;
    route.taut = tether.rope.settings.mode == Mode::Rod
        || tether.rope.taut && route.length - route.span() < VISIBLE_SLACK;
    lift_bends(tether, route);
    // A grapple pulls at the player's origin but is drawn to its muzzle, with the same slack.
    if let Some(muzzle) = moment.locate(&tether.ends[B].drawn_at, Vector3::ZERO)
        && let [.., before, last] = &mut route.corners[..]
    {
        route.length = (route.length + before.distance(muzzle) - before.distance(*last)).max(0.0);
        *last = muzzle;
    }
}

fn push_bends(tether: &Tether, leg: usize, moment: Moment, route: &mut Route) {
    let place_bend = |bend| tether.wrapping.carried(bend, |node, local| moment.locate(node, local));
    route.corners.extend(tether.bends_on(leg).map(place_bend));
}

/// The load's path touches what it bends round, and a rope with a thickness lies on it.
fn lift_bends(tether: &Tether, route: &mut Route) {
    let bends = tether.wrapping.bends();
    if bends.is_empty() {
        return;
    }
    let (span, radius) = (route.span(), tether.drawing.radius());
    let between_ends = 1..route.corners.len().saturating_sub(1);
    for (corner, bend) in between_ends.filter(|corner| !route.guides.contains(corner)).zip(bends) {
        route.corners[corner] += bend.outward * radius;
    }
    route.length += route.span() - span;
}

/// The project's gravity, which like the engine's worlds is read once.
pub fn gravity() -> DVec3 {
    static GRAVITY: OnceLock<DVec3> = OnceLock::new();
    *GRAVITY.get_or_init(|| {
        let setting = |name: &str| ProjectSettings::singleton().get_setting_with_override(name);
        let direction = setting("physics/3d/default_gravity_vector").try_to().unwrap_or(Vector3::DOWN);
        to_core(direction) * setting("physics/3d/default_gravity").try_to_relaxed::<f64>().unwrap_or_default()
    })
}
