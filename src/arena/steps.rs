//! A recorded game, move by move.

use super::record::GameRecord;
use crate::agent::Choice;
use crate::board::{Game, Move, Side};
use crate::files::sheet::{Columns, columns};

/// A move, and what is known of it.
pub struct Step {
    pub number: u64,
    pub cell: Move,
    /// The position after the move.
    pub game: Game,
    /// The agent that chose the move; `None` in the opening.
    pub agent: Option<String>,
    pub choice: Choice,
    pub milliseconds: Option<f64>,
}

impl GameRecord {
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        let settings = &self.schedule.settings;
        self.moves.iter().enumerate().map(move |(ply, &cell)| {
            let after_opening = ply.checked_sub(self.facts.opening_plies.into());
            let logged = after_opening.and_then(|at| self.log.get(at));
            Step {
                number: self.number(),
                cell,
                game: Game::replaying(settings.rules, &self.moves[..=ply]),
                agent: after_opening.map(|_| self.agent(Side::after(ply)).to_owned()),
                choice: logged.map_or(cell.into(), |(choice, _)| *choice),
                milliseconds: logged
                    .filter(|_| settings.timing)
                    .map(|(_, took)| *took as f64 / 1e6),
            }
        })
    }
}

impl Step {
    pub fn columns(timing: bool) -> Columns<Self> {
        let columns = columns![step: Step;
            "game" => step.number,
            "ply" => step.game.moves().len(),
            "agent" => step.agent.as_deref(),
            "move" => step.cell.to_string(),
            "value" => step.choice.value,
            "depth" => step.choice.depth.map(u64::from),
            "nodes" => step.choice.nodes,
            "side" => step.game.to_move().other().to_string().to_lowercase(),
            "opening" => u64::from(step.agent.is_none()),
            "board" => step.game.to_string(),
            "evals" => step.choice.evals(),
            "cutoffs" => step.choice.cutoffs(),
            "tt_hits" => step.choice.tt_hits(),
        ];
        columns.and_if(timing, columns![step: Step; "ms" => step.milliseconds])
    }
}
