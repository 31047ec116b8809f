//! The drawing's two passes over all ropes: one in each physics tick, and one in each frame.

use glam::DVec3;
use godot::classes::RenderingServer;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use leash_core::drawn::{Route, Scratch};
use leash_core::prefetch;
use leash_world::{Host, Need, RopeId};
use slotmap::SecondaryMap;

use super::{Runtime, fittings, signals, with};
use crate::draw::{DrawContext, Frame, Moment, RopeDrawing};
use crate::engine::connect::connect;
use crate::engine::node_ref::alive;
use crate::engine::{claims, tree};

const LAST_MOMENT: &str = "frame_pre_draw";

pub(super) struct Renderer {
    context: DrawContext,
    route: Route,
    scratch: Scratch,
    /// Calls [`show`] just before the frame is rendered, while it is connected.
    at_last_moment: Callable,
}

impl Default for Renderer {
    fn default() -> Self {
        Self {
            context: DrawContext::new(),
            route: Route::default(),
            scratch: Scratch::default(),
            at_last_moment: Callable::from_fn("leash_paint", |_| show()),
        }
    }
}

impl Renderer {
    /// With physics interpolation, the engine settles where nodes are drawn only after everything
    /// else in the frame. Tells whether painting has been put off until then.
    fn wait_for_interpolation(&mut self) -> bool {
        if self.context.is_headless() || !Moment::now().is_interpolated() {
            return false;
        }
        // Still waiting means that the last frame was not rendered, and nor may this one be.
        let waiting = self.context.server.is_connected(LAST_MOMENT, &self.at_last_moment);
        if !waiting {
            connect(
                &mut self.context.server,
                LAST_MOMENT,
                &self.at_last_moment,
                Some(ConnectFlags::ONE_SHOT),
            );
        }
        !waiting
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        if server.is_connected(LAST_MOMENT, &self.at_last_moment) {
            server.disconnect(LAST_MOMENT, &self.at_last_moment);
        }
    }
}

/// Moves the simulated and the snapped ropes, and frees those that have faded.
pub fn simulate(dt: f64, is_paused: bool) {
    with(|Runtime { world, host, spaces, drawings, renderer, clock, .. }| {
        let Renderer { route, scratch, .. } = renderer.get_or_insert_default();
        let locate = |node, record| host.pose_at(Moment::PHYSICS, node, record);
        clock.advance(if is_paused { 0.0 } else { dt });
        let outside = &mut clock.outside(spaces, Moment::PHYSICS);
        let ids = world.active_ids();
        for (index, &id) in ids.iter().enumerate() {
            let Some(rope) = world.rope(id).filter(|rope| rope.is_in_tree()) else { continue };
            let drawing = &mut drawings[id];
            if drawing.awaits_look() {
                drawing.read_route(rope, &locate, route);
                drawing.settle(rope, route, false, outside);
            }
            let runs =
                |is_fading| if is_paused { host.is_running(rope.node) } else { rope.processing || is_fading };
            if !drawing.needs_ticks(rope) || !runs(drawing.is_fading()) {
                continue;
            }
            world.look_ahead(index, host, Need::Pose);
            drawing.read_route(rope, &locate, route);
            drawing.tick(rope, route, dt, outside, scratch);
            if rope.announced && !drawing.is_fading() {
                alive::<Node>(rope.node).into_iter().for_each(|mut leash| leash.queue_free());
            }
            look_ahead(&ids[index..], drawings, true);
        }
    });
}

/// Prefetches the drawings that follow the first of `ids`.
fn look_ahead(ids: &[RopeId], drawings: &SecondaryMap<RopeId, RopeDrawing>, for_a_tick: bool) {
    let drawing = |ahead: usize| drawings.get(*ids.get(ahead)?);
    drawing(2).into_iter().for_each(prefetch::value);
    drawing(1).inspect(|drawing| drawing.prefetch(for_a_tick));
}

/// Draws every rope from its ends as they will be rendered.
pub fn draw() {
    let waits = with(|runtime| {
        runtime.world.prune();
        runtime.renderer.get_or_insert_default().wait_for_interpolation()
    });
    if !waits {
        show();
    }
}

fn show() {
    let _hold = claims::begin_work();
    with(paint);
    fittings::update();
}

fn paint(Runtime { world, host, drawings, shots, renderer, spaces, clock, .. }: &mut Runtime) {
    let Renderer { context, route, .. } = renderer.get_or_insert_default();
    let Some(tree) = tree::scene_tree().filter(|_| context.is_wanted()) else { return };
    let moment = Moment::now();
    let outside = &mut clock.outside(spaces, moment);
    let locate = |node, record| host.pose_at(moment, node, record);
    let place = |node, record, local| host.tied_place_at(moment, node, record, local);
    context.begin_frame(&tree);
    let ids = world.active_ids();
    for (index, &id) in ids.iter().enumerate() {
        let Some(drawing) = drawings.get_mut(id).filter(|drawing| drawing.needs_frames(context)) else {
            continue;
        };
        if drawing.is_up_to_date(world.stillness(id, place), context, outside.now) {
            continue;
        }
        let Some(rope) = world.rope(id).filter(|rope| rope.is_in_tree()) else { continue };
        world.look_ahead(index, host, Need::Pose);
        drawing.read_route(rope, &locate, route);
        let frame = &mut Frame { route, blend: moment.blend(rope), owner: rope.node, rope: Some(rope) };
        drawing.draw(context, frame, outside);
        look_ahead(&ids[index..], drawings, false);
    }
    for (&owner, shot) in shots {
        if shot.drawing.needs_frames(context) {
            let route = &mut shot.route(host, moment);
            shot.drawing.draw(context, &mut Frame { route, blend: 1.0, owner, rope: None }, outside);
        }
    }
    context.end_frame();
}

/// Queues the style's effects at `place`. A rope that does not dangle is drawn as parting there.
pub(super) fn show_snap(id: RopeId, place: DVec3, was_taut: bool) {
    let effects = with(|Runtime { world, host, drawings, .. }| {
        let (rope, drawing) = (world.rope(id).filter(|rope| rope.is_in_tree())?, drawings.get_mut(id)?);
        let locate = |node, record| host.pose_at(Moment::PHYSICS, node, record);
        let mut route = Route::default();
        drawing.read_whole_route(rope, was_taut, &locate, &mut route);
        let effects =
            (route.is_drawable() && !world.is_editor).then(|| drawing.snap_effects(&route, place))?;
        if rope.is_disposed() {
            drawing.snap(route, place);
        }
        Some((effects, alive::<Node>(rope.node)?.get_parent()?))
    });
    if let Some((effects, parent)) = effects {
        signals::when_idle(move || effects.play(&parent));
    }
}
