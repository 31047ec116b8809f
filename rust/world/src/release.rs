//! Why a rope leaves a grapple.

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
