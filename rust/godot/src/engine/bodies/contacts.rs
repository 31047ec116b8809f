//! Has the engine report what a dynamic body touches, for as long as the solver wants that.

use glam::DVec3;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{PhysicsBody3D, PhysicsDirectBodyState3D, PhysicsServer3D};
use godot::prelude::*;
use leash_core::body::{Contact, Kind, SolverBody};
use leash_world::NodeId;

use super::movable::Movable;
use crate::engine::convert::to_core;
use crate::engine::node_ref::alive;

/// Points: enough for a box in a corner and then some, and for 48 boxes on a deck.
const USUAL_POINTS: i32 = 24;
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
    /// The last reading. The engine may report nothing of a body that has just woken.
    contacts: Vec<Contact>,
    has_slept: bool,
}

/// What a body touches.
#[derive(Clone, Copy)]
struct Other {
    friction: f64,
    /// For one that forces move: its inverse mass, centre of mass, velocity and spin.
    loose: Option<(f64, [DVec3; 3])>,
}

impl ContactReports {
    pub fn has_any(&self, state: &PhysicsDirectBodyState3D) -> bool {
        self.wanted_for > 0 && (state.get_contact_count() > 0 || self.has_slept && !self.contacts.is_empty())
    }

    pub fn note_sleep(&mut self) {
        self.has_slept = true;
    }

    /// `friction` is the body's own, and `dt` the length of the present tick.
    pub fn read(&mut self, rid: Rid, state: &PhysicsDirectBodyState3D, body: &SolverBody, friction: f64, dt: f64) -> &[Contact] {
        let last = self.last.replace((body.position, dt));
        let count = if self.wanted_for > 0 { state.get_contact_count() } else { 0 };
        if std::mem::take(&mut self.has_slept) && count == 0 {
            self.contacts.retain(|contact| alive::<Node>(NodeId(contact.other_id)).is_some_and(|node| node.is_inside_tree()));
            return &self.contacts;
        }
        // The report is from before the last step, so it is advanced by that step's motion.
        let (before, dt) = last.unwrap_or((body.position - body.velocity * dt, dt));
        let mut known: Option<(u64, Option<Other>)> = None;
        self.contacts.clear();
        for index in 0..count {
            let id = state.get_contact_collider_id(index);
            known.take_if(|(known, _)| *known != id);
            let Some(other) = known.get_or_insert_with(|| (id, Other::of(NodeId(id)))).1 else { continue };
            let position = to_core(state.get_contact_local_position(index));
            let normal = to_core(state.get_contact_local_normal(index)).normalize_or(DVec3::Y);
            let lever = position - before;
            let other_velocity = match other.loose {
                Some((_, [centre, velocity, spin])) => velocity + spin.cross(body.position + lever - centre),
                None => to_core(state.get_contact_collider_velocity_at_position(index)),
            };
            let parting = (body.velocity + body.rigid.spin.cross(lever) - other_velocity).dot(normal);
            self.contacts.push(Contact {
                lever,
                normal,
                gap: (position - to_core(state.get_contact_collider_position(index))).dot(normal) + parting * dt,
                // A rough material's friction is stored negated, so that it wins the minimum.
                friction: other.friction.min(friction).abs(),
                other_velocity,
                other_id: id,
                other: None,
                other_inverse_mass: other.loose.map_or(0.0, |(inverse_mass, _)| inverse_mass),
            });
        }
        if count >= USUAL_POINTS {
            self.borrow(rid, MOST_POINTS);
        }
        &self.contacts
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
        } else {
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
    /// None if it has gone since the report. A collider's RID is only known to be alive through its node.
    fn of(id: NodeId) -> Option<Self> {
        let plain = Self { friction: 1.0, loose: None };
        let Some(body) = alive::<PhysicsBody3D>(id) else {
            return (id.0 == 0 || alive::<Object>(id).is_some()).then_some(plain);
        };
        let snapshot = body.is_inside_tree().then(|| Movable::of(&body.clone().upcast()))?.map(|body| body.snapshot());
        let loose = snapshot.filter(|snapshot| snapshot.kind == Kind::Dynamic).and_then(|snapshot| {
            let state = PhysicsServer3D::singleton().body_get_direct_state(body.get_rid())?;
            let centre = body.get_global_position() + state.get_center_of_mass();
            Some((snapshot.mass.recip(), [centre, state.get_linear_velocity(), state.get_angular_velocity()].map(to_core)))
        });
        Some(Self { friction: friction_of(body.get_rid()), loose, ..plain })
    }
}

pub fn friction_of(body: Rid) -> f64 {
    PhysicsServer3D::singleton().body_get_param(body, BodyParameter::FRICTION).try_to_relaxed().unwrap_or(0.0)
}
