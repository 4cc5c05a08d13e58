//! Alpha-beta with move ordering and threat masks. Each shortcut keeps minimax's value.

use super::columns::{Columns, Position};
use super::score::INFINITY;
use super::tree::{Node, Tree};
use crate::board::Bits;
use crate::cpu::Cpu;
use crate::eval::Score;

/// A window `(alpha, beta)`. A value inside it is exact; otherwise a bound on its side.
pub type Window = (Score, Score);

impl<B: Bits, const K: usize> Tree<'_, B, K> {
    /// Value of playing `cell` at the root, for the side that plays it; `depth` is 2 or more.
    #[inline(always)]
    pub fn tuned_move(
        &mut self,
        cpu: Cpu,
        (root, columns): (&Node<B>, Option<&Columns>),
        (cell, depth): (u32, usize),
        (alpha, beta): Window,
    ) -> Score {
        self.budget.nodes += 1;
        if root.my_threats.has(cell) {
            return self.win(depth);
        }
        let child = self.child(root, cell, self.step(depth, cell));
        if (self.moves(child.mine | child.theirs) & child.my_threats).any() {
            return -self.win(depth - 1);
        }
        if let Some(columns) = columns {
            let stacks = &columns.root.after(self.layout.cell(cell).column(), true);
            let at = Position { stacks, value: child.value, depth: depth - 1 };
            return -self.visit_columns(cpu, columns, at, (-beta, -alpha));
        }
        if depth > 2 {
            return -self.visit(cpu, &child, (cell, depth - 1), (-beta, -alpha));
        }
        let mut found = self.frontier();
        let pending = [self.space.patterns.imprint(self.movers[0].owner, cell)];
        let reply = self.last_ply::<false, 1>(cpu, (&child, pending), -alpha, &mut found);
        self.absorb(&found);
        -reply
    }

    /// For a side with no win in one, the score of a win with its second move.
    #[inline(always)]
    pub fn soonest_win(&self, depth: usize) -> Score {
        self.win(depth) - 2
    }

    /// The value, or a bound outside the window, where no move needs to be tried.
    #[inline(always)]
    pub fn settled_by_threats(
        &self,
        has_safe_move: bool,
        depth: usize,
        (alpha, beta): Window,
    ) -> Option<Score> {
        // After a safe move, no loss comes before the other side's second.
        let (floor, ceiling) = (1 - self.soonest_win(depth), self.soonest_win(depth));
        if !has_safe_move {
            Some(-self.win(depth - 1))
        } else if floor >= beta {
            Some(floor)
        } else {
            (ceiling <= alpha).then_some(ceiling)
        }
    }

    /// Value of `node` for the side to move, who must have no win in one; `depth` is 2 or more.
    /// `last` is the move that led here, which the patterns do not hold yet.
    #[inline(always)]
    fn visit(
        &mut self,
        cpu: Cpu,
        node: &Node<B>,
        (last, depth): (u32, usize),
        window: Window,
    ) -> Score {
        let (alpha, beta) = window;
        let moves = self
            .layout
            .safe_moves(self.moves(node.mine | node.theirs), node.their_threats & !node.mine);
        if let Some(value) = self.settled_by_threats(moves.any(), depth, window) {
            return value;
        }

        let stones = [node.mine, node.theirs];
        let slot = self.space.table.slot(stones);
        let mut first = if depth == 2 { self.space.killers[0] } else { B::EMPTY };
        if let Some(known) = self.space.table.recall(slot, stones, depth) {
            if let Some(value) = known.settles(alpha, beta) {
                return value;
            }
            first = B::bit(known.best);
        }
        let best = if depth == 2 {
            self.near_leaves(cpu, (node, last), (moves, first), window)
        } else {
            let window = (alpha, beta.min(self.soonest_win(depth)));
            self.many_plies(cpu, (node, last), (moves, first), depth, window)
        };
        self.space.table.store(slot, stones, depth, window, best);
        best.0
    }

    #[inline(always)]
    fn near_leaves(
        &mut self,
        cpu: Cpu,
        (node, last): (&Node<B>, u32),
        moves: (B, B),
        window: Window,
    ) -> (Score, u32) {
        let at = (node, self.space.patterns.imprint(self.movers[1].owner, last));
        let found = if self.budget.nodes < self.plain_until {
            self.two_plies::<true>(cpu, at, moves, window)
        } else {
            cpu.run(
                &*self,
                #[inline(always)]
                move |cpu, tree| tree.two_plies::<false>(cpu, at, moves, window),
            )
        };
        self.absorb(&found);
        let cutting = self.space.alike[found.best as usize % 512];
        self.space.killers[0] =
            if found.value > window.0 { cutting } else { self.space.killers[0] };
        (found.value, found.best)
    }

    #[inline(always)]
    fn many_plies(
        &mut self,
        cpu: Cpu,
        (node, last): (&Node<B>, u32),
        (moves, first): (B, B),
        depth: usize,
        (alpha, beta): Window,
    ) -> (Score, u32) {
        cpu.run(
            self,
            #[inline(always)]
            move |cpu, tree| {
                tree.toggle(depth + 1, last);
                let mut order = tree.order(moves, first, depth);
                let mut best = (-INFINITY, 0);
                while let Some(cell) = order.next() {
                    if tree.budget.is_spent() {
                        break;
                    }
                    tree.budget.nodes += 1;
                    let child = tree.child(node, cell, tree.step(depth, cell));
                    let window = (-beta, -alpha.max(best.0));
                    let value = -tree.visit(cpu, &child, (cell, depth - 1), window);
                    if value > best.0 {
                        best = (value, cell);
                        if value >= beta {
                            break;
                        }
                    }
                }
                tree.toggle(depth + 1, last);
                best
            },
        )
    }
}
