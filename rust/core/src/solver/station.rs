//! A corner of a rope's path during a tick: what it rides on, and where that takes it.

use glam::{DQuat, DVec3};

use super::data::SolverStation;
use super::predict::BodyMotion;
use super::system::Twist;
use crate::body::{Kind, Response, SolverBody, rounding_at};

/// What one rope may do to the body at one of its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Anchor,
    Dynamic,
    Character,
    Kinematic,
}

/// A corner of a path over the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StationMotion {
    pub role: Role,
    /// Only a body that can move.
    pub body: Option<usize>,
    /// Where it starts, and how it moves when forces do not move it.
    pub from: DVec3,
    pub travel: DVec3,
    /// From the centre of mass.
    pub lever: DVec3,
    /// The rope (m) that the leg to the next corner holds, however short it is.
    pub least_leg: f64,
}

impl StationMotion {
    #[inline(always)]
    pub fn new(
        station: &SolverStation,
        response: Response,
        body: Option<(&SolverBody, &BodyMotion)>,
        dt: f64,
    ) -> Self {
        let moved = |role, body, travel| Self {
            role,
            body,
            from: station.position - travel,
            travel,
            ..Self::default()
        };
        let Some((body, motion)) = body else { return moved(Role::Anchor, None, station.travel) };
        let unless_anchored = |role| if response == Response::Anchor { Role::Anchor } else { role };
        match body.kind {
            Kind::Static => moved(Role::Anchor, None, station.travel),
            Kind::Kinematic => moved(unless_anchored(Role::Kinematic), station.body, station.travel),
            Kind::Character => {
                let role = if response == Response::Share { Role::Kinematic } else { Role::Character };
                // Only the body's own move counts, so that turning the head adds no speed.
                moved(unless_anchored(role), station.body, motion.travel)
            }
            Kind::Dynamic => {
                let lever = station.position - body.position;
                // Rounding must not turn a tie at the centre into a lever.
                let has_lever = !station.pulls_at_centre
                    && lever.length_squared() > (4.0 * rounding_at(body.position)).powi(2);
                let (role, lever) =
                    (unless_anchored(Role::Dynamic), if has_lever { lever } else { DVec3::ZERO });
                let mut station =
                    Self { role, body: station.body, from: station.position, lever, ..Self::default() };
                if role == Role::Anchor {
                    station.travel = station.carried(motion.start, dt) - station.from;
                }
                station
            }
        }
    }

    /// The body whose velocity the force solver changes.
    pub fn driven(&self) -> Option<usize> {
        self.body.filter(|_| matches!(self.role, Role::Dynamic | Role::Character))
    }

    /// Where it ends the tick, before any shift.
    pub fn end(&self, motions: &[BodyMotion], dt: f64) -> DVec3 {
        self.driven().map_or(self.from + self.travel, |body| self.carried(motions[body].next, dt))
    }

    #[inline(always)]
    pub fn carried(&self, velocity: Twist, dt: f64) -> DVec3 {
        let moved = self.from + velocity.linear * dt;
        if self.lever == DVec3::ZERO {
            moved
        } else {
            moved + turned(self.lever, velocity.angular * dt) - self.lever
        }
    }
}

fn turned(lever: DVec3, turn: DVec3) -> DVec3 {
    DQuat::from_scaled_axis(turn) * lever
}
