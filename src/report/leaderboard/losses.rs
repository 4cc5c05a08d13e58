//! The lost games that the report shows to each agent's author as feedback.

use std::collections::HashMap;

use crate::arena::{GameRecord, Tally};
use crate::board::{Game, Move, Outcome, Rules};
use crate::program::traceback_of;
use crate::search::solver::{Solver, SolverLimits, is_in_reach};
use crate::store::printed_by;

/// The solver's node budget for one opening, and for a whole run. An opening that exceeds it is not
/// counted as lost.
const NODES_EACH: u64 = 2_000_000;
const NODES_IN_ALL: u64 = 100_000_000;

/// One agent's first loss of each kind.
#[derive(Clone, Default)]
pub struct Losses {
    pub(super) by_forfeit: Option<GameRecord>,
    /// The first defeat from an opening that is not known to be lost.
    pub(super) on_the_board: Option<GameRecord>,
    /// How many of the agent's defeats began from an opening that perfect play would lose too.
    pub(super) from_lost_openings: u64,
    /// Python's traceback of the first forfeit.
    pub(super) traceback: Option<String>,
}

impl Losses {
    /// Records `game` among its loser's losses. `all` is indexed by agent.
    pub fn note(all: &mut [Self], game: &GameRecord, openings: Option<&mut OpeningSolver>) {
        let Outcome::Win(winner) = game.outcome() else { return };
        let loser = &mut all[game.schedule.seats(&game.facts.fixture)[winner.other() as usize]];
        let opening = &game.moves[..game.facts.opening_plies.into()];
        if game.reason().is_forfeit() {
            loser.by_forfeit.get_or_insert_with(|| game.clone());
        } else if openings.and_then(|solver| solver.outcome(opening)) == Some(game.outcome()) {
            loser.from_lost_openings += 1;
        } else {
            loser.on_the_board.get_or_insert_with(|| game.clone());
        }
    }

    /// Finds the traceback of each agent's first forfeit in what the programs `printed`.
    pub fn explain(all: &mut [Self], tally: &Tally, printed: &str) {
        for ((losses, first), name) in
            all.iter_mut().zip(&tally.first_forfeits).zip(&tally.schedule.names)
        {
            let Some(first) = first else { continue };
            losses.traceback =
                printed_by(printed, name).find_map(|text| traceback_of(&first.detail, text));
        }
    }
}

/// Knows how a run's openings end with perfect play.
pub struct OpeningSolver {
    rules: Rules,
    solver: Solver,
    outcomes: HashMap<Vec<Move>, Option<Outcome>>,
    nodes_left: u64,
}

impl OpeningSolver {
    /// Gives `None` on a board that the solver does not reach.
    pub fn new(rules: Rules) -> Option<Self> {
        let solver = is_in_reach(rules).then(|| Solver::with_table(rules, 64 << 20).ok())??;
        Some(Self { rules, solver, outcomes: HashMap::new(), nodes_left: NODES_IN_ALL })
    }

    /// An opening's outcome, if known. The empty board has none, since its bias is not luck.
    fn outcome(&mut self, opening: &[Move]) -> Option<Outcome> {
        if opening.is_empty() || self.nodes_left == 0 || self.outcomes.contains_key(opening) {
            return *self.outcomes.get(opening)?;
        }
        let game = Game::replaying(self.rules, opening);
        let mut solver = self
            .solver
            .with_limits(SolverLimits { nodes: Some(NODES_EACH), ..SolverLimits::default() });
        let outcome = solver.result(&game).map(|result| match result {
            0 => Outcome::Draw,
            1.. => Outcome::Win(game.to_move()),
            _ => Outcome::Win(game.to_move().other()),
        });
        // Charge at least 1,000 nodes an opening, which also bounds the size of the cache.
        self.nodes_left = self.nodes_left.saturating_sub(solver.nodes().max(1000));
        *self.outcomes.entry(opening.to_vec()).or_insert(outcome)
    }
}
