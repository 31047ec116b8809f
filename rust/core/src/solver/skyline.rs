//! Cholesky factorisation of a symmetric matrix whose rows are stored from their first non-zero
//! entry to the diagonal. Fill-in stays inside that profile, so a chain costs linear time.
//!
//! The profile is widened to blocks of 3 × 3. Nine sums from six streams keep the CPU's multipliers busy,
//! where one sum from two waits for loads.

use glam::DVec3;
use wide::f64x2;

use super::tolerances::SMALLEST_PIVOT;

#[derive(Debug, Default)]
pub(super) struct Skyline {
    /// For each row, its first column and where that entry is in `values`.
    rows: Vec<(usize, usize)>,
    values: Vec<f64>,
}

impl Skyline {
    /// Becomes the identity, with room in each row from the column given. Rows that fill the last block stay so.
    pub fn reset(&mut self, firsts: &[usize]) {
        self.rows.clear();
        let mut size = 0;
        for block in firsts.chunks(3) {
            let first = block.iter().fold(usize::MAX, |least, &first| least.min(first - first % 3));
            for _ in 0..3 {
                self.rows.push((first, size));
                size += self.rows.len() - first;
            }
        }
        self.values.clear();
        self.values.resize(size, 0.0);
        (0..self.rows.len()).for_each(|row| self.entries_from(row, row)[0] = 1.0);
    }

    /// A row's entries from `column` to the diagonal.
    pub fn entries_from(&mut self, row: usize, column: usize) -> &mut [f64] {
        let (first, start) = self.rows[row];
        &mut self.values[start + column - first..=start + row - first]
    }

    /// Adds `a bᵀ` to the block that starts at `row` and `column`, as far as the diagonal.
    #[inline(always)]
    pub fn add_product(&mut self, row: usize, column: usize, a: DVec3, b: DVec3) {
        let (first, start) = self.rows[row];
        let width = row - first + 1;
        let entries = &mut self.values[start + column - first..];
        let mut add = |at: usize, values: &[f64]| {
            entries[at..at + values.len()].iter_mut().zip(values).for_each(|(entry, value)| *entry += value);
        };
        let [x, y, z] = three(|axis| (b * a[axis]).to_array());
        if column == row {
            add(0, &x[..1]);
            add(width, &y[..2]);
        } else {
            add(0, &x);
            add(width, &y);
        }
        add(2 * width + 1, &z);
    }

    /// Replaces the matrix by `L` of `L Lᵀ`, with the diagonal inverted.
    pub fn factor(&mut self) {
        for i in (0..self.rows.len()).step_by(3) {
            let (first, start) = self.rows[i];
            let (above, rest) = self.values.split_at_mut(start);
            let (row_0, rest) = rest.split_at_mut(i - first + 1);
            let (row_1, row_2) = rest.split_at_mut(i - first + 2);
            let mut rows = [row_0, row_1, row_2];
            for j in (first..i).step_by(3) {
                let other_first = self.rows[j].0;
                let shared = first.max(other_first);
                let others = three(|row| &above[self.rows[j + row].1 + shared - other_first..]);
                let sums = nine_dots(three(|row| &rows[row][shared - first..]), others, j - shared);
                let [l_0, l_1, l_2] = three(|row| &others[row][j - shared..=j - shared + row]);
                for (row, sums) in rows.iter_mut().zip(sums) {
                    let x = &mut row[j - first..j - first + 3];
                    x[0] = (x[0] - sums[0]) * l_0[0];
                    x[1] = (x[1] - sums[1] - x[0] * l_1[0]) * l_1[1];
                    x[2] = (x[2] - sums[2] - x[0] * l_2[0] - x[1] * l_2[1]) * l_2[2];
                }
            }
            let whole = three(|row| &*rows[row]);
            let sums = nine_dots(whole, whole, i - first);
            let [x, y, z] = rows.map(|row| &mut row[i - first..]);
            x[0] = inverse_root(x[0], sums[0][0]);
            y[0] = (y[0] - sums[1][0]) * x[0];
            y[1] = inverse_root(y[1], sums[1][1] + y[0] * y[0]);
            z[0] = (z[0] - sums[2][0]) * x[0];
            z[1] = (z[1] - sums[2][1] - z[0] * y[0]) * y[1];
            z[2] = inverse_root(z[2], sums[2][2] + z[0] * z[0] + z[1] * z[1]);
        }
    }

