//! Reads a leash's nodes into the plain data that the world gives advice on.

use glam::DVec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D};
use godot::prelude::*;
use leash_core::body::{Kind, Response};
use leash_world::advice::{Layout, LayoutStation, Supports};
use leash_world::path::Tie;
use leash_world::{Host, NodeId, Rope, RopeId, RopeView};

use crate::engine::bodies::Movable;
use crate::engine::convert::to_godot;
use crate::engine::node_ref::alive;
use crate::engine::tree::{self, gravity};
use crate::runtime::{self, attachables};

pub fn read(rope: RopeView) -> Layout {
    let has_end = rope.path.ends.map(|end| end.position(rope.host).is_some());
    let ties = rope.path.ties().filter(|_| has_end == [true; 2]);
    Layout {
        settings: rope.state.settings,
        enabled: rope.enabled,
        obstruction: rope.path.obstruction(),
        collision_mask: rope.collision_mask,
        has_end,
        is_template: alive(rope.node).is_some_and(|leash| is_scene_root(&leash)),
        stations: ties.filter_map(|tie| read_station(tie, rope.host)).collect(),
        gravity: gravity(),
    }
}

pub fn edited_scene() -> Option<Gd<Node>> {
    tree::scene_tree()?.get_edited_scene_root()
}

pub fn is_scene_root(node: &Gd<Node>) -> bool {
    edited_scene().as_ref() == Some(node)
}

fn read_station(tie: &Tie, host: &dyn Host) -> Option<LayoutStation> {
    let (position, id) = (tie.position(host)?, tie.object(host)?);
    let object = alive::<Node>(id)?;
    let settings = attachables::find(&object).map(attachables::settings).unwrap_or_default();
    let movable = Movable::of(&object).filter(|movable| movable.body().is_inside_tree());
    let kind = movable.as_ref().and_then(Movable::snapshot).map_or(Kind::Static, |snapshot| snapshot.kind);
    let mass = match (kind, &movable) {
        (Kind::Dynamic, Some(Movable::Rigid(body))) => f64::from(body.get_mass() * body.get_gravity_scale()),
        (Kind::Character, Some(Movable::Character(body))) if walks(body) => settings.mass,
        _ => 0.0,
    };
    Some(LayoutStation {
        position,
        object: id.0,
        name: object.get_name().to_string(),
        kind,
        anchored: settings.response_to(tie.response) == Response::Anchor,
        weight: mass.max(0.0) * gravity().length(),
    })
}

fn walks(character: &CharacterBody3D) -> bool {
    character.get_motion_mode() == godot::classes::character_body_3d::MotionMode::GROUNDED
}

/// The scene around a rope.
pub struct Around(pub RopeId);

fn body(object: u64) -> Option<Gd<PhysicsBody3D>> {
    alive(NodeId(object))
}

impl Supports for Around {
    fn lands(&self, object: u64, fall: DVec3) -> bool {
        body(object).is_some_and(|mut body| {
            let from = body.get_global_transform();
            // The engine prints an error for a body scaled to nothing.
            !from.basis.determinant().is_normal()
                || body.test_move_ex(from, to_godot(fall)).recovery_as_collision(true).done()
        })
    }

    fn other_ropes(&self, object: u64) -> f64 {
        runtime::read(|runtime| {
            let holds = |(id, rope): &(RopeId, &Rope)| {
                *id != self.0 && rope.enabled && rope.path.has_end_on(NodeId(object), &runtime.host)
            };
            runtime.world.ropes_in_tree().filter(holds).map(|(_, rope)| rope.state.settings.strength()).sum()
        })
    }
}
