//! Draws one leash: its curve or simulation from the core, and a mesh for the renderer.

mod batch;
mod context;
mod counters;
mod effects;
mod instance;
mod material;
mod moment;
mod rope_mesh;
mod strip;
pub mod style;
mod support;
mod views;

use std::sync::atomic::Ordering;

use glam::{DAffine3, DVec3};
use godot::classes::ImmediateMesh;
use godot::prelude::*;

use leash_core::drawn::{
    DrawnRope, Line, Look, Route, SavedStrand, Scenery, Scratch, Shape, ShapeError, Straight,
};
use leash_core::solid::Bounds;
use leash_world::{Locate, NodeId, Rope};

pub use context::{DrawContext, force_drawing, is_drawing_forced};
use counters::LENT_MESHES;
pub use counters::statistics;
pub use effects::SnapEffects;
use leash_core::drawn::Level;
pub use moment::Moment;
use rope_mesh::{RopeMesh, Showing};
use support::Support;

use crate::engine::convert::{to_godot, transform_to_godot};
use crate::engine::tree::gravity;
use style::{LeashStyle, WatchedStyle};

/// One frame's news of a leash.
pub struct Frame<'a> {
    pub route: &'a Route,
    /// How far the frame is through the last tick: 1 without physics interpolation.
    pub blend: f64,
    pub owner: NodeId,
}

#[derive(Default)]
pub struct RopeDrawing {
    /// The world that it is seen in. None while it is hidden.
    pub scenario: Option<Rid>,
    /// After a snap, the route between the places where its two ends were last seen.
    parted: Option<Route>,
    style: WatchedStyle,
    rope: DrawnRope,
    mesh: RopeMesh,
    /// The route that `bounds` was traced on.
    route: Route,
    blend: f64,
    /// Whether the line has changed since, for a reason other than its route.
    changed: bool,
    /// Set while its mesh need only be moved.
    straight: Option<Straight>,
    /// None while there is nothing to draw.
    bounds: Option<Bounds>,
    /// How the mesh shows the present line. None when it is out of date.
    painted: Option<Showing>,
    level: Level,
    /// A script holds the mesh, so it is kept in full even when no camera sees it.
    lent: bool,
    supports: Vec<Support>,
}

impl RopeDrawing {
    pub fn style(&self) -> Option<Gd<LeashStyle>> {
        self.style.get()
    }

    fn radius(&self) -> f64 {
        self.style.settings.look.radius()
    }

    /// Returns the style before. Dropping that can run its script.
    #[must_use]
    pub fn set_style(&mut self, style: Option<Gd<LeashStyle>>) -> Option<Gd<LeashStyle>> {
        let before = self.style();
        if style != before {
            self.style.set(style);
        }
        before
    }

    fn follow_style(&mut self) {
        let before = self.style.settings.look;
        if self.style.refresh() {
            let look = self.style.settings.look;
            self.mesh.restyle(
                &self.style.settings,
                (look.segments, look.shape) != (before.segments, before.shape),
            );
            if look != before {
                self.rope.wake();
            }
            self.changed = true;
        }
    }

    /// Overwrites `route`. It has no corners when the rope is not to be drawn.
    pub fn read_route(&self, rope: &Rope, locate: &impl Locate, route: &mut Route) {
        match &self.parted {
            Some(parted) if rope.is_in_tree() => {
                // Each half follows its end for as long as that lasts.
                route.copy_from(parted);
                for (end, corner) in rope.path.ends.iter().zip(&mut route.corners) {
                    *corner = end.drawn_position(locate).unwrap_or(*corner);
                }
            }
            None if rope.is_in_tree() && !rope.is_disposed() => {
                self.read_whole_route(rope, rope.state.taut, locate, route)
            }
            _ => {
                route.corners.clear();
                route.guides.clear();
                route.slacks.clear();
            }
        }
    }

