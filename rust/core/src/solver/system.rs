//! The rows of one group, as a linear operator.
//!
//! Legend: `J` holds the rows' directions, `M` the masses, `γ` the rows' compliances and `λ` their
//! impulses. An impulse acts against its row: `v = v_free - M⁻¹ Jᵀ λ`. `H = J M⁻¹ Jᵀ + γ`.

use std::ops::Range;

use super::knots::Knots;
pub(super) use super::row::{Row, Term, Twist};
use super::skyline::{Skyline, dot};
use super::tolerances::{DIRECT_WORK, GRADIENT_STEPS, KNOT_WORK};

#[derive(Debug, Default)]
pub(super) struct System {
    pub rows: Vec<Row>,
    pub terms: Vec<Term>,
    /// For each slot, `M⁻¹ Jᵀ x` of the last product.
    pub responses: Vec<Twist>,
    /// Every `M` is diagonal, which a character's is not.
    pub has_plain_masses: bool,
    skyline: Skyline,
    knots: Knots,
    /// For each free row, the first that shares a slot with it.
    firsts: Vec<usize>,
    /// For each slot, its first free row and its latest entry.
    first_rows: Vec<Option<usize>>,
    latest_entries: Vec<Option<usize>>,
    /// The free rows' terms: free row number, term, and the entry before it on the same body.
    entries: Vec<(usize, usize, Option<usize>)>,
    vectors: [Vec<f64>; 4],
}

/// Rough cost of one term in a product, in multiply-adds.
const TERM_WORK: usize = 40;
/// With fewer rows, choosing between the two direct solves costs more than it can save.
const FEWEST_NET_ROWS: usize = 64;

impl System {
    pub fn clear(&mut self, slots: usize) {
        self.rows.clear();
        self.terms.clear();
        self.responses.resize(slots, Twist::default());
    }

    /// A slot for something that is no body.
    pub fn add_slot(&mut self) -> usize {
        self.responses.push(Twist::default());
        self.responses.len() - 1
    }

    /// `J M⁻¹ Jᵀ` of a row with these terms, in 1/kg.
    pub fn mobility(&self, terms: Range<usize>) -> f64 {
        self.terms[terms].iter().map(|term| term.direction.dot(term.response)).sum()
    }

    /// Writes `H x` to `product`.
    pub fn multiply(&mut self, x: &[f64], product: &mut Vec<f64>) {
        self.responses.fill(Twist::default());
        for (row, &x) in self.rows.iter().zip(x).filter(|(_, x)| **x != 0.0) {
            for term in &self.terms[row.terms.clone()] {
                self.responses[term.slot] += term.response * x;
            }
        }
        product.clear();
        product.extend(self.rows.iter().zip(x).map(|(row, x)| {
            let terms = self.terms[row.terms.clone()].iter();
            terms.map(|term| term.direction.dot(self.responses[term.slot])).sum::<f64>() + row.compliance * x
        }));
    }

    /// Solves `H step = residual` on the free rows; the rest get 0. Returns the work it took.
    pub fn solve_free(&mut self, residual: &[f64], step: &mut Vec<f64>) -> usize {
        step.clear();
        step.resize(self.rows.len(), 0.0);
        let is_net = self.has_plain_masses && self.rows.len() >= FEWEST_NET_ROWS;
        let by_knots =
            is_net.then(|| self.knots.plan(&self.rows, &self.terms, self.responses.len())).flatten();
        let by_knots = by_knots.filter(|work| *work <= KNOT_WORK);
        let Some(work) = self.plan(by_knots.unwrap_or(DIRECT_WORK)) else {
            if let Some(work) = by_knots {
                self.knots.solve(&self.rows, &self.terms, residual, step);
                return work + TERM_WORK * self.terms.len();
            }
            self.solve_by_gradients(residual, step);
            return GRADIENT_STEPS * TERM_WORK * self.terms.len();
        };
        self.assemble();
        let free = || (0..self.rows.len()).filter(|&row| self.rows[row].free);
        let packed = &mut self.vectors[0];
        packed.clear();
        packed.extend(free().map(|row| residual[row]));
        self.skyline.factor();
        self.skyline.solve(packed);
        for (row, value) in free().zip(packed.iter()) {
            step[row] = *value;
        }
        work + TERM_WORK * self.terms.len()
    }

    /// Finds the profile of the free rows' `H`. Returns the work to factor it, unless that is more than `most`.
    fn plan(&mut self, most: usize) -> Option<usize> {
        self.firsts.clear();
        self.first_rows.clear();
        self.first_rows.resize(self.responses.len(), None);
        let mut work = 0;
        for (i, row) in self.rows.iter().filter(|row| row.free).enumerate() {
            let terms = self.terms[row.terms.clone()].iter();
            let first = terms.map(|term| *self.first_rows[term.slot].get_or_insert(i)).fold(i, usize::min);
            self.firsts.push(first);
            work += (i - first).pow(2) / 2;
            if work > most {
                return None;
            }
        }
        Some(work)
    }

    fn assemble(&mut self) {
        self.skyline.reset(&self.firsts);
        self.entries.clear();
        self.latest_entries.clear();
        self.latest_entries.resize(self.responses.len(), None);
        for (i, (row, &first)) in self.rows.iter().filter(|row| row.free).zip(&self.firsts).enumerate() {
            let values = self.skyline.entries_from(i, first);
            values[i - first] = row.compliance;
            for index in row.terms.clone() {
                let (term, newest) = (&self.terms[index], self.entries.len());
                self.entries.push((i, index, self.latest_entries[term.slot].replace(newest)));
                let mut next = Some(newest);
                while let Some((j, other, before)) = next.map(|entry| self.entries[entry]) {
                    values[j - first] += term.direction.dot(self.terms[other].response);
                    next = before;
                }
            }
        }
    }

    /// Conjugate gradients with a diagonal preconditioner. Every step improves the answer, so
    /// stopping early leaves the ropes a little soft and nothing worse.
    fn solve_by_gradients(&mut self, rhs: &[f64], x: &mut [f64]) {
        let [mut residual, mut search, mut product, mut scale] = std::mem::take(&mut self.vectors);
        let inverse_diagonal = |row: &Row| (self.mobility(row.terms.clone()) + row.compliance).recip();
        scale.clear();
        scale.extend(self.rows.iter().map(|row| if row.free { inverse_diagonal(row) } else { 0.0 }));
        residual.clear();
        residual.extend_from_slice(rhs);
        search.clear();
        search.resize(rhs.len(), 0.0);
        let mut last_norm = f64::INFINITY;
        for _ in 0..GRADIENT_STEPS {
            let norm: f64 = residual.iter().zip(&scale).map(|(r, scale)| r * r * scale).sum();
            if norm < 1e-20 {
                break;
            }
            for ((search, r), scale) in search.iter_mut().zip(&residual).zip(&scale) {
                *search = r * scale + *search * (norm / last_norm);
            }
            self.multiply(&search, &mut product);
            let length = norm / dot(&search, &product);
            for i in 0..x.len() {
                x[i] += length * search[i];
                residual[i] -= length * product[i];
            }
            last_norm = norm;
        }
        self.vectors = [residual, search, product, scale];
    }
}
