//! The node through which a game asks what holds an object.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::body::Response;
use leash_core::limits::{Numbered, Range};
use leash_world::{BodySettings, NodeId, RopeMut};

use super::leash::Leash;
use crate::editor::{self, Inspected};
use crate::engine::claims;
use crate::engine::convert::to_godot;
use crate::engine::node_ref::{alive, node_id, object_of};
use crate::engine::threads::{may_act, may_change, may_look};
use crate::engine::validate::{Anything, NotNull, accessors, check, constant, describe};
use crate::runtime::attachables::{self, sync_override};
use crate::runtime::{self, ropes, signals};

/// Tells a game which leashes hold an object, and sets how the object answers them.
///
/// It is a child of the leashed body. One appears on the first tie; place your own in the editor to
/// change its settings or to connect its signals.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct LeashAttachable {
    /// Whether a `LeashArtifact` may put a leash on the object.
    #[export]
    #[init(val = true)]
    pub leashable: bool,
    /// How the object answers a rope whose own response is `Leash.RESPONSE_AUTO`.
    #[export(enum = (Auto, Share, Anchor, Weight))]
    #[var(get, set)]
    response: PhantomVar<i64>,
    /// From 0 up, the friction of any rope at the object's bends and guides: 0 makes it a pulley. Below 0,
    /// each rope has its own.
    #[export(range = (-1.0, 2.0, 0.01, or_greater))]
    #[var(get, set)]
    friction: PhantomVar<f64>,
    /// A character's mass, which ropes feel while it is off its feet. Characters of equal strength share a
    /// pull by it. Other bodies have their own.
    #[export_group(name = "Character")]
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[var(get, set)]
    mass: PhantomVar<f64>,
    /// The tension up to which a character holds its ground, against a load or another character.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[var(get, set)]
    pull_strength: PhantomVar<f64>,
    /// Whether a character that a rope has swung keeps its momentum until it lands, whatever its
    /// script does to `velocity`. When off, the script's braking counts as effort, and the script is in
    /// charge whenever the rope is slack.
    #[export]
    #[var(get, set)]
    carry_momentum: PhantomVar<bool>,
    /// How high a character climbs to get over the lip of a wall that a rope draws it up. 0 is off.
    #[export(range = (0.0, 5.0, 0.05, or_greater, suffix = "m"))]
    #[var(get, set)]
    climb_height: PhantomVar<f64>,
    /// Internal. A rope has switched the body's `sync_to_physics` off; a copy or a saved scene
    /// switches it on again.
    #[var(get, set, usage_flags = [STORAGE, INTERNAL])]
    restores_sync: PhantomVar<bool>,

    #[init(val = attachables::add(node_id(&base.to_init_gd())))]
    id: NodeId,
    base: Base<Node>,
}

#[godot_api]
impl INode for LeashAttachable {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_idle(property);
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => attachables::arrive(self.id),
            NodeNotification::ENTER_TREE => editor::watch(&self.to_gd()),
            NodeNotification::UNPARENTED => attachables::withdraw(self.id),
            NodeNotification::PREDELETE if claims::claim_before_free(&self.to_gd().upcast()) => {
                attachables::withdraw(self.id)
            }
            _ => {}
        }
    }
}

impl Drop for LeashAttachable {
    fn drop(&mut self) {
        attachables::remove(self.id);
    }
}

accessors!(LeashAttachable {
    get_response, set_response: i64 = constant::<Response>(),
        |this| this.settings().response.number(), |this, value| this.change(|settings| settings.response = value);
    get_friction, set_friction: f64 = Range::Finite,
        |this| this.settings().friction.unwrap_or(-1.0),
        |this, value| this.change(|settings| settings.friction = Some(value).filter(|value| *value >= 0.0));
    get_mass, set_mass: f64 = Range::Positive,
        |this| this.settings().mass, |this, value| this.change(|settings| settings.mass = value);
    get_pull_strength, set_pull_strength: f64 = Range::Limit,
        |this| this.settings().pull_strength,
        |this, value| this.change(|settings| settings.pull_strength = value);
    get_carry_momentum, set_carry_momentum: bool = Anything,
        |this| this.settings().carry_momentum,
        |this, value| this.change(|settings| settings.carry_momentum = value);
    get_climb_height, set_climb_height: f64 = Range::NonNegative,
        |this| this.settings().climb_height, |this, value| this.change(|settings| settings.climb_height = value);
    /// Internal. Lets a scene store that a rope has switched `sync_to_physics` off.
    get_restores_sync, set_restores_sync: bool = Anything,
        |this| sync_override::is_noted(this.id), |this, value| if value { sync_override::inherit(this.id) };
} signals {
    /// A leash now holds the object.
    #[signal]
    fn leash_added(leash: Gd<Leash>);

    /// A leash no longer holds the object.
    #[signal]
    fn leash_removed(leash: Gd<Leash>);
});

