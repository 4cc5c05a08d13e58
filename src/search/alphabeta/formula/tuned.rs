//! Alpha-beta with move ordering and threat masks. Each shortcut keeps minimax's value.

use super::order::Candidates;
use super::tree::{FormulaNode, FormulaTree};
use crate::base::cpu::Cpu;
use crate::board::{Bits, MAX_BITS};
use crate::eval::Score;
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, Window};
use crate::search::alphabeta::table::NO_SLOT;

impl<B: Bits, const K: usize> FormulaTree<'_, B, K> {
    /// Value of playing `cell` at the root, for the side that plays it; `depth` is 2 or more.
    #[inline(always)]
    pub fn tuned_move(
        &mut self,
        cpu: Cpu,
        root: &FormulaNode<B>,
        cell: u32,
        depth: usize,
        window: Window,
    ) -> Score {
        let child = self.child(root, cell, self.step(depth, cell));
        let value = if root.my_threats.has(cell) {
            self.wins.at(depth)
        } else if (self.playable(child.mine | child.theirs) & child.my_threats).any() {
            self.counters.count_cutoff_if(true);
            -self.wins.at(depth - 1)
        } else if depth > 2 {
            let only = Candidates { moves: B::bit(cell), first: B::EMPTY, skips_some: false };
            return self.try_moves(cpu, root, only, depth, window).value;
        } else {
            let mut found = self.frontier();
            let pending = [self.workspace.patterns.change(self.movers[0].owner, cell)];
            let reply =
                self.last_ply::<false, 1>(cpu, &child, pending, window.negated(), &mut found);
            self.add_frontier_counts(&found);
            -reply
        };
        self.counters.budget.nodes += 1;
        self.counters.record(Visit { cell, depth, window, value });
        value
    }

    /// Value of `node` for the side to move, who must have no win in one; `depth` is 2 or more.
    /// `last` is the move that led here, which the patterns do not hold yet.
    #[inline(always)]
    fn visit(
        &mut self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        last: u32,
        depth: usize,
        window: Window,
    ) -> Score {
        let playable = self.playable(node.mine | node.theirs);
        let moves = self.layout.safe_moves(playable, node.their_threats & !node.mine);
        if let Some(value) = self.wins.settle(moves.any(), depth, window) {
            self.counters.count_cutoff_if(true);
            return value;
        }

        let stones = [node.mine, node.theirs];
        let slot = if self.skips_table() { NO_SLOT } else { self.workspace.table.slot(stones) };
        let mut first = if depth == 2 { self.workspace.killers[0] } else { B::EMPTY };
        if let Some(known) = self.workspace.table.probe(slot, stones, depth) {
            if let Some(value) = known.cutoff(window) {
                self.counters.count_table_hit();
                return value;
            }
            first = B::bit(known.best);
        }
        let candidates = Candidates { moves, first, skips_some: moves != playable };
        self.update_gains(cpu, last, depth);
        let best = if let (Some(table), 2) = (self.gain_table, depth) {
            self.incremental_frontier(cpu, table, node, last, candidates, window)
        } else if depth == 2 {
            self.search_frontier(cpu, node, last, candidates, window)
        } else {
            self.toggle(depth + 1, last);
            let narrowed = window.below(self.wins.soonest(depth));
            let best = self.try_moves(cpu, node, candidates, depth, narrowed);
            self.toggle(depth + 1, last);
            best
        };
        self.workspace.table.store(slot, stones, depth, window, best);
        best.value
    }

    #[inline(always)]
    fn search_frontier(
        &mut self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        last: u32,
        candidates: Candidates<B>,
        window: Window,
    ) -> Best {
        let pending = self.workspace.patterns.change(self.movers[1].owner, last);
        let found = if self.counters.budget.nodes < self.plain_until {
            self.two_plies::<true>(cpu, node, pending, candidates, window)
        } else {
            cpu.run(
                &*self,
                #[inline(always)]
                move |cpu, tree| tree.two_plies::<false>(cpu, node, pending, candidates, window),
            )
        };
        self.add_frontier_counts(&found);
        let cutting = self.workspace.killer_cells[found.best.cell as usize % MAX_BITS];
        self.workspace.killers[0] =
            if found.best.value > window.alpha { cutting } else { self.workspace.killers[0] };
        found.best
    }

    /// The best of `candidates`, none of which wins or loses at once; `depth` is 3 or more.
    #[inline(always)]
    fn try_moves(
        &mut self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        candidates: Candidates<B>,
        depth: usize,
        window: Window,
    ) -> Best {
        cpu.run(
            self,
            #[inline(always)]
            move |cpu, tree| {
                let (mut best, mut order) = (Best::NONE, tree.order(cpu, node, candidates, depth));
                for cell in &mut order {
                    if tree.counters.budget.is_spent() {
                        break;
                    }
                    tree.counters.budget.nodes += 1;
                    let child = tree.child(node, cell, tree.step(depth, cell));
                    let window = window.above(best.value);
                    let value = -tree.visit(cpu, &child, cell, depth - 1, window.negated());
                    tree.counters.record(Visit { cell, depth, window, value });
                    if value > best.value {
                        best = Best { value, cell };
                        if value >= window.beta {
                            break;
                        }
                    }
                }
                tree.counters.count_cutoff_if(candidates.skips_some || order.has_more());
                best
            },
        )
    }
}
