//! Success rates over positions, where a position may earn partial credit.

use std::ops::Index;

use crate::arena::stats::wilson;
use crate::board::{Game, Rules};
use crate::files::sheet::Columns;

/// A share of graded positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    marks: f64,
    positions: u64,
}

impl Rate {
    pub(crate) fn of_share(share: f64, positions: u64) -> Self {
        Self { marks: share * positions as f64, positions }
    }

    pub(super) fn add(&mut self, mark: f64) {
        self.marks += mark;
        self.positions += 1;
    }

    /// The number of positions that the rate covers.
    pub fn positions(self) -> u64 {
        self.positions
    }

    /// The rate, from 0 to 1; `None` with no positions.
    pub fn share(self) -> Option<f64> {
        (self.positions > 0).then(|| self.marks / self.positions as f64)
    }

    /// Wilson's 95% interval, interpolated between whole counts. Partial credit varies less than
    /// all-or-nothing credit, so with it the interval errs on the wide side.
    pub fn interval(self) -> Option<(f64, f64)> {
        let at = |marks: f64| wilson((marks as u64).min(self.positions), self.positions);
        let (below, above) = (at(self.marks.floor())?, at(self.marks.ceil())?);
        let between = |below: f64, above: f64| below + (above - below) * self.marks.fract();
        Some((between(below.low, above.low), between(below.high, above.high)))
    }

    /// The columns `NAME_low` and `NAME_high`, for the interval of a row's `rate`.
    pub(crate) fn interval_columns<R: 'static>(name: &str, rate: fn(&R) -> Self) -> Columns<R> {
        Columns::none()
            .with(format!("{name}_low"), move |row| rate(row).interval().unzip().0.into())
            .with(format!("{name}_high"), move |row| rate(row).interval().unzip().1.into())
    }
}

/// A rate over the whole game. Indexing by a [`Stage`] gives the rate in that stage.
#[derive(Clone, Copy, Debug, Default)]
pub struct StagedRate {
    pub whole: Rate,
    stages: [Rate; 3],
    /// The fewest and the most stones among the positions of each stage.
    stones: [Option<(usize, usize)>; 3],
}

impl StagedRate {
    pub(super) fn add(&mut self, game: &Game, mark: f64) {
        let stones = game.moves().len();
        let stage = Stage::after(stones, game.rules());
        let (fewest, most) = self.stones[stage as usize].unwrap_or((stones, stones));
        self.stones[stage as usize] = Some((fewest.min(stones), most.max(stones)));
        self.whole.add(mark);
        self.stages[stage as usize].add(mark);
    }

    /// The stage's name with the stones that its positions had, as in `middle (14-27)`.
    pub fn heading(&self, stage: Stage) -> String {
        match self.stones[stage as usize].unwrap_or_default() {
            (low, high) if low == high => format!("{} ({low})", stage.word()),
            (low, high) => format!("{} ({low}-{high})", stage.word()),
        }
    }
}

impl Index<Stage> for StagedRate {
    type Output = Rate;

    fn index(&self, stage: Stage) -> &Rate {
        &self.stages[stage as usize]
    }
}

/// A third of the game, by the share of the board that is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Opening,
    Middle,
    End,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::End];

    pub fn after(plies: usize, rules: Rules) -> Self {
        Self::ALL[(3 * plies / rules.playable_cells()).min(2)]
    }

    fn word(self) -> &'static str {
        ["opening", "middle", "end"][self as usize]
    }

    /// The name of this stage's version of a column.
    pub fn column(self, name: &str) -> String {
        format!("{}_{name}", self.word())
    }
}
