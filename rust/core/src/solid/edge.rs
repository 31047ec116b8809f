use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

use glam::{DAffine3, DVec3};

use super::Bounds;

/// Faces that meet within this angle (rad) of flat are one face, split by rounding.
const FLAT: f64 = 1e-4;

/// A crease that a rope can bend round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub start: DVec3,
    pub end: DVec3,
    /// Unit directions, square to the edge, into the faces that meet at it. The solid lies in the
    /// smaller angle between them. They are equal on the rim of an open mesh.
    pub faces: [DVec3; 2],
}

impl Edge {
    /// The edge shared by triangles whose third corners are `tips`, if they leave more than half
    /// a turn open. Winding plays no part, so rooms, sheets and untidy meshes all work.
    pub(super) fn between(start: DVec3, end: DVec3, tips: &[DVec3]) -> Option<Self> {
        let along = (end - start).try_normalize()?;
        let faces = || tips.iter().map(|tip| square_to(along, *tip - start));
        let turn = |from: DVec3, to: DVec3| {
            let angle = along.dot(from.cross(to)).atan2(from.dot(to));
            if angle > FLAT { angle } else { angle + TAU }
        };
        faces().find_map(|face| {
            let next = faces().min_by(|a, b| turn(face, *a).total_cmp(&turn(face, *b)))?;
            (turn(face, next) > PI + FLAT).then_some(Self { start, end, faces: [face, next] })
        })
    }

    /// Away from the solid, halfway between the faces.
    pub fn outward(&self) -> DVec3 {
        -(self.faces[0] + self.faces[1]).normalize_or(self.faces[0])
    }

    /// The offset that takes a point on the edge a metre from both faces, or less at a sharp edge.
    pub fn mitre(&self) -> DVec3 {
        self.outward() / (self.faces[0].distance(self.faces[1]) / 2.0).max(FRAC_1_SQRT_2)
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::at(self.start).including(self.end)
    }

    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let start = transform.transform_point3(self.start);
        let end = transform.transform_point3(self.end);
        let along = (end - start).normalize_or_zero();
        let faces = self.faces.map(|face| square_to(along, transform.transform_vector3(face)));
        Self { start, end, faces }
    }
}

/// `axis` is a unit vector, or zero for an edge of no length.
fn square_to(axis: DVec3, direction: DVec3) -> DVec3 {
    (direction - axis * direction.dot(axis)).normalize_or_zero()
}
