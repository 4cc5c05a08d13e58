//! What an audit found.

use crate::board::{Game, Move, Side, moves_text};
use crate::commands::mark::game_example;
use crate::files::sheet::{Columns, columns};
use crate::report::Example;

pub const UNBEATABLE: &str = "unbeatable";
pub const UNBEATEN: &str = "unbeaten";
pub const VERDICTS: [&str; 4] = [UNBEATABLE, UNBEATEN, "beatable", "unknown"];

/// What an [`Audit`](crate::Audit) learnt of one agent on one side.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) agent: String,
    pub(super) side: Side,
    pub(super) odds: Option<[f64; 3]>,
    /// Whether the walk reached the end of every game that it began.
    pub(super) is_walk_whole: bool,
    /// Whether the walk followed the moves that the agent gave when asked, which may not be all.
    pub(super) is_sampled: bool,
    pub(super) defeat: Option<Defeat>,
    /// The positions visited by the tree walk; `None` if there was none.
    pub(super) positions: Option<u64>,
    /// The trial games played in search of a defeat; `None` if the exhaustive walk sufficed.
    pub(super) games: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Defeat {
    pub moves: Vec<Move>,
    /// The cause, if the game ends because the agent gives no legal move.
    pub forfeit: Option<String>,
}

impl Defeat {
    pub fn new(game: &Game, forfeit: Option<String>) -> Self {
        Self { moves: game.moves().to_vec(), forfeit }
    }
}

impl Finding {
    pub(super) fn new(agent: &str, side: Side) -> Self {
        Self {
            agent: agent.to_owned(),
            side,
            odds: None,
            is_walk_whole: false,
            is_sampled: false,
            defeat: None,
            positions: None,
            games: None,
        }
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The side that the agent played.
    pub fn side(&self) -> Side {
        self.side
    }

    /// Whether the agent can never lose; `None` if the budget ran out before that was decided, or if
    /// the agent is only [unbeaten](Self::is_unbeaten).
    pub fn is_unbeatable(&self) -> Option<bool> {
        let is_proven = self.is_walk_whole && !self.is_sampled;
        if self.defeat.is_some() { Some(false) } else { is_proven.then_some(true) }
    }

    /// Whether every reply was tried against every move that the agent was seen to play, with no
    /// defeat. An outside agent can show no more, since it may have moves that it did not give.
    pub fn is_unbeaten(&self) -> bool {
        self.is_walk_whole && self.defeat.is_none()
    }

    /// The agent's chances of a win, a draw and a loss against `random`, if the whole tree was
    /// walked and, for an outside agent, every position had one answer.
    pub fn odds(&self) -> Option<[f64; 3]> {
        self.odds
    }

    /// A game that the agent loses, from the empty board.
    pub fn defeat(&self) -> Option<&[Move]> {
        self.defeat.as_ref().map(|defeat| &defeat.moves[..])
    }

    /// The defeat, as a handout shows it. The audit began at `start`.
    pub(super) fn example(&self, start: &Game) -> Option<Example> {
        let Defeat { moves, forfeit } = self.defeat.as_ref()?;
        let game = Game::replaying(start.rules(), moves);
        Some(match forfeit {
            Some(cause) => Example::forfeit(&game, cause.clone()),
            None => game_example(&game, self.side, start.moves().len()).0,
        })
    }

    pub(super) fn columns() -> Columns<Self> {
        columns![row: Finding;
            "agent" => row.agent(),
            "side" => row.side.to_string().to_lowercase(),
            "verdict" => match row.is_unbeatable() {
                Some(true) => UNBEATABLE,
                None if row.is_unbeaten() => UNBEATEN,
                Some(false) => "beatable",
                None => "unknown",
            },
            "p_win" => row.odds.map(|odds| odds[0]),
            "p_draw" => row.odds.map(|odds| odds[1]),
            // With no defeat among its moves, it does not matter how often it plays each.
            "p_loss" => row.odds.map(|odds| odds[2]).or(row.is_unbeaten().then_some(0.0)),
            "line" => row.defeat().map(moves_text),
            "positions" => row.positions,
            "games" => row.games,
        ]
    }
}
