//! Reads and writes the engine's bodies.

mod aftercare;
mod dynamic;
mod inertia;
mod motion_tester;
pub mod sync_loan;

use std::cell::Cell;
use std::rc::Rc;

use glam::DVec3;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, PhysicalBone3D, PhysicsBody3D, PhysicsServer3D, RigidBody3D, Window,
};
use godot::prelude::*;
use leash_core::body::{Body, Character, Kind, Memory, Outcome};
use leash_core::scene::Scene;

pub use aftercare::Aftercare;
pub use motion_tester::MotionTester;

use crate::attachable::Traits;
use crate::convert::{to_core, to_godot};
use crate::hub::{self, sites::Site};
use dynamic::Dynamic;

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

    /// Every dereference of a `Gd` checks that it is alive, at the cost of a call, so this takes one.
    pub fn glance(&self) -> Glance {
        let (body, kind, mass): (&PhysicsBody3D, _, _) = match self {
            Self::Rigid(rigid) => {
                let rigid: &RigidBody3D = rigid;
                let kind = match rigid.is_freeze_enabled().then(|| rigid.get_freeze_mode()) {
                    None => Kind::Dynamic,
                    Some(FreezeMode::KINEMATIC) => Kind::Kinematic,
                    Some(_) => Kind::Static,
                };
                (rigid, kind, rigid.get_mass())
            }
            Self::Bone(bone) if bone.is_simulating_physics() => (bone, Kind::Dynamic, bone.get_mass()),
            Self::Bone(bone) => (bone, Kind::Static, 0.0),
            Self::Animatable(body) => (body, Kind::Kinematic, 0.0),
            Self::Character(body) => (body, Kind::Character, 0.0),
        };
        let kind = if body.can_process() { kind } else { Kind::Static };
        Glance { kind, transform: body.get_global_transform(), mass: mass.into() }
    }
}

/// What a body in the tree is now.
pub struct Glance {
    pub kind: Kind,
    pub transform: Transform3D,
    /// kg, for a dynamic body.
    pub mass: f64,
}

/// A node's side of the solver: what was read from it and what was done to it.
pub struct Carrier {
    movable: Option<Movable>,
    dynamic: Option<Dynamic>,
    kind: Kind,
    memory: Memory,
    /// The tick on which it was last read, with its index in that tick's scene and its transform.
    read_on: u64,
    pub index: usize,
    pub transform: Transform3D,
    /// How far (m) ropes moved it on the tick before that.
    pub last_shift: DVec3,
    /// True while its group of ropes sleeps.
    pub nap: Option<Rc<Cell<bool>>>,
    /// A rope's force held it on the last tick that it was written.
    was_pulled: bool,
}

impl Carrier {
    pub fn new(node: &Gd<Node>) -> Self {
        Self {
            movable: Movable::of(node),
            dynamic: None,
            kind: Kind::Static,
            memory: Memory::default(),
            read_on: 0,
            index: 0,
            transform: Transform3D::IDENTITY,
            last_shift: DVec3::ZERO,
            nap: None,
            was_pulled: false,
        }
    }

    pub fn can_move(&self) -> bool {
        self.movable.is_some()
    }

    /// Adds the body to the scene.
    pub fn read(&mut self, tick: u64, traits: Traits, dt: f64, scene: &mut Scene) {
        let Some(movable) = &self.movable else { return };
        let Glance { kind, transform, mass } = movable.glance();
        if kind != self.kind || self.read_on + 1 != tick {
            self.last_shift = DVec3::ZERO;
            self.memory = Memory::default();
            self.dynamic.iter_mut().for_each(Dynamic::expire);
        }
        (self.kind, self.read_on, self.index, self.nap) = (kind, tick, scene.bodies.len(), None);
        self.transform = transform;
        let mut body =
            Body { kind, position: to_core(transform.origin), mass, memory: self.memory, ..Body::default() };
        if kind == Kind::Dynamic {
            if self.dynamic.is_none() {
                self.dynamic = Dynamic::new(movable);
            }
            match &mut self.dynamic {
                Some(dynamic) => {
                    dynamic.read(movable, self.transform.basis, &mut body, &mut scene.contacts, dt)
                }
                None => body.kind = Kind::Static,
            }
        } else if let (Kind::Character, Movable::Character(character)) = (kind, movable) {
            read_character(character, traits, &mut body);
        }
        if !body.position.is_finite() || !body.velocity.is_finite() {
            body = Body::default();
        }
        scene.bodies.push(body);
    }

