//! A rope's centre line as it would be drawn now, whether or not anybody sees it.

use leash_core::drawn::{Line, Route};
use leash_world::{Rope, RopeId};

use super::{EngineHost, Runtime, with};
use crate::draw::{Moment, Outside, RopeDrawing};

/// Overwrites `route` with the rope's as it would be drawn now, and readies its drawing to trace that.
pub(super) fn prepare(
    rope: &Rope,
    drawing: &mut RopeDrawing,
    host: &EngineHost,
    outside: &mut Outside,
    route: &mut Route,
) {
    let moment = outside.moment;
    drawing.read_route(rope, &|node, record| host.pose_at(moment, node, record), route);
    drawing.settle(rope, route, false, outside);
}

pub fn of(id: RopeId) -> Option<Line> {
    with(|Runtime { world, host, drawings, spaces, clock, .. }| {
        let (rope, drawing) = (world.rope(id)?, drawings.get_mut(id)?);
        let (moment, mut route) = (Moment::now(), Route::default());
        prepare(rope, drawing, host, &mut clock.outside(spaces, moment), &mut route);
        Some(drawing.line(&route, moment.blend(rope)))
    })
}
