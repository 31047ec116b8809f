//! Decides in each frame whether a rope is seen, how finely, and what of it must be written again.

use std::sync::atomic::Ordering;

use glam::DVec3;
use godot::classes::ImmediateMesh;
use godot::prelude::*;
use leash_core::drawn::{Level, Line, Route, Shape, Straight};
use leash_core::prefetch;
use leash_core::solid::Bounds;
use leash_world::{NodeId, Rope};

use super::counters::LENT_MESHES;
use super::links::Links;
use super::rope_mesh::{RopeMesh, Showing};
use super::style::StyleSettings;
use super::{DrawContext, Outside, RopeDrawing, is_drawing_forced};

/// One frame's news of a leash.
pub struct Frame<'a> {
    pub route: &'a mut Route,
    /// How far the frame is through the last tick: 1 without physics interpolation.
    pub blend: f64,
    pub owner: NodeId,
    /// None for the line of a hook in flight, which is always straight.
    pub rope: Option<&'a Rope>,
}

/// What the renderer holds of one rope, and what that was made from.
#[derive(Default)]
pub(super) struct Picture {
    mesh: RopeMesh,
    links: Option<Box<Links>>,
    /// The route that `bounds` is for.
    route: Route,
    blend: f64,
    /// The rope's own, in m.
    length: f64,
    /// The world's number for the route, while the rope sleeps.
    stillness: Option<u64>,
    /// Set while its mesh need only be moved.
    straight: Option<Straight>,
    /// None while there is nothing to draw.
    bounds: Option<Bounds>,
    /// How the present line is shown. None when that is out of date.
    painted: Option<Showing>,
    level: Level,
    /// A script holds the mesh, so it is kept in full even when no camera sees it.
    lent: bool,
}

impl Picture {
    /// With `shrink`, the mesh may get smaller.
    pub fn restyle(&mut self, settings: &StyleSettings, shrink: bool) {
        self.mesh.restyle(settings, shrink);
        self.links.take_if(|_| settings.links.is_none());
    }

    pub fn prefetch(&self) {
        if self.straight.is_none() {
            prefetch::value(&*self.route.corners);
            self.mesh.prefetch();
        }
    }

    fn hide_links(&mut self) {
        self.links.iter_mut().for_each(|links| links.hide());
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        LENT_MESHES.fetch_sub(self.lent.into(), Ordering::Relaxed);
    }
}

impl RopeDrawing {
    /// Whether [`Self::draw`] has any use. On a server it has none.
    pub fn needs_frames(&self, context: &DrawContext) -> bool {
        self.picture.lent || context.has_audience()
    }

    /// Whether [`Self::draw`] would change nothing. If it might, that must follow. `stillness` is as
    /// [the world](leash_world::World::stillness) has it, and `now` as [`Outside`] does.
    #[inline]
    pub fn is_up_to_date(&mut self, stillness: Option<u64>, context: &DrawContext, now: f64) -> bool {
        if std::mem::replace(&mut self.picture.stillness, stillness) != stillness || stillness.is_none() {
            return false;
        }
        self.follow_style();
        let may_sway = || {
            self.rope.is_moving()
                || self.rope.ground.is_moving()
                || self.style.settings.look.wind != DVec3::ZERO
                || self.environs.is_look_due(now)
        };
        let Some(bounds) = self.picture.bounds else { return false };
        if self.changed || self.picture.straight.is_none() && may_sway() {
            return false;
        }
        match self.choose_showing(context, &bounds) {
            None => self.picture.painted.is_none_or(|painted| painted.scenario == self.scenario),
            showing => self.picture.painted == showing,
        }
    }

