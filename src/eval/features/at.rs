//! The feature `at(a1, c3)`: own stones on the listed cells.

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Move, Rules};
use crate::eval::recount::FeatureCounter;

/// The column and row of each listed cell, sorted and without duplicates.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedCells(Vec<(usize, usize)>);

impl NamedCells {
    pub fn new(cells: &[Move]) -> Self {
        let mut cells: Vec<_> = cells.iter().map(|cell| (cell.column(), cell.row())).collect();
        cells.sort_unstable();
        cells.dedup();
        Self(cells)
    }

    fn cells(&self) -> impl Iterator<Item = Move> {
        self.0.iter().map(|&(column, row)| Move::at(column, row))
    }

    fn weight(&self, cell: Move) -> i64 {
        self.0.binary_search(&(cell.column(), cell.row())).is_ok().into()
    }
}

impl FeatureKind for NamedCells {
    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        self.cells().filter(|&cell| stones.own.has(counter.layout.index(cell))).count() as i64
    }

    fn max_count(&self, _: Rules) -> usize {
        self.0.len()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByCell(Box::new(|cell, _| self.weight(cell)))
    }

    fn name(&self) -> String {
        format!("at({})", self.cells().map(|cell| cell.to_string()).collect::<Vec<_>>().join(", "))
    }

    fn exists_on(&self, rules: Rules) -> bool {
        self.0.iter().all(|&(column, row)| column < rules.columns() && row < rules.rows())
    }
}
