//! How far apart the ends of a heavy rope are under a tension.
//!
//! Legend: `l` is its length, `W` its weight, `φ` its chord's slope, and `z` half its level reach over the
//! catenary's parameter. The chord is `d = l / sqrt(sin²φ + cos²φ (sinh z / z)²)`, and the pull along
//! it `T = W d / (2 l z)`.

/// From all but straight to all but folded.
const LEAST_SAG: f64 = 1e-5;
const MOST_SAG: f64 = 25.0;
const BISECTIONS: usize = 40;

#[derive(Clone, Copy, Debug)]
pub(super) struct Catenary {
    /// m, N, and `sin φ`.
    pub length: f64,
    pub weight: f64,
    pub sine: f64,
}

/// Near one tension, `d = chord + slope · T`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tangent {
    pub chord: f64,
    pub slope: f64,
}

impl Catenary {
    /// `d` and `T` at `z`.
    fn at(self, sag: f64) -> (f64, f64) {
        let level = (1.0 - self.sine * self.sine) * (sag.sinh() / sag).powi(2);
        let share = (self.sine * self.sine + level).sqrt().recip();
        (self.length * share, 0.5 * self.weight * share / sag)
    }

    /// `z` and the tangent there, for ends that are `chord` apart under `tension`, and come `give` metres
    /// closer for each newton more.
    pub fn meet(self, chord: f64, tension: f64, give: f64) -> (f64, Tangent) {
        let (mut low, mut high) = (LEAST_SAG.ln(), MOST_SAG.ln());
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (low + high);
            let (reach, pull) = self.at(middle.exp());
            *if reach > chord - give * (pull - tension) { &mut low } else { &mut high } = middle;
        }
        let sag = high.exp();
        let ((reach, pull), (less_reach, less_pull)) = (self.at(sag), self.at(1.001 * sag));
        let slope = ((reach - less_reach) / (pull - less_pull)).max(0.0);
        (sag, Tangent { chord: reach - slope * pull, slope })
    }
}

/// The share of the weight of `rise` metres of rope that the higher end bears more, and the lower less.
pub(super) fn lean(sag: f64) -> f64 {
    0.5 * if sag < 1e-3 { sag / 3.0 } else { sag.tanh().recip() - sag.recip() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_metres_over_a_gap_of_ten() {
        // sinh z / z = 1.2 at z = 1.06487, and the level pull is w · 5 m / z.
        let (sag, tangent) = Catenary { length: 12.0, weight: 58.8, sine: 0.0 }.meet(10.0, 0.0, 0.0);
        assert!((sag - 1.06487).abs() < 1e-4);
        assert!(((10.0 - tangent.chord) / tangent.slope - 4.9 * 5.0 / 1.06487).abs() < 0.01);
    }
}
