//! Makes one leash match its record.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_core::save::{BendRecord, LeashRecord, NodeKey, Placement, SettingsRecord};

use super::directory::{Directory, ID_META, branch, id_of};
use crate::hub::{self, signals};
use crate::leash::Leash;
use crate::node_ref::{NodeRef, is_under};
use crate::parenting::takes_children;
use crate::tether::{self, A, B, Holder, LocalBend, Tether};
use crate::tools::grapple::LeashGrapple;
use crate::tools::tool_of;

thread_local! {
    /// Leashes made while their parent was getting its children ready, each with that parent.
    static ARRIVALS: RefCell<BTreeMap<InstanceId, InstanceId>> = RefCell::default();
}

fn alive<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

/// The parent that it has, or will have when the frame ends.
pub fn parent_of(leash: &Gd<Leash>) -> Option<Gd<Node>> {
    leash.get_parent().or_else(|| alive(ARRIVALS.with_borrow(|all| all.get(&leash.instance_id()).copied())?))
}

pub fn leashes_under(root: &Gd<Node>) -> Vec<Gd<Leash>> {
    let arriving =
        ARRIVALS.with_borrow(|all| all.keys().filter_map(|&id| alive(id)).collect::<Vec<Gd<Leash>>>());
    let arriving =
        arriving.into_iter().filter(|leash| parent_of(leash).is_some_and(|parent| is_under(&parent, root)));
    branch(root).filter_map(|node| node.try_cast().ok()).chain(arriving).collect()
}

/// A node that a record needs and cannot have.
pub struct Gap {
    field: &'static str,
    pub key: NodeKey,
    problem: &'static str,
}

impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {} {}", self.field, self.key, self.problem)
    }
}

/// The nodes without which the leash cannot be.
fn essentials(record: &LeashRecord) -> impl Iterator<Item = (&'static str, &NodeKey)> {
    let keys = [
        ("a.node", record.a.node.as_ref()),
        ("b.node", record.b.node.as_ref()),
        ("hand.body", record.hand.as_ref().and_then(|hand| hand.body.as_ref())),
        ("holder.tool", record.holder.as_ref().map(|holder| &holder.tool)),
    ];
    keys.into_iter().filter_map(|(field, key)| Some((field, key?)))
}

impl Gap {
    fn of_node(field: &'static str, key: &NodeKey, directory: &Directory) -> Option<Self> {
        if matches!(key, NodeKey::Own(_)) || directory.find::<Node3D>(key, None).is_some() {
            return None;
        }
        let problem = if directory.is_ambiguous(key) { "is on more than one node" } else { "is not there" };
        Some(Self { field, key: key.clone(), problem })
    }

    pub fn of_stray_end(record: &LeashRecord) -> Option<Self> {
        let (field, key) = essentials(record).find(|(_, key)| matches!(key, NodeKey::Outside(_)))?;
        Some(Self { field, key: key.clone(), problem: "cannot be named" })
    }

    /// What keeps the leash from being made, if anything.
    pub fn of_ends(record: &LeashRecord, directory: &Directory) -> Option<Self> {
        essentials(record).find_map(|(field, key)| Self::of_node(field, key, directory)).or_else(|| {
            let key = &record.holder.as_ref()?.tool;
            let equipped = directory.find(key, None).and_then(tool_of).is_some_and(|tool| tool.is_equipped());
            (!equipped).then(|| Self {
                field: "holder.tool",
                key: key.clone(),
                problem: "is not an equipped tool",
            })
        })
    }

    pub fn of_guides<'a>(
        record: &'a LeashRecord,
        directory: &'a Directory,
    ) -> impl Iterator<Item = Self> + 'a {
        record.guides.iter().filter_map(|key| Self::of_node("guides", key, directory))
    }
}

/// The leash that is already where the record's belongs, with its name.
pub fn namesake(record: &LeashRecord, directory: &Directory) -> Option<Gd<Leash>> {
    let parent = directory.find::<Node>(&record.parent, None)?;
    let leash = parent.get_node_or_null(record.name.as_ref()?.as_str())?.try_cast::<Leash>().ok()?;
    let usable = leash.bind().tether().borrow().disposed.is_none() && !leash.is_queued_for_deletion();
    usable.then_some(leash)
}

pub fn set_settings(tether: &mut Tether, settings: &SettingsRecord) {
    tether.rope.settings = settings.rope_settings();
    (tether.enabled, tether.collision_mask) = (settings.enabled, settings.collision_mask);
    tether.set_obstruction(settings.obstruction.into());
    tether.stir();
}

