//! What the player holds: the leash tool and the grappling hook, with the aiming and input they share.

mod aim;
pub mod artifact;
mod buttons;
mod dev_line;
pub mod grapple;

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use leash_core::rope::Reason;

use crate::hub::{self, signals, sites};
use crate::leash::Leash;
use crate::node_ref::{NodeRef, body_of};
use crate::sync::{self, Standing};
use crate::tether::{self, Holder, SharedTether};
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
        self.node.get().map_or(Standing::Decides, sync::standing)
    }

    /// The next press that is meant for it. In a multiplayer game only its own player's are.
    fn next_press(&self) -> Option<buttons::Press> {
        std::iter::from_fn(|| self.buttons.next_press())
            .find(|_| self.node.get().is_some_and(sync::takes_input))
    }

    pub fn is_usable(&self) -> bool {
        self.equipped && self.node.in_tree().is_some() && !hub::in_editor()
    }

    /// The leashes in its hand, newest last.
    pub fn held(&self) -> Vec<SharedTether> {
        let Some(id) = self.node.id() else { return Vec::new() };
        let mut held = sites::users_of(id);
        held.retain(|tether| tether.borrow().is_held_by(id));
        held.sort_by_key(|tether| tether.borrow().holder.as_ref().map(|holder| holder.since));
        held
    }

    /// Marks a leash as the newest that it holds.
    fn grasp(&self) -> Holder {
        Holder { tool: self.node.clone(), since: hub::next_serial(), release: None }
    }

    /// Notes what it aims at, and announces a change.
    fn aim_at(&mut self, hit: Option<Hit>) {
        let target = |hit: &Option<Hit>| hit.as_ref().and_then(|hit| hit.target.id());
        if let Some(node) = self.node.id().filter(|_| target(&hit) != target(&self.last_hit)) {
            let target = hit.as_ref().and_then(|hit| hit.target.cloned());
            signals::queue(node, "target_changed", &[target.to_variant()]);
        }
        self.last_hit = hit;
    }

    /// Call with the tool's node free to be called, as a script may run.
    fn drop_all_if_unequipped(&self) {
        for held in self.held().iter().filter(|_| !self.equipped) {
            tether::dispose(held, Reason::Unequipped);
            signals::flush();
        }
    }

    /// Call with the tool's node free to be called, as a script may run.
    fn on_notification(&self, what: Node3DNotification) {
        let Some(node) = self.node.cloned() else { return };
        if hub::in_editor() {
            crate::editor::watch(node.instance_id());
        } else if what == Node3DNotification::POST_ENTER_TREE {
            hub::add_tool(node.instance_id());
            self.buttons.install(node);
        } else {
            hub::remove_tool(node.instance_id());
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

/// The notifications that [`Tool::on_notification`] wants.
fn concerns_tools(what: Node3DNotification) -> bool {
    matches!(what, Node3DNotification::POST_ENTER_TREE | Node3DNotification::EXIT_TREE)
}

fn running<T: Inherits<Node>>(tool: InstanceId) -> Option<Gd<T>> {
    let tool = Gd::<T>::try_from_instance_id(tool).ok()?;
    let node: &Node = tool.upcast_ref();
    (node.is_inside_tree() && node.can_process()).then_some(tool)
}

/// Aims and handles input, so that a click takes effect in the same tick.
pub fn before_step(tool: InstanceId) {
    if let Some(artifact) = running(tool) {
        LeashArtifact::tick(&artifact);
    } else if let Some(grapple) = running(tool) {
        LeashGrapple::tick(&grapple);
    }
}

pub fn after_step(tool: InstanceId, dt: f64) {
    if let Some(grapple) = running(tool) {
        LeashGrapple::watch_swing(&grapple, dt);
    }
}

pub fn draw(tool: InstanceId) {
    if let Ok(grapple) = Gd::try_from_instance_id(tool) {
        LeashGrapple::draw(&grapple);
    }
}

/// Writes the accessors of the properties that both tools have. The class needs a `tool` field, and
/// a `rehand` method that moves its held ropes to a new player or muzzle.
macro_rules! tool_accessors {
    ($class:ident, $names:ident) => {
        accessors!($class, $names {
            get_player, set_player: Option<Gd<Node3D>> = Anything,
                |this| this.tool.player.cloned(), |this, value| { this.tool.player = value.into(); this.rehand() };
            get_muzzle, set_muzzle: Option<Gd<Node3D>> = Anything,
                |this| this.tool.muzzle.cloned(), |this, value| { this.tool.muzzle = value.into(); this.rehand() };
            get_aim, set_aim: Option<Gd<Node3D>> = Anything,
                |this| this.tool.aim.cloned(), |this, value| this.tool.aim = value.into();
            get_aim_mode, set_aim_mode: i64 = constant::<AimMode>(),
                |this| this.tool.aim_mode.number(), |this, value| this.tool.aim_mode = value;
            get_max_range, set_max_range: f64 = Range::NonNegative,
                |this| this.tool.max_range, |this, value| this.tool.max_range = value;
        });

        // Setters are given their node bound, and this one has signals to send.
        #[godot_api(secondary)]
        impl $class {
            #[func]
            fn get_equipped(&self) -> bool {
                self.tool.equipped
            }

            #[func(gd_self, rename = set_equipped)]
            fn equip_and_announce(mut this: Gd<Self>, equipped: bool) {
                this.bind_mut().set_equipped(equipped);
                let tool = this.bind().tool();
                tool.drop_all_if_unequipped();
            }
        }

        #[allow(non_upper_case_globals)]
        impl $names {
            pub const get_equipped: &str = "get_equipped";
            pub const set_equipped: &str = "set_equipped";
        }

        impl $class {
            fn set_equipped(&mut self, equipped: bool) {
                self.tool.equipped = equipped;
                self.tool.buttons.listen(equipped);
            }

            pub fn tool(&self) -> Tool {
                self.tool.clone()
            }

            /// Runs something that can run scripts, which may call this node.
            fn reentrantly(&mut self, action: impl FnOnce(&Tool)) {
                let tool = self.tool();
                let _reentrant = self.base_mut();
                action(&tool);
            }
        }
    };
}
use tool_accessors;
