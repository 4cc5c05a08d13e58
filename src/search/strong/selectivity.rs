//! Which moves the search leaves out, and which it follows less far. Matches chose the numbers.
//!
//! A move's deficit is how far its promise falls short of the most promising move's.

use super::evaluation::StrongScore;
use crate::board::Rules;

/// How much further the search goes while the side to move faces a fork.
pub const PLIES_UNDER_THREAT: i32 = 2;

#[derive(Clone, Copy)]
pub struct Selectivity {
    /// A move with more is not tried.
    pub most_deficit: i32,
    /// The same at the root, unless every better move loses.
    pub most_deficit_at_root: i32,
    /// With no plies left; each ply adds `MOVES_A_PLY`.
    most_moves: u32,
    /// For each ply left, the lead over beta that no search is expected to take away.
    lead_a_ply: StrongScore,
    /// Hundredths of a ply of reduction for a unit of deficit.
    reduction_for_deficit: i32,
}

const MOVES_A_PLY: u32 = 2;
const DEEPEST_SAFE_LEAD: i32 = 4;

impl Selectivity {
    /// There are few moves, and any of them may win by zugzwang.
    const FALLING: Self = Self {
        most_deficit: 1 << 20,
        most_deficit_at_root: 1 << 20,
        most_moves: 100,
        lead_a_ply: 200,
        reduction_for_deficit: 50,
    };
    const FREE: Self = Self {
        most_deficit: 5000,
        most_deficit_at_root: 8000,
        most_moves: 1,
        lead_a_ply: 300,
        reduction_for_deficit: 60,
    };

    pub fn of(rules: Rules) -> Self {
        if rules.gravity() { Self::FALLING } else { Self::FREE }
    }

    pub fn most_moves(&self, depth: i32) -> u32 {
        self.most_moves + MOVES_A_PLY * depth.max(0) as u32
    }

    pub fn safe_lead(&self, depth: i32) -> Option<StrongScore> {
        (depth <= DEEPEST_SAFE_LEAD).then_some(self.lead_a_ply * depth)
    }

    /// The plies by which a move is searched less deeply, until it proves better than those `tried`.
    pub fn reduction(&self, depth: i32, tried: u32, deficit: i32, is_principal: bool) -> i32 {
        if depth < 2 {
            return 0;
        }
        // Four times the logarithm, in whole numbers so that every machine agrees.
        let log = |number: u32| number.min(100).pow(4).ilog2() as i32;
        let lateness = log(depth as u32) * log(tried + 1) * 10 / 16;
        let doubt = deficit.min(8192) * self.reduction_for_deficit / 1024;
        ((lateness + doubt - 50 * i32::from(is_principal)) / 100).clamp(0, depth - 1)
    }
}
