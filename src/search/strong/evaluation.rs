//! Gives a position its worth and a move its promise, by the best means for the board.

use super::accumulator::Accumulator;
use super::network::StrongNetwork;
use super::pattern;
use super::position::{CellShapes, StrongPosition};
use super::weights::{UNIT, Weights};
use crate::board::Board;
use crate::search::alphabeta::Value;

pub enum StrongEvaluation {
    Weights(Weights),
    Network(Box<Accumulator>),
}

impl StrongEvaluation {
    pub fn fitted(position: &StrongPosition) -> Self {
        match pattern::suits(position.rules()) {
            true => Self::Network(Box::new(Accumulator::new(StrongNetwork::fitted(), position))),
            false => Self::Weights(Weights::fitted(position.rules())),
        }
    }

    /// For the side to move. The expected result is tanh of it, in [`UNIT`](super::weights::UNIT)s.
    #[inline(always)]
    pub fn worth(&mut self, position: &StrongPosition) -> i32 {
        match self {
            Self::Weights(weights) => weights.worth(position),
            Self::Network(sight) => sight.worth(position),
        }
    }

    /// Visits `cells`, each with the logarithm of its odds of being the best move, up to a constant.
    #[inline(always)]
    pub fn promises(
        &mut self,
        position: &StrongPosition,
        cells: Board,
        mut visit: impl FnMut(CellShapes, i32),
    ) {
        match self {
            Self::Weights(weights) => {
                cells.members().for_each(|cell| visit(cell, weights.promise(position, cell)));
            }
            Self::Network(sight) => sight.promises(position, cells, visit),
        }
    }
}

pub type StrongScore = i32;

/// A proven win n plies from the root scores `WIN - n`.
pub const WIN: StrongScore = 30_000;
/// Likewise a win against every defence that was tried, when some were not.
pub const LIKELY: StrongScore = 20_000;
pub const MAX_ESTIMATE: StrongScore = 10_000;
pub const INFINITY: StrongScore = WIN + 1;

pub fn is_decisive(score: StrongScore) -> bool {
    score.abs() > MAX_ESTIMATE
}

pub fn is_proven(score: StrongScore) -> bool {
    score.abs() > LIKELY
}

/// The same win or loss, seen from so many plies further on.
pub fn advanced(score: StrongScore, plies: i32) -> StrongScore {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

/// The result to expect, from -1 to 1.
pub fn expected_result(score: StrongScore) -> f32 {
    libm::tanhf(score as f32 / UNIT)
}

pub fn to_value(score: StrongScore) -> Value {
    match score {
        // Any longer win may have a shorter one beside it.
        _ if score == WIN - 1 => Value::Win(1),
        _ if score == 2 - WIN => Value::Loss(2),
        1.. if is_proven(score) => Value::EventualWin,
        _ if is_proven(score) => Value::EventualLoss,
        _ if is_decisive(score) => Value::Estimate(score.signum().into()),
        _ => {
            let thousandths = (f64::from(expected_result(score)) * 1000.0).round();
            Value::Estimate(thousandths.clamp(-999.0, 999.0) / 1000.0 + 0.0)
        }
    }
}
