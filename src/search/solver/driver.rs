//! Finds exact scores by a series of null-window tests.

use std::sync::Arc;
use std::thread;
use std::time::Instant;

use super::prover::{BusyPositions, Prover, TestHints, new_prover};
use super::solution::{Solution, win_with};
use crate::base::error::{Error, Result, message, set};
use crate::base::system::{STACK_BYTES, Stop, check_memory};
use crate::board::{Game, Goal, Move, Rules};
use crate::search::budget::Budget;

pub const DEFAULT_TABLE_BYTES: u64 = 256 << 20;

/// Finds the exact value of positions, and remembers what it learns.
/// Clones share that memory, and can work on several threads at once.
///
/// ```
/// use ttt_lab::{Game, Outcome, Rules, Side, Solver};
///
/// let game = Game::from_moves(Rules::default(), "b2 b1")?;
/// let solution = Solver::new(game.rules())?.solve(&game)?;
/// assert_eq!((solution.outcome(), solution.plies()), (Outcome::Win(Side::X), 5));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver {
    rules: Rules,
    prover: Arc<dyn Prover>,
    pub(crate) use_book: bool,
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Solver").field("rules", &self.rules).finish_non_exhaustive()
    }
}

/// When the solver gives up. By default it never does.
#[derive(Clone, Copy, Default)]
pub struct SolverLimits<'a> {
    pub nodes: Option<u64>,
    pub deadline: Option<Instant>,
    pub stop: Option<&'a Stop>,
    /// A progress callback, given the score's lower and upper bound before each null-window test.
    pub watch: Option<&'a dyn Fn(i32, i32)>,
    /// Returns how many helper threads to start; called before each null-window test.
    pub helpers: Option<&'a dyn Fn() -> usize>,
}

/// A solver whose queries share one set of [`SolverLimits`], and return `None` once a limit is
/// passed. The table's contents affect the node count, but never an answer.
pub struct LimitedSolver<'a> {
    solver: &'a Solver,
    budget: Budget<'a>,
    limits: SolverLimits<'a>,
}

impl Solver {
    /// A solver with a table of up to 256 MiB, and on Connect Four the opening book.
    pub fn new(rules: Rules) -> Result<Self> {
        Self::with_table(rules, DEFAULT_TABLE_BYTES)
    }

    /// Like [`new`](Self::new), with a table of up to `bytes`.
    pub fn with_table(rules: Rules, bytes: u64) -> Result<Self> {
        check_memory(bytes, 1).map_err(|error| {
            error.fix(message!["use a smaller table, as in ", set("table", "64M")])
        })?;
        Ok(Self { rules, prover: new_prover(rules, bytes)?.into(), use_book: true })
    }

    /// Solves a position, however long that takes: on a large board, for ever.
    pub fn solve(&self, game: &Game) -> Result<Solution> {
        self.check_rules(game)?;
        let score = self.with_limits(SolverLimits::default()).score(game);
        Ok(Solution::new(game, score.ok_or_else(gave_up)?))
    }

    /// The moves that keep the score that [`solve`](Self::solve) gives, in reading order: rows
    /// from the top, or under gravity columns from the left. A finished game has none.
    ///
    /// ```
    /// use ttt_lab::{Game, Rules, Solver};
    ///
    /// let game = Game::from_moves(Rules::default(), "a1")?;
    /// assert_eq!(Solver::new(game.rules())?.best_moves(&game)?, [game.parse_move("b2")?]);
    /// # Ok::<(), ttt_lab::Error>(())
    /// ```
    pub fn best_moves(&self, game: &Game) -> Result<Vec<Move>> {
        self.check_rules(game)?;
        Ok(self.with_limits(SolverLimits::default()).best_moves(game).ok_or_else(gave_up)?.1)
    }

    fn check_rules(&self, game: &Game) -> Result<()> {
        if game.rules() == self.rules {
            return Ok(());
        }
        Err(Error::input(format!("a solver for {} was given {}", self.rules, game.rules())))
    }

    pub(crate) fn with_limits<'a>(&'a self, limits: SolverLimits<'a>) -> LimitedSolver<'a> {
        static NEVER: std::sync::LazyLock<Stop> = std::sync::LazyLock::new(Stop::default);
        let stop = limits.stop.unwrap_or(&NEVER);
        let budget = Budget::new(limits.nodes.unwrap_or(u64::MAX), 0, limits.deadline, stop);
        LimitedSolver { solver: self, budget, limits }
    }
}

