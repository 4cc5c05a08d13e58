//! What a position is worth to the side to move, by the solver or by a judge.

use crate::agent::Choice;
use crate::board::Move;

#[derive(Clone, Debug)]
pub struct Appraisal {
    /// 1, 0 or -1 for a win, a draw or a loss; `None` if the judge sees no end.
    pub result: Option<i32>,
    /// Only the solver gives one.
    pub score: Option<i32>,
    /// In reading order.
    pub best: Vec<Move>,
}

impl Appraisal {
    pub fn solved(score: i32, best: Vec<Move>) -> Self {
        Self { result: Some(score.signum()), score: Some(score), best }
    }

    /// From a judge's best moves.
    pub fn judged(choices: &[Choice]) -> Self {
        let result = choices.first().and_then(Choice::foreseen_result);
        Self { result, score: None, best: choices.iter().filter_map(Choice::cell).collect() }
    }

    /// The result, where an open game counts as a draw does.
    pub fn standing(&self) -> i32 {
        self.result.unwrap_or(0)
    }
}
