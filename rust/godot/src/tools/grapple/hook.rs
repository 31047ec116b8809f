//! Chooses the grapple's target, ties its tether, and decides when to let go.

use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_core::body::{Kind, Response};
use leash_core::grapple::{Release, assist_order};
use leash_core::rope::Reason;
use leash_core::sync::{Aim, Json, Request};
use leash_core::wrap::Obstruction;

use super::{LeashGrapple, Rules};
use crate::bodies::Movable;
use crate::convert::{to_core, to_godot};
use crate::hub::{self, signals};
use crate::leash::Leash;
use crate::node_ref::{NodeRef, is_under, lineage, object_of};
use crate::refuse::describe;
use crate::save::capture::vector;
use crate::sync::{self, Standing};
use crate::tether::{self, A, B, Tether};
use crate::tools::aim::Hit;
use crate::tools::{Tool, discard_if_refused};

/// m. The line of sight stops this short of both ends, which may lie on surfaces.
const SIGHT_MARGIN: f32 = 0.05;

/// A copy of the grapple's settings, so that the node is unbound while scripts run.
pub(super) struct Hook {
    pub tool: Tool,
    pub rules: Rules,
}

impl Hook {
    pub fn of(grapple: &Gd<LeashGrapple>) -> Self {
        let grapple = grapple.bind();
        Self { tool: grapple.tool(), rules: grapple.rules.clone() }
    }

    /// The node that would be hooked, and where.
    pub fn aimed(&self) -> Option<Hit> {
        let direct = || {
            let hit = self.tool.aimed_hit()?;
            Some(Hit { target: NodeRef::to(&self.hookable(hit.target.get()?)?), ..hit })
        };
        self.tool.is_usable().then(|| self.tool.look(|| direct().or_else(|| self.assisted())))?
    }

    /// The node to hook for a collider.
    fn hookable(&self, collider: &Gd<Node3D>) -> Option<Gd<Node3D>> {
        let group = &self.rules.group;
        let member = lineage(collider)
            .filter(|node| group.is_empty() || node.is_in_group(group))
            .find_map(|node| node.try_cast().ok());
        member.filter(|member| !self.tool.is_players(member))
    }

