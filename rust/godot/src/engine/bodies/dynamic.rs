//! A body that forces move.

use glam::{DMat3, DVec3, Vec3};
use godot::classes::physics_server_3d::{AreaParameter, BodyAxis};
use godot::classes::rigid_body_3d::{CenterOfMassMode, DampMode};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use leash_core::body::{Contact, DROWSY_SPEED, Kind, Outcome, Rigid, SolverBody};
use leash_core::prefetch;
use leash_world::Pose;

use super::contacts::{ContactReports, friction_of};
use super::movable::Movable;
use crate::engine::convert::{from_single, matrix_to_core, to_core, to_godot, to_single};
use crate::engine::direct::{Live, live};

/// Settings that games rarely change are read once in this many ticks.
const SETTINGS_TICKS: u32 = 16;
/// m². Moment of inertia over mass for an unstepped body with no shape: a 1 m cube's.
const GUESSED_INERTIA: f64 = 1.0 / 6.0;
/// About the size of a body's direct state in the engine. A wrong guess costs only time.
const STATE_BYTES: usize = 384;

pub struct Dynamic {
    rid: Rid,
    state: Gd<PhysicsDirectBodyState3D>,
    state_address: usize,
    settings: RareSettings,
    settings_expire_in: u32,
    reports: ContactReports,
    is_new: bool,
    /// The centre of mass, local to the body.
    centre: Vec3,
    /// The last details were guessed, since the body had not been stepped yet.
    is_guessed: bool,
    wants_detail: bool,
    mass: f64,
    /// The present tick's length, in seconds.
    dt: f64,
    ticks_asleep: u32,
}

#[derive(Default)]
struct RareSettings {
    /// 1 on each free axis and 0 on each locked one.
    free_linear: DVec3,
    free_angular: DVec3,
    can_sleep: bool,
    friction: f64,
    /// A custom integrator gets no gravity, damping or force from the engine.
    integrates: bool,
}

impl Dynamic {
    pub fn new(movable: &Movable) -> Option<Self> {
        let rid = movable.body().get_rid();
        let state = PhysicsServer3D::singleton().body_get_direct_state(rid)?;
        Some(Self {
            rid,
            state_address: live(&state)?.address(),
            state,
            settings: RareSettings::default(),
            settings_expire_in: 0,
            reports: ContactReports::default(),
            is_new: true,
            centre: Vec3::ZERO,
            is_guessed: false,
            wants_detail: false,
            mass: 0.0,
            dt: 0.0,
            ticks_asleep: 0,
        })
    }

    /// The centre of mass, local to the body.
    pub fn centre(&self) -> Vector3 {
        from_single(self.centre)
    }

    pub fn prefetch(&self) {
        prefetch::bytes(self.state_address, 0..STATE_BYTES);
    }

    pub fn expire(&mut self) {
        self.settings_expire_in = 0;
    }

    /// It was not read in last tick.
    pub fn forget_motion(&mut self) {
        self.reports.forget_motion();
    }

    pub fn has_contacts(&self) -> bool {
        self.reports.has_any(&self.state)
    }

    /// Whether a sleeping body has woken, or has been given another mass, which does not wake it.
    pub fn has_woken(&mut self, movable: &Movable) -> bool {
        self.ticks_asleep = self.ticks_asleep.wrapping_add(1);
        live(&self.state).is_none_or(|state| !state.is_sleeping())
            || (self.ticks_asleep.is_multiple_of(SETTINGS_TICKS) && movable.rigid_mass() != Some(self.mass))
    }

    /// `body` comes with its mass and with the origin as its position, and otherwise as this left it.
    pub fn read(
        &mut self,
        movable: &Movable,
        pose: &Pose,
        body: &mut SolverBody,
        contacts: &mut Vec<Contact>,
        dt: f64,
    ) {
        // A script can free the server's body, and leave its node.
        let Some(state) = live(&self.state) else { return body.kind = Kind::Static };
        let expired = self.settings_expire_in == 0;
        if expired {
            self.settings = self.read_settings(movable).unwrap_or_default();
            // Bodies that were tied together take turns, so that no tick reads them all.
            let head_start = if self.is_new { self.rid.to_u64() as u32 % SETTINGS_TICKS } else { 0 };
            self.settings_expire_in = SETTINGS_TICKS - head_start;
        }
        self.settings_expire_in -= 1;
        body.velocity = to_core(state.get_linear_velocity());
        let drowsy = body.rigid.asleep || body.velocity.length_squared() < DROWSY_SPEED.powi(2);
        self.mass = body.mass;
        if expired || drowsy || self.wants_detail || self.is_guessed {
            let mut centre = read_details(&state, body);
            self.is_guessed = std::mem::take(&mut self.is_new) && body.gravity == DVec3::ZERO;
            if let (true, Movable::Rigid(rigid)) = (self.is_guessed, movable) {
                describe_unstepped(rigid, &mut centre, body);
            }
            self.settings.apply_to(body);
            let turns_back = centre != Vec3::ZERO && pose.basis.determinant().is_normal();
            self.centre = if turns_back { pose.basis.inverse() * centre } else { centre };
        }
        body.rigid.inverse_mass = self.settings.free_linear / body.mass;
        body.position += (pose.basis * self.centre).as_dvec3();
        self.dt = dt;
        let first = contacts.len();
        self.reports.read(self.rid, &state, body, self.settings.friction, dt, contacts);
        body.contacts = first..contacts.len();
    }

