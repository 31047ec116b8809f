//! Replaces the leashes under a root by those of a document that has been checked.

use std::collections::{HashMap, HashSet};

use glam::DVec3;
use godot::prelude::*;
use leash_core::drawn::SavedStrand;
use leash_core::rope::Reason;
use leash_format::save::{Document, LeashRecord, StyleRecord};
use leash_world::RopeId;
use leash_world::path::Tie;

use super::rebuild::{self, Gap};
use super::resources::{Library, style_record};
use super::{SaveReport, bends};
use crate::draw::style::LeashStyle;
use crate::engine::directory::{Directory, branch};
use crate::engine::node_ref::{NodeRef, alive, node_id};
use crate::engine::parenting::is_getting_ready;
use crate::nodes::leash::Leash;
use crate::nodes::tools::grapple::LeashGrapple;
use crate::runtime::{self, ropes, signals};

/// m. An end's place is saved as the last tick had it, and a body may be this much further on.
const TICK_OF_MOTION: f64 = 0.5;

pub fn replace(root: &Gd<Node>, document: &Document) -> SaveReport {
    let mut library = Library::default();
    let in_use = styles_in_use(root);
    let mut styles = HashMap::new();
    for number in document.leashes.iter().filter_map(|record| record.style) {
        let record = &document.styles[number as usize];
        styles.entry(number).or_insert_with(|| {
            in_use.get(&signature(record)).cloned().flatten().unwrap_or_else(|| library.style(record))
        });
    }

    let directory = Directory::new(root);
    let mut kept = HashSet::new();
    let in_place: Vec<NodeRef<Leash>> = (document.leashes.iter())
        .map(|record| {
            worth_keeping(record, &directory).filter(|leash| kept.insert(leash.instance_id())).into()
        })
        .collect();
    clear(root, &kept);

    let mut report = SaveReport::default();
    // Handlers of `disposed` have run, and may have changed anything.
    let Some(directory) = directory.root().map(Directory::new) else { return report };
    let mut hands = Vec::new();
    for (index, (record, in_place)) in document.leashes.iter().zip(in_place).enumerate() {
        let in_place = in_place.cloned().filter(|leash| !ropes::is_disposed(leash.bind().rope()));
        if let Some(gap) = Gap::of_ends(record, &directory) {
            in_place.inspect(|leash| ropes::dispose(leash.bind().rope(), Reason::EndLost));
            report.miss(index, record, &gap);
            continue;
        }
        let leash = in_place.unwrap_or_else(|| library.leash(record.scene.as_ref()));
        let rope = leash.bind().rope();
        report.leashes.push(NodeRef::to(&leash));
        report.warn(index, Gap::of_extras(record, node_id(&leash), &directory));
        let gone = build(&leash, record, record.style.map(|style| &styles[&style]), &directory);
        report.warn(index, gone.into_iter());
        hands.extend(record.holder.as_ref().map(|holder| (holder.order, rope)));
    }
    restack(hands);
    library.warnings.sort();
    library.warnings.dedup();
    report.warnings.append(&mut library.warnings);
    report
}

fn signature(record: &StyleRecord) -> String {
    format!("{record:?}")
}

/// The styles of the present leashes and tools, by their settings; none where several share those.
/// Using them again keeps the game's references to them, and materials that have no file.
fn styles_in_use(root: &Gd<Node>) -> HashMap<String, Option<Gd<LeashStyle>>> {
    let users = branch(root)
        .filter(|node| ["Leash", "LeashArtifact", "LeashGrapple"].iter().any(|class| node.is_class(*class)));
    let (mut seen, mut styles) = (HashSet::new(), HashMap::new());
    for style in users.filter_map(|node| node.get("style").try_to::<Gd<LeashStyle>>().ok()) {
        if seen.insert(style.instance_id()) {
            styles
                .entry(signature(&style_record(&style)))
                .and_modify(|twin| *twin = None)
                .or_insert(Some(style));
        }
    }
    styles
}

