//! Scores of won and lost positions, and values as they are reported.

use crate::eval::{Plan, Score};

/// Above every evaluation. A win `n` plies from the root scores `WIN - n`, so sooner is better.
pub const WIN: Score = 1 << 61;
pub const INFINITY: Score = WIN + 1;

/// What a position or a move is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A forced win that ends after this many plies.
    Win(usize),
    Loss(usize),
    /// A proven draw, which fills the board after this many plies.
    Draw(usize),
    /// A forced win whose shortest length is not known.
    EventualWin,
    EventualLoss,
    Estimate(f64),
    /// The search never tried the move.
    Unknown,
}

impl Value {
    /// `to_end` is the plies left in the game, if the search saw them all.
    pub(super) fn of(score: Score, plan: &Plan, to_end: Option<usize>) -> Self {
        let plies = (WIN - score.abs()) as usize;
        match to_end {
            _ if score > WIN / 2 => Self::Win(plies),
            _ if score < -WIN / 2 => Self::Loss(plies),
            Some(plies) => Self::Draw(plies),
            None => Self::Estimate(plan.to_number(score)),
        }
    }

    /// The value as a number; a win or a loss has none.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Win(_) | Self::Loss(_) | Self::EventualWin | Self::EventualLoss => None,
            Self::Unknown => None,
            Self::Draw(_) => Some(0.0),
            Self::Estimate(number) => Some(number),
        }
    }

    /// The proven outcome in a word.
    pub fn outcome(self) -> Option<&'static str> {
        match self {
            Self::EventualWin => Some("win"),
            Self::EventualLoss => Some("loss"),
            _ => self.proven().map(|(outcome, _)| outcome),
        }
    }

    /// The proven outcome in a word and its distance in plies, if both are known.
    pub fn proven(self) -> Option<(&'static str, usize)> {
        match self {
            Self::Win(plies) => Some(("win", plies)),
            Self::Loss(plies) => Some(("loss", plies)),
            Self::Draw(plies) => Some(("draw", plies)),
            Self::EventualWin | Self::EventualLoss | Self::Estimate(_) | Self::Unknown => None,
        }
    }
}
