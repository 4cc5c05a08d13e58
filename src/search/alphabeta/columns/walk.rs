//! Alpha-beta below the root of the search on columns.
//!
//! The last two plies are scored all at once, with no branch. Every lane that holds a move or a
//! reply counts as a node, though alpha-beta would have cut some of them off.

use std::hint::select_unpredictable;

use super::Pass;
use super::position::ColumnWorkspace;
use crate::base::cpu::Vector;
use crate::board::{Bits, Side};
use crate::eval::{ColumnCells, ColumnGains, ColumnTops, Score, Survey, only_in};
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, INFINITY, Window};
use crate::search::alphabeta::table::NO_SLOT;

#[derive(Clone, Copy)]
pub struct ColumnNode<V, B, const SIDES: usize> {
    pub tops: ColumnTops<V, SIDES>,
    /// 16 bits for each column, which tell apart all that it can hold.
    pub key: [B; 2],
    /// For the side to move.
    pub value: Score,
}

/// One move, and what its [`Survey`] says of it.
#[derive(Clone, Copy)]
pub struct ColumnStep {
    column: usize,
    gain: i32,
    made: i32,
}

impl ColumnStep {
    #[inline(always)]
    pub fn of<V: Vector>(survey: &Survey<V>, column: usize) -> Self {
        let column = column % V::WORDS;
        Self { column, gain: survey.gains.words()[column], made: survey.made.words()[column] }
    }
}

impl<V: Vector, B: Bits, const SIDES: usize> ColumnNode<V, B, SIDES> {
    /// X's stones and a bit above the column, less that bit on the empty board.
    #[inline(always)]
    fn key_after(&self, column: usize) -> [B; 2] {
        let (half, at) = (column / (V::WORDS / 2), 16 * (column % (V::WORDS / 2)));
        let bit = B::bit((at + self.tops.height(column) % 16) as u32);
        let change = bit << 1 | select_unpredictable(self.tops.mover == Side::O, bit, B::EMPTY);
        let in_first = select_unpredictable(half == 0, change, B::EMPTY);
        [self.key[0] ^ in_first, self.key[1] ^ in_first ^ change]
    }

    #[inline(always)]
    fn after(&self, cells: &mut ColumnCells, step: ColumnStep) -> Self {
        Self {
            tops: self.tops.after(cells, step.column, step.made),
            key: self.key_after(step.column),
            value: -(self.value + Score::from(step.gain)),
        }
    }

    /// The same by a call, for where time does not matter.
    #[inline(never)]
    pub fn child(&self, cells: &mut ColumnCells, step: ColumnStep) -> Self {
        self.tops.vector().run(
            self,
            #[inline(always)]
            |node| node.after(cells, step),
        )
    }

    #[inline(never)]
    pub fn survey(&self, gains: &ColumnGains) -> Survey<V> {
        self.tops.vector().run(
            &self.tops,
            #[inline(always)]
            |tops| tops.survey(gains),
        )
    }
}

pub struct ColumnWalk<'a, 'b, B> {
    pub pass: &'a mut Pass<'b>,
    pub space: &'a mut ColumnWorkspace<B>,
    pub gains: &'a ColumnGains,
}

impl<B: Bits> ColumnWalk<'_, '_, B> {
    /// Value of the position after a safe move, for the side then to move; `depth` is 2 or more.
    #[inline(always)]
    pub fn value_after<V: Vector, const SIDES: usize>(
        &mut self,
        parent: &ColumnNode<V, B, SIDES>,
        step: ColumnStep,
        depth: usize,
        window: Window,
    ) -> Score {
        let (v, ceiling) = (parent.tops.vector(), self.pass.wins.soonest(depth));
        if ceiling <= window.alpha {
            self.pass.tally.count_cutoff_if(true);
            return ceiling;
        }
        if depth == 2 {
            return v.run(
                self,
                #[inline(always)]
                move |walk| walk.last_two_plies(parent, step, window),
            );
        }
        let key = parent.key_after(step.column);
        let slot = match depth > self.pass.tabled_up_to {
            true => NO_SLOT,
            false => self.space.table.slot_below(key, self.pass.most_slots),
        };
        let mut first = if depth == 3 { self.space.killer } else { 0 };
        if let Some(known) = self.space.table.recall(slot, key, depth) {
            if let Some(value) = known.settles(window) {
                self.pass.tally.count_table_hit();
                return value;
            }
            first = 1 << known.best;
        }
        let best = v.run(
            &mut *self,
            #[inline(always)]
            move |walk| {
                let node = parent.after(&mut walk.space.cells, step);
                walk.try_moves(&node, first, depth, window)
            },
        );
        self.space.table.store(slot, key, depth, window, best);
        best.value
    }

