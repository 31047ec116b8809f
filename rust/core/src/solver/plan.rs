//! Sorts out each rope before the solve: what its corners ride on, and so which stage it is for.

use glam::{DQuat, DVec3};

use super::predict::Motion;
use super::system::Twist;
use super::{Group, rounding_at};
use crate::body::{Kind, Response};
use crate::rope::Mode;
use crate::scene::path_length;

/// Contacts are reported a tick late, so they are asked for this long (ticks) and this far (m)
/// before a rope tightens.
const CONTACT_LEAD_TICKS: f64 = 4.0;
const CONTACT_LEAD: f64 = 0.05;
/// Below this `(k dt² + c dt)/m`, a rope's force hardly depends on where its bodies are going.
const SOFT: f64 = 0.25;
/// m. A rope with less slack than this counts as at full length.
pub(super) const TOUCHING: f64 = 1e-4;

/// What one rope may do to the body at one of its corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Anchor,
    Dynamic,
    /// A character in the air: a mass.
    Weight,
    /// A character on the floor: holds until its pull strength, then gives way.
    Walker,
    Kinematic,
}

/// A corner of a path over the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Knot {
    pub role: Role,
    /// Only a body that can move.
    pub body: Option<usize>,
    /// Where it starts, and how it moves when forces do not move it.
    pub from: DVec3,
    pub travel: DVec3,
    /// From the centre of mass.
    pub lever: DVec3,
}

impl Knot {
    /// The body whose velocity the force solver changes.
    pub fn driven(&self) -> Option<usize> {
        self.body.filter(|_| matches!(self.role, Role::Dynamic | Role::Weight))
    }

    /// Where it ends the tick, before any shift.
    pub fn end(&self, motions: &[Motion], dt: f64) -> DVec3 {
        self.driven().map_or(self.from + self.travel, |body| self.carried(motions[body].next, dt))
    }

    pub fn carried(&self, velocity: Twist, dt: f64) -> DVec3 {
        let moved = self.from + velocity.linear * dt;
        if self.lever == DVec3::ZERO {
            return moved;
        }
        moved + DQuat::from_scaled_axis(velocity.angular * dt) * self.lever - self.lever
    }
}

/// How the path's length grows as corner `index` moves: `∂ span / ∂ position`.
pub(super) fn gradient(count: usize, index: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let here = position(index);
    let away_from = |other: usize| (here - position(other)).normalize_or_zero();
    let before = if index > 0 { away_from(index - 1) } else { DVec3::ZERO };
    before + if index + 1 < count { away_from(index + 1) } else { DVec3::ZERO }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Class {
    /// It has a dynamic body, and pulls by its law.
    Forces,
    /// It holds a character in the air and no dynamic body, and does not stretch.
    Weights,
    /// It only shifts bodies.
    #[default]
    Moves,
    Snapped,
}

/// The roles that occur along a rope.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles {
    pub dynamic: bool,
    pub weight: bool,
    pub walker: bool,
    pub kinematic: bool,
}

/// A rope during the solve. Lengths are in m and forces in N.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub class: Class,
    pub roles: Roles,
    /// The path's length as the tick starts, and as it is predicted to end.
    pub span_before: f64,
    pub span_after: f64,
    /// How much the game has shortened it in a steady way since last tick, as a tween does.
    pub followed: f64,
    /// The winch's change of length, and the force with which it may reel in.
    pub reel: f64,
    pub reel_limit: f64,
    /// When the winch has a row of its own: the span at which the rope holds without it.
    pub held_span: Option<f64>,
    /// The tension at which a walker on it gives way.
    pub grip: f64,
    /// The forces of its two rows, and the largest sum of them so far.
    pub pulls: [f64; 2],
    pub peak: f64,
    /// The part of `span_after` that is not linear in the velocities.
    pub curve: f64,
    /// Its first row in the system, and how many it has.
    pub rows: (usize, usize),
    pub tension: f64,
}

