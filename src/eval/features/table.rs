//! The feature `table(3 2 3 / 2 4 2 / 3 2 3)`: a weight for each cell.

use std::sync::Arc;

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Move, Rules};
use crate::eval::grid::Grid;
use crate::eval::recount::FeatureCounter;

/// The most digits in a weight: exact in an `f64`, and a whole board's sum fits in an `i64`.
const MAX_DIGITS: u32 = 15;

/// A weight for each cell, stored in units of the finest decimal so that sums are exact.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WeightTable {
    rows: usize,
    columns: usize,
    /// The weights, by bit index.
    weights: Arc<[i64]>,
    unit: i64,
}

impl WeightTable {
    /// Builds the table from `numbers`, which has a weight for each cell in reading order.
    pub fn new(numbers: &[f64], rules: Rules) -> Self {
        let most = 10_i64.pow(MAX_DIGITS);
        let in_units = |number: f64, unit: i64| (number * unit as f64).round();
        let is_enough = |&unit: &i64| {
            numbers.iter().all(|&number| in_units(number, unit) / unit as f64 == number)
                || numbers.iter().any(|&number| in_units(number, 10 * unit).abs() > most as f64)
        };
        let unit = (0..MAX_DIGITS).map(|places| 10_i64.pow(places)).find(is_enough).unwrap_or(most);
        let mut weights = vec![0; (rules.rows() + 1) * rules.columns()];
        for (cell, &number) in Move::all(rules).zip(numbers) {
            weights[cell.index(rules) as usize] = in_units(number, unit) as i64;
        }
        Self { rows: rules.rows(), columns: rules.columns(), weights: weights.into(), unit }
    }

    /// A table of whole numbers: each weight in units, times `factor`, and rounded.
    pub fn times(&self, factor: f64) -> Self {
        let weights = self.weights.iter().map(|&weight| (weight as f64 * factor).round() as i64);
        Self { weights: weights.collect(), unit: 1, ..*self }
    }

    pub fn unit(&self) -> f64 {
        self.unit as f64
    }

    pub fn number(&self, cell: Move) -> f64 {
        self.weight(cell) as f64 / self.unit()
    }

    pub fn grid(&self) -> Grid {
        let row = |row| (0..self.columns).map(|at| self.number(Move::at(at, row))).collect();
        Grid((0..self.rows).rev().map(row).collect())
    }

    fn weight(&self, cell: Move) -> i64 {
        self.weights[cell.column() * (self.rows + 1) + cell.row()]
    }
}

impl FeatureKind for WeightTable {
    #[inline(always)]
    fn count<B: Bits, const K: usize>(&self, _: &FeatureCounter<B, K>, stones: Stones<B>) -> i64 {
        stones.own.indices().map(|index| self.weights[index as usize]).sum()
    }

    fn max_count(&self, _: Rules) -> usize {
        let total: u64 = self.weights.iter().map(|weight| weight.unsigned_abs()).sum();
        total.try_into().unwrap_or(usize::MAX)
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByCell(Box::new(|cell, _| self.weight(cell)))
    }

    fn name(&self) -> String {
        format!("table({})", self.grid())
    }

    fn exists_on(&self, rules: Rules) -> bool {
        (self.rows, self.columns) == (rules.rows(), rules.columns())
    }
}