/// A leash that is part of a scene or has a script is more than its record, so its node stays.
fn worth_keeping(record: &LeashRecord, directory: &Directory) -> Option<Gd<Leash>> {
    let scene = record.scene.as_ref().map_or("", |scene| scene.as_str());
    rebuild::namesake(record, directory).filter(|leash| {
        (leash.get_owner().is_some() || leash.get_script().is_some()) && leash.get_scene_file_path() == scene
    })
}

/// Disposes the other leashes, and takes them out of the tree at once so that their names are free.
fn clear(root: &Gd<Node>, kept: &HashSet<InstanceId>) {
    let old = rebuild::leashes_under(root).into_iter().filter(|leash| !kept.contains(&leash.instance_id()));
    let old: Vec<_> = old.map(|leash| leash.bind().rope()).collect();
    old.iter().for_each(|&rope| ropes::dispose(rope, Reason::Disposed));
    runtime::shots::miss_all_under(root);
    signals::flush();
    for rope in old.into_iter().rev() {
        let Some(mut leash) = ropes::node_of::<Node>(rope) else { continue };
        match leash.get_parent() {
            Some(mut parent) if !is_getting_ready(&parent) => parent.remove_child(&leash),
            _ => leash.set_name("Replaced"),
        }
    }
}

/// Returns its grips, and the colliders of its bends, that are gone.
fn build(
    leash: &Gd<Leash>,
    record: &LeashRecord,
    style: Option<&Gd<LeashStyle>>,
    directory: &Directory,
) -> Vec<Gap> {
    let rope = leash.bind().rope();
    let taker = rebuild::set_ties(leash, record, directory);
    let configure = || {
        runtime::edit(rope, |rope| rebuild::set_settings(rope, &record.settings));
        ropes::set_style(rope, style.cloned());
    };
    configure();
    rebuild::install(leash, record, directory, &taker);
    if ropes::is_disposed(rope) {
        return Vec::new();
    }
    // Again, since a script's `_ready` sets up a new rope and this one is not.
    configure();
    let mut gaps = rebuild::set_grips(rope, record, directory);
    let gone = runtime::edit(rope, |rope| {
        // Quick-loading teleports bodies, which is not motion.
        rope.forget_motion();
        record.state.restore(&mut rope.state);
        let saved = [record.a.at, record.b.at].map(|at| at.map(DVec3::from));
        let is_back = |(end, saved): (&Tie, Option<DVec3>)| {
            end.position(rope.view().host)
                .zip(saved)
                .is_some_and(|(now, at)| now.distance(at) < TICK_OF_MOTION)
        };
        let found =
            bends::find(rope.node, &record.bends, rope.path.ends.iter().zip(saved).all(is_back), directory);
        rope.restore_bends(&found.bends);
        rope.resume_from(saved);
        found.gone
    });
    let shape: Vec<_> = record.shape.iter().map(SavedStrand::from).collect();
    ropes::with_drawing(rope, |drawing| drawing.restore_shape(&shape).expect("the document was checked"));
    gaps.extend(gone.into_iter().flatten().map(Gap::of_collider));
    gaps
}

/// Orders each tool's stack. A grapple keeps only its newest.
fn restack(mut hands: Vec<(u32, RopeId)>) {
    hands.sort_by_key(|(order, _)| *order);
    let mut hooks = HashMap::new();
    for (_, rope) in hands {
        let tool = runtime::edit(rope, |rope| {
            rope.holder.map(|holder| holder.tool).inspect(|&tool| rope.give_to(tool))
        });
        let grapple = tool.flatten().filter(|&tool| alive::<LeashGrapple>(tool).is_some());
        if let Some(older) = grapple.and_then(|grapple| hooks.insert(grapple, rope)) {
            ropes::dispose(older, Reason::Dropped);
        }
    }
}
