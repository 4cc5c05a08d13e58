//! Minimax and alpha-beta with no shortcut, trying moves in reading order.

use super::score::INFINITY;
use super::tree::{Node, Tree};
use crate::board::Bits;
use crate::cpu::Cpu;
use crate::eval::Score;

impl<B: Bits, const K: usize> Tree<'_, B, K> {
    /// Value of playing `cell` at `node` with `depth` plies left, for the side that plays it.
    ///
    /// Exact inside `window`; otherwise a bound on the side where it fell.
    /// With no window nothing is pruned, which is minimax.
    #[inline(always)]
    pub fn textbook_move(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        (cell, depth): (u32, usize),
        window: Option<(Score, Score)>,
    ) -> Score {
        self.budget.nodes += 1;
        if node.my_threats.has(cell) {
            return self.win(depth);
        }
        let step = self.step(depth, cell);
        if depth == 1 {
            return self.leaf(cpu, node, cell, step);
        }
        let child = self.child(node, cell, step);
        let window = window.map(|(alpha, beta)| (-beta, -alpha));
        self.toggle(depth, cell);
        let value = cpu.run(
            &mut *self,
            #[inline(always)]
            |cpu, tree| tree.textbook_node(cpu, &child, depth - 1, window),
        );
        self.toggle(depth, cell);
        -value
    }

    #[inline(always)]
    fn textbook_node(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        depth: usize,
        window: Option<(Score, Score)>,
    ) -> Score {
        let (alpha, beta) = window.unwrap_or((-INFINITY, INFINITY));
        let stones = [node.mine, node.theirs];
        let slot = self.space.table.slot(stones);
        let known = self.space.table.recall(slot, stones, depth);
        if let Some(value) = known.and_then(|known| known.settles(alpha, beta)) {
            return value;
        }
        let mut moves = self.moves(node.mine | node.theirs);
        let mut unread = 0;
        let mut best = (-INFINITY, 0);
        while moves.any() && best.0 < beta {
            if self.budget.is_spent() {
                return 0;
            }
            let cell = self.next_in_reading_order(&mut moves, &mut unread);
            let window = window.map(|_| (alpha.max(best.0), beta));
            let value = self.textbook_move(cpu, node, (cell, depth), window);
            if value > best.0 {
                best = (value, cell);
            }
        }
        self.space.table.store(slot, stones, depth, (alpha, beta), best);
        best.0
    }

    /// Takes the first of `moves`. `unread` starts at 0 and keeps the place on a free board.
    #[inline(always)]
    pub fn next_in_reading_order(&self, moves: &mut B, unread: &mut usize) -> u32 {
        let cell = if self.layout.rules.gravity() {
            moves.lowest()
        } else {
            while !moves.has(self.space.reading_order[*unread]) {
                *unread += 1;
            }
            self.space.reading_order[*unread]
        };
        *moves = *moves ^ B::bit(cell);
        cell
    }
}
