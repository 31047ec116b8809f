//! The one record of which leashes involve which node. Attachables and hands are views of it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use godot::prelude::*;

use crate::attachable::{LeashAttachable, Traits};
use crate::bodies::Carrier;
use crate::node_ref::NodeRef;
use crate::parenting::fetch_stranded;
use crate::tether::{self, SharedTether, Tether};

/// Later than `tree_exiting`, and so heard even by a leash that a handler of that signal ties.
const ON_EXIT: &str = "tree_exited";

pub type SharedSite = Rc<Site>;

/// A node that leashes involve: as an end, a guide, a pulled body or the tool that holds them.
pub struct Site {
    pub id: InstanceId,
    pub node: NodeRef<Node>,
    pub carrier: RefCell<Carrier>,
    /// Its attachable, which may still be waiting to become its child, and that one's settings.
    pub attachable: RefCell<NodeRef<LeashAttachable>>,
    pub traits: Cell<Traits>,
    /// Its children have not been searched for an attachable yet.
    pub is_new: Cell<bool>,
    /// By their serial numbers, so oldest first.
    users: RefCell<BTreeMap<u64, Weak<RefCell<Tether>>>>,
    on_exit: Callable,
}

impl Site {
    pub fn users(&self) -> Vec<SharedTether> {
        self.users.borrow().values().filter_map(Weak::upgrade).collect()
    }

    /// Whether several ropes could move it.
    pub fn is_shared(&self) -> bool {
        self.users.borrow().len() > 1 && self.carrier.borrow().can_move()
    }

    pub fn any_user(&self, test: impl Fn(&Tether) -> bool) -> bool {
        self.users.borrow().values().filter_map(Weak::upgrade).any(|tether| test(&tether.borrow()))
    }
}

pub fn find(node: InstanceId) -> Option<SharedSite> {
    super::with(|hub| hub.sites.get(&node).cloned())
}

/// The leashes that involve the node in any way.
pub fn users_of(node: InstanceId) -> Vec<SharedTether> {
    find(node).map(|site| site.users()).unwrap_or_default()
}

/// Records that the leash with this serial number involves the node.
pub fn join(node: &Gd<Node>, serial: u64, tether: &SharedTether) -> SharedSite {
    let id = node.instance_id();
    let site = find(id).unwrap_or_else(|| {
        let on_exit = Callable::from_sync_fn("leash_node_left", move |_| {
            users_of(id).iter().for_each(|tether| tether::note_departure(tether, id));
            let node = Gd::<Node>::try_from_instance_id(id).ok();
            node.iter().filter(|node| !node.is_inside_tree()).for_each(fetch_stranded);
        });
        crate::connect::connect(&mut node.clone(), ON_EXIT, &on_exit, None);
        let site = Rc::new(Site {
            id,
            node: NodeRef::to(node),
            carrier: RefCell::new(Carrier::new(node)),
            attachable: RefCell::default(),
            traits: Cell::default(),
            is_new: Cell::new(true),
            users: RefCell::default(),
            on_exit,
        });
        super::with(|hub| hub.sites.insert(id, Rc::clone(&site)));
        site
    });
    site.users.borrow_mut().insert(serial, Rc::downgrade(tether));
    site
}

pub fn leave(site: &Site, serial: u64) {
    site.users.borrow_mut().remove(&serial);
    if site.users.borrow().is_empty() {
        super::with(|hub| hub.sites.remove(&site.id));
        if let Some(mut node) = site.node.cloned() {
            site.carrier.borrow_mut().stop_reporting_contacts();
            node.disconnect(ON_EXIT, &site.on_exit);
        }
    }
}
