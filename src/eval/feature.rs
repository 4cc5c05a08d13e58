//! The features that a formula can name.

use crate::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    Open,
    Line(usize),
    Cells,
    Centre,
    Threats,
    OddThreats,
    EvenThreats,
    PlayableThreats,
    Stones,
    Turn,
    First,
}

/// `Me` is the side that is searching, at every depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Me,
    Opp,
}

/// One side's count of a feature, such as `opp.line3`.
pub type Count = (Owner, Feature);

/// There are fewer distinct counts than this, even with 19 lengths of line.
pub const MOST_COUNTS: usize = 64;

impl Feature {
    /// No position on this board counts more.
    pub fn ceiling(self, rules: Rules) -> i64 {
        let per_cell = match self {
            Self::Open | Self::Line(_) => 4,
            Self::Cells => 4 * rules.k(),
            _ => 1,
        };
        (per_cell * rules.cells()) as i64
    }
}
