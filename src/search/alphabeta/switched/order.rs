//! The order in which moves are tried. Moves that rank equal stay in reading order.

use crate::base::cpu::Cpu;
use crate::board::{Bits, MAX_BITS, Move, Rules, windows_through};
use crate::eval::Score;
use crate::search::alphabeta::game_tree::GuidedTree;
use crate::search::alphabeta::score::{WIN, score_of};
use crate::search::alphabeta::switches::MoveOrder;

/// A node's ply and remaining depth, which the move-ordering heuristics use.
#[derive(Clone, Copy)]
pub struct OrderContext {
    /// The plies from the root.
    pub ply: usize,
    /// The plies left.
    pub depth: usize,
}

pub struct Orderer {
    order: MoveOrder,
    /// Closeness to the centre, by bit index.
    centrality: [i16; MAX_BITS],
    killers: Killers,
    history: History,
    /// Scratch space for sorting.
    ranked: Vec<i128>,
}

/// A move's sort key: its ordering score, then its centrality as a tie-break.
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

    /// Sorts `moves`, which are given in reading order. `hint` holds the best move from an earlier
    /// search of this node.
    pub fn sort<'a, T: GuidedTree<'a>>(
        &mut self,
        cpu: Cpu,
        tree: &mut T,
        node: &T::Node,
        moves: &mut [u32],
        OrderContext { ply, depth }: OrderContext,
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

    /// Tells the killer or history heuristic that `cell` caused a beta cutoff.
    pub fn note_refutation(&mut self, cell: u32, OrderContext { ply, depth }: OrderContext) {
        match self.order {
            MoveOrder::Killer => self.killers.note(ply, cell),
            MoveOrder::History => self.history.note(ply, cell, depth),
            _ => {}
        }
    }
}

/// Sorts `moves` by falling `rank`, which is called once per move.
fn highest_first(moves: &mut [u32], ranked: &mut Vec<i128>, mut rank: impl FnMut(u32) -> Rank) {
    ranked.clear();
    for (place, &cell) in (0_u16..).zip(&*moves) {
        // One number sorts quickly, with no branch. The earlier place breaks a tie.
        let (score, centrality) = rank(cell);
        let ties = (i64::from(centrality) << 16) + i64::from(!place);
        ranked.push((i128::from(score) << 64) + i128::from(ties << 16) + i128::from(cell));
    }
    sort_into(moves, ranked);
}

/// Writes the moves of `ranked` to `moves`, best first. Not generic, so it is compiled once.
fn sort_into(moves: &mut [u32], ranked: &mut [i128]) {
    ranked.sort_unstable();
    for (slot, &key) in moves.iter_mut().rev().zip(&*ranked) {
        *slot = (key as u16).into();
    }
}

/// The static evaluation after playing `cell`, for the mover. `depth` must be 2 or more.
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
    if tree.is_loss(node, cell) {
        return -WIN;
    }
    let child = tree.play(node, cell, depth);
    let value = -tree.estimate(cpu, &child);
    tree.undo(cell, depth);
    score_of(value)
}

/// The history heuristic: each cell's cutoff credit, by side. Empty until the first cutoff.
#[derive(Default)]
pub struct History(Vec<[Score; 2]>);

impl History {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The move's ordering score; the highest is tried first.
    pub fn rank(&self, ply: usize, cell: u32) -> Score {
        self.0.get(cell as usize).map_or(0, |credit| credit[ply % 2])
    }

    /// Credits a cutoff. A deeper one saved more nodes, and so earns more.
    pub fn note(&mut self, ply: usize, cell: u32, depth: usize) {
        self.0.resize(MAX_BITS, [0; 2]);
        self.0[cell as usize][ply % 2] += (depth * depth) as Score;
    }
}

/// The killer heuristic: by ply, the last two cells that caused a cutoff, the later one first.
#[derive(Default)]
pub struct Killers(Vec<[Option<u32>; 2]>);

impl Killers {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The move's ordering score; the highest is tried first.
    pub fn rank(&self, ply: usize, cell: u32) -> Score {
        match self.0.get(ply) {
            Some(&[later, _]) if later == Some(cell) => 2,
            Some(&[_, earlier]) if earlier == Some(cell) => 1,
            _ => 0,
        }
    }

    pub fn note(&mut self, ply: usize, cell: u32) {
        self.0.resize(self.0.len().max(ply + 1), [None; 2]);
        let [later, _] = self.0[ply];
        if later != Some(cell) {
            self.0[ply] = [Some(cell), later];
        }
    }
}
