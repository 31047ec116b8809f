//! Has the engine report what a dynamic body touches, for as long as the solver wants that.

use glam::DVec3;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::body::{Contact, Kind, SolverBody, TELEPORT};
use leash_core::touch::Touches;
use leash_world::NodeId;

use super::movable::Movable;
use crate::engine::convert::to_core;
use crate::engine::departures;
use crate::engine::direct::{Live, live};
use crate::engine::node_ref::alive;

/// Points: enough for 16 boxes on a deck, and for 48.
const USUAL_POINTS: i32 = 64;
const MOST_POINTS: i32 = 192;
/// Contacts stay reported for this many ticks after they were last wanted.
const LINGER: u32 = 30;

/// The number of reported contacts is raised on the server only, so the node keeps its own value.
#[derive(Default)]
pub struct ContactReports {
    wanted_for: u32,
    /// The number of contacts that the game asked for, and the larger one that is reported.
    borrowed: Option<(i32, i32)>,
    /// The body's centre of mass and the tick's length (s) at the last reading.
    last: Option<(DVec3, f64)>,
    touches: Touches,
    reported: Vec<Contact>,
}

/// What a body touches.
#[derive(Clone, Copy)]
struct Other {
    friction: f64,
    /// For one that forces move: its inverse mass, centre of mass, velocity and spin.
    loose: Option<(f64, [DVec3; 3])>,
}

impl ContactReports {
    pub fn has_any(&self, state: &Gd<PhysicsDirectBodyState3D>) -> bool {
        self.wanted_for > 0
            && (live(state).is_some_and(|state| state.get_contact_count() > 0) || !self.touches.is_empty())
    }

    /// Adds the body's contacts. `friction` is its own, and `dt` the length of the present tick.
    #[inline(always)]
    pub fn read(
        &mut self,
        rid: Rid,
        state: &Live<PhysicsDirectBodyState3D>,
        body: &SolverBody,
        friction: f64,
        dt: f64,
        contacts: &mut Vec<Contact>,
    ) {
        let last = self.last.replace((body.position, dt));
        if self.wanted_for == 0 {
            return self.touches.clear();
        }
        self.follow(rid, state, body, friction, last.unwrap_or((body.position - body.velocity * dt, dt)));
        contacts.extend(self.touches.contacts());
    }

    /// The report is from before the last step, which took `dt` from the centre of mass `before`.
    fn follow(
        &mut self,
        rid: Rid,
        state: &Live<PhysicsDirectBodyState3D>,
        body: &SolverBody,
        friction: f64,
        (before, dt): (DVec3, f64),
    ) {
        let count = state.get_contact_count();
        let mut known: Option<(u64, Option<Other>)> = None;
        let mut other_of = |id: u64| {
            known.take_if(|(known, _)| *known != id);
            known.get_or_insert_with(|| (id, Other::of(NodeId(id)))).1
        };
        self.reported.clear();
        for index in 0..count {
            let other_id = state.get_contact_collider_id(index) as u64;
            let Some(other) = other_of(other_id) else { continue };
            let position = to_core(state.get_contact_local_position(index));
            let normal = to_core(state.get_contact_local_normal(index)).normalize_or(DVec3::Y);
            let lever = position - before;
            let own_velocity = || to_core(state.get_contact_collider_velocity_at_position(index));
            self.reported.push(Contact {
                lever,
                normal,
                gap: (position - to_core(state.get_contact_collider_position(index))).dot(normal),
                // A rough material's friction is stored negated, so that it wins the minimum.
                friction: other.friction.min(friction).abs(),
                other_velocity: other.velocity_at(body.position + lever).unwrap_or_else(own_velocity),
                other_id,
                other: None,
                other_inverse_mass: other.loose.map_or(0.0, |(inverse_mass, _)| inverse_mass),
            });
        }
        if body.position.distance(before + body.velocity * dt) > TELEPORT {
            self.touches.clear();
        }
        self.touches.advance(body, dt, &self.reported, |kept| {
            Some(
                other_of(kept.other_id)?
                    .velocity_at(body.position + kept.lever)
                    .unwrap_or(kept.other_velocity),
            )
        });
        if count >= USUAL_POINTS.into() {
            self.borrow(rid, MOST_POINTS);
        }
    }

    /// The body has not been read in every tick.
    pub fn forget_motion(&mut self) {
        self.last = None;
    }

    pub fn want(&mut self, rid: Rid, wanted: bool) {
        if wanted && self.wanted_for == 0 {
            self.borrow(rid, USUAL_POINTS);
        }
        if wanted {
            self.wanted_for = LINGER;
        } else if self.wanted_for > 1 {
            self.wanted_for -= 1;
        } else if self.wanted_for == 1 {
            self.stop(rid);
        }
    }

    fn borrow(&mut self, rid: Rid, points: i32) {
        let mut server = PhysicsServer3D::singleton();
        let present = server.body_get_max_contacts_reported(rid);
        if present < points {
            self.borrowed = Some((self.borrowed.map_or(present, |(own, _)| own), points));
            server.body_set_max_contacts_reported(rid, points);
        }
    }

    pub fn stop(&mut self, rid: Rid) {
        self.wanted_for = 0;
        let Some((own, raised)) = self.borrowed.take() else { return };
        let mut server = PhysicsServer3D::singleton();
        if server.body_get_max_contacts_reported(rid) == raised {
            server.body_set_max_contacts_reported(rid, own);
        }
    }
}

impl Other {
    /// None for one that forces do not move.
    fn velocity_at(&self, point: DVec3) -> Option<DVec3> {
        self.loose.map(|(_, [centre, velocity, spin])| velocity + spin.cross(point - centre))
    }

    /// None if it has gone since the report. A collider's RID is only known to be alive through its node.
    fn of(id: NodeId) -> Option<Self> {
        departures::follow_when_out(id);
        let plain = Self { friction: 1.0, loose: None };
        let Some(body) = alive::<PhysicsBody3D>(id) else {
            return (id.0 == 0 || alive::<Object>(id).is_some()).then_some(plain);
        };
        let snapshot = body
            .is_inside_tree()
            .then(|| Movable::of(&body.clone().upcast()))?
            .and_then(|body| body.snapshot());
        let loose = snapshot.filter(|snapshot| snapshot.kind == Kind::Dynamic).and_then(|snapshot| {
            let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())?;
            let state = live(&state)?;
            let centre = body.get_global_position() + state.get_center_of_mass();
            Some((
                snapshot.mass.recip(),
                [centre, state.get_linear_velocity(), state.get_angular_velocity()].map(to_core),
            ))
        });
        Some(Self { friction: friction_of(body.get_rid()), loose })
    }
}

pub fn friction_of(body: Rid) -> f64 {
    PhysicsServer3D::singleton().body_get_param(body, BodyParameter::FRICTION).try_to_relaxed().unwrap_or(0.0)
}
