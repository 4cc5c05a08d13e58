//! One n-tuple, and all the places on the board where it shares its weights.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::board::{Move, Rules};

pub const MAX_CELLS: usize = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TupleShape {
    /// The column and row of each cell, in ascending order.
    cells: Vec<(u8, u8)>,
    /// Whether the tuple is repeated wherever it fits. Under gravity it only moves sideways.
    pub slides: bool,
}

impl TupleShape {
    pub fn new(cells: impl IntoIterator<Item = Move>, slides: bool) -> Self {
        let mut cells: Vec<_> =
            cells.into_iter().map(|cell| (cell.column() as u8, cell.row() as u8)).collect();
        cells.sort_unstable();
        cells.dedup();
        Self { cells, slides }
    }

    pub fn check(&self, rules: Rules) -> Result<()> {
        if !(1..=MAX_CELLS).contains(&self.cells.len()) || !self.cells.is_sorted_by(|a, b| a < b) {
            return Err(Error::input(format!("a tuple has from 1 to {MAX_CELLS} cells")));
        }
        let corner = Move::at(rules.columns() - 1, rules.rows() - 1);
        let is_on_board = |&(column, row): &(u8, u8)| {
            usize::from(column) <= corner.column() && usize::from(row) <= corner.row()
        };
        if self.cells.iter().all(is_on_board) {
            return Ok(());
        }
        Err(Error::input("a tuple has a cell that is off the board")
            .fix(format!("the board runs from a1 to {corner}")))
    }

    /// The tuple's cells at each position and in each mirror image, always in the same order.
    pub fn placements(&self, rules: Rules) -> Vec<Vec<Move>> {
        let shifts = |slides: bool, length: usize| {
            let most = if slides { length as isize - 1 } else { 0 };
            -most..=most
        };
        let rises = shifts(self.slides && !rules.gravity(), rules.rows());
        // A sliding tuple is the same everywhere, so it goes wherever no cell is blocked.
        let symmetries = if self.slides { rules.unblocked() } else { rules }.symmetries();
        let is_placed =
            |cells: &[Move]| !self.slides || !cells.iter().any(|&it| rules.is_blocked(it));
        let (mut placements, mut seen) = (Vec::new(), HashSet::new());
        for right in shifts(self.slides, rules.columns()) {
            for cells in rises.clone().filter_map(|up| self.shifted((right, up), rules)) {
                let image = |at| Vec::from_iter(cells.iter().map(|cell| cell.image(at, rules)));
                let images = symmetries.clone().map(image);
                placements.extend(images.filter(|it| is_placed(it) && seen.insert(it.clone())));
            }
        }
        placements
    }

    fn shifted(&self, by: (isize, isize), rules: Rules) -> Option<Vec<Move>> {
        let shift =
            |&(column, row): &(u8, u8)| Move::at(column.into(), row.into()).along(by, 1, rules);
        self.cells.iter().map(shift).collect()
    }
}
