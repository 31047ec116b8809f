//! A rope's bends as records, and the search for their colliders when they come back.

use godot::classes::AnimatableBody3D;
use godot::prelude::*;
use leash_format::save::{BendRecord, NodeKey};
use leash_world::path::{Arrival, LocalBend};
use leash_world::{NodeId, Rope, RopeId};

use crate::engine::convert::{from_single, to_saved, to_single};
use crate::engine::directory::Directory;
use crate::engine::node_ref::{alive, node_id};
use crate::runtime::ropes;

/// m. A collider that carries a bend to this near its saved place is where it was.
const SAME_PLACE: f32 = 0.05;

fn transform_of(node: &Gd<Node3D>) -> Option<Transform3D> {
    node.is_inside_tree().then(|| node.get_global_transform())
}

fn root_transform(directory: &Directory) -> Transform3D {
    let root = directory.root().and_then(|root| root.clone().try_cast().ok());
    root.as_ref()
        .and_then(transform_of)
        .filter(|root| root.basis.determinant().is_normal())
        .unwrap_or_default()
}

pub fn records(id: RopeId, rope: &Rope, directory: &Directory) -> Vec<BendRecord> {
    let guides = ropes::guides(id).len();
    let records = rope.path.local_bends().filter(|bend| bend.leg <= guides).map(|bend| {
        let (node, local) = (bend.collider.and_then(alive::<Node3D>), from_single(bend.local));
        let key = node.as_ref().map(|node| directory.key(node, Some(rope.node)));
        let collider = key.filter(|key| !matches!(key, NodeKey::Outside(_)));
        let place = match bend.arrival {
            Arrival::NextTick(place) => place.map(from_single),
            Arrival::Now => node.as_ref().and_then(transform_of).map(|transform| transform * local),
        };
        let position = to_saved(place.filter(|_| collider.is_none()).unwrap_or(local));
        let in_root = |place| {
            Some(to_saved(root_transform(directory).affine_inverse() * place)).filter(|at| at.is_sound())
        };
        let at = place.filter(|_| collider.is_some()).and_then(in_root);
        let unnamed = node.filter(|_| collider.as_ref().is_some_and(NodeKey::is_made_up));
        let origin = unnamed.as_ref().and_then(transform_of).and_then(|transform| in_root(transform.origin));
        BendRecord { leg: bend.leg as u32, collider, position, at, origin }
    });
    records.collect()
}

/// The bends that can be laid, and the colliders that are gone.
#[derive(Default)]
pub struct Found<'a> {
    pub bends: Vec<LocalBend>,
    pub gone: Vec<&'a NodeKey>,
}

/// `ends_are_back` tells that the rope's ends are where they were saved.
pub fn find<'a>(
    leash: NodeId,
    records: &'a [BendRecord],
    ends_are_back: bool,
    directory: &Directory,
) -> Found<'a> {
    let mut found = Found::default();
    for record in records {
        let local = Vector3::from_array(record.position.0);
        let [place, origin] = [record.at, record.origin]
            .map(|at| Some(Vector3::from_array(at?.0)).map(|at| root_transform(directory) * at));
        let in_world = |place| LocalBend {
            leg: record.leg as usize,
            collider: None,
            local: to_single(place),
            arrival: Arrival::Now,
        };
        let Some(key) = &record.collider else {
            found.bends.push(in_world(local));
            continue;
        };
        let is_in_place = |node: &Gd<Node3D>| {
            transform_of(node).zip(place).is_some_and(|(now, at)| at.distance_to(now * local) < SAME_PLACE)
        };
        let namesake = directory.find::<Node3D>(key, Some(leash));
        // A name that Godot made up may be another node's by now, so the place counts for more.
        let is_sure = |node: &Gd<Node3D>| !key.is_made_up() || is_in_place(node);
        let may_be_it = |node: &Gd<Node3D>| !ends_are_back || place.is_none() || shows_moves_late(node);
        let collider = (namesake.clone().filter(is_sure))
            .or_else(|| directory.unnamed_near(origin?, SAME_PLACE).find(is_in_place))
            .or_else(|| namesake.or_else(|| directory.only_collider_like(key)).filter(may_be_it));
        let Some(collider) = collider else {
            if !found.gone.contains(&key) {
                found.gone.push(key);
            }
            // Something else may stand there.
            found.bends.extend(place.map(in_world));
            continue;
        };
        let arrival = if shows_moves_late(&collider) && !is_in_place(&collider) {
            Arrival::NextTick(place.filter(|_| ends_are_back).map(to_single))
        } else {
            Arrival::Now
        };
        found.bends.push(LocalBend { collider: Some(node_id(&collider)), arrival, ..in_world(local) });
    }
    found
}

/// With `sync_to_physics`, a transform that the game has written reads back only after the next step.
fn shows_moves_late(collider: &Gd<Node3D>) -> bool {
    collider.clone().try_cast::<AnimatableBody3D>().is_ok_and(|body| body.is_sync_to_physics_enabled())
}
