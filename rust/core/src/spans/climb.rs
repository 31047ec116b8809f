//! How a grip moves along its rope, and how it draws in a rope that it has reached for.

/// m/s². Braking stays under gravity, so that the body is not thrown up to fall back into the rope.
const GENTLE_ACCELERATION: f64 = 6.0;
/// Seconds to reach full speed.
const START_TIME: f64 = 0.15;
/// m. With less room than this, it has arrived at its stop.
const ARRIVED: f64 = 1e-3;
/// m/s at which a gap closes, and the seconds after that for which its jerks still snap nothing.
const CLOSING_SPEED: f64 = 2.0;
const GRACE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GripSettings {
    /// m/s towards end A.
    pub climb_speed: f64,
    /// N.
    pub slip_force: f64,
    /// m.
    pub reach: f64,
}

impl Default for GripSettings {
    fn default() -> Self {
        Self { climb_speed: 0.0, slip_force: f64::INFINITY, reach: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Climb {
    pub settings: GripSettings,
    /// Another peer says where it is, so here it holds fast.
    pub is_remote: bool,
    /// m/s towards end B at which it meant to go last tick.
    speed: f64,
    is_blocked: bool,
}

impl Climb {
    pub fn acting(&self) -> GripSettings {
        if self.is_remote { GripSettings::default() } else { self.settings }
    }

    /// Its speed towards end B for this tick. It went at `went` in the last, and has `room` (m) each way.
    pub fn next_speed(&mut self, went: f64, room: [f64; 2], dt: f64) -> f64 {
        // A climb that has stalled starts from what it managed.
        let last = if self.speed > 0.0 { went.clamp(0.0, self.speed) } else { went.clamp(self.speed, 0.0) };
        let wanted = -self.acting().climb_speed;
        let is_starting = wanted * last >= 0.0 && wanted.abs() > last.abs();
        let rate = GENTLE_ACCELERATION.max(if is_starting { wanted.abs() / START_TIME } else { 0.0 });
        let [back, ahead] = room.map(|room| stoppable(room, dt));
        self.speed = wanted.clamp(last - rate * dt, last + rate * dt).clamp(-back, ahead);
        self.speed
    }

    /// Whether it has just been stopped, having gone at `went` (m/s) towards end B.
    pub fn arrives(&mut self, went: f64, room: [f64; 2]) -> bool {
        let way = if self.acting().climb_speed == 0.0 { went } else { -self.acting().climb_speed };
        let is_at_stop = way != 0.0 && room[usize::from(way > 0.0)] < ARRIVED;
        let is_new = is_at_stop && !self.is_blocked;
        self.is_blocked = is_at_stop || self.is_blocked && room[0].min(room[1]) < 10.0 * ARRIVED;
        is_new
    }
}

/// The speed (m/s) from which gentle braking stops within `room` metres.
fn stoppable(room: f64, dt: f64) -> f64 {
    (2.0 * GENTLE_ACCELERATION * room).sqrt().min(room / dt)
}

/// Rope that a span is lent, so that a grab from a little way off is no jerk.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Loan {
    /// m, the speed (m/s) at which it is paid back, and the seconds of grace that are left.
    pub length: f64,
    speed: f64,
    grace: f64,
}

impl Loan {
    /// Pays back for a tick, in which the span's path is `needed` metres longer than its own rope.
    /// Returns how much of that is a pull.
    pub fn pay_back(&mut self, needed: f64, dt: f64) -> f64 {
        self.grace = if self.length > 0.0 { GRACE } else { (self.grace - dt).max(0.0) };
        self.length = self.length.min(needed.max(0.0));
        self.speed =
            (self.speed + GENTLE_ACCELERATION * dt).min(CLOSING_SPEED).min(stoppable(self.length, dt));
        self.length = (self.length - self.speed * dt).max(0.0);
        self.speed * dt
    }

    pub fn is_running(&self) -> bool {
        self.grace > 0.0
    }
}
