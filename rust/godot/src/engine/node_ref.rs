//! A reference to a node that a script may free at any time.

use godot::classes::PhysicsBody3D;
use godot::obj::Inherits;
use godot::prelude::*;
use leash_world::NodeId;

use super::claims;
use super::direct::{Live, live};

#[derive(Debug)]
pub struct NodeRef<T: GodotClass = Node3D> {
    node: Option<Gd<T>>,
    id: Option<NodeId>,
}

impl<T: GodotClass> Default for NodeRef<T> {
    fn default() -> Self {
        Self { node: None, id: None }
    }
}

impl<T: GodotClass> Clone for NodeRef<T> {
    fn clone(&self) -> Self {
        // Cloning a freed node panics.
        Self { node: self.node.as_ref().filter(|node| is_usable(node)).cloned(), id: self.id }
    }
}

impl<T: GodotClass> From<Option<Gd<T>>> for NodeRef<T> {
    fn from(node: Option<Gd<T>>) -> Self {
        Self { id: node.as_ref().map(node_id), node }
    }
}

impl<T: Inherits<Node>> NodeRef<T> {
    pub fn to(node: &Gd<T>) -> Self {
        Some(node.clone()).into()
    }

    /// Returns whether it was another.
    pub fn change(&mut self, node: Option<Gd<T>>) -> bool {
        std::mem::replace(self, node.into()).id != self.id
    }

    /// The node, unless it is unset or freed.
    pub fn get(&self) -> Option<&Gd<T>> {
        self.node.as_ref().filter(|node| is_usable(node))
    }

    /// As [`Self::get`], for direct calls.
    #[inline(always)]
    pub fn live(&self) -> Option<Live<'_, T>> {
        live(self.node.as_ref().filter(|node| !claims::is_off_limits(node_id(node)))?)
    }

    pub fn cloned(&self) -> Option<Gd<T>> {
        self.get().cloned()
    }

    pub fn in_tree(&self) -> Option<&Gd<T>> {
        self.get().filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }

    /// True for a freed node too.
    pub fn is_set(&self) -> bool {
        self.id.is_some()
    }

    pub fn id(&self) -> Option<NodeId> {
        self.id
    }
}

impl NodeRef {
    /// In world space, if the node is in the tree.
    pub fn transform(&self) -> Option<Transform3D> {
        let node = self.live()?;
        node.is_inside_tree().then(|| node.get_global_transform())
    }
}

/// The world's name for an object, which may have been freed.
pub fn node_id<T: GodotClass>(node: &Gd<T>) -> NodeId {
    NodeId(node.instance_id_unchecked().to_i64() as u64)
}

fn is_usable<T: GodotClass>(node: &Gd<T>) -> bool {
    !claims::is_off_limits(node_id(node)) && node.is_instance_valid()
}

/// None once it has been freed, while another thread has [claimed](claims) it, or if it is of another class.
#[inline(never)]
pub fn alive<T: GodotClass>(node: NodeId) -> Option<Gd<T>> {
    if claims::is_off_limits(node) {
        return None;
    }
    Gd::try_from_instance_id(InstanceId::try_from_i64(node.0 as i64)?).ok()
}

/// Also true for a null that is typed as an object.
pub fn is_freed(value: &Variant) -> bool {
    value.get_type() == VariantType::OBJECT && !value.booleanize()
}

/// The node and its ancestors, nearest first.
pub fn lineage(node: &Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent())
}

/// The node if it is a physics body, or else its nearest ancestor that is.
pub fn body_of(node: &Gd<impl Inherits<Node>>) -> Option<Gd<PhysicsBody3D>> {
    lineage(node).find_map(|node| node.try_cast().ok())
}

/// What a rope on this node is on: its body, or the node itself when it has none.
pub fn object_of(node: &Gd<impl Inherits<Node>>) -> Gd<Node> {
    body_of(node).map_or_else(|| node.clone().upcast(), Gd::upcast)
}

pub fn is_under(node: &Gd<impl Inherits<Node>>, root: &Gd<impl Inherits<Node>>) -> bool {
    node.instance_id() == root.instance_id()
        || root.upcast_ref::<Node>().is_ancestor_of(&node.clone().upcast::<Node>())
}
