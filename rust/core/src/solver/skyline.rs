//! Cholesky factorisation of a symmetric matrix whose rows are stored from their first non-zero
//! entry to the diagonal. Fill-in stays inside that profile, so a chain costs linear time.

use super::tolerances::SMALLEST_PIVOT;

#[derive(Debug, Default)]
pub(super) struct Skyline {
    /// For each row, its first column and where that entry is in `values`.
    rows: Vec<(usize, usize)>,
    values: Vec<f64>,
}

impl Skyline {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.values.clear();
    }

    /// Adds a row of zeros, and returns its entries from column `first` to the diagonal.
    pub fn push_row(&mut self, first: usize) -> &mut [f64] {
        let start = self.values.len();
        self.values.resize(start + self.rows.len() - first + 1, 0.0);
        self.rows.push((first, start));
        &mut self.values[start..]
    }

    /// A row's entries from `column` to the diagonal.
    pub fn entries_from(&mut self, row: usize, column: usize) -> &mut [f64] {
        let (first, start) = self.rows[row];
        &mut self.values[start + column - first..=start + row - first]
    }

    /// Replaces the matrix by `L` of `L Lᵀ`, with the diagonal inverted.
    pub fn factor(&mut self) {
        for (i, &(first, start)) in self.rows.iter().enumerate() {
            let (above, rest) = self.values.split_at_mut(start);
            let row = &mut rest[..=i - first];
            for j in first..i {
                let (other_first, other_start) = self.rows[j];
                let other = &above[other_start..=other_start + j - other_first];
                let shared = first.max(other_first);
                let sum = dot(&row[shared - first..j - first], &other[shared - other_first..j - other_first]);
                row[j - first] = (row[j - first] - sum) * other[j - other_first];
            }
            let (left, diagonal) = row.split_at_mut(i - first);
            let pivot = (diagonal[0] - dot(left, left)).max(SMALLEST_PIVOT * diagonal[0]);
            diagonal[0] = pivot.sqrt().recip();
        }
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, x: &mut [f64]) {
        for (i, &(first, start)) in self.rows.iter().enumerate() {
            let row = &self.values[start..=start + i - first];
            x[i] = (x[i] - dot(&row[..i - first], &x[first..i])) * row[i - first];
        }
        for (i, &(first, start)) in self.rows.iter().enumerate().rev() {
            let row = &self.values[start..=start + i - first];
            x[i] *= row[i - first];
            let solved = x[i];
            for (value, entry) in x[first..i].iter_mut().zip(row) {
                *value -= entry * solved;
            }
        }
    }
}

/// Four running sums let the compiler use SIMD.
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
