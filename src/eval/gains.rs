//! What one more stone adds to a weighted sum of features, in four table look-ups.
//!
//! Every row, column and diagonal is kept as a word with two bits a cell. The 2k - 1 cells
//! around a move decide all that happens to the windows through it, so they index a table.
//! The cost of a leaf is then the same for every such formula, on a board of any size.

use super::counter::is_central;
use super::evaluation::Score;
use super::feature::{Feature, Owner};
use super::linear::Linear;
use crate::board::Move;
use crate::rules::{MAX_SIDE, Rules};

/// A table has 4^(2k - 1) entries, so longer lines are counted from scratch.
pub const LONGEST_TABLED_LINE: usize = 5;

/// Room for any bit index.
const CELLS: usize = MAX_SIDE * (MAX_SIDE + 1);

/// A cell's two bits are 0 if empty, 1 for me, 2 for opp, and this beyond the edge.
const WALL: u64 = 3;

/// The effect of one move, packed as `gain << 3 | the directions in which it threatens`.
#[derive(Clone, Copy)]
pub struct Step(i64);

impl Step {
    /// How much better the position is for the mover.
    #[inline(always)]
    pub fn gain(self) -> Score {
        self.0 >> 3
    }

    /// False only if the move makes no new threat.
    #[inline(always)]
    pub fn may_threaten(self) -> bool {
        self.0 & 7 != 0
    }
}

/// The four lines through a cell, and how far along each it is, in bits.
#[derive(Clone, Copy, Default)]
struct Place {
    lines: [u8; 4],
    shifts: [u8; 4],
}

/// The tables of one side, with gains counted in its own favour.
struct Mover {
    patterns: Box<[i64]>,
    /// The part of a step that depends on the cell alone.
    bonuses: [i64; CELLS],
    /// This side's two bits, placed for a shift of 0.
    code: u64,
    least_gain: Score,
}

/// The tables for one formula on one board, shared by every search that uses it.
pub struct Gains {
    movers: [Mover; 2],
    places: [Place; CELLS],
    empty_lines: [u64; 256],
    /// The part of the sum that the tables cover, on the empty board, for me.
    pub empty_value: Score,
}

impl Gains {
    pub fn new(linear: &Linear, rules: Rules) -> Self {
        let (mut places, mut empty_lines) = ([Place::default(); CELLS], [u64::MAX; 256]);
        if rules.k() <= LONGEST_TABLED_LINE {
            for cell in Move::all(rules) {
                let (column, row) = (cell.column() as u8, cell.row() as u8);
                let lines = [column, 20 + row, 60 + column - row, 80 + column + row];
                let shifts = [2 * row, 2 * column, 2 * column, 2 * column];
                for (line, shift) in lines.into_iter().zip(shifts) {
                    empty_lines[usize::from(line)] ^= WALL << (2 * rules.k() - 2) << shift;
                }
                places[cell.index(rules) as usize] = Place { lines, shifts };
            }
        }
        let windows = Move::all(rules).map(|cell| crate::board::windows_through(cell, rules));
        let windows = (windows.sum::<usize>() / rules.k()) as i64;
        Self {
            movers: [Owner::Me, Owner::Opp].map(|owner| Mover::new(linear, owner, rules)),
            places,
            empty_lines,
            empty_value: windows * window_value(linear, [0, 0]),
        }
    }
}

/// What a window with these counts of me's and opp's stones is worth to me.
fn window_value(linear: &Linear, stones: [usize; 2]) -> Score {
    let worth = |owner: Owner| {
        let (own, other) = (stones[owner as usize], stones[1 - owner as usize]);
        let unblocked =
            linear.weight(owner, Feature::Open) + linear.weight(owner, Feature::Line(own));
        i64::from(other == 0) * unblocked + own as i64 * linear.weight(owner, Feature::Cells)
    };
    worth(Owner::Me) + worth(Owner::Opp)
}

