//! Between nodes and the keys that name them under one root.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use godot::obj::Inherits;
use godot::prelude::*;
use leash_format::save::{NodeKey, RelativePath};
use leash_world::NodeId;

use crate::engine::node_ref::{NodeRef, alive, is_under, lineage, node_id};

pub const ID_META: &str = "leash_id";

/// Good for one moment: it does not follow later changes of ids.
pub struct Directory {
    root: NodeRef<Node>,
    /// None for an id that several nodes have, as `duplicate()` leaves them.
    ids: OnceCell<HashMap<String, Option<NodeRef<Node>>>>,
    unnamed: OnceCell<Unnamed>,
}

/// The nodes that a ray can report, of those whose keys have made-up names.
#[derive(Default)]
struct Unnamed {
    /// By the cubic metre that their origin is in.
    by_place: HashMap<[i32; 3], Vec<NodeId>>,
    /// By [`NodeKey::without_numbers`]. None for a key that several have.
    by_likeness: HashMap<NodeKey, Option<NodeId>>,
}

impl Directory {
    pub fn new(root: &Gd<Node>) -> Self {
        Self { root: NodeRef::to(root), ids: OnceCell::new(), unnamed: OnceCell::new() }
    }

    pub fn root(&self) -> Option<&Gd<Node>> {
        self.root.get()
    }

    fn with_id(&self, id: &str) -> Option<Gd<Node>> {
        let ids = self.ids.get_or_init(|| {
            let mut ids = HashMap::new();
            for node in self.root().into_iter().flat_map(branch) {
                if let Some(id) = id_of(&node) {
                    ids.entry(id).and_modify(|taken| *taken = None).or_insert(Some(NodeRef::to(&node)));
                }
            }
            ids
        });
        ids.get(id)?.as_ref()?.cloned()
    }

    pub fn is_ambiguous(&self, key: &NodeKey) -> bool {
        let shared = |id| self.ids.get().is_some_and(|ids| matches!(ids.get(id), Some(None)));
        matches!(key, NodeKey::Id(id, _) if shared(id))
    }

    /// `leash` is the one whose record the key is for.
    pub fn key(&self, node: &Gd<impl Inherits<Node>>, leash: Option<NodeId>) -> NodeKey {
        let node = node.clone().upcast::<Node>();
        let path_from = |above: &Gd<Node>| RelativePath::try_from(above.get_path_to(&node).to_string()).ok();
        let inside = self.root().filter(|root| is_under(&node, root)).and_then(|root| {
            for above in lineage(&node).take_while(|above| above != root) {
                if leash == Some(node_id(&above)) {
                    return path_from(&above).map(NodeKey::Own);
                }
                if let Some(id) = id_of(&above).filter(|id| self.with_id(id).as_ref() == Some(&above)) {
                    return path_from(&above).map(|path| NodeKey::Id(id, path));
                }
            }
            path_from(root).map(NodeKey::Path)
        });
        inside.unwrap_or_else(|| NodeKey::Outside(node.get_name().to_string()))
    }

    /// A node that is queued for deletion counts as gone.
    pub fn find<T: Inherits<Node>>(&self, key: &NodeKey, leash: Option<NodeId>) -> Option<Gd<T>> {
        let (start, path) = match key {
            NodeKey::Path(path) => (self.root()?.clone(), path),
            NodeKey::Id(id, path) => (self.with_id(id)?, path),
            NodeKey::Own(path) => (alive(leash?)?, path),
            NodeKey::Outside(_) => return None,
        };
        let node = start.get_node_or_null(path.as_str())?;
        let doomed =
            lineage(&node).take_while(|above| *above != start).any(|above| above.is_queued_for_deletion());
        node.try_cast().ok().filter(|_| !doomed)
    }

    fn unnamed(&self) -> &Unnamed {
        self.unnamed.get_or_init(|| {
            let classes = ["PhysicsBody3D", "CSGShape3D", "GridMap"].map(GString::from);
            let collides =
                |node: &Gd<Node>| node.is_inside_tree() && classes.iter().any(|class| node.is_class(class));
            let mut unnamed = Unnamed::default();
            for node in self.root().into_iter().flat_map(branch).filter(collides).map(Gd::cast::<Node3D>) {
                let (key, id) = (self.key(&node, None), node_id(&node));
                if key.is_made_up() {
                    unnamed.by_place.entry(cell_of(node.get_global_position())).or_default().push(id);
                    let alike = unnamed.by_likeness.entry(key.without_numbers());
                    alike.and_modify(|taken| *taken = None).or_insert(Some(id));
                }
            }
            unnamed
        })
    }

    /// The colliders with made-up names within `reach` of a point, and perhaps others. `reach` is under 0.5 m.
    pub fn unnamed_near(&self, point: Vector3, reach: f32) -> impl Iterator<Item = Gd<Node3D>> {
        let corners = Aabb::new(point, Vector3::ZERO).grow(reach);
        let cells: BTreeSet<_> = (0..8).map(|corner| cell_of(corners.get_corner(corner))).collect();
        let nodes = cells.into_iter().filter_map(|cell| self.unnamed().by_place.get(&cell));
        nodes.flatten().filter_map(|&node| alive(node))
    }

    /// The collider that a key with made-up names must mean, since no other could have had it.
    pub fn only_collider_like(&self, key: &NodeKey) -> Option<Gd<Node3D>> {
        let alike = key.is_made_up().then(|| self.unnamed().by_likeness.get(&key.without_numbers()));
        alive((*alike??)?)
    }
}

fn cell_of(point: Vector3) -> [i32; 3] {
    point.to_array().map(|part| part.floor() as i32)
}

/// A whole number names the same node as its digits do, also after a trip through JSON as a float.
pub fn id_of(node: &Gd<Node>) -> Option<String> {
    let id = node.has_meta(ID_META).then(|| node.get_meta(ID_META))?;
    let text = id.try_to::<f64>().map_or_else(|_| id.stringify().to_string(), |number| number.to_string());
    Some(text).filter(|text| !text.is_empty())
}

/// The nodes under `root` in tree order, internal ones included, but for those queued for deletion.
pub fn branch(root: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    let mut ahead = vec![root.clone()];
    std::iter::from_fn(move || {
        let node = ahead.pop()?;
        let children = (0..node.get_child_count_ex().include_internal(true).done()).rev();
        let children = children.filter_map(|index| node.get_child_ex(index).include_internal(true).done());
        ahead.extend(children.filter(|child| !child.is_queued_for_deletion()));
        Some(node)
    })
    .skip(1)
}
