//! Writes leashes down as records.

use std::collections::HashMap;

use godot::prelude::*;
use leash_format::save::*;
use leash_world::Rope;
use leash_world::path::{A, B, Tie};

use super::rebuild::{Gap, leashes_under, parent_of};
use super::{SaveReport, bends, resources};
use crate::engine::claims;
use crate::engine::convert::to_saved;
use crate::engine::directory::{Directory, id_of};
use crate::engine::node_ref::{NodeRef, alive, node_id};
use crate::engine::validate::describe;
use crate::nodes::leash::Leash;
use crate::runtime::{self, ropes};

pub fn document(root: &Gd<Node>) -> (Document, SaveReport) {
    let _hold = claims::hold();
    let directory = Directory::new(root);
    let (mut document, mut report) = (Document::default(), SaveReport::default());
    let mut style_numbers = HashMap::new();
    let mut hands = Vec::new();
    for leash in leashes_under(root) {
        let id = leash.bind().rope();
        let captured = runtime::read(|runtime| {
            let rope = runtime.world.rope(id).filter(|rope| !rope.is_disposed() && !has_lost_an_end(rope))?;
            let mut record = record(&leash, rope, &directory);
            record.bends = bends::records(id, rope, &directory);
            record.shape = runtime.drawings[id].save_shape().into_iter().map(StrandRecord::from).collect();
            (record.a.at, record.b.at) = rope.path.ends.map(|end| end.last_position.map(Vector::from)).into();
            Some((record, rope.holder))
        });
        let Some((mut record, holder)) = captured else { continue };
        let index = document.leashes.len();
        record.style = ropes::style(id).map(|style| {
            *style_numbers.entry(style.instance_id()).or_insert_with(|| {
                document.styles.push(resources::style_record(&style));
                document.styles.len() as u32 - 1
            })
        });
        hands.extend(holder.map(|holder| (holder.since, index)));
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
pub fn has_lost_an_end(rope: &Rope) -> bool {
    rope.essential_nodes().any(|node| alive::<Node>(node).is_none_or(|node| node.is_queued_for_deletion()))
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
pub fn record(leash: &Gd<Leash>, rope: &Rope, directory: &Directory) -> LeashRecord {
    let key = |node: Gd<Node3D>| directory.key(&node, Some(node_id(leash)));
    let end = |end: &Tie| EndRecord {
        node: end.node.and_then(alive).map(key),
        offset: Vector(end.offset.to_array()),
        response: end.response.into(),
        cut: end.is_cut,
        at: None,
    };
    let inside = |node: Gd<Node>| {
        Some(directory.key(&node, Some(node_id(leash)))).filter(|key| !matches!(key, NodeKey::Outside(_)))
    };
    let tool = rope.holder.and_then(|holder| alive(holder.tool));
    let transform = Some(leash.get_transform()).filter(|transform| *transform != Transform3D::IDENTITY);
    let axes = transform.map(|Transform3D { basis, origin }| {
        [basis.col_a(), basis.col_b(), basis.col_c(), origin].map(to_saved)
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
        a: end(&rope.path.ends[A]),
        b: end(&rope.path.ends[B]),
        hand: rope.path.ends[B].hand.map(|hand| HandRecord { body: hand.body.and_then(alive).map(key) }),
        holder: tool.map(|tool| HolderRecord { tool: key(tool), order: 0 }),
        guides: ropes::guides(leash.bind().rope()).into_iter().map(key).collect(),
        grips: grips(rope, key),
        stations: rope.stations().into_iter().map(Distance).collect(),
        listed_on: rope.also_listed.iter().copied().filter_map(alive).filter_map(inside).collect(),
        unlisted_on: rope.unlisted.iter().copied().filter_map(alive).filter_map(inside).collect(),
        settings: settings(rope),
        state: StateRecord::of(&rope.state),
        ..LeashRecord::default()
    }
}

fn grips(rope: &Rope, key: impl Fn(Gd<Node3D>) -> NodeKey) -> Vec<GripRecord> {
    let places = rope.path.guides().iter().enumerate().filter(|(_, tie)| tie.is_grip);
    let legs = places.enumerate().map(|(grips, (ties, _))| (ties - grips) as u32);
    let record = |((grip, distance), leg)| {
        Some(GripRecord { node: key(alive(grip)?), distance: Distance(distance), leg })
    };
    rope.grips().zip(legs).filter_map(record).collect()
}

pub fn settings(rope: &Rope) -> SettingsRecord {
    SettingsRecord::of(&rope.state.settings, rope.enabled, rope.path.obstruction(), rope.collision_mask)
}
