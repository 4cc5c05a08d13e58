//! A move, which is the cell where the stone lands.

use std::cmp::Reverse;
use std::fmt;

use super::rules::Rules;

/// The cell where a stone lands. It prints as `d1`: the column's letter, then the row from 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
// One 16-bit word, with the row in the high byte: storing two separate bytes stalls a load of both.
pub struct Move(u16);

impl Move {
    /// The cell's image under a rotation or reflection. `symmetry` is below
    /// `Rules::grid_symmetries`; 0 is the identity, and 1 swaps left and right.
    #[inline(always)]
    pub(crate) fn image(self, symmetry: usize, rules: Rules) -> Self {
        let (column, row) = (self.column(), self.row());
        let column = if symmetry & 1 == 0 { column } else { rules.columns() - 1 - column };
        let row = if symmetry & 2 == 0 { row } else { rules.rows() - 1 - row };
        if symmetry & 4 == 0 { Self::at(column, row) } else { Self::at(row, column) }
    }

    /// The cell in `column` (0 is the leftmost) and `row` (0 is the bottom), if any board has it.
    pub fn new(column: usize, row: usize) -> Option<Self> {
        (column.max(row) < super::rules::MAX_SIDE).then(|| Self::at(column, row))
    }

    /// The column, from 0 at the left.
    #[inline]
    pub fn column(self) -> usize {
        (self.0 & 0xFF).into()
    }

    /// The row, from 0 at the bottom.
    #[inline]
    pub fn row(self) -> usize {
        (self.0 >> 8).into()
    }

    #[inline]
    pub(crate) const fn at(column: usize, row: usize) -> Self {
        Self((row << 8 | column) as u16)
    }

    #[inline]
    pub(super) const fn word(self) -> u16 {
        self.0
    }

    #[inline]
    pub(super) fn of_word(word: u16) -> Self {
        Self(word)
    }

    /// Every cell, as a page is read: the top row first, from the left.
    pub(crate) fn all(rules: Rules) -> impl Iterator<Item = Self> {
        let row = move |row| (0..rules.columns()).map(move |column| Self::at(column, row));
        (0..rules.rows()).rev().flat_map(row)
    }

    /// This cell's bit in a [`Layout`](super::Layout).
    #[inline]
    pub(crate) fn index(self, rules: Rules) -> u32 {
        (self.column() * (rules.rows() + 1) + self.row()) as u32
    }

    #[inline]
    pub(crate) fn of_index(index: u32, rules: Rules) -> Self {
        let stride = rules.rows() as u32 + 1;
        Self::at((index / stride) as usize, (index % stride) as usize)
    }

    /// Sorts moves into reading order, which under gravity is by column alone.
    pub(crate) fn reading_key(self, rules: Rules) -> impl Ord + use<> {
        (Reverse(if rules.gravity() { 0 } else { self.row() }), self.column())
    }

    /// Like [`offset`](Self::offset), but across the edges that the rules join.
    pub(crate) fn along(self, step: (isize, isize), times: isize, rules: Rules) -> Option<Self> {
        let moved = |at: usize, by: isize, size: usize, joins: bool| {
            let (at, size) = (at as isize + by * times, size as isize);
            (joins || (0..size).contains(&at)).then(|| at.rem_euclid(size) as usize)
        };
        let column = moved(self.column(), step.0, rules.columns(), rules.wraps())?;
        Some(Self::at(column, moved(self.row(), step.1, rules.rows(), rules.is_torus())?))
    }

    /// One step [`along`](Self::along) a line, which needs a division only at a joined edge.
    #[inline]
    pub(crate) fn neighbour(self, step: (isize, isize), rules: Rules) -> Option<Self> {
        let (column, row) =
            (self.column().wrapping_add_signed(step.0), self.row().wrapping_add_signed(step.1));
        if column < rules.columns() && row < rules.rows() {
            Some(Self::at(column, row))
        } else if rules.wraps() {
            self.along(step, 1, rules)
        } else {
            None
        }
    }

    /// The lowest cell of the column, from this one up, that is not blocked.
    pub(crate) fn landing(self, rules: Rules) -> Option<Self> {
        let mut cells = (self.row()..rules.rows()).map(|row| Self::at(self.column(), row));
        cells.find(|&cell| !rules.is_blocked(cell))
    }

    /// The cell at `times` times `step` from this one, if it is within the board's edges.
    pub(crate) fn offset(self, step: (isize, isize), times: isize, rules: Rules) -> Option<Self> {
        let column = self.column().checked_add_signed(step.0 * times)?;
        let row = self.row().checked_add_signed(step.1 * times)?;
        (column < rules.columns() && row < rules.rows()).then(|| Self::at(column, row))
    }

    /// Parses a cell such as `b12`, in lower case. This needs no board.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let column = name.bytes().next()?.checked_sub(b'a')?;
        Self::new(column.into(), name.get(1..)?.parse::<usize>().ok()?.checked_sub(1)?)
    }

    #[inline]
    pub(crate) fn above(self) -> Self {
        Self(self.0 + Self::at(0, 1).0)
    }

    #[inline]
    pub(crate) fn letter(self) -> u8 {
        b'a' + self.column() as u8
    }
}

/// The `moves` four to a word, the first in its lowest bits, and then a word for the 0 to 3 others.
#[inline(always)]
pub fn packed_moves(moves: &[Move]) -> (impl Iterator<Item = u64>, u64) {
    let pack = |cells: &[Move]| cells.iter().rfold(0, |word, cell| word << 16 | u64::from(cell.0));
    let (fours, rest) = moves.as_chunks::<4>();
    // A loop over the rest would be mispredicted, so they are shifted out of the last four.
    let last = match moves.last_chunk::<4>() {
        Some(four) => pack(four) >> 16 >> (48 - 16 * rest.len()),
        None => pack(rest),
    };
    (fours.iter().map(move |four| pack(four)), last)
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", char::from(self.letter()), self.row() + 1)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