    /// Applies a dynamic body's outcome, or puts it to sleep.
    pub fn write(&mut self, body: &Body) {
        let resting = self.nap.as_ref().is_some_and(|nap| nap.get());
        self.memory = body.memory;
        self.last_shift = body.outcome.shift;
        let (Kind::Dynamic, Some(dynamic), Some(movable)) = (body.kind, &mut self.dynamic, &self.movable)
        else {
            return;
        };
        let pulled = body.outcome.force != DVec3::ZERO || body.outcome.torque != DVec3::ZERO;
        dynamic.prepare(&body.outcome);
        if pulled && resting {
            dynamic.sleep(movable);
        } else if pulled {
            dynamic.pull(&body.outcome);
        } else if self.was_pulled && body.velocity.length() < aftercare::DROWSY_SPEED {
            self.wake();
        }
        self.was_pulled = pulled;
    }

    /// Wakes the ropes that sleep with it, and the body itself if they held it.
    pub fn wake(&mut self) {
        self.dynamic.iter_mut().for_each(Dynamic::expire);
        self.nap.take().inspect(|nap| nap.set(false));
        if let (true, Some(dynamic)) = (self.was_pulled, &self.dynamic) {
            hub::aftercare(|aftercare| aftercare.keep_awake(dynamic.state()));
        }
    }

    /// Whether the body has a reason to wake its ropes.
    pub fn is_stirring(&mut self) -> bool {
        let body = self.dynamic.as_mut().zip(self.movable.as_ref());
        self.kind == Kind::Dynamic && body.is_some_and(|(dynamic, movable)| dynamic.is_stirring(movable))
    }

    pub fn forget_motion(&mut self) {
        self.memory = Memory::default();
    }

    /// Call only while the node exists. With physics on its own thread, its state outlives it.
    pub fn stop_reporting_contacts(&mut self) {
        self.dynamic.iter_mut().for_each(Dynamic::stop_reporting_contacts);
    }
}

fn read_character(character: &Gd<CharacterBody3D>, traits: Traits, body: &mut Body) {
    let up = to_core(character.get_up_direction());
    let unit = |normal: Vector3| to_core(normal).normalize_or(up);
    let ceiling = || character.is_on_ceiling().then_some(-up);
    body.velocity = to_core(character.get_velocity());
    body.gravity = to_core(character.get_gravity());
    body.mass = traits.mass;
    body.character = Character {
        pull_strength: traits.pull_strength,
        up,
        floor: character.is_on_floor().then(|| unit(character.get_floor_normal())),
        wall: character.is_on_wall().then(|| unit(character.get_wall_normal())).or_else(ceiling),
    };
}

/// With physics on its own thread, what scripts did to bodies waits in a queue that direct states,
/// rays and sweeps pass by. Asking the server a question empties it.
pub fn catch_up(root: &Gd<Window>) {
    if let Some(world) = root.find_world_3d() {
        PhysicsServer3D::singleton().space_is_active(world.get_space());
    }
}

/// Moves a kinematic body or a character. This can run the node's script.
pub fn shift(site: &Site, outcome: &Outcome) {
    if outcome.shift == DVec3::ZERO && outcome.velocity_change == DVec3::ZERO {
        return;
    }
    let Some(node) = site.node.in_tree() else { return };
    sync_loan::borrow(site);
    if let Ok(mut character) = node.clone().try_cast::<CharacterBody3D>() {
        let velocity = to_core(character.get_velocity()) + outcome.velocity_change;
        character.set_velocity(to_godot(velocity));
    }
    let mut node = node.clone().cast::<Node3D>();
    let position = to_core(node.get_global_position()) + outcome.shift;
    node.set_global_position(to_godot(position));
    // The engine has already sent this tick's transforms to the physics server.
    if site.node.in_tree().is_some() {
        node.force_update_transform();
    }
}
