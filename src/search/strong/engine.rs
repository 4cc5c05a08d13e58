//! Chooses a move within a budget: the search ranks moves, and the solver verifies them if it can.

use std::time::{Duration, Instant};

use super::evaluation::{is_proven, to_value};
use super::general::GeneralEngine;
use super::position::{CellIndex, StrongPosition};
use super::root::{RootMove, StrongRoot};
use super::search::StrongSearch;
use crate::base::dice::Dice;
use crate::base::sort::SharedSort;
use crate::base::system::Stop;
use crate::board::{Game, Move, Rules};
use crate::search::alphabeta::Value;
use crate::search::budget::Budget;
use crate::search::solver::{LimitedSolver, Solution, Solver, SolverLimits, book_key};

/// Budget divisors: a step with divisor n may use 1/n of the move's budget.
pub const ALL: u32 = 1;
const FIRST_SEARCH: u32 = 4;
const LATER_SEARCH: u32 = 20;
const QUICK_WIN_TEST: u32 = 4;
const QUICK_MOVE_TESTS: u32 = 10;

/// An unsolved move whose search score is above this is preferred to a proven draw.
const MIN_SCORE_OVER_DRAW: i32 = 500;

/// The most nodes by which the search, and the solver, can exceed a node limit.
const OVERSHOOT: u64 = 2;
const SOLVER_OVERSHOOT: u64 = 64;

/// The nodes and time for one move, shared by search and solver. Either limit ends the move.
pub struct MoveBudget<'a> {
    nodes: u64,
    time: Option<Duration>,
    started: Instant,
    stop: &'a Stop,
    pub spent: u64,
}

impl<'a> MoveBudget<'a> {
    pub fn new(nodes: Option<u64>, ms: Option<u64>, stop: &'a Stop) -> Self {
        let (nodes, time) = (nodes.unwrap_or(u64::MAX), ms.map(Duration::from_millis));
        Self { nodes, time, started: Instant::now(), stop, spent: 0 }
    }

    /// The nodes and deadline for 1/`parts` of the budget, or for what is left if that is less.
    pub fn part(&self, parts: u32) -> (u64, Option<Instant>) {
        let nodes = (self.nodes / u64::from(parts)).min(self.nodes.saturating_sub(self.spent));
        (nodes, self.time.map(|time| (Instant::now() + time / parts).min(self.started + time)))
    }

    pub fn for_search(&self, parts: u32) -> Budget<'a> {
        let (nodes, deadline) = self.part(parts);
        Budget::new(nodes, OVERSHOOT, deadline, self.stop)
    }

    /// The solver's limits for 1/`parts` of the budget; `None` if that is too little to start.
    pub fn for_solver(&self, parts: u32) -> Option<SolverLimits<'a>> {
        let (nodes, deadline) = self.part(parts);
        let nodes = Some(nodes.checked_sub(SOLVER_OVERSHOOT)?);
        Some(SolverLimits { nodes, deadline, stop: Some(self.stop), ..SolverLimits::default() })
    }
}

/// The board and the expected nodes per move, which set the engine's size.
#[derive(Clone, Copy)]
pub struct StrongSettings {
    pub rules: Rules,
    pub nodes: u64,
}

impl StrongSettings {
    pub fn new_engine(self, stop: &Stop) -> Box<dyn StrongPlayer> {
        if !StrongPosition::supports(self.rules) {
            return Box::new(GeneralEngine::new(self, stop));
        }
        let searcher = StrongSearch::new(self.rules, self.table_bytes());
        Box::new(StrongEngine { settings: self, searcher, solver: LazySolver::new(self) })
    }

    /// The size in bytes of each of the two transposition tables, the search's and the solver's.
    pub fn table_bytes(self) -> u64 {
        let positions = 3_u64.saturating_pow(self.rules.cells() as u32);
        (self.nodes.min(positions) * 8).clamp(1 << 12, 1 << 27).next_power_of_two()
    }

    /// Whether the solver has a fair chance of solving `game` within the budget.
    fn uses_solver(self, game: &Game) -> bool {
        let doublings = self.nodes.max(1).ilog2() as usize;
        let reach = if self.rules.gravity() { 2 * doublings } else { doublings + 6 };
        game.empty_cells() <= reach || self.rules == Rules::CONNECT_FOUR
    }
}

