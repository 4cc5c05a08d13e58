//! The last two plies of the tuned search, where nearly all nodes are.
//!
//! Nothing here writes to the tree or sorts moves. No move wins, since the search only enters
//! positions where the side to move has no win in one.

use super::order::Candidates;
use super::tree::{FormulaNode, FormulaTree, Leaves};
use crate::base::cpu::Cpu;
use crate::board::Bits;
use crate::eval::{PatternChange, PatternStep, Score};
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, INFINITY, Window};

/// What the two plies found.
pub struct Frontier<B> {
    pub best: Best,
    nodes: u64,
    /// Those of the nodes whose replies were tried. Each of the others was scored by e(p).
    expanded: u64,
    cutoffs: u64,
    /// The last reply that refuted a move.
    pub killer: B,
}

/// Takes a move from `moves`: one of `hinted` if it can.
#[inline(always)]
fn take<B: Bits>(moves: &mut B, hinted: B) -> u32 {
    let hinted = *moves & hinted;
    let cell = if hinted.any() { hinted } else { *moves }.lowest();
    *moves = *moves ^ B::bit(cell);
    cell
}

impl<B: Bits, const K: usize> FormulaTree<'_, B, K> {
    #[inline(always)]
    pub fn frontier(&self) -> Frontier<B> {
        Frontier {
            best: Best::NONE,
            nodes: 0,
            expanded: 0,
            cutoffs: 0,
            killer: self.space.killers[1],
        }
    }

    #[inline(always)]
    pub fn absorb(&mut self, found: &Frontier<B>) {
        self.tally.budget.nodes += found.nodes;
        self.tally.work.cutoffs += found.cutoffs;
        self.count_leaves(found.nodes - found.expanded);
        self.space.killers[1] = found.killer;
    }

    /// Searches `moves` at `node`, which is one move, `pending`, ahead of the patterns.
    /// `PLAIN` promises tabled leaves, no `near`, no recorder and nodes to spare: a tighter loop.
    #[inline(always)]
    pub fn two_plies<const PLAIN: bool>(
        &self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        pending: &PatternChange,
        Candidates { mut moves, first, skips_some }: Candidates<B>,
        window: Window,
    ) -> Frontier<B> {
        let (patterns, mover) = (&self.space.patterns, self.movers[0]);
        let mut found = self.frontier();
        let mut cell = take(&mut moves, first);
        loop {
            found.nodes += 1;
            let step = patterns.step(mover.steps, [pending], cell);
            let child = self.child(node, cell, if PLAIN { step.without_threat() } else { step });
            let window = window.above(found.best.value);
            let mut reply = self.least_reply::<PLAIN>(&child);
            if reply < -window.alpha {
                found.expanded += 1;
                let pending = [pending, patterns.change(mover.owner, cell)];
                reply =
                    self.last_ply::<PLAIN, 2>(cpu, &child, pending, window.negated(), &mut found);
            } else {
                found.cutoffs += 1;
            }
            if !PLAIN {
                self.tally.record(Visit { cell, depth: 2, window, value: -reply });
            }
            if -reply > found.best.value {
                found.best = Best { value: -reply, cell };
            }
            let over_budget = !PLAIN && self.tally.budget.would_pass(found.nodes);
            if found.best.value >= window.beta || !moves.any() || over_budget {
                found.cutoffs += u64::from(skips_some || moves.any());
                return found;
            }
            cell = moves.lowest();
            moves = moves.without_lowest();
        }
    }

    /// A value that every last move from `node` reaches.
    ///
    /// Under most formulas a stone never hurts its owner, so a position that is already good
    /// enough needs no leaf to prove it.
    #[inline(always)]
    fn least_reply<const PLAIN: bool>(&self, node: &FormulaNode<B>) -> Score {
        let tabled = node.value + self.movers[1].least_gain;
        match &self.leaves {
            _ if PLAIN => tabled,
            Leaves::Tabled => tabled,
            Leaves::Threats(weights @ [[(0..), (0..), 0], [..=0, ..=0, 0]]) => {
                let threats = [node.my_threats, node.their_threats];
                tabled + self.threat_value(weights, threats, node.mine | node.theirs)
            }
            Leaves::Drawn => 0,
            _ => -INFINITY,
        }
    }

    /// Value of `node` with one ply left; a lower bound if it reaches beta.
    #[inline(always)]
    pub fn last_ply<const PLAIN: bool, const N: usize>(
        &self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        pending: [&PatternChange; N],
        window: Window,
        found: &mut Frontier<B>,
    ) -> Score {
        let occupied = node.mine | node.theirs;
        let mut moves =
            if PLAIN { self.layout.playable(occupied) } else { self.playable(occupied) };
        let mut cell = take(&mut moves, found.killer);
        let mut best = -INFINITY;
        loop {
            found.nodes += 1;
            let step: PatternStep = self.space.patterns.step(self.movers[1].steps, pending, cell);
            let value = if PLAIN {
                node.value + step.gain()
            } else {
                self.leaf_after(cpu, node, cell, step)
            };
            if !PLAIN {
                self.tally.record(Visit { cell, depth: 1, window: window.above(best), value });
            }
            if value >= window.beta {
                found.cutoffs += u64::from(moves.any());
                found.killer = self.space.alike[cell as usize];
                return value;
            }
            best = best.max(value);
            if !moves.any() {
                return best;
            }
            cell = moves.lowest();
            moves = moves.without_lowest();
        }
    }
}
