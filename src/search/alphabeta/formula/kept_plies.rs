//! The last two plies of the tuned search on a large free board, from [`KeptGains`].
//!
//! The other side's best cell is still there, and worth as much, after any move that is not in
//! line with it. So of those moves only the few that gain enough are tried. The last ply is a
//! maximum over all the cells, and each of them counts as a node.

use super::order::Candidates;
use super::tree::{FormulaNode, FormulaTree, Mover};
use crate::base::cpu::Cpu;
use crate::board::Bits;
use crate::eval::{KeptGains, PatternChange, PatternGains, Patterns, Score, TAKEN};
use crate::search::alphabeta::counters::SearchCounters;
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, INFINITY, Window};

impl<B: Bits, const K: usize> FormulaTree<'_, B, K> {
    /// Brings the kept gains to the position after `last`, which the patterns do not hold yet.
    #[inline(always)]
    pub fn keep_gains(&mut self, cpu: Cpu, last: u32, depth: usize) {
        if let (Some(table), Some(kept)) = (self.kept_table, &mut self.space.kept) {
            let mover = self.movers[1 - depth % 2].owner;
            advance(cpu, kept, depth, &self.space.patterns, table, mover, last);
        }
    }

    /// No position within two moves of the root is reached twice, and with so many moves there
    /// the misses of the cache would be felt.
    #[inline(always)]
    pub fn skips_table(&self) -> bool {
        let is_shallow = |kept: &KeptGains| kept.root_depth() <= 4;
        self.kept_table.is_some() && self.space.kept.as_ref().is_some_and(is_shallow)
    }

    #[inline(always)]
    pub fn kept_plies(
        &mut self,
        cpu: Cpu,
        table: &PatternGains,
        node: &FormulaNode<B>,
        last: u32,
        Candidates { moves, skips_some, .. }: Candidates<B>,
        window: Window,
    ) -> Best {
        let patterns = &self.space.patterns;
        KeptPlies {
            kept: self.space.kept.as_mut().expect("the gains are kept"),
            table,
            patterns,
            pending: patterns.change(self.movers[1].owner, last),
            movers: &self.movers,
            tally: &mut self.tally,
            value: node.value,
            empty_cells: (self.layout.cells ^ node.mine ^ node.theirs).count().into(),
            window,
            best: Best::NONE,
            tried: 0,
        }
        .search(cpu, skips_some.then(|| moves.lowest()))
    }
}

/// What follows is the same for every kernel, and so stands apart from the tree.
#[inline(never)]
fn advance(
    cpu: Cpu,
    kept: &mut KeptGains,
    depth: usize,
    patterns: &Patterns,
    table: &PatternGains,
    mover: usize,
    last: u32,
) {
    cpu.run(
        kept,
        #[inline(always)]
        |_, kept| kept.advance(depth, patterns, table, mover, last),
    );
}

/// The cells with the largest `gains`, the best first, without `except`. Beyond the empty cells
/// they mean nothing.
#[inline(never)]
pub fn best_moves<const N: usize>(cpu: Cpu, gains: &mut [i32], except: Option<u32>) -> [u32; N] {
    cpu.run(
        gains,
        #[inline(always)]
        |cpu, gains| {
            let (mut best, mut last) = ([0; N], except);
            for cell in &mut best {
                if let Some(last) = last {
                    gains[last as usize] = TAKEN;
                }
                *cell = cpu.best_of(gains);
                last = Some(*cell);
            }
            best
        },
    )
}

struct KeptPlies<'a, 'b> {
    kept: &'a mut KeptGains,
    table: &'a PatternGains,
    patterns: &'a Patterns,
    /// The move that led here.
    pending: &'a PatternChange,
    /// The side to move, then the other.
    movers: &'a [Mover<'a>; 2],
    tally: &'a mut SearchCounters<'b>,
    value: Score,
    empty_cells: u64,
    /// Its alpha rises with `best`.
    window: Window,
    best: Best,
    tried: u64,
}

impl KeptPlies<'_, '_> {
    #[inline(never)]
    fn search(&mut self, cpu: Cpu, forced: Option<u32>) -> Best {
        cpu.run(
            &mut *self,
            #[inline(always)]
            |cpu, plies| plies.try_moves(cpu, forced),
        );
        let has_untried = self.tried < self.empty_cells;
        self.tally.count_cutoff_if(has_untried);
        match has_untried && forced.is_none() {
            // Of a move that was passed over, all that is known is that it does not beat alpha.
            true => Best { value: self.window.alpha, ..self.best },
            false => self.best,
        }
    }

