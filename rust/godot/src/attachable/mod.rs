//! The node through which a game asks what holds an object.

mod loan;
mod lookup;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use leash_core::body::{DEFAULT_CHARACTER_MASS, DEFAULT_PULL_STRENGTH, Response};
use leash_core::limits::{Numbered, Range};

use loan::Loan;
pub use lookup::{adopt, find, get_or_add, get_or_make, install, is_leashed};

use crate::bodies::sync_loan;
use crate::convert::to_godot;
use crate::editor::{self, fields::Fields};
use crate::hub::{signals, sites};
use crate::leash::Leash;
use crate::node_ref::{NodeRef, object_of};
use crate::refuse::{Anything, NotNull, accessors, check, constant, describe};
use crate::tether::{self, SharedTether, Tether};

/// How an object answers ropes.
#[derive(Clone, Copy)]
pub struct Traits {
    pub response: Response,
    pub mass: f64,
    pub pull_strength: f64,
}

impl Default for Traits {
    fn default() -> Self {
        Self { response: Response::Auto, mass: DEFAULT_CHARACTER_MASS, pull_strength: DEFAULT_PULL_STRENGTH }
    }
}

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
    #[export(enum = (Auto, Share, Anchor))]
    #[var(get, set)]
    response: PhantomVar<i64>,
    /// A character's mass, which ropes feel while it is in the air. Other bodies have their own.
    #[export_group(name = "Character")]
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[var(get, set)]
    mass: PhantomVar<f64>,
    /// The tension up to which a character on the floor holds its ground.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[var(get, set)]
    pull_strength: PhantomVar<f64>,
    /// Internal. A rope has switched the body's `sync_to_physics` off; a copy or a saved scene
    /// switches it on again.
    #[var(get, set, usage_flags = [STORAGE, INTERNAL])]
    restores_sync: PhantomVar<bool>,

    traits: Traits,
    loan: Loan,
    /// Its object, until it has become that one's child.
    awaited_parent: NodeRef<Node>,
    base: Base<Node>,
}

#[godot_api]
impl INode for LeashAttachable {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        editor::warnings::of_attachable(self)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_idle(property);
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => {
                self.awaited_parent = NodeRef::default();
                self.repay_inherited_loan();
                self.publish();
            }
            NodeNotification::ENTER_TREE => editor::watch(self.to_gd().instance_id()),
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => self.withdraw(),
            _ => {}
        }
    }
}

#[godot_api]
impl LeashAttachable {
    /// A leash now holds the object.
    #[signal]
    fn leash_added(leash: Gd<Leash>);

    /// A leash no longer holds the object.
    #[signal]
    fn leash_removed(leash: Gd<Leash>);

    /// The attachable of the node's body (or of the node, when it has no body), made if missing.
    #[func(rename = get_or_add)]
    fn get_or_add_on(node: Option<Gd<Node>>) -> Option<Gd<LeashAttachable>> {
        if node.is_none() {
            godot_error!("LeashAttachable.get_or_add: node must be a node, not null.");
        }
        get_or_add(&object_of(&node?))
    }

    /// The attachable of the node's body (or of the node, when it has no body), or null.
    #[func]
    fn find_on(node: Option<Gd<Node>>) -> Option<Gd<LeashAttachable>> {
        if node.is_none() {
            godot_error!("LeashAttachable.find_on: node must be a node, not null.");
        }
        find(&object_of(&node?))
    }

    /// Whether any leash holds the object.
    #[func]
    fn has_leashes(&self) -> bool {
        self.object().is_some_and(|object| is_leashed(object.instance_id()))
    }

    /// The leashes that hold the object, oldest first.
    #[func]
    fn get_leashes(&self) -> Array<Gd<Leash>> {
        let Some(object) = self.object().map(|object| object.instance_id()) else { return Array::new() };
        let listed = |tether: &SharedTether| {
            Some(tether.borrow()).filter(|tether| tether.is_listed_on(object))?.leash()
        };
        sites::users_of(object).iter().filter_map(listed).collect()
    }

