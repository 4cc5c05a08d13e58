//! The games of a run that has no folder, packed in memory.

use std::sync::Arc;

use crate::agent::Choice;
use crate::arena::{GameFacts, GameRecord, Schedule};
use crate::base::error::{Error, Result, message, set};
use crate::base::text::size_text;
use crate::board::Move;
use crate::commands::by_name::table::reserve;

/// The memory limit, which holds about six million games of Connect Four.
const MAX_BYTES: usize = 1 << 30;

/// Games packed by field: each list holds its field of every game, one game after another.
#[derive(Default)]
pub struct KeptGames {
    facts: Vec<GameFacts>,
    moves: Vec<Move>,
    log: Vec<(Choice, u64)>,
    forfeit_details: Vec<String>,
    bytes: usize,
    /// Why the games were dropped, if they did not fit.
    failure: Option<Error>,
}

impl KeptGames {
    pub fn push(&mut self, game: &GameRecord) {
        if self.failure.is_none()
            && let Err(error) = self.try_push(game)
        {
            *self = Self { failure: Some(error), ..Self::default() };
        }
    }

    fn try_push(&mut self, game: &GameRecord) -> Result<()> {
        self.bytes +=
            size_of::<GameFacts>() + size_of_val(game.moves()) + size_of_val(&game.log[..]);
        if game.reason().is_forfeit() {
            self.bytes += game.forfeit_detail.len();
            self.forfeit_details.push(game.forfeit_detail.clone());
        }
        if self.bytes > MAX_BYTES {
            let most = size_text(MAX_BYTES as u64);
            return Err(Error::input(format!("the games took over {most}, and were not kept"))
                .fix(message!["to have them written to a folder, add ", set("out", "mine")]));
        }
        reserve(&mut self.facts, 1).map(|()| self.facts.push(game.facts))?;
        reserve(&mut self.moves, game.moves.len()).map(|()| self.moves.extend(&game.moves))?;
        reserve(&mut self.log, game.log.len()).map(|()| self.log.extend(&game.log))
    }

    pub fn games(&self, schedule: &Arc<Schedule>) -> Result<impl Iterator<Item = GameRecord>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let (mut moves, mut log) = (self.moves.iter().copied(), self.log.iter().copied());
        let mut details = self.forfeit_details.iter();
        Ok(self.facts.iter().map(move |&facts| {
            // If moves were not logged, `log` is empty and each game takes nothing from it.
            let chosen = usize::from(facts.plies - facts.opening_plies);
            let detail = facts.reason.is_forfeit().then(|| details.next()).flatten();
            GameRecord {
                schedule: schedule.clone(),
                facts,
                moves: moves.by_ref().take(facts.plies.into()).collect(),
                log: log.by_ref().take(chosen).collect(),
                forfeit_detail: detail.cloned().unwrap_or_default(),
            }
        }))
    }
}
