//! The games that an agent's author is shown.

use crate::arena::GameRecord;
use crate::board::Outcome;

/// One agent's first loss of each kind.
#[derive(Clone, Default)]
pub struct Losses {
    pub(super) by_forfeit: Option<GameRecord>,
    pub(super) on_the_board: Option<GameRecord>,
}

impl Losses {
    /// Keeps `game` if it is the first of its kind for its loser. `all` are by agent.
    pub fn note(all: &mut [Self], game: &GameRecord) {
        let Outcome::Win(winner) = game.outcome() else { return };
        let loser = &mut all[game.schedule.seats(&game.facts.fixture)[winner.other() as usize]];
        let first = match game.reason().is_forfeit() {
            true => &mut loser.by_forfeit,
            false => &mut loser.on_the_board,
        };
        first.get_or_insert_with(|| game.clone());
    }
}
