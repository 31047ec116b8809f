//! A place that a rope is fixed to or runs through: an end or a guide.

use glam::DVec3;
use godot::prelude::*;
use leash_core::body::Response;

use crate::convert::place;
use crate::hub::sites::SharedSite;
use crate::node_ref::{NodeRef, object_of};

#[derive(Clone, Default)]
pub struct Fastening {
    pub node: NodeRef,
    /// Local to the node.
    pub offset: Vector3,
    pub response: Response,
    /// Set for an end in a hand: the body that takes the pull, at its centre of mass, if any.
    pub hand: Option<NodeRef>,
    /// Where the rope is drawn to, when that is not where it pulls.
    pub drawn_at: NodeRef,
    /// The object that carries it, while it is tied.
    pub site: Option<SharedSite>,
    /// Where last tick left it.
    pub last_position: Option<DVec3>,
}

impl Fastening {
    pub fn fasten(&mut self, node: NodeRef, offset: Vector3) {
        *self = Self { node, offset, response: self.response, site: self.site.take(), ..Self::default() };
    }

    /// The body that is pulled, or the node itself when there is none.
    pub fn object(&self) -> Option<Gd<Node>> {
        match &self.hand {
            Some(body) if body.is_set() => body.get().map(object_of),
            Some(_) => self.node.cloned().map(Gd::upcast),
            None => self.node.get().map(object_of),
        }
    }

    /// The nodes without which it is lost.
    pub fn nodes(&self) -> impl Iterator<Item = &NodeRef> {
        [&self.node].into_iter().chain(&self.hand).filter(|node| node.is_set())
    }

    /// In world space, if its node is in the tree.
    pub fn position(&self) -> Option<DVec3> {
        self.node.transform().map(|transform| place(transform, self.offset))
    }

    /// The position of a tied fastening. `known` is a node whose transform has been read already.
    pub fn position_given(&self, known: Option<(InstanceId, Transform3D)>) -> DVec3 {
        let known = known.filter(|known| Some(known.0) == self.node.id()).map(|known| known.1);
        let transform = known.or_else(|| self.node.get().map(|node| node.get_global_transform()));
        let position = transform.map(|transform| place(transform, self.offset));
        position.filter(|position| position.is_finite()).or(self.last_position).unwrap_or_default()
    }

    /// Whether it has moved, or its body has woken, since last tick.
    pub fn is_disturbed(&self) -> bool {
        self.site.as_ref().is_some_and(|site| site.carrier.borrow_mut().is_stirring())
            || self.last_position != Some(self.position_given(None))
    }
}
