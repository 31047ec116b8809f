//! What a click of the leash tool does.

crate::numbered! {
    ClickFlow {
        /// Bare objects get a new leash; leashed ones take the one in hand.
        Collect = "FLOW_COLLECT",
        /// Empty hands create; full hands tie.
        Tie = "FLOW_TIE",
    }
}

crate::numbered! {
    /// What happens when a click reaches farther than a leash is long.
    OutOfReach {
        TakeUp = "REACH_TAKE_UP",
        Refuse = "REACH_REFUSE",
    }
}

crate::numbered! {
    ClickResult {
        Missed = "RESULT_MISSED",
        Ignored = "RESULT_IGNORED",
        Created = "RESULT_CREATED",
        Tied = "RESULT_TIED",
        TooFar = "RESULT_TOO_FAR",
    }
}

/// A click that hit something.
#[derive(Clone, Copy, Debug)]
pub struct Click {
    /// The object is not the player, and allows leashes.
    pub leashable: bool,
    /// It has a leash already.
    pub leashed: bool,
    /// Nothing can move it.
    pub fixed: bool,
    /// Metres from the hand to the hit, and the length of a new leash.
    pub distance: f64,
    pub new_length: f64,
    /// The newest leash in hand.
    pub held: Option<Held>,
}

#[derive(Clone, Copy, Debug)]
pub struct Held {
    /// Its other end is on the object that was hit.
    pub on_target: bool,
    /// Metres of rope that tying it to the hit would take, and its own length.
    pub span_if_tied: f64,
    pub length: f64,
}

impl Click {
    pub fn result(&self, flow: ClickFlow, out_of_reach: OutOfReach) -> ClickResult {
        let tie = self.held.filter(|_| flow == ClickFlow::Tie || self.leashed);
        let (result, span, length) = match tie {
            _ if !self.leashable => return ClickResult::Ignored,
            // Between two points of one moving body a rope would pull nothing.
            Some(held) if held.on_target && (flow == ClickFlow::Collect || !self.fixed) => {
                return ClickResult::Ignored;
            }
            Some(held) => (ClickResult::Tied, held.span_if_tied, held.length),
            None => (ClickResult::Created, self.distance, self.new_length),
        };
        if span > length && out_of_reach == OutOfReach::Refuse { ClickResult::TooFar } else { result }
    }
}
