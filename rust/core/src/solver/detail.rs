//! Tells dynamic bodies how closely they must be read next tick, since reading is most of a rope's cost.

use glam::DVec3;

use super::Group;
use super::plan::{Stage, StationMotion};

/// Contacts are reported a tick late, so they are asked for this long (ticks) and this far (m)
/// before a rope tightens.
const CONTACT_LEAD_TICKS: f64 = 4.0;
const CONTACT_LEAD: f64 = 0.05;
/// Below this `(k dt² + c dt)/m`, a rope's force hardly depends on where its bodies are going.
const SOFT: f64 = 0.25;
/// m/s. The engine may put a slower body's cargo to sleep, which takes its weight off.
const SLOW: f64 = 0.15;

impl Group<'_> {
    pub(super) fn ask_for_detail(&mut self) {
        let mut wants_contacts = false;
        for &rope in self.ropes.iter().filter(|&&rope| self.work.plans[rope].pulls_by_force()) {
            let (is_near, is_stiff) = (self.is_near_taut(rope), self.is_stiff(rope));
            let mut driven = self.stations(rope).iter().filter_map(StationMotion::driven);
            let is_drowsy = self.work.plans[rope].is_loaded()
                && driven.all(|body| self.data.bodies[body].velocity.length() < SLOW);
            wants_contacts |= is_near && (is_stiff || is_drowsy);
            for station in &self.work.stations[self.data.ropes[rope].stations.clone()] {
                if let Some(body) = station.driven().filter(|_| is_near) {
                    let outcome = &mut self.data.bodies[body].outcome;
                    outcome.wants_contacts |= is_stiff || is_drowsy;
                    outcome.wants_detail |= is_stiff || station.lever != DVec3::ZERO;
                }
            }
        }
        for &body in self.bodies {
            let outcome = &mut self.data.bodies[body].outcome;
            outcome.wants_contacts |= outcome.is_coupled && wants_contacts;
            outcome.wants_detail |= outcome.is_coupled;
        }
    }

    fn is_near_taut(&self, rope: usize) -> bool {
        let (plan, settings) = (&self.work.plans[rope], &self.data.ropes[rope].state.settings);
        let closing = (plan.path_after - plan.path_before).max(0.0) - plan.reel.min(0.0);
        settings.max_length - plan.path_after < CONTACT_LEAD + CONTACT_LEAD_TICKS * closing
            || self.is_engaged(rope)
    }

    fn is_stiff(&self, rope: usize) -> bool {
        let settings = &self.data.ropes[rope].state.settings;
        let driven = self.stations(rope).iter().filter_map(StationMotion::driven);
        let mobility: f64 =
            driven.map(|body| self.work.motions[body].ties / self.data.bodies[body].mass).sum();
        settings.inextensible
            || self.work.plans[rope].stage == Stage::Stiff
            || (settings.stiffness * self.dt + settings.damping) * self.dt * mobility > SOFT
    }
}
