//! Plans a move: the search proposes, and the solver checks where it can.

use super::budget::MoveBudget;
use super::evaluation::{is_proven, to_value};
use super::position::CellShapes;
use super::root::{RootMove, StrongRoot};
use super::search::StrongSearch;
use crate::base::dice::Dice;
use crate::board::{Game, Move, Rules};
use crate::search::alphabeta::Value;
use crate::search::solver::{LimitedSolver, Solution, Solver, book_key};

/// Each is the number of parts into which a move's budget is cut for that step.
const ALL: u32 = 1;
const FIRST_SEARCH: u32 = 4;
const LATER_SEARCH: u32 = 20;
const GLANCE_FOR_A_WIN: u32 = 4;
const GLANCE_AT_ALL_MOVES: u32 = 10;

/// A move that the search expects this much of is preferred to a proven draw.
const WORTH_A_RISK: i32 = 500;

/// The size of an engine, from the nodes that it can expect to have for a move.
#[derive(Clone, Copy)]
pub struct StrongSettings {
    pub rules: Rules,
    pub nodes: u64,
}

impl StrongSettings {
    /// Of the search's table, and also of the solver's.
    pub fn table_bytes(self) -> u64 {
        let positions = 3_u64.saturating_pow(self.rules.cells() as u32);
        (self.nodes.min(positions) * 8).clamp(1 << 12, 1 << 27).next_power_of_two()
    }

    /// Whether the solver stands a fair chance.
    fn asks_solver(self, game: &Game) -> bool {
        let doublings = self.nodes.max(1).ilog2() as usize;
        let reach = if self.rules.gravity() { 2 * doublings } else { doublings + 6 };
        game.empty_cells() <= reach || self.rules == Rules::CONNECT_FOUR
    }
}

pub struct StrongEngine {
    settings: StrongSettings,
    searcher: StrongSearch,
    /// Made when a game first needs it.
    solver: Option<Solver>,
}

pub struct Found {
    pub moves: Vec<(Move, Value)>,
    pub depth: usize,
}

impl StrongEngine {
    pub fn new(settings: StrongSettings) -> Self {
        let searcher = StrongSearch::new(settings.rules, settings.table_bytes());
        Self { settings, searcher, solver: None }
    }

    /// What it remembers changes its moves, so a game must not depend on the one before.
    pub fn forget(&mut self) {
        self.searcher.table.clear();
        self.solver = None;
    }

    /// One move, in a game that is not over.
    pub fn best_move(&mut self, game: &Game, purse: &mut MoveBudget, dice: &mut Dice) -> Found {
        if let Some(cell) = winning_move(game).filter(|_| !game.can_win()) {
            return Found { moves: vec![(cell, Value::EventualWin)], depth: 0 };
        }
        let mut root = StrongRoot::new(&mut self.searcher, game, dice);
        let asks_solver = self.settings.asks_solver(game);
        self.deepen(&mut root, purse, if asks_solver { FIRST_SEARCH } else { ALL });
        let depth = root.depth as usize;
        let (cell, value) =
            if asks_solver { self.check(game, root, purse) } else { root.moves[0].valued() };
        Found { moves: vec![(Move::of_index(cell, game.rules()), value)], depth }
    }

    /// Every move, in reading order.
    pub fn all_moves(&mut self, game: &Game, purse: &mut MoveBudget, dice: &mut Dice) -> Found {
        let mut root = StrongRoot::new(&mut self.searcher, game, dice);
        let asks_solver = self.settings.asks_solver(game);
        let mut budget = purse.for_search(if asks_solver { FIRST_SEARCH } else { ALL });
        root.value_each(&mut self.searcher, &mut budget);
        purse.spent += budget.nodes;
        let mut valued = |(cell, value)| {
            let cell = Move::of_index(cell, game.rules());
            let solve = || self.ask(purse, ALL, |solver| solver.score(&game.after(cell)));
            let score = asks_solver.then(solve).flatten();
            (cell, score.map_or(value, |score| Solution::new(game, -score).value()))
        };
        let mut moves: Vec<_> = root.moves.iter().map(|listed| valued(listed.valued())).collect();
        moves.sort_by_key(|(cell, _)| cell.reading_key(game.rules()));
        Found { moves, depth: root.depth as usize }
    }

    fn deepen(&mut self, root: &mut StrongRoot, purse: &mut MoveBudget, parts: u32) {
        let mut budget = purse.for_search(parts);
        root.deepen(&mut self.searcher, &mut budget);
        purse.spent += budget.nodes;
    }

