//! A weighted sum of features, as look-up tables for the vectorised column search.

use num_integer::Integer;

use super::accumulator::CellLayer;
use super::cells::{ColumnCell, LARGEST_GAIN, MAX_ROWS, NO_MOVE, STONE};
use super::threats::ThreatWeights;
use crate::base::cpu::{Lanes, MAX_WORDS, scale_of};
use crate::board::{Move, PlainRules, Side, windows_through};
use crate::eval::features::Owner;
use crate::eval::linear::{Linear, Score};
use crate::eval::plan::Remainder;

/// The gain tables of one formula. Each pair holds X's entry, then O's.
pub struct ColumnGains {
    /// The window gains in digits, by the side to move.
    digits: [GainDigits; 2],
    threats: [ThreatWeights; 2],
    /// The low bits of a gain that move ordering ignores, so that the rest fits in 16 bits.
    pub(super) order_shift: i32,
    /// Each column of the empty board, and two cells above it.
    pub empty: Vec<Vec<ColumnCell>>,
    pub(super) first_rows: [CellLayer<Lanes, 2>; 2],
}

impl ColumnGains {
    /// Builds the tables; `None` if the board is unsuitable, the weights are too large, or the sum
    /// has terms other than windows, cells and threats by row parity.
    pub fn new(linear: &Linear, remainder: Remainder, me: Side, plain: PlainRules) -> Option<Self> {
        let rules = *plain;
        let fits = rules.rows() <= MAX_ROWS && rules.columns() <= MAX_WORDS;
        if !(fits && rules.gravity() && rules.k() == 4) || linear.shapes().next().is_some() {
            return None;
        }
        let owner = |side| if side == me { Owner::Me } else { Owner::Opp };
        let threats = match remainder {
            Remainder::Nothing => [[0; 2]; 2],
            Remainder::Threats([[odd, even, 0], [opp_odd, opp_even, 0]]) => {
                let by_owner = [[odd, even], [-opp_odd, -opp_even]];
                [Side::X, Side::O].map(|side| by_owner[owner(side) as usize])
            }
            _ => return None,
        };
        let stones = |state: usize| {
            [me, me.other()].map(|side| state / usize::from(STONE[side as usize]) % 4)
        };
        let room = |state| 4 - stones(state).iter().sum::<usize>().min(4);
        // What a stone gains even in a blocked window counts with its cell, which may save a digit.
        let always = |side| linear.window_gain(owner(side), [1, 1]);
        let gain = |side, state| match room(state) {
            0 => 0,
            _ => linear.window_gain(owner(side), stones(state)) - always(side),
        };
        let place = |side, cell| {
            linear.place_gain(owner(side), cell, rules)
                + always(side) * windows_through(cell, rules) as Score
        };
        let [mut window, mut cell, mut threat] = [0; 3];
        for side in [Side::X, Side::O] {
            window = (0..16).map(|state| gain(side, state).abs()).fold(window, Score::max);
            cell = Move::all(rules).map(|at| place(side, at).abs()).fold(cell, Score::max);
            threat = threats[side as usize].iter().map(|it| it.abs()).fold(threat, Score::max);
        }
        // A move lies in 16 windows, and makes or blocks at most 20 threats.
        let largest = 16 * window + cell + 20 * threat;
        if largest > LARGEST_GAIN.into() {
            return None;
        }
        let digits = [Side::X, Side::O].map(|mover| {
            let (other, stone) = (mover.other(), usize::from(STONE[mover as usize]));
            let pair = |state| gain(other, state + stone) - gain(other, state);
            GainDigits::new([
                std::array::from_fn(|state| gain(mover, state)),
                std::array::from_fn(|state| gain(other, state)),
                std::array::from_fn(|state| if room(state) > 1 { pair(state) } else { 0 }),
            ])
        });
        let cell_at = |column, row| {
            let places = match row < rules.rows() {
                true => [Side::X, Side::O].map(|side| place(side, Move::at(column, row)) as i32),
                false => [NO_MOVE; 2],
            };
            ColumnCell::empty(column, row, places, rules)
        };
        let column = |column| (0..rules.rows() + 2).map(|row| cell_at(column, row)).collect();
        let empty: Vec<_> = (0..rules.columns()).map(column).collect();
        Some(Self {
            digits,
            threats: threats.map(|weights| ThreatWeights(weights.map(|weight| weight as i32))),
            order_shift: (largest >> 15).checked_ilog2().map_or(0, |bit| bit as i32 + 1),
            first_rows: [0, 1].map(|row| CellLayer::of_row(&empty, row)),
            empty,
        })
    }

    /// All-zero gains, for a search that reaches the full board, where each leaf is a draw.
    pub fn zero(rules: PlainRules) -> Option<Self> {
        Self::new(&Linear::ZERO, Remainder::Nothing, Side::X, rules)
    }

    #[inline(always)]
    pub(super) fn digits(&self, mover: Side) -> &GainDigits {
        &self.digits[mover as usize]
    }

    /// The threat weights of the mover, then of the other side.
    #[inline(always)]
    pub(super) fn threats(&self, mover: Side) -> [&ThreatWeights; 2] {
        [&self.threats[mover as usize], &self.threats[mover.other() as usize]]
    }
}

/// Gains are split into digits of one signed byte.
const BASE: Score = 256;

/// One digit of the move, reply and pair gains, each indexed by a window's state.
pub struct GainDigit {
    /// The worth of 1 in this digit.
    pub scale: i32,
    pub moves: [i8; 16],
    pub replies: [i8; 16],
    /// A reply's extra gain when the move was in the same window.
    pub pairs: [i8; 16],
}

/// The window gains of one side to move. Each digit costs time, and short weights need only one.
pub struct GainDigits {
    /// Its scale is in the form of [`scale_of`], for a quicker multiplication.
    pub lowest: GainDigit,
    pub higher: Vec<GainDigit>,
    /// False if no move changes a reply's gain, as under `nilsson`.
    pub has_pairs: bool,
}

impl GainDigits {
    fn new(mut tables: [[Score; 16]; 3]) -> Self {
        let has_pairs = tables[2] != [0; 16];
        let divisor = tables.as_flattened().iter().fold(0, |divisor, gain| gain.gcd(&divisor));
        let unit = i16::try_from(divisor).unwrap_or(1).max(1);
        tables.as_flattened_mut().iter_mut().for_each(|gain| *gain /= Score::from(unit));
        let (lowest, mut higher) = (take_digit(&mut tables, scale_of(unit)), Vec::new());
        let mut scale = i32::from(unit);
        while tables != [[0; 16]; 3] {
            scale = scale.wrapping_mul(BASE as i32);
            higher.push(take_digit(&mut tables, scale));
        }
        Self { lowest, higher, has_pairs }
    }
}

fn take_digit(tables: &mut [[Score; 16]; 3], scale: i32) -> GainDigit {
    let mut digits = [[0; 16]; 3];
    for (value, digit) in tables.as_flattened_mut().iter_mut().zip(digits.as_flattened_mut()) {
        *digit = ((*value + BASE / 2).rem_euclid(BASE) - BASE / 2) as i8;
        *value = (*value - Score::from(*digit)) / BASE;
    }
    let [moves, replies, pairs] = digits;
    GainDigit { scale, moves, replies, pairs }
}
