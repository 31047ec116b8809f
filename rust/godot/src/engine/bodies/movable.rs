//! Tells the kinds of body apart.

use glam::DVec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D,
};
use godot::prelude::*;
use leash_core::body::Kind;
use leash_world::BodySnapshot;

use crate::engine::convert::{to_core, to_godot, to_pose};
use crate::engine::direct::{Live, live};

/// The classes of body that a rope can move.
#[derive(Clone)]
pub enum Movable {
    Rigid(Gd<RigidBody3D>),
    Bone(Gd<PhysicalBone3D>),
    Animatable(Gd<AnimatableBody3D>),
    Character(Gd<CharacterBody3D>),
}

impl Movable {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        let rigid = node.clone().try_cast().map(Self::Rigid);
        let bone = rigid.or_else(|node| node.try_cast().map(Self::Bone));
        let animatable = bone.or_else(|node| node.try_cast().map(Self::Animatable));
        animatable.or_else(|node| node.try_cast().map(Self::Character)).ok()
    }

    pub fn body(&self) -> &PhysicsBody3D {
        match self {
            Self::Rigid(body) => body.upcast_ref(),
            Self::Bone(body) => body.upcast_ref(),
            Self::Animatable(body) => body.upcast_ref(),
            Self::Character(body) => body.upcast_ref(),
        }
    }

    /// None once it has been freed.
    pub fn rid(&self) -> Option<Rid> {
        Some(Rid::new(match self {
            Self::Rigid(body) => live(body)?.get_rid(),
            Self::Bone(body) => live(body)?.get_rid(),
            Self::Animatable(body) => live(body)?.get_rid(),
            Self::Character(body) => live(body)?.get_rid(),
        }))
    }

    /// None for a body that was freed with its signals blocked, and so unannounced.
    pub fn snapshot(&self) -> Option<BodySnapshot> {
        let (body, kind, mass): (Live<PhysicsBody3D>, _, _) = match self {
            Self::Rigid(rigid) => {
                let rigid = live(rigid)?;
                let kind = match rigid.is_freeze_enabled().then(|| rigid.get_freeze_mode()) {
                    None => Kind::Dynamic,
                    Some(mode) if mode == i64::from(FreezeMode::KINEMATIC.ord()) => Kind::Kinematic,
                    Some(_) => Kind::Static,
                };
                let mass = rigid.get_mass();
                (rigid.upcast(), kind, mass)
            }
            Self::Bone(bone) => {
                let (body, is_simulating) = (live(bone)?.upcast(), bone.is_simulating_physics());
                if is_simulating {
                    (body, Kind::Dynamic, bone.get_mass().into())
                } else {
                    (body, Kind::Static, 0.0)
                }
            }
            Self::Animatable(body) => (live(body)?.upcast(), Kind::Kinematic, 0.0),
            Self::Character(body) => (live(body)?.upcast(), Kind::Character, 0.0),
        };
        let runs = body.can_process() || kind == Kind::Dynamic && is_simulated(self.body());
        let kind = if runs { kind } else { Kind::Static };
        Some(BodySnapshot { kind, pose: to_pose(body.get_global_transform()), mass })
    }

    pub fn is_dynamic(&self) -> bool {
        self.snapshot().is_some_and(|snapshot| snapshot.kind == Kind::Dynamic)
    }

    /// m/s at a point of a dynamic body or a character. `centre` is its centre of mass, local to it.
    pub fn velocity_at(&self, point: DVec3, centre: Vector3) -> Option<DVec3> {
        if let Self::Character(character) = self {
            return Some(to_core(character.get_velocity()));
        }
        let (server, rid) = (PhysicsServer3D::singleton(), self.dynamic_rid()?);
        let read = |state| server.body_get_state(rid, state).try_to().ok().map(to_core);
        let arm = point - to_core(self.body().get_global_transform() * centre);
        Some(read(BodyState::LINEAR_VELOCITY)? + read(BodyState::ANGULAR_VELOCITY)?.cross(arm))
    }

    /// Gives a dynamic body, or a character of `mass` kg, an impulse (N·s) at a point.
    pub fn push(&self, impulse: DVec3, point: DVec3, mass: f64) {
        if let Self::Character(character) = self {
            character.clone().set_velocity(character.get_velocity() + to_godot(impulse / mass));
        } else if let Some(rid) = self.dynamic_rid() {
            let position = to_godot(point) - self.body().get_global_position();
            PhysicsServer3D::singleton()
                .body_apply_impulse_ex(rid, to_godot(impulse))
                .position(position)
                .done();
        }
    }

    /// For the server, which answers at any time. Threaded physics has direct states only in a tick.
    fn dynamic_rid(&self) -> Option<Rid> {
        self.rid().filter(|_| self.is_dynamic())
    }

    /// kg, for a body that forces move, or would if it were not frozen.
    pub fn rigid_mass(&self) -> Option<f64> {
        match self {
            Self::Bone(bone) => Some(bone.get_mass().into()),
            Self::Rigid(rigid) => Some(live(rigid)?.get_mass()),
            Self::Animatable(_) | Self::Character(_) => None,
        }
    }
}

/// A body that is paused still is, and so is a disabled one that is kept active.
fn is_simulated(body: &PhysicsBody3D) -> bool {
    let (server, rid) = (PhysicsServer3D::singleton(), body.get_rid());
    server.body_get_space(rid).is_valid() && server.body_get_mode(rid) != BodyMode::STATIC
}
