//! Which ropes a ray may meet, judged without asking where any node is.

use glam::{DVec3, Vec3A};
use leash_core::drawn::{Look, Ray, Shape};
use leash_core::solid::Bounds;

use crate::ids::{RopeId, SpaceId};
use crate::path::{B, Station};
use crate::rope::Rope;

/// How far a station may be from where the last tick saw it: this many metres, for a kick, and this
/// many ticks of its travel.
const DRIFT: f64 = 0.5;
const DRIFT_TICKS: f64 = 2.0;
/// A drawn rope strays from its curve by up to this many widths, in a loop or round a corner.
const STRAY_WIDTHS: f64 = 6.0;
/// A simulated rope may be drawn longer than it is, by this factor.
const SIMULATED_STRETCH: f64 = 1.1;

/// A box round each rope. It is a plain list, since it is built about as often as it is searched.
#[derive(Debug, Default)]
pub struct Sighting {
    boxes: Vec<[Vec3A; 2]>,
    ropes: Vec<(RopeId, SpaceId)>,
}

impl Sighting {
    pub fn clear(&mut self) {
        self.boxes.clear();
        self.ropes.clear();
    }

    /// A rope that the last tick did not see, as in a pause, may be anywhere.
    pub fn add(&mut self, id: RopeId, rope: &Rope, look: &Look, is_paused: bool) {
        let bounds = likely_bounds(rope, look).filter(|_| !is_paused).unwrap_or(Bounds::EVERYWHERE);
        self.boxes.push([bounds.min.as_vec3a(), bounds.max.as_vec3a()]);
        self.ropes.push((id, rope.space));
    }

    /// Overwrites `found` with the ropes whose boxes the ray enters, and after how many metres,
    /// nearest first.
    pub fn along(&self, ray: &Ray, space: SpaceId, found: &mut Vec<(f64, RopeId)>) {
        // Finite, so that a ray in the plane of a face gives no NaN.
        let inverse = ray.heading.as_vec3a().recip().clamp(Vec3A::splat(-1e18), Vec3A::splat(1e18));
        let [low, high] = [ray.radius, -ray.radius].map(|radius| (ray.from + radius).as_vec3a());
        let length = Vec3A::splat(ray.length as f32);
        found.clear();
        let way = Bounds::at(ray.from).including(ray.from + ray.heading * ray.length).grown(ray.radius);
        let [least, most] = [way.min, way.max].map(|corner| corner.as_vec3a());
        let is_near = |(_, [min, max]): &(usize, &[Vec3A; 2])| (min.cmple(most) & max.cmpge(least)).all();
        for (index, &[min, max]) in self.boxes.iter().enumerate().filter(is_near) {
            let (one, other) = ((min - low) * inverse, (max - high) * inverse);
            let enters = one.min(other).max(Vec3A::ZERO).max_element();
            if one.max(other).min(length).cmpge(Vec3A::splat(enters)).all() && self.ropes[index].1 == space {
                found.push((enters.into(), self.ropes[index].0));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

/// None unless the last tick has left every station's place.
fn likely_bounds(rope: &Rope, look: &Look) -> Option<Bounds> {
    let mut is_known = rope.pulls() && !rope.is_replica() && rope.path.ends[B].drawn_at.is_none();
    let (mut bounds, mut last, mut span, mut speed) = (Bounds::EMPTY, None::<DVec3>, 0.0, 0.0_f32);
    rope.path.visit(|station| {
        let position = match station {
            Station::End(tie) | Station::Guide(tie) => {
                speed = speed.max(tie.speed());
                tie.last_position
            }
            Station::Bend(bend, _) => Some(bend.position),
        };
        let Some(position) = position else { return is_known = false };
        span += last.replace(position).map_or(0.0, |last| last.distance(position));
        bounds = bounds.including(position);
    });
    let drift = DRIFT + DRIFT_TICKS * f64::from(speed);
    let stretch = if look.shape == Shape::Simulated { SIMULATED_STRETCH } else { 1.0 };
    let (length, span) = (rope.state.settings.max_length * stretch, (span - 2.0 * drift).max(0.0));
    // Slack rope stays inside the ellipse that has its ends as foci.
    let bulge = 0.5 * (length * length - span * span).max(0.0).sqrt();
    let bulge = if look.shape == Shape::Sag { bulge.min(look.sag) } else { bulge };
    // Any span of a divided rope may have all its slack, or hang free.
    let bulge = if rope.path.spans.is_some() || rope.path.hangs() { length } else { bulge };
    is_known.then(|| bounds.grown(drift + bulge + STRAY_WIDTHS * look.width))
}