    /// Replaces the right-hand side by the solution.
    pub fn solve(&self, x: &mut [f64]) {
        for (i, &(first, start)) in self.rows[..x.len()].iter().enumerate() {
            let row = &self.values[start..=start + i - first];
            x[i] = (x[i] - dot(&row[..i - first], &x[first..i])) * row[i - first];
        }
        for (i, &(first, start)) in self.rows[..x.len()].iter().enumerate().rev() {
            let row = &self.values[start..=start + i - first];
            x[i] *= row[i - first];
            let solved = x[i];
            for (value, entry) in x[first..i].iter_mut().zip(row) {
                *value -= entry * solved;
            }
        }
    }
}

/// As `array::from_fn`, which is not always inlined.
#[inline(always)]
fn three<T>(make: impl Fn(usize) -> T) -> [T; 3] {
    [make(0), make(1), make(2)]
}

/// `1/L` on the diagonal, from the matrix's entry there and the sum of squares left of it.
fn inverse_root(diagonal: f64, squares: f64) -> f64 {
    (diagonal - squares).max(SMALLEST_PIVOT * diagonal).sqrt().recip()
}

/// `a[i] · b[j]`, over the first `length` entries.
#[inline(always)]
fn nine_dots(a: [&[f64]; 3], b: [&[f64]; 3], length: usize) -> [[f64; 3]; 3] {
    // Slices of one known length spare the loop its checks.
    let count = length / 2;
    let a_pairs: [&[[f64; 2]]; 3] = three(|row| &a[row].as_chunks().0[..count]);
    let b_pairs: [&[[f64; 2]]; 3] = three(|row| &b[row].as_chunks().0[..count]);
    let mut sums = [[f64x2::ZERO; 3]; 3];
    for index in 0..count {
        let b: [_; 3] = three(|row| f64x2::from_array(b_pairs[row][index]));
        sums = three(|i| three(|j| sums[i][j] + f64x2::from_array(a_pairs[i][index]) * b[j]));
    }
    let sums: [[f64; 3]; 3] = three(|i| three(|j| sums[i][j].reduce_add()));
    if length.is_multiple_of(2) {
        sums
    } else {
        three(|i| three(|j| sums[i][j] + a[i][length - 1] * b[j][length - 1]))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_solves_a_matrix_of_any_size_with_a_ragged_profile() {
        let firsts = [0, 1, 0, 3, 2, 5, 1, 7, 7, 9, 10, 9, 4, 13, 0, 15, 14];
        // A heavy diagonal makes it positive definite.
        let entry = |i: usize, j: usize| match (i.max(j), i.min(j)) {
            (row, column) if column < firsts[row] => 0.0,
            (row, column) => ((7 * row + 3 * column) as f64).sin() + 20.0 * f64::from(row == column),
        };
        let mut skyline = Skyline::default();
        for size in 0..=firsts.len() {
            skyline.reset(&firsts[..size]);
            for (row, &first) in firsts[..size].iter().enumerate() {
                let entries = skyline.entries_from(row, first).iter_mut().zip(first..);
                entries.for_each(|(value, column)| *value = entry(row, column));
            }
            let product = |row| (0..size).map(|column| entry(row, column) * column as f64).sum();
            let mut x: Vec<f64> = (0..size).map(product).collect();
            skyline.factor();
            skyline.solve(&mut x);
            assert!(x.iter().zip(0..).all(|(x, known)| (x - f64::from(known)).abs() < 1e-12), "{x:?}");
        }
    }
}
