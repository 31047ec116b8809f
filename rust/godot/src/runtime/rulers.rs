//! Finds places on a drawn rope by their distance, and keeps its shape through a grab or a cut.

use glam::DVec3;
use leash_core::drawn::{Line, Route, Ruler, SavedStrand};
use leash_world::{Host, Place, Rope, RopeId};

use super::{Runtime, edit, with};
use crate::draw::Moment;

/// How many places along a rope its velocity is read at.
const VELOCITY_SAMPLES: usize = 16;

/// A rope with a free end has a line here even if it is not drawn.
pub fn of(id: RopeId) -> Ruler {
    let measure = |Runtime { world, host, drawings, spaces, clock, .. }: &mut Runtime| {
        let (rope, drawing) = (world.rope(id)?, drawings.get_mut(id)?);
        let (moment, mut route) = (Moment::now(), Route::default());
        drawing.read_route(rope, &|node, record| host.pose_at(moment, node, record), &mut route);
        route.hangs |= route.dangles();
        // A new rope's tail is measured hanging straight, and not round whoever is about to grab it.
        if !route.dangles() {
            drawing.settle(rope, &mut route, false, &mut clock.outside(spaces, moment));
        }
        Some(along(drawing.line(&route, moment.blend(rope)), rope, host))
    };
    with(measure).unwrap_or_default()
}

/// For a line of the rope's that is at hand.
pub(super) fn along(line: Line, rope: &Rope, host: &dyn Host) -> Ruler {
    let ties = inner_ties(rope, host).map(|place| (place.corner.position, place.distance));
    Ruler::new(line, rope.state.settings.max_length, ties)
}

/// Its guides and grips.
fn inner_ties(rope: &Rope, host: &dyn Host) -> impl Iterator<Item = Place> {
    let places = if rope.path.guides().is_empty() { Vec::new() } else { rope.places(host) };
    places.into_iter().filter(|place| !place.corner.kind.is_bend() && !place.corner.kind.is_end())
}

/// Where a rope was and how it moved, before its ties changed.
pub struct Shape {
    ruler: Ruler,
    length: f64,
    velocities: Vec<DVec3>,
}

impl Shape {
    pub fn of(id: RopeId) -> Option<Self> {
        let ruler = of(id);
        edit(id, |rope| {
            let length = rope.state.settings.max_length;
            let velocities = (0..=VELOCITY_SAMPLES)
                .map(|index| rope.velocity_at(length * index as f64 / VELOCITY_SAMPLES as f64));
            Self { ruler, length, velocities: velocities.collect() }
        })
    }

    /// Starts a simulated rope from the part of this shape that begins at `offset` metres.
    pub fn give_to(&self, id: RopeId, offset: f64) {
        with(|Runtime { world, host, drawings, .. }| {
            let Some((rope, drawing)) = world.rope(id).zip(drawings.get_mut(id)) else { return };
            let inner = inner_ties(rope, host);
            let strands = self.strands(rope, inner.map(|place| place.distance), offset, drawing.segments());
            if strands.is_none_or(|strands| drawing.restore_shape(&strands).is_err()) {
                drawing.reset();
            }
        });
    }

    fn strands(
        &self,
        rope: &Rope,
        ties: impl Iterator<Item = f64>,
        offset: f64,
        segments: usize,
    ) -> Option<Vec<SavedStrand>> {
        let bounds: Vec<_> = [0.0].into_iter().chain(ties).chain([rope.state.settings.max_length]).collect();
        let strand = |pair: &[f64]| {
            let length = (pair[1] - pair[0]).max(0.0);
            let distances =
                (0..=segments).map(|index| offset + pair[0] + length * index as f64 / segments as f64);
            let velocity = |distance: f64| {
                let sample = (distance / self.length.max(1e-9) * VELOCITY_SAMPLES as f64).round() as usize;
                self.velocities[sample.min(VELOCITY_SAMPLES)]
            };
            let points =
                distances.clone().map(|distance| self.ruler.position_at(distance)).collect::<Option<_>>()?;
            Some(SavedStrand { points, velocities: distances.map(velocity).collect(), length })
        };
        bounds.windows(2).map(strand).collect()
    }
}