    pub fn read_whole_route(&self, rope: &Rope, taut: bool, locate: &impl Locate, route: &mut Route) {
        rope.write_route(taut, self.radius(), locate, route);
        route.gravity = gravity();
    }

    /// Whether the rope is simulated or snapped, and so needs [`Self::tick`].
    pub fn needs_ticks(&mut self, rope: &Rope) -> bool {
        self.follow_style();
        rope.path.hangs() || self.rope.needs_ticks(&self.style.settings.look)
    }

    /// Call inside the physics tick, with the route between the bodies as the physics has them.
    pub fn tick(&mut self, route: &Route, dt: f64, scenery: &mut Scenery, scratch: &mut Scratch) {
        if self.supports.iter().any(Support::has_moved) {
            self.rope.wake();
        }
        self.changed |= self.rope.is_moving();
        self.rope.tick(route, &self.style.settings.look, dt, scenery, scratch);
        self.changed |= self.rope.is_moving();
        if let Some(parted) = &mut self.parted
            && route.is_drawable()
        {
            parted.copy_from(route);
        }
        if !self.rope.supports().iter().eq(self.supports.iter().map(|support| &support.collider)) {
            self.supports.clear();
            self.supports.extend(self.rope.supports().iter().copied().map(Support::new));
        }
    }

    /// Whether [`Self::draw`] has any use. On a server it has none.
    pub fn needs_frames(&self, context: &DrawContext) -> bool {
        self.lent || context.has_audience()
    }

    pub fn draw(&mut self, context: &mut DrawContext, frame: &Frame) {
        self.follow_style();
        let traced = self.follow_route(frame, &mut context.line);
        let Some(bounds) = self.bounds else { return self.mesh.erase() };
        let Some(showing) = self.choose_showing(context, &bounds, frame.route.length) else {
            // A mesh that is still right stays, for the sake of its shadow and reflections.
            if self.painted.is_none_or(|painted| painted.scenario != self.scenario) {
                self.hide();
            }
            return;
        };
        if self.painted.replace(showing) == Some(showing) {
            return;
        }
        if let Some(straight) = self.straight {
            return self.mesh.paint_straight(context, &self.style.settings, &straight, showing, frame.owner);
        }
        if !traced {
            self.rope.trace(frame.route, &self.style.settings.look, frame.blend, &mut context.line);
        }
        if self.lent {
            self.mesh.check_mesh();
        }
        self.mesh.paint(context, &self.style.settings, &bounds, showing, frame.owner);
    }

    /// Brings `straight`, `bounds` and `painted` up to date. Tells whether that took writing `line`.
    fn follow_route(&mut self, frame: &Frame, line: &mut Line) -> bool {
        // A lent mesh and a batch have their vertices in world space.
        let movable = !self.lent && !self.style.settings.batched && !self.rope.is_snapped();
        let straight = Straight::of(frame.route).filter(|_| movable && self.radius() > 0.0);
        let changed = std::mem::take(&mut self.changed) || straight != self.straight;
        self.straight = straight;
        if let Some(straight) = straight {
            if changed {
                (self.bounds, self.painted) = (Some(straight.bounds(self.radius())), None);
            }
            return false;
        }
        let changed =
            changed || self.rope.is_moving() && self.blend != frame.blend || self.route != *frame.route;
        if changed {
            self.blend = frame.blend;
            self.route.copy_from(frame.route);
            self.rope.follow_origin(frame.route, &self.style.settings.look);
            self.rope.trace(frame.route, &self.style.settings.look, frame.blend, line);
            self.bounds = (line.radius > 0.0 && line.points.len() > 1).then(|| line.bounds());
            self.painted = None;
        }
        changed
    }

    /// None when nobody would see it. `length` is the rope's own, in m.
    fn choose_showing(&mut self, context: &DrawContext, bounds: &Bounds, length: f64) -> Option<Showing> {
        let (settings, scenario) = (&self.style.settings, self.scenario);
        if self.lent || is_drawing_forced() && scenario.is_some() {
            return Some(Showing { scenario, level: Level::Near, batched: settings.batched && !self.lent });
        }
        let pixels_per_metre = context.views.magnification(scenario?, bounds)?;
        let simulated = (settings.look.shape == Shape::Simulated).then_some(length);
        self.level = self.level.next(pixels_per_metre, &settings.look, simulated);
        Some(Showing { scenario, level: self.level, batched: settings.batched })
    }

