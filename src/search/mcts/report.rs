//! Turns a finished tree into the values of the root's moves, and the best of them.

use std::cmp::Reverse;

use super::playout::Position;
use super::proof::{EXACT_PLIES, Proof};
use super::tree::{Node, Tree};
use crate::board::{Bits, Layout, Move};
use crate::search::{Scope, Value};

/// How much a move deserves to be played; the greater the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Loss(u16),
    Untried,
    /// Visits come first: a mean over few of them is mostly luck.
    Tried {
        visits: u32,
        total: i32,
    },
    Draw,
    Win(Reverse<u16>),
}

/// Adds the moves in `scope` to `found`, in reading order.
pub fn report<B: Bits, const K: usize>(
    tree: &Tree<B>,
    layout: &Layout<B, K>,
    root: Position<B>,
    (scope, solve): (Scope, bool),
    found: &mut Vec<(Move, Value)>,
) {
    let mut moves = standings(tree, layout, root, solve);
    if scope != Scope::EveryMove {
        // A certain draw gives way only to a favourite that is expected to do better.
        let favourite = moves.iter().map(|it| it.1).filter(|&it| it != Standing::Draw).max();
        let best = match favourite {
            Some(Standing::Tried { total: 1.., .. }) => favourite,
            _ => moves.iter().map(|it| it.1).max(),
        };
        moves.retain(|it| Some(it.1) == best);
    }
    let empty_cells = layout.rules.cells() - root.occupied().count() as usize;
    found.extend(moves.iter().map(|&(cell, it)| (layout.cell(cell), it.value(empty_cells))));
    found.sort_unstable_by_key(|(cell, _)| cell.reading_key(layout.rules));
}

/// Every legal move, by bit index.
fn standings<B: Bits, const K: usize>(
    tree: &Tree<B>,
    layout: &Layout<B, K>,
    root: Position<B>,
    solve: bool,
) -> Vec<(u32, Standing)> {
    let mut untried = layout.playable(root.occupied());
    let mut moves = Vec::with_capacity(untried.count() as usize);
    for node in tree.children(Node::ROOT) {
        let tried = Standing::Tried { visits: tree.visits(node), total: tree.total(node) };
        moves.push((tree.cell(node), tree.proof(node).filter(|_| solve).map_or(tried, From::from)));
        untried = untried ^ B::bit(tree.cell(node));
    }
    for cell in untried.indices() {
        // The search ends at its first win, and passes over moves that ignore a threat.
        let proof = solve.then(|| Proof::at_sight(layout, root.after(B::bit(cell)), true));
        moves.push((cell, proof.flatten().map_or(Standing::Untried, From::from)));
    }
    moves
}

impl From<Proof> for Standing {
    fn from(proof: Proof) -> Self {
        match proof {
            Proof::Loss(plies) => Self::Loss(plies),
            Proof::Draw => Self::Draw,
            Proof::Win(plies) => Self::Win(plies),
        }
    }
}

impl Standing {
    fn value(self, empty_cells: usize) -> Value {
        match self {
            Self::Loss(plies @ ..=EXACT_PLIES) => Value::Loss(plies.into()),
            Self::Loss(_) => Value::EventualLoss,
            Self::Untried => Value::Unknown,
            Self::Tried { visits, total } => Value::Estimate(f64::from(total) / f64::from(visits)),
            Self::Draw => Value::Draw(empty_cells),
            Self::Win(Reverse(plies @ ..=EXACT_PLIES)) => Value::Win(plies.into()),
            Self::Win(_) => Value::EventualWin,
        }
    }
}
