//! Keeps one drawn rope informed of what is round it: the ground, the gravity and the wind.

use glam::DVec3;
use leash_core::drawn::{DrawnRope, Look, Lookout, Reach, Route, Scenery};
use leash_world::{NodeId, Rope, Spaces};

use super::moment::Moment;
use crate::engine::convert::to_affine;
use crate::engine::direct::live;
use crate::engine::node_ref::alive;
use crate::engine::obstacles::EngineSpaces;
use crate::engine::tree;

/// The world as all drawn ropes meet it at one moment.
pub struct Outside<'a> {
    pub spaces: &'a mut EngineSpaces,
    pub moment: Moment,
    /// Whether the physics takes queries now.
    pub may_look: bool,
    /// Seconds of ticks, which pass in a pause and in the editor too.
    pub now: f64,
    /// The game's time, and the length of its last tick, in s.
    pub time: f64,
    pub dt: f64,
}

#[derive(Default)]
pub(super) struct Environs {
    lookout: Lookout,
    /// None until it has been asked for.
    gravity: Option<DVec3>,
    /// The layers that the ground is looked for on.
    mask: u32,
    /// A look fell due while the physics took no queries.
    pub awaits_look: bool,
}

impl Environs {
    pub fn gravity(&self) -> DVec3 {
        self.gravity.unwrap_or_else(tree::gravity)
    }

    pub fn look_soon(&mut self) {
        self.lookout = Lookout::default();
    }

    /// Other layers make a look due.
    pub fn follow_mask(&mut self, rope: &Rope) {
        if std::mem::replace(&mut self.mask, rope.collision_mask) != self.mask {
            self.look_soon();
        }
    }

    /// For a rope that has not moved.
    pub fn is_look_due(&self, now: f64) -> bool {
        self.lookout.is_late(now)
    }

    /// For a rope that is being simulated, and finds its own obstacles.
    pub fn follow_gravity(&mut self, rope: &Rope, place: DVec3, route: &mut Route, outside: &mut Outside) {
        let reach = Reach { path: &[place], droop: DVec3::ZERO, girth: 0.0 };
        if self.lookout.is_due(&reach, outside.now) {
            self.lookout.note(&reach, outside.now);
            self.read_gravity(rope, place, route, outside);
        }
    }

    /// For a rope that is drawn as a curve. Tells whether its line has changed. One that `is_still`
    /// notices ground that starts to move only at its next look.
    pub fn follow(
        &mut self,
        drawn: &mut DrawnRope,
        look: &Look,
        rope: &Rope,
        route: &mut Route,
        is_still: bool,
        outside: &mut Outside,
    ) -> bool {
        let Some(reach) = drawn.reach(route, look) else { return false };
        let pose_at = |moment: Moment| {
            move |collider| moment.transform_of(&live(&alive(NodeId(collider))?)?).map(to_affine)
        };
        self.follow_mask(rope);
        let is_due = self.lookout.is_due(&reach, outside.now);
        let mut has_changed = false;
        self.awaits_look = is_due && !outside.may_look;
        if is_due && outside.may_look {
            has_changed = self.read_gravity(rope, reach.middle(), route, outside);
            let Some(reach) = drawn.reach(route, look) else { return has_changed };
            self.lookout.note(&reach, outside.now);
            let mut scenery =
                Scenery { surroundings: outside.spaces.surroundings(rope.space), mask: self.mask };
            has_changed |= drawn.ground.look(&reach, &mut scenery, pose_at(Moment::PHYSICS));
        }
        if !is_still || drawn.ground.is_moving() {
            has_changed |= drawn.ground.follow(pose_at(outside.moment));
        }
        if look.wind != DVec3::ZERO && rope.processing {
            let velocity = rope.last_travel() / outside.dt.max(f64::MIN_POSITIVE);
            has_changed |= drawn.feel_wind(route, look, velocity, outside.time);
        }
        has_changed
    }

    /// Areas act on a rope as on a body on the default layer, or on those that the rope lies on.
    fn read_gravity(&mut self, rope: &Rope, place: DVec3, route: &mut Route, outside: &mut Outside) -> bool {
        self.gravity = outside.spaces.gravity_at(rope.space, place, rope.collision_mask | 1);
        std::mem::replace(&mut route.gravity, self.gravity()) != route.gravity
    }
}
