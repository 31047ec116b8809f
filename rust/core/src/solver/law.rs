//! A rope's law as at most two rows that share one direction.
//!
//! Each row asks for `(span₁ - span)/dt = γ λ` within its bounds, where `span₁` is the path's
//! length after the tick and `λ = tension · dt`. `C₀` and `C₁` are the overshoots before and after.

use super::catenary::Tangent;
use super::plan::{Plan, Stage};
use super::tolerances::{LEAST_IMPLICIT, RIGID_COMPLIANCE, TOUCHING};
use crate::rope::{Mode, Settings};

/// An inextensible rope closes this share of an error in a tick, at no more than this speed (m/s).
const RECOVERY_SHARE: f64 = 0.3;
const RECOVERY_SPEED: f64 = 2.0;
/// m/s², times the group's mass. A rope that cannot close its error pulls with the first (50 g), besides
/// the game's forces. Beyond what stops the group's motion, no rope pulls more than the second (200 g).
const RECOVERY_ACCELERATION: f64 = 490.0;
const GREATEST_ACCELERATION: f64 = 1960.0;
/// N. The spring of an unbreakable rope may always reach this, however light its load.
const LEAST_SPRING_CAP: f64 = 1e5;
/// N/m. An inextensible rope held beyond its length snaps no later than a default one would.
const STRAIN_STIFFNESS: f64 = 400.0;
/// m. A stalled winch gives back the rope for an overshoot up to this.
const GIVEN_BACK: f64 = 0.1;
/// m. With this much overshoot and half the recovery force, a rope is too short for its span.
const STRAINED_OVERSHOOT: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub(super) struct RowLaw {
    /// m.
    pub span: f64,
    /// `γ`, in 1/kg.
    pub compliance: f64,
    /// N.
    pub least: f64,
    pub most: f64,
}

/// What a rope's rows depend on besides the rope.
#[derive(Clone, Copy, Debug)]
pub(super) struct Load {
    pub dt: f64,
    /// The group's mass, in kg.
    pub mass: f64,
    /// The forces (N) that the game applies to it.
    pub driving: f64,
    /// The fastest that any rope of the group would lengthen, in m/s.
    pub separation: f64,
    /// `W`: over the rope's bodies, the sum of (ropes on the body) × (inverse effective mass).
    pub crowded_mobility: f64,
}

pub(super) fn rigid_compliance(group_mass: f64) -> f64 {
    RIGID_COMPLIANCE / group_mass
}

#[inline(always)]
pub(super) fn rows(settings: &Settings, plan: &mut Plan, load: Load) -> [RowLaw; 2] {
    let mut rows = if settings.inextensible || plan.stage == Stage::Stiff {
        inextensible(settings, plan, load)
    } else {
        elastic(settings, plan, load)
    };
    if settings.mode == Mode::Rod {
        rows.iter_mut().for_each(|row| row.least = -row.most);
    }
    rows
}

/// Spring: `T = k (C₀ + θ (C₁ - C₀))`, implicit only in the share `θ` that would be unstable.
/// Damper: `T = c (C₁ - max(C₀, 0))/dt`.
#[inline(always)]
fn elastic(settings: &Settings, plan: &Plan, Load { dt, mass, crowded_mobility, .. }: Load) -> [RowLaw; 2] {
    let length = settings.max_length + plan.reel + plan.stale;
    let overshoot = plan.path_before - length;
    let stretched = overshoot > 0.0 || settings.mode == Mode::Rod;
    let mut stiffness = settings.stiffness;
    if stretched && settings.strength().is_infinite() {
        stiffness = stiffness.min((GREATEST_ACCELERATION * mass).max(LEAST_SPRING_CAP) / overshoot.abs());
    }
    let stable_share = (stiffness * dt * dt * crowded_mobility).recip();
    let implicit = if stretched { (1.0 - stable_share).max(LEAST_IMPLICIT) } else { 1.0 };
    let row = |span: f64, resistance: f64| {
        let present = resistance > 1e-12;
        let (compliance, most) = if present { (resistance.recip(), f64::INFINITY) } else { (1.0, 0.0) };
        RowLaw { span, compliance, least: 0.0, most }
    };
    [
        row(length - overshoot * (1.0 - implicit) / implicit, stiffness * implicit * dt * dt),
        row(if stretched { plan.path_before } else { length }, settings.damping * dt),
    ]
}

