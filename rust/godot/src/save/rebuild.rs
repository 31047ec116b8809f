//! Makes one leash match its record.

use std::fmt;

use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use leash_format::save::{GripRecord, LeashRecord, NodeKey, Placement, SettingsRecord};
use leash_world::path::{A, B, Hand};
use leash_world::{GripRelease, NodeId, RopeId, RopeMut};

use crate::engine::directory::{Directory, ID_META, branch, id_of};
use crate::engine::node_ref::{NodeRef, alive, is_under, node_id};
use crate::engine::parenting::{add_child, takes_children};
use crate::engine::tree;
use crate::nodes::grip::LeashGrip;
use crate::nodes::leash::Leash;
use crate::nodes::tools::grapple::LeashGrapple;
use crate::nodes::tools::tool_of;
use crate::runtime::{self, ropes, signals};

/// The parent that it has, or will have when the frame ends.
pub fn parent_of(leash: &Gd<Leash>) -> Option<Gd<Node>> {
    leash
        .get_parent()
        .or_else(|| alive(runtime::read(|runtime| runtime.arrivals.get(&node_id(leash)).copied())?))
}

pub fn leashes_under(root: &Gd<Node>) -> Vec<Gd<Leash>> {
    let arriving = runtime::read(|runtime| {
        runtime.arrivals.keys().filter_map(|&id| alive(id)).collect::<Vec<Gd<Leash>>>()
    });
    let arriving =
        arriving.into_iter().filter(|leash| parent_of(leash).is_some_and(|parent| is_under(&parent, root)));
    branch(root).filter_map(|node| node.try_cast().ok()).chain(arriving).collect()
}

const ABSENT: &str = "is not there";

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
    fn of<T: Inherits<Node>>(
        field: &'static str,
        key: &NodeKey,
        leash: Option<NodeId>,
        directory: &Directory,
    ) -> Option<Self> {
        let problem = || if directory.is_ambiguous(key) { "is on more than one node" } else { ABSENT };
        directory.find::<T>(key, leash).is_none().then(|| Self {
            field,
            key: key.clone(),
            problem: problem(),
        })
    }

    /// Before the leash is made, so its own children count as present.
    fn of_node(field: &'static str, key: &NodeKey, directory: &Directory) -> Option<Self> {
        if matches!(key, NodeKey::Own(_)) { None } else { Self::of::<Node3D>(field, key, None, directory) }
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

    pub fn of_collider(key: &NodeKey) -> Self {
        Self { field: "bends", key: key.clone(), problem: ABSENT }
    }

    /// What a leash that can be made goes without, other than bends.
    pub fn of_extras<'a>(
        record: &'a LeashRecord,
        leash: NodeId,
        directory: &'a Directory,
    ) -> impl Iterator<Item = Self> + 'a {
        let each = |field, keys: &'a [NodeKey]| keys.iter().map(move |key| (field, key));
        let placed = essentials(record).chain(each("guides", &record.guides));
        let others = each("parent", std::slice::from_ref(&record.parent))
            .chain(each("listed_on", &record.listed_on))
            .chain(each("unlisted_on", &record.unlisted_on));
        let placed =
            placed.filter_map(move |(field, key)| Self::of::<Node3D>(field, key, Some(leash), directory));
        placed.chain(
            others.filter_map(move |(field, key)| Self::of::<Node>(field, key, Some(leash), directory)),
        )
    }
}

/// The leash that is already where the record's belongs, with its name.
pub fn namesake(record: &LeashRecord, directory: &Directory) -> Option<Gd<Leash>> {
    let parent = directory.find::<Node>(&record.parent, None)?;
    let leash = parent.get_node_or_null(record.name.as_ref()?.as_str())?.try_cast::<Leash>().ok()?;
    let usable = !ropes::is_disposed(leash.bind().rope()) && !leash.is_queued_for_deletion();
    usable.then_some(leash)
}

pub fn set_settings(rope: &mut RopeMut, settings: &SettingsRecord) {
    rope.state.settings = settings.rope_settings();
    (rope.enabled, rope.collision_mask) = (settings.enabled, settings.collision_mask);
    rope.set_obstruction(settings.obstruction.into());
    rope.wake();
}

