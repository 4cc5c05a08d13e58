//! What counts as a line: under any rules by walking from a cell, and on a small board by shifts.

use super::bits::{Bits, Board};
use super::layout::DIRECTIONS;
use super::moves::Move;
use super::rules::Rules;

/// The shifts, by direction, that turn the stones of one word into runs of 2, of up to 4, and of k.
#[derive(Clone, Copy, Default)]
pub struct WordLines([[u64; 4]; 3]);

impl WordLines {
    /// `None` unless the rules are plain, the board fits in 64 bits and k is at most 8.
    pub fn of(rules: Rules) -> Option<Self> {
        let (k, stride) = (rules.plain()?.k() as u64, rules.rows() as u64 + 1);
        let growths = [1, (k - 2).min(2), k.saturating_sub(4)];
        // Bit 63 is never a cell, so a shift by 63 empties the board as any longer shift would.
        let shifts =
            |growth| [1, stride, stride + 1, stride - 1].map(|step| u64::min(step * growth, 63));
        (rules.bits() <= 64 && k <= 8).then(|| Self(growths.map(shifts)))
    }

    /// Whether `stones` hold a line. Branch-free, and with AVX2 all four directions go at once.
    #[inline(always)]
    pub fn any_in(&self, stones: u64) -> bool {
        self.any_up_to(8, stones)
    }

    /// Like [`any_in`](Self::any_in), and quicker if the constant `most`, at least k, is below 5.
    #[inline(always)]
    pub fn any_up_to(&self, most: usize, stones: u64) -> bool {
        let mut runs = [stones; 4];
        for shifts in &self.0[..if most < 5 { 2 } else { 3 }] {
            for way in 0..4 {
                runs[way] &= runs[way].wrapping_shr(shifts[way] as u32);
            }
        }
        runs[0] | runs[1] | runs[2] | runs[3] != 0
    }
}

/// Whether a stone on `cell` is part of a line with `stones`, which may hold it or not.
#[inline]
pub fn is_in_line(stones: &Board, cell: Move, rules: Rules) -> bool {
    DIRECTIONS.iter().any(|&step| {
        let mut length = 1;
        walk_run(stones, cell, step, rules, |_| length += 1);
        is_line(length, rules)
    })
}

pub fn has_line(stones: &Board, rules: Rules) -> bool {
    stones.members().any(|index| is_in_line(stones, Move::of_index(index, rules), rules))
}

/// For each direction, `cell` and the unbroken `stones` on both sides of it.
pub fn runs_through(stones: &Board, cell: Move, rules: Rules) -> [Vec<Move>; 4] {
    DIRECTIONS.map(|step| {
        let mut run = vec![cell];
        walk_run(stones, cell, step, rules, |next| run.push(next));
        run
    })
}

/// Whether an unbroken run of this length is a line.
#[inline]
pub fn is_line(length: usize, rules: Rules) -> bool {
    length == rules.k() || length > rules.k() && !rules.is_exact()
}

/// Visits the unbroken `stones` on both sides of `cell` along `step`, each once.
#[inline(always)]
fn walk_run(
    stones: &Board,
    cell: Move,
    step: (isize, isize),
    rules: Rules,
    mut visit: impl FnMut(Move),
) {
    for step in [step, (-step.0, -step.1)] {
        let mut at = cell;
        while let Some(next) = at.neighbour(step, rules) {
            if next == cell {
                // The run goes all the way round a board whose edges join.
                return;
            }
            if !stones.has(next.index(rules)) {
                break;
            }
            visit(next);
            at = next;
        }
    }
}
