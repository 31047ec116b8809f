//! What the player holds: the leash tool and the grappling hook, with the aiming and input they share.

mod aim;
pub mod artifact;
mod buttons;
mod dev_line;
pub mod grapple;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use leash_core::rope::Reason;
use leash_world::{NodeId, RopeId, RopeMut};

use super::leash::Leash;
use crate::engine::node_ref::{NodeRef, alive, body_of, node_id};
use crate::engine::{departures, tree};
use crate::runtime::sessions::{self, Standing};
use crate::runtime::{self, clock, ropes, shots, signals};
use aim::{AimMode, Hit};
use artifact::LeashArtifact;
use buttons::Buttons;
use grapple::LeashGrapple;

/// The settings and state that both tools have.
#[derive(Clone)]
pub struct Tool {
    node: NodeRef,
    player: NodeRef,
    muzzle: NodeRef,
    aim: NodeRef,
    aim_mode: AimMode,
    max_range: f64,
    layers: u32,
    equipped: bool,
    buttons: Buttons,
    /// What it aimed at on the last tick.
    last_hit: Option<Hit>,
}

impl Tool {
    fn new(node: Gd<Node3D>, buttons: Buttons) -> Self {
        Self {
            node: Some(node).into(),
            player: NodeRef::default(),
            muzzle: NodeRef::default(),
            aim: NodeRef::default(),
            aim_mode: AimMode::Forward,
            max_range: 30.0,
            layers: 1,
            equipped: true,
            buttons,
            last_hit: None,
        }
    }

    pub fn player(&self) -> Option<Gd<Node3D>> {
        if self.player.is_set() { self.player.cloned() } else { body_of(self.node.get()?).map(Gd::upcast) }
    }

    pub fn muzzle(&self) -> Option<Gd<Node3D>> {
        self.muzzle.in_tree().or(self.node.in_tree()).cloned()
    }

    pub fn is_equipped(&self) -> bool {
        self.equipped
    }

    pub fn max_range(&self) -> f64 {
        self.max_range
    }

    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// What using it amounts to on this peer.
    fn standing(&self) -> Standing {
        self.node.get().map_or(Standing::Decides, sessions::standing)
    }

    /// The next press that is meant for it. In a multiplayer game only its own player's are.
    fn next_press(&self) -> Option<buttons::Press> {
        std::iter::from_fn(|| self.buttons.next_press())
            .find(|_| self.node.get().is_some_and(sessions::takes_input))
    }

    pub fn is_usable(&self) -> bool {
        self.equipped && self.node.in_tree().is_some() && !tree::in_editor()
    }

    /// The leashes in its hand, newest last.
    pub fn held(&self) -> Vec<RopeId> {
        self.node.id().map(|tool| runtime::read(|runtime| runtime.world.held_by(tool))).unwrap_or_default()
    }

    /// Whether it holds a leash, or has a hook in flight.
    fn is_in_use(&self) -> bool {
        self.is_flying() || !self.held().is_empty()
    }

    fn is_flying(&self) -> bool {
        self.node.id().is_some_and(shots::is_flying)
    }

    /// Marks a leash as the newest that it holds.
    fn grasp(&self, rope: &mut RopeMut) {
        self.node.id().into_iter().for_each(|tool| rope.give_to(tool));
    }

    /// Puts a rope's second end in the player's hand, at the muzzle.
    fn take_end(&self, rope: &mut RopeMut) {
        self.muzzle()
            .inspect(|muzzle| rope.put_in_hand(node_id(muzzle), self.player().as_ref().map(node_id)));
    }

    /// Notes what it aims at, and announces a change.
    fn aim_at(&mut self, hit: Option<Hit>) {
        let target = |hit: &Option<Hit>| hit.as_ref().and_then(|hit| hit.target.id());
        if let Some(node) = self.node.id().filter(|_| target(&hit) != target(&self.last_hit)) {
            let target = hit.as_ref().and_then(|hit| hit.target.cloned());
            signals::queue(node, "target_changed", &[target.to_variant()]);
        }
        let kept = [target(&hit), self.player.id(), self.muzzle.id(), self.aim.id()];
        kept.into_iter().flatten().for_each(departures::follow_when_out);
        self.last_hit = hit;
    }

    /// Call with the tool's node free to be called, as a script may run.
    fn drop_all_if_unequipped(&self) {
        if let Some(tool) = self.node.id().filter(|&tool| !self.equipped && shots::is_flying(tool)) {
            shots::miss(tool);
            signals::flush();
        }
        for held in self.held().into_iter().filter(|_| !self.equipped) {
            ropes::dispose(held, Reason::Unequipped);
            signals::flush();
        }
    }

    /// Call with the tool's node free to be called, as a script may run.
    fn on_notification(&self, what: Node3DNotification) {
        let Some(node) = self.node.cloned().filter(|_| !tree::in_editor()) else { return };
        if what == Node3DNotification::POST_ENTER_TREE {
            clock::add_tool(node_id(&node));
            self.buttons.install(node);
        } else {
            clock::remove_tool(node_id(&node));
            shots::miss(node_id(&node));
        }
    }
}

