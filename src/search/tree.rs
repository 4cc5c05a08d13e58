//! The game tree as a search walks it: making moves, and scoring leaves.

use super::budget::Budget;
use super::score::WIN;
use super::table::Table;
use crate::board::{Bits, Game, Layout, Move, Side, windows_through};
use crate::cpu::Cpu;
use crate::eval::{Counter, Evaluation, Lines, Plan, Remainder, Score, Step};

/// A position, from the view of the side to move.
#[derive(Clone, Copy)]
pub struct Node<B> {
    pub mine: B,
    pub theirs: B,
    /// Cells that complete a line, whether or not they are empty.
    pub my_threats: B,
    pub their_threats: B,
    /// The part of the evaluation that is kept up move by move.
    pub value: Score,
}

/// What a search keeps from move to move: facts about the board, and scratch memory.
pub struct Workspace<B, const K: usize> {
    pub counter: Counter<B, K>,
    /// Every cell's bit index, in reading order.
    pub reading_order: Vec<u32>,
    /// By bit index, the windows through each cell.
    pub worth: Vec<u8>,
    /// The better half of the cells, or under gravity of the columns.
    pub inner: B,
    /// By bit index, the cells that count as the same move in a sibling position.
    pub alike: Vec<B>,
    pub table: Table<B>,
    /// By depth left, the move that was best last time.
    pub killers: Vec<B>,
    /// The sorted moves of the nodes on the current path.
    pub ordered: Vec<i64>,
    formula_stack: Vec<f64>,
}

impl<B: Bits, const K: usize> Workspace<B, K> {
    pub fn new(layout: Layout<B, K>, table_bytes: u64) -> Self {
        let rules = layout.rules;
        let mut cells: Vec<Move> = Move::all(rules).collect();
        cells.sort_by_key(|cell| cell.reading_key(rules));
        let bits = layout.stride as usize * rules.columns();
        let (mut worth, mut alike) = (vec![0; bits], vec![B::EMPTY; bits]);
        for &cell in &cells {
            let index = layout.index(cell);
            worth[index as usize] = windows_through(cell, rules) as u8;
            alike[index as usize] = match rules.gravity() {
                true => layout.select(|other| other.column() == cell.column()),
                false => B::bit(index),
            };
        }
        let middle = |at: usize, side: usize| (2 * at + 1).abs_diff(side) <= side / 2;
        Self {
            counter: Counter::new(layout),
            reading_order: cells.iter().map(|&cell| layout.index(cell)).collect(),
            worth,
            inner: layout.select(|cell| {
                middle(cell.column(), rules.columns())
                    && (rules.gravity() || middle(cell.row(), rules.rows()))
            }),
            alike,
            table: Table::new(table_bytes),
            killers: vec![B::EMPTY; rules.cells() + 1],
            ordered: Vec::new(),
            formula_stack: Vec::new(),
        }
    }
}

/// How leaves are scored, from the view of the side that moved last.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaves {
    /// The search reaches the full board, so each is a draw.
    Drawn,
    /// `Node::value` is all there is.
    Tabled,
    /// Plus threats, with these weights for the last mover's and for the other side's.
    Threats([[Score; 3]; 2]),
    /// The formula is run from scratch.
    Counted { last_mover_is_me: bool },
}

/// One search to one depth. The side to move with `depth` plies left is side `depth % 2`.
pub struct Tree<'a, B, const K: usize> {
    pub layout: Layout<B, K>,
    pub space: &'a mut Workspace<B, K>,
    pub lines: Lines<'a, K>,
    pub budget: Budget<'a>,
    pub plan: &'a Plan,
    pub leaves: Leaves,
    /// Only cells this near a stone are searched; 0 for all.
    near: usize,
    root_depth: usize,
}

