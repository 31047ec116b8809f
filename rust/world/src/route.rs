//! What the drawn rope is told of a rope.

use glam::{DVec3, Vec3};
use leash_core::drawn::{Route, spread_turns};
use leash_core::polyline::path_length;
use leash_core::rope::Mode;

use crate::ids::{BodyId, NodeId};
use crate::path::{B, Station, Tie};
use crate::pose::Pose;
use crate::rope::Rope;

/// `is_taut()` lingers so that its signals do not chatter. Beyond this much slack, in m, the drawn
/// rope does not wait for it.
const VISIBLE_SLACK: f64 = 0.03;

/// Answers as [`Host::pose`](crate::Host::pose) does, or with where the node is drawn.
pub trait Locate: Fn(NodeId, BodyId) -> Option<Pose> {}

impl<F: Fn(NodeId, BodyId) -> Option<Pose>> Locate for F {}

impl Tie {
    fn located(&self, locate: &impl Locate) -> Option<DVec3> {
        Some(locate(self.node?, self.record)?.place(self.offset))
    }

    fn muzzle(&self, locate: &impl Locate) -> Option<DVec3> {
        Some(locate(self.drawn_at?, BodyId::default())?.place(Vec3::ZERO))
    }

    /// Where the drawn rope ends.
    pub fn drawn_position(&self, locate: &impl Locate) -> Option<DVec3> {
        self.muzzle(locate).or_else(|| self.located(locate))
    }
}

impl Rope {
    /// Overwrites all of `route` but its gravity, for a rope drawn with this radius (m). It has no
    /// corners while an end's node is away.
    pub fn write_route(&self, taut: bool, radius: f64, locate: &impl Locate, route: &mut Route) {
        route.corners.clear();
        route.guides.clear();
        route.slacks.clear();
        route.loose = self.path.ends.each_ref().map(|end| end.node.is_none());
        let mut is_whole = true;
        self.path.visit(|station| match station {
            Station::End(end) => match end.located(locate) {
                Some(point) => route.corners.push(point),
                None => is_whole &= end.node.is_none(),
            },
            Station::Guide(guide) => {
                if let Some(point) = guide.located(locate) {
                    route.guides.push(route.corners.len());
                    route.corners.push(point);
                }
            }
            Station::Bend(bend, collider) => route.corners.push(collider.map_or(bend.position, |collider| {
                collider.carry(bend, locate(collider.node, collider.body.unwrap_or_default()))
            })),
        });
        if !is_whole {
            route.corners.clear();
            return route.guides.clear();
        }
        let settings = &self.state.settings;
        route.length = settings.max_length;
        route.taut = settings.mode == Mode::Rod || taut && route.length - route.span() < VISIBLE_SLACK;
        route.is_heavy = settings.mass_per_length > 0.0 && !settings.pushes();
        (route.hangs, route.taut) = (self.path.hangs(), route.taut && !route.is_heavy);
        self.share_slack(route);
        self.lift_bends(radius, route);
        // A grapple pulls at the player's origin but is drawn to its muzzle, with the same slack.
        if let Some(muzzle) = self.path.ends[B].muzzle(locate)
            && let [.., before, last] = &mut route.corners[..]
        {
            route.length = (route.length + before.distance(muzzle) - before.distance(*last)).max(0.0);
            *last = muzzle;
        }
    }

    /// m that its ties moved in the last tick, on average.
    pub fn last_travel(&self) -> DVec3 {
        let sum: Vec3 = self.path.ties().map(|tie| tie.last_travel).sum();
        sum.as_dvec3() / self.path.ties().count().max(1) as f64
    }

    /// A divided rope knows how much of it is in each leg.
    fn share_slack(&self, route: &mut Route) {
        if self.path.spans.is_none() || route.guides.is_empty() {
            return;
        }
        let (distances, last) =
            (self.locate(&self.corners(&route.corners, |_| 0.0)), route.corners.len() - 1);
        let guides = route.guides.iter().map(|&corner| (corner, distances[corner]));
        let bounds: Vec<_> = [(0, 0.0)].into_iter().chain(guides).chain([(last, route.length)]).collect();
        route.slacks.extend(bounds.windows(2).map(|pair| {
            let slack =
                pair[1].1 - pair[0].1 - path_length(route.corners[pair[0].0..=pair[1].0].iter().copied());
            let is_taut = !route.is_heavy && slack < VISIBLE_SLACK && pair[0].0 != pair[1].0;
            if is_taut { 0.0 } else { slack.max(0.0) }
        }));
    }

    /// The load's path touches what it bends round, and a rope with a thickness lies on it.
    fn lift_bends(&self, radius: f64, route: &mut Route) {
        let bends = self.path.bends();
        if bends.is_empty() {
            return;
        }
        let before = route.span();
        let between_ends = 1..route.corners.len().saturating_sub(1);
        let on_bends = between_ends.filter(|corner| !route.guides.contains(corner)).zip(bends);
        if bends.len() > 1 {
            let mut edges = vec![[DVec3::ZERO; 2]; route.corners.len()];
            on_bends.clone().for_each(|(corner, bend)| edges[corner] = bend.edge);
            spread_turns(&mut route.corners, &edges, 2.0 * radius);
        }
        on_bends.for_each(|(corner, bend)| route.corners[corner] += bend.outward * radius);
        route.length += route.span() - before;
    }
}