    /// The best move, with its column for its cell. One in the set `first` comes before the rest.
    #[inline(always)]
    fn try_moves<V: Vector, const SIDES: usize>(
        &mut self,
        node: &ColumnNode<V, B, SIDES>,
        first: u32,
        depth: usize,
        window: Window,
    ) -> Best {
        let moves = node.tops.safe_moves();
        if let Some(value) = self.pass.wins.settle(moves != 0, depth, window) {
            self.pass.tally.count_cutoff_if(true);
            return Best { value, cell: 0 };
        }
        let window = window.below(self.pass.wins.soonest(depth));
        let survey = node.tops.survey(self.gains);
        let mut ranks = only_in(moves & !first, self.space.ranks(&survey), i32::MIN);
        let (mut first, mut untried, mut best) = (moves & first, moves.count_ones(), Best::NONE);
        self.pass.tally.work.evals += u64::from(node.tops.open().count_ones());
        while untried > 0 && !self.pass.tally.budget.is_spent() {
            untried -= 1;
            self.pass.tally.budget.nodes += 1;
            let column = if first != 0 {
                std::mem::take(&mut first).trailing_zeros() as usize
            } else {
                let highest = ranks.largest();
                ranks = ranks.equal(highest).select(ranks.splat(i32::MIN), ranks);
                highest.words()[0] as usize % 16
            };
            let (step, window) = (ColumnStep::of(&survey, column), window.above(best.value));
            let value = -self.value_after(node, step, depth - 1, window.negated());
            if let Some(recorder) = self.pass.tally.recorder {
                recorder.note(Visit { cell: self.cell(node, column), depth, window, value });
            }
            best =
                select_unpredictable(value > best.value, Best { value, cell: column as u32 }, best);
            if value >= window.beta {
                self.space.killer = if depth == 3 { 1 << column } else { self.space.killer };
                break;
            }
        }
        self.pass.tally.count_cutoff_if(moves != node.tops.open() || untried > 0);
        best
    }

    #[inline(always)]
    fn last_two_plies<V: Vector, const SIDES: usize>(
        &mut self,
        parent: &ColumnNode<V, B, SIDES>,
        step: ColumnStep,
        window: Window,
    ) -> Score {
        let ColumnNode { tops, value, .. } = parent.after(&mut self.space.cells, step);
        let (open, moves, pass) = (tops.open(), tops.safe_moves(), &mut *self.pass);
        if let Some(value) = pass.wins.settle(moves != 0, 2, window) {
            pass.tally.count_cutoff_if(true);
            return value;
        }
        // Each move has a reply in every open column, but for its own if it fills that.
        let leaves =
            moves.count_ones() * open.count_ones() - (moves & !tops.open_above()).count_ones();
        pass.tally.budget.nodes += u64::from(moves.count_ones() + leaves);
        pass.tally.work.evals += u64::from(leaves) * pass.evals_per_leaf;
        pass.tally.count_cutoff_if(moves != open);
        let value = value + Score::from(tops.two_plies(self.gains, moves));
        if pass.tally.recorder.is_some() {
            self.record_lanes(parent, step, moves, window);
        }
        value
    }

    /// A vector keeps only the best of its lanes, so each is scored again for the recorder.
    #[cold]
    #[inline(never)]
    fn record_lanes<V: Vector, const SIDES: usize>(
        &mut self,
        parent: &ColumnNode<V, B, SIDES>,
        step: ColumnStep,
        moves: u32,
        window: Window,
    ) {
        let node = parent.child(&mut self.space.cells, step);
        let survey = node.survey(self.gains);
        for column in u64::from(moves).indices().map(|column| column as usize) {
            let after = node.child(&mut self.space.cells, ColumnStep::of(&survey, column));
            let (replies, mut best) = (after.survey(self.gains), -INFINITY);
            for reply in u64::from(after.tops.open()).indices().map(|reply| reply as usize) {
                let value = after.value + Score::from(ColumnStep::of(&replies, reply).gain);
                let (cell, window) = (self.cell(&after, reply), window.negated());
                self.pass.tally.record(Visit { cell, depth: 1, window, value });
                best = best.max(value);
            }
            let cell = self.cell(&node, column);
            self.pass.tally.record(Visit { cell, depth: 2, window, value: -best });
        }
    }

    /// The bit index of a move.
    #[inline(always)]
    fn cell<V: Vector, const SIDES: usize>(
        &self,
        node: &ColumnNode<V, B, SIDES>,
        column: usize,
    ) -> u32 {
        column as u32 * self.space.stride + node.tops.height(column) as u32
    }
}
