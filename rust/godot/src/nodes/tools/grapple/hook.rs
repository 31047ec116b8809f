//! Chooses the grapple's target, ties its tether, and decides when to let go.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_core::body::Response;
use leash_core::rope::Reason;
use leash_core::wrap::Obstruction;
use leash_format::net::{Aim, Json, Request};
use leash_format::save::Vector;
use leash_world::RopeMut;
use leash_world::grapple::{Release, TargetResponse, assist_order};
use leash_world::path::{A, B};

use super::{HookRules, LeashGrapple};
use crate::engine::bodies::Movable;
use crate::engine::convert::{to_core, to_godot};
use crate::engine::node_ref::{NodeRef, alive, is_under, lineage, node_id, object_of};
use crate::engine::parenting::add_child;
use crate::engine::tree;
use crate::engine::validate::describe;
use crate::nodes::leash::Leash;
use crate::nodes::tools::aim::{Hit, SIGHT_MARGIN};
use crate::nodes::tools::{Tool, discard_if_refused};
use crate::runtime::sessions::{self, Standing};
use crate::runtime::{self, ropes, shots, signals};

/// A copy of the grapple's settings, so that the node is unbound while scripts run.
pub(super) struct Hook {
    pub tool: Tool,
    pub rules: HookRules,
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
        let members = tree::scene_tree()?.get_nodes_in_group(&self.rules.group);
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

    /// A member of the group is hooked at its origin, wherever it was hit.
    pub fn hooked_offset(&self, hit: Vec3) -> Vec3 {
        if self.rules.group.is_empty() { hit } else { Vec3::ZERO }
    }

    pub fn attach(&self, collider: &Gd<Node3D>, offset: Vec3) -> bool {
        let (Some(grapple), Some(target), true) = (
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
        let (rope, offset) = (leash.bind().rope(), self.hooked_offset(offset));
        ropes::set_style(rope, self.rules.style.clone());
        let length = runtime::edit(rope, |rope| {
            rope.tie(A, Some(node_id(&target)), offset);
            rope.path.ends[A].response = response_of(&target, self.rules.response);
            self.configure(rope);
            rope.state.settings = self.rules.mode.tether(rope.view().length());
            self.tool.grasp(rope);
            rope.state.settings.max_length
        });
        let (offset, length) = (Vector(offset.to_array()), length.unwrap_or_default());
        if self.tool.standing() == Standing::Asks {
            // The swing starts now, and ends if the authority refuses. The ticket is filled in later.
            sessions::ask(&grapple, Some(rope), |directory| {
                let aim =
                    Aim { tool: directory.key(&grapple, None), target: directory.key(&target, None), offset };
                Request::Hook { aim: Json(aim), length, ticket: 0 }
            });
        }
        signals::queue(node_id(&grapple), "attached", &[target.to_variant()]);
        add_child(grapple.upcast(), &leash.clone().upcast(), InternalMode::BACK);
        discard_if_refused(leash)
    }

    /// Gives the tether the grapple's settings, but for its style.
    pub fn configure(&self, rope: &mut RopeMut) {
        if let Some(player) = self.tool.player().as_ref().map(node_id) {
            rope.put_in_hand(player, Some(player));
        }
        rope.path.ends[B].drawn_at = self.tool.muzzle().as_ref().map(node_id);
        rope.collision_mask = self.tool.layers;
        let wraps = self.rules.wraps && !self.rules.needs_sight;
        rope.set_obstruction(if wraps { Obstruction::Wrap } else { Obstruction::Ignore });
        self.rules.mode.apply_to(rope);
    }

    pub fn release(&self, release: Release) {
        self.tool.node.id().into_iter().for_each(shots::miss);
        let reason = if release == Release::LineOfSight { Reason::Obstructed } else { Reason::Dropped };
        for held in self.tool.held().into_iter().filter(|&held| !ropes::is_only_watched(held)) {
            runtime::edit(held, |rope| rope.release(reason, Some(release)));
        }
    }

    pub fn keep_or_release(&self) {
        let (Some(held), Some(player)) = (self.tool.held().pop(), self.tool.player()) else { return };
        let line = runtime::edit(held, |rope| {
            let (target, points) = (alive(rope.path.ends[A].node?)?, rope.view().points());
            let &[hook, .., origin] = points.as_slice() else { return None };
            // A follower's copy of the target may be frozen, so the authority says how it answers.
            if !rope.is_replica() {
                let response = response_of(&target, self.rules.response);
                if std::mem::replace(&mut rope.path.ends[A].response, response) != response {
                    rope.rebind();
                }
            }
            Some((target, hook, origin))
        });
        let Some((target, hook, origin)) = line.flatten() else { return };
        if f64::from(velocity_of(&player).length()) > self.rules.top_speed {
            self.release(Release::TooFast);
        } else if self.rules.needs_sight && !self.sees(to_godot(origin), &target, to_godot(hook)) {
            self.release(Release::LineOfSight);
        }
    }

    pub fn is_swinging(&self) -> bool {
        let stands =
            matches!(self.movable_player(), Some(Movable::Character(character)) if character.is_on_floor());
        !stands
            && self
                .tool
                .held()
                .into_iter()
                .any(|held| runtime::view(held, |rope| rope.state.taut) == Some(true))
    }

    fn movable_player(&self) -> Option<Movable> {
        Movable::of(&object_of(&self.tool.player()?))
    }
}

impl LeashGrapple {
    /// On the authority, for a follower's request that has passed its checks.
    pub fn attach_for_peer(this: &Gd<Self>, target: &Gd<Node3D>, offset: Vec3) -> bool {
        Hook::of(this).attach(target, offset)
    }
}

fn response_of(target: &Gd<Node3D>, rule: TargetResponse) -> Response {
    rule.response(|| Movable::of(&object_of(target)).is_some_and(|body| body.is_dynamic()))
}

fn velocity_of(player: &Gd<Node3D>) -> Vector3 {
    match Movable::of(&object_of(player)) {
        Some(Movable::Character(character)) => character.get_velocity(),
        Some(Movable::Rigid(body)) => body.get_linear_velocity(),
        Some(Movable::Bone(bone)) => bone.get_linear_velocity(),
        Some(Movable::Animatable(_)) | None => Vector3::ZERO,
    }
}
