use glam::DVec3;

use super::knot::Knot;

/// A change in what the rope touches. It goes by collider, so a pillar's facets count once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contact {
    Wrapped { collider: u64, position: DVec3 },
    Unwrapped { collider: u64 },
}

/// The colliders last reported as wrapped.
#[derive(Debug, Default)]
pub(super) struct Contacts(Vec<u64>);

impl Contacts {
    pub fn compare(&mut self, knots: &[Knot], mut report: impl FnMut(Contact)) {
        let left = |collider: &mut u64| knots.iter().all(|knot| knot.collider() != Some(*collider));
        for collider in self.0.extract_if(.., left) {
            report(Contact::Unwrapped { collider });
        }
        for knot in knots {
            if let Some(collider) = knot.collider().filter(|collider| !self.0.contains(collider)) {
                self.0.push(collider);
                report(Contact::Wrapped { collider, position: knot.position });
            }
        }
    }
}
