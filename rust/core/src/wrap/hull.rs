//! Pulls a corner of the path tight.
//!
//! The path A-B-C becomes the convex hull of the points where edges cross triangle ABC. It stays
//! inside the triangle and outside every obstacle, so it passes through nothing on the way.
//!
//! The work is done in the triangle's plane: A is the origin, C is on +x, and B is above them.

use glam::{DVec2, DVec3};

use super::CLEARANCE;
use super::vertex::{EdgeContact, Vertex, VertexKind};
use crate::solid::{Bounds, Edge, Obstacle};

/// An edge catches the rope from this far (m), so that no span is left exactly touching one.
const SKIN: f64 = CLEARANCE / 4.0;
/// Edges reach this far (m) past their ends, which closes the seams between tiles.
const SEAM: f64 = CLEARANCE / 8.0;
/// Lengths (m) under this are rounding.
const ROUNDING: f64 = 1e-9;
/// The least that a bend stands off its edge (m), where the triangle leaves it no room.
const LEAST_CLEARANCE: f64 = 1e-6;
/// Crossings this close (m) are one edge, which two shapes share.
const SAME_PLACE: f64 = 1e-4;
/// The sine of the angle by which a span may seem to dip into a face that it runs along.
const GRAZING: f64 = 0.02;

/// Where an edge crosses the triangle.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    contact: EdgeContact,
    /// Just outside the edge: the hull is taken over these.
    skin: DVec2,
    /// Where its bend would go.
    bend: DVec2,
    faces: [DVec2; 2],
}

#[derive(Debug, Default)]
pub(super) struct Hull {
    crossings: Vec<Crossing>,
}

impl Hull {
    /// Appends the bends that take the place of B, in order from A to C.
    pub fn tighten(&mut self, corners: [DVec3; 3], obstacles: &[Obstacle], bends: &mut Vec<Vertex>) {
        let region = Bounds::of(corners).grown(SKIN + SEAM);
        let mut nearby = obstacles.iter().filter(|o| o.bounds().overlaps(&region)).peekable();
        let Some(triangle) = nearby.peek().and_then(|_| CornerPlane::new(corners)) else {
            return;
        };
        self.crossings.clear();
        for obstacle in nearby {
            let known = self.crossings.len();
            triangle.find_crossings(obstacle, &mut self.crossings);
            // No way round a solid leads to a point inside it.
            if self.crossings.len() > known && encloses(obstacle, corners[2]) {
                self.crossings.truncate(known);
            }
        }
        let mut from = DVec2::ZERO;
        while let Some(next) = self.outermost(from, triangle.c) {
            let crossing = self.crossings.swap_remove(next);
            bends.push(Vertex::new(triangle.to_world(crossing.bend), VertexKind::OnEdge(crossing.contact)));
            from = crossing.skin;
        }
    }

    /// One step of gift wrapping.
    fn outermost(&self, from: DVec2, goal: DVec2) -> Option<usize> {
        let mut best = (None, goal - from);
        for (index, crossing) in self.crossings.iter().enumerate() {
            let span = crossing.skin - from;
            let outside = best.1.perp_dot(span) > 0.0 && (goal - from).perp_dot(span) > 0.0;
            // A rope that starts inside a solid meets edges from behind, and must be let out.
            let slack = || GRAZING * span.length() + 2.0 * SKIN;
            let grazes = || crossing.faces.iter().all(|face| span.perp_dot(*face) < slack());
            if outside && span.length() > SAME_PLACE && grazes() {
                best = (Some(index), span);
            }
        }
        best.0
    }
}

fn encloses(obstacle: &Obstacle, point: DVec3) -> bool {
    obstacle.solid().is_convex() && obstacle.facet_proximity(point, 0.0).is_some()
}

struct CornerPlane {
    corners: [DVec3; 3],
    x: DVec3,
    y: DVec3,
    normal: DVec3,
    b: DVec2,
    c: DVec2,
}

impl CornerPlane {
    fn new(corners: [DVec3; 3]) -> Option<Self> {
        let [a, b, c] = corners;
        let x = (c - a).try_normalize()?;
        let rise = (b - a).reject_from_normalized(x);
        let height = rise.length();
        let y = rise / height;
        (height > ROUNDING).then(|| Self {
            corners,
            x,
            y,
            normal: x.cross(y),
            b: DVec2::new((b - a).dot(x), height),
            c: DVec2::new(a.distance(c), 0.0),
        })
    }

    fn to_world(&self, point: DVec2) -> DVec3 {
        self.corners[0] + self.x * point.x + self.y * point.y
    }

    fn find_crossings(&self, obstacle: &Obstacle, crossings: &mut Vec<Crossing>) {
        let transform = obstacle.transform();
        let inverse = obstacle.inverse_transform();
        let corners = self.corners.map(|corner| inverse.transform_point3(corner));
        let margin = (inverse.matrix3.abs() * DVec3::splat(SKIN + SEAM)).max_element();
        // World heights over the plane, from local points: most edges need no more than that.
        let gradient = transform.matrix3.transpose() * self.normal;
        let height = |point: DVec3| gradient.dot(point - corners[0]);
        obstacle.local_edges_in(&Bounds::of(corners).grown(margin), |edge| {
            let (start, end) = (height(edge.start), height(edge.end));
            if start.min(end) < SEAM && start.max(end) > -SEAM {
                let contact = EdgeContact { obstacle: obstacle.id(), edge: edge.transformed(transform) };
                crossings.extend(self.crossing(contact));
            }
        });
    }

    fn crossing(&self, contact: EdgeContact) -> Option<Crossing> {
        let Edge { start, end, faces, .. } = contact.edge;
        let (along, length) = (end - start).normalize_and_length();
        let steepness = along.dot(self.normal);
        let travel = (self.corners[0] - start).dot(self.normal) / steepness;
        if steepness.abs() < ROUNDING || !(-SEAM..length + SEAM).contains(&travel) {
            return None;
        }
        // Slides a vector along the edge into the plane.
        let flatten = |vector: DVec3| {
            let flat = vector - along * (vector.dot(self.normal) / steepness);
            DVec2::new(flat.dot(self.x), flat.dot(self.y))
        };
        let point = flatten(start - self.corners[0]);
        let faces = faces.map(|face| flatten(face).normalize_or_zero());
        let outward = flatten(contact.edge.outward()).normalize_or_zero();

        let mut clearance = CLEARANCE;
        for (from, to) in [(DVec2::ZERO, self.b), (self.b, self.c)] {
            let out_of_triangle = (to - from).normalize_or_zero().perp();
            let room = out_of_triangle.dot(from - point);
            if room < -ROUNDING {
                return None;
            }
            let approach = out_of_triangle.dot(outward);
            if approach * clearance > room {
                clearance = (room / approach).clamp(LEAST_CLEARANCE, clearance);
            }
        }
        let skin = point + outward * clearance.min(SKIN);
        let beside_base = (0.0..self.c.x).contains(&point.x);
        let caught = skin.y > 0.0 && (point.y > 0.0 || beside_base);
        caught.then(|| Crossing { contact, skin, bend: point + outward * clearance, faces })
    }
}
