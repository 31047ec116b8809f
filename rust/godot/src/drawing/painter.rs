//! The drawing's two passes over all leashes: one in each physics tick, and one in each frame.

use glam::DVec3;
use godot::classes::RenderingServer;
use godot::prelude::*;
use leash_core::drawn::{Route, Scenery, Scratch};

use super::Frame;
use super::canvas::Canvas;
use super::routing::{Moment, read_route};
use crate::hub::{self, prefetch, signals};
use crate::obstacles::Spaces;
use crate::tether::{SharedTether, Tether};

const LAST_MOMENT: &str = "frame_pre_draw";

pub struct Painter {
    canvas: Canvas,
    route: Route,
    scratch: Scratch,
    /// Calls [`hub::paint`] just before the frame is rendered, while it is connected.
    at_last_moment: Callable,
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            canvas: Canvas::new(),
            route: Route::default(),
            scratch: Scratch::default(),
            at_last_moment: Callable::from_fn("leash_paint", |_| hub::paint()),
        }
    }
}

impl Painter {
    /// Moves the simulated and the snapped ropes, and frees those that have faded.
    pub fn tick(&mut self, tethers: &[SharedTether], dt: f64, spaces: &mut Spaces) {
        for (index, shared) in tethers.iter().enumerate() {
            let tether = &mut *shared.borrow_mut();
            if !tether.drawing.needs_ticks() || !(tether.processing || tether.drawing.is_fading()) {
                continue;
            }
            // Ropes that were made together are likely to be alike.
            tethers.get(index + 1).inspect(|next| prefetch::for_drawing(&next.borrow()));
            read_route(tether, Moment::PHYSICS, &mut self.route);
            let surroundings = spaces.obstacles(tether.space);
            let mut scenery = Scenery { surroundings, mask: tether.collision_mask };
            tether.drawing.tick(&self.route, dt, &mut scenery, &mut self.scratch);
            if tether.announced && !tether.drawing.is_fading() {
                tether.leash().into_iter().for_each(|mut leash| leash.queue_free());
            }
        }
    }

    /// With physics interpolation, the engine settles where nodes are drawn only after everything
    /// else in the frame. Tells whether painting has been put off until then.
    pub fn wait_for_interpolation(&mut self) -> bool {
        if self.canvas.is_headless() || !Moment::now().is_interpolated() {
            return false;
        }
        // Still waiting means that the last frame was not rendered, and nor may this one be.
        let waiting = self.canvas.server.is_connected(LAST_MOMENT, &self.at_last_moment);
        if !waiting {
            let once = godot::classes::object::ConnectFlags::ONE_SHOT;
            crate::connect::connect(&mut self.canvas.server, LAST_MOMENT, &self.at_last_moment, Some(once));
        }
        !waiting
    }

    pub fn paint(&mut self, tethers: &[SharedTether]) {
        let Some(tree) = hub::scene_tree().filter(|_| self.canvas.is_wanted()) else { return };
        let moment = Moment::now();
        self.canvas.begin_frame(&tree);
        for shared in prefetch::ahead(tethers, prefetch::for_drawing) {
            let tether = &mut *shared.borrow_mut();
            if tether.drawing.needs_frames(&self.canvas) {
                read_route(tether, moment, &mut self.route);
                let frame = Frame { route: &self.route, blend: moment.blend(tether), owner: tether.node };
                tether.drawing.draw(&mut self.canvas, &frame);
            }
        }
        self.canvas.end_frame();
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        if server.is_connected(LAST_MOMENT, &self.at_last_moment) {
            server.disconnect(LAST_MOMENT, &self.at_last_moment);
        }
    }
}

/// Parts the drawn rope at `place`, and queues the style's effects. Call before it is disposed.
pub fn show_snap(tether: &mut Tether, place: DVec3) {
    let mut route = Route::default();
    read_route(tether, Moment::PHYSICS, &mut route);
    if !route.is_drawable() || hub::in_editor() {
        return;
    }
    let effects = tether.drawing.snap(route, place);
    if let Some(parent) = tether.leash().and_then(|leash| leash.get_parent()) {
        signals::when_idle(move || effects.play(&parent));
    }
}
