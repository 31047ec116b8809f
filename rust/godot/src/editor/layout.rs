//! Reads a leash's nodes into the plain data that the core gives advice on.

use glam::DVec3;
use godot::classes::{CharacterBody3D, PhysicsBody3D};
use godot::prelude::*;
use leash_core::advice::{Layout, Stop, Supports};
use leash_core::body::{Kind, Response};

use crate::attachable::{self, Traits};
use crate::bodies::Movable;
use crate::convert::to_godot;
use crate::drawing::gravity;
use crate::hub;
use crate::tether::{Fastening, Tether};

pub fn read(tether: &Tether) -> Layout {
    let has_end = tether.ends.each_ref().map(|end| end.node.in_tree().is_some());
    Layout {
        settings: tether.rope.settings,
        enabled: tether.enabled,
        obstruction: tether.wrapping.obstruction(),
        collision_mask: tether.collision_mask,
        has_end,
        is_template: tether.leash().is_some_and(|leash| is_scene_root(&leash.upcast())),
        stops: tether.fastenings().filter(|_| has_end == [true; 2]).filter_map(read_stop).collect(),
        gravity: gravity(),
    }
}

pub fn edited_scene() -> Option<Gd<Node>> {
    hub::scene_tree()?.get_edited_scene_root()
}

pub fn is_scene_root(node: &Gd<Node>) -> bool {
    edited_scene().as_ref() == Some(node)
}

fn read_stop(fastening: &Fastening) -> Option<Stop> {
    let (position, object) = (fastening.position()?, fastening.object()?);
    let traits = attachable::find(&object).map_or_else(Traits::default, |found| found.bind().traits());
    let response = if fastening.response == Response::Auto { traits.response } else { fastening.response };
    let movable = Movable::of(&object).filter(|movable| movable.body().is_inside_tree());
    let kind = movable.as_ref().map_or(Kind::Static, |movable| movable.glance().kind);
    let mass = match (kind, &movable) {
        (Kind::Dynamic, Some(Movable::Rigid(body))) => f64::from(body.get_mass() * body.get_gravity_scale()),
        (Kind::Character, Some(Movable::Character(body))) if walks(body) => traits.mass,
        _ => 0.0,
    };
    Some(Stop {
        position,
        object: object.instance_id().to_i64() as u64,
        name: object.get_name().to_string(),
        kind,
        anchored: response == Response::Anchor,
        weight: mass.max(0.0) * gravity().length(),
    })
}

fn walks(character: &CharacterBody3D) -> bool {
    character.get_motion_mode() == godot::classes::character_body_3d::MotionMode::GROUNDED
}

/// The scene around the leash with this id.
pub struct Around(pub InstanceId);

fn body(object: u64) -> Option<Gd<PhysicsBody3D>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(object as i64)?).ok()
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
        let Some(object) = body(object).map(Gd::upcast) else { return 0.0 };
        let strength = |tether: &Tether| {
            let holds = tether.node != self.0 && tether.enabled && tether.has_end_on(&object);
            if holds { tether.rope.settings.strength() } else { 0.0 }
        };
        hub::tethers().iter().map(|tether| strength(&tether.borrow())).sum()
    }
}