    #[inline(always)]
    fn try_moves(&mut self, cpu: Cpu, forced: Option<u32>) {
        let (greediest, strongest) = match forced {
            Some(cell) => return self.try_move(cpu, cell, None),
            None => (cpu.best_of(self.gains(0)), cpu.best_of(self.gains(1))),
        };
        self.tally.work.evals += 2 * self.empty_cells;
        self.best.cell = greediest;
        if self.survives(greediest, strongest) {
            self.try_move(cpu, greediest, Some(strongest).filter(|&reply| reply != greediest));
        }
        if self.is_done() {
            return;
        }
        let [second] = best_moves(cpu, self.kept.copy(2, self.movers[1].owner), Some(strongest));
        if strongest != greediest && self.survives(strongest, second) {
            self.try_move(cpu, strongest, Some(second));
        }
        let mut nth = 0;
        while let Some(cell) = self.kept.in_line(strongest, nth).filter(|_| !self.is_done()) {
            let is_left = cell != greediest && self.gains(0)[cell as usize] > TAKEN;
            if is_left && self.survives(cell, second) {
                self.try_move(cpu, cell, Some(strongest));
            }
            nth += 1;
        }
        let mut start = 0;
        while !self.is_done() && self.gains(0)[greediest as usize] > self.floor(strongest) {
            let Some(cell) = cpu.first_above(self.gains(0), start, self.floor(strongest)) else {
                break;
            };
            if cell != greediest && !self.is_in_line(cell, strongest) {
                self.try_move(cpu, cell, None);
            }
            start = cell + 1;
        }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.best.value >= self.window.beta
    }

    /// Those of the side to move, or for 1 those of the other.
    #[inline(always)]
    fn gains(&self, side: usize) -> &[i32] {
        self.kept.of(2, self.movers[side].owner)
    }

    /// A move must gain more than this to beat alpha in spite of a `reply` that it leaves as it is.
    #[inline(always)]
    fn floor(&self, reply: u32) -> i32 {
        let floor = self.window.alpha - self.value + Score::from(self.gains(1)[reply as usize]);
        floor.clamp(TAKEN.into(), (-TAKEN).into()) as i32
    }

    #[inline(always)]
    fn is_in_line(&self, cell: u32, other: u32) -> bool {
        cell == other || self.patterns.affects(cell, other)
    }

    /// False if `reply` is known to refute the move.
    #[inline(always)]
    fn survives(&self, cell: u32, reply: u32) -> bool {
        self.gains(0)[cell as usize] > self.floor(reply) || self.is_in_line(cell, reply)
    }

    /// The `likely` reply is scored first, and the others only if it does not refute the move.
    #[inline(never)]
    fn try_move(&mut self, cpu: Cpu, cell: u32, likely: Option<u32>) {
        let (window, steps) = (self.window, self.movers[1].steps);
        let before_reply = self.value + Score::from(self.gains(0)[cell as usize]);
        let (mut value, mut leaves) = (INFINITY, 1);
        if let Some(reply) = likely {
            let changes = [self.pending, self.patterns.change(self.movers[0].owner, cell)];
            value = before_reply - self.patterns.step(steps, changes, reply).gain();
            self.tally.record(Visit {
                cell: reply,
                depth: 1,
                window: window.negated(),
                value: -value,
            });
        }
        if value > window.alpha {
            value = value.min(cpu.run(
                &mut *self,
                #[inline(always)]
                |cpu, plies| plies.after_best_reply(cpu, cell, likely, before_reply),
            ));
            leaves = self.empty_cells - 1;
        }
        self.tried += 1;
        self.tally.budget.nodes += 1 + leaves;
        self.tally.work.evals += leaves;
        self.tally.count_cutoff_if(leaves == 1);
        self.tally.record(Visit { cell, depth: 2, window, value });
        if value > self.best.value {
            (self.best, self.window) = (Best { value, cell }, window.above(value));
        }
    }

    /// The least value that a reply to `cell` leaves, other than the one that is `scored`.
    #[inline(always)]
    fn after_best_reply(
        &mut self,
        cpu: Cpu,
        cell: u32,
        scored: Option<u32>,
        before_reply: Score,
    ) -> Score {
        let gains =
            self.kept.replies(self.movers[1].owner, self.patterns, self.table, cell, self.pending);
        gains[scored.unwrap_or(cell) as usize] = TAKEN;
        if let Some(recorder) = self.tally.recorder {
            for (cell, &gain) in (0..).zip(&*gains).filter(|(_, gain)| **gain > TAKEN) {
                let value = Score::from(gain) - before_reply;
                recorder.note(Visit { cell, depth: 1, window: self.window.negated(), value });
            }
        }
        before_reply - Score::from(cpu.most_of(gains))
    }
}