/// The solver, built when a game first needs it.
pub struct LazySolver {
    settings: StrongSettings,
    solver: Option<Solver>,
}

impl LazySolver {
    pub fn new(settings: StrongSettings) -> Self {
        Self { settings, solver: None }
    }

    pub fn forget(&mut self) {
        self.solver = None;
    }

    /// Answers `question` within 1/`parts` of the budget, or gives up.
    pub fn ask<T>(
        &mut self,
        budget: &mut MoveBudget,
        parts: u32,
        question: impl FnOnce(&mut LimitedSolver) -> Option<T>,
    ) -> Option<T> {
        let limits = budget.for_solver(parts)?;
        // Panic on failure: playing on without a solver would change the moves for a given seed.
        let new = || {
            Solver::with_table(self.settings.rules, self.settings.table_bytes())
                .expect("the agent's memory was checked before it was built")
        };
        let mut solver = self.solver.get_or_insert_with(new).with_limits(limits);
        let answer = question(&mut solver);
        budget.spent += solver.nodes();
        answer
    }
}

pub struct StrongResult {
    pub moves: Vec<(Move, Value)>,
    pub depth: usize,
}

/// An engine behind `strong`. The games that it is given must not be over.
pub trait StrongPlayer: Send {
    /// Clears the tables. They affect the moves, and a game must not depend on the one before.
    fn forget(&mut self);

    /// Chooses one move.
    fn best_move(&mut self, game: &Game, budget: &mut MoveBudget, dice: &mut Dice) -> StrongResult;

    /// Values every move, in reading order.
    fn all_moves(&mut self, game: &Game, budget: &mut MoveBudget, dice: &mut Dice) -> StrongResult;
}

struct StrongEngine {
    settings: StrongSettings,
    searcher: StrongSearch,
    solver: LazySolver,
}

impl StrongPlayer for StrongEngine {
    fn forget(&mut self) {
        self.searcher.table.clear();
        self.solver.forget();
    }

    fn best_move(&mut self, game: &Game, budget: &mut MoveBudget, dice: &mut Dice) -> StrongResult {
        if let Some(cell) = winning_move(game).filter(|_| !game.can_win()) {
            return StrongResult { moves: vec![(cell, Value::EventualWin)], depth: 0 };
        }
        let mut root = StrongRoot::new(&mut self.searcher, game, dice);
        let uses_solver = self.settings.uses_solver(game);
        self.deepen(&mut root, budget, if uses_solver { FIRST_SEARCH } else { ALL });
        let depth = root.depth as usize;
        let (cell, value) =
            if uses_solver { self.verify(game, root, budget) } else { root.moves[0].valued() };
        StrongResult { moves: vec![(Move::of_index(cell, game.rules()), value)], depth }
    }

    fn all_moves(&mut self, game: &Game, budget: &mut MoveBudget, dice: &mut Dice) -> StrongResult {
        let mut root = StrongRoot::new(&mut self.searcher, game, dice);
        let uses_solver = self.settings.uses_solver(game);
        let mut part = budget.for_search(if uses_solver { FIRST_SEARCH } else { ALL });
        root.value_each(&mut self.searcher, &mut part);
        budget.spent += part.nodes;
        let mut valued = |(cell, value)| {
            let cell = Move::of_index(cell, game.rules());
            let solve = || self.solver.ask(budget, ALL, |solver| solver.score(&game.after(cell)));
            let score = uses_solver.then(solve).flatten();
            (cell, score.map_or(value, |score| Solution::new(game, -score).value()))
        };
        let mut moves: Vec<_> = root.moves.iter().map(|listed| valued(listed.valued())).collect();
        moves.shared_sort_by_key(|(cell, _)| cell.reading_key(game.rules()));
        StrongResult { moves, depth: root.depth as usize }
    }
}

impl StrongEngine {
    fn deepen(&mut self, root: &mut StrongRoot, budget: &mut MoveBudget, parts: u32) {
        let mut part = budget.for_search(parts);
        root.deepen(&mut self.searcher, &mut part);
        budget.spent += part.nodes;
    }

