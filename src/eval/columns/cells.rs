//! What surrounds each cell of a board with gravity and lines of four.
//!
//! A 32-bit word has a byte for each of the four directions. Window `n` along a direction runs from
//! `3 - n` cells behind the cell to `n` ahead, and its byte holds its state.

use std::sync::LazyLock;

use crate::base::cpu::MAX_WORDS;
use crate::board::{DIRECTIONS, Move, Rules, Side};

/// What a stone of X, and one of O, adds to the state of a window.
pub const STONE: [u8; 2] = [1, 4];
/// Added to the state of a window that leaves the board, so that a byte shuffle yields 0 for it.
const WALL: u8 = 128;

/// The distances of the cells that share a window with a cell, in the order of their bits in a
/// byte. The low four bits are the odd distances.
pub const NEIGHBOURS: [isize; 6] = [-3, -1, 1, 3, -2, 2];

/// The limit on the gain of one move.
pub const LARGEST_GAIN: i32 = 500_000_000;
/// The gain of a move in a full column: below every real gain, yet far from overflow.
pub const NO_MOVE: i32 = -3 * LARGEST_GAIN;

pub const MAX_ROWS: usize = 15;
/// A column's size in the padded grid: its rows, two more above, and a margin of 3 at each end.
const STRIDE: usize = MAX_ROWS + 2 + 6;
const MARGIN: usize = 3 * STRIDE + 3;
/// The padded grid's size is a power of two, so that a look-up needs no bounds check.
const PLACES: usize = 512;
const OFFSETS: usize = 2 * PLACES;
const _: () = assert!((MAX_WORDS + 6) * STRIDE <= PLACES);

#[inline(always)]
pub fn place(column: usize, row: usize) -> usize {
    MARGIN + column * STRIDE + row
}

#[inline(always)]
pub const fn neighbour_bit(distance: isize) -> u8 {
    let mut bit = 0;
    while bit < 6 && NEIGHBOURS[bit] != distance {
        bit += 1;
    }
    1 << bit & 63
}

