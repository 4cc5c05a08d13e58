//! The reference answers for grading, from the solver or, beyond its reach, a judge agent.

use super::batch::PositionBatch;
use crate::agent::Choice;
use crate::base::error::{Error, Result};
use crate::board::{Game, Move, Rules, moves_text};
use crate::commands::request::judge::{Judge, ThreadJudge};
use crate::search::Value;
use crate::search::solver::{LimitedSolver, Solver, SolverLimits, comparable_empty_cells};

/// The moves that an agent may play, in reading order, each with its probability. A forfeit has none.
pub type MoveChances = Vec<(Move, f64)>;

/// The correct answer in one position. Results are 1, 0 and -1 for a win, a draw and a loss of the
/// side to move.
#[derive(Clone, Debug, Default)]
pub struct SolvedPosition {
    pub result: i32,
    /// The moves of best score, in reading order. A weak answer has none.
    pub best: Vec<Move>,
    /// The moves that give up the result, each with the result that it leaves.
    errors: Vec<(Move, i32)>,
    /// The moves that a weak answer has solved so far. `errors` covers no others.
    solved_moves: Vec<Move>,
    /// Whether the answer comes from a judge, for whom a result of 0 may also mean undecided.
    pub is_estimate: bool,
}

impl SolvedPosition {
    fn solved(game: &Game, limited: &mut LimitedSolver) -> Option<Self> {
        let (score, best) = limited.best_moves(game)?;
        let (result, mut errors) = (score.signum(), Vec::new());
        for cell in game.moves_in_reading_order().into_iter().filter(|cell| !best.contains(cell)) {
            // A move that gives up a draw must lose, so only moves from a won position need another
            // search.
            let left = if result > 0 { -limited.result(&game.after(cell))? } else { -1 };
            errors.extend((left < result).then_some((cell, left)));
        }
        Some(Self { result, best, errors, ..Self::default() })
    }

    /// Solves for the result alone, of the position and of the moves `played`. `known` is the
    /// position's weak answer so far.
    fn weakly_solved(
        game: &Game,
        played: &[(Move, f64)],
        known: Option<&Self>,
        limited: &mut LimitedSolver,
    ) -> Option<Self> {
        // No move is worth more than its position.
        let mut answer = known.cloned().unwrap_or(Self { result: 1, ..Self::default() });
        let mut least = -1;
        for &(cell, _) in played {
            if !answer.solved_moves.contains(&cell) {
                let left = -limited.score_within(&game.after(cell), -answer.result, 1)?;
                least = least.max(left);
                answer.errors.push((cell, left));
                answer.solved_moves.push(cell);
            }
        }
        // The moves go first, since one that wins leaves nothing to search in the position.
        if known.is_none() {
            answer.result = limited.score_within(game, least, 1)?;
        }
        answer.errors.retain(|&(_, left)| left < answer.result);
        Some(answer)
    }

    /// Builds the answer from the moves that a judge agent `valued`. A move that it did not value
    /// gets the worst of their results, or a loss if it loses at once or to the next move.
    fn judged(game: &Game, valued: &[Choice]) -> Self {
        let standing = |choice: &Choice| choice.foreseen_result().unwrap_or(0);
        let rank = |choice: &Choice| (standing(choice), move_rank(choice));
        let top = valued
            .iter()
            .map(rank)
            .fold((-1, f64::NEG_INFINITY), |top, rank| if rank > top { rank } else { top });
        let worst = valued.iter().map(standing).min().unwrap_or(0);
        let (mut best, mut errors) = (Vec::new(), Vec::new());
        for cell in game.moves_in_reading_order() {
            let choice = valued.iter().find(|choice| choice.cell() == Some(cell));
            let unvalued = || if loses_at_once(game, cell) { -1 } else { worst };
            let left = choice.map_or_else(unvalued, standing);
            best.extend((choice.map(rank) == Some(top)).then_some(cell));
            errors.extend((left < top.0).then_some((cell, left)));
        }
        Self { result: top.0, best, errors, solved_moves: Vec::new(), is_estimate: true }
    }

    /// Whether some move gives up the result. A weak answer may not know of one.
    pub fn is_decisive(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The chance that one of `moves` has the best score; `None` for a weak answer.
    pub fn best_chance(&self, moves: &[(Move, f64)]) -> Option<f64> {
        (!self.best.is_empty()).then(|| chance_of(moves, &|cell| self.best.contains(&cell)))
    }

    pub fn keep_chance(&self, moves: &[(Move, f64)]) -> f64 {
        chance_of(moves, &|cell| self.result_after(cell) == self.result)
    }

    pub fn error_chance(&self, moves: &[(Move, f64)]) -> f64 {
        chance_of(moves, &|cell| self.result_after(cell) < self.result)
    }

    pub fn best_text(&self) -> Option<String> {
        (!self.best.is_empty()).then(|| moves_text(&self.best))
    }

    pub fn basis(&self) -> &'static str {
        if self.is_estimate { "estimate" } else { "exact" }
    }

