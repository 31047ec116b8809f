//! What the getters and setters of Leash share.

use godot::builtin::AnyArray;
use godot::prelude::*;
use leash_core::rope::Settings;
use leash_world::path::Tie;

use super::*;
use crate::engine::node_ref::is_freed;
use crate::engine::validate::{Present, Rule};

/// A property that takes an array whether it is typed or not, since GDScript makes both.
#[derive(Clone, Debug, PartialEq, GodotConvert)]
#[godot(transparent)]
pub struct LooseArray(pub(super) AnyArray);

impl godot::register::property::SimpleVar for LooseArray {}

impl Present for LooseArray {}

/// An array of Node3Ds and nulls.
pub(super) struct Nodes;

impl Rule<LooseArray> for Nodes {
    type Checked = Vec<Option<Gd<Node3D>>>;

    fn apply(self, LooseArray(array): LooseArray) -> Result<Self::Checked, (String, String)> {
        let node = |entry: Variant| match entry.try_to::<Option<Gd<Node3D>>>() {
            Err(_) if is_freed(&entry) => Ok(None),
            node => node.map_err(|_| (format!("one that holds {entry}"), "an array of Node3D".into())),
        };
        array.iter_shared().map(node).collect()
    }
}

impl Leash {
    pub(super) fn end(&self, end: usize) -> Tie {
        self.view(|rope| rope.path.ends[end])
    }

    pub(super) fn settings(&self) -> Settings {
        self.view(|rope| rope.state.settings)
    }

    pub(super) fn tune(&self, change: impl FnOnce(&mut Settings)) {
        self.edit(|rope| rope.tune(change));
    }

    /// For a change to which nodes are involved, or how.
    pub(super) fn rebind(&mut self, change: impl FnOnce(&mut RopeMut)) {
        self.reentrantly(|rope| ropes::rebind(rope, change));
    }

    /// A rod has no grips.
    pub(super) fn set_kind(&mut self, mode: Mode) {
        self.tune(|settings| settings.mode = mode);
        if self.view(|rope| rope.path.grips().next().is_some()) {
            self.rebind(|_| ());
        }
    }

    pub(super) fn set_hand(&mut self, body: Option<Gd<Node3D>>) {
        let body = body.as_ref().map(node_id);
        if body != self.end(B).hand.and_then(|hand| hand.body) {
            self.rebind(|rope| rope.path.ends[B].hand = body.map(|body| Hand { body: Some(body) }));
        }
    }

    pub(super) fn set_node(&mut self, end: usize, node: Option<Gd<Node3D>>) {
        let node = node.as_ref().map(node_id);
        if node != self.end(end).node {
            self.rebind(|rope| rope.set_node(end, node));
        }
    }
}
