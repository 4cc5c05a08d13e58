//! What perfect play says of the positions to be graded.

use crate::board::{Game, Move, Rules};
use crate::error::{Error, Result};
use crate::input::Position;
use crate::solver::{LimitedSolver, Limits, Solver, check_reach};
use crate::system::{Context, Meter, Stop};

/// Results are 1, 0 and -1 for a win, a draw and a loss of the side that is to move.
#[derive(Clone, Debug)]
pub struct Answer {
    pub result: i32,
    /// The moves of best score, in reading order.
    pub best: Vec<Move>,
    /// The moves that give up the result, each with the result that it leaves.
    pub errors: Vec<(Move, i32)>,
}

impl Answer {
    fn new(game: &Game, limited: &mut LimitedSolver) -> Option<Self> {
        let (score, best) = limited.best_moves(game)?;
        let (result, mut errors) = (score.signum(), Vec::new());
        for cell in game.moves_in_reading_order().into_iter().filter(|cell| !best.contains(cell)) {
            // Short of the best, anything but a win can only become a loss.
            let left = if result > 0 { -limited.result(&game.after(cell))? } else { -1 };
            errors.extend((left < result).then_some((cell, left)));
        }
        Some(Self { result, best, errors })
    }

    pub fn result_after(&self, cell: Move) -> i32 {
        self.errors.iter().find(|error| error.0 == cell).map_or(self.result, |error| error.1)
    }
}

/// For a result or a score.
pub fn result_word(result: i32) -> &'static str {
    ["loss", "draw", "win"][(result.signum() + 1) as usize]
}

/// The most that the solver is asked about, on a board that it cannot play from the first move.
pub fn most_empty_cells(rules: Rules) -> usize {
    if rules.gravity() { 40 } else { 25 }
}

/// Refuses a position whose solving might never end: an early one on a board out of reach.
pub fn check_solvable(rules: Rules, empty_cells: usize) -> Result<()> {
    let limit = most_empty_cells(rules);
    if empty_cells <= limit || check_reach(rules).is_ok() {
        return Ok(());
    }
    let cause = format!("{empty_cells} empty cells on {rules} are too many to solve");
    Err(Error::input(cause).fix(format!(
        "grade positions with {} stones or more, or match the agents with `ttt-lab tournament`",
        rules.cells() - limit
    )))
}

/// The worth of every move in positions that are not over.
pub fn solve_moves(
    solver: &Solver,
    positions: &[Position],
    meter: &Meter,
    context: &Context,
) -> Result<Vec<Answer>> {
    solve_each(solver, positions, meter, context, Answer::new)
}

/// The results alone, which is far quicker.
pub fn solve_results(
    solver: &Solver,
    positions: &[Position],
    meter: &Meter,
    context: &Context,
) -> Result<Vec<i32>> {
    solve_each(solver, positions, meter, context, |game, limited| limited.result(game))
}

fn solve_each<T: Send>(
    solver: &Solver,
    positions: &[Position],
    meter: &Meter,
    context: &Context,
    ask: fn(&Game, &mut LimitedSolver) -> Option<T>,
) -> Result<Vec<T>> {
    let mut answers = Vec::new();
    let worker = |stop: Stop| {
        move |position: &Position| {
            stop.check()?;
            let answer = ask(
                &position.game,
                &mut solver.inquire(Limits { stop: Some(&stop), ..Limits::default() }),
            );
            meter.add(1);
            answer.ok_or_else(|| Error::interrupted("interrupted"))
        }
    };
    context.map_in_order(positions.iter(), worker, |answer| {
        answers.push(answer);
        Ok(())
    })?;
    Ok(answers)
}
