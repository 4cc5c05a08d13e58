//! A weighted sum as a table of the value of each whole row, column or diagonal.
//!
//! It serves small boards with gravity. A line's *state* has two bits for each cell, below a bit
//! that marks its length. They show which cells are playable, so the table can hold any pattern.

use super::features::{Count, Feature, Owner, UpdateRule};
use super::linear::{Linear, Score, in_favour_of};
use super::shape::Shape;
use crate::board::{DIRECTIONS, LONGEST_RUN, Move, Rules};

const LONGEST_LINE: usize = 7;
/// The two bits of a playable cell. A stone's are `1 + owner`, and any other empty cell's are 0.
const PLAYABLE: u16 = 3;

/// An entry packs, from its lowest bits: each side's windows with two of its stones and two playable
/// cells; `Me`'s windows that lack one stone, less `Opp`'s; and the value for `Me`.
const PAIR_BITS: u32 = 5;
const THREAT_BITS: u32 = 4;

/// The state of every line, in two bytes, with 16 places for each direction. The columns come last.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct LineStates([u8; 128]);

impl LineStates {
    /// Sets `bits` in the state at place `at`.
    fn set(&mut self, at: usize, bits: u16) {
        self.0[2 * at] |= bits as u8;
        self.0[2 * at + 1] |= (bits >> 8) as u8;
    }

    /// The state at place `at`, and in the high half the next one.
    #[inline(always)]
    fn pair(&self, at: usize) -> u32 {
        u32::from_le_bytes(*self.0[2 * at..].first_chunk().expect("the last places are not used"))
    }
}

/// The effect of a move.
#[derive(Clone, Copy)]
pub struct LineStep {
    /// What the move adds to the sum for its own side, above the count of `threats`.
    packed: i64,
    /// The lowest two fields of the sum of all entries, after the move.
    pub pairs: i64,
}

impl LineStep {
    pub const ZERO: Self = Self { packed: 0, pairs: 0 };

    #[inline(always)]
    pub fn gain(self) -> Score {
        self.packed >> THREAT_BITS
    }

    /// The windows where the move makes or blocks a threat.
    #[inline(always)]
    pub fn threats(self) -> i64 {
        self.packed & ((1 << THREAT_BITS) - 1)
    }

    /// The windows where `owner` could now make a playable threat.
    #[inline(always)]
    pub fn pairs_of(self, owner: usize) -> i64 {
        self.pairs >> (PAIR_BITS * owner as u32) & ((1 << PAIR_BITS) - 1)
    }
}

/// What a move changes: the lines through its cell, and through the cell above, which becomes playable.
#[derive(Clone, Copy, Default)]
struct LineChange {
    /// By direction, the bits that flip in the line through the cell, and then in the line above.
    /// The top bits hold the first line's place, so that one shift gives an index that needs no check.
    flipped_bits: [u64; 4],
    /// The gain of the terms that depend on the cell alone, packed as in a [`LineStep`].
    place_step: i64,
}

/// There are up to 16 rows or diagonals of a direction, and up to 8 columns.
#[inline(always)]
const fn place_shift(way: usize) -> u32 {
    if way < 3 { 60 } else { 61 }
}

/// Each array of two is indexed by [`Owner`].
pub struct LineTables {
    /// By a line's state. A table for each change would halve the look-ups, but not fit the cache.
    entries: Box<[i64; 1 << 16]>,
    /// By the bit index of a move, the bits that it flips: as a list, and for every line.
    changes: [[LineChange; 64]; 2],
    flips: [[LineStates; 64]; 2],
    /// Each side's weights, for itself, of threats on odd rows, on even rows and playable now.
    pub threat_weights: [[Score; 3]; 2],
    pub fork_weights: [Score; 2],
    /// The empty board, and its value for `Me`.
    pub empty: LineStates,
    pub empty_value: Score,
}

impl LineTables {
    /// Builds the tables; `None` if the board is unsuitable, or a term has no place here.
    pub fn new(linear: &Linear, rules: Rules) -> Option<Self> {
        let longest = rules.rows().max(rules.columns());
        if !(rules.gravity() && rules.k() == 4 && longest <= LONGEST_LINE) {
            return None;
        }
        let [mine, theirs] = linear.threat_weights();
        let mut tables = Self {
            entries: bytemuck::zeroed_box(),
            changes: [[LineChange::default(); _]; _],
            flips: [[LineStates([0; _]); _]; _],
            threat_weights: [mine, theirs.map(|weight| -weight)],
            fork_weights: [0; _],
            empty: LineStates([0; _]),
            empty_value: linear.constant,
        };
        for (Count { owner, feature }, weight) in &linear.weights {
            if let Feature::Forks(_) = feature {
                tables.fork_weights[*owner as usize] += in_favour_of(*owner, *weight);
            } else if let UpdateRule::FromScratch(_) = feature.update_rule() {
                return None;
            }
        }
        for length in 1..=longest {
            tabulate(linear, length, &mut tables.entries[1 << (2 * length)..2 << (2 * length)]);
        }
        for cell in Move::all(rules) {
            tables.add_cell(cell, linear, rules);
        }
        for at in 0..3 * 16 + LONGEST_LINE {
            tables.empty_value += tables.entries[usize::from(tables.empty.pair(at) as u16)]
                >> (2 * PAIR_BITS + THREAT_BITS);
        }
        Some(tables)
    }

