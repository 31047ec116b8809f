//! A taut rope with no corners. It has a rigid shape, so its tube is written once and then moved.

use glam::{DAffine3, DMat3, DVec3, Vec3A};

use super::Route;
use super::rings::across;
use super::rope::fibre_length;
use crate::solid::Bounds;

/// A shorter rope, in m, has no direction to speak of.
const SHORTEST: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Straight {
    from: DVec3,
    to: DVec3,
    span: f64,
    /// The length that its texture has, in m. The tube is written at this length, along +Z.
    pub fibre_length: f64,
}

impl Straight {
    /// None unless a whole rope on this route is straight.
    pub fn of(route: &Route) -> Option<Self> {
        let &[from, to] = &route.corners[..] else { return None };
        let span = from.distance(to);
        let straight = route.slack() == 0.0 && !route.dangles() && (SHORTEST..f64::INFINITY).contains(&span);
        straight.then(|| Self { from, to, span, fibre_length: fibre_length(span, route.length) })
    }

    /// A box round a tube of this radius.
    pub fn bounds(&self, radius: f64) -> Bounds {
        Bounds::at(self.from).including(self.to).grown(radius)
    }

    /// The route on which its tube is written.
    pub fn local_route(&self) -> Route {
        Route { taut: true, ..Route::between(DVec3::ZERO, DVec3::Z * self.fibre_length, self.fibre_length) }
    }

    /// Puts a tube that was written `length` metres long, with its seam at +X, onto the rope.
    /// `seam` is kept from one frame to the next, as for [`super::place_rings`].
    pub fn pose(&self, length: f64, seam: &mut Vec3A) -> DAffine3 {
        let chord = self.to - self.from;
        let heading = chord / self.span;
        *seam = across(*seam, heading.as_vec3a());
        let x = seam.as_dvec3();
        DAffine3::from_mat3_translation(DMat3::from_cols(x, heading.cross(x), chord / length), self.from)
    }
}
