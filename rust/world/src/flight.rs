//! A grappling hook on its way.

use glam::DVec3;

/// m. Rounding must cost a hook neither a tick nor a target at the very end of its range.
const PLAY: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// Where it is going. Write this to follow a target.
    pub goal: DVec3,
    tip: DVec3,
    /// Where the tip was a tick ago.
    before: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    AtGoal,
    /// The rope ran out first.
    Short,
}

impl Flight {
    pub fn new(muzzle: DVec3, goal: DVec3) -> Self {
        Self { goal, tip: muzzle, before: muzzle }
    }

    /// Flies `travel` metres, on a rope that reaches `range` metres from `muzzle`. None while it flies on.
    pub fn advance(&mut self, travel: f64, muzzle: DVec3, range: f64) -> Option<Landing> {
        let arrives = self.tip.distance(self.goal) <= travel + PLAY;
        self.before = self.tip;
        self.tip = if arrives { self.goal } else { self.tip.move_towards(self.goal, travel) };
        let is_in_range = self.tip.distance(muzzle) <= range + PLAY;
        if is_in_range { arrives.then_some(Landing::AtGoal) } else { Some(Landing::Short) }
    }

    /// Where the hook is, `blend` of the way through the last tick.
    pub fn tip(&self, blend: f64) -> DVec3 {
        self.before.lerp(self.tip, blend)
    }
}
