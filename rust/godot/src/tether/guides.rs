//! The rings and pulleys that a rope runs through.

use godot::builtin::AnyArray;
use godot::prelude::*;

use super::Fastening;
use crate::node_ref::{NodeRef, is_freed};

pub type GuideArray = Array<Option<Gd<Node3D>>>;

#[derive(Default)]
pub struct Guides {
    /// The guides that are in the tree.
    pub fastenings: Vec<Fastening>,
    /// Scripts share this array and may change it in place, which its hash reveals.
    array: Option<(GuideArray, u32)>,
    /// A guide is outside the tree, and is skipped until it enters.
    any_absent: bool,
}

impl Guides {
    /// Freed guides become null, since `duplicate()` and `pack()` would read them and crash.
    pub fn array(&mut self) -> GuideArray {
        let empty = || (GuideArray::new(), GuideArray::new().hash_u32());
        let mut array = self.array.get_or_insert_with(empty).0.clone();
        let entries: AnyArray = array.clone().upcast_any_array();
        for (index, guide) in entries.iter_shared().enumerate() {
            if is_freed(&guide) && !array.is_read_only() {
                array.set(index, None::<&Gd<Node3D>>);
            }
        }
        array
    }

    pub fn set(&mut self, nodes: impl IntoIterator<Item = Option<Gd<Node3D>>>) {
        self.array = Some((nodes.into_iter().collect(), 0));
    }

    pub fn have_changed(&self) -> bool {
        let arrived =
            || self.nodes().iter().filter(|node| node.is_inside_tree()).count() != self.fastenings.len();
        self.array.as_ref().is_some_and(|(array, hash)| array.hash_u32() != *hash)
            || (self.any_absent && arrived())
    }

    /// The guides that are neither null nor freed.
    pub fn nodes(&self) -> Vec<Gd<Node3D>> {
        let Some((array, _)) = &self.array else { return Vec::new() };
        let array: AnyArray = array.clone().upcast_any_array();
        array.iter_shared().filter_map(|guide| guide.try_to().ok()).collect()
    }

    /// Makes the fastenings match the array.
    pub fn refresh(&mut self) {
        let nodes = self.nodes();
        if let Some((array, hash)) = &mut self.array {
            *hash = array.hash_u32();
        }
        let present = nodes.iter().filter(|node| node.is_inside_tree());
        self.fastenings =
            present.map(|node| Fastening { node: NodeRef::to(node), ..Fastening::default() }).collect();
        self.any_absent = self.fastenings.len() < nodes.len();
    }
}