/// Gives the leash the record's nodes, and leaves alone those that it has already. Returns the tool
/// that has newly taken it. Call [`install`] next.
pub fn set_ties(leash: &Gd<Leash>, record: &LeashRecord, directory: &Directory) -> NodeRef {
    let find = |key: &NodeKey| directory.find::<Node3D>(key, Some(node_id(leash)));
    // A leash made without its scene has no children, and stands in for them.
    let node = |key: Option<&NodeKey>| key.map(|key| find(key).as_ref().map_or(node_id(leash), node_id));
    let objects = |keys: &[NodeKey]| {
        let found = keys.iter().filter_map(|key| directory.find::<Node>(key, Some(node_id(leash))));
        found.map(|object| node_id(&object)).collect()
    };
    let (rope, tool) = (leash.bind().rope(), node(record.holder.as_ref().map(|holder| &holder.tool)));
    let guides: Vec<_> = record.guides.iter().filter_map(find).collect();
    if guides != ropes::guides(rope) {
        ropes::set_guides(rope, guides.into_iter().map(Some));
    }
    let muzzle = tool.and_then(alive::<LeashGrapple>).and_then(|grapple| grapple.bind().tool().muzzle());
    let taker = runtime::edit(rope, |rope| {
        let kept = rope.holder.take_if(|holder| Some(holder.tool) == tool);
        for (index, end) in [(A, &record.a), (B, &record.b)] {
            let (node, offset, present) =
                (node(end.node.as_ref()), Vec3::from(end.offset.0), rope.path.ends[index]);
            if present.node != node || present.offset != offset || (index == B && rope.holder.is_some()) {
                rope.tie(index, node, offset);
            }
            rope.path.ends[index].response = end.response.into();
            rope.path.ends[index].is_cut = end.cut && node.is_none();
        }
        rope.path.ends[B].hand = record.hand.as_ref().map(|hand| Hand { body: node(hand.body.as_ref()) });
        rope.path.ends[B].drawn_at = muzzle.as_ref().map(node_id);
        (rope.also_listed, rope.unlisted) = (objects(&record.listed_on), objects(&record.unlisted_on));
        rope.holder = kept;
        tool.filter(|_| kept.is_none()).inspect(|&tool| rope.give_to(tool))
    });
    taker.flatten().and_then(alive).into()
}

/// Gives the leash the record's grips and no others. Returns those that are gone.
pub fn set_grips(rope: RopeId, record: &LeashRecord, directory: &Directory) -> Vec<Gap> {
    let mut gaps = Vec::new();
    ropes::rebind_quietly(rope, |rope| {
        rope.path
            .grips()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|grip| rope.release_grip(grip, GripRelease::Input));
    });
    for GripRecord { node, distance, leg } in &record.grips {
        let leash = runtime::view(rope, |rope| rope.node);
        let Some(grip) = directory.find::<LeashGrip>(node, leash) else {
            gaps.extend(Gap::of::<LeashGrip>("grips", node, leash, directory));
            continue;
        };
        let settings = grip.bind().settings();
        ropes::rebind_quietly(rope, |rope| {
            rope.restore_grip(node_id(&grip), distance.0, *leg as usize, settings)
        });
    }
    let stations: Vec<_> = record.stations.iter().map(|distance| distance.0).collect();
    runtime::edit(rope, |rope| rope.restore_stations(&stations));
    gaps
}

/// Puts the leash in its place in the tree, and to work. This runs scripts, which may free it.
pub fn install(leash: &Gd<Leash>, record: &LeashRecord, directory: &Directory, taker: &NodeRef) {
    let (mut node, rope) = (leash.clone(), leash.bind().rope());
    let is_hooked = taker.get().is_some_and(|tool| tool.is_class("LeashGrapple"));
    match taker.id() {
        Some(tool) if is_hooked => {
            signals::queue(tool, "attached", &[leash.bind().get_node_a().to_variant()]);
        }
        Some(tool) if !leash.is_inside_tree() => signals::queue(tool, "leash_created", &[leash.to_variant()]),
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
        return ropes::rebind(rope, |_| ());
    }
    if let Some(name) = &record.name {
        node.set_name(name.as_str());
    }
    let mode = if is_hooked { InternalMode::BACK } else { InternalMode::DISABLED };
    match directory.find::<Node>(&record.parent, None).or_else(|| directory.root().cloned()) {
        Some(parent) if takes_children(&parent) => add_child(parent, &leash.clone().upcast(), mode),
        Some(parent) => {
            let id = node_id(leash);
            runtime::with(|runtime| runtime.arrivals.insert(id, node_id(&parent)));
            tree::defer(move || arrive(id, mode));
        }
        None => node.free(),
    }
}

fn arrive(id: NodeId, mode: InternalMode) {
    let parent = runtime::with(|runtime| runtime.arrivals.remove(&id)).and_then(alive::<Node>);
    let Some(leash) = alive::<Leash>(id).filter(|leash| leash.get_parent().is_none()) else { return };
    let disposed = ropes::is_disposed(leash.bind().rope());
    match parent.filter(|_| !disposed) {
        Some(mut parent) => parent.add_child_ex(&leash).internal(mode).done(),
        None => leash.free(),
    }
}
