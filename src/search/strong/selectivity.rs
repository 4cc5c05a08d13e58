//! Which moves the search leaves out, and which it follows less far. Matches chose the numbers.
//!
//! A move's deficit is how far its ordering score is below the highest at its node.

use super::evaluation::StrongScore;
use crate::board::Rules;

/// The extension, in plies, while the side to move faces a fork.
pub const PLIES_UNDER_THREAT: i32 = 2;

#[derive(Clone, Copy)]
pub struct Selectivity {
    /// A move with a larger deficit is pruned.
    pub max_deficit: i32,
    /// The deficit limit at the root, which is ignored if every better move loses.
    pub max_root_deficit: i32,
    /// The most moves tried with no plies left; each ply adds `MOVES_PER_PLY`.
    max_moves: u32,
    /// The reverse futility margin: the lead over beta, per ply left, that is assumed safe.
    futility_per_ply: StrongScore,
    /// Hundredths of a ply of reduction for a unit of deficit.
    reduction_for_deficit: i32,
}

const MOVES_PER_PLY: u32 = 2;
const MAX_FUTILITY_DEPTH: i32 = 4;

impl Selectivity {
    /// Gravity boards prune little: there are few moves, and any of them may win by zugzwang.
    const GRAVITY: Self = Self {
        max_deficit: 1 << 20,
        max_root_deficit: 1 << 20,
        max_moves: 100,
        futility_per_ply: 200,
        reduction_for_deficit: 50,
    };
    const FREE: Self = Self {
        max_deficit: 5000,
        max_root_deficit: 8000,
        max_moves: 1,
        futility_per_ply: 300,
        reduction_for_deficit: 60,
    };

    pub fn of(rules: Rules) -> Self {
        if rules.gravity() { Self::GRAVITY } else { Self::FREE }
    }

    pub fn max_moves(&self, depth: i32) -> u32 {
        self.max_moves + MOVES_PER_PLY * depth.max(0) as u32
    }

    pub fn futility_margin(&self, depth: i32) -> Option<StrongScore> {
        (depth <= MAX_FUTILITY_DEPTH).then_some(self.futility_per_ply * depth)
    }

    /// Late move reduction: the plies taken off a move's depth until it beats the moves `tried`.
    pub fn reduction(&self, depth: i32, tried: u32, deficit: i32, is_principal: bool) -> i32 {
        if depth < 2 {
            return 0;
        }
        // Four times the logarithm, in whole numbers so that every machine agrees.
        let log = |number: u32| number.min(100).pow(4).ilog2() as i32;
        let lateness = log(depth as u32) * log(tried + 1) * 10 / 16;
        let for_deficit = deficit.min(8192) * self.reduction_for_deficit / 1024;
        ((lateness + for_deficit - 50 * i32::from(is_principal)) / 100).clamp(0, depth - 1)
    }
}
