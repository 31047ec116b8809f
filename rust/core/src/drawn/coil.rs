//! Several turns round a post. The load's path has no thickness, so they may all lie in one place.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;

/// From one turn to the next, in the rope's diameters.
const PITCH: f64 = 1.05;
/// Cosine of the largest angle between two edges of one post.
const PARALLEL: f64 = 0.7;
/// A coil winds upwards unless its path already falls by this share of its height. Level paths are
/// common, and must not make it waver.
const DOWNWARD: f64 = 0.25;

#[derive(Clone, Copy)]
struct Turn {
    corner: usize,
    /// Along the edge, with the rope turning anticlockwise about it. Zero at a tie.
    axis: DVec3,
    angle: f64,
}

/// Slides the corners along their edges until neighbouring turns are `width` apart. `edges` holds the
/// ways from each corner to the two ends of its edge, which are zero if it has none.
pub fn spread_turns(corners: &mut [DVec3], edges: &[[DVec3; 2]], width: f64) {
    let turn = |corner: usize| {
        let Some(along) = (edges[corner][1] - edges[corner][0]).try_normalize() else {
            return Turn { corner, axis: DVec3::ZERO, angle: 0.0 };
        };
        let [from, to] = [corner - 1, corner]
            .map(|index| (corners[index + 1] - corners[index]).reject_from_normalized(along));
        let angle = along.dot(from.cross(to)).atan2(from.dot(to));
        Turn { corner, axis: along * angle.signum(), angle: angle.abs() }
    };
    let turns: Vec<_> = (1..corners.len().saturating_sub(1)).map(turn).collect();
    for coil in turns.chunk_by(|a, b| a.axis.dot(b.axis) > PARALLEL) {
        spread(coil, corners, edges, width);
    }
}

fn spread(coil: &[Turn], corners: &mut [DVec3], edges: &[[DVec3; 2]], width: f64) {
    let (first, last) = (coil[0], coil[coil.len() - 1]);
    let total: f64 = coil.iter().map(|turn| turn.angle).sum();
    // From the middle of the first bend to the middle of the last.
    let sweep = total - (first.angle + last.angle) / 2.0;
    // The rope first crosses itself after half a turn.
    let height = PITCH * width * sweep / TAU * ((total - PI) / FRAC_PI_2).min(1.0);
    if height <= 0.0 {
        return;
    }
    let upwards = first.axis.dot(DVec3::new(0.01, 1.0, 0.02)).signum();
    let rise = (corners[last.corner] - corners[first.corner]).dot(first.axis) * upwards;
    let missing =
        if rise > -DOWNWARD * height { (height - rise).max(0.0) } else { (-height - rise).min(0.0) };
    let slides = coil.iter().scan(-first.angle / 2.0, |passed, turn| {
        *passed += turn.angle;
        Some((turn, upwards * missing * ((*passed - turn.angle / 2.0) / sweep - 0.5)))
    });
    // The whole coil shifts to stay on a post that is long enough for it.
    let (least, most) = slides.clone().fold((f64::MIN, f64::MAX), |(least, most), (turn, slide)| {
        let [one, other] = edges[turn.corner].map(|end| end.dot(turn.axis) - slide);
        (least.max(one.min(other)), most.min(one.max(other)))
    });
    let shift = if least <= most { 0.0_f64.clamp(least, most) } else { 0.0 };
    slides.for_each(|(turn, slide)| corners[turn.corner] += turn.axis * (slide + shift));
}
