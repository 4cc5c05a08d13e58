//! The size of the board, the length of a line, whether stones fall, and any other rules.

use super::bits::Board;
use super::blocked::BlockedCells;
use super::variant::RuleWord;
use crate::base::error::{Error, Result};

pub const MAX_SIDE: usize = 20;
/// The longest game there is, and so the deepest search.
pub const MAX_DEPTH: u64 = (MAX_SIDE * MAX_SIDE) as u64;

/// The rules of one game. X moves first, and a line of `k` or more wins, unless the game's
/// name has a word that says otherwise: `misere`, `exact`, `wrap`, `torus`, `blocked=` or `count`.
///
/// ```
/// let rules: ttt_lab::Rules = "connect4".parse()?;
/// assert_eq!(rules.to_string(), "6x7:k=4:gravity");
/// assert!("gomoku:exact".parse::<ttt_lab::Rules>()?.is_exact());
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules {
    pub(super) rows: u8,
    pub(super) columns: u8,
    pub(super) k: u8,
    /// Gravity at bit 0, and above it a bit for each `RuleWord`.
    pub(super) flags: u8,
    pub(super) blocked: BlockedCells,
}

impl Rules {
    pub(crate) const CONNECT_FOUR: Self = Self::unchecked(6, 7, 4, true);

    const fn unchecked(rows: usize, columns: usize, k: usize, gravity: bool) -> Self {
        let (rows, columns, k) = (rows as u8, columns as u8, k as u8);
        Self { rows, columns, k, flags: gravity as u8, blocked: BlockedCells::NONE }
    }

    /// Plain rules for a board with sides from 1 to 20, and `k` from 2 to the longer side.
    pub fn new(rows: usize, columns: usize, k: usize, gravity: bool) -> Result<Self> {
        if ![rows, columns].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::input(format!("a {rows}x{columns} board is out of range"))
                .fix("sides run from 1 to 20: the largest board is `20x20`"));
        }
        let longer = rows.max(columns);
        if longer < 2 {
            return Err(Error::input("a 1x1 board has no room for a line").fix("try `3x3`"));
        }
        if !(2..=longer).contains(&k) {
            let placement = placement(gravity);
            let fitting = k.clamp(2, longer);
            return Err(Error::input(format!("k={k} is out of range on a {rows}x{columns} board"))
                .fix(format!(
                    "k runs from 2 to the longer side, {longer}: \
                     try `{rows}x{columns}:k={fitting}:{placement}`"
                )));
        }
        Ok(Self::unchecked(rows, columns, k, gravity))
    }

    /// The default rules for a square board, as `NxN` would give.
    pub(crate) fn square(side: usize) -> Result<Self> {
        Self::new(side, side, default_k(side, side, false), false)
    }

    /// The height of the board.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The width of the board.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// How many stones in a row make a line.
    #[inline]
    pub fn k(&self) -> usize {
        self.k.into()
    }

    /// Whether a stone falls to the lowest empty cell of its column.
    #[inline]
    pub fn gravity(&self) -> bool {
        self.flags & 1 != 0
    }

    /// The cells of the grid, blocked or not.
    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.rows() * self.columns()
    }

    /// The cells that are not blocked, and so the plies of the longest game.
    #[inline]
    pub(crate) fn playable_cells(&self) -> usize {
        self.cells() - self.blocked.count()
    }

    /// The bits that a bitboard of this size takes, with a spare one for each column.
    #[inline]
    pub(crate) fn bits(&self) -> usize {
        self.cells() + self.columns()
    }

    /// The number of rotations and reflections of the grid, including the identity.
    #[inline]
    pub(crate) fn grid_symmetries(self) -> usize {
        if self.rows() == self.columns() { 8 } else { 4 }
    }

    /// The rotations and reflections that preserve the rules, as `Move::image` numbers them, from
    /// the identity. Under gravity the left-right mirror is the only other.
    #[inline]
    pub(crate) fn symmetries(self) -> impl Iterator<Item = usize> + Clone {
        let candidates = match self.gravity() {
            true => 2,
            // A quarter turn would move the joined edges to the top and bottom.
            false if self.has(RuleWord::Wrap) => 4,
            false => self.grid_symmetries(),
        };
        (0..candidates).filter(move |&at| !self.has(RuleWord::Blocked) || self.keeps_blocked(at))
    }

    fn keeps_blocked(self, symmetry: usize) -> bool {
        let images = self.blocked_cells().into_iter().map(|cell| cell.image(symmetry, self));
        Board::of_cells(images, self) == *self.blocked.cells()
    }
}

pub(super) fn placement(gravity: bool) -> &'static str {
    if gravity { "gravity" } else { "free" }
}

pub(super) fn default_k(rows: usize, columns: usize, gravity: bool) -> usize {
    if gravity { 4 } else { rows.min(columns).min(5) }
}

/// Tic-tac-toe.
impl Default for Rules {
    fn default() -> Self {
        Self::unchecked(3, 3, 3, false)
    }
}
