//! Why a rope leaves a grapple or a grip.

leash_core::numbered! {
    /// Why a grapple let go.
    Release {
        Input = "RELEASE_INPUT",
        TooFast = "RELEASE_TOO_FAST",
        LineOfSight = "RELEASE_LINE_OF_SIGHT",
        TargetLost = "RELEASE_TARGET_LOST",
        Unequipped = "RELEASE_UNEQUIPPED",
        Cut = "RELEASE_CUT",
    }
}

leash_core::numbered! {
    /// Why a grip let go.
    GripRelease {
        Input = "RELEASE_INPUT",
        RopeLost = "RELEASE_ROPE_LOST",
        RanOut = "RELEASE_RAN_OUT",
    }
}