/// Gives the leash the record's nodes, and leaves alone those that it has already. Returns the tool
/// that has newly taken it. Call [`install`] next.
pub fn set_ties(leash: &Gd<Leash>, record: &LeashRecord, directory: &Directory) -> NodeRef {
    let find = |key: &NodeKey| directory.find::<Node3D>(key, Some(leash));
    // A leash made without its scene has no children, and stands in for them.
    let node = |key: Option<&NodeKey>| {
        NodeRef::from(key.map(|key| find(key).unwrap_or_else(|| leash.clone().upcast())))
    };
    let objects = |keys: &[NodeKey]| {
        keys.iter().filter_map(|key| directory.find::<Node>(key, Some(leash))).collect::<Vec<_>>()
    };
    let shared = leash.bind().tether();
    let mut tether = shared.borrow_mut();

    let tool = node(record.holder.as_ref().map(|holder| &holder.tool));
    let kept = tether.holder.take_if(|holder| holder.tool.id() == tool.id());
    for (index, end) in [(A, &record.a), (B, &record.b)] {
        let (node, offset) = (node(end.node.as_ref()), Vector3::from_array(end.offset.0));
        let present = &tether.ends[index];
        if present.node.id() != node.id()
            || present.offset != offset
            || (index == B && tether.holder.is_some())
        {
            tether.fasten(index, node, offset);
        }
        tether.ends[index].response = end.response.into();
    }
    tether.ends[B].hand = record.hand.as_ref().map(|hand| node(hand.body.as_ref()));
    let grapple = tool.cloned().and_then(|tool| tool.try_cast::<LeashGrapple>().ok());
    tether.ends[B].drawn_at = grapple.and_then(|grapple| grapple.bind().tool().muzzle()).into();
    let taker = if kept.is_none() { tool.clone() } else { NodeRef::default() };
    tether.holder =
        kept.or_else(|| tool.is_set().then(|| Holder { tool, since: hub::next_serial(), release: None }));

    let guides: Vec<_> = record.guides.iter().filter_map(find).collect();
    if guides != tether.guides.nodes() {
        tether.guides.set(guides.into_iter().map(Some));
    }
    tether.also_listed = objects(&record.listed_on).iter().map(NodeRef::to).collect();
    tether.unlisted = objects(&record.unlisted_on).iter().map(Gd::instance_id).collect();
    taker
}

/// Puts the leash in its place in the tree, and to work. This runs scripts, which may free it.
pub fn install(leash: &Gd<Leash>, record: &LeashRecord, directory: &Directory, taker: &NodeRef) {
    let (mut node, shared) = (leash.clone(), leash.bind().tether());
    let is_hooked = taker.get().is_some_and(|tool| tool.is_class("LeashGrapple"));
    match taker.id() {
        Some(tool) if is_hooked => {
            signals::queue(tool, "attached", &[shared.borrow().ends[A].node.cloned().to_variant()]);
        }
        Some(tool) if !shared.borrow().in_tree => {
            signals::queue(tool, "leash_created", &[leash.to_variant()])
        }
        _ => {}
    }
    node.set_transform(record.transform.map_or(Transform3D::IDENTITY, |Placement { x, y, z, origin }| {
        let [x, y, z, origin] = [x, y, z, origin].map(|axis| Vector3::from_array(axis.0));
        Transform3D::from_cols(x, y, z, origin)
    }));
    if let Some(id) = record.id.as_deref().filter(|id| id_of(&leash.clone().upcast()).as_deref() != Some(id))
    {
        node.set_meta(ID_META, &id.to_variant());
    }
    node.set_visible(!record.hidden);
    if !node.is_instance_valid() {
        return;
    } else if parent_of(leash).is_some() {
        return tether::retie(&shared);
    }
    if let Some(name) = &record.name {
        node.set_name(name.as_str());
    }
    let mode = if is_hooked { InternalMode::BACK } else { InternalMode::DISABLED };
    match directory.find::<Node>(&record.parent, None).or_else(|| directory.root().cloned()) {
        Some(mut parent) if takes_children(&parent) => parent.add_child_ex(leash).internal(mode).done(),
        Some(parent) => {
            let id = leash.instance_id();
            ARRIVALS.with_borrow_mut(|all| all.insert(id, parent.instance_id()));
            signals::defer(move || arrive(id, mode));
        }
        None => node.free(),
    }
}

fn arrive(id: InstanceId, mode: InternalMode) {
    let parent = ARRIVALS.with_borrow_mut(|all| all.remove(&id)).and_then(alive::<Node>);
    let Some(leash) = alive::<Leash>(id).filter(|leash| leash.get_parent().is_none()) else { return };
    let disposed = leash.bind().tether().borrow().disposed.is_some();
    match parent.filter(|_| !disposed) {
        Some(mut parent) => parent.add_child_ex(&leash).internal(mode).done(),
        None => leash.free(),
    }
}

/// Leaves out those whose collider is gone.
pub fn find_bends(leash: &Gd<Leash>, bends: &[BendRecord], directory: &Directory) -> Vec<LocalBend> {
    let found = bends.iter().filter_map(|bend| {
        let collider = match &bend.collider {
            None => None,
            Some(key) => Some(directory.find(key, Some(leash))?),
        };
        Some(LocalBend { leg: bend.leg as usize, collider, local: Vector3::from_array(bend.position.0) })
    });
    found.collect()
}
