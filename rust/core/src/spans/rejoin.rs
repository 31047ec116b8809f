//! Takes a divided rope's spans back from the solver.

use glam::DVec3;

use super::mark::CornerKind;
use super::{Layout, Spans};
use crate::rope::Winch;
use crate::solver::{SlipHold, SolverData, TickEvents};

/// What befell a divided rope, besides what can befall any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpanEvent {
    /// The grip with this number has come to a stop.
    Blocked(u64),
    /// A free end has run through this grip or guide.
    RanOut(CornerKind),
    /// It broke in the span whose middle is at this distance.
    BrokeAt(f64),
}

impl Spans {
    /// Call after the solve of a tick of `dt` seconds, with the rope that was divided.
    pub fn rejoin(
        &mut self,
        data: &mut SolverData,
        rope: usize,
        layout: Layout,
        dt: f64,
        mut tell: impl FnMut(SpanEvent),
    ) {
        let (mut whole, mut events) = (data.ropes[rope].state, TickEvents::default());
        let count = (self.marks.len() - 1).max(1);
        let was_taut = std::mem::take(&mut whole.taut);
        (whole.tension, whole.history.still_time, events.rested) =
            (0.0, f64::INFINITY, data.ropes[self.first_rope].events.rested);
        let (mut moves, mut worst) = (vec![0.0; self.marks.len()], None);
        for index in 0..count {
            let (solved, to) = (&data.ropes[self.first_rope + index], (index + 1).min(self.marks.len() - 1));
            let (given, state) = (self.marks[index].state, solved.state);
            let change = state.settings.max_length - given.settings.max_length;
            if given.winch.is_some() || given.take_up_to.is_some() || change != 0.0 {
                let others = self.length - given.settings.max_length;
                whole.winch = if given.winch.is_some() {
                    state.winch.zip(whole.winch).map(|(new, old)| Winch { target: old.target, ..new })
                } else {
                    whole.winch
                };
                whole.take_up_to = state.take_up_to.map(|length| length + others);
                if layout.feeds_at_b {
                    moves[to] += change;
                } else {
                    moves[index] -= change;
                }
            }
            (whole.tension, whole.taut) = (whole.tension.max(state.tension), whole.taut || state.taut);
            whole.history.still_time = whole.history.still_time.min(state.history.still_time);
            events.reel_finished |= solved.events.reel_finished;
            events.rested = events.rested.and(solved.events.rested);
            if solved.events.broke > events.broke {
                (events.broke, worst) =
                    (solved.events.broke, Some(0.5 * (self.marks[index].distance + self.marks[to].distance)));
            }
            let forces =
                data.span_of(self.first_rope + index).map_or_else(Default::default, |span| span.forces);
            (self.marks[index].state, self.marks[index].forces[1], self.marks[to].forces[0]) =
                (state, forces[0], forces[1]);
        }
        self.follow_slips(data, &mut moves, dt);
        self.move_marks(&moves, &mut tell);
        whole.settings.max_length = data.ropes[rope]
            .state
            .winch
            .filter(|_| events.reel_finished)
            .map_or(self.length, |winch| winch.goal(&whole.settings));
        (events.tightened, events.slackened) = (whole.taut && !was_taut, was_taut && !whole.taut);
        worst.into_iter().for_each(|distance| tell(SpanEvent::BrokeAt(distance)));
        (data.ropes[rope].state, data.ropes[rope].events) = (whole, events);
    }

    /// Adds what each slip ran to `moves`.
    fn follow_slips(&mut self, data: &SolverData, moves: &mut [f64], dt: f64) {
        let is_heavy = self.weight != DVec3::ZERO;
        for (mark, moved) in self.marks.iter_mut().zip(moves) {
            let Some(slip) = mark.slip.map(|slip| data.slips[slip]) else { continue };
            let speed = data.bodies[slip.body].memory.velocity.map_or(0.0, |velocity| velocity.x);
            *moved += speed * dt;
            let is_pulled =
                slip.ropes.into_iter().flatten().any(|rope| data.ropes[rope].state.history.pulls != [0.0; 2]);
            let is_driven = matches!(slip.hold, SlipHold::Grip { speed, .. } if speed != 0.0);
            mark.speed = if is_pulled || is_heavy || is_driven { speed } else { 0.0 };
            if let SlipHold::Friction { most, .. } = slip.hold {
                mark.friction = most;
            }
        }
    }

    /// An end's move is rope that has been paid out or taken in there.
    fn move_marks(&mut self, moves: &[f64], tell: &mut impl FnMut(SpanEvent)) {
        let last = self.marks.len() - 1;
        let at_a = if self.marks[0].kind == CornerKind::EndA { moves[0] } else { 0.0 };
        let at_b = if self.marks[last].kind == CornerKind::EndB { moves[last] } else { 0.0 };
        self.length = (self.length - at_a + at_b).max(0.0);
        self.marks.iter_mut().zip(moves).for_each(|(mark, moved)| mark.distance += moved - at_a);
        self.marks[0].forces[0] = self.weight * self.marks[0].distance;
        self.marks[last].forces[1] = self.weight * (self.length - self.marks[last].distance);
        for index in 0..=last {
            let (room, mark) = (self.room(index), &mut self.marks[index]);
            let has_run_out =
                index == 0 && mark.distance < 0.0 || index == last && mark.distance > self.length;
            if has_run_out && !mark.kind.is_end() {
                tell(SpanEvent::RanOut(mark.kind));
            } else if let Some(id) = mark.kind.grip() {
                // A free end stops a climb, but not a slip.
                let is_slipping_off = index % last.max(1) == 0
                    && mark.climb.acting().climb_speed == 0.0
                    && (mark.speed > 0.0) == (index == last);
                if !is_slipping_off && mark.climb.arrives(mark.speed, room) {
                    tell(SpanEvent::Blocked(id));
                }
            }
        }
    }
}
