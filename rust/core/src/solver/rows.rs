//! Writes a group's rows: each rope's law and its resistance to being turned, and then its bodies' other rows.

use std::ops::Range;

use glam::DVec3;

use super::Group;
use super::forces::Fallback;
use super::law::{self, Load};
use super::predict::BodyMotion;
use super::station::StationMotion;
use super::system::{Row, Term, Twist};
use super::tolerances::{RESOLVED_STIFFNESS, SHORTEST_SPAN};

/// A stiffness row gives `λ = K dt² (inertia · Δv + drag · v₁)`.
#[derive(Clone, Copy)]
struct Blend {
    inertia: f64,
    drag: f64,
}

const SIDEWAYS: Blend = Blend { inertia: 0.5, drag: 0.02 };
const TURNING: Blend = Blend { inertia: 0.25, drag: 1.0 };
const IMPLICIT: Blend = Blend { inertia: 0.0, drag: 1.0 };

/// A direction in which a rope's tension resists motion with `stiffness` (N/m or N·m/rad).
struct Spring {
    /// Each driven body with the direction on it.
    parts: [Option<(usize, Twist)>; 2],
    /// The speed along it of corners that forces do not move.
    fixed_speed: f64,
    stiffness: f64,
    blend: Blend,
}

impl Group<'_> {
    /// Returns whether any row depends on the forces of the pass before.
    pub(super) fn build_rows(&mut self, fallback: Fallback, separation: f64) -> bool {
        self.work.system.clear(self.bodies.len());
        self.work.system.has_plain_masses = !self.has_characters;
        let mut sensitive = false;
        let (mut next_pair, calm) = (0, fallback != Fallback::Exact);
        for &rope in self.ropes {
            if !self.work.plans[rope].pulls_by_force() {
                continue;
            }
            self.push_law_rows(rope, separation);
            self.push_stop_rows(rope);
            let law_rows = self.work.system.rows.len();
            self.push_weight_rows(rope);
            self.push_stiffness_rows(rope, fallback);
            sensitive |= self.work.system.rows.len() > law_rows || self.is_heavy(rope);
            // A body's pairs follow its first rope, which keeps the matrix narrow.
            let slots = self
                .stations(rope)
                .iter()
                .filter_map(StationMotion::driven)
                .map(|body| self.work.motions[body].slot);
            next_pair = self.push_pairs(next_pair, slots.max().unwrap_or(0), calm);
        }
        self.push_pairs(next_pair, usize::MAX, calm);
        self.push_slip_rows();
        self.push_character_rows();
        sensitive
    }

    /// Whether the newest tensions call for stiffness rows. Those it tries carry no impulse.
    pub(super) fn needs_stiffness_rows(&mut self, fallback: Fallback) -> bool {
        let rows = self.work.system.rows.len();
        for &rope in self.ropes {
            if self.work.plans[rope].pulls_by_force() {
                self.push_stiffness_rows(rope, fallback);
            }
        }
        self.work.system.rows.len() > rows
    }

    pub(super) fn push_terms(&mut self, parts: impl IntoIterator<Item = (usize, Twist)>) -> Range<usize> {
        let first = self.work.system.terms.len();
        for (body, direction) in parts {
            let term = Term {
                slot: self.work.motions[body].slot,
                direction,
                response: self.response(body, direction),
            };
            self.work.system.terms.push(term);
        }
        first..self.work.system.terms.len()
    }

    pub(super) fn load(&self, separation: f64, crowded_mobility: f64) -> Load {
        Load { dt: self.dt, mass: self.mass, driving: self.driving, separation, crowded_mobility }
    }

    fn push_law_rows(&mut self, rope: usize, separation: f64) {
        if let Some(pin) = self.work.plans[rope].pin {
            return self.push_pin_rows(rope, pin, separation);
        }
        let first_term = self.work.system.terms.len();
        let mut crowded_mobility = 0.0;
        for index in 0..self.stations(rope).len() {
            let stations = self.stations(rope);
            let Some(body) = stations[index].driven() else { continue };
            // A row has one term for each body, however many corners that carries.
            if stations[..index].iter().rev().any(|station| station.driven() == Some(body)) {
                continue;
            }
            let carried = (index..stations.len()).filter(|&corner| stations[corner].driven() == Some(body));
            let direction = carried.fold(Twist::default(), |sum, corner| {
                sum + Twist::at(stations[corner].lever, self.outward(rope, corner, |leg| !leg.is_stopped))
            });
            let term = self.push_terms([(body, direction)]);
            if !self.stance(body).is_some_and(|stance| stance.footed && !stance.gives_way) {
                crowded_mobility += self.work.motions[body].ties * self.work.system.mobility(term);
            }
        }
        let mobility = self.work.system.mobility(first_term..self.work.system.terms.len());
        let slips =
            self.push_terms(self.data.slips_of(rope).map(|(body, sign)| (body, Twist::along_x(sign))));
        crowded_mobility += self.work.system.mobility(slips);
        self.push_slips(rope);
        let terms = first_term..self.work.system.terms.len();
        let free_length = self.free_length(rope);
        let engaged = self.is_engaged(rope);
        let load = self.load(separation, crowded_mobility);
        let laws = match self.hang(rope, mobility) {
            Some(tangent) => {
                law::heavy(&self.data.ropes[rope].state.settings, &self.work.plans[rope], tangent, load)
            }
            None => law::rows(&self.data.ropes[rope].state.settings, &mut self.work.plans[rope], load),
        };
        let (dt, plan) = (self.dt, &mut self.work.plans[rope]);
        plan.rows = (self.work.system.rows.len(), if laws[1].most > 0.0 { 2 } else { 1 });
        // A chain that tightens all at once would otherwise be found one link a round. A rope that a pass
        // has found slack would cost each later one the same rounds again.
        let may_tighten = engaged && plan.peak == 0.0 && !std::mem::replace(&mut plan.was_tried, true);
        for (index, law) in laws.into_iter().enumerate().take(plan.rows.1) {
            self.work.system.rows.push(Row {
                terms: terms.clone(),
                excess: (free_length + plan.curve - law.span) / dt,
                compliance: law.compliance,
                lower: law.least * dt,
                upper: law.most * dt,
                impulse: plan.pulls[index] * dt,
                free: may_tighten && index == 0,
            });
        }
    }

    fn push_stiffness_rows(&mut self, rope: usize, fallback: Fallback) {
        let plan = &self.work.plans[rope];
        let (tension, is_pin) = (plan.peak, plan.pin.is_some());
        if tension <= 0.0 {
            return;
        }
        let calm = fallback != Fallback::Exact
            || law::is_strained(&self.data.ropes[rope].state.settings, plan, self.mass);
        for index in 0..self.stations(rope).len() {
            let stations = self.stations(rope);
            let station = stations[index];
            let next = stations.get(index + 1).copied();
            if let Some(body) = station.driven().filter(|_| station.lever != DVec3::ZERO) {
                let share = if is_pin { 1.0 } else { self.outward(rope, index, |_| true).length() };
                self.push_turning(body, station.lever, tension * share, calm);
            }
            let Some(next) = next.filter(|next| next.driven() != station.driven() && !is_pin) else {
                continue;
            };
            let leg = self.legs(rope)[index];
            let span = if leg.is_short { self.short_span(rope, index) } else { leg.vector.length() };
            let (stiffness, calm) =
                (tension / span.max(SHORTEST_SPAN), calm || leg.is_short || leg.is_stopped);
            let most_mobility = self.most_mobility(&station) + self.most_mobility(&next);
            if !calm && stiffness * self.dt * self.dt * most_mobility <= RESOLVED_STIFFNESS {
                continue;
            }
            let Some(along) = leg.along.try_normalize() else { continue };
            let (first, second) = along.any_orthonormal_pair();
            // Feet hold a character sideways.
            let sprung = |end: &StationMotion| {
                end.driven().filter(|&body| !self.stance(body).is_some_and(|stance| stance.footed))
            };
            let travel = |end: &StationMotion| {
                end.driven().map_or(end.travel / self.dt, |body| self.work.motions[body].next.linear)
            };
            let ends = [station, next].map(|end| (sprung(&end), end.lever, travel(&end)));
            for across in [first, second] {
                let ends = [(ends[0], -across), (ends[1], across)];
                let parts = ends.map(|((body, lever, _), across)| Some((body?, Twist::at(lever, across))));
                let fixed = ends.iter().filter(|((body, ..), _)| body.is_none());
                let fixed_speed = fixed.map(|((.., velocity), across)| velocity.dot(*across)).sum::<f64>()
                    + leg.vector.dot(across) / self.dt;
                self.push_spring(Spring { parts, fixed_speed, stiffness, blend: SIDEWAYS }, calm);
            }
        }
    }

    /// 1/kg that no direction at the station exceeds. A matrix's trace bounds its eigenvalues.
    fn most_mobility(&self, station: &StationMotion) -> f64 {
        let Some(body) = station.driven() else { return 0.0 };
        let rigid = &self.data.bodies[body].rigid;
        match self.stance(body) {
            Some(stance) => stance.mobility.diagonal().element_sum(),
            None => {
                rigid.inverse_mass.max_element()
                    + station.lever.length_squared() * rigid.inverse_inertia.diagonal().element_sum()
            }
        }
    }

    /// A `pull` (N) on a `lever` resists the body's turning about the two axes across it.
    pub(super) fn push_turning(&mut self, body: usize, lever: DVec3, pull: f64, calm: bool) {
        let Some(along) = lever.try_normalize() else { return };
        let (first, second) = along.any_orthonormal_pair();
        for angular in [first, second] {
            let parts = [Some((body, Twist::angular(angular))), None];
            self.push_spring(
                Spring { parts, fixed_speed: 0.0, stiffness: pull * lever.length(), blend: TURNING },
                calm,
            );
        }
    }

    /// How long (m) a short leg is when the rope is at its length.
    fn short_span(&self, rope: usize, leg: usize) -> f64 {
        let (plan, own) = (&self.work.plans[rope], self.legs(rope)[leg].vector.length());
        own.max(self.data.ropes[rope].state.settings.max_length - (plan.path_before - own))
    }

    fn push_spring(&mut self, spring: Spring, calm: bool) {
        let (blend, resolved) = if calm { (IMPLICIT, 0.0) } else { (spring.blend, RESOLVED_STIFFNESS) };
        let parts = || spring.parts.into_iter().flatten();
        let mobility: f64 =
            parts().map(|(body, direction)| direction.dot(self.response(body, direction))).sum();
        let ratio = spring.stiffness * self.dt * self.dt * mobility;
        if ratio <= resolved + 1e-9 {
            return;
        }
        let speed = |velocity: fn(&BodyMotion) -> Twist| {
            spring.fixed_speed
                + parts()
                    .map(|(body, direction)| direction.dot(velocity(&self.work.motions[body])))
                    .sum::<f64>()
        };
        let total = blend.inertia + blend.drag;
        let excess = speed(|motion| motion.free) - blend.inertia / total * speed(|motion| motion.start);
        let compliance = mobility / ((ratio - resolved) * total);
        let terms = self.push_terms(parts());
        let (lower, upper) = (f64::NEG_INFINITY, f64::INFINITY);
        self.work.system.rows.push(Row { terms, excess, compliance, lower, upper, impulse: 0.0, free: true });
    }
}
