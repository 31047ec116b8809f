//! Places on a rope by their distance: metres of unstretched rope from end A.

use glam::DVec3;
use leash_core::body::Response;
use leash_core::spans::Corner;

use super::RopeMut;
use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::rope::Rope;

/// m. A stretch with less slack passes a push on.
const TAUT_SLACK: f64 = 0.01;

/// An impulse (N·s) on a body, at a point in world space.
#[derive(Clone, Copy, Debug)]
pub struct Push {
    pub body: NodeId,
    pub point: DVec3,
    pub impulse: DVec3,
}

/// A corner of the path as it is now.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub corner: Corner,
    pub distance: f64,
    pub(crate) body: Option<BodyId>,
}

impl Rope {
    /// From A to B. A rope with a free end has them too.
    pub fn places(&self, host: &dyn Host) -> Vec<Place> {
        let (points, bodies): (Vec<_>, Vec<_>) = self.path.set_places(host).into_iter().unzip();
        let corners = self.corners(&points, |_| 0.0);
        let distances = self.locate(&corners);
        corners
            .into_iter()
            .zip(distances)
            .zip(bodies)
            .map(|((corner, distance), body)| Place { corner, distance, body })
            .collect()
    }
}

/// The places before and after a distance, and the share of the way between them. On a tail both are the last.
fn around(places: &[Place], distance: f64) -> Option<([usize; 2], f64)> {
    let last = places.len().checked_sub(1)?;
    let next = places.partition_point(|place| place.distance <= distance);
    // The last place itself belongs to the span before it, and not to a tail.
    let next = if distance <= places[last].distance { next.min(last) } else { next };
    let [from, to] = [next.saturating_sub(1), next.min(last)];
    let share = (distance - places[from].distance) / (places[to].distance - places[from].distance).max(1e-12);
    Some(([from, to], share.clamp(0.0, 1.0)))
}

impl RopeMut<'_> {
    /// m/s of the rope itself, slip included.
    pub fn velocity_at(&self, distance: f64) -> DVec3 {
        let places = self.places(self.host);
        let Some(([from, to], share)) = around(&places, distance) else { return DVec3::ZERO };
        let mut travels = Vec::new();
        self.path.visit(|station| travels.push(station.last_travel()));
        let velocity = |index: usize| {
            let own = places[index]
                .body
                .and_then(|body| self.host.velocity_at(body, places[index].corner.position));
            own.unwrap_or_else(|| travels[index] / self.world.dt.max(1e-9))
        };
        let tail = self.host.gravity() * (distance - places[from].distance);
        let way = (places[to].corner.position - places[from].corner.position)
            .normalize_or(tail.normalize_or_zero());
        let (blended, layout) = (velocity(from).lerp(velocity(to), share), self.layout());
        let is_taut = self.tension_at(distance) > 0.0 && from != to;
        let running = self.path.spans.as_ref().map_or(0.0, |spans| spans.speed_at(distance, layout));
        // Along itself, a taut rope goes as fast as its ends draw it through the corners.
        let drawn = |end: usize, next: usize| {
            velocity(end)
                .dot((places[next].corner.position - places[end].corner.position).normalize_or_zero())
        };
        if !is_taut || self.path.spans.is_some() {
            return blended + way * running;
        }
        let (last, reeling) = (places.len() - 1, self.state.winch.is_some());
        let ends = [drawn(0, 1), -drawn(last, last - 1)];
        let share = if reeling { f64::from(!layout.feeds_at_b) } else { distance / layout.length.max(1e-12) };
        // `way` is zero where two places coincide, which leaves the blend.
        blended + way * (ends[0] + share * (ends[1] - ends[0]) - blended.dot(way))
    }

    /// What an impulse (N·s) on the rope does to its bodies. None if the rope is slack there.
    pub fn share_impulse(&mut self, impulse: DVec3, distance: f64) -> Option<Vec<Push>> {
        let places = self.places(self.host);
        let (pair, share) = around(&places, distance).filter(|([from, to], _)| from != to && self.pulls())?;
        let [from, to] = pair.map(|index| places[index]);
        let (along, chord) = (to.corner.position - from.corner.position).normalize_and_length();
        if to.distance - from.distance - chord > TAUT_SLACK {
            return None;
        }
        self.wake_with_bodies();
        // A rope can pull the station behind the push, and cannot push the one ahead.
        let (pull, sideways) = (impulse.dot(along), impulse.reject_from_normalized(along));
        let parts = [
            (from, sideways * (1.0 - share) + along * pull.max(0.0)),
            (to, sideways * share + along * pull.min(0.0)),
        ];
        let pushes = parts.into_iter().filter_map(|(place, impulse)| {
            let body = &self.world.bodies[place.body?];
            let is_mine =
                self.net.as_ref().is_none_or(|net| self.host.peer_of(body.node) == Some(net.solve.me));
            (is_mine && body.settings.response != Response::Anchor).then_some(Push {
                body: body.node,
                point: place.corner.position,
                impulse,
            })
        });
        Some(pushes.collect())
    }
}
