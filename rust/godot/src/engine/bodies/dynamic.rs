//! A body that forces move.

use glam::{DMat3, DVec3};
use godot::classes::physics_server_3d::{AreaParameter, BodyAxis};
use godot::classes::rigid_body_3d::{CenterOfMassMode, DampMode};
use godot::classes::{PhysicsDirectBodyState3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use leash_core::body::{Contact, DROWSY_SPEED, Outcome, Rigid, SolverBody};

use super::contacts::{ContactReports, friction_of};
use super::movable::Movable;
use crate::engine::convert::{matrix_to_core, to_core, to_godot};

/// Settings that games rarely change are read once in this many ticks.
const SETTINGS_TICKS: u32 = 16;
/// m². Moment of inertia over mass for an unstepped body with no shape: a 1 m cube's.
const GUESSED_INERTIA: f64 = 1.0 / 6.0;

pub struct Dynamic {
    rid: Rid,
    state: Gd<PhysicsDirectBodyState3D>,
    settings: RareSettings,
    settings_expire_in: u32,
    reports: ContactReports,
    is_new: bool,
    detail: Details,
    wants_detail: bool,
    mass: f64,
    /// The present tick's length, in seconds.
    dt: f64,
    ticks_asleep: u32,
}

/// What is read with the settings, and on each tick when the solver asks or the body may sleep.
#[derive(Default)]
struct Details {
    /// The centre of mass, local to the body.
    centre: Vector3,
    gravity: DVec3,
    rigid: Rigid,
    /// The body had not been stepped yet.
    is_guessed: bool,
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
        Some(Self {
            rid,
            state: PhysicsServer3D::singleton().body_get_direct_state(rid)?,
            settings: RareSettings::default(),
            settings_expire_in: 0,
            reports: ContactReports::default(),
            is_new: true,
            detail: Details::default(),
            wants_detail: false,
            mass: 0.0,
            dt: 0.0,
            ticks_asleep: 0,
        })
    }

    /// The centre of mass, local to the body.
    pub fn centre(&self) -> Vector3 {
        self.detail.centre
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
        !self.state.is_sleeping()
            || (self.ticks_asleep.is_multiple_of(SETTINGS_TICKS) && movable.rigid_mass() != Some(self.mass))
    }

    /// `body` comes with its mass, and with the origin as its position.
    pub fn read(
        &mut self,
        movable: &Movable,
        basis: Basis,
        body: &mut SolverBody,
        contacts: &mut Vec<Contact>,
        dt: f64,
    ) {
        let expired = self.settings_expire_in == 0;
        if expired {
            self.settings = self.read_settings(movable);
            // Bodies that were tied together take turns, so that no tick reads them all.
            let head_start = if self.is_new { self.rid.to_u64() as u32 % SETTINGS_TICKS } else { 0 };
            self.settings_expire_in = SETTINGS_TICKS - head_start;
        }
        self.settings_expire_in -= 1;
        (self.mass, self.dt) = (body.mass, dt);
        body.velocity = to_core(self.state.get_linear_velocity());
        let drowsy = self.detail.rigid.asleep || body.velocity.length_squared() < DROWSY_SPEED.powi(2);
        if expired || drowsy || self.wants_detail || self.detail.is_guessed {
            self.read_detail(movable, basis, body.mass);
        }
        body.position += to_core(basis * self.detail.centre);
        body.gravity = self.detail.gravity;
        body.rigid = Rigid { inverse_mass: self.settings.free_linear / body.mass, ..self.detail.rigid };
        let first = contacts.len();
        contacts.extend(self.reports.read(self.rid, &self.state, body, self.settings.friction, dt));
        body.contacts = first..contacts.len();
    }

    fn read_detail(&mut self, movable: &Movable, basis: Basis, mass: f64) {
        let (state, settings, detail) = (&*self.state, &self.settings, &mut self.detail);
        detail.centre = state.get_center_of_mass();
        detail.gravity = to_core(state.get_total_gravity());
        detail.rigid = Rigid {
            spin: to_core(state.get_angular_velocity()),
            inverse_mass: DVec3::ZERO,
            inverse_inertia: matrix_to_core(state.get_inverse_inertia_tensor()),
            force: to_core(state.get_constant_force()),
            torque: to_core(state.get_constant_torque()),
            linear_damp: state.get_total_linear_damp().into(),
            angular_damp: state.get_total_angular_damp().into(),
            asleep: state.is_sleeping(),
            can_sleep: settings.can_sleep,
        };
        detail.is_guessed = std::mem::take(&mut self.is_new) && detail.gravity == DVec3::ZERO;
        if let (true, Movable::Rigid(rigid)) = (detail.is_guessed, movable) {
            describe_unstepped(rigid, mass, detail);
        }
        if detail.centre != Vector3::ZERO && basis.determinant().is_normal() {
            detail.centre = basis.inverse() * detail.centre;
        }
        let free_angular = DMat3::from_diagonal(settings.free_angular);
        // The engine's is lopsided by 32-bit rounding, which is more than redundant rows' compliance can absorb.
        let symmetric = (detail.rigid.inverse_inertia + detail.rigid.inverse_inertia.transpose()) * 0.5;
        detail.rigid.inverse_inertia = free_angular * symmetric * free_angular;
        if !settings.integrates {
            (detail.gravity, detail.rigid.linear_damp, detail.rigid.angular_damp) = Default::default();
            (detail.rigid.force, detail.rigid.torque) = Default::default();
        }
    }

    fn read_settings(&self, movable: &Movable) -> RareSettings {
        let server = &*PhysicsServer3D::singleton();
        let free = |axes: [BodyAxis; 3]| {
            DVec3::from(axes.map(|axis| f64::from(!server.body_is_axis_locked(self.rid, axis))))
        };
        let (can_sleep, turns) = match movable {
            Movable::Rigid(rigid) => (rigid.is_able_to_sleep(), !rigid.is_lock_rotation_enabled()),
            Movable::Bone(bone) => (bone.is_able_to_sleep(), true),
            _ => (false, false),
        };
        RareSettings {
            free_linear: free([BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]),
            free_angular: free([BodyAxis::ANGULAR_X, BodyAxis::ANGULAR_Y, BodyAxis::ANGULAR_Z])
                * f64::from(turns),
            can_sleep,
            friction: friction_of(self.rid),
            integrates: !server.body_is_omitting_force_integration(self.rid),
        }
    }

    pub fn pull(&mut self, outcome: &Outcome) {
        // Godot Physics locks axes only after its solve, in which joints and contacts would meet the speed.
        let force = to_godot(outcome.force * self.settings.free_linear);
        let torque = to_godot(outcome.torque * self.settings.free_angular);
        let state = &mut *self.state;
        if !(force.is_finite() && torque.is_finite()) {
            return;
        }
        if self.settings.integrates {
            state.apply_central_force_ex().force(force).done();
            if torque != Vector3::ZERO {
                state.apply_torque(torque);
            }
        } else {
            state.apply_central_impulse_ex().impulse(force * self.dt as f32).done();
            state.apply_torque_impulse(torque * self.dt as f32);
        }
    }

    /// Takes back what the engine has piled up in steps of no length.
    pub fn cancel_own_forces(&mut self, steps: u32) {
        let state = &mut *self.state;
        if self.settings.integrates && !state.is_sleeping() {
            let force = state.get_total_gravity() * self.mass as f32 + state.get_constant_force();
            let torque = state.get_constant_torque();
            state.apply_central_force_ex().force(force * -(steps as f32)).done();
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

fn number(value: &Variant) -> f64 {
    value.try_to_relaxed().unwrap_or(0.0)
}

/// Before its first step the engine reports no gravity or damping, and Godot Physics no inertia.
fn describe_unstepped(rigid: &Gd<RigidBody3D>, mass: f64, detail: &mut Details) {
    let Some(world) = rigid.get_world_3d() else { return };
    let of_space = |parameter| PhysicsServer3D::singleton().area_get_param(world.get_space(), parameter);
    let direction = of_space(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or(Vector3::DOWN);
    detail.gravity =
        to_core(direction) * number(&of_space(AreaParameter::GRAVITY)) * f64::from(rigid.get_gravity_scale());
    let damp = |own: f32, mode, parameter| {
        f64::from(own) + if mode == DampMode::COMBINE { number(&of_space(parameter)) } else { 0.0 }
    };
    detail.rigid.linear_damp =
        damp(rigid.get_linear_damp(), rigid.get_linear_damp_mode(), AreaParameter::LINEAR_DAMP);
    detail.rigid.angular_damp =
        damp(rigid.get_angular_damp(), rigid.get_angular_damp_mode(), AreaParameter::ANGULAR_DAMP);
    if rigid.get_center_of_mass_mode() == CenterOfMassMode::CUSTOM {
        detail.centre = rigid.get_global_basis() * rigid.get_center_of_mass();
    }
    if !(detail.rigid.inverse_inertia.determinant() > 0.0 && detail.rigid.inverse_inertia != DMat3::IDENTITY)
    {
        let guess = (to_core(detail.centre), DMat3::IDENTITY / (mass * GUESSED_INERTIA));
        let (centre, inverse_inertia) = super::inertia::foresee(rigid).unwrap_or(guess);
        (detail.centre, detail.rigid.inverse_inertia) = (to_godot(centre), inverse_inertia);
    }
}
