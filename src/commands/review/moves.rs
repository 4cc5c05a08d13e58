//! The verdict on each move of a game, and the move that lost it.

use std::fmt;
use std::sync::Arc;

use super::appraiser::Appraisal;
use super::games::PlayedGame;
use crate::board::{Move, Side, moves_text};
use crate::commands::grade::result_word;
use crate::files::sheet::{Columns, columns};

/// How a move compares with the best that there was. It prints as in the column `verdict`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveVerdict {
    /// No move is better.
    Best,
    /// The move keeps the outcome but worsens the score: a slower win, or a quicker loss.
    Keeps,
    /// The move worsens the outcome.
    Blunder,
}

impl fmt::Display for MoveVerdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["best", "keeps", "blunder"][*self as usize])
    }
}

/// A move and the verdict on it: a row of [`Review`](crate::Review).
#[derive(Clone, Debug)]
pub struct ReviewedMove {
    played: Arc<PlayedGame>,
    /// The number of stones on the board before the move.
    stones: usize,
    before: Arc<Appraisal>,
    /// The appraisal after the move, from the opponent's point of view.
    after: Arc<Appraisal>,
    lost_the_game: bool,
}

impl ReviewedMove {
    /// The rows of a game. `steps` hold the appraisals before and after each move.
    pub(super) fn of_game(played: PlayedGame, steps: Vec<[Arc<Appraisal>; 2]>) -> Vec<Self> {
        let played = Arc::new(played);
        let row = |(stones, [before, after]): (usize, [Arc<Appraisal>; 2])| Self {
            played: played.clone(),
            stones,
            before,
            after,
            lost_the_game: false,
        };
        let mut rows: Vec<_> = (played.given_plies..).zip(steps).map(row).collect();
        // If the side that forfeited was not losing on the board, no move is blamed for the loss.
        let lost_side = rows.last().and_then(Self::lost_side);
        let loser = lost_side.filter(|&lost| played.forfeiter.is_none_or(|side| side == lost));
        let is_last_chance = |row: &&mut Self| Some(row.side()) == loser && !row.was_lost();
        if let Some(row) = rows.iter_mut().rfind(is_last_chance) {
            row.lost_the_game = row.is_blunder() && row.lost_side() == loser;
        }
        rows
    }

    /// The game's number in its run or file; 1 for a game given by its moves.
    pub fn game(&self) -> u64 {
        self.played.number
    }

    /// The move's number in the game, from 1.
    pub fn ply(&self) -> usize {
        self.stones + 1
    }

    /// The side that played the move.
    pub fn side(&self) -> Side {
        Side::after(self.stones)
    }

    /// The agent that chose the move; `None` in a preset opening, or a game given by its moves.
    pub fn agent(&self) -> Option<&str> {
        let agents = self.played.agents.as_ref().filter(|_| !self.is_opening())?;
        Some(&agents[self.side() as usize])
    }

    /// Whether the move is part of a run's preset opening, which no agent chose.
    pub fn is_opening(&self) -> bool {
        self.stones < self.played.opening_plies
    }

    /// The move.
    pub fn cell(&self) -> Move {
        self.played.moves[self.stones]
    }

    /// How the move compares with the [`best`](Self::best) moves.
    pub fn verdict(&self) -> MoveVerdict {
        let keeps_score = self.score().is_some() && self.score() == self.score_after();
        // A judge may name one best move only, but no draw is better than another.
        let keeps_draw = [self.before.result, self.after.result] == [Some(0); 2];
        if keeps_score || keeps_draw || self.best().contains(&self.cell()) {
            MoveVerdict::Best
        } else if -self.after.standing() < self.before.standing() {
            MoveVerdict::Blunder
        } else {
            MoveVerdict::Keeps
        }
    }

    /// The best moves that there were, in reading order.
    pub fn best(&self) -> &[Move] {
        &self.before.best
    }

    /// The mover's score before the move, as [`Solution::score`](crate::Solution::score) has it,
    /// if the solver reached it.
    pub fn score(&self) -> Option<i32> {
        self.before.score
    }

    /// The mover's score after the move, if the solver reached that position.
    pub fn score_after(&self) -> Option<i32> {
        self.after.score.map(|score| -score)
    }

    /// Whether the verdict rests on a judge, and not on the solver alone.
    pub fn is_estimate(&self) -> bool {
        self.score().is_none() || self.score_after().is_none()
    }

    /// Whether the move is the loser's last blunder, after which the winner kept the win. In a game
    /// that is not over, the loser is the side that is lost.
    pub fn lost_the_game(&self) -> bool {
        self.lost_the_game
    }

    pub(super) fn is_blunder(&self) -> bool {
        self.verdict() == MoveVerdict::Blunder
    }

    /// Whether the mover was lost already, and so could not blunder.
    pub(super) fn was_lost(&self) -> bool {
        self.before.standing() < 0
    }

    pub(super) fn forfeiter(&self) -> Option<Side> {
        self.played.forfeiter
    }

    /// The side that is lost after the move.
    pub(super) fn lost_side(&self) -> Option<Side> {
        match self.after.standing() {
            0 => None,
            1.. => Some(self.side()),
            _ => Some(self.side().other()),
        }
    }

    /// The mover's outcome before the move, such as "win"; `None` if the judge proves none.
    pub(super) fn outcome_word(&self) -> Option<&'static str> {
        self.before.result.map(result_word)
    }

    pub(super) fn outcome_word_after(&self) -> Option<&'static str> {
        self.after.result.map(|result| result_word(-result))
    }

    pub(crate) fn columns() -> Columns<Self> {
        columns![row: ReviewedMove;
            "game" => row.game(),
            "ply" => row.ply(),
            "agent" => row.agent(),
            "move" => row.cell().to_string(),
            "verdict" => row.verdict().to_string(),
            "best" => moves_text(row.best()),
            "side" => row.side().to_string().to_lowercase(),
            "opening" => u64::from(row.is_opening()),
            "outcome" => row.outcome_word(),
            "outcome_after" => row.outcome_word_after(),
            "score" => row.score(),
            "score_after" => row.score_after(),
            "lost_game" => u64::from(row.lost_the_game),
            "basis" => if row.is_estimate() { "estimate" } else { "exact" },
            "position" => moves_text(&row.played.moves[..row.stones]),
        ]
    }
}