    fn add_cell(&mut self, cell: Move, linear: &Linear, rules: Rules) {
        let (index, above) = (cell.index(rules) as usize, cell.offset(DIRECTIONS[0], 1, rules));
        for (way, direction) in DIRECTIONS.into_iter().rev().enumerate() {
            let (line, unit, marker) = locate(cell, direction, rules);
            let at = 16 * way + line;
            self.empty.set(at, marker | if cell.row() == 0 { PLAYABLE * unit } else { 0 });
            for owner in [Owner::Me, Owner::Opp] {
                let flips = &mut self.flips[owner as usize][index];
                flips.set(at, (PLAYABLE ^ (1 + owner as u16)) * unit);
                if let Some((line, unit, _)) = above.map(|above| locate(above, direction, rules)) {
                    flips.set(16 * way + line, PLAYABLE * unit);
                }
                let change = &mut self.changes[owner as usize][index];
                change.flipped_bits[way] =
                    (line as u64) << place_shift(way) | u64::from(flips.pair(at));
                change.place_step = linear.place_gain(owner, cell, rules) << THREAT_BITS;
            }
        }
    }

    /// The effect of a move on `cell`. `pairs` is that of the move before, and `owner` is 0 for `Me`.
    #[inline(always)]
    pub fn step(&self, states: &LineStates, pairs: i64, owner: usize, cell: u32) -> LineStep {
        let (change, mut sum) = (&self.changes[owner % 2][cell as usize % 64], pairs);
        let entry = |state: u32| self.entries[state as usize % (1 << 16)];
        for way in 0..4 {
            let before =
                states.pair(16 * way + (change.flipped_bits[way] >> place_shift(way)) as usize);
            let after = before ^ change.flipped_bits[way] as u32;
            sum += entry(after) - entry(before);
            // Both cells are in one column.
            if way < 3 {
                sum += entry(after >> 16) - entry(before >> 16);
            }
        }
        let mine = sum >> (2 * PAIR_BITS);
        LineStep {
            packed: change.place_step + if owner == 0 { mine } else { -mine },
            pairs: sum & ((1 << (2 * PAIR_BITS)) - 1),
        }
    }

    #[inline(always)]
    pub fn after(&self, states: &LineStates, owner: usize, cell: u32) -> LineStates {
        let mut after = self.flips[owner % 2][cell as usize % 64];
        for line in 0..after.0.len() {
            after.0[line] ^= states.0[line];
        }
        after
    }
}

/// The place of a line through `cell`, the cell's lower bit in its state, and its marker bit.
fn locate(cell: Move, direction: (isize, isize), rules: Rules) -> (usize, u16, u16) {
    let room = |sign: isize| {
        (1..).take_while(|far| cell.offset(direction, sign * far, rules).is_some()).count()
    };
    let line = match direction {
        (0, _) => cell.column(),
        (_, 0) => cell.row(),
        (_, 1) => cell.row() + LONGEST_LINE - cell.column(),
        _ => cell.row() + cell.column(),
    };
    let unit = 1 << (2 * room(-1));
    (line, unit, unit << (2 * room(1) + 2))
}

/// Fills in the entry of each state of a line of this length.
fn tabulate(linear: &Linear, length: usize, entries: &mut [i64]) {
    let mut windows = [0; 256];
    for (state, window) in windows.iter_mut().enumerate() {
        let [me, opp, playable] = cells_of(state).map(|cells| cells.count_ones() as usize);
        let holds = |stones| i64::from([me, opp] == stones);
        let high = (linear.window_value([me, opp]) << THREAT_BITS) + holds([3, 0]) - holds([0, 3]);
        let pairs = if playable == 2 { holds([2, 0]) + (holds([0, 2]) << PAIR_BITS) } else { 0 };
        *window = (high << (2 * PAIR_BITS)) + pairs;
    }
    for (state, entry) in entries.iter_mut().enumerate() {
        *entry = (3..length).map(|end| windows[(state >> (2 * end - 6)) % 256]).sum();
    }
    for (count, shape, weight) in linear.shapes() {
        for (state, entry) in entries.iter_mut().enumerate() {
            let value = weight * matches(shape, count.owner, state, length);
            *entry += value << (2 * PAIR_BITS + THREAT_BITS);
        }
    }
}

/// The lower bit of each cell of `state` that holds `Me`'s stone, holds `Opp`'s, or is playable.
fn cells_of(state: usize) -> [u64; 3] {
    let (low, high) = (state as u64 & 0x5555, state as u64 >> 1 & 0x5555);
    [low & !high, high & !low, low & high]
}

/// How many runs match `shape` in a line. They may begin or end off the board.
fn matches(shape: &Shape, owner: Owner, state: usize, length: usize) -> i64 {
    const MARGIN: usize = 2 * LONGEST_RUN;
    let first_cells = |cells: usize| 0x5555_5555_5555_5555 & ((1 << (2 * cells)) - 1);
    let (held, cells) = (cells_of(state), first_cells(length));
    let (own, other) = (held[owner as usize], held[1 - owner as usize]);
    // The cells that fit each `Letter`. The last is inverted, to take in the margins.
    let mut fitting = [own, other, cells ^ own ^ other, held[2], cells, cells ^ other];
    fitting.iter_mut().for_each(|cells| *cells <<= MARGIN);
    fitting[5] = !fitting[5];
    let touching = first_cells(length + shape.len() - 1) << (MARGIN + 2 - 2 * shape.len());
    let mut starts = 0;
    for reading in shape.readings() {
        let letters = reading.iter().enumerate();
        starts |= letters.fold(touching, |left, (at, &it)| left & fitting[it as usize] >> (2 * at));
    }
    starts.count_ones().into()
}