    pub fn draw(&mut self, context: &mut DrawContext, frame: &mut Frame, outside: &mut Outside) {
        self.follow_style();
        frame.rope.inspect(|rope| self.environs.follow_mask(rope));
        self.picture.length = frame.route.length;
        let traced = self.follow_route(frame, &mut context.line);
        let Some(bounds) = self.picture.bounds else {
            self.picture.hide_links();
            return self.picture.mesh.erase();
        };
        let Some(showing) = self.choose_showing(context, &bounds) else {
            // A mesh that is still right stays, for the sake of its shadow and reflections.
            if self.picture.painted.is_none_or(|painted| painted.scenario != self.scenario) {
                self.hide();
            }
            return;
        };
        if let Some(rope) = frame.rope.filter(|_| self.picture.straight.is_none()) {
            self.settle(rope, frame.route, self.picture.painted.is_some(), outside);
            if std::mem::take(&mut self.changed) {
                (self.picture.painted, self.picture.route.gravity) = (None, frame.route.gravity);
            }
        }
        if self.picture.painted.replace(showing) == Some(showing) {
            return;
        }
        let (settings, picture) = (&self.style.settings, &mut self.picture);
        let straight = picture.straight.filter(|_| showing.lens.is_none());
        if !traced && (straight.is_none() || settings.links.is_some()) {
            self.rope.trace(frame.route, &settings.look, frame.blend, &mut context.line);
        }
        match settings.links.as_ref().zip(showing.scenario) {
            Some((links, scenario)) => {
                let own = picture
                    .links
                    .get_or_insert_with(|| Box::new(Links::new(&mut context.server, frame.owner)));
                own.paint(context, settings, links, &mut self.bearing, scenario);
            }
            None => picture.hide_links(),
        }
        if !settings.has_tube {
            picture.mesh.erase();
        } else if let Some(straight) = straight {
            picture.mesh.paint_straight(context, settings, &straight, showing, frame.owner);
        } else {
            if picture.lent {
                picture.mesh.check_mesh();
            }
            picture.mesh.paint(context, settings, showing, frame.owner);
        }
    }

    /// Brings `straight`, `bounds` and `painted` up to date. Tells whether that took writing `line`.
    fn follow_route(&mut self, frame: &Frame, line: &mut Line) -> bool {
        let (settings, picture) = (&self.style.settings, &mut self.picture);
        let (look, route) = (&settings.look, &*frame.route);
        // A lent mesh and a batch have their vertices in world space.
        let movable = !picture.lent && !settings.batched && !self.rope.is_snapped();
        let straight = Straight::of(route).filter(|_| movable);
        let changed = std::mem::take(&mut self.changed) || straight != picture.straight;
        picture.straight = straight;
        let moves = || self.rope.is_moving() && picture.blend != frame.blend || picture.route != *route;
        if !changed && (straight.is_some() || !moves()) {
            return false;
        }
        let mut traced = false;
        let bounds = straight.map(|straight| straight.bounds(look.radius())).or_else(|| {
            picture.blend = frame.blend;
            picture.route.copy_from(route);
            // A curve is traced only once it is known to be seen, and what it rests on is known too.
            let reach = self.rope.reach(route, look).filter(|_| self.rope.is_curve(route, look));
            reach.map(|reach| reach.bounds()).or_else(|| {
                self.rope.follow_origin(route, look);
                self.rope.trace(route, look, frame.blend, line);
                traced = true;
                (line.points.len() > 1).then(|| line.bounds())
            })
        });
        let margin =
            settings.links.as_ref().map(|links| links.mesh.reach).or(settings.has_tube.then_some(0.0));
        (picture.bounds, picture.painted) =
            (bounds.zip(margin).map(|(bounds, margin)| bounds.grown(margin)), None);
        traced
    }

    /// None when nobody would see it.
    fn choose_showing(&mut self, context: &DrawContext, bounds: &Bounds) -> Option<Showing> {
        let (settings, picture, scenario) = (&self.style.settings, &mut self.picture, self.scenario);
        picture.level = if picture.lent || is_drawing_forced() && scenario.is_some() {
            Level::Near
        } else {
            let simulated = (settings.look.shape == Shape::Simulated).then_some(picture.length);
            picture.level.next(context.views.magnification(scenario?, bounds)?, &settings.look, simulated)
        };
        let lens = scenario
            .filter(|_| settings.min_pixel_width > 0.0 && settings.has_tube)
            .and_then(|scenario| context.views.nearest_lens(scenario, settings.rendering.layers, bounds))
            .filter(|lens| {
                lens.widest(bounds, settings.min_pixel_width, picture.level.detail()) > settings.look.width
            });
        let batched = settings.batched && !picture.lent;
        Some(Showing { scenario, level: picture.level, batched, lens, is_lent: picture.lent })
    }

    /// Takes the rope out of its world until the next [`Self::draw`].
    pub fn hide(&mut self) {
        self.picture.mesh.hide();
        self.picture.hide_links();
        self.picture.painted = None;
    }

    /// From the next [`Self::draw`] on, the mesh is kept up to date whoever is looking.
    pub fn lend_mesh(&mut self) -> Gd<ImmediateMesh> {
        if !std::mem::replace(&mut self.picture.lent, true) {
            LENT_MESHES.fetch_add(1, Ordering::Relaxed);
            self.changed = true;
        }
        self.picture.mesh.mesh()
    }
}
