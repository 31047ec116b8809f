//! Tells dynamic bodies how closely they must be read next tick, since reading is most of a rope's cost.

use glam::DVec3;

use super::Group;
use super::plan::{Plan, Stage};
use super::station::StationMotion;
use crate::body::{Outcome, SolverBody};
use crate::rope::Settings;

/// Contacts are reported a tick late, so they are asked for this long (ticks) and this far (m)
/// before a rope tightens.
const CONTACT_LEAD_TICKS: f64 = 4.0;
const CONTACT_LEAD: f64 = 0.05;
/// Below this `(k dt² + c dt)/m`, a rope's force hardly depends on where its bodies are going.
const SOFT: f64 = 0.25;
/// m/s. The engine may put a slower body's cargo to sleep, which takes its weight off.
const SLOW: f64 = 0.15;

/// What one rope needs to know of the bodies that it drives.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    contacts: bool,
    is_stiff: bool,
    is_near_taut: bool,
}

impl Needs {
    /// `driven` has each body that the rope drives, with the number of rope corners on it.
    #[inline(always)]
    pub fn of<'a>(
        plan: &Plan,
        settings: &Settings,
        mut driven: impl Iterator<Item = (&'a SolverBody, f64)> + Clone,
        dt: f64,
    ) -> Self {
        let closing = (plan.path_after - plan.path_before).max(0.0) - plan.reel.min(0.0);
        let is_near_taut = settings.max_length - plan.path_after
            < CONTACT_LEAD + CONTACT_LEAD_TICKS * closing
            || plan.is_engaged(settings);
        if !(is_near_taut && plan.pulls_by_force()) {
            return Self::default();
        }
        let mobility: f64 = driven.clone().map(|(body, ties)| ties / body.mass).sum();
        let is_stiff = settings.inextensible
            || plan.stage == Stage::Stiff
            || (settings.stiffness * dt + settings.damping) * dt * mobility > SOFT;
        let is_drowsy =
            plan.is_loaded() && driven.all(|(body, _)| body.velocity.length_squared() < SLOW * SLOW);
        Self { contacts: is_stiff || is_drowsy, is_stiff, is_near_taut }
    }

    /// For the body that `station` drives.
    #[inline(always)]
    pub fn tell(self, station: &StationMotion, outcome: &mut Outcome) {
        outcome.wants_contacts |= self.contacts;
        outcome.wants_detail |= self.is_stiff || self.is_near_taut && station.lever != DVec3::ZERO;
    }
}

impl Group<'_> {
    pub(super) fn ask_for_detail(&mut self) {
        let mut wants_contacts = false;
        for &rope in self.ropes {
            let driven = self.stations(rope).iter().filter_map(StationMotion::driven);
            let driven = driven.map(|body| (&self.data.bodies[body], self.work.motions[body].ties));
            let needs =
                Needs::of(&self.work.plans[rope], &self.data.ropes[rope].state.settings, driven, self.dt);
            wants_contacts |= needs.contacts;
            for station in &self.work.stations[self.data.ropes[rope].stations.clone()] {
                station.driven().inspect(|&body| needs.tell(station, &mut self.data.bodies[body].outcome));
            }
        }
        for &body in self.bodies {
            let outcome = &mut self.data.bodies[body].outcome;
            outcome.wants_contacts |= outcome.is_coupled && wants_contacts;
            outcome.wants_detail |= outcome.is_coupled;
        }
    }
}
