//! Finds where along their edges the bends make the path shortest.
//!
//! Bend i is at `q = start + t d`. The length `Σ |q[i+1] - q[i]|` is convex in the `t`s. Alone, a
//! bend's best `t` comes from unfolding its two spans into one plane. Neighbours on a pillar move
//! together, which takes Newton's method: with `u` a span's direction and `l` its length, the span
//! adds `±u·d` to the gradient and `±dᵀ (I - u uᵀ) d' / l` to a tridiagonal Hessian.

use glam::DVec3;

use super::CLEARANCE;
use super::lift::first_hit;
use super::vertex::{Vertex, VertexKind};
use crate::solid::{Bounds, Obstacle};

const ITERATIONS: usize = 16;
const STEP_HALVINGS: usize = 12;
/// Times that the others are solved again after bends have run into a surface.
const RETRIES: usize = 4;
/// Steps (m) under this have converged.
const CONVERGED: f64 = 1e-7;
/// Rounds off (m) the kink in a span's length where two bends meet.
const SOFTENING: f64 = 1e-6;
/// Added to the Hessian's diagonal (1/m), which is zero when a span runs along its edge.
const REGULARISER: f64 = 1e-6;
/// A bend this near (m) to the end of its edge, or to another bend, is there.
const ARRIVED: f64 = CLEARANCE / 8.0;
/// A bend stops this far (m) short of the end, where it could lie exactly in the next block's face.
const INSET: f64 = ARRIVED / 3.0;
/// How far (m) a bend goes past the end of its edge to be sure of leaving it.
const SLIP: f64 = 5.0 * CLEARANCE;
/// The share of the tension that must act along an edge to pull a bend off its end.
const STRAIN: f64 = 1e-6;

/// One vertex's freedom. A vertex that cannot slide has no direction.
#[derive(Clone, Copy, Debug, Default)]
struct Rail {
    start: DVec3,
    direction: DVec3,
    edge_length: f64,
    /// From the edge to the bend.
    offset: DVec3,
    t: f64,
    /// The limits of `t`, and what they would be if the edge had no ends.
    range: (f64, f64),
    open_range: (f64, f64),
    /// The way, +1 or -1, in which the bend is about to leave its edge; else 0.
    leaving: f64,
    /// Newton's step, and the eliminated upper diagonal that leads to it.
    step: f64,
    upper: f64,
}

impl Rail {
    fn of(vertex: &Vertex, region: &Bounds) -> Self {
        let VertexKind::OnEdge(contact) = &vertex.kind else {
            return Self::pinned(vertex.position);
        };
        let start = contact.edge.start;
        let (direction, edge_length) = (contact.edge.end - start).normalize_and_length();
        let inset = INSET.min(edge_length / 2.0);
        let t = direction.dot(vertex.position - start).clamp(inset, edge_length - inset);
        // Nothing is known of the obstacles outside the region.
        let [near, far] = [region.min, region.max].map(|side| (side - start) / direction);
        let low = near.min(far).max_element().min(t);
        let high = near.max(far).min_element().max(t);
        let offset = contact.edge.outward() * CLEARANCE;
        Self {
            start,
            direction,
            edge_length,
            offset,
            t,
            range: (low.max(inset), high.min(edge_length - inset)),
            open_range: (low, high),
            ..Self::default()
        }
    }

    fn pinned(start: DVec3) -> Self {
        Self { start, ..Self::default() }
    }

    /// Keeps the bend from going on past this point, the way it was heading.
    fn stop_at(&mut self, point: DVec3) {
        let stop = self.direction.dot(point - self.start).clamp(self.range.0, self.range.1);
        if self.t > stop + CONVERGED {
            self.range.1 = stop;
        } else if self.t < stop - CONVERGED {
            self.range.0 = stop;
        } else {
            // The surface is beside the edge, and leaves no room for the clearance.
            self.offset = point - self.point();
            self.range = (stop, stop);
        }
        self.t = stop;
    }

    fn slides(&self) -> bool {
        self.edge_length > 0.0
    }

    fn point(&self) -> DVec3 {
        self.start + self.direction * self.t
    }

    fn stepped(&self, share: f64) -> Self {
        Self { t: (self.t + share * self.step).clamp(self.range.0, self.range.1), ..*self }
    }

    fn best_between(&self, before: DVec3, after: DVec3) -> f64 {
        let [(t0, r0), (t1, r1)] = [before, after].map(|point| {
            let t = self.direction.dot(point - self.start);
            (t, point.distance(self.start + self.direction * t) + SOFTENING)
        });
        ((t0 * r1 + t1 * r0) / (r0 + r1)).clamp(self.range.0, self.range.1)
    }
}

/// The direction and length of the span between two rails.
fn span(from: &Rail, to: &Rail) -> (DVec3, f64) {
    let span = to.point() - from.point();
    let length = (span.length_squared() + SOFTENING * SOFTENING).sqrt();
    (span / length, length)
}

#[derive(Debug, Default)]
pub(super) struct Slide {
    rails: Vec<Rail>,
}

impl Slide {
    /// Sets every vertex's target. No bend's way there passes through a surface.
    pub fn aim(&mut self, vertices: &mut [Vertex], obstacles: &[Obstacle], region: &Bounds) {
        self.rails.clear();
        self.rails.extend(vertices.iter().map(|vertex| Rail::of(vertex, region)));
        for _ in 0..=RETRIES {
            self.solve();
            let mut blocked = false;
            for (vertex, rail) in vertices.iter_mut().zip(&mut self.rails) {
                vertex.target = rail.point() + rail.offset;
                if rail.slides()
                    && let Some(stop) = stop_short(obstacles, vertex.position, vertex.target)
                {
                    vertex.target = stop;
                    rail.stop_at(stop);
                    blocked = true;
                }
            }
            if !blocked {
                return;
            }
        }
    }

