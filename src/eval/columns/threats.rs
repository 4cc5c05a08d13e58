//! Threat gains of a move and its reply, for a formula that gives threats a weight.

use super::accumulator::{ColumnAccumulator, byte};
use super::cells::{STONE, neighbour_bit};
use crate::base::cpu::{Vector, scale_of};
use crate::board::Side;

/// For each of the four windows through a cell, the bits of the neighbours that lie in it.
const IN_WINDOW: [u8; 4] = [
    neighbour_bit(-3) | neighbour_bit(-2) | neighbour_bit(-1),
    neighbour_bit(-2) | neighbour_bit(-1) | neighbour_bit(1),
    neighbour_bit(-1) | neighbour_bit(1) | neighbour_bit(2),
    neighbour_bit(1) | neighbour_bit(2) | neighbour_bit(3),
];
const BITS_SET: [i8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
/// 1 in each direction that leaves the row.
const NOT_HORIZONTAL: i32 = byte(0, 1) | byte(2, 1) | byte(3, 1);

/// What a threat on an odd row, and one on an even row, is worth to the side that has it.
#[derive(Clone, Copy)]
pub struct ThreatWeights(pub [i32; 2]);

impl ThreatWeights {
    #[inline(always)]
    pub fn by_column<V: Vector>(&self, heights: V) -> RowThreatWeights<V> {
        let is_odd = heights.and(heights.splat_byte(1)).is_zero();
        let (odd, even) = (heights.splat(self.0[0]), heights.splat(self.0[1]));
        RowThreatWeights { same: is_odd.select(odd, even), next: is_odd.select(even, odd) }
    }
}

/// By column, a threat's weight in one cell's row and in the next.
#[derive(Clone, Copy)]
pub struct RowThreatWeights<V> {
    same: V,
    next: V,
}

impl<V: Vector> RowThreatWeights<V> {
    #[inline(always)]
    pub fn one_row_up(self) -> Self {
        Self { same: self.next, next: self.same }
    }

    #[inline(always)]
    pub fn of_cell(self) -> V {
        self.same
    }

    /// The total value of threats on the neighbours that `made` has a bit for.
    #[inline(always)]
    pub fn of_neighbours(self, made: V) -> V {
        let (counts, half) = (made.table(&BITS_SET), made.splat_byte(15));
        let [odd, even] =
            [counts.pick(made.and(half)), counts.pick(made.shifted_right(4).and(half))];
        let ones = made.splat(scale_of(1));
        let all = odd.bytes_plus(even).sum_bytes(made.splat_byte(1)).sum_halves(ones);
        let in_next_row = odd.sum_bytes(made.splat(NOT_HORIZONTAL)).sum_halves(ones);
        all.times(self.same).plus(in_next_row.times(self.next.minus(self.same)))
    }
}

/// The bits of a [`summary`] for a window with three stones of its side, and of the other side.
pub const OWN_THREAT: u8 = 64;
pub const OTHER_THREAT: u8 = 128;

/// By side, window and the window's state, its bits of a [`summary`].
static SUMMARIES: [[[i8; 16]; 4]; 2] = {
    let (mut all, mut at) = ([[[0; 16]; 4]; 2], 0);
    while at < 8 {
        let (table, own, other) = (&mut all[at / 4][at % 4], STONE[at / 4], STONE[1 - at / 4]);
        table[2 * own as usize] = IN_WINDOW[at % 4] as i8;
        table[3 * own as usize] = OWN_THREAT as i8;
        table[3 * other as usize] = OTHER_THREAT as i8;
        at += 1;
    }
    all
};

/// By direction, a bit for each neighbour in a window with two stones of `side` and no others.
/// A stone here makes the empty ones threats. The top two bits show whether this cell is a threat.
#[inline(always)]
pub fn summary<V: Vector>([a, b, c, d]: [V; 4], side: Side) -> V {
    let tables = &SUMMARIES[side as usize];
    let (a, b) = (a.table(&tables[0]).pick(a), b.table(&tables[1]).pick(b));
    a.or(b).or(c.table(&tables[2]).pick(c).or(d.table(&tables[3]).pick(d)))
}

/// All ones for each column where no direction of `summary` has any of `bits`.
#[inline(always)]
pub fn lacks<V: Vector>(summary: V, bits: u8) -> V {
    summary.and(summary.splat_byte(bits)).is_zero()
}

/// What a move and a reply gain through threats, by column.
pub struct ThreatDeltas<V> {
    /// A reply's gain from threats, ignoring the move before it.
    pub beside: V,
    /// The gain from threats of a reply directly above the move.
    pub on_top: V,
    /// A reply's gain for blocking a threat that the move made on this cell.
    blocked: V,
    /// A reply's loss if it would have made this cell a threat, but the move took the cell.
    prevented: V,
    /// The playable cells' [`summary`] for the mover, and for the other side.
    summaries: [V; 2],
}

impl<V: Vector> ThreatDeltas<V> {
    /// Computes the threat gains. `weights` holds the mover's weights, then the opponent's.
    #[inline(always)]
    pub fn new<const SIDES: usize>(
        accumulator: &ColumnAccumulator<V, SIDES>,
        weights: [&ThreatWeights; 2],
    ) -> Self {
        let (mover, other, windows) =
            (accumulator.mover, accumulator.mover.other(), accumulator.playable.windows);
        let [mine, theirs] =
            [weights[0].by_column(accumulator.heights), weights[1].by_column(accumulator.heights)];
        let summaries = [summary(windows, mover), summary(windows, other)];
        let on_top = summary(accumulator.windows_on_top(), other);
        Self {
            beside: theirs.of_neighbours(summaries[1].and_not(accumulator.playable.excluded[1])),
            on_top: (theirs
                .one_row_up()
                .of_neighbours(on_top.and_not(accumulator.above.excluded[1])))
            .plus(mine.one_row_up().of_cell().and_not(lacks(on_top, OTHER_THREAT))),
            blocked: mine.of_cell(),
            prevented: theirs.of_cell().and(lacks(summaries[1], OWN_THREAT)),
            summaries,
        }
    }

    /// The correction to `beside` when move and reply are `distance` columns apart: first with the
    /// move on the left, then with the reply on the left. `is_in_line` is a mask by direction.
    #[inline(always)]
    pub fn of_pairs(&self, distance: usize, is_in_line: V) -> [V; 2] {
        let in_line = is_in_line.and(is_in_line.splat_byte(neighbour_bit(distance as isize)));
        let (mine, theirs) =
            (self.summaries[0].and(in_line).is_zero(), self.summaries[1].and(in_line).is_zero());
        [
            self.blocked.rotated(distance).and_not(mine).minus(self.prevented.and_not(theirs)),
            self.blocked.and_not(mine).minus(self.prevented.rotated(distance).and_not(theirs)),
        ]
    }
}
