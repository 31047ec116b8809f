use glam::DVec3;

use super::vertex::Vertex;

/// A change in what the rope touches. It goes by collider, so a pillar's facets count once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrapEvent {
    Wrapped { collider: u64, position: DVec3 },
    Unwrapped { collider: u64 },
}

/// The colliders last reported as wrapped.
#[derive(Debug, Default)]
pub(super) struct WrappedColliders(Vec<u64>);

impl WrappedColliders {
    pub fn compare(&mut self, vertices: &[Vertex], mut report: impl FnMut(WrapEvent)) {
        let left = |collider: &mut u64| vertices.iter().all(|vertex| vertex.collider() != Some(*collider));
        for collider in self.0.extract_if(.., left) {
            report(WrapEvent::Unwrapped { collider });
        }
        for vertex in vertices {
            if let Some(collider) = vertex.collider().filter(|collider| !self.0.contains(collider)) {
                self.0.push(collider);
                report(WrapEvent::Wrapped { collider, position: vertex.position });
            }
        }
    }
}