    pub fn result_after(&self, cell: Move) -> i32 {
        self.errors.iter().find(|error| error.0 == cell).map_or(self.result, |error| error.1)
    }

    /// `result` as "win", "draw" or "loss"; `None` for a judge's 0, which may mean undecided.
    pub fn word(&self, result: i32) -> Option<&'static str> {
        (result != 0 || !self.is_estimate).then(|| result_word(result))
    }
}

fn chance_of(moves: &[(Move, f64)], is_wanted: &dyn Fn(Move) -> bool) -> f64 {
    moves.iter().filter(|pair| is_wanted(pair.0)).fold(0.0, |sum, pair| sum + pair.1)
}

/// Whether playing `cell` loses the game, or lets the next move win it.
pub fn loses_at_once(game: &Game, cell: Move) -> bool {
    let next = game.after(cell);
    next.can_win() || next.result_for_mover() == Some(1)
}

/// A sort key for moves with the same result: the soonest win, highest value or latest loss.
fn move_rank(choice: &Choice) -> f64 {
    /// Larger than any unproven value that an agent gives.
    const PROVEN: f64 = 1e12;
    match choice.worth() {
        Some(Value::Win(plies)) => 2.0 * PROVEN - plies as f64,
        Some(Value::EventualWin) => PROVEN,
        Some(Value::EventualLoss) => -PROVEN,
        Some(Value::Loss(plies)) => plies as f64 - 2.0 * PROVEN,
        _ => choice.value().unwrap_or(0.0),
    }
}

/// The word for the sign of a result or a score.
pub fn result_word(result: i32) -> &'static str {
    ["loss", "draw", "win"][(result.signum() + 1) as usize]
}

/// The most empty cells in a position given to the solver, on a board that it cannot solve from the
/// start.
pub fn most_empty_cells(rules: Rules) -> usize {
    comparable_empty_cells(rules, if rules.gravity() { 40 } else { 25 })
}

type AskSolver<'a, T> = dyn Fn(usize, &Game, &mut LimitedSolver) -> Option<T> + Sync + 'a;
type AskJudge<'a, T> = dyn Fn(usize, &Game, &mut ThreadJudge) -> Result<T> + Sync + 'a;

/// Each method solves the positions, apart from those that the `judge` takes.
impl PositionBatch<'_> {
    /// Each position's best moves, and the moves that give up its result.
    pub fn solve(&self, solver: &Solver, judge: Option<&Judge>) -> Result<Vec<SolvedPosition>> {
        self.solve_or_judge(
            (solver, &|_, game, limited| SolvedPosition::solved(game, limited)),
            (judge, &|_, game, judge| Ok(SolvedPosition::judged(game, &judge.all_moves(game)?))),
        )
    }

    /// Weak answers, which have each position's result and that of the moves `played` in it. They
    /// extend the weak answers already `known`, of which there are none or one for each position.
    pub(super) fn solve_played(
        &self,
        solver: &Solver,
        judge: Option<&Judge>,
        played: &[MoveChances],
        known: &[SolvedPosition],
    ) -> Result<Vec<SolvedPosition>> {
        self.solve_or_judge(
            (solver, &|at, game, limited| {
                SolvedPosition::weakly_solved(game, &played[at], known.get(at), limited)
            }),
            (judge, &|at, game, judge| {
                let answer = match known.get(at) {
                    Some(known) => known.clone(),
                    None => SolvedPosition::judged(game, &judge.all_moves(game)?),
                };
                Ok(SolvedPosition { best: Vec::new(), ..answer })
            }),
        )
    }

    /// Each position's result alone, which is far quicker; `None` where the judge proves none.
    pub(super) fn results(
        &self,
        solver: &Solver,
        judge: Option<&Judge>,
    ) -> Result<Vec<Option<i32>>> {
        self.solve_or_judge(
            (solver, &|_, game, limited| limited.result(game).map(Some)),
            (judge, &|_, game, judge| Ok(judge.best_moves(game)?[0].foreseen_result())),
        )
    }

    /// Answers each position by `solve` or by `ask_judge`, which also get the position's index.
    fn solve_or_judge<T: Send>(
        &self,
        (solver, solve): (&Solver, &AskSolver<T>),
        (judge, ask_judge): (Option<&Judge>, &AskJudge<T>),
    ) -> Result<Vec<T>> {
        self.map(|stop| {
            let mut judge = judge.map(|judge| judge.on_thread(&stop));
            move |at| {
                let game = &self.positions[at].game;
                let limits = SolverLimits { stop: Some(&stop), ..SolverLimits::default() };
                match judge.as_mut().filter(|own| own.judge.takes(game)) {
                    Some(judge) => ask_judge(at, game, judge),
                    None => solve(at, game, &mut solver.with_limits(limits))
                        .ok_or_else(|| Error::interrupted("interrupted")),
                }
            }
        })
    }
}
