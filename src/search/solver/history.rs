//! Move ordering that one test learns from its own cutoffs: the history heuristic.

/// Cells this far apart share their entries, which only blurs the order on a large board.
const CELLS: usize = 64;
/// An entry stays within this much of 0.
const LIMIT: i32 = 1 << 14;
/// The most that a move's rank gains from its record at any time, and as a reply to the last move.
const WEIGHTS: [i32; 2] = [16, 24];

/// How often each side's move on each cell has caused a cutoff, less how often it failed to.
pub struct CutoffHistory {
    /// By side: a row for each last move of the opponent, then one for all of them.
    rows: [[[i16; CELLS]; CELLS + 1]; 2],
}

impl CutoffHistory {
    pub fn new() -> Self {
        Self { rows: [[[0; _]; _]; _] }
    }

    /// The ordering bonus of a move on `cell`, after this many `stones` and a move on `last`.
    #[inline(always)]
    pub fn bonus(&self, stones: i32, last: u32, cell: u32) -> i32 {
        let (rows, cell) = (&self.rows[stones as usize % 2], cell as usize % CELLS);
        let (overall, reply) = (rows[CELLS][cell], rows[last as usize % CELLS][cell]);
        (WEIGHTS[0] * i32::from(overall) + WEIGHTS[1] * i32::from(reply)) / LIMIT
    }

    /// Moves the same move's entries `step` parts in [`LIMIT`] of the way to the limit of that sign.
    #[inline(always)]
    pub fn learn(&mut self, stones: i32, last: u32, cell: u32, step: i32) {
        debug_assert!(step.abs() <= LIMIT);
        for row in [CELLS, last as usize % CELLS] {
            let entry = &mut self.rows[stones as usize % 2][row][cell as usize % CELLS];
            *entry = (i32::from(*entry) + step - i32::from(*entry) * step.abs() / LIMIT) as i16;
        }
    }
}
