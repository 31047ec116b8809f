//! Carries out the leash tool's clicks.

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_core::limits::Numbered;
use leash_core::rope::Settings;
use leash_format::net::{Aim, Json, Request};
use leash_format::save::Vector;
use leash_world::RopeId;
use leash_world::hand::{Click, ClickResult, Held, Untying};
use leash_world::path::{A, B};

use super::{LeashArtifact, Recipe};
use crate::engine::bodies::Movable;
use crate::engine::convert::to_core;
use crate::engine::node_ref::{NodeRef, alive, node_id, object_of};
use crate::engine::parenting::{add_child, takes_children};
use crate::engine::scenes::states;
use crate::engine::tree;
use crate::nodes::attachable::LeashAttachable;
use crate::nodes::leash::{Leash, tie_point};
use crate::nodes::tools::aim::Hit;
use crate::nodes::tools::{Tool, discard_if_refused};
use crate::runtime::sessions::{self, Standing};
use crate::runtime::{self, attachables, ropes, signals};

/// A copy of the tool's settings, so that the node is unbound while scripts run.
pub(super) struct Hands {
    pub tool: Tool,
    recipe: Recipe,
}

impl Hands {
    pub fn of(artifact: &Gd<LeashArtifact>) -> Self {
        let artifact = artifact.bind();
        Self { tool: artifact.tool(), recipe: artifact.recipe.clone() }
    }

    pub fn aimed(&self) -> Option<Hit> {
        self.tool.is_usable().then(|| self.tool.look(|| self.tool.aimed_hit()))?
    }

    /// What a click would do. `another` makes it act as if the hands were empty.
    pub fn result(&self, hit: Option<&Hit>, another: bool) -> ClickResult {
        let Some(muzzle) = self.tool.muzzle().filter(|_| self.tool.is_usable()) else {
            return ClickResult::Ignored;
        };
        let Some((target, position)) = hit.and_then(|hit| Some((hit.target.in_tree()?, hit.position))) else {
            return ClickResult::Missed;
        };
        let object = object_of(target);
        let held = self.tool.held().pop().filter(|_| !another);
        let held = held
            .and_then(|held| runtime::view(held, |rope| Held::of(rope, node_id(&object), to_core(position))));
        let attachable = attachables::find(&object).and_then(alive::<LeashAttachable>);
        let allows = attachable.is_none_or(|attachable| attachable.bind().leashable);
        let click = Click {
            leashable: allows && !self.tool.is_players(target),
            leashed: attachables::is_leashed(node_id(&object)),
            fixed: Movable::of(&object).is_none(),
            distance: muzzle.get_global_position().distance_to(position).into(),
            new_length: self.recipe.scene.as_ref().map_or(self.recipe.settings.max_length, scene_length),
            held,
        };
        click.result(self.recipe.flow, self.recipe.out_of_reach)
    }

    pub fn click(&self, hit: Option<Hit>, another: bool) -> ClickResult {
        let result = self.result(hit.as_ref(), another);
        let Some(node) = self.tool.node.cloned() else { return result };
        let (id, standing) = (node_id(&node), self.tool.standing());
        let result = if standing == Standing::Watches { ClickResult::Ignored } else { result };
        let hit = hit.filter(|_| matches!(result, ClickResult::Created | ClickResult::Tied));
        let point = hit.and_then(|hit| tie_point(&node, hit.target.cloned(), hit.position));
        if let (Some((target, offset)), Standing::Asks) = (&point, standing) {
            sessions::ask(&node, None, |directory| {
                let (tool, target) = (directory.key(&node, None), directory.key(target, None));
                Request::Click { aim: Json(Aim { tool, target, offset: Vector(offset.to_array()) }), another }
            });
        } else if let Some((target, offset)) = point {
            let (signal, leash) = match result {
                ClickResult::Created => ("leash_created", self.create(&target, offset)),
                _ => ("leash_tied", self.tie(&target, offset)),
            };
            leash.inspect(|leash| signals::queue(id, signal, &[leash.to_variant()]));
        }
        signals::queue(id, "used", &[result.number().to_variant()]);
        result
    }

    fn create(&self, target: &Gd<Node3D>, offset: Vec3) -> Option<Gd<Leash>> {
        let target = node_id(target);
        let leash = match &self.recipe.scene {
            Some(scene) => scene.try_instantiate_as::<Leash>()?,
            None => self.plain_leash(),
        };
        let rope = leash.bind().rope();
        ropes::with_fresh_guides(rope, |rope| {
            rope.tie(A, Some(target), offset);
            self.tool.take_end(rope);
            self.tool.grasp(rope);
            rope.reach();
        });
        self.add_to_tree(&leash);
        discard_if_refused(leash);
        ropes::node_of(rope)
    }