impl Mover {
    fn new(linear: &Linear, owner: Owner, rules: Rules) -> Self {
        let k = rules.k();
        let sign = if owner == Owner::Me { 1 } else { -1 };
        let mut bonuses = [0; CELLS];
        if k > LONGEST_TABLED_LINE {
            // One pattern for every move, which admits that it may threaten.
            return Self { patterns: Box::new([1]), bonuses, code: 0, least_gain: 0 };
        }
        let mut least_bonus = Score::MAX;
        for cell in Move::all(rules) {
            let centre = i64::from(is_central(cell, rules)) * linear.weight(owner, Feature::Centre);
            let bonus = sign * (centre + linear.weight(owner, Feature::Stones));
            bonuses[cell.index(rules) as usize] = bonus << 3;
            least_bonus = least_bonus.min(bonus);
        }

        let windows: Vec<Step> = (0..1 << (2 * k))
            .map(|window: usize| {
                let count = |code| (0..k).filter(|at| window >> (2 * at) & 3 == code).count();
                let before = [count(1), count(2)];
                if count(WALL as usize) > 0 || count(0) == 0 {
                    return Step(0);
                }
                let mut after = before;
                after[owner as usize] += 1;
                let gain = sign * (window_value(linear, after) - window_value(linear, before));
                Step(gain << 3 | i64::from(after[owner as usize] == k - 1 && count(0) == 2))
            })
            .collect();
        let mut patterns = vec![0; 1 << (4 * k - 2)].into_boxed_slice();
        let mut least_step = 0;
        for pattern in (0..patterns.len()).filter(|pattern| pattern >> (2 * k - 2) & 3 == 0) {
            let through = (0..k).map(|at| windows[pattern >> (2 * at) & (windows.len() - 1)]);
            let gain: Score = through.clone().map(Step::gain).sum();
            patterns[pattern] = gain << 3 | i64::from(through.into_iter().any(Step::may_threaten));
            least_step = gain.min(least_step);
        }
        let code = (owner as u64 + 1) << (2 * k - 2);
        Self { patterns, bonuses, code, least_gain: 4 * least_step + least_bonus }
    }
}

/// A position as lines. A side is 0 or 1, as the caller numbers them.
pub struct Lines<'a, const K: usize> {
    words: [u64; 256],
    places: &'a [Place; CELLS],
    movers: [&'a Mover; 2],
}

impl<'a, const K: usize> Lines<'a, K> {
    /// The empty board, with me as side number `me`.
    #[inline(always)]
    pub fn new(gains: &'a Gains, me: usize) -> Self {
        let movers = [&gains.movers[me], &gains.movers[1 - me]];
        Self { words: gains.empty_lines, places: &gains.places, movers }
    }

    /// The effect of a stone of `side` on the empty cell with this bit index.
    #[inline(always)]
    pub fn step(&self, side: usize, cell: u32) -> Step {
        let (mover, place) = (self.movers[side], &self.places[cell as usize]);
        let size = if K == 0 { mover.patterns.len() } else { 1 << (4 * K - 2) };
        let patterns = &mover.patterns[..size];
        let mut sum = mover.bonuses[cell as usize];
        for way in 0..4 {
            let line = self.words[usize::from(place.lines[way])];
            sum += patterns[line.wrapping_shr(place.shifts[way].into()) as usize & (size - 1)];
        }
        Step(sum)
    }

    /// Puts a stone down, or takes it back.
    #[inline(always)]
    pub fn toggle(&mut self, side: usize, cell: u32) {
        let (code, place) = (self.movers[side].code, &self.places[cell as usize]);
        for way in 0..4 {
            self.words[usize::from(place.lines[way])] ^=
                code.wrapping_shl(place.shifts[way].into());
        }
    }

    /// No move of `side` gains less.
    #[inline(always)]
    pub fn least_gain(&self, side: usize) -> Score {
        self.movers[side].least_gain
    }
}
