//! Gives a position its worth and a move its promise, by the best means for the board.

use super::network::Network;
use super::pattern;
use super::position::{Cell, Position};
use super::sight::Sight;
use super::weights::Weights;
use crate::board::Board;

pub enum Evaluation {
    Weights(Weights),
    Network(Box<Sight>),
}

impl Evaluation {
    pub fn fitted(position: &Position) -> Self {
        match pattern::suits(position.rules()) {
            true => Self::Network(Box::new(Sight::new(Network::fitted(), position))),
            false => Self::Weights(Weights::fitted(position.rules())),
        }
    }

    /// For the side to move. The expected result is tanh of it, in [`UNIT`](super::weights::UNIT)s.
    #[inline(always)]
    pub fn worth(&mut self, position: &Position) -> i32 {
        match self {
            Self::Weights(weights) => weights.worth(position),
            Self::Network(sight) => sight.worth(position),
        }
    }

    /// Visits `cells`, each with the logarithm of its odds of being the best move, up to a constant.
    #[inline(always)]
    pub fn promises(
        &mut self,
        position: &Position,
        cells: Board,
        mut visit: impl FnMut(Cell, i32),
    ) {
        match self {
            Self::Weights(weights) => {
                cells.members().for_each(|cell| visit(cell, weights.promise(position, cell)));
            }
            Self::Network(sight) => sight.promises(position, cells, visit),
        }
    }
}
