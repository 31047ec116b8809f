use std::rc::Rc;

use glam::{DAffine3, DVec3, dvec3};
use leash_core::solid::{Obstacle, ObstacleId, Solid};
use leash_core::wrap::{Course, Wrap};

#[derive(Default)]
pub struct Scene {
    pub world: Vec<Obstacle>,
    pub wrap: Wrap,
    pub ends: [DVec3; 2],
}

impl Scene {
    /// Returns the collider, which is also its index.
    pub fn add(&mut self, solid: Solid, transform: DAffine3) -> usize {
        let id = ObstacleId { collider: self.world.len() as u64, shape: 0 };
        self.world.push(Obstacle::new(id, Rc::new(solid), transform).unwrap());
        self.world.len() - 1
    }

    pub fn add_at(&mut self, solid: Solid, position: DVec3) -> usize {
        self.add(solid, DAffine3::from_translation(position))
    }

    pub fn place(&mut self, index: usize, transform: DAffine3) {
        let old = &self.world[index];
        self.world[index] = Obstacle::new(old.id(), old.solid().clone(), transform).unwrap();
    }

    pub fn tie(&mut self, a: DVec3, b: DVec3) {
        self.ends = [a, b];
        self.tick();
    }

    pub fn tick(&mut self) {
        self.wrap.update(&Course { fixed: &self.ends, mask: 1, excluded: &[] }, &mut self.world);
    }

    pub fn step_to(&mut self, b: DVec3) {
        self.tie(self.ends[0], b);
    }

    pub fn walk_to(&mut self, b: DVec3) {
        let start = self.ends[1];
        let steps = (start.distance(b) / 0.05).ceil() as usize;
        for step in 1..=steps {
            self.step_to(start.lerp(b, step as f64 / steps as f64));
        }
    }

    pub fn bends(&self) -> usize {
        self.wrap.bends().count()
    }

    pub fn points(&self) -> Vec<DVec3> {
        let bends = self.wrap.bends().map(|bend| bend.position);
        [self.ends[0]].into_iter().chain(bends).chain([self.ends[1]]).collect()
    }

    pub fn length(&self) -> f64 {
        self.points().windows(2).map(|span| span[0].distance(span[1])).sum()
    }

    pub fn is_pierced(&self) -> bool {
        let crosses = |span: &[DVec3]| self.world.iter().any(|o| o.cast(span[0], span[1]).is_some());
        self.points().windows(2).any(crosses)
    }
}

pub fn on_circle(radius: f64, angle: f64, height: f64) -> DVec3 {
    dvec3(radius * angle.cos(), height, radius * angle.sin())
}

/// An upright prism as a trimesh, its sides cut into storeys as a modeller's often are.
pub fn prism(sides: usize, radius: f64, height: f64) -> Solid {
    const STOREYS: usize = 4;
    let corner = |side: usize, storey: usize| {
        let angle = std::f64::consts::TAU * (side % sides) as f64 / sides as f64;
        on_circle(radius, angle, height * (storey as f64 / STOREYS as f64 - 0.5))
    };
    let mut corners = Vec::new();
    for side in 0..sides {
        for storey in 0..STOREYS {
            let quad = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
            corners.extend(quad.map(|(across, up)| corner(side + across, storey + up)));
        }
        let top = DVec3::Y * height / 2.0;
        corners.extend([-top, corner(side + 1, 0), corner(side, 0)]);
        corners.extend([top, corner(side, STOREYS), corner(side + 1, STOREYS)]);
    }
    Solid::trimesh(&corners, false).unwrap()
}
