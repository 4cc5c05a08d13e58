//! Scores every move and every reply at once, under gravity and with lines of four.
//!
//! A move's gain is a sum over the 16 windows through its cell, each looked up by its state.
//! A reply gains what it would have gained anyway, and a little more or less in the windows that
//! it shares with the move.
#![expect(clippy::needless_range_loop, reason = "one index runs through several arrays of vectors")]

mod accumulator;
mod cells;
mod gains;
mod threats;

use crate::base::cpu::{Lanes, Vector, scale_of};
use crate::board::Side;
use accumulator::byte;
use cells::{NO_MOVE, STONE};
use gains::{GainDigit, GainDigits};
use threats::{OWN_THREAT, ThreatDeltas, lacks, summary};

pub use accumulator::ColumnAccumulator;
pub use cells::ColumnCells;
pub use gains::ColumnGains;

/// The move-ordering bonus for each window where a move makes a threat. The bonus outweighs any
/// gain, since a move that forces the reply has the smaller tree.
const THREAT_ORDERING_BONUS: i16 = i16::MAX;

/// By side and a window's state, 1 if it holds two stones of that side and no others.
static TWO_STONES: [[i8; 16]; 2] = {
    let mut tables = [[0; 16]; 2];
    (tables[0][2 * STONE[0] as usize], tables[1][2 * STONE[1] as usize]) = (1, 1);
    tables
};

/// Each column's bit in a set of columns.
const COLUMN_BITS: Lanes = {
    let (mut bits, mut column) = (Lanes([0; _]), 0);
    while column < bits.0.len() {
        bits.0[column] = 1 << column;
        column += 1;
    }
    bits
};

/// The effects of a move in each column, one column per lane.
#[derive(Clone, Copy)]
pub struct ColumnScores<V> {
    pub gains: V,
    /// The new threats, for [`ColumnAccumulator::after`], when threats are tracked.
    pub made: V,
    /// The move-ordering score: the gain plus a bonus for threats.
    pub move_scores: V,
}

/// A set of columns is a mask with one bit for each column.
impl<V: Vector, const SIDES: usize> ColumnAccumulator<V, SIDES> {
    #[inline(always)]
    pub fn open(&self) -> u32 {
        open(self.playable.places[0])
    }

    /// The columns that will not be full after one more move.
    #[inline(always)]
    pub fn open_above(&self) -> u32 {
        open(self.above.places[0])
    }

    /// The columns where the mover wins at once.
    #[inline(always)]
    pub fn wins(&self) -> u32 {
        threatened(self.playable.windows, self.mover)
    }

    /// The columns after which the other side cannot win at once.
    #[inline(always)]
    pub fn safe_moves(&self) -> u32 {
        let forced = threatened(self.playable.windows, self.mover.other());
        let moves = std::hint::select_unpredictable(forced == 0, self.open(), forced);
        let safe = moves & !threatened(self.windows_on_top(), self.mover.other());
        std::hint::select_unpredictable(forced & forced.wrapping_sub(1) == 0, safe, 0)
    }

    #[inline(always)]
    pub fn move_effects(&self, tables: &ColumnGains) -> ColumnScores<V> {
        let (v, windows) = (self.heights, self.playable.windows);
        let (mut gains, made) = self.place_and_threat_gains(tables);
        let GainDigits { lowest, higher, .. } = tables.digits(self.mover);
        gains = gains.plus(scaled::<_, true>(picks(windows, &lowest.moves), lowest));
        for digit in higher {
            gains = gains.plus(scaled::<_, false>(picks(windows, &digit.moves), digit));
        }
        let threats = picks(windows, &TWO_STONES[self.mover as usize])
            .sum_halves(v.splat(scale_of(THREAT_ORDERING_BONUS)));
        ColumnScores {
            gains,
            made,
            move_scores: gains.shifted_right(tables.order_shift).plus(threats),
        }
    }

    /// By column, a move's piece-square and threat gains, and the bits of its new threats.
    #[inline(always)]
    fn place_and_threat_gains(&self, tables: &ColumnGains) -> (V, V) {
        let (mut gains, mut made) = (self.playable.places[0], self.heights.splat(0));
        if SIDES > 0 {
            let ([mine, theirs], windows) = (tables.threats(self.mover), self.playable.windows);
            let blocked = theirs.by_column(self.heights).of_cell();
            made = summary(windows, self.mover).and_not(self.playable.excluded[0]);
            gains = (gains.plus(mine.by_column(self.heights).of_neighbours(made)))
                .plus(blocked.and_not(lacks(summary(windows, self.mover.other()), OWN_THREAT)));
        }
        (gains, made)
    }