#[godot_api(secondary)]
impl LeashAttachable {
    /// The attachable of the node's body (or of the node, when it has no body), made if missing.
    #[func(rename = get_or_add)]
    fn get_or_add_on(node: Option<Gd<Node>>) -> Option<Gd<LeashAttachable>> {
        if node.is_none() {
            godot_error!("LeashAttachable.get_or_add: node must be a node, not null.");
        }
        let object = object_of(&node?);
        if object.is_inside_tree() && !may_act(&object, "LeashAttachable.get_or_add") {
            return None;
        }
        let attachable = attachables::get_or_make(&object);
        // This can run scripts that listen for new children, and they may free it.
        attachables::install(&object);
        alive(attachable)
    }

    /// The attachable of the node's body (or of the node, when it has no body), or null.
    #[func]
    fn find_on(node: Option<Gd<Node>>) -> Option<Gd<LeashAttachable>> {
        if node.is_none() {
            godot_error!("LeashAttachable.find_on: node must be a node, not null.");
        }
        let object =
            Some(object_of(&node?)).filter(|object| may_change(object, "LeashAttachable.find_on"))?;
        alive(attachables::find(&object)?)
    }

    /// Whether any leash holds the object.
    #[func]
    fn has_leashes(&self) -> bool {
        self.object().is_some_and(attachables::is_leashed)
    }

    /// Whether the object is a character that ropes move in place of its script: from when one pulls
    /// it off its feet until it lands, even if it has let go since. A script that keeps its momentum
    /// by itself, or one with `carry_momentum` off, is in charge whenever the rope is slack.
    #[func]
    fn is_carried(&self) -> bool {
        self.object().is_some_and(|object| runtime::read(|runtime| runtime.world.is_carried(object)))
    }

    /// The leashes that hold the object, oldest first.
    #[func]
    fn get_leashes(&self) -> Array<Gd<Leash>> {
        let Some(object) = self.object() else { return Array::new() };
        runtime::read(|runtime| {
            runtime.world.ropes_listed_on(object).filter_map(|(_, rope)| alive(rope.node)).collect()
        })
    }

    /// The sum of all ropes' forces on the object, in newtons and world space.
    #[func]
    fn get_net_force(&self) -> Vector3 {
        if !may_look(&self.to_gd(), "get_net_force") {
            return Vector3::ZERO;
        }
        let Some(object) = self.object() else { return Vector3::ZERO };
        to_godot(runtime::read(|runtime| runtime.world.force_on(object, &runtime.host)))
    }

    /// Lists a leash here without changing its ends. It is disposed when this object goes.
    #[func(gd_self)]
    fn add_leash(this: Gd<Self>, leash: Option<Gd<Leash>>) {
        Self::relist(&this, "add_leash", leash, |rope, object| rope.list_on(object));
    }

    /// Takes a leash off this list without changing its ends.
    #[func(gd_self)]
    fn remove_leash(this: Gd<Self>, leash: Option<Gd<Leash>>) {
        Self::relist(&this, "remove_leash", leash, |rope, object| rope.unlist_from(object));
    }
}

impl LeashAttachable {
    fn settings(&self) -> BodySettings {
        attachables::settings(self.id)
    }

    fn change(&self, change: impl FnOnce(&mut BodySettings)) {
        attachables::change(self.id, change);
    }

    fn object(&self) -> Option<NodeId> {
        attachables::object(self.id).as_ref().map(node_id)
    }

    fn relist(
        this: &Gd<Self>,
        method: &str,
        leash: Option<Gd<Leash>>,
        change: impl FnOnce(&mut RopeMut, NodeId),
    ) {
        if !may_act(this, method) {
            return;
        }
        let Some(leash) = check(this, "leash", leash, NotNull) else { return };
        let Some(object) = this.bind().object() else {
            return godot_error!(
                "{}: it must be a child of an object before it can list leashes.",
                describe(this)
            );
        };
        let rope = leash.bind().rope();
        ropes::rebind(rope, |rope| change(rope, object));
        signals::flush();
    }
}
