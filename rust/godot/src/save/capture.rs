//! Writes leashes down as records.

use std::collections::HashMap;

use godot::prelude::*;
use leash_core::save::*;

use super::directory::{Directory, id_of};
use super::rebuild::{Gap, leashes_under, parent_of};
use super::{Report, resources};
use crate::convert::to_core;
use crate::leash::Leash;
use crate::node_ref::NodeRef;
use crate::refuse::describe;
use crate::tether::{A, B, Fastening, Tether};

pub fn document(root: &Gd<Node>) -> (Document, Report) {
    let directory = Directory::new(root);
    let (mut document, mut report) = (Document::default(), Report::default());
    let mut style_numbers = HashMap::new();
    let mut hands = Vec::new();
    for leash in leashes_under(root) {
        let shared = leash.bind().tether();
        let tether = shared.borrow();
        if tether.disposed.is_some() || has_lost_an_end(&tether) {
            continue;
        }
        let index = document.leashes.len();
        let mut record = record(&leash, &tether, &directory);
        record.bends = bends(&leash, &tether, &directory);
        record.shape = tether.drawing.save_shape().into_iter().map(StrandRecord::from).collect();
        (record.a.at, record.b.at) =
            tether.ends.each_ref().map(|end| end.last_position.map(Vector::from)).into();
        record.style = tether.drawing.style().map(|style| {
            *style_numbers.entry(style.instance_id()).or_insert_with(|| {
                document.styles.push(resources::style_record(&style));
                document.styles.len() as u32 - 1
            })
        });
        hands.extend(tether.holder.as_ref().map(|holder| (holder.since, index)));
        match warn_of_stray_end(&leash, &record) {
            Some(gap) => report.miss(index, &record, &gap),
            None => report.leashes.push(NodeRef::to(&leash)),
        }
        document.leashes.push(record);
    }
    hands.sort_unstable();
    for (order, (_, index)) in (0..).zip(hands) {
        document.leashes[index].holder.iter_mut().for_each(|holder| holder.order = order);
    }
    (document, report)
}

/// The leash is disposed when the frame ends.
pub fn has_lost_an_end(tether: &Tether) -> bool {
    let tool = tether.holder.iter().map(|holder| &holder.tool);
    let mut nodes = tether.ends.iter().flat_map(Fastening::nodes).chain(tool);
    nodes.any(|node| node.get().is_none_or(|node| node.is_queued_for_deletion()))
}

pub fn warn_of_stray_end(leash: &Gd<Leash>, record: &LeashRecord) -> Option<Gap> {
    let gap = Gap::of_stray_end(record)?;
    godot_warn!(
        "{}: it is tied to {}, so it cannot be loaded or sent to a peer. Use a root above both its ends.",
        describe(leash),
        gap.key
    );
    Some(gap)
}

/// All but the style, the bends, the shape and the place in a stack.
pub fn record(leash: &Gd<Leash>, tether: &Tether, directory: &Directory) -> LeashRecord {
    let key = |node: &Gd<Node3D>| directory.key(node, Some(leash));
    let end = |end: &Fastening| EndRecord {
        node: end.node.get().map(key),
        offset: vector(end.offset),
        response: end.response.into(),
        at: None,
    };
    let inside = |node: Gd<Node>| {
        Some(directory.key(&node, Some(leash))).filter(|key| !matches!(key, NodeKey::Outside(_)))
    };
    let tool = tether.holder.as_ref().and_then(|holder| holder.tool.get());
    let unlisted = tether.unlisted.iter().filter_map(|&id| Gd::try_from_instance_id(id).ok());
    let transform = Some(leash.get_transform()).filter(|transform| *transform != Transform3D::IDENTITY);
    let axes = transform.map(|Transform3D { basis, origin }| {
        [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(vector)
    });
    LeashRecord {
        name: leash.get_name().to_string().try_into().ok(),
        id: id_of(&leash.clone().upcast()),
        parent: parent_of(leash).map(|parent| directory.key(&parent, None)).unwrap_or_default(),
        scene: resources::path_for(leash.get_scene_file_path(), ResourceKind::Scene),
        transform: axes
            .filter(|axes| axes.iter().all(|axis| axis.is_sound()))
            .map(|[x, y, z, origin]| Placement { x, y, z, origin }),
        hidden: !leash.is_visible(),
        a: end(&tether.ends[A]),
        b: end(&tether.ends[B]),
        hand: tether.ends[B].hand.as_ref().map(|body| HandRecord { body: body.get().map(key) }),
        holder: tool.map(|tool| HolderRecord { tool: key(tool), order: 0 }),
        guides: tether.guides.nodes().iter().map(key).collect(),
        listed_on: tether.also_listed.iter().filter_map(NodeRef::cloned).filter_map(inside).collect(),
        unlisted_on: unlisted.filter_map(inside).collect(),
        settings: settings(tether),
        state: StateRecord::of(&tether.rope),
        ..LeashRecord::default()
    }
}

pub fn settings(tether: &Tether) -> SettingsRecord {
    SettingsRecord::of(
        &tether.rope.settings,
        tether.enabled,
        tether.wrapping.obstruction(),
        tether.collision_mask,
    )
}

pub fn bends(leash: &Gd<Leash>, tether: &Tether, directory: &Directory) -> Vec<BendRecord> {
    let guides = tether.guides.nodes().len();
    let records = tether.wrapping.local_bends().filter(|bend| bend.leg <= guides).map(|bend| {
        let key = bend.collider.as_ref().map(|node| directory.key(node, Some(leash)));
        let collider = key.filter(|key| !matches!(key, NodeKey::Outside(_)));
        let unnamed = bend.collider.filter(|node| collider.is_none() && node.is_inside_tree());
        let position = unnamed.map_or(bend.local, |node| node.to_global(bend.local));
        BendRecord { leg: bend.leg as u32, collider, position: vector(position) }
    });
    records.collect()
}

pub fn vector(vector: Vector3) -> Vector {
    to_core(vector).into()
}