    /// A two-ply minimax: the maximum over `moves` of the move's gain minus the best reply's gain.
    /// No move or reply may win.
    #[inline(always)]
    pub fn two_plies(&self, tables: &ColumnGains, moves: u32) -> i32 {
        let (v, digits) = (self.heights, tables.digits(self.mover));
        let (gains, _) = self.place_and_threat_gains(tables);
        let mut sums = [gains, self.playable.places[1], self.above.places[1]];
        self.add_gains::<true>(&mut sums, &digits.lowest);
        for digit in &digits.higher {
            self.add_gains::<false>(&mut sums, digit);
        }
        let [gains, mut beside, mut above] = sums;
        if SIDES == 0 && !digits.has_pairs {
            let best = above.max(max_of_other_columns(beside));
            return only_in(moves, gains.minus(best), NO_MOVE).largest().words()[0];
        }
        // By distance, the directions in which two playable cells that many columns apart line up.
        let (mut is_in_line, mut pairs) = ([v; 3], [v.splat(0); 3]);
        for distance in 1..4 {
            // The rise of 64 matches no height difference, which excludes the vertical direction.
            let rises =
                byte(0, 64) | byte(2, distance as u8) | byte(3, (distance as u8).wrapping_neg());
            is_in_line[distance - 1] =
                v.bytes_plus(v.splat(rises)).bytes_equal(v.rotated(distance));
        }
        self.add_pair_gains::<true>(&mut pairs, is_in_line, &digits.lowest);
        for digit in &digits.higher {
            self.add_pair_gains::<false>(&mut pairs, is_in_line, digit);
        }
        let mut pairs = [[pairs[0]; 2], [pairs[1]; 2], [pairs[2]; 2]];
        if SIDES > 0 {
            let changes = ThreatDeltas::new(self, tables.threats(self.mover));
            (beside, above) = (beside.plus(changes.beside), above.plus(changes.on_top));
            for at in 0..3 {
                let [ahead, behind] = changes.of_pairs(at + 1, is_in_line[at]);
                pairs[at] = [pairs[at][0].plus(ahead), pairs[at][1].plus(behind)];
            }
        }
        // Lanes that wrap around in a rotation are too far apart to share a window, so do no harm.
        let mut best = above.max(max_of_distant_columns(beside));
        for at in 0..3 {
            let ([ahead, behind], distance) = (pairs[at], at + 1);
            best = best.max(beside.rotated(distance).plus(ahead));
            best = best.max(beside.plus(behind).rotated(V::WORDS - distance));
        }
        only_in(moves, gains.minus(best), NO_MOVE).largest().words()[0]
    }

    /// Adds one digit of the gains of a move, of a reply in its cell, and of a reply above it.
    #[inline(always)]
    fn add_gains<const IS_LOWEST: bool>(&self, sums: &mut [V; 3], digit: &GainDigit) {
        let (windows, on_top) = (self.playable.windows, self.windows_on_top());
        let more = [
            picks(windows, &digit.moves),
            picks(windows, &digit.replies),
            picks(on_top, &digit.replies),
        ];
        for at in 0..3 {
            sums[at] = sums[at].plus(scaled::<_, IS_LOWEST>(more[at], digit));
        }
    }

    /// Adds one digit of what a reply gains from the windows that it shares with the move.
    #[inline(always)]
    fn add_pair_gains<const IS_LOWEST: bool>(
        &self,
        pairs: &mut [V; 3],
        is_in_line: [V; 3],
        digit: &GainDigit,
    ) {
        let (v, table) = (self.heights, self.heights.table(&digit.pairs));
        for at in 0..3 {
            let (factors, mut shared) = (is_in_line[at].and(v.splat_byte(1)), v.splat(0));
            for window in at + 1..4 {
                let gains = table.pick(self.playable.windows[window]);
                shared = shared.halves_plus(gains.sum_bytes(factors));
            }
            pairs[at] = pairs[at].plus(scaled::<_, IS_LOWEST>(shared, digit));
        }
    }
}

/// For each column, the sum over its windows of what `table` gives, in the two halves of its word.
#[inline(always)]
fn picks<V: Vector>([a, b, c, d]: [V; 4], table: &[i8; 16]) -> V {
    let (table, ones) = (a.table(table), a.splat_byte(1));
    let first = table.pick(a).sum_bytes(ones).halves_plus(table.pick(b).sum_bytes(ones));
    first.halves_plus(table.pick(c).sum_bytes(ones).halves_plus(table.pick(d).sum_bytes(ones)))
}

/// For each column, the sum of its two `halves` times the scale of `digit`.
#[inline(always)]
fn scaled<V: Vector, const IS_LOWEST: bool>(halves: V, digit: &GainDigit) -> V {
    match IS_LOWEST {
        true => halves.sum_halves(halves.splat(digit.scale)),
        false => halves.sum_halves(halves.splat(scale_of(1))).times(halves.splat(digit.scale)),
    }
}

/// For each column, the largest gain among all the others.
#[inline(always)]
fn max_of_other_columns<V: Vector>(gains: V) -> V {
    let twos = gains.max(gains.rotated(1));
    let fours = twos.max(twos.rotated(2));
    let sevens = fours.max(fours.rotated(3));
    if V::WORDS == 8 {
        return sevens.rotated(1);
    }
    sevens.rotated(1).max(sevens.rotated(8)).max(gains.rotated(15))
}

/// For each column, the largest gain among the columns at least four away.
#[inline(always)]
fn max_of_distant_columns<V: Vector>(gains: V) -> V {
    if V::WORDS == 8 {
        return gains.rotated(4);
    }
    let twos = gains.max(gains.rotated(1));
    let fours = twos.max(twos.rotated(2));
    fours.rotated(4).max(fours.rotated(8)).max(gains.rotated(12))
}

#[inline(always)]
fn open<V: Vector>(places: V) -> u32 {
    places.splat(NO_MOVE).minus(places).signs()
}

#[inline(always)]
fn threatened<V: Vector>(windows: [V; 4], side: Side) -> u32 {
    lacks(summary(windows, side), OWN_THREAT).signs() ^ ((1 << V::WORDS) - 1)
}

/// Keeps the lanes of `words` that are in the mask `columns`, and sets the others to `otherwise`.
#[inline(always)]
pub fn only_in<V: Vector>(columns: u32, words: V, otherwise: i32) -> V {
    let is_absent = words.splat(columns as i32).and(words.of(&COLUMN_BITS)).is_zero();
    is_absent.select(words.splat(otherwise), words)
}