    /// Checks the search's preferred moves with the solver, and returns the move to play.
    fn verify(
        &mut self,
        game: &Game,
        root: StrongRoot,
        budget: &mut MoveBudget,
    ) -> (CellIndex, Value) {
        let preferred: Vec<_> = root.moves.iter().map(|listed| listed.cell).collect();
        let (cell, value) = self.settle_result(game, root, budget);
        if !matches!(value, Value::EventualWin | Value::EventualLoss) {
            return (cell, value);
        }
        // The rest of the budget goes to finding a faster win or a slower loss.
        let exact = self.solver.ask(budget, ALL, |solver| solver.best_moves(game)).and_then(
            |(score, best)| {
                let is_best =
                    |&cell: &CellIndex| best.contains(&Move::of_index(cell, game.rules()));
                Some((preferred.into_iter().find(is_best)?, Solution::new(game, score).value()))
            },
        );
        exact.unwrap_or((cell, value))
    }

    /// Solves the moves one by one, best first, for a win, draw or loss. That costs far less than
    /// solving the position, and a partial answer still helps.
    fn settle_result(
        &mut self,
        game: &Game,
        mut root: StrongRoot,
        budget: &mut MoveBudget,
    ) -> (CellIndex, Value) {
        let first = root.moves[0];
        if first.score.is_some_and(is_proven) {
            return first.valued();
        }
        // The result is discarded: a win found here stays in the table, where the loop finds it.
        self.solver.ask(budget, QUICK_WIN_TEST, |solver| solver.score_within(game, 0, 1));
        let mut draw = None;
        // A cheap pass finds results in the book or table; the second may use the whole budget.
        for parts in [QUICK_MOVE_TESTS * root.moves.len() as u32, ALL] {
            let mut at = 0;
            while let Some(listed) = root.moves.get(at).copied() {
                let after = game.after(Move::of_index(listed.cell, game.rules()));
                // Once a draw is proven, narrow the window to test only for a win.
                let worst = i32::from(draw.is_none());
                match self
                    .solver
                    .ask(budget, parts, |solver| solver.score_within(&after, -1, worst))
                {
                    None if parts == ALL => break,
                    None => at += 1,
                    Some(..0) => return (listed.cell, Value::EventualWin),
                    Some(reply) => {
                        draw = draw.or((reply == 0).then_some(listed.cell));
                        root.moves.remove(at);
                        if at == 0 && parts == ALL && root.moves.len() > 1 {
                            root.depth = 0;
                            self.deepen(&mut root, budget, LATER_SEARCH);
                        }
                    }
                }
            }
            if parts != ALL && root.moves.len() > 1 && root.moves[0].cell != first.cell {
                root.depth = 0;
                self.deepen(&mut root, budget, LATER_SEARCH);
            }
        }
        let unsolved = root.moves.first();
        match (draw, unsolved) {
            (Some(_), Some(unsolved))
                if unsolved.score.is_some_and(|it| it > MIN_SCORE_OVER_DRAW) =>
            {
                unsolved.valued()
            }
            // This move draws, but an unsolved one may win, so the value is not proven.
            (Some(draw), Some(_)) => (draw, Value::Estimate(0.0)),
            (Some(draw), None) => (draw, Value::Draw(game.empty_cells())),
            (None, Some(unsolved)) => unsolved.valued(),
            (None, None) => (first.cell, Value::EventualLoss),
        }
    }
}

impl RootMove {
    fn valued(&self) -> (CellIndex, Value) {
        (self.cell, self.score.map_or(Value::Unknown, to_value))
    }
}

/// One record of the repertoire: lines by which X wins Connect Four against every defence.
///
/// The solver's book scores any early position. The repertoire follows only X's chosen lines, and
/// so can go on until the solver finds the win quickly. `repertoire.bin` is a sorted list of 7-byte
/// big-endian keys, each of a position in which X has just moved and wins.
type RepertoireRecord = [u8; 7];

pub fn record(game: &Game) -> RepertoireRecord {
    let [_, record @ ..] = book_key(game).to_be_bytes();
    record
}

pub fn first_move_into(game: &Game, is_listed: impl Fn(&RepertoireRecord) -> bool) -> Option<Move> {
    game.moves_in_reading_order().into_iter().find(|&cell| is_listed(&record(&game.after(cell))))
}

/// X's winning move from the stored Connect Four repertoire, if it covers this position.
pub fn winning_move(game: &Game) -> Option<Move> {
    let records: &[RepertoireRecord] = include_bytes!("repertoire.bin").as_chunks().0;
    if game.rules() != Rules::CONNECT_FOUR {
        return None;
    }
    first_move_into(game, |record| records.binary_search(record).is_ok())
}
