//! The order in which moves are tried. Moves that rank equal stay in reading order.

use std::cmp::Reverse;

use super::history::History;
use super::killers::Killers;
use crate::board::{Bits, MAX_BITS, Move, Rules, windows_through};
use crate::cpu::Cpu;
use crate::eval::Score;
use crate::search::game_tree::GuidedTree;
use crate::search::score::{WIN, score_of};
use crate::search::switches::MoveOrder;

/// Where in the tree a node is.
#[derive(Clone, Copy)]
pub struct Place {
    /// The plies from the root.
    pub ply: usize,
    /// The plies left.
    pub depth: usize,
}

pub struct Orderer {
    order: MoveOrder,
    /// By bit index; higher is nearer the centre.
    centrality: [i16; MAX_BITS],
    killers: Killers,
    history: History,
    /// Room for sorting.
    ranked: Vec<(Rank, u32)>,
}

/// A move's score, and then what breaks a tie.
type Rank = (Score, i16);

impl Orderer {
    pub fn new(order: MoveOrder, rules: Rules) -> Self {
        let mut centrality = [0; _];
        for cell in Move::all(rules) {
            centrality[cell.index(rules) as usize] = match rules.gravity() {
                true => -((2 * cell.column() + 1).abs_diff(rules.columns()) as i16),
                false => windows_through(cell, rules) as i16,
            };
        }
        Self {
            order,
            centrality,
            killers: Killers::default(),
            history: History::default(),
            ranked: Vec::new(),
        }
    }

    pub fn forget(&mut self) {
        self.killers.clear();
        self.history.clear();
    }

    /// `moves` come in reading order. `hint` was best in an earlier search of the node.
    pub fn sort<'a, T: GuidedTree<'a>>(
        &mut self,
        cpu: Cpu,
        tree: &mut T,
        node: &T::Node,
        moves: &mut [u32],
        Place { ply, depth }: Place,
        hint: T::Set,
    ) {
        let centre = |cell: u32| self.centrality[cell as usize];
        let ranked = &mut self.ranked;
        match self.order {
            MoveOrder::Reading => {}
            MoveOrder::Eval if depth == 1 => {}
            MoveOrder::Eval => {
                highest_first(moves, ranked, |cell| (value_after(cpu, tree, node, cell, depth), 0));
            }
            MoveOrder::Centre => highest_first(moves, ranked, |cell| (0, centre(cell))),
            MoveOrder::Killer => {
                highest_first(moves, ranked, |cell| (self.killers.rank(ply, cell), centre(cell)));
            }
            MoveOrder::History => {
                highest_first(moves, ranked, |cell| (self.history.rank(ply, cell), centre(cell)));
            }
            MoveOrder::Fastest => highest_first(moves, ranked, |cell| match cell {
                _ if tree.is_win(node, cell) => (WIN, centre(cell)),
                _ if hint.has(cell) => (WIN - 1, centre(cell)),
                _ => (tree.gain(cell, depth), centre(cell)),
            }),
        }
    }

    /// Learns that `cell` reached beta.
    pub fn note_refutation(&mut self, cell: u32, Place { ply, depth }: Place) {
        match self.order {
            MoveOrder::Killer => self.killers.note(ply, cell),
            MoveOrder::History => self.history.note(ply, cell, depth),
            _ => {}
        }
    }
}

/// `rank` is called once for each move.
fn highest_first(
    moves: &mut [u32],
    ranked: &mut Vec<(Rank, u32)>,
    mut rank: impl FnMut(u32) -> Rank,
) {
    ranked.clear();
    ranked.extend(moves.iter().map(|&cell| (rank(cell), cell)));
    sort_into(moves, ranked);
}

/// Apart, so that it is compiled once.
fn sort_into(moves: &mut [u32], ranked: &mut [(Rank, u32)]) {
    ranked.sort_by_key(|&(rank, _)| Reverse(rank));
    moves.iter_mut().zip(ranked).for_each(|(slot, (_, cell))| *slot = *cell);
}

/// What the position after `cell` is worth to the mover; `depth` is 2 or more.
fn value_after<'a, T: GuidedTree<'a>>(
    cpu: Cpu,
    tree: &mut T,
    node: &T::Node,
    cell: u32,
    depth: usize,
) -> Score {
    if tree.is_win(node, cell) {
        return WIN;
    }
    let child = tree.play(node, cell, depth);
    let value = -tree.estimate(cpu, &child);
    tree.undo(cell, depth);
    score_of(value)
}
