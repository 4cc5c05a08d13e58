//! Builds X's winning Connect Four repertoire with the solver.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::board::{Game, Move, Rules};
use crate::search::solver::{Solver, SolverLimits};
use crate::search::strong::engine::record;

/// A line ends where a solver with an empty table proves the win within this many nodes.
const QUICK_PROOF_NODES: u64 = 10_000;

/// Whether a fresh solver quickly proves a win in both `game` and its mirror image, since one
/// record stands for both and their costs can differ.
fn has_quick_win(game: &Game) -> Result<bool> {
    let (rules, mut mirrored) = (game.rules(), Game::new(game.rules()));
    for cell in game.moves() {
        mirrored.play(Move::at(rules.columns() - 1 - cell.column(), cell.row()))?;
    }
    let wins = |game| {
        let mut solver = Solver::with_table(rules, 16 * QUICK_PROOF_NODES)?;
        // Disable the book: it would prove this win at once, but lacks the positions that follow.
        solver.use_book = false;
        Ok(wins_within(&solver, game, 0, QUICK_PROOF_NODES))
    };
    Ok(wins(game)? && wins(&mirrored)?)
}

/// Whether a win is proven within `nodes`: the mover's if `floor` is 0, the other side's if -1.
fn wins_within(solver: &Solver, game: &Game, floor: i32, nodes: u64) -> bool {
    let mut solver =
        solver.with_limits(SolverLimits { nodes: Some(nodes), ..SolverLimits::default() });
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
        if is_covered || has_quick_win(&game)? {
            continue;
        }
        let after = game.after(easiest_win(&solver, &game));
        records.insert(record(&after));
        waiting.extend(after.legal_moves().iter().map(|&cell| after.after(cell)));
    }
    Ok(records.into_iter().flatten().collect())
}

/// The move that wins a won `game` with the smallest proof, which leaves fewest lines to store.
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

    /// Proves that the stored repertoire wins for X whatever O does.
    #[test]
    #[ignore = "slow"]
    fn every_line_ends_in_a_win_that_the_solver_sees_at_a_glance() {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![Game::new(Rules::CONNECT_FOUR)]);
        while let Some(game) = waiting.pop() {
            let Some(cell) = winning_move(&game) else {
                assert!(game.outcome().is_none() && has_quick_win(&game).unwrap(), "{game:?}");
                continue;
            };
            let after = game.after(cell);
            if seen.insert(record(&after)) {
                waiting.extend(after.legal_moves().iter().map(|&cell| after.after(cell)));
            }
        }
    }
}