pub const fn is_in_window(distance: isize, window: usize) -> bool {
    distance != 0 && window as isize - 3 <= distance && distance <= window as isize
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct ColumnCell {
    pub windows: [i32; 4],
    /// By side, a bit for each neighbour that is occupied or already a threat, so is no new threat.
    pub excluded: [i32; 2],
    /// By side, the piece-square gain of a stone here, which does not depend on its neighbours.
    pub places: [i32; 2],
}

impl ColumnCell {
    /// A cell of the empty board; `row` may be above the top row.
    pub fn empty(column: usize, row: usize, places: [i32; 2], rules: Rules) -> Self {
        let cell = Move::at(column, row);
        let window = |window: usize| {
            word(|direction| {
                let fits = |end| cell.offset(DIRECTIONS[direction], end, rules).is_some();
                if fits(window as isize - 3) && fits(window as isize) { 0 } else { WALL }
            })
        };
        // Vertically, a stone can create a threat only on the cell just above it. The top two bits
        // stand for no neighbour.
        let excluded = word(|direction| if direction == 0 { !neighbour_bit(1) } else { !63 });
        Self { windows: std::array::from_fn(window), excluded: [excluded; 2], places }
    }

    #[inline(always)]
    fn add<const SIDES: usize>(&mut self, effect: &Self) {
        for window in 0..4 {
            self.windows[window] = self.windows[window].wrapping_add(effect.windows[window]);
        }
        for side in 0..SIDES {
            self.excluded[side] |= effect.excluded[side];
        }
    }
}

fn word(by_direction: impl Fn(usize) -> u8) -> i32 {
    i32::from_ne_bytes(std::array::from_fn(by_direction))
}

/// A stone or a threat, which changes the state of the cells around it.
#[derive(Clone, Copy)]
pub enum ColumnMark {
    Stone(Side),
    Threat(Side),
}

impl ColumnMark {
    /// The index in `by_offset` of the mark's effect on its own cell.
    #[inline(always)]
    fn centre(self) -> usize {
        let kind = match self {
            Self::Stone(side) => side as usize,
            Self::Threat(side) => 2 + side as usize,
        };
        kind * OFFSETS + PLACES
    }
}

/// The direction, distance and padded-grid offset of each neighbour of a mark.
fn around() -> impl Iterator<Item = (usize, isize, isize)> {
    DIRECTIONS.into_iter().enumerate().flat_map(|(direction, (columns, rows))| {
        NEIGHBOURS
            .map(|distance| (direction, distance, distance * (columns * STRIDE as isize + rows)))
    })
}

struct MarkEffects {
    /// Indices into `distinct`, by the kind of mark and the cell's offset from the mark.
    by_offset: [u8; 4 * OFFSETS],
    /// The distinct effects, stored together to use few cache lines. Entry 0 is no effect.
    distinct: [ColumnCell; 256],
    offsets: Vec<isize>,
}

impl MarkEffects {
    #[inline(always)]
    fn of(&self, mark: usize, place: usize) -> &ColumnCell {
        // The bounds check here stops the compiler from vectorising a short loop into slow gathers.
        &self.distinct[usize::from(self.by_offset[mark + place])]
    }
}

static EFFECTS: LazyLock<MarkEffects> = LazyLock::new(|| {
    let offsets = around().map(|(.., offset)| offset).collect();
    let mut effects =
        MarkEffects { by_offset: [0; _], distinct: [ColumnCell::default(); _], offsets };
    let mut count = 0;
    for side in [Side::X, Side::O] {
        for (direction, distance, offset) in around() {
            let only_here = |byte| word(|at| if at == direction { byte } else { 0 });
            let (mut stone, mut threat) = (ColumnCell::default(), ColumnCell::default());
            stone.windows = std::array::from_fn(|window| {
                only_here(STONE[side as usize] * u8::from(is_in_window(-distance, window)))
            });
            stone.excluded = [only_here(neighbour_bit(-distance)); 2];
            threat.excluded[side as usize] = only_here(neighbour_bit(-distance));
            for (mark, effect) in
                [(ColumnMark::Stone(side), stone), (ColumnMark::Threat(side), threat)]
            {
                count += 1;
                effects.by_offset[mark.centre().wrapping_add_signed(offset)] = count;
                effects.distinct[usize::from(count)] = effect;
            }
        }
    }
    effects
});

/// The cells at the search root, and a stack of the stones and threats (marks) added since.
///
/// A move exposes only one new cell, so marks are applied to that cell on demand, not to all.
pub struct ColumnCells {
    at_root: [ColumnCell; PLACES],
    /// Each mark, as the index of its effect on place 0. A cell has up to 1 stone and 2 threats.
    marks: [u16; 2 * PLACES],
    effects: &'static MarkEffects,
}

impl ColumnCells {
    pub fn new() -> Self {
        Self { at_root: [ColumnCell::default(); _], marks: [0; _], effects: &EFFECTS }
    }

    /// Resets the root to `columns`, each of which lists its cells from the bottom.
    pub fn restart(&mut self, columns: &[Vec<ColumnCell>]) {
        for (column, cells) in columns.iter().enumerate() {
            self.at_root[place(column, 0)..][..cells.len()].copy_from_slice(cells);
        }
    }

    /// Truncates the mark stack to `marks` entries, pushes `mark` and increments `marks`.
    #[inline(always)]
    pub fn mark(&mut self, marks: &mut usize, mark: ColumnMark, place: usize) {
        self.marks[*marks % self.marks.len()] = (mark.centre() - place) as u16;
        *marks += 1;
    }

    /// The cell at `place`, with the first `marks` marks applied.
    #[inline(always)]
    pub fn get<const SIDES: usize>(&self, place: usize, marks: usize) -> ColumnCell {
        let mut cell = self.at_root[place % PLACES];
        for &mark in &self.marks[..marks % self.marks.len()] {
            cell.add::<SIDES>(self.effects.of(mark.into(), place));
        }
        cell
    }

    /// Applies the first `marks` marks to every cell, making that position the root.
    pub fn settle(&mut self, marks: usize) {
        for mark in self.marks[..marks].iter().map(|&mark| usize::from(mark)) {
            let centre = PLACES - mark % OFFSETS;
            for &offset in &self.effects.offsets {
                let place = centre.wrapping_add_signed(offset) % PLACES;
                self.at_root[place].add::<2>(self.effects.of(mark, place));
            }
        }
    }
}