    /// The sum of all ropes' forces on the object, in newtons and world space.
    #[func]
    fn get_net_force(&self) -> Vector3 {
        let Some(object) = self.object().map(|object| object.instance_id()) else { return Vector3::ZERO };
        to_godot(sites::users_of(object).iter().map(|tether| tether.borrow().force_on(object)).sum())
    }

    /// Lists a leash here without changing its ends. It is disposed when this object goes.
    #[func(gd_self)]
    fn add_leash(this: Gd<Self>, leash: Option<Gd<Leash>>) {
        Self::relist(&this, leash, |tether, object| {
            tether.unlisted.retain(|id| *id != object.instance_id());
            if !tether.is_listed_on(object.instance_id()) {
                tether.also_listed.push(NodeRef::to(object));
            }
        });
    }

    /// Takes a leash off this list without changing its ends.
    #[func(gd_self)]
    fn remove_leash(this: Gd<Self>, leash: Option<Gd<Leash>>) {
        Self::relist(&this, leash, |tether, object| {
            tether.also_listed.retain(|other| other.id() != Some(object.instance_id()));
            if tether.has_end_on(object) && !tether.unlisted.contains(&object.instance_id()) {
                tether.unlisted.push(object.instance_id());
            }
        });
    }
}

accessors!(LeashAttachable, __godot_LeashAttachable_Funcs {
    get_response, set_response: i64 = constant::<Response>(),
        |this| this.traits.response.number(), |this, value| this.change(|traits| traits.response = value);
    get_mass, set_mass: f64 = Range::Positive,
        |this| this.traits.mass, |this, value| this.change(|traits| traits.mass = value);
    get_pull_strength, set_pull_strength: f64 = Range::Limit,
        |this| this.traits.pull_strength, |this, value| this.change(|traits| traits.pull_strength = value);
    /// Internal. Lets a scene store that a rope has switched `sync_to_physics` off.
    get_restores_sync, set_restores_sync: bool = Anything,
        |this| this.loan != Loan::None, |this, value| this.inherit_loan(value);
});

impl LeashAttachable {
    pub fn traits(&self) -> Traits {
        self.traits
    }

    fn object(&self) -> Option<Gd<Node>> {
        self.base().get_parent().map(|parent| object_of(&parent)).or_else(|| self.awaited_parent.cloned())
    }

    fn change(&mut self, change: impl FnOnce(&mut Traits)) {
        change(&mut self.traits);
        let Some(site) = self.publish() else { return };
        site.users().iter().for_each(|tether| tether.borrow_mut().stir());
        let _reentrant = self.base_mut();
        sync_loan::update(&site);
    }

    /// Hands its settings to the object's site, if ropes involve the object.
    fn publish(&self) -> Option<sites::SharedSite> {
        let site = sites::find(self.object()?.instance_id())?;
        site.traits.set(self.traits);
        site.attachable.replace(NodeRef::to(&self.to_gd()));
        Some(site)
    }

    /// Leaves the object as it would be with no attachable.
    fn withdraw(&mut self) {
        self.repay_held_loan();
        let site = self.object().and_then(|object| sites::find(object.instance_id()));
        let id = self.base().instance_id();
        if let Some(site) = site.filter(|site| site.attachable.borrow().id() == Some(id)) {
            site.traits.take();
            site.attachable.take();
            site.carrier.borrow_mut().wake();
        }
    }

    fn relist(this: &Gd<Self>, leash: Option<Gd<Leash>>, change: impl FnOnce(&mut Tether, &Gd<Node>)) {
        let Some(leash) = check(this, "leash", leash, NotNull) else { return };
        let Some(object) = this.bind().object() else {
            return godot_error!(
                "{}: it must be a child of an object before it can list leashes.",
                describe(this)
            );
        };
        let shared = leash.bind().tether();
        change(&mut shared.borrow_mut(), &object);
        tether::retie(&shared);
        signals::flush();
    }
}
