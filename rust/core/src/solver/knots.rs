//! Solves a group's free rows by way of its bodies, when those are point masses.
//!
//! A loaded net has six rows for each knot, and a knot only three speeds, so this is eight times less work.
//! With the legend of [`super::system`] and `K = J M^-½`, Woodbury's identity turns `H λ = r` into
//!
//! ```text
//! (1 + Kᵀ γ⁻¹ K) u = Kᵀ γ⁻¹ r,    λ = γ⁻¹ (r - K u)
//! ```

use glam::DVec3;

use super::row::{Row, Term};
use super::skyline::Skyline;
use super::tolerances::STIFFEST_KNOT_ROW;

#[derive(Debug, Default)]
pub(super) struct Knots {
    skyline: Skyline,
    /// For each slot, the first slot that a free row joins it to.
    firsts: Vec<usize>,
    /// The same for each of its three speeds.
    first_columns: Vec<usize>,
    /// `K`, by term.
    scaled: Vec<DVec3>,
    speeds: Vec<f64>,
}

impl Knots {
    /// The multiply-adds that [`Self::solve`] would take. None if it cannot be used. Every body's `M`
    /// must be diagonal.
    pub fn plan(&mut self, rows: &[Row], terms: &[Term], slots: usize) -> Option<usize> {
        self.firsts.clear();
        self.firsts.extend(0..slots);
        for row in rows.iter().filter(|row| row.free) {
            let first = terms[row.terms.clone()].iter().map(|term| term.slot).min().unwrap_or(0);
            for &Term { slot, direction, response } in &terms[row.terms.clone()] {
                if response.angular != DVec3::ZERO
                    || direction.linear.dot(response.linear) >= STIFFEST_KNOT_ROW * row.compliance
                {
                    return None;
                }
                self.firsts[slot] = self.firsts[slot].min(first);
            }
        }
        Some(self.firsts.iter().enumerate().map(|(slot, first)| 27 * (slot - first + 1).pow(2) / 2).sum())
    }

    /// Writes the free rows' entries of `step`.
    pub fn solve(&mut self, rows: &[Row], terms: &[Term], residual: &[f64], step: &mut [f64]) {
        self.first_columns.clear();
        self.first_columns.extend(self.firsts.iter().flat_map(|first| [3 * first; 3]));
        self.skyline.reset(&self.first_columns);
        self.speeds.clear();
        self.speeds.resize(3 * self.firsts.len(), 0.0);
        let free = || rows.iter().enumerate().filter(|(_, row)| row.free);
        self.scaled.resize(terms.len(), DVec3::ZERO);
        for index in free().flat_map(|(_, row)| row.terms.clone()) {
            let Term { direction, response, .. } = &terms[index];
            self.scaled[index] =
                (direction.linear * response.linear).map(f64::sqrt).copysign(direction.linear);
        }
        let parts = |row: &Row| row.terms.clone().map(|index| (3 * terms[index].slot, self.scaled[index]));
        for (number, row) in free() {
            for (start, own) in parts(row) {
                let (weight, speed) = (own * row.compliance.recip(), &mut self.speeds[start..start + 3]);
                (DVec3::from_slice(speed) + weight * residual[number]).write_to_slice(speed);
                for (column, other) in parts(row).filter(|(column, _)| *column <= start) {
                    self.skyline.add_product(start, column, weight, other);
                }
            }
        }
        self.skyline.factor();
        self.skyline.solve(&mut self.speeds);
        for (number, row) in free() {
            let moved: f64 =
                parts(row).map(|(start, own)| own.dot(DVec3::from_slice(&self.speeds[start..]))).sum();
            step[number] = (residual[number] - moved) / row.compliance;
        }
    }
}
