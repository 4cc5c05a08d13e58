//! The trait that every feature implements.

use crate::board::{Bits, Move, Rules, Side};
use crate::eval::general::TrackedPosition;
use crate::eval::recount::FeatureCounter;
use crate::eval::shape::Shape;

pub trait FeatureKind: Clone + Eq + 'static {
    /// The name, value and description of each feature that `ttt-lab list features` shows.
    const NAMED: &[(&str, Self, &str)] = &[];
    /// Whether users may define this name. Set it for new features: stored files may use the name.
    const CAN_BE_SHADOWED: bool = false;

    /// Counts from scratch on a plain board. The search calls this, so mark it `#[inline(always)]`.
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64;
    /// An upper bound on the absolute value of the count on this board.
    fn max_count(&self, rules: Rules) -> usize;
    fn update_rule(&self) -> UpdateRule<'_>;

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

/// How a search updates a count incrementally, in a formula that is a weighted sum. Where the rules
/// are not plain, it also defines the count.
pub enum UpdateRule<'a> {
    /// A sum over the windows; the function takes a window's own and opposing stone counts.
    ByWindow(Box<dyn Fn(usize, usize) -> i64 + 'a>),
    /// A sum over the own stones; the function takes a stone's cell.
    ByCell(Box<dyn Fn(Move, Rules) -> i64 + 'a>),
    /// The count is the number of straight runs of cells that match this shape.
    ByRun(&'a Shape),
    /// The number of threats of the selected kinds.
    ByThreat { on_odd_row: bool, on_even_row: bool, playable: bool },
    /// A constant 1 or 0 throughout a search. The function takes `is_x` and `is_to_move`.
    Fixed(fn(bool, bool) -> bool),
    /// Every leaf counts the whole formula from scratch. The function counts under any rules,
    /// and must give the same count for a position's rotations and reflections.
    FromScratch(fn(&TrackedPosition, Side) -> i64),
}

/// The rotations and reflections that preserve a value, ordered from fewest to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symmetry {
    None,
    LeftRight,
    /// Every symmetry of the rules.
    Full,
}

impl UpdateRule<'_> {
    /// The symmetry of the count that this rule defines.
    pub fn symmetry(&self, rules: Rules) -> Symmetry {
        match self {
            Self::ByCell(weight) => {
                let holds = |at| {
                    Move::all(rules)
                        .all(|it| weight(it, rules) == weight(it.image(at, rules), rules))
                };
                match holds(1) {
                    true if (2..rules.grid_symmetries()).all(holds) => Symmetry::Full,
                    true => Symmetry::LeftRight,
                    false => Symmetry::None,
                }
            }
            Self::ByThreat { on_odd_row, on_even_row, .. } if on_odd_row != on_even_row => {
                Symmetry::LeftRight
            }
            // Windows lie in every direction, and a pattern is matched both ways in each.
            _ => Symmetry::Full,
        }
    }
}
