//! An experiment's `nodes` study: the work that each agent does for one move.

use super::{Analyse, AnalysedMove};
use crate::arena::cost::CostedWork;
use crate::base::error::{Error, Result, quoted};
use crate::base::system::Context;
use crate::board::{Game, moves_text};
use crate::commands::request::{
    HasSettings, Job, Settings, StudyJob, StudyParts, StudyPlan, StudyRows,
};
use crate::files::sheet::{Cell, row};

const BEST_CASE: &str = "Knuth and Moore's best case";
/// The last column is there only with `timing`.
const COLUMNS: [&str; 7] =
    ["agent", "nodes", "plies_searched", "evals", "cutoffs", "tt_hits", "ms"];

#[derive(Default)]
pub struct NodeCount {
    analyse: Analyse,
    best_case: bool,
}

impl NodeCount {
    fn start(&self) -> Result<Game> {
        let game = self.analyse.positions.start(self.analyse.lineup.rules)?;
        if game.outcome().is_none() {
            return Ok(game);
        }
        Err(Error::input(format!("the game is over after {}", quoted(&moves_text(game.moves()))))
            .fix("there is nothing to search: take back the last move")
            .about("moves"))
    }
}

impl HasSettings for NodeCount {
    fn declare(settings: &mut Settings<Self>) {
        settings.group(|job| &mut job.analyse);
        settings.without("positions");
        settings.switch("best_case", |job| &mut job.best_case);
    }
}

impl StudyJob for NodeCount {
    fn parts(&mut self) -> StudyParts<'_> {
        self.analyse.lineup.parts()
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let lineup = &self.analyse.lineup;
        let entrants = lineup.entrants(context.thread_count().min(lineup.agents.len()), context)?;
        let plan = lineup.plan(&entrants, CostedWork::moves(&entrants, [&self.start()?]));
        Ok(StudyPlan { reference: self.best_case.then_some(BEST_CASE), ..plan })
    }

    fn column_names(&self) -> Vec<String> {
        let width = COLUMNS.len() - usize::from(!self.analyse.timing);
        COLUMNS[..width].iter().map(|&it| it.into()).collect()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let searches = self.analyse.rows(context)?;
        let cells = |it: &AnalysedMove| {
            row![it.agent(), it.nodes, it.depth, it.evals(), it.cutoffs(), it.tt_hits(), it.ms()]
        };
        let mut rows: Vec<_> = searches.iter().map(cells).collect();
        if self.best_case
            && let Some(depth) = searches.iter().filter_map(|it| it.depth).max()
        {
            rows.push(best_case(&self.start()?, depth));
        }
        let width = self.column_names().len();
        rows.iter_mut().for_each(|row| row.resize(width, Cell::Empty));
        Ok(StudyRows { rows, verdict: None })
    }
}

/// The row of alpha-beta's minimal tree, if no game ends and no position repeats. `paths[side]`
/// counts the nodes at a ply that are reached by all of that side's moves and one of the other's.
fn best_case(start: &Game, depth: usize) -> Vec<Cell> {
    let (mut paths, mut total) = ([1_u64; 2], 1_u64);
    for ply in 0..depth.min(start.empty_cells()) {
        let width = start.legal_moves().len() - if start.rules().gravity() { 0 } else { ply };
        paths[ply % 2] = paths[ply % 2].saturating_mul(width as u64);
        total = total.saturating_add(paths[0]).saturating_add(paths[1] - 1);
    }
    let leaves = paths[0].saturating_add(paths[1] - 1);
    row![BEST_CASE, total, depth, leaves]
}