/// None for a node that is neither an artifact nor a grapple.
pub fn tool_of(node: Gd<Node>) -> Option<Tool> {
    match_class! { node,
        artifact @ LeashArtifact => Some(artifact.bind().tool()),
        grapple @ LeashGrapple => Some(grapple.bind().tool()),
        _ => None,
    }
}

/// Call after adding a new leash, and returns whether it is there. The engine refuses a node any
/// child while it adds or removes another, and says so itself.
fn discard_if_refused(leash: Gd<Leash>) -> bool {
    let added = leash.is_instance_valid() && leash.get_parent().is_some();
    if !added && leash.is_instance_valid() {
        leash.upcast::<Node>().free();
    }
    added
}

fn running<T: Inherits<Node>>(tool: NodeId) -> Option<Gd<T>> {
    let tool = alive::<T>(tool)?;
    let node: &Node = tool.upcast_ref();
    (node.is_inside_tree() && node.can_process()).then_some(tool)
}

/// Aims and handles input, so that a click takes effect in the same tick.
pub fn before_step(tool: NodeId) {
    if let Some(artifact) = running(tool) {
        LeashArtifact::tick(&artifact);
    } else if let Some(grapple) = running(tool) {
        LeashGrapple::tick(&grapple);
    }
}

pub fn draw(tool: NodeId) {
    if let Some(grapple) = alive(tool) {
        LeashGrapple::draw(&grapple);
    }
}

/// What a setter with signals to send is called on. gdext checks a setter's type by calling it on a bound
/// node, but a handler may free the node, so the engine calls it on an unbound one.
trait Unbound<T: GodotClass> {
    fn unbound(self) -> Gd<T>;
}

impl<T: GodotClass> Unbound<T> for Gd<T> {
    fn unbound(self) -> Gd<T> {
        self
    }
}

impl<T: godot::obj::WithBaseField> Unbound<T> for &mut T {
    fn unbound(self) -> Gd<T> {
        self.to_gd()
    }
}

/// As `accessors!`, with the properties that both tools have. The class needs a `tool` field, and a
/// `rehand` method that moves its held ropes to a new player or muzzle.
macro_rules! tool_accessors {
    ($class:ident { $($own:tt)* } signals { $($signal:tt)* }) => {
        accessors!($class {
            get_player, set_player: Option<Gd<Node3D>> = Anything,
                |this| this.tool.player.cloned(), |this, value| if this.tool.player.change(value) { this.rehand() };
            get_muzzle, set_muzzle: Option<Gd<Node3D>> = Anything,
                |this| this.tool.muzzle.cloned(), |this, value| if this.tool.muzzle.change(value) { this.rehand() };
            get_aim, set_aim: Option<Gd<Node3D>> = Anything,
                |this| this.tool.aim.cloned(), |this, value| this.tool.aim = value.into();
            get_aim_mode, set_aim_mode: i64 = constant::<AimMode>(),
                |this| this.tool.aim_mode.number(), |this, value| this.tool.aim_mode = value;
            get_max_range, set_max_range: f64 = Range::NonNegative,
                |this| this.tool.max_range, |this, value| this.tool.max_range = value;
            $($own)*
        } signals {
            $($signal)*

            #[func]
            fn get_equipped(&self) -> bool {
                self.tool.equipped
            }

            #[func(gd_self)]
            fn set_equipped(this: impl super::Unbound<Self>, equipped: bool) {
                let mut this = this.unbound();
                if equipped == this.bind().tool.equipped {
                    return;
                }
                // Putting it away disposes what it holds.
                let drops = !equipped && this.bind().tool.is_in_use();
                let may = if drops { $crate::engine::threads::may_act } else { $crate::engine::threads::may_change };
                if !may(&this, "set_equipped") {
                    return;
                }
                this.bind_mut().tool.equipped = equipped;
                let tool = this.bind().tool();
                tool.buttons.listen(equipped);
                tool.drop_all_if_unequipped();
            }
        });

        impl $class {
            pub fn tool(&self) -> Tool {
                self.tool.clone()
            }

            /// Runs something that can run scripts, which may call this node.
            fn reentrantly(&mut self, action: impl FnOnce(&Tool)) {
                let tool = self.tool();
                let _reentrant = self.base_mut();
                action(&tool);
            }

            fn notify_tool(&mut self, what: Node3DNotification) {
                self.tool.node.id().into_iter().for_each(|tool| $crate::runtime::clock::notify(tool, what));
                if what == Node3DNotification::POST_ENTER_TREE {
                    $crate::editor::watch(&self.to_gd());
                } else if what == Node3DNotification::PREDELETE {
                    $crate::engine::claims::claim_before_free(&self.to_gd().upcast());
                }
                if matches!(what, Node3DNotification::POST_ENTER_TREE | Node3DNotification::EXIT_TREE) {
                    self.reentrantly(|tool| tool.on_notification(what));
                }
            }
        }
    };
}
use tool_accessors;
