//! The games to review: typed moves, a run's games, or those in another program's file.

use std::path::Path;

use super::Review;
use crate::arena::GameRecord;
use crate::base::error::{Error, Result, message, set, setting};
use crate::base::text::counted;
use crate::board::{Game, Move, Outcome, Rules, Side};
use crate::files::{Lines, SavedGame, saved_games};
use crate::store::{Folder, RunFolder};

/// A game to review. It need not be over.
#[derive(Debug)]
pub struct PlayedGame {
    pub rules: Rules,
    pub moves: Vec<Move>,
    /// The number of leading moves that only set up a position, and get no verdict.
    pub given_plies: usize,
    pub number: u64,
    /// The names of X and O, if the game is from a run or a file.
    pub agents: Option<[String; 2]>,
    pub opening_plies: usize,
    /// The side that forfeited by giving no legal move, if any.
    pub forfeiter: Option<Side>,
}

impl PlayedGame {
    pub fn after(game: &Game, given_plies: usize) -> Self {
        Self {
            rules: game.rules(),
            moves: game.moves().to_vec(),
            given_plies,
            number: 1,
            agents: None,
            opening_plies: 0,
            forfeiter: None,
        }
    }
}

impl From<GameRecord> for PlayedGame {
    fn from(record: GameRecord) -> Self {
        Self {
            rules: record.schedule.settings.rules,
            given_plies: 0,
            number: record.number(),
            agents: Some([Side::X, Side::O].map(|side| record.agent(side).to_owned())),
            opening_plies: record.facts.opening_plies.into(),
            forfeiter: match record.outcome() {
                Outcome::Win(winner) if record.reason().is_forfeit() => Some(winner.other()),
                _ => None,
            },
            moves: record.moves,
        }
    }
}

/// Games under the same rules, read lazily.
pub struct PlayedGames {
    pub rules: Rules,
    /// The recorded number of games. A run that was killed may hold more.
    pub total: u64,
    /// Whether there is one game, whose moves are shown. A whole run is counted, even with one.
    pub is_single: bool,
    pub games: Box<dyn Iterator<Item = Result<PlayedGame>> + Send>,
}

impl PlayedGames {
    /// `games` must not be empty.
    pub fn of(games: Vec<PlayedGame>) -> Self {
        let (rules, total) = (games[0].rules, games.len() as u64);
        Self { rules, total, is_single: total == 1, games: Box::new(games.into_iter().map(Ok)) }
    }
}

impl Review {
    pub(super) fn open(&self) -> Result<PlayedGames> {
        let Some(path) = &self.folder else {
            let game = self.moves.start(self.rules.unwrap_or_default())?;
            if game.moves().is_empty() {
                let fix = message!["give a game, as in ", set("moves", "a1 b1 b2")];
                return Err(Error::input("there is no move to review").fix(fix).about("moves"));
            }
            return Ok(PlayedGames::of(vec![PlayedGame::after(&game, self.given_plies)]));
        };
        // A run's log may be too large to open as a user's file.
        if path.is_file()
            && let Ok(lines) = Lines::open(path)
            && let Some(saved) = saved_games(lines, self.rules)?
        {
            return self.choose_saved(saved, path).map(PlayedGames::of);
        }
        if path.is_file() && Folder::open(path).is_err() {
            let cause = " is not a .psq file, an SGF file or a Kaggle episode";
            let fix = message!["name a run's folder, or give a game as in ", set("moves", "a1 b1")];
            return Err(Error::input(format!("{}{cause}", path.display())).fix(fix));
        }
        let run = RunFolder::open(path)?;
        if let Some(rules) = self.rules.filter(|&rules| rules != run.rules()) {
            let cause = format!("the run is of {}, not of {rules}", run.rules());
            let fix = message!["leave out ", setting("game")];
            return Err(Error::input(cause).fix(fix).about("game"));
        }
        if let Some(number) = self.number {
            return Ok(PlayedGames::of(vec![run.game(number)?.into()]));
        }
        let (rules, total) = (run.rules(), run.manifest.games_played);
        let games = Box::new(run.games()?.map(|record| record.map(PlayedGame::from)));
        Ok(PlayedGames { rules, total, is_single: false, games })
    }

    /// The wanted games of the file at `path`. Stones that were set up count as a game's opening.
    fn choose_saved(&self, saved: Vec<SavedGame>, path: &Path) -> Result<Vec<PlayedGame>> {
        let (shown, total, mut games) = (path.display(), saved.len() as u64, Vec::new());
        for (own, number) in saved.into_iter().zip(1..) {
            let SavedGame { game, setup_plies: opening_plies, players, forfeiter, .. } = own;
            // The counts for several games are by agent, so each side needs a name.
            let agents = players.or((total > 1).then(|| ["first", "second"].map(String::from)));
            if self.number.is_none_or(|wanted| wanted == number) {
                let moves = PlayedGame::after(&game, 0);
                games.push(PlayedGame { number, agents, opening_plies, forfeiter, ..moves });
            }
        }
        let choose = || message!["choose one, from 1, with ", setting("number")];
        if games.is_empty() {
            let cause = format!("{shown} holds {}", counted(total, "game"));
            return Err(Error::input(cause).fix(choose()).about("number"));
        }
        if games.iter().any(|game| game.rules != games[0].rules) {
            return Err(Error::input(format!("{shown} has games on several boards")).fix(choose()));
        }
        if games.iter().all(|game| game.moves.is_empty() && game.forfeiter.is_none()) {
            return Err(Error::input(format!("{shown} has no move to review")));
        }
        Ok(games)
    }
}