    fn ask<T>(
        &mut self,
        purse: &mut MoveBudget,
        parts: u32,
        question: impl FnOnce(&mut LimitedSolver) -> Option<T>,
    ) -> Option<T> {
        let limits = purse.for_solver(parts)?;
        // To play on without it would give other moves for the same seed.
        let new = || {
            Solver::with_table(self.settings.rules, self.settings.table_bytes())
                .expect("the agent's memory was checked before it was built")
        };
        let mut solver = self.solver.get_or_insert_with(new).inquire(limits);
        let answer = question(&mut solver);
        purse.spent += solver.nodes();
        answer
    }

    /// The move to play, once the solver has said what it can of those that the search prefers.
    fn check(
        &mut self,
        game: &Game,
        root: StrongRoot,
        purse: &mut MoveBudget,
    ) -> (CellShapes, Value) {
        let preferred: Vec<_> = root.moves.iter().map(|listed| listed.cell).collect();
        let (cell, value) = self.settle_result(game, root, purse);
        if !matches!(value, Value::EventualWin | Value::EventualLoss) {
            return (cell, value);
        }
        // What is left goes to winning sooner, or losing later.
        let exact =
            self.ask(purse, ALL, |solver| solver.best_moves(game)).and_then(|(score, best)| {
                let is_best =
                    |&cell: &CellShapes| best.contains(&Move::of_index(cell, game.rules()));
                Some((preferred.into_iter().find(is_best)?, Solution::new(game, score).value()))
            });
        exact.unwrap_or((cell, value))
    }

    /// Solving one good move costs far less than solving the position, and a partial answer helps.
    fn settle_result(
        &mut self,
        game: &Game,
        mut root: StrongRoot,
        purse: &mut MoveBudget,
    ) -> (CellShapes, Value) {
        let first = root.moves[0];
        if first.score.is_some_and(is_proven) {
            return first.valued();
        }
        // If this finds a win, the table then shows the move.
        self.ask(purse, GLANCE_FOR_A_WIN, |solver| solver.score_within(game, 0, 1));
        let mut draw = None;
        // A glance finds what the book or the table holds, and then each move gets all that is left.
        for parts in [GLANCE_AT_ALL_MOVES * root.moves.len() as u32, ALL] {
            let mut at = 0;
            while let Some(listed) = root.moves.get(at).copied() {
                let after = game.after(Move::of_index(listed.cell, game.rules()));
                // With a draw in hand, only a win is of interest.
                let worst = i32::from(draw.is_none());
                match self.ask(purse, parts, |solver| solver.score_within(&after, -1, worst)) {
                    None if parts == ALL => break,
                    None => at += 1,
                    Some(..0) => return (listed.cell, Value::EventualWin),
                    Some(reply) => {
                        draw = draw.or((reply == 0).then_some(listed.cell));
                        root.moves.remove(at);
                        if at == 0 && parts == ALL && root.moves.len() > 1 {
                            root.depth = 0;
                            self.deepen(&mut root, purse, LATER_SEARCH);
                        }
                    }
                }
            }
            if parts != ALL && root.moves.len() > 1 && root.moves[0].cell != first.cell {
                root.depth = 0;
                self.deepen(&mut root, purse, LATER_SEARCH);
            }
        }
        let hope = root.moves.first();
        match (draw, hope) {
            (Some(_), Some(hope)) if hope.score.is_some_and(|it| it > WORTH_A_RISK) => {
                hope.valued()
            }
            // The move draws, but the position may hold more.
            (Some(draw), Some(_)) => (draw, Value::Estimate(0.0)),
            (Some(draw), None) => (draw, Value::Draw(game.empty_cells())),
            (None, Some(hope)) => hope.valued(),
            (None, None) => (first.cell, Value::EventualLoss),
        }
    }
}

impl RootMove {
    fn valued(&self) -> (CellShapes, Value) {
        (self.cell, self.score.map_or(Value::Unknown, to_value))
    }
}

// A way for X to win Connect Four against every defence, as far as the solver needs one.
//
// The solver's book holds scores for any early position. This follows X's chosen lines alone, and so
// can go on until a glance is enough for the solver. `repertoire.bin` is a sorted list of 7-byte
// big-endian keys, each of a position in which X has just moved and wins.

type RepertoireRecord = [u8; 7];

pub fn record(game: &Game) -> RepertoireRecord {
    let [_, record @ ..] = book_key(game).to_be_bytes();
    record
}

pub fn first_move_into(game: &Game, is_listed: impl Fn(&RepertoireRecord) -> bool) -> Option<Move> {
    game.moves_in_reading_order().into_iter().find(|&cell| is_listed(&record(&game.after(cell))))
}

/// A move that wins, if the repertoire has one.
pub fn winning_move(game: &Game) -> Option<Move> {
    let records: &[RepertoireRecord] = include_bytes!("repertoire.bin").as_chunks().0;
    if game.rules() != Rules::CONNECT_FOUR {
        return None;
    }
    first_move_into(game, |record| records.binary_search(record).is_ok())
}
