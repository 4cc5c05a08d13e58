//! `strong` under the rules that its own search does not know: iterative deepening of `ab`, and the
//! solver near the end.

use std::sync::Arc;

use super::engine::{ALL, LazySolver, MoveBudget, StrongPlayer, StrongResult, StrongSettings};
use crate::base::cpu::Cpu;
use crate::base::dice::Dice;
use crate::base::sort::SharedSort;
use crate::base::system::Stop;
use crate::board::{Game, Move};
use crate::eval::{DEFAULT_EVALUATION, Formula, PreparedEvaluation};
use crate::search::alphabeta::{
    Scope, Search, SearchRequest, SearchSettings, Switches, Value, new_search,
};
use crate::search::solver::Solution;

/// The search's divisor of the budget when the solver gets the rest.
const BEFORE_SOLVER: u32 = 2;
/// The e(p) that is reported as a half, since the values of `strong` lie between -1 and 1.
const HALF_VALUE: f64 = 200.0;

pub struct GeneralEngine {
    settings: StrongSettings,
    search: Box<dyn Search>,
    solver: LazySolver,
}

impl GeneralEngine {
    pub fn new(settings: StrongSettings, stop: &Stop) -> Self {
        let formula = Formula::parse(DEFAULT_EVALUATION, settings.rules).expect("it is built in");
        let search_settings = SearchSettings {
            rules: settings.rules,
            switches: Switches::DEFAULT,
            evaluation: PreparedEvaluation::Formula(Arc::new(formula)),
            table_bytes: settings.table_bytes(),
            near: 0,
            has_node_budget: true,
        };
        let search = new_search(&search_settings, Cpu::detect(), stop);
        Self { settings, search, solver: LazySolver::new(settings) }
    }

    /// Whether the solver has a fair chance of solving `game` within the budget.
    fn uses_solver(&self, game: &Game) -> bool {
        let doublings = self.settings.nodes.max(1).ilog2() as usize;
        game.empty_cells() <= if game.rules().gravity() { 3 * doublings / 2 } else { doublings + 2 }
    }

    /// The moves in `scope` by the deepest search that finishes. Depth 1 always does.
    fn deepen(&mut self, game: &Game, scope: Scope, budget: &mut MoveBudget) -> StrongResult {
        let (nodes, deadline) =
            budget.part(if self.uses_solver(game) { BEFORE_SOLVER } else { ALL });
        let (mut found, mut spent) = (StrongResult { moves: Vec::new(), depth: 0 }, 0);
        self.search.forget();
        for depth in 1..=game.empty_cells() {
            let (node_limit, deadline) =
                if depth == 1 { (u64::MAX, None) } else { (nodes - spent, deadline) };
            let me = game.to_move();
            let request = SearchRequest { me, depth, scope, node_limit, deadline, recorder: None };
            let cost = self.search.search(game, request, &mut found.moves);
            spent += cost.nodes;
            found.depth += usize::from(cost.is_finished);
            let is_proven = found.moves.iter().all(|(_, value)| value.outcome().is_some());
            if !cost.is_finished || is_proven || spent >= nodes {
                break;
            }
        }
        budget.spent += spent;
        for (_, value) in &mut found.moves {
            if let Value::Estimate(number) = value {
                let thousandths = (1000.0 * *number / (number.abs() + HALF_VALUE)).round();
                *number = thousandths.clamp(-999.0, 999.0) / 1000.0 + 0.0;
            }
        }
        found
    }

    /// Solves the moves for a win, a draw or a loss, the search's `choice` first, and returns the
    /// move to play.
    fn verify(
        &mut self,
        game: &Game,
        choice: (Move, Value),
        budget: &mut MoveBudget,
    ) -> (Move, Value) {
        let mut moves = game.moves_in_reading_order();
        moves.shared_sort_by_key(|&cell| cell != choice.0);
        let mut draw = None;
        for cell in moves {
            // Once a draw is proven, narrow the window to test only for a win.
            let (after, worst) = (game.after(cell), i32::from(draw.is_none()));
            match self.solver.ask(budget, ALL, |solver| solver.score_within(&after, -1, worst)) {
                Some(..0) => return (cell, Value::EventualWin),
                Some(reply) => draw = draw.or((reply == 0).then_some(cell)),
                None if cell == choice.0 => return choice,
                // Every move before this one draws or loses, and an unsolved one may do better.
                None => {
                    return draw.map_or((cell, Value::Unknown), |it| (it, Value::Estimate(0.0)));
                }
            }
        }
        draw.map_or((choice.0, Value::EventualLoss), |it| (it, Value::Draw(game.empty_cells())))
    }
}

impl StrongPlayer for GeneralEngine {
    fn forget(&mut self) {
        self.solver.forget();
    }

    fn best_move(&mut self, game: &Game, budget: &mut MoveBudget, dice: &mut Dice) -> StrongResult {
        let StrongResult { moves, depth } = self.deepen(game, Scope::AllBest, budget);
        // A cancelled search finds none, and the caller discards the game.
        let any = (game.legal_moves()[0], Value::Unknown);
        let mut choice = if moves.is_empty() { any } else { dice.pick(&moves) };
        if self.uses_solver(game) && choice.1.outcome().is_none() {
            choice = self.verify(game, choice, budget);
        }
        StrongResult { moves: vec![choice], depth }
    }

    fn all_moves(&mut self, game: &Game, budget: &mut MoveBudget, _: &mut Dice) -> StrongResult {
        let (mut found, uses_solver) =
            (self.deepen(game, Scope::EveryMove, budget), self.uses_solver(game));
        for (cell, value) in &mut found.moves {
            if uses_solver && value.outcome().is_none() {
                let score = self.solver.ask(budget, ALL, |solver| solver.score(&game.after(*cell)));
                *value = score.map_or(*value, |score| Solution::new(game, -score).value());
            }
        }
        found
    }
}
