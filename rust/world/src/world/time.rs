//! Motion that is not the tick's own: anchors that move in frames, a level that is moved whole, and
//! bodies that go on when their leash has stopped.

use glam::DVec3;
use leash_core::body::{Kind, TELEPORT};

use super::{RopeMut, World};
use crate::host::Host;
use crate::path::Tie;
use crate::rope::Status;

/// Jumps are alike if they differ by less than this share of their length, and less than this (m).
const SAME_SHARE: f64 = 0.1;
const SAME_JUMP: f64 = 1.0;
/// m. After a shorter jump, a rope that wraps nothing yet is swept through what may have stayed behind.
const FAR: f64 = 25.0;

impl World {
    /// Call at the end of each frame, which took `time` seconds. What anchors have moved in frames is given
    /// to the ropes over as many ticks of `dt` seconds as those frames took.
    pub fn follow_anchors(&mut self, time: f64, dt: f64, host: &dyn Host) {
        self.frame_time += time;
        if self.frame_time <= dt * (1.0 + 1e-9) {
            return;
        }
        let mut is_owed = false;
        for rope in self.ropes.values_mut().filter(|rope| rope.pulls()) {
            let is_anchor = |tie: &&mut Tie| {
                tie.body
                    .is_none_or(|body| matches!(self.bodies[body].last.kind, Kind::Static | Kind::Kinematic))
            };
            rope.path.ties_mut().filter(is_anchor).for_each(|tie| is_owed |= tie.note_frame(host));
        }
        if !is_owed {
            self.frame_time = 0.0;
        }
    }

    /// Returns the share of the frames' time that is left after a tick of `dt` seconds.
    pub(crate) fn take_frame_time(&mut self, dt: f64) -> f64 {
        let before = self.frame_time;
        self.frame_time = if before > dt * (1.0 + 1e-9) { before - dt } else { 0.0 };
        self.frame_time / before.max(dt)
    }

    /// The bodies for which time stood still in the tick with this number go on from the one before.
    pub(crate) fn skip_tick(&mut self, tick: u64) {
        let skipped = self.bodies.values_mut().filter(|body| body.last.number + 1 == tick);
        skipped.for_each(|body| body.last.number = tick);
    }
}

impl RopeMut<'_> {
    /// When all its ties have jumped alike, as under a floating origin, nothing has happened to it.
    pub(crate) fn follow_origin(&mut self) {
        // Jumps in tick after tick are motion.
        if std::mem::take(&mut self.has_jumped) || !self.pulls() || self.world.is_asleep(self.id) {
            return;
        }
        let Some(shift) = self.common_jump() else { return };
        self.has_jumped = true;
        let (rope, bodies) = (&mut self.world.ropes[self.id], &mut self.world.bodies);
        rope.path.translate(shift, self.host);
        for id in rope.path.bodies() {
            if let Some(conduct) = &mut bodies[id].conduct {
                conduct.follow_origin(self.host.snapshot(id).pose.origin.as_dvec3(), shift);
            }
        }
    }

    fn common_jump(&self) -> Option<DVec3> {
        // Forces know dynamic bodies by their velocities alone, so no node need be read for those.
        let is_dynamic =
            |tie: &Tie| tie.body.is_some_and(|body| self.world.bodies[body].last.kind == Kind::Dynamic);
        if self.path.wrapping.is_none() && self.path.ties().all(is_dynamic) {
            return None;
        }
        let first = self.path.ties().next()?.jump(self.host).filter(|jump| jump.length() > TELEPORT)?;
        let margin = SAME_JUMP.min(SAME_SHARE * first.length());
        let is_alike = |tie: &Tie| tie.jump(self.host).is_some_and(|jump| jump.distance(first) < margin);
        let mut obstacles = self.path.obstacle_moves(self.host).peekable();
        let meets_unknown = obstacles.peek().is_none() && self.meets_obstacles() && first.length() < FAR;
        if meets_unknown || obstacles.any(|jump| jump.distance(first) >= margin) {
            return None;
        }
        // An error in the shift would be a jerk of an anchor, so the stillest of those tells it.
        let is_free = |tie: &Tie| {
            tie.body.is_some_and(|body| {
                matches!(self.world.bodies[body].last.kind, Kind::Dynamic | Kind::Character)
            })
        };
        let stillest =
            self.path.ties().min_by(|a, b| is_free(a).cmp(&is_free(b)).then(a.speed().total_cmp(&b.speed())));
        stillest.filter(|_| self.path.ties().all(is_alike))?.jump(self.host)
    }

    /// A leash that is disabled along with a body that is kept active goes on holding it.
    pub(crate) fn follow_kept_bodies(&mut self) {
        if self.processing && !self.holds_kept_body {
            return;
        }
        let is_kept = |body| {
            self.host.snapshot(body).kind == Kind::Dynamic
                && !self.host.is_running(self.world.bodies[body].node)
        };
        let holds = !self.processing && self.status == Status::Tied && self.path.bodies().any(is_kept);
        if std::mem::replace(&mut self.holds_kept_body, holds) != holds {
            self.rebind();
        }
    }
}