    fn plain_leash(&self) -> Gd<Leash> {
        let mut leash = Leash::new_alloc();
        leash.set_name("Leash");
        runtime::edit(leash.bind().rope(), |rope| {
            rope.state.settings = self.recipe.settings;
            rope.set_obstruction(self.recipe.obstruction);
        });
        leash.bind_mut().set_style(self.recipe.style.clone());
        leash
    }

    fn add_to_tree(&self, leash: &Gd<Leash>) {
        let (Some(tool), Some(parent)) = (self.tool.node.cloned(), self.parent()) else { return };
        let (kept, home) = (NodeRef::to(leash), NodeRef::to(&parent));
        if takes_children(&parent) {
            add_child(parent, &leash.clone().upcast(), InternalMode::DISABLED);
        }
        // The parent is busy, as in a click in `_ready`: the tool keeps the leash until it is not.
        if kept.get().is_some_and(|leash| leash.get_parent().is_none()) && tool.is_instance_valid() {
            let keeper = tool.instance_id();
            signals::when_idle(move || {
                let waits =
                    |leash: &&Gd<Leash>| leash.get_parent().is_some_and(|at| at.instance_id() == keeper);
                if let (Some(leash), Some(home)) = (kept.in_tree().filter(waits), home.in_tree()) {
                    leash.clone().reparent(home);
                }
            });
            add_child(tool.upcast(), &leash.clone().upcast(), InternalMode::DISABLED);
        }
    }

    fn parent(&self) -> Option<Gd<Node>> {
        let tool = self.tool.node.in_tree()?;
        let in_tools_world = |scene: &Gd<Node>| {
            scene.get_viewport().and_then(|view| view.find_world_3d()) == tool.get_world_3d()
        };
        let scene = || tree::scene_tree()?.get_current_scene().filter(in_tools_world);
        // A LeashSync replicates only what is under its root.
        let parent = self.recipe.parent.in_tree().cloned().or_else(|| sessions::root_over(tool));
        parent.or_else(scene).or_else(|| tool.get_viewport().map(Gd::upcast))
    }

    fn tie(&self, target: &Gd<Node3D>, offset: Vec3) -> Option<Gd<Leash>> {
        let rope = self.tool.held().pop()?;
        ropes::rebind(rope, |rope| {
            rope.tie(B, Some(node_id(target)), offset);
            rope.reach();
        });
        ropes::node_of(rope)
    }

    pub fn untie(&self, rope: RopeId, point: Vector3) -> bool {
        let Some(muzzle) = self.tool.muzzle().filter(|_| self.tool.is_usable()) else { return false };
        let (hand, out_of_reach) = (to_core(muzzle.get_global_position()), self.recipe.out_of_reach);
        let untying =
            runtime::view(rope, |rope| Untying::of(rope, to_core(point), hand, out_of_reach)).flatten();
        let Some(Untying { takes_a, stays }) = untying else { return false };
        if stays.and_then(alive).is_some_and(|node| self.tool.is_players(&node)) {
            return false;
        }
        match self.tool.standing() {
            Standing::Decides => {}
            Standing::Asks => return self.ask_to_untie(rope, takes_a).is_some(),
            Standing::Watches => return false,
        }
        if takes_a {
            ropes::reverse(rope);
        }
        ropes::rebind(rope, |rope| {
            self.tool.take_end(rope);
            self.tool.grasp(rope);
            rope.reach();
        });
        true
    }

    /// None if the authority does not know the leash.
    fn ask_to_untie(&self, rope: RopeId, end_a: bool) -> Option<()> {
        let (tool, id) = (self.tool.node.get()?, runtime::view(rope, |rope| rope.net.as_ref()?.id)??);
        sessions::ask(tool, None, |directory| Request::Untie {
            tool: Json(directory.key(tool, None)),
            id,
            end_a,
        });
        Some(())
    }
}

fn scene_length(scene: &Gd<PackedScene>) -> f64 {
    let stored = states(scene).find_map(|state| {
        let index = (0..state.get_node_property_count(0))
            .find(|&index| state.get_node_property_name(0, index) == "max_length")?;
        state.get_node_property_value(0, index).try_to_relaxed().ok()
    });
    stored.unwrap_or(Settings::default().max_length)
}