fn gave_up() -> Error {
    Error::failed("the solver gave up")
}

impl LimitedSolver<'_> {
    pub fn nodes(&self) -> u64 {
        self.budget.nodes
    }

    /// The exact score for the side to move. A finished game has the score of how it ended.
    pub fn score(&mut self, game: &Game) -> Option<i32> {
        self.score_within(game, i32::MIN, i32::MAX)
    }

    /// 1, 0 or -1 for a win, a draw or a loss, which is quicker to find than the score.
    pub fn result(&mut self, game: &Game) -> Option<i32> {
        self.score_within(game, -1, 1)
    }

    /// The exact score and all the optimal moves, in reading order.
    pub fn best_moves(&mut self, game: &Game) -> Option<(i32, Vec<Move>)> {
        let score = self.score(game)?;
        Some((score, self.moves_with_score(game, score)?))
    }

    /// The optimal moves, in reading order. `score` must be the position's exact score.
    pub fn moves_with_score(&mut self, game: &Game, score: i32) -> Option<Vec<Move>> {
        let mut best = Vec::new();
        for cell in game.moves_in_reading_order() {
            if self.score_within(&game.after(cell), -score, 1 - score)? == -score {
                best.push(cell);
            }
        }
        Some(best)
    }

    /// The score, clamped to `low..=high`.
    pub fn score_within(&mut self, game: &Game, low: i32, high: i32) -> Option<i32> {
        let (cells, stones) = (game.rules().playable_cells() as i32, game.moves().len() as i32);
        let ending_in = |plies: i32| win_with(stones + plies, cells);
        let (floor, ceiling) = match (game.result_for_mover(), game.rules().goal()) {
            (Some(result), _) => (result * ending_in(0), result * ending_in(0)),
            _ if game.can_win() => (ending_in(1), ending_in(1)),
            (_, Goal::MakeLine) => (-ending_in(2), ending_in(3)),
            (_, Goal::AvoidLine) => (-ending_in(1), ending_in(2)),
            (_, Goal::MostWindows) => (-1, 1),
        };
        self.budget.nodes += u64::from(floor == ceiling);
        let (mut low, mut high) = (floor.clamp(low, high), ceiling.clamp(low, high));
        while low < high {
            if self.budget.poll() {
                return None;
            }
            self.limits.watch.inspect(|watch| watch(low, high));
            let alpha = next_test(low, high, cells - stones);
            let bound = self.test(game, alpha);
            if self.budget.ran_out {
                return None;
            }
            if bound > alpha { low = bound.min(high) } else { high = bound.max(low) }
        }
        Some(low)
    }

    /// Runs one null-window test. This thread gives the answer; helper threads only fill the table.
    fn test(&mut self, game: &Game, alpha: i32) -> i32 {
        let (prover, use_book) = (&self.solver.prover, self.solver.use_book);
        let helpers = self.limits.helpers.map_or(0, |helpers| helpers());
        if helpers == 0 {
            return prover.test(game, alpha, TestHints { use_book, busy: None }, &mut self.budget);
        }
        let (busy, done) = (BusyPositions::new(), Stop::default());
        let hints = TestHints { use_book, busy: Some(&busy) };
        let help = || {
            let mut budget = Budget::new(u64::MAX, 0, None, &done);
            prover.test(game, alpha, hints, &mut budget);
            budget.nodes
        };
        thread::scope(|scope| {
            let start =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help);
            let threads: Vec<_> = (0..helpers).flat_map(start).collect();
            let bound = prover.test(game, alpha, hints, &mut self.budget);
            done.request();
            self.budget.nodes += threads.into_iter().flat_map(|thread| thread.join()).sum::<u64>();
            bound
        })
    }
}

/// The score to test next, from `low` up to but not including `high`.
///
/// A test far from a draw is shallow and so cheap, and it finds a quick win, so one comes first
/// for each side. Deep tests then work outwards from a draw, where most hard positions lie.
fn next_test(low: i32, high: i32, empty_cells: i32) -> i32 {
    const SHALLOW_PLIES: i32 = 14;
    let shallow = (empty_cells - SHALLOW_PLIES) / 2;
    if low + high < 0 {
        -next_test(-high, -low, empty_cells) - 1
    } else if low >= shallow {
        (low + high) / 2
    } else if high > shallow {
        shallow
    } else {
        low.max(0)
    }
}

