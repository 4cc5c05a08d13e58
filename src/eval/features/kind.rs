//! What a feature must say about itself.

use crate::board::{Bits, Move, Rules};
use crate::eval::recount::Counter;
use crate::eval::shape::Shape;

pub trait FeatureKind: Clone + Eq + 'static {
    /// Name, feature and meaning, for each that `ttt-lab list features` shows.
    const NAMED: &[(&str, Self, &str)] = &[];
    /// Whether a user may define its name. Stored files may hold any that was free in their day.
    const YIELDS: bool = false;

    /// Counts it from scratch. The search calls this, so mark it `#[inline(always)]`.
    fn count<B: Bits, const K: usize>(&self, counter: &Counter<B, K>, stones: Stones<B>) -> i64;
    /// No count on this board is larger in size.
    fn ceiling(&self, rules: Rules) -> usize;
    fn tabling(&self) -> Tabling<'_>;
    fn symmetry(&self, rules: Rules) -> Symmetry;

    fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|row| row.0 == name).map(|row| row.1.clone())
    }

    fn name(&self) -> String {
        Self::NAMED.iter().filter(|row| row.1 == *self).map(|row| row.0).collect()
    }

    fn exists_on(&self, _: Rules) -> bool {
        true
    }
}

/// A position, from the view of the side whose feature is counted.
#[derive(Clone, Copy)]
pub struct Stones<B> {
    pub own: B,
    pub other: B,
    pub is_x: bool,
}

/// How a search keeps a count up move by move, in a formula that is a weighted sum.
pub enum Tabling<'a> {
    /// A sum over the windows, of what this gives for the own and the opposing stones in one.
    ByWindow(Box<dyn Fn(usize, usize) -> i64 + 'a>),
    /// A sum over the own stones, of what this gives for the cell of one.
    ByCell(Box<dyn Fn(Move, Rules) -> i64 + 'a>),
    /// A sum over the runs of cells, of 1 for each that matches.
    ByRun(&'a Shape),
    /// A sum over the threats, of 1 for each of these that holds for one.
    ByThreat { on_odd_row: bool, on_even_row: bool, playable: bool },
    /// 1 or 0 at every leaf of a search, by whether the side is X and whether it is to move.
    Fixed(fn(bool, bool) -> bool),
    /// Every leaf counts the whole formula from scratch.
    NotTabled,
}

/// The turns and flips of the board that leave a value as it is, from the fewest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symmetry {
    None,
    LeftRight,
    /// All that keep the rules.
    Full,
}

impl Symmetry {
    /// That of a sum over stones, each worth the `weight` of its cell.
    pub fn of_cells(rules: Rules, weight: impl Fn(Move) -> i64) -> Self {
        let holds = |symmetry| {
            Move::all(rules).all(|cell| weight(cell) == weight(cell.image(symmetry, rules)))
        };
        match holds(1) {
            true if (2..rules.symmetries()).all(holds) => Self::Full,
            true => Self::LeftRight,
            false => Self::None,
        }
    }
}