    fn read_settings(&self, movable: &Movable) -> Option<RareSettings> {
        let server = PhysicsServer3D::singleton();
        let server = live(&server)?;
        let free = |axes: [BodyAxis; 3]| {
            DVec3::from(axes.map(|axis| f64::from(!server.body_is_axis_locked(self.rid, axis.ord().into()))))
        };
        let (can_sleep, turns) = match movable {
            Movable::Rigid(rigid) => {
                live(rigid).map(|rigid| (rigid.is_able_to_sleep(), !rigid.is_lock_rotation_enabled()))?
            }
            Movable::Bone(bone) => (bone.is_able_to_sleep(), true),
            _ => (false, false),
        };
        Some(RareSettings {
            free_linear: free([BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]),
            free_angular: free([BodyAxis::ANGULAR_X, BodyAxis::ANGULAR_Y, BodyAxis::ANGULAR_Z])
                * f64::from(turns),
            can_sleep,
            friction: friction_of(self.rid),
            integrates: !server.body_is_omitting_force_integration(self.rid),
        })
    }

    pub fn pull(&mut self, outcome: &Outcome) {
        // Godot Physics locks axes only after its solve, in which joints and contacts would meet the speed.
        let force = to_godot(outcome.force * self.settings.free_linear);
        let torque = to_godot(outcome.torque * self.settings.free_angular);
        let Some(state) = live(&self.state).filter(|_| force.is_finite() && torque.is_finite()) else {
            return;
        };
        if self.settings.integrates {
            state.apply_central_force(force);
            if torque != Vector3::ZERO {
                state.apply_torque(torque);
            }
        } else {
            state.apply_central_impulse(force * self.dt as f32);
            state.apply_torque_impulse(torque * self.dt as f32);
        }
    }

    /// Takes back what the engine has piled up in steps of no length.
    pub fn cancel_own_forces(&mut self, steps: u32) {
        let Some(state) = live(&self.state) else { return };
        if self.settings.integrates && !state.is_sleeping() {
            let force = state.get_total_gravity() * self.mass as f32 + state.get_constant_force();
            let torque = state.get_constant_torque();
            state.apply_central_force(force * -(steps as f32));
            state.apply_torque(torque * -(steps as f32));
        }
    }

    pub fn sleep(&mut self, movable: &Movable) {
        match movable.clone() {
            Movable::Rigid(mut rigid) => rigid.set_sleeping(true),
            _ => self.state.set_sleep_state(true),
        }
    }

    /// Gets ready for next tick's reading.
    pub fn prepare(&mut self, outcome: &Outcome) {
        self.wants_detail = outcome.wants_detail;
        self.reports.want(self.rid, outcome.wants_contacts);
    }

    pub fn stop_reporting_contacts(&mut self) {
        self.reports.stop(self.rid);
    }
}

impl RareSettings {
    fn apply_to(&self, body: &mut SolverBody) {
        let (rigid, free_angular) = (&mut body.rigid, DMat3::from_diagonal(self.free_angular));
        // The engine's is lopsided by 32-bit rounding, which is more than redundant rows' compliance can absorb.
        let symmetric = (rigid.inverse_inertia + rigid.inverse_inertia.transpose()) * 0.5;
        (rigid.inverse_inertia, rigid.can_sleep) = (free_angular * symmetric * free_angular, self.can_sleep);
        if !self.integrates {
            (body.gravity, rigid.linear_damp, rigid.angular_damp) = Default::default();
            (rigid.force, rigid.torque) = Default::default();
        }
    }
}

/// What is read with the settings, and on each tick when the solver asks or the body may sleep. Returns
/// the centre of mass from the origin.
fn read_details(state: &Live<PhysicsDirectBodyState3D>, body: &mut SolverBody) -> Vec3 {
    body.gravity = to_core(state.get_total_gravity());
    body.rigid = Rigid {
        spin: to_core(state.get_angular_velocity()),
        inverse_inertia: matrix_to_core(state.get_inverse_inertia_tensor()),
        force: to_core(state.get_constant_force()),
        torque: to_core(state.get_constant_torque()),
        linear_damp: state.get_total_linear_damp(),
        angular_damp: state.get_total_angular_damp(),
        asleep: state.is_sleeping(),
        ..Rigid::default()
    };
    to_single(state.get_center_of_mass())
}

fn number(value: &Variant) -> f64 {
    value.try_to_relaxed().unwrap_or(0.0)
}

/// Before its first step the engine reports no gravity or damping, and Godot Physics no inertia.
fn describe_unstepped(rigid: &Gd<RigidBody3D>, centre: &mut Vec3, body: &mut SolverBody) {
    let Some(world) = rigid.get_world_3d() else { return };
    let of_space = |parameter| PhysicsServer3D::singleton().area_get_param(world.get_space(), parameter);
    let direction = of_space(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or(Vector3::DOWN);
    body.gravity =
        to_core(direction) * number(&of_space(AreaParameter::GRAVITY)) * f64::from(rigid.get_gravity_scale());
    let damp = |own: f32, mode, parameter| {
        f64::from(own) + if mode == DampMode::COMBINE { number(&of_space(parameter)) } else { 0.0 }
    };
    body.rigid.linear_damp =
        damp(rigid.get_linear_damp(), rigid.get_linear_damp_mode(), AreaParameter::LINEAR_DAMP);
    body.rigid.angular_damp =
        damp(rigid.get_angular_damp(), rigid.get_angular_damp_mode(), AreaParameter::ANGULAR_DAMP);
    if rigid.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM {
        *centre = to_single(rigid.get_global_basis() * rigid.get_center_of_mass());
    }
    if !(body.rigid.inverse_inertia.determinant() > 0.0 && body.rigid.inverse_inertia != DMat3::IDENTITY) {
        let guess = (centre.as_dvec3(), DMat3::IDENTITY / (body.mass * GUESSED_INERTIA));
        let (found, inverse_inertia) = super::inertia::foresee(rigid).unwrap_or(guess);
        (*centre, body.rigid.inverse_inertia) = (found.as_vec3(), inverse_inertia);
    }
}