impl<'a, B: Bits, const K: usize> Tree<'a, B, K> {
    /// The tree and its root. `depth` is from 1 to the number of empty cells.
    #[inline(always)]
    pub fn new(
        space: &'a mut Workspace<B, K>,
        evaluation: &'a Evaluation,
        budget: Budget<'a>,
        (game, me): (&Game, Side),
        (depth, near): (usize, usize),
    ) -> (Self, Node<B>) {
        let layout = space.counter.layout;
        let (mover, last_mover) = (game.to_move(), Side::after(game.moves().len() + depth - 1));
        let plan = evaluation.plan(me, last_mover.other());
        let leaves = match plan.remainder {
            _ if depth == game.empty_cells() => Leaves::Drawn,
            Remainder::Nothing => Leaves::Tabled,
            Remainder::Threats(weights) if last_mover == me => Leaves::Threats(weights),
            Remainder::Threats([me, opp]) => Leaves::Threats([opp, me].map(|w| w.map(|w| -w))),
            Remainder::Everything => Leaves::Counted { last_mover_is_me: last_mover == me },
        };
        let mut lines = Lines::new(&plan.gains, usize::from(last_mover == me));
        let mut value =
            (plan.constant + plan.gains.empty_value) * if me == Side::X { 1 } else { -1 };
        for (ply, &cell) in game.moves().iter().enumerate() {
            let side = usize::from(Side::after(ply) == last_mover);
            value = -(value + lines.step(side, layout.index(cell)).gain());
            lines.toggle(side, layout.index(cell));
        }
        let [mine, theirs] = [mover, mover.other()].map(|side| B::narrow(game.stones(side)));
        let (my_threats, their_threats) = (layout.completions(mine), layout.completions(theirs));
        let tree = Self { layout, space, lines, budget, plan, leaves, near, root_depth: depth };
        (tree, Node { mine, theirs, my_threats, their_threats, value })
    }

    /// The score of a win by the move made with `depth` plies left.
    #[inline(always)]
    pub fn win(&self, depth: usize) -> Score {
        WIN - 1 - (self.root_depth - depth) as Score
    }

    #[inline(always)]
    pub fn moves(&self, node: &Node<B>) -> B {
        let occupied = node.mine | node.theirs;
        let playable = self.layout.playable(occupied);
        if self.near == 0 { playable } else { playable & self.near_to(occupied) }
    }

    #[inline(never)]
    fn near_to(&self, occupied: B) -> B {
        if !occupied.any() {
            let rules = self.layout.rules;
            return B::bit(self.layout.index(Move::at(rules.columns() / 2, rules.rows() / 2)));
        }
        (0..self.near).fold(occupied, |cells, _| self.layout.grow(cells))
    }

    /// The position after `cell`. The caller toggles `lines` before it looks further.
    #[inline(always)]
    pub fn child(&self, node: &Node<B>, cell: u32, step: Step) -> Node<B> {
        let stones = node.mine | B::bit(cell);
        Node {
            mine: node.theirs,
            theirs: stones,
            my_threats: node.their_threats,
            their_threats: match step.may_threaten() {
                true => self.layout.completions(stones),
                false => node.my_threats,
            },
            value: -(node.value + step.gain()),
        }
    }

    /// The value, to its maker, of a last move that does not win.
    #[inline(always)]
    pub fn leaf(&mut self, cpu: Cpu, node: &Node<B>, cell: u32) -> Score {
        match &self.leaves {
            Leaves::Drawn => 0,
            Leaves::Tabled => node.value + self.lines.step(1, cell).gain(),
            Leaves::Threats(weights) => {
                let leaf = self.child(node, cell, self.lines.step(1, cell));
                let threats = [leaf.their_threats, leaf.my_threats];
                self.threat_value(weights, threats, leaf.mine | leaf.theirs) - leaf.value
            }
            &Leaves::Counted { last_mover_is_me } => {
                let [mover, other] = [node.mine | B::bit(cell), node.theirs];
                match last_mover_is_me {
                    true => self.count_from_scratch(cpu, [mover, other]),
                    false => -self.count_from_scratch(cpu, [other, mover]),
                }
            }
        }
    }

    #[inline(always)]
    pub fn threat_value(&self, weights: &[[Score; 3]; 2], threats: [B; 2], occupied: B) -> Score {
        let odd = self.space.counter.odd_rows;
        let kinds = [odd & !occupied, !odd & !occupied, self.layout.playable(occupied)];
        let mut sum = 0;
        for side in 0..2 {
            for kind in 0..3 {
                sum += weights[side][kind] * Score::from((threats[side] & kinds[kind]).count());
            }
        }
        sum
    }

    #[inline(always)]
    fn count_from_scratch(&mut self, cpu: Cpu, stones: [B; 2]) -> Score {
        cpu.run(
            self,
            #[inline(always)]
            move |_, tree| {
                tree.plan.score(&tree.space.counter, stones, &mut tree.space.formula_stack)
            },
        )
    }
}
