//! What a pulled or carried character runs into. Each surface is a row without friction.

use glam::DVec3;

use crate::solver::Group;
use crate::solver::system::{Row, Twist};
use crate::solver::tolerances::{FEET_COMPLIANCE, FITS};

/// m. A sweep looks this far beyond the move, and the row stops this far short of the surface.
const LOOK_AHEAD: f64 = 0.005;
const CLEARANCE: f64 = 0.002;
/// Two normals whose cosine is greater are of one surface.
const SAME_SURFACE: f64 = 0.999;

#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    pub normal: DVec3,
    /// The least speed (m/s) along the normal that stays clear of it.
    least_speed: f64,
    pub row: usize,
    pub pressed: bool,
}

impl Group<'_> {
    /// The velocity (m/s) of the part of its script's move that stands. One on the floor is moved on from
    /// where its script left it, which may be up a step. Any other is put back to where the tick began.
    pub(super) fn kept_velocity(&self, number: usize) -> DVec3 {
        let stance = &self.work.stances[number];
        if stance.floor.is_some() { stance.intent.moved / self.dt } else { DVec3::ZERO }
    }

    /// A move along a wall would not find it again.
    pub(super) fn find_last_surfaces(&mut self, number: usize) {
        for normal in self.data.characters[number].conduct.pressed.into_iter().flatten() {
            self.add_surface(number, DVec3::ZERO, -normal);
        }
    }

    /// Returns whether the solved move meets a surface that has no row yet.
    pub(super) fn find_surface(&mut self, number: usize) -> bool {
        let (character, stance) = (&self.data.characters[number], &self.work.stances[number]);
        let motion = (self.work.motions[character.body].next.linear - self.kept_velocity(number)) * self.dt;
        let is_moved = stance.pull != DVec3::ZERO || character.conduct.carried;
        is_moved && motion.length() > FITS && self.add_surface(number, motion, motion.normalize())
    }

    /// Looks along `motion`, and a little further in the direction `onward`.
    fn add_surface(&mut self, number: usize, motion: DVec3, onward: DVec3) -> bool {
        let (character, stance) = (&self.data.characters[number], &self.work.stances[number]);
        if stance.surfaces.is_full() || character.conduct.climb.is_some() {
            return false;
        }
        let (kept, floor) = (self.kept_velocity(number), stance.floor.unwrap_or_default());
        let (offset, reach) = (kept * self.dt - stance.intent.moved, motion + onward * LOOK_AHEAD);
        let ignored = stance.shoved.or(stance.ground);
        let Some(hit) = self.sweeper.sweep(character.body, offset, reach, ignored) else {
            self.work.stances[number].clear_move = ignored.is_none().then_some(motion);
            return false;
        };
        let mut known = stance.surfaces.iter().map(|surface| surface.normal).chain([floor]);
        if known.any(|normal| normal.dot(hit.normal) > SAME_SURFACE)
            || hit.body.is_some_and(|other| !self.bears(other, number))
        {
            return false;
        }
        let least_speed = (hit.travel.dot(hit.normal) + CLEARANCE).min(0.0) / self.dt + kept.dot(hit.normal);
        self.work.stances[number].surfaces.push(Surface {
            normal: hit.normal,
            least_speed,
            row: 0,
            pressed: false,
        });
        true
    }

    pub(super) fn push_surfaces(&mut self, number: usize) {
        let body = self.data.characters[number].body;
        for index in 0..self.work.stances[number].surfaces.len() {
            let Surface { normal, least_speed, .. } = self.work.stances[number].surfaces[index];
            self.work.stances[number].surfaces[index].row = self.work.system.rows.len();
            let terms = self.push_terms([(body, Twist::linear(-normal))]);
            let excess = least_speed - normal.dot(self.work.motions[body].free.linear);
            self.work.system.rows.push(Row {
                terms,
                excess,
                compliance: FEET_COMPLIANCE,
                upper: f64::INFINITY,
                ..Row::default()
            });
        }
    }

    /// Whether any character has a surface to be stopped by.
    pub(in crate::solver) fn has_surfaces(&self) -> bool {
        self.characters().any(|number| !self.work.stances[number].surfaces.is_empty())
    }
}