    /// After [`Self::aim`], if any bend strains at the end of its edge: aims as though the edges
    /// went on, which takes a whole coil over a seam at once, and unseats the bends that leave.
    pub fn aim_past_ends(&mut self, vertices: &mut [Vertex], obstacles: &[Obstacle]) -> bool {
        for index in 1..self.rails.len() - 1 {
            self.rails[index].leaving = self.strain(index);
        }
        if self.rails.iter().all(|rail| rail.leaving == 0.0) {
            return false;
        }
        for (vertex, rail) in vertices.iter().zip(&mut self.rails) {
            let ahead = vertex.position + rail.direction * rail.leaving * SLIP;
            if first_hit(obstacles, vertex.position, ahead).is_none() {
                rail.range = rail.open_range;
            }
        }
        self.solve();
        for (vertex, rail) in vertices.iter_mut().zip(&mut self.rails).filter(|(_, rail)| rail.slides()) {
            if rail.leaving > 0.0 {
                rail.t = rail.t.max(rail.edge_length + SLIP);
            } else if rail.leaving < 0.0 {
                rail.t = rail.t.min(-SLIP);
            }
            let goal = rail.point() + rail.offset;
            let share = first_hit(obstacles, vertex.position, goal).map_or(1.0, |hit| hit / 2.0);
            vertex.target = vertex.position.lerp(goal, share);
            if !(0.0..=rail.edge_length).contains(&rail.t) {
                vertex.detach();
            }
        }
        true
    }

    /// The way in which a bend would go on past the end of its edge, or 0.
    fn strain(&self, index: usize) -> f64 {
        let [before, rail, after] = [index - 1, index, index + 1].map(|i| &self.rails[i]);
        if !rail.slides() || rail.t.min(rail.edge_length - rail.t) > ARRIVED {
            return 0.0;
        }
        let side = (rail.t - rail.edge_length / 2.0).signum();
        let ((into, behind), (out, ahead)) = (span(before, rail), span(rail, after));
        let pulled = side * rail.direction.dot(out - into) > STRAIN;
        // Bends that meet at a vertex hold each other there, though the rope would slip over it.
        let met = behind.min(ahead) < 2.0 * ARRIVED;
        if pulled || met { side } else { 0.0 }
    }

    fn solve(&mut self) {
        let coupled = self.rails.windows(2).any(|pair| pair[0].slides() && pair[1].slides());
        for _ in 0..ITERATIONS {
            let moved = self.unfold_each();
            if !coupled || moved.max(self.newton_step()) < CONVERGED {
                return;
            }
        }
    }

    /// Returns the longest move.
    fn unfold_each(&mut self) -> f64 {
        let mut longest: f64 = 0.0;
        for i in 1..self.rails.len() - 1 {
            let t = self.rails[i].best_between(self.rails[i - 1].point(), self.rails[i + 1].point());
            longest = longest.max((t - self.rails[i].t).abs());
            self.rails[i].t = t;
        }
        longest
    }

    /// Returns the longest move.
    fn newton_step(&mut self) -> f64 {
        self.find_newton_direction();
        let longest = self.rails.iter().fold(0.0, |longest: f64, rail| longest.max(rail.step.abs()));
        let before = self.length_after(0.0);
        let mut shares = std::iter::successors(Some(1.0), |share| Some(share / 2.0))
            .take(STEP_HALVINGS)
            .take_while(|share| share * longest >= CONVERGED);
        let Some(share) = shares.find(|share| self.length_after(*share) < before) else {
            return 0.0;
        };
        for rail in &mut self.rails {
            *rail = rail.stepped(share);
        }
        share * longest
    }

    /// The Thomas algorithm. A bend that is pressed against a limit stays out of the system.
    fn find_newton_direction(&mut self) {
        let last = self.rails.len() - 1;
        for i in 1..last {
            let [before, rail, after] = [i - 1, i, i + 1].map(|i| self.rails[i]);
            let (into, out) = (span(&before, &rail), span(&rail, &after));
            let d = rail.direction;
            let stiffness = |(u, l): (DVec3, f64), other: DVec3| (d.dot(other) - u.dot(d) * u.dot(other)) / l;
            let pull = d.dot(out.0 - into.0);
            let room = if pull > 0.0 { rail.range.1 - rail.t } else { rail.t - rail.range.0 };
            let lower = -stiffness(into, before.direction);
            let pivot = stiffness(into, d) + stiffness(out, d) + REGULARISER - lower * before.upper;
            let scale = if room > SOFTENING && pivot > 0.0 { pivot.recip() } else { 0.0 };
            self.rails[i].upper = -stiffness(out, after.direction) * scale;
            self.rails[i].step = (pull - lower * before.step) * scale;
        }
        for i in (1..last).rev() {
            self.rails[i].step -= self.rails[i].upper * self.rails[i + 1].step;
        }
    }

    fn length_after(&self, share: f64) -> f64 {
        let length = |pair: &[Rail]| span(&pair[0].stepped(share), &pair[1].stepped(share)).1;
        self.rails.windows(2).map(length).sum()
    }
}

/// Where a bend has to stop, if a surface lies in its way.
fn stop_short(obstacles: &[Obstacle], from: DVec3, to: DVec3) -> Option<DVec3> {
    let (direction, distance) = (to - from).normalize_and_length();
    if distance < CONVERGED {
        return None;
    }
    let reach = distance + CLEARANCE;
    let free = first_hit(obstacles, from, from + direction * reach)? * reach - CLEARANCE;
    Some(from + direction * free.max(0.0))
}