impl Plan {
    pub fn pulls_by_force(&self) -> bool {
        matches!(self.class, Class::Forces | Class::Weights)
    }

    pub fn is_loaded(&self) -> bool {
        self.pulls != [0.0; 2]
    }

    pub fn walker_gives_way(&self) -> bool {
        self.pulls_by_force() && (self.pulls[0] + self.pulls[1]).abs() >= self.grip * (1.0 - 1e-6)
    }
}

impl Group<'_> {
    pub(super) fn knots(&self, link: usize) -> &[Knot] {
        &self.work.knots[self.scene.links[link].points.clone()]
    }

    pub(super) fn predicted_span(&self, link: usize) -> f64 {
        path_length(self.knots(link).iter().map(|knot| knot.end(&self.work.motions, self.dt)))
    }

    /// Whether the rope starts the tick at full length, or would end it there.
    pub(super) fn is_engaged(&self, link: usize) -> bool {
        let (plan, settings) = (&self.work.plans[link], &self.scene.links[link].rope.settings);
        let length = settings.max_length + plan.reel.min(0.0);
        settings.mode == Mode::Rod || plan.span_before.max(plan.span_after) > length - TOUCHING
    }

    pub(super) fn plan(&mut self, link: usize) {
        let points = self.scene.links[link].points.clone();
        for point in points.clone() {
            self.work.knots[point] = self.knot(point, self.scene.points[point].response);
        }
        if let Some(ground) = self.own_ground(link) {
            for point in points.clone().filter(|&point| self.scene.points[point].body == Some(ground)) {
                self.work.knots[point] = self.knot(point, Response::Anchor);
            }
        }
        let mut roles = Roles::default();
        for knot in &self.work.knots[points] {
            match knot.role {
                Role::Anchor => continue,
                Role::Dynamic => roles.dynamic = true,
                Role::Weight => roles.weight = true,
                Role::Walker => roles.walker = true,
                Role::Kinematic => roles.kinematic = true,
            }
            knot.body.inspect(|&body| self.work.motions[body].ties += 1.0);
        }
        let class = match roles {
            Roles { dynamic: true, .. } => Class::Forces,
            Roles { weight: true, kinematic: false, .. } => Class::Weights,
            _ => Class::Moves,
        };
        let span_before = path_length(self.knots(link).iter().map(|knot| knot.from));
        let span_after = self.predicted_span(link);
        let grip = if roles.walker { self.grip(link) } else { f64::INFINITY };
        let rounding = rounding_at(self.knots(link)[0].from);

        let rope = &mut self.scene.links[link].rope;
        let shortened = rope.history.length.map_or(0.0, |last| (last - rope.settings.max_length).max(0.0));
        let followed = shortened.min(std::mem::replace(&mut rope.history.shortened, shortened));
        rope.take_up_slack(span_before, 4.0 * rounding);
        let pulls = if class == Class::Moves { [0.0; 2] } else { rope.history.pulls };
        let has_winch = rope.winch.is_some();
        self.work.plans[link] =
            Plan { class, roles, span_before, span_after, followed, grip, pulls, ..Plan::default() };
        if has_winch {
            self.plan_winch(link);
        }
    }

    /// Tells the rope's dynamic bodies how closely they must be read next tick.
    pub(super) fn ask_for_detail(&mut self, link: usize) {
        let (plan, settings) = (&self.work.plans[link], &self.scene.links[link].rope.settings);
        if plan.class != Class::Forces {
            return;
        }
        let driven = self.knots(link).iter().filter_map(Knot::driven);
        let mobility: f64 =
            driven.map(|body| self.work.motions[body].ties / self.scene.bodies[body].mass).sum();
        let stiff = settings.inextensible
            || (settings.stiffness * self.dt + settings.damping) * self.dt * mobility > SOFT;
        let closing = (plan.span_after - plan.span_before).max(0.0) - plan.reel.min(0.0);
        let near = settings.max_length - plan.span_after < CONTACT_LEAD + CONTACT_LEAD_TICKS * closing
            || self.is_engaged(link);
        for knot in &self.work.knots[self.scene.links[link].points.clone()] {
            if let Some(body) = knot.driven() {
                let outcome = &mut self.scene.bodies[body].outcome;
                outcome.wants_contacts |= near && stiff;
                outcome.wants_detail |= near && (stiff || knot.lever != DVec3::ZERO);
            }
        }
    }

    fn knot(&self, index: usize, response: Response) -> Knot {
        let point = &self.scene.points[index];
        let moved = |role, body, travel| Knot {
            role,
            body,
            from: point.position - travel,
            travel,
            lever: DVec3::ZERO,
        };
        let Some(number) = point.body else { return moved(Role::Anchor, None, point.travel) };
        let body = &self.scene.bodies[number];
        let motion = &self.work.motions[number];
        let unless_anchored = |role| if response == Response::Anchor { Role::Anchor } else { role };
        match body.kind {
            Kind::Static => moved(Role::Anchor, None, point.travel),
            Kind::Kinematic => moved(unless_anchored(Role::Kinematic), point.body, point.travel),
            Kind::Character => {
                let role = match (response, motion.standing) {
                    (Response::Share, _) => Role::Kinematic,
                    (_, true) => Role::Walker,
                    (_, false) => Role::Weight,
                };
                // Only the body's own move counts, so that turning the head adds no speed.
                moved(unless_anchored(role), point.body, motion.travel)
            }
            Kind::Dynamic => {
                let lever = if point.pulls_at_centre { DVec3::ZERO } else { point.position - body.position };
                // Rounding must not turn a tie at the centre into a lever.
                let lever =
                    if lever.length() > 4.0 * rounding_at(body.position) { lever } else { DVec3::ZERO };
                let role = unless_anchored(Role::Dynamic);
                let mut knot =
                    Knot { role, body: point.body, from: point.position, travel: DVec3::ZERO, lever };
                if role == Role::Anchor {
                    knot.travel = knot.carried(motion.start, self.dt) - knot.from;
                }
                knot
            }
        }
    }

    /// Decides how much rope the winch tries to move.
    fn plan_winch(&mut self, link: usize) {
        let rope = &self.scene.links[link].rope;
        let (Some(winch), settings) = (rope.winch, &rope.settings) else { return };
        let plan = self.work.plans[link];
        let wanted = winch.wanted_change(settings, self.dt);
        let limit = winch.force_limit(settings);
        let spare = limit - rope.tension.abs();
        // A walker that gives way before the winch stalls is reeled in instead.
        let stalls_first = !plan.roles.walker || limit < plan.grip;
        let limited_by_its_row = plan.class == Class::Forces
            && settings.inextensible
            && settings.mode != Mode::Rod
            && stalls_first;
        let reel = if wanted >= 0.0 || limited_by_its_row {
            wanted
        } else if spare <= 0.0 || rope.history.jammed {
            0.0
        } else if plan.class == Class::Forces {
            // Take in the slack, what the load gives by itself, and half of what the spare force
            // would add by stretching the rope and speeding up the load.
            let coasting = self.knots(link).iter().map(|knot| match knot.driven() {
                Some(body) => knot.carried(self.work.motions[body].start, self.dt),
                None => knot.from + knot.travel,
            });
            let given = (settings.max_length.max(plan.span_before) - path_length(coasting)).max(0.0);
            let stretch = if settings.inextensible { 0.0 } else { settings.stiffness.recip() };
            wanted.max(-given - 0.5 * spare * (stretch + self.dt * self.dt / self.mass))
        } else {
            wanted
        };
        let plan = &mut self.work.plans[link];
        (plan.reel, plan.reel_limit) = (reel, limit);
        plan.held_span = (reel < 0.0 && limited_by_its_row).then_some(plan.span_before);
    }
}
