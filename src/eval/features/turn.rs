//! The features `turn` and `first`.

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Rules};
use crate::eval::recount::FeatureCounter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SideFlag {
    Turn,
    First,
}

impl FeatureKind for SideFlag {
    const NAMED: &[(&str, Self, &str)] =
        &[("turn", Self::Turn, "1 for the side to move"), ("first", Self::First, "1 for X")];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(&self, _: &FeatureCounter<B, K>, stones: Stones<B>) -> i64 {
        i64::from(match self {
            Self::Turn => stones.is_x == (stones.own | stones.other).count().is_multiple_of(2),
            Self::First => stones.is_x,
        })
    }

    fn max_count(&self, _: Rules) -> usize {
        1
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::Fixed(match self {
            Self::Turn => |_, is_to_move| is_to_move,
            Self::First => |is_x, _| is_x,
        })
    }
}
