use glam::DVec3;

use super::CLEARANCE;
use crate::solid::{Edge, ObstacleId};

/// A bend lets go once the straight path would clear its edge by this much (m). That is more than
/// it takes to make one, so a grazing rope does not chatter.
const RELEASE_GAP: f64 = CLEARANCE / 2.0;

/// A corner of the path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub position: DVec3,
    pub kind: VertexKind,
    /// Where [`Thread::move_to_targets`](super::Path::move_to_targets) takes it.
    pub target: DVec3,
    /// Its place on last tick's path, while motion is swept. A vertex just made has none.
    pub origin: Option<DVec3>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum VertexKind {
    /// An end or a guide.
    Fixed,
    OnEdge(EdgeContact),
    /// A bend without an edge: restored, slipped off, or left by its obstacle.
    Loose {
        collider: u64,
    },
}

/// The edge that a bend sits on, in world space.
#[derive(Clone, Copy, Debug)]
pub(super) struct EdgeContact {
    pub obstacle: ObstacleId,
    pub edge: Edge,
}

impl Vertex {
    pub fn new(position: DVec3, kind: VertexKind) -> Self {
        Self { position, kind, target: position, origin: None }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.kind, VertexKind::Fixed)
    }

    pub fn collider(&self) -> Option<u64> {
        match self.kind {
            VertexKind::Fixed => None,
            VertexKind::OnEdge(contact) => Some(contact.obstacle.collider),
            VertexKind::Loose { collider } => Some(collider),
        }
    }

    pub fn detach(&mut self) {
        if let Some(collider) = self.collider() {
            self.kind = VertexKind::Loose { collider };
        }
    }

    /// Whether anything keeps the path from going straight between these neighbours.
    pub fn is_held(&self, before: DVec3, after: DVec3) -> bool {
        let edge = match &self.kind {
            VertexKind::Fixed => return true,
            VertexKind::Loose { .. } => return false,
            VertexKind::OnEdge(contact) => &contact.edge,
        };
        // Seen along the edge, it must lie inside the triangle that the three vertices make.
        let along = edge.end - edge.start;
        let centre = edge.start + edge.outward() * RELEASE_GAP;
        let [a, b, c] = [before, self.position, after].map(|point| point - centre);
        let turns = [a.cross(b), b.cross(c), c.cross(a)].map(|normal| normal.dot(along));
        turns.iter().all(|turn| *turn > 0.0) || turns.iter().all(|turn| *turn < 0.0)
    }
}
