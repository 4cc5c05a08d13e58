//! Iterative deepening over the moves of one position.

use std::cmp::Reverse;

use super::evaluation::{INFINITY, LIKELY, MAX_ESTIMATE, StrongScore, WIN, is_decisive, is_proven};
use super::position::CellIndex;
use super::search::{NodeContext, StrongSearch};
use super::shape::Threat;
use crate::base::dice::Dice;
use crate::base::sort::SharedSort;
use crate::board::{Bits, Game, MAX_BITS};
use crate::search::budget::Budget;

/// Half the width of the aspiration window around the best move's previous score.
const ASPIRATION: StrongScore = 150;

#[derive(Clone, Copy)]
pub struct RootMove {
    pub cell: CellIndex,
    /// The score from the last finished search; for all but the best move, maybe an upper bound.
    pub score: Option<StrongScore>,
    /// How far the move's ordering score is below the highest.
    deficit: i32,
}

impl RootMove {
    fn is_settled(&self) -> bool {
        self.score.is_some_and(is_proven)
    }

    /// The move's score, or a bound at or below `alpha`, the best score of the moves `tried`.
    fn search(
        self,
        searcher: &mut StrongSearch,
        at: NodeContext,
        tried: u32,
        alpha: StrongScore,
        budget: &mut Budget,
    ) -> StrongScore {
        let settled = match self.score {
            Some(last) if last == 2 - WIN => Some(last),
            _ if tried > 0 => {
                let reduction = searcher.selectivity.reduction(at.depth, tried, self.deficit, true);
                Some(searcher.scout(self.cell, at, reduction, alpha, budget))
                    .filter(|&it| it <= alpha)
            }
            Some(last) if !is_decisive(last) => {
                let window = [last - ASPIRATION, last + ASPIRATION];
                let score = searcher.try_move(self.cell, at, window, budget);
                ((score - last).abs() < ASPIRATION).then_some(score)
            }
            _ => None,
        };
        settled.unwrap_or_else(|| searcher.try_move(self.cell, at, [alpha, INFINITY], budget))
    }
}

pub struct StrongRoot {
    /// The legal moves, best first.
    pub moves: Vec<RootMove>,
    /// The depth of the last completed iteration of iterative deepening.
    pub depth: i32,
}

impl StrongRoot {
    /// Sets `searcher` to an unfinished `game` and orders its moves. `dice` breaks ties.
    pub fn new(searcher: &mut StrongSearch, game: &Game, dice: &mut Dice) -> Self {
        searcher.position.set(game);
        searcher.table.start_turn();
        let mut cells: Vec<_> = searcher.position.playable().members().collect();
        for end in (1..cells.len()).rev() {
            cells.swap(end, dice.below(end + 1));
        }
        let position = &searcher.position;
        let mut move_scores = [0; MAX_BITS];
        let keep = |cell, move_score| move_scores[cell as usize] = move_score;
        searcher.evaluation.move_scores(position, position.playable(), keep);
        let me = position.mover();
        let [wins, threats] = [me, 1 - me].map(|side| position.cells_that(side, Threat::Wins));
        let blocks = threats & position.playable();
        let judged = |cell: CellIndex| {
            let loses = blocks.indices().any(|block| block != cell)
                || position.rules().gravity() && threats.has(cell + 1);
            let score = if wins.has(cell) { Some(WIN - 1) } else { loses.then_some(2 - WIN) };
            RootMove { cell, score, deficit: -move_scores[cell as usize] }
        };
        let mut moves: Vec<_> = cells.into_iter().map(judged).collect();
        moves.shared_sort_by_key(|it| {
            (Reverse(it.score.unwrap_or(0)), !blocks.has(it.cell), it.deficit)
        });
        let least = moves[0].deficit;
        moves.iter_mut().for_each(|it| it.deficit = (it.deficit - least).max(0));
        Self { moves, depth: 0 }
    }

    /// Searches ever deeper for the best move, until the result is proven or the budget is spent.
    pub fn deepen(&mut self, searcher: &mut StrongSearch, budget: &mut Budget) {
        let mut rounds_since_proof = 0;
        while self.depth < max_depth(searcher) && !budget.poll() {
            if let Some(score) = self.moves[0].score.filter(|&score| is_proven(score)) {
                // After a proof, try two more depths for a shorter win; later ones are rare.
                rounds_since_proof += 1;
                if rounds_since_proof > 2 || WIN - score.abs() <= 3 {
                    break;
                }
            }
            self.find_best(searcher, budget);
        }
    }

    /// Runs one iteration. If it is cut short, a move that beat the previous best comes first.
    fn find_best(&mut self, searcher: &mut StrongSearch, budget: &mut Budget) {
        let (place, mut alpha) = (NodeContext { depth: self.depth + 1, ply: 0 }, -INFINITY);
        for at in 0..self.moves.len() {
            let listed @ RootMove { score: last, deficit, .. } = self.moves[at];
            let is_lost = last.is_some_and(|last| last < -LIKELY);
            let is_doubtful = deficit > searcher.selectivity.max_root_deficit;
            if is_doubtful && alpha >= -MAX_ESTIMATE || is_lost && alpha >= -LIKELY {
                continue;
            }
            let score = listed.search(searcher, place, at as u32, alpha, budget);
            if budget.ran_out {
                // Only under gravity: on a free board most unsearched moves lose at once.
                if searcher.position.rules().gravity() {
                    self.avoid_a_loss(at);
                }
                return;
            }
            // Keep an earlier proof that the table evicted and this iteration did not find again.
            let score = last.filter(|&last| is_proven(last) && !is_proven(score)).unwrap_or(score);
            self.moves[at].score = Some(score);
            if score > alpha {
                alpha = score;
                self.moves[..=at].rotate_right(1);
            }
        }
        self.depth = place.depth;
    }

    /// If the best move so far loses, prefers a move that the interrupted iteration did not reach.
    fn avoid_a_loss(&mut self, unreached: usize) {
        let loss_level = |listed: &RootMove| {
            let score = listed.score.unwrap_or(0);
            usize::from(score < -MAX_ESTIMATE) + usize::from(score < -LIKELY)
        };
        let other = (unreached..self.moves.len()).min_by_key(|&at| loss_level(&self.moves[at]));
        if let Some(at) =
            other.filter(|&at| loss_level(&self.moves[at]) < loss_level(&self.moves[0]))
        {
            self.moves[..=at].rotate_right(1);
        }
    }

    /// Deepens every root move with a full window, so that each gets a score and not just a bound.
    pub fn value_each(&mut self, searcher: &mut StrongSearch, budget: &mut Budget) {
        while self.depth < max_depth(searcher) && !self.moves.iter().all(RootMove::is_settled) {
            let mut round = self.moves.clone();
            for listed in round.iter_mut().filter(|listed| !listed.is_settled()) {
                let (place, window) =
                    (NodeContext { depth: self.depth + 1, ply: 0 }, [-INFINITY, INFINITY]);
                listed.score = Some(searcher.try_move(listed.cell, place, window, budget));
            }
            // Discard an unfinished iteration, since scores of two depths cannot be compared.
            if budget.ran_out {
                return;
            }
            round.shared_sort_by_key(|listed| Reverse(listed.score));
            (self.moves, self.depth) = (round, self.depth + 1);
        }
    }
}

/// The depth limit. With reductions, seeing the whole game takes more depth than it has moves.
fn max_depth(searcher: &StrongSearch) -> i32 {
    let empty_cells = searcher.position.rules().playable_cells() - searcher.position.stones();
    (2 * empty_cells).min(100) as i32
}