    /// Takes the rope out of its world until the next [`Self::draw`].
    pub fn hide(&mut self) {
        self.mesh.hide();
        self.painted = None;
    }

    /// The rope's centre line on this route, whether or not it is being drawn.
    pub fn line(&mut self, route: &Route, blend: f64) -> Line {
        let mut line = Line::default();
        self.write_line(route, blend, &mut line);
        line
    }

    /// As [`Self::line`], without allocating.
    pub fn write_line(&mut self, route: &Route, blend: f64, line: &mut Line) {
        self.follow_style();
        self.rope.follow_origin(route, &self.style.settings.look);
        self.rope.trace(route, &self.style.settings.look, blend, line);
    }

    pub fn look(&mut self) -> &Look {
        self.follow_style();
        &self.style.settings.look
    }

    /// From the next [`Self::draw`] on, the mesh is kept up to date whoever is looking.
    pub fn lend_mesh(&mut self) -> Gd<ImmediateMesh> {
        if !std::mem::replace(&mut self.lent, true) {
            LENT_MESHES.fetch_add(1, Ordering::Relaxed);
            self.changed = true;
        }
        self.mesh.mesh()
    }

    /// What the style shows of a snap at `place`.
    pub fn snap_effects(&mut self, route: &Route, place: DVec3) -> SnapEffects {
        let line = self.line(route, 1.0);
        let basis = transform_at(&line, line.closest_ratio(place)).unwrap_or_default().basis;
        SnapEffects {
            scene: self.style.settings.snap_effect.clone(),
            sound: self.style.settings.snap_sound.clone(),
            place: Transform3D::new(basis, to_godot(place)),
        }
    }

    /// Parts the rope where it comes nearest to `place`.
    pub fn snap(&mut self, route: Route, place: DVec3) {
        self.rope.snap(&route, &self.style.settings.look, place);
        let corners = vec![route.corners[0], route.corners[route.corners.len() - 1]];
        self.parted = Some(Route { corners, guides: Vec::new(), slacks: Vec::new(), ..route });
        self.changed = true;
    }

    /// For a rope that nothing holds any more.
    pub fn let_fall(&mut self) {
        (self.parted, self.changed) = (self.rope.let_fall(&self.style.settings.look, gravity()), true);
    }

    /// `velocity` is in m/s.
    pub fn push(&mut self, place: DVec3, velocity: DVec3) {
        self.rope.push(place, velocity);
    }

    pub fn segments(&mut self) -> usize {
        self.follow_style();
        self.style.settings.look.segments
    }

    /// Whether it has snapped, and its halves can still be seen.
    pub fn is_fading(&self) -> bool {
        self.rope.is_snapped() && !self.rope.has_faded(&self.style.settings.look)
    }

    /// Forgets the simulated shape, after a teleport.
    pub fn reset(&mut self) {
        self.rope.reset();
        self.changed = true;
    }

    pub fn save_shape(&self) -> Vec<SavedStrand> {
        self.rope.save()
    }

    pub fn restore_shape(&mut self, shape: &[SavedStrand]) -> Result<(), ShapeError> {
        self.changed = true;
        self.rope.restore(shape)
    }
}

impl Drop for RopeDrawing {
    fn drop(&mut self) {
        LENT_MESHES.fetch_sub(self.lent.into(), Ordering::Relaxed);
    }
}

/// None for an empty line.
pub fn transform_at(line: &Line, ratio: f64) -> Option<Transform3D> {
    let (origin, basis) = line.sample(ratio)?;
    Some(transform_to_godot(DAffine3::from_mat3_translation(basis, origin)))
}
