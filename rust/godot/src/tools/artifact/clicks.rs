//! Carries out the leash tool's clicks.

use godot::classes::SceneState;
use godot::prelude::*;
use leash_core::hand::{Click, ClickResult, Held, OutOfReach};
use leash_core::limits::Numbered;
use leash_core::rope::Settings;
use leash_core::scene::path_length;

use super::{LeashArtifact, Recipe, remote};
use crate::attachable;
use crate::bodies::Movable;
use crate::convert::to_core;
use crate::hub::{self, signals};
use crate::leash::{Leash, tie_point};
use crate::node_ref::{NodeRef, object_of};
use crate::parenting::takes_children;
use crate::sync::{self, Standing};
use crate::tether::{self, A, B, SharedTether};
use crate::tools::aim::Hit;
use crate::tools::{Tool, discard_if_refused};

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
        let held = self.tool.held().pop().filter(|_| !another).map(|held| {
            let held = held.borrow();
            let mut path = held.path();
            path.pop();
            let span_if_tied = path_length(path.into_iter().chain([to_core(position)]));
            Held { on_target: held.has_end_on(&object), span_if_tied, length: held.own_length() }
        });
        let allows = attachable::find(&object).is_none_or(|attachable| attachable.bind().leashable);
        let click = Click {
            leashable: allows && !self.tool.is_players(target),
            leashed: attachable::is_leashed(object.instance_id()),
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
        let (id, standing) = (node.instance_id(), self.tool.standing());
        let result = if standing == Standing::Watches { ClickResult::Ignored } else { result };
        let hit = hit.filter(|_| matches!(result, ClickResult::Created | ClickResult::Tied));
        let point = hit.and_then(|hit| tie_point(&node, hit.target.cloned(), hit.position));
        if let (Some((target, offset)), Standing::Asks) = (&point, standing) {
            remote::ask_to_click(&node, target, *offset, another);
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

    fn create(&self, target: &Gd<Node3D>, offset: Vector3) -> Option<Gd<Leash>> {
        let (target, muzzle, player) = (NodeRef::to(target), self.tool.muzzle()?, self.tool.player());
        let leash = match &self.recipe.scene {
            Some(scene) => scene.try_instantiate_as::<Leash>()?,
            None => self.plain_leash(),
        };
        let shared = leash.bind().tether();
        let mut tether = shared.borrow_mut();
        tether.fasten(A, target, offset);
        tether.put_in_hand(&muzzle, player);
        tether.holder = Some(self.tool.grasp());
        drop(tether);
        reach(&shared);
        self.add_to_tree(&leash);
        discard_if_refused(leash);
        shared.borrow().leash()
    }

    fn plain_leash(&self) -> Gd<Leash> {
        let mut leash = Leash::new_alloc();
        leash.set_name("Leash");
        leash.bind().tether().borrow_mut().rope.settings = self.recipe.settings;
        leash.bind_mut().set_style(self.recipe.style.clone());
        leash
    }

    fn add_to_tree(&self, leash: &Gd<Leash>) {
        let (Some(mut tool), Some(mut parent)) = (self.tool.node.cloned(), self.parent()) else { return };
        let (kept, home) = (NodeRef::to(leash), NodeRef::to(&parent));
        if takes_children(&parent) {
            parent.add_child(leash);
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
            tool.add_child(leash);
        }
    }

    fn parent(&self) -> Option<Gd<Node>> {
        let tool = self.tool.node.in_tree()?;
        let in_tools_world = |scene: &Gd<Node>| {
            scene.get_viewport().and_then(|view| view.find_world_3d()) == tool.get_world_3d()
        };
        let scene = || hub::scene_tree()?.get_current_scene().filter(in_tools_world);
        // A LeashSync replicates only what is under its root.
        let parent = self.recipe.parent.in_tree().cloned().or_else(|| sync::root_over(tool));
        parent.or_else(scene).or_else(|| tool.get_viewport().map(Gd::upcast))
    }

    fn tie(&self, target: &Gd<Node3D>, offset: Vector3) -> Option<Gd<Leash>> {
        let shared = self.tool.held().pop()?;
        shared.borrow_mut().fasten(B, NodeRef::to(target), offset);
        reach(&shared);
        tether::retie(&shared);
        shared.borrow().leash()
    }

    pub fn untie(&self, shared: &SharedTether, point: Vector3) -> bool {
        let mut tether = shared.borrow_mut();
        let mut path = tether.path();
        let available =
            self.tool.is_usable() && tether.in_tree && tether.disposed.is_none() && !tether.is_in_hand();
        let (Some(muzzle), &[a, .., b], true) = (self.tool.muzzle(), path.as_slice(), available) else {
            return false;
        };
        let takes_a = a.distance(to_core(point)) < b.distance(to_core(point));
        if takes_a {
            path.reverse();
        }
        path.pop();
        let span = path_length(path.into_iter().chain([to_core(muzzle.get_global_position())]));
        let stays = tether.ends[if takes_a { B } else { A }].node.get();
        let too_far = self.recipe.out_of_reach == OutOfReach::Refuse && span > tether.own_length();
        if too_far || stays.is_some_and(|node| self.tool.is_players(node)) {
            return false;
        }
        match (self.tool.standing(), self.tool.node.get()) {
            (Standing::Decides, _) => {}
            (Standing::Asks, Some(tool)) => {
                return remote::ask_to_untie(tool, tether.seat.as_ref().and_then(|seat| seat.id), takes_a);
            }
            _ => return false,
        }
        if takes_a {
            tether.reverse();
        }
        tether.put_in_hand(&muzzle, self.tool.player());
        tether.holder = Some(self.tool.grasp());
        drop(tether);
        reach(shared);
        tether::retie(shared);
        true
    }
}

/// Makes the rope long enough for its new ends.
fn reach(shared: &SharedTether) {
    let mut tether = shared.borrow_mut();
    tether.guides.refresh();
    let (span, length) = (tether.span(), tether.own_length());
    tether.rope.reach(span, length);
    tether.rope.forget_motion();
    tether.wrapping.must_reach = true;
}

/// The scene's state, then those of the scenes that it inherits from.
fn states(scene: &Gd<PackedScene>) -> impl Iterator<Item = Gd<SceneState>> {
    let state = |scene: &Gd<PackedScene>| scene.get_state().filter(|state| state.get_node_count() > 0);
    std::iter::successors(state(scene), move |child| state(&child.get_node_instance(0)?))
}

pub fn root_class(scene: &Gd<PackedScene>) -> String {
    let class = states(scene).map(|state| state.get_node_type(0)).find(|class| !class.is_empty());
    class.map_or_else(|| "missing".into(), |class| class.to_string())
}

fn scene_length(scene: &Gd<PackedScene>) -> f64 {
    let stored = states(scene).find_map(|state| {
        let index = (0..state.get_node_property_count(0))
            .find(|&index| state.get_node_property_name(0, index) == "max_length")?;
        state.get_node_property_value(0, index).try_to_relaxed().ok()
    });
    stored.unwrap_or(Settings::default().max_length)
}
