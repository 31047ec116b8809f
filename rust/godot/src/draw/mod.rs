//! Draws one leash: its curve or simulation from the core, and a mesh for the renderer.

mod batch;
mod context;
mod counters;
mod effects;
mod environs;
mod instance;
mod links;
mod material;
mod moment;
mod painting;
mod rope_mesh;
mod strip;
pub mod style;
mod support;
mod views;

use glam::{DAffine3, DVec3};
use godot::prelude::*;
use leash_core::drawn::{
    Bearing, DrawnRope, Frames, Line, Look, Route, SavedStrand, Scenery, Scratch, ShapeError,
};
use leash_world::{Locate, Rope};

pub use context::{DrawContext, force_drawing, is_drawing_forced};
pub use counters::statistics;
pub use effects::SnapEffects;
use environs::Environs;
pub use environs::Outside;
pub use moment::Moment;
pub use painting::Frame;
use painting::Picture;
use style::{LeashStyle, WatchedStyle};
use support::Support;

use crate::engine::convert::{to_godot, transform_to_godot};
use crate::engine::obstacles::Fixtures;

#[derive(Default)]
pub struct RopeDrawing {
    /// The world that it is seen in. None while it is hidden.
    pub scenario: Option<Rid>,
    /// After a snap, the route between the places where its two ends were last seen.
    parted: Option<Route>,
    style: WatchedStyle,
    rope: DrawnRope,
    environs: Environs,
    bearing: Bearing,
    picture: Picture,
    /// Whether the line has changed since it was last drawn, for a reason other than its route.
    changed: bool,
    supports: Vec<Support>,
    fixtures: Fixtures,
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

    #[inline(always)]
    fn follow_style(&mut self) {
        if self.style.is_stale() {
            self.restyle();
        }
    }

    fn restyle(&mut self) {
        let before = self.style.settings.look;
        self.style.refresh();
        let look = self.style.settings.look;
        self.picture
            .restyle(&self.style.settings, (look.segments, look.shape) != (before.segments, before.shape));
        if look.shape != before.shape {
            self.environs.look_soon();
        }
        if look != before {
            self.rope.wake();
        }
        self.changed = true;
    }

    /// Asks the CPU for what a tick or a frame reads through it.
    pub fn prefetch(&self, for_a_tick: bool) {
        self.rope.prefetch(for_a_tick);
        if for_a_tick { self.fixtures.prefetch() } else { self.picture.prefetch() }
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
        route.gravity = self.environs.gravity();
    }

    /// Whether the rope is simulated or snapped, and so needs [`Self::tick`].
    #[inline]
    pub fn needs_ticks(&mut self, rope: &Rope) -> bool {
        self.follow_style();
        rope.path.hangs() || self.rope.needs_ticks(&self.style.settings.look)
    }

    /// Whether a tick is to [`Self::settle`] it, since threaded physics took no query when it was drawn.
    pub fn awaits_look(&self) -> bool {
        self.environs.awaits_look
    }

    /// Brings the ground, gravity and wind of a rope that is drawn as a curve up to date.
    pub fn settle(&mut self, rope: &Rope, route: &mut Route, is_still: bool, outside: &mut Outside) {
        self.follow_style();
        self.environs.awaits_look = false;
        let look = &self.style.settings.look;
        if self.rope.is_curve(route, look) {
            self.changed |= self.environs.follow(&mut self.rope, look, rope, route, is_still, outside);
        }
    }

    /// Call inside the physics tick, with the route between the bodies as the physics has them.
    pub fn tick(
        &mut self,
        rope: &Rope,
        route: &mut Route,
        dt: f64,
        outside: &mut Outside,
        scratch: &mut Scratch,
    ) {
        if route.is_drawable() && (route.slack() > 0.0 || self.rope.is_snapped()) {
            let place = self.rope.middle().unwrap_or(route.corners[0]);
            self.environs.follow_gravity(rope, place, route, outside);
        }
        let surroundings = &mut outside.spaces.vicinity(rope.space, &mut self.fixtures, rope.node.0);
        let scenery = &mut Scenery { surroundings, mask: rope.collision_mask };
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

    /// Frames along this line of the rope's, which go on from the last that it had.
    pub fn frames(&mut self, line: &Line) -> Frames {
        let mut frames = Frames::default();
        frames.lay(line, &mut self.bearing);
        frames
    }

    pub fn end_scenes(&mut self) -> &[Option<Gd<PackedScene>>; 2] {
        self.follow_style();
        &self.style.settings.end_scenes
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
        (self.parted, self.changed) =
            (self.rope.let_fall(&self.style.settings.look, self.environs.gravity()), true);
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
        self.fixtures = Fixtures::default();
        self.environs.look_soon();
        (self.bearing, self.changed) = (Bearing::default(), true);
    }

    pub fn save_shape(&self) -> Vec<SavedStrand> {
        self.rope.save()
    }

    pub fn restore_shape(&mut self, shape: &[SavedStrand]) -> Result<(), ShapeError> {
        self.changed = true;
        self.rope.restore(shape)
    }
}

/// None for an empty line.
pub fn transform_at(line: &Line, ratio: f64) -> Option<Transform3D> {
    let (origin, basis) = line.sample(ratio)?;
    Some(transform_to_godot(DAffine3::from_mat3_translation(basis, origin)))
}