/// One row: the chord grows with the tension as the sag is drawn out, and as the rope stretches.
pub(super) fn heavy(settings: &Settings, plan: &Plan, tangent: Tangent, load: Load) -> [RowLaw; 2] {
    let is_rigid = settings.inextensible || plan.stage == Stage::Stiff;
    let error = (plan.path_before - settings.max_length - plan.followed).max(0.0);
    let (recovered, rigid) = recovery(error, load);
    let (left, give) =
        if is_rigid { (error - recovered, 0.0) } else { (0.0, settings.stiffness.max(1e-9).recip()) };
    let compliance = rigid + (tangent.slope + give) / (load.dt * load.dt);
    let row = RowLaw { span: tangent.chord + plan.reel + left, compliance, least: 0.0, most: f64::INFINITY };
    [row, RowLaw { most: 0.0, ..row }]
}

/// How much (m) of an error a rope that does not stretch closes in a tick, and its `γ` meanwhile.
pub(super) fn recovery(error: f64, Load { dt, mass, driving, .. }: Load) -> (f64, f64) {
    let recovered = (RECOVERY_SHARE * error).clamp(-RECOVERY_SPEED * dt, RECOVERY_SPEED * dt);
    (
        recovered,
        rigid_compliance(mass).max(recovered.abs() / ((RECOVERY_ACCELERATION * mass + driving) * dt * dt)),
    )
}

/// N.
pub(super) fn greatest_pull(Load { dt, mass, separation, .. }: Load) -> f64 {
    mass * (GREATEST_ACCELERATION + 2.0 * separation / dt)
}

/// One row holds the length. A winch pulls through a second, whose bound is its stalling force.
fn inextensible(settings: &Settings, plan: &mut Plan, load: Load) -> [RowLaw; 2] {
    let length = settings.max_length + plan.stale + plan.conceded;
    let error = plan.path_before - length - plan.followed;
    let error = match (plan.stage, settings.mode) {
        (Stage::Stiff, _) => 0.0,
        (_, Mode::Rod) => error,
        _ => error.max(0.0),
    };
    let (recovered, compliance) = recovery(error, load);
    let span = length + error - recovered;
    let most = greatest_pull(load);
    let hold = RowLaw { span, compliance, least: 0.0, most };
    let reel = RowLaw { span: span + plan.reel, ..hold };
    if plan.held_length.is_none() {
        return [reel, RowLaw { most: 0.0, ..hold }];
    }
    plan.held_length = Some(span);
    plan.reel_limit = plan.reel_limit.min(RECOVERY_ACCELERATION * load.mass);
    // Closing an error is the winch's work too. The first row only makes up for its own compliance.
    let compliance = rigid_compliance(load.mass);
    let span = span.max(length + error - compliance * plan.pulls[0] * load.dt * load.dt);
    [RowLaw { span, compliance, ..hold }, RowLaw { most: plan.reel_limit, ..reel }]
}

/// The change of length that the winch managed.
pub(super) fn achieved_reel(settings: &Settings, plan: &Plan) -> f64 {
    let reached = |from: f64| (plan.path_after - from).clamp(plan.reel.min(0.0), 0.0);
    let length =
        settings.max_length + if plan.stage == Stage::Idle { 0.0 } else { plan.stale + plan.conceded };
    match plan.held_length {
        Some(held) if plan.pulls[1] >= plan.reel_limit * (1.0 - 1e-6) => {
            // What it seemed to win as the engine let a load sink into a wall, it never had.
            let lost = plan.path_after - length;
            // A load that the rope itself holds must not creep down on rounding.
            let least = if plan.pulls[0] > 0.0 { TOUCHING } else { 0.0 };
            if plan.stage == Stage::Forces && (least..GIVEN_BACK).contains(&lost) {
                lost
            } else {
                reached(held)
            }
        }
        // It waits for a character that is held up, or that climbs.
        _ if matches!(plan.stage, Stage::Stiff | Stage::Idle)
            && plan.reel < 0.0
            && reached(length) > plan.reel + TOUCHING =>
        {
            reached(length)
        }
        _ => plan.reel,
    }
}

/// The tension (N) that overshoot which no force answers stands for in the break test. So a character
/// that was teleported snaps its rope, and is not thrown back.
pub(super) fn strain(settings: &Settings, plan: &Plan) -> f64 {
    let left = if settings.inextensible && plan.stage == Stage::Forces {
        plan.path_after - settings.max_length
    } else {
        0.0
    };
    STRAIN_STIFFNESS * left.max(plan.stale.abs())
}

/// Whether the rope is too short for its span, and pulls far harder than any weight explains.
pub(super) fn is_strained(settings: &Settings, plan: &Plan, group_mass: f64) -> bool {
    plan.path_before - settings.max_length > STRAINED_OVERSHOOT
        && plan.peak > 0.5 * RECOVERY_ACCELERATION * group_mass
}
