//! How near is near enough, and how much work is too much. The model's own numbers are beside their rules.

/// m. A rope with less slack than this counts as at full length.
pub const TOUCHING: f64 = 1e-4;
/// m. Keeps `T/span` finite.
pub const SHORTEST_SPAN: f64 = 1e-3;
/// m. A smaller misfit moves no body.
pub const FITS: f64 = 2e-6;
/// m. A rope that still misses by more after the moves is jammed, and its winch waits.
pub const JAMMED: f64 = 0.02;
/// So does the winch of a character that followed less than this share of what it asked.
pub const JAMMED_SHARE: f64 = 0.05;

/// The passes stop when the curvature moves less (m), and the forces by less than this share.
pub const SETTLED_CURVE: f64 = 1e-6;
pub const SETTLED_FORCE: f64 = 1e-3;
/// m. How far the curvature may still move after the exact passes, after the damped ones, and when
/// the tick's work is spent.
pub const EXACT_CURVE: f64 = 1e-4;
pub const DAMPED_CURVE: f64 = 2e-3;
pub const HURRIED_CURVE: f64 = 2e-3;
/// m/s. A held row that misses its target by less stays held.
pub const HELD_ROW_MISS: f64 = 1e-8;

/// No unit: an inextensible row's `γ`, times the group's mass. It stretches 3 µm under one g at 60 Hz,
/// just enough for redundant ropes to share their load in spite of rounding.
pub const RIGID_COMPLIANCE: f64 = 3e-4;
/// Likewise for a joint or a contact, whose give the engine takes back, and which would read as a force.
pub const PAIR_COMPLIANCE: f64 = 1e-5;
/// 1/kg. The `γ` of a character's feet and of what it is pressed against, which must not creep.
pub const FEET_COMPLIANCE: f64 = 1e-9;
/// The least implicit share of a spring, which keeps its `γ` finite.
pub const LEAST_IMPLICIT: f64 = 0.01;
/// No unit. A taut rope is a sideways spring of `K = T/span`. While `K dt²/m` is under this, the tick
/// resolves it; only the excess needs a row.
pub const RESOLVED_STIFFNESS: f64 = 0.25;
/// `J M⁻¹ Jᵀ/γ`. Solving by way of the bodies loses this many parts in 10¹⁶, so a stiffer row rules that out.
pub const STIFFEST_KNOT_ROW: f64 = 1e8;
/// A pivot is kept above this share of its diagonal, which rounding could otherwise cancel.
pub const SMALLEST_PIVOT: f64 = 1e-13;

/// A group sleeps after this long (s) with every body under these speeds (m/s and rad/s).
pub const REST_TIME: f64 = 1.0;
pub const REST_SPEED: f64 = 0.02;
pub const REST_SPIN: f64 = 0.05;
/// m/s². The forces on it that the engine does not report, over its mass, must be under this too.
pub const REST_PUSH: f64 = 0.5;
/// m/s. A body still creeping along a rope faster than this has not found its stretch yet.
pub const REST_CREEP: f64 = 1e-3;

/// Multiply-adds beyond which a factorisation gives way to this many steps of conjugate gradients:
/// about 2 ms.
pub const DIRECT_WORK: usize = 6_000_000;
/// Likewise for one by way of the bodies, which takes a net of about 50 × 50 knots.
pub const KNOT_WORK: usize = 50_000_000;
pub const GRADIENT_STEPS: usize = 60;
/// Multiply-adds that one pass may spend, and the fewest and most rounds of its active set.
pub const SOLVE_WORK: usize = 30_000_000;
pub const FEWEST_ROUNDS: usize = 3;
pub const MOST_ROUNDS: usize = 150;
/// Multiply-adds for each of its ropes after which a group takes no more passes, and the least and the
/// most that any group gets.
pub const ROPE_WORK: usize = 250_000;
pub const TICK_WORK: (usize, usize) = (120_000_000, 1_000_000_000);
