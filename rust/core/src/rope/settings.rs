//! What a user sets on a rope.

crate::numbered! {
    Mode {
        /// Pulls at full length, and never pushes.
        Rope = "MODE_ROPE",
        /// A rope that takes up its slack as the ends approach.
        Ratchet = "MODE_RATCHET",
        /// Pushes as well.
        Rod = "MODE_ROD",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// m.
    pub max_length: f64,
    /// Where a ratchet or a winch stops, in m.
    pub min_length: f64,
    pub mode: Mode,
    /// N/m.
    pub stiffness: f64,
    /// N·s/m.
    pub damping: f64,
    pub inextensible: bool,
    /// N; 0 or infinity never breaks.
    pub break_force: f64,
    /// Seconds over which tension is averaged for the break test; 0 is one tick.
    pub break_window: f64,
    /// The tension (N) at which the winch stalls.
    pub reel_max_force: f64,
    /// The tension (N) at which the winch pays out, and the length (m) at which it has no more.
    pub reel_slip_force: f64,
    pub reel_slip_length: f64,
    /// `μ` at bends and guides.
    pub friction: f64,
    /// kg/m.
    pub mass_per_length: f64,
    /// It stays when it snaps or loses an end.
    pub dangles: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            max_length: 8.0,
            min_length: 0.0,
            mode: Mode::Rope,
            stiffness: 400.0,
            damping: 30.0,
            inextensible: false,
            break_force: 1500.0,
            break_window: 0.0,
            reel_max_force: f64::INFINITY,
            reel_slip_force: f64::INFINITY,
            reel_slip_length: f64::INFINITY,
            friction: 0.0,
            mass_per_length: 0.0,
            dangles: false,
        }
    }
}

impl Settings {
    /// The tension (N) that snaps the rope; infinite when nothing does.
    pub fn strength(&self) -> f64 {
        if self.break_force > 0.0 { self.break_force } else { f64::INFINITY }
    }

    pub fn pushes(&self) -> bool {
        self.mode == Mode::Rod
    }

    /// The rope's law, for a tick over which the overshoot goes from `before` to `after` (m):
    /// `tension = stiffness · overshoot + damping · max(0, separating speed)`.
    pub fn law(&self, before: f64, after: f64, dt: f64) -> f64 {
        if self.mode == Mode::Rod {
            return self.stiffness * after + self.damping * (after - before) / dt;
        }
        self.stiffness * after.max(0.0) + self.damping * (after - before.max(0.0)).max(0.0) / dt
    }
}
