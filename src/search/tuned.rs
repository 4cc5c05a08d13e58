//! Alpha-beta with move ordering and threat masks. Each shortcut keeps minimax's value.

use super::score::INFINITY;
use super::tree::{Leaves, Node, Tree};
use crate::board::Bits;
use crate::cpu::Cpu;
use crate::eval::Score;

/// A sort key is `gain << 16 | the cell's worth << 9 | the cell's bit index`.
const CELL_MASK: i64 = 511;

impl<B: Bits, const K: usize> Tree<'_, B, K> {
    /// Value of playing `cell` at the root, for the side that plays it.
    ///
    /// Exact inside `(alpha, beta)`; otherwise a bound on the side where it fell.
    #[inline(always)]
    pub fn tuned_move(
        &mut self,
        cpu: Cpu,
        root: &Node<B>,
        (cell, depth): (u32, usize),
        (alpha, beta): (Score, Score),
    ) -> Score {
        self.budget.nodes += 1;
        if root.my_threats.has(cell) {
            return self.win(depth);
        }
        if depth == 1 {
            return self.leaf(cpu, root, cell);
        }
        let child = self.child(root, cell, self.lines.step(depth % 2, cell));
        if (self.moves(&child) & child.my_threats).any() {
            return -self.win(depth - 1);
        }
        self.lines.toggle(depth % 2, cell);
        let value = match depth {
            2 => self.last_ply(cpu, &child, -alpha),
            _ => self.search(cpu, &child, depth - 1, -beta, -alpha),
        };
        self.lines.toggle(depth % 2, cell);
        -value
    }

    /// Value of `node` for the side to move, who must have no win in one; `depth` is 2 or more.
    #[inline(always)]
    fn search(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        depth: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        cpu.run(
            self,
            #[inline(always)]
            move |cpu, tree| tree.search_here(cpu, node, depth, alpha, beta),
        )
    }

    #[inline(always)]
    fn search_here(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        depth: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let moves = self.safe_moves(node);
        if !moves.any() {
            return -self.win(depth - 1);
        }
        // No win comes before this side's second move, and no loss before the other's second.
        let (floor, ceiling) = (-self.win(depth) + 3, self.win(depth) - 2);
        if ceiling <= alpha || floor >= beta {
            return if floor >= beta { floor } else { ceiling };
        }

        let stones = [node.mine, node.theirs];
        let slot = self.space.table.slot(stones);
        let mut first = self.space.killers[depth];
        if let Some(known) = self.space.table.recall(slot, stones, depth) {
            if let Some(value) = known.settles(alpha, beta) {
                return value;
            }
            first = B::bit(known.best);
        }
        let best = match depth {
            2 => self.two_plies(cpu, node, (moves, first), alpha, beta),
            _ => self.many_plies(cpu, node, (moves, first), depth, (alpha, beta.min(ceiling))),
        };
        if best.0 > alpha {
            self.space.killers[depth] = self.space.alike[best.1 as usize];
        }
        self.space.table.store(slot, stones, depth, (alpha, beta), best);
        best.0
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    fn safe_moves(&self, node: &Node<B>) -> B {
        let moves = self.moves(node);
        let threats = node.their_threats & !node.mine;
        let forced = moves & threats;
        let candidates = if forced.any() { forced } else { moves };
        let safe = candidates & !self.layout.supports(threats);
        if forced.without_lowest().any() { B::EMPTY } else { safe }
    }

    /// Pushes a sort key for each of `moves`; returns where they start.
    #[inline(always)]
    pub fn push_keys(&mut self, moves: B, first: B, depth: usize) -> usize {
        let start = self.space.ordered.len();
        for cell in moves.indices() {
            let gain =
                if first.has(cell) { 1 << 46 } else { self.lines.step(depth % 2, cell).gain() };
            let worth = i64::from(self.space.worth[cell as usize]);
            self.space.ordered.push(gain << 16 | worth << 9 | i64::from(cell));
        }
        start
    }

    /// Takes the best cell among the keys from `start` on.
    #[inline(always)]
    pub fn pop_best(&mut self, start: usize) -> Option<u32> {
        let keys = &mut self.space.ordered;
        if keys.len() == start {
            return None;
        }
        let mut best = keys.pop()?;
        for key in &mut keys[start..] {
            (*key, best) = (best.min(*key), best.max(*key));
        }
        Some((best & CELL_MASK) as u32)
    }

    #[inline(always)]
    fn many_plies(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        (moves, first): (B, B),
        depth: usize,
        (alpha, beta): (Score, Score),
    ) -> (Score, u32) {
        let start = self.push_keys(moves, first, depth);
        let mut best = (-INFINITY, 0);
        while let Some(cell) = self.pop_best(start) {
            if self.budget.is_spent() {
                break;
            }
            self.budget.nodes += 1;
            let child = self.child(node, cell, self.lines.step(depth % 2, cell));
            self.lines.toggle(depth % 2, cell);
            let value = -self.search(cpu, &child, depth - 1, -beta, -alpha.max(best.0));
            self.lines.toggle(depth % 2, cell);
            if value > best.0 {
                best = (value, cell);
                if value >= beta {
                    break;
                }
            }
        }
        self.space.ordered.truncate(start);
        best
    }

    /// Near the leaves sorting costs more than it saves: `first`, the inner cells, the rest.
    #[inline(always)]
    fn take_likely(&self, moves: &mut B, first: B) -> u32 {
        let (hinted, inner) = (*moves & first, *moves & self.space.inner);
        let pool = if inner.any() { inner } else { *moves };
        let cell = if hinted.any() { hinted } else { pool }.lowest();
        *moves = *moves ^ B::bit(cell);
        cell
    }

    #[inline(always)]
    fn two_plies(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        (mut moves, first): (B, B),
        alpha: Score,
        beta: Score,
    ) -> (Score, u32) {
        let mut best = (-INFINITY, 0);
        while moves.any() && !self.budget.is_spent() {
            let cell = self.take_likely(&mut moves, first);
            self.budget.nodes += 1;
            let child = self.child(node, cell, self.lines.step(0, cell));
            let enough = -alpha.max(best.0);
            let mut reply = self.least_after_last_ply(&child);
            if reply < enough {
                self.lines.toggle(0, cell);
                reply = self.last_ply(cpu, &child, enough);
                self.lines.toggle(0, cell);
            }
            if -reply > best.0 {
                best = (-reply, cell);
                if best.0 >= beta {
                    break;
                }
            }
        }
        best
    }

    /// A value that every last move from `node` reaches.
    ///
    /// Under most formulas a stone never hurts its owner, so a position that is already good
    /// enough needs no leaf to prove it.
    #[inline(always)]
    fn least_after_last_ply(&self, node: &Node<B>) -> Score {
        let tabled = node.value + self.lines.least_gain(1);
        match &self.leaves {
            Leaves::Drawn => 0,
            Leaves::Tabled => tabled,
            Leaves::Threats(weights @ [[(0..), (0..), 0], [..=0, ..=0, 0]]) => {
                let threats = [node.my_threats, node.their_threats];
                tabled + self.threat_value(weights, threats, node.mine | node.theirs)
            }
            _ => -INFINITY,
        }
    }

    /// Value of `node` with one ply left and no win in one; a lower bound if `beta` or more.
    #[inline(always)]
    fn last_ply(&mut self, cpu: Cpu, node: &Node<B>, beta: Score) -> Score {
        let mut moves = self.moves(node);
        let first = self.space.killers[1];
        let mut best = -INFINITY;
        while moves.any() {
            let cell = self.take_likely(&mut moves, first);
            self.budget.nodes += 1;
            best = best.max(self.leaf(cpu, node, cell));
            if best >= beta {
                self.space.killers[1] = self.space.alike[cell as usize];
                break;
            }
        }
        best
    }
}
