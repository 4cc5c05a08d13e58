//! A finished Monte Carlo search as a tree that can be drawn.

use super::report::MoveStats;
use super::request::MctsSearch;
use crate::base::sort::SharedSort;
use crate::board::{Game, Move};
use crate::search::alphabeta::{Bound, MoveVisits, SearchTree, TreeNode, Value};

/// The tree that `search` grew from `game`; `None` if it has more than `most_nodes` nodes.
pub fn search_tree(
    search: &dyn MctsSearch,
    game: &Game,
    chosen: Move,
    most_nodes: u64,
) -> Option<SearchTree> {
    let moves = search.moves(0, game);
    let value = moves.iter().find(|it| it.cell == chosen)?.value;
    let visits = MoveVisits { count: moves.iter().map(|it| it.visits).sum(), prior: None };
    let mut walk = TreeWalk { search, game: game.clone(), chosen, room: most_nodes };
    Some(SearchTree { root: walk.node(None, value, visits, moves, 0)?, chosen })
}

struct TreeWalk<'a> {
    search: &'a dyn MctsSearch,
    /// The position of the node that is being read.
    game: Game,
    chosen: Move,
    /// How many more nodes the tree may have.
    room: u64,
}

impl TreeWalk<'_> {
    fn node(
        &mut self,
        cell: Option<Move>,
        value: Value,
        visits: MoveVisits,
        mut moves: Vec<MoveStats>,
        depth: usize,
    ) -> Option<TreeNode> {
        self.room = self.room.checked_sub(1)?;
        moves.retain(|it| it.visits > 0 || depth == 0 && it.cell == self.chosen);
        moves.shared_sort_by_key(|it| it.cell.reading_key(self.game.rules()));
        let mut pruned = Vec::new();
        if !moves.is_empty() {
            pruned = self.game.moves_in_reading_order();
            pruned.retain(|&cell| moves.iter().all(|it| it.cell != cell));
        }
        let mut children = Vec::new();
        for MoveStats { cell, node, value, visits, prior, .. } in moves {
            self.game.play_all(&[cell]);
            let replies = if visits > 0 { self.search.moves(node, &self.game) } else { Vec::new() };
            let (value, visits) = (from_root(value, depth), MoveVisits { count: visits, prior });
            children.push(self.node(Some(cell), value, visits, replies, depth + 1)?);
            self.game.undo();
        }
        Some(TreeNode {
            cell,
            value,
            bound: Bound::Exact,
            alpha: None,
            beta: None,
            is_from_table: false,
            children,
            pruned,
            visits: Some(visits),
        })
    }
}

/// The `value` of a move that is played `depth` plies below the root, as the root's mover sees it.
fn from_root(value: Value, depth: usize) -> Value {
    match (value, depth.is_multiple_of(2)) {
        (Value::Win(plies), true) | (Value::Loss(plies), false) => Value::Win(depth + plies),
        (Value::Loss(plies), true) | (Value::Win(plies), false) => Value::Loss(depth + plies),
        (Value::Draw(plies), _) => Value::Draw(depth + plies),
        (Value::EventualWin, false) => Value::EventualLoss,
        (Value::EventualLoss, false) => Value::EventualWin,
        // Subtracting keeps a mean of 0 from becoming -0.
        (Value::Estimate(mean), false) => Value::Estimate(0.0 - mean),
        _ => value,
    }
}