    fn assisted(&self) -> Option<Hit> {
        if self.rules.assist_angle == 0.0 || self.rules.group.is_empty() {
            return None;
        }
        let (origin, direction) = self.tool.aim_ray()?;
        let world = self.tool.node.in_tree()?.get_world_3d();
        let members = hub::scene_tree()?.get_nodes_in_group(&self.rules.group);
        let members = members.iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok());
        let reachable = members
            .filter(|node| self.tool.is_in_range(node.get_global_position()) && node.get_world_3d() == world);
        let placed = reachable.map(|node| (node.clone(), to_core(node.get_global_position())));
        let order =
            assist_order(to_core(origin), to_core(direction), self.rules.assist_angle.to_radians(), placed);
        let (target, position) = order.iter().find(|(node, position)| {
            !self.tool.is_players(node) && self.sees(origin, node, to_godot(*position))
        })?;
        Some(Hit { target: NodeRef::to(target), position: to_godot(*position) })
    }

    /// Whether nothing but the target's own colliders lies between `from` and `point`.
    fn sees(&self, from: Vector3, target: &Gd<Node3D>, point: Vector3) -> bool {
        let margin = (point - from).normalized_or_zero() * SIGHT_MARGIN;
        let object = object_of(target).instance_id();
        let own = |collider: &Gd<Node3D>| collider.instance_id() == object || is_under(collider, target);
        from.distance_to(point) <= 2.0 * SIGHT_MARGIN
            || self.tool.cast(from + margin, point - margin, own).is_none()
    }

    pub fn attach(&self, collider: &Gd<Node3D>, offset: Vector3) -> bool {
        let (Some(mut grapple), Some(target), true) = (
            self.tool.node.cloned(),
            self.hookable(collider),
            self.tool.is_usable() && self.tool.standing() != Standing::Watches,
        ) else {
            return false;
        };
        if self.tool.player().is_none_or(|player| !player.is_inside_tree()) {
            godot_error!(
                "{}: it has no player. Put it under a physics body, or set `player`.",
                describe(&grapple)
            );
            return false;
        }
        self.release(Release::Input);
        let mut leash = Leash::new_alloc();
        leash.set_name("Tether");
        let shared = leash.bind().tether();
        let mut tether = shared.borrow_mut();
        tether.fasten(
            A,
            NodeRef::to(&target),
            if self.rules.group.is_empty() { offset } else { Vector3::ZERO },
        );
        tether.ends[A].response = response_of(&target);
        self.configure(&mut tether);
        tether.rope.settings = self.rules.mode.tether(tether.span());
        tether.holder = Some(self.tool.grasp());
        let (offset, length) = (vector(tether.ends[A].offset), tether.rope.settings.max_length);
        drop(tether);
        if self.tool.standing() == Standing::Asks {
            // The swing starts now, and ends if the authority refuses. The ticket is filled in later.
            sync::ask(&grapple, Some(shared), |directory| {
                let aim =
                    Aim { tool: directory.key(&grapple, None), target: directory.key(&target, None), offset };
                Request::Hook { aim: Json(aim), length, ticket: 0 }
            });
        }
        signals::queue(grapple.instance_id(), "attached", &[target.to_variant()]);
        grapple.add_child_ex(&leash).internal(InternalMode::BACK).done();
        discard_if_refused(leash)
    }

    /// Gives the tether the grapple's settings.
    pub fn configure(&self, tether: &mut Tether) {
        if let Some(player) = self.tool.player() {
            tether.put_in_hand(&player, Some(player.clone()));
        }
        tether.ends[B].drawn_at = self.tool.muzzle().into();
        tether.drawing.set_style(self.rules.style.clone());
        tether.collision_mask = self.tool.layers;
        let wraps = self.rules.wraps && !self.rules.needs_sight;
        tether.set_obstruction(if wraps { Obstruction::Wrap } else { Obstruction::Ignore });
        let (mode, span) = (self.rules.mode.rope_mode(), tether.span());
        let settings = &mut tether.rope.settings;
        // A slack tether that turns rigid must not throw the player out to its old length.
        if std::mem::replace(&mut settings.mode, mode) != mode && mode == leash_core::rope::Mode::Rod {
            settings.max_length = settings.max_length.min(span);
        }
    }

    pub fn release(&self, reason: Release) {
        for held in self.tool.held().into_iter().filter(|held| !held.borrow().is_only_watched()) {
            held.borrow_mut().holder.iter_mut().for_each(|holder| holder.release = Some(reason));
            tether::dispose(
                &held,
                if reason == Release::LineOfSight { Reason::Obstructed } else { Reason::Dropped },
            );
        }
    }

    pub fn keep_or_release(&self) {
        let (Some(held), Some(player)) = (self.tool.held().pop(), self.tool.player()) else { return };
        let (target, path) = (held.borrow().ends[A].node.cloned(), held.borrow().path());
        let (Some(target), &[hook, .., origin]) = (target, path.as_slice()) else { return };
        // A follower's copy of the target may be frozen, so the authority says how it answers.
        if !held.borrow().is_replica() {
            held.borrow_mut().ends[A].response = response_of(&target);
        }
        if f64::from(velocity_of(&player).length()) > self.rules.top_speed {
            self.release(Release::TooFast);
        } else if self.rules.needs_sight && !self.sees(to_godot(origin), &target, to_godot(hook)) {
            self.release(Release::LineOfSight);
        }
    }

    pub fn is_swinging(&self) -> bool {
        let stands =
            matches!(self.movable_player(), Some(Movable::Character(character)) if character.is_on_floor());
        !stands && self.tool.held().iter().any(|held| held.borrow().rope.taut)
    }

    /// The horizontal velocity of a character that swings.
    pub fn swinging_velocity(&self) -> Option<Vector3> {
        let Some(Movable::Character(character)) = self.movable_player().filter(|_| self.is_swinging()) else {
            return None;
        };
        let (velocity, up) = (character.get_velocity(), character.get_up_direction());
        Some(velocity - up * velocity.dot(up))
    }

    fn movable_player(&self) -> Option<Movable> {
        Movable::of(&object_of(&self.tool.player()?))
    }
}

impl LeashGrapple {
    /// On the authority, for a follower's request that has passed its checks.
    pub fn attach_for_peer(this: &Gd<Self>, target: &Gd<Node3D>, offset: Vector3) -> bool {
        Hook::of(this).attach(target, offset)
    }
}

/// A hooked dynamic body is pulled back. Anything else is an anchor whose motion carries the player.
fn response_of(target: &Gd<Node3D>) -> Response {
    let dynamic = Movable::of(&object_of(target)).is_some_and(|body| body.glance().kind == Kind::Dynamic);
    if dynamic { Response::Auto } else { Response::Anchor }
}

fn velocity_of(player: &Gd<Node3D>) -> Vector3 {
    match Movable::of(&object_of(player)) {
        Some(Movable::Character(character)) => character.get_velocity(),
        Some(Movable::Rigid(body)) => body.get_linear_velocity(),
        Some(Movable::Bone(bone)) => bone.get_linear_velocity(),
        Some(Movable::Animatable(_)) | None => Vector3::ZERO,
    }
}
