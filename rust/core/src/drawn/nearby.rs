//! The obstacles round one simulated rope, and how they have moved since it last looked.

use glam::DAffine3;

use super::contacts::Surface;
use crate::solid::{Bounds, Obstacle, Surroundings};

/// The world as one rope meets it.
pub struct Scenery<'a> {
    pub surroundings: &'a mut dyn Surroundings,
    /// The layers that the rope lies on.
    pub mask: u32,
}

impl Scenery<'_> {
    pub(super) fn find(&mut self, region: &Bounds, found: &mut Vec<Obstacle>) {
        // Centred at the rope's highest level, which a hill under it is least likely to cover.
        let region = region.centred_on(region.centre().with_y(region.max.y));
        self.surroundings.obstacles_in(&region, self.mask, &[], found);
    }
}

#[derive(Debug, Default)]
pub(super) struct Nearby {
    /// Sorted by id.
    pub surfaces: Vec<Surface>,
    region: Option<Bounds>,
}

impl Nearby {
    /// Looks at the region that it last looked at, and tells whether anything there has changed.
    pub fn has_changed(&self, scenery: &mut Scenery, found: &mut Vec<Obstacle>) -> bool {
        let Some(region) = &self.region else {
            return true;
        };
        scenery.find(region, found);
        found.len() != self.surfaces.len()
            || found.iter().zip(&self.surfaces).any(|(now, then)| !now.is_same_as(&then.obstacle))
    }

    /// Likewise, but only for obstacles that were not there before.
    pub fn has_newcomers(&self, scenery: &mut Scenery, found: &mut Vec<Obstacle>) -> bool {
        self.region.is_some() && self.has_changed(scenery, found) && found.len() > self.surfaces.len()
    }

    /// `elapsed` is the time in which any change of place came about, in s.
    pub fn look(&mut self, region: Bounds, elapsed: f64, scenery: &mut Scenery, found: &mut Vec<Obstacle>) {
        self.region = Some(region);
        scenery.find(&region, found);
        let known = self.surfaces.len();
        for obstacle in found.drain(..) {
            let earlier = &self.surfaces[..known];
            let motion = earlier
                .binary_search_by_key(&obstacle.id(), |surface| surface.obstacle.id())
                .ok()
                .and_then(|index| motion(&earlier[index].obstacle, &obstacle, elapsed));
            self.surfaces.push(Surface { obstacle, motion });
        }
        self.surfaces.drain(..known);
    }

    pub fn forget(&mut self) {
        self.surfaces.clear();
        self.region = None;
    }
}

fn motion(then: &Obstacle, now: &Obstacle, elapsed: f64) -> Option<DAffine3> {
    (then.transform() != now.transform()).then(|| {
        let moved = *now.transform() * *then.inverse_transform();
        DAffine3::from_mat3_translation(
            (moved.matrix3 - glam::DMat3::IDENTITY) / elapsed,
            moved.translation / elapsed,
        )
    })
}
