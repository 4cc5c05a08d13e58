//! Works out the repertoire with the solver.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::board::{Game, Move, Rules};
use crate::search::solver::{Solver, SolverLimits};
use crate::search::strong::engine::record;

/// A line ends where a solver that knows nothing yet proves the win in so many nodes.
const GLANCE_NODES: u64 = 10_000;

/// A record stands for a position and its mirror image, which may cost the solver more.
fn wins_at_a_glance(game: &Game) -> Result<bool> {
    let (rules, mut mirrored) = (game.rules(), Game::new(game.rules()));
    for cell in game.moves() {
        mirrored.play(Move::at(rules.columns() - 1 - cell.column(), cell.row()))?;
    }
    let wins = |game| {
        let mut solver = Solver::with_table(rules, 16 * GLANCE_NODES)?;
        // The book would answer at once, but not for the positions that follow.
        solver.use_book = false;
        Ok(wins_within(&solver, game, 0, GLANCE_NODES))
    };
    Ok(wins(game)? && wins(&mirrored)?)
}

/// `floor` is 0 to ask whether the side to move wins, and -1 whether the other side does.
fn wins_within(solver: &Solver, game: &Game, floor: i32, nodes: u64) -> bool {
    let mut solver = solver.inquire(SolverLimits { nodes: Some(nodes), ..SolverLimits::default() });
    solver.score_within(game, floor, floor + 1).is_some_and(|score| score != 0)
}

/// The bytes of `repertoire.bin`.
#[cfg(feature = "strong-data")]
pub fn build() -> Result<Vec<u8>> {
    let solver = Solver::new(Rules::CONNECT_FOUR)?;
    let (mut records, mut waiting) = (BTreeSet::new(), vec![Game::new(Rules::CONNECT_FOUR)]);
    while let Some(game) = waiting.pop() {
        let is_covered = crate::search::strong::engine::first_move_into(&game, |record| {
            records.contains(record)
        })
        .is_some();
        if is_covered || wins_at_a_glance(&game)? {
            continue;
        }
        let after = game.after(easiest_win(&solver, &game));
        records.insert(record(&after));
        waiting.extend(after.legal_moves().iter().map(|&cell| after.after(cell)));
    }
    Ok(records.into_iter().flatten().collect())
}

/// In a position that is won. The smaller the proof, the fewer lines follow from it.
#[cfg(feature = "strong-data")]
fn easiest_win(solver: &Solver, game: &Game) -> Move {
    let wins = |nodes: u64| {
        let mut moves = game.moves_in_reading_order().into_iter();
        moves.find(|&cell| wins_within(solver, &game.after(cell), -1, nodes))
    };
    (6..64).find_map(|doublings| wins(1 << doublings)).expect("the position is won")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::strong::engine::winning_move;

    /// So X wins whatever O does, and the file needs no trust.
    #[test]
    #[ignore = "slow"]
    fn every_line_ends_in_a_win_that_the_solver_sees_at_a_glance() {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![Game::new(Rules::CONNECT_FOUR)]);
        while let Some(game) = waiting.pop() {
            let Some(cell) = winning_move(&game) else {
                assert!(game.outcome().is_none() && wins_at_a_glance(&game).unwrap(), "{game:?}");
                continue;
            };
            let after = game.after(cell);
            if seen.insert(record(&after)) {
                waiting.extend(after.legal_moves().iter().map(|&cell| after.after(cell)));
            }
        }
    }
}
