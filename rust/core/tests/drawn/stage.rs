//! One rope among obstacles.

use std::rc::Rc;

use glam::{DAffine3, DVec3};
use leash_core::drawn::{DrawnRope, Line, Look, Route, Scenery, Scratch, Shape};
use leash_core::solid::{Obstacle, ObstacleId, Solid};

pub struct Stage {
    pub rope: DrawnRope,
    pub route: Route,
    pub look: Look,
    pub world: Vec<Obstacle>,
    pub dt: f64,
    scratch: Scratch,
}

impl Stage {
    pub fn new(shape: Shape, a: DVec3, b: DVec3, length: f64) -> Self {
        Self {
            rope: DrawnRope::default(),
            route: Route::between(a, b, length),
            look: Look { shape, ..Look::default() },
            world: Vec::new(),
            dt: 1.0 / 60.0,
            scratch: Scratch::default(),
        }
    }

    pub fn simulated(a: DVec3, b: DVec3, length: f64) -> Self {
        Self::new(Shape::Simulated, a, b, length)
    }

    pub fn with(mut self, solid: Solid, centre: DVec3) -> Self {
        let id = ObstacleId { collider: self.world.len() as u64, shape: 0 };
        self.world.extend(Obstacle::new(id, Rc::new(solid), DAffine3::from_translation(centre)));
        self
    }

    /// Its top is at y = 0.
    pub fn with_floor(self) -> Self {
        self.with(Solid::cuboid(DVec3::new(2000.0, 0.5, 50.0)), DVec3::new(0.0, -0.5, 0.0))
    }

    pub fn shift_obstacle(&mut self, index: usize, by: DVec3) {
        let old = &self.world[index];
        let moved = DAffine3::from_translation(by) * *old.transform();
        self.world[index] = Obstacle::new(old.id(), old.solid().clone(), moved).unwrap();
    }

    pub fn tick(&mut self) {
        let mut scenery = Scenery { surroundings: &mut self.world, mask: 1 };
        self.rope.tick(&self.route, &self.look, self.dt, &mut scenery, &mut self.scratch);
    }

    pub fn run(&mut self, seconds: f64) {
        (0..self.ticks_in(seconds)).for_each(|_| self.tick());
    }

    pub fn ticks_in(&self, seconds: f64) -> usize {
        (seconds / self.dt).round() as usize
    }

    pub fn line(&self) -> Line {
        let mut line = Line::default();
        self.rope.trace(&self.route, &self.look, 1.0, &mut line);
        line
    }

    pub fn lowest(&self) -> f64 {
        self.line().points.iter().map(|point| point.y).fold(f64::INFINITY, f64::min)
    }

    /// The least distance from any place on the rope to an obstacle.
    pub fn clearance(&self, obstacle: usize) -> f64 {
        let line = self.line();
        let places = (0..=1000).map(|step| line.sample(f64::from(step) / 1000.0).unwrap().0);
        let nearest = places.filter_map(|place| self.world[obstacle].proximity(place, 1.0));
        nearest.map(|near| near.distance).fold(f64::INFINITY, f64::min)
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "got {actual}, expected {expected} ± {tolerance}");
}
