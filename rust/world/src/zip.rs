//! The grapple's own winch, which takes the player to the hook.

use crate::ids::RopeId;
use crate::world::RopeMut;

/// m. A length that another peer reports may be off by rounding.
const PLAY: f64 = 1e-6;

/// What a grapple wants of its tether.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ZipOrder {
    /// m/s. Negative pays out, and 0 leaves the winch to scripts.
    pub speed: f64,
    /// Where it stops going in, and going out, in m.
    pub shortest: f64,
    pub longest: f64,
}

/// An order is given once, and not in every tick: that would undo the limit which a multiplayer game
/// puts on it, and any command of a script's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zip {
    tether: RopeId,
    given: Option<ZipOrder>,
    /// The tether had its network id then. The answer that brings one may replace the winch.
    was_named: bool,
    has_arrived: bool,
}

impl Zip {
    /// Whether [`Self::tick`] would do nothing.
    pub fn is_idle(&self, order: ZipOrder) -> bool {
        order.speed == 0.0 && self.given.is_none()
    }

    /// Returns whether the tether has just come in. Only the peer that `commands` it works the winch.
    pub fn tick(&mut self, rope: &mut RopeMut, order: ZipOrder, commands: bool) -> bool {
        if self.tether != rope.id {
            *self = Self { tether: rope.id, ..Self::default() };
        }
        let is_named = rope.is_replica() && rope.net.as_ref().is_some_and(|net| net.id.is_some());
        let wanted = (order.speed != 0.0).then_some(order);
        if wanted != self.given || wanted.is_some() && is_named != self.was_named {
            (self.given, self.was_named) = (wanted, is_named);
            if !is_named {
                // Or a ratchet would follow a player who coasts on past the stop.
                let shortest = if order.speed > 0.0 { order.shortest } else { 0.0 };
                rope.tune(|settings| settings.min_length = shortest);
            }
            if commands {
                order.start(rope);
            }
        }
        let settings = &rope.state.settings;
        let is_in = settings.max_length <= order.shortest.max(settings.min_length) + PLAY;
        let arrives = is_in && order.speed > 0.0 && !self.has_arrived;
        self.has_arrived = is_in && (self.has_arrived || arrives);
        arrives
    }
}

impl ZipOrder {
    fn start(self, rope: &mut RopeMut) {
        let length = rope.state.settings.max_length;
        if self.speed > 0.0 && length > self.shortest {
            rope.reel_to(self.shortest, self.speed);
        } else if self.speed < 0.0 && length < self.longest {
            rope.reel_to(self.longest, -self.speed);
        } else {
            rope.state.winch = None;
        }
    }
}