/// The node limit of the trial that decides whether a board is solvable: about a second's work.
const TRIAL_NODES: u64 = 3_000_000;

/// Whether early positions of this board solve within seconds. Every machine answers alike.
pub fn is_in_reach(rules: Rules) -> bool {
    let cells = rules.playable_cells();
    let is_small = match (rules.is_variant(), rules.gravity()) {
        (false, true) => cells <= 36 && rules.k() <= 4,
        (false, false) => cells <= 20,
        (true, true) if rules.columns() <= 7 => cells <= 25,
        (true, _) => cells <= 16,
    };
    is_small || rules == Rules::CONNECT_FOUR || passes_trial(rules)
}

/// The empty cells that take the solver about as long under `rules` as `plain` do on a plain board.
pub fn comparable_empty_cells(rules: Rules, plain: usize) -> usize {
    let fifteenths = match (rules.goal(), rules.gravity()) {
        _ if rules.plain().is_some() => 15,
        (Goal::MakeLine, false) if !rules.is_exact() => 15,
        (Goal::MakeLine, _) | (Goal::AvoidLine, true) => 12,
        (Goal::MostWindows, true) => 10,
        (Goal::AvoidLine | Goal::MostWindows, false) => 9,
    };
    // Twelve cells are quick under any rules.
    (plain * fifteenths / 15).max(plain.min(12))
}

/// Tries to solve every first move, since a large board with very short or long lines can be easy.
fn passes_trial(rules: Rules) -> bool {
    let Ok(solver) = Solver::with_table(rules, 16 << 20) else { return false };
    // A node costs more on a larger board.
    let nodes = TRIAL_NODES * 25 / rules.cells().max(25) as u64;
    let mut limited =
        solver.with_limits(SolverLimits { nodes: Some(nodes), ..SolverLimits::default() });
    let start = Game::new(rules);
    start.legal_moves().iter().all(|&cell| limited.score(&start.after(cell)).is_some())
}

pub fn check_reach(rules: Rules) -> Result<()> {
    if is_in_reach(rules) {
        return Ok(());
    }
    let reach = match rules.is_variant() {
        true => "under other rules the solver reaches 25 cells with gravity and 16 without",
        false => "the solver reaches 6x7, gravity boards up to 36 cells and free boards up to 20",
    };
    Err(Error::input(format!("{rules} is too large to play perfectly")).fix(format!(
        "{reach}\n\
         on others use `ab:nodes=1000000` or `mcts:100000`, or try `ttt-lab solve --timeout 60`"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;
    use crate::search::solver::general::GeneralProver;

    /// These positions are too early for exhaustive minimax, and early enough for the Maker-Breaker
    /// search and for both gravity tables.
    #[test]
    fn the_shortcuts_keep_the_scores_of_the_general_search() {
        let mut dice = Dice::new(1);
        for (board, empty_cells) in [
            ("4x4", 13),
            ("5x5:k=4", 13),
            ("4x6:k=4:free", 13),
            ("4x5:k=4:free:torus", 13),
            ("6x6:k=5", 13),
            ("6x7", 20),
            ("5x6:k=5:gravity", 17),
        ] {
            let rules: Rules = board.parse().unwrap();
            let prover = Arc::new(GeneralProver::<u64>::new(rules, 8 << 20));
            let general = Solver { rules, prover, use_book: false };
            let solvers = [Solver::with_table(rules, 8 << 20).unwrap(), general];
            for _ in 0..6 {
                let mut game = Game::new(rules);
                while game.empty_cells() > empty_cells && game.outcome().is_none() {
                    let mut quiet = game.legal_moves().to_vec();
                    quiet.retain(|&cell| !game.after(cell).can_win() && !game.would_win(cell));
                    game = game.after(dice.pick(if quiet.is_empty() {
                        game.legal_moves()
                    } else {
                        &quiet
                    }));
                }
                let [found, expected] = solvers.each_ref().map(|it| it.solve(&game).unwrap());
                assert_eq!(found, expected, "{game:?}");
            }
        }
    }
}
