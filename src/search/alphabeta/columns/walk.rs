//! Alpha-beta below the root of the search on columns.
//!
//! The last two plies are scored all at once, with no branch. Every lane that holds a move or a
//! reply counts as a node, though alpha-beta would have cut some of them off.

use std::hint::select_unpredictable;

use super::ColumnContext;
use super::position::ColumnWorkspace;
use crate::base::cpu::Vector;
use crate::board::{Bits, Side};
use crate::eval::{ColumnAccumulator, ColumnCells, ColumnGains, ColumnScores, Score};
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, INFINITY, Window};
use crate::search::alphabeta::table::NO_SLOT;

#[derive(Clone, Copy)]
pub struct ColumnNode<V, B, const SIDES: usize> {
    pub accumulator: ColumnAccumulator<V, SIDES>,
    /// The table key: 16 bits for each column, which identify its contents exactly.
    pub key: [B; 2],
    /// The evaluation for the side to move.
    pub value: Score,
}

/// One move: its column, and that column's lanes of the [`ColumnScores`].
#[derive(Clone, Copy)]
pub struct ColumnStep {
    column: usize,
    gain: i32,
    made: i32,
}

impl ColumnStep {
    #[inline(always)]
    pub fn of<V: Vector>(move_effects: &ColumnScores<V>, column: usize) -> Self {
        let column = column % V::WORDS;
        Self {
            column,
            gain: move_effects.gains.words()[column],
            made: move_effects.made.words()[column],
        }
    }
}

impl<V: Vector, B: Bits, const SIDES: usize> ColumnNode<V, B, SIDES> {
    /// The key after a move. Per column: X's stones and a bit above the top, XOR the bottom bit.
    #[inline(always)]
    fn key_after(&self, column: usize) -> [B; 2] {
        let (half, at) = (column / (V::WORDS / 2), 16 * (column % (V::WORDS / 2)));
        let bit = B::bit((at + self.accumulator.height(column) % 16) as u32);
        let change =
            bit << 1 | select_unpredictable(self.accumulator.mover == Side::O, bit, B::EMPTY);
        let in_first = select_unpredictable(half == 0, change, B::EMPTY);
        [self.key[0] ^ in_first, self.key[1] ^ in_first ^ change]
    }

    #[inline(always)]
    fn after(&self, cells: &mut ColumnCells, step: ColumnStep, key: [B; 2]) -> Self {
        Self {
            accumulator: self.accumulator.after(cells, step.column, step.made),
            key,
            value: -(self.value + Score::from(step.gain)),
        }
    }

    /// [`after`](Self::after) without inlining, for code where speed does not matter.
    #[inline(never)]
    pub fn child(&self, cells: &mut ColumnCells, step: ColumnStep) -> Self {
        self.accumulator.vector().run(
            self,
            #[inline(always)]
            |node| node.after(cells, step, node.key_after(step.column)),
        )
    }

    #[inline(never)]
    pub fn move_effects(&self, gains: &ColumnGains) -> ColumnScores<V> {
        self.accumulator.vector().run(
            &self.accumulator,
            #[inline(always)]
            |accumulator| accumulator.move_effects(gains),
        )
    }
}

pub struct ColumnWalk<'a, 'b, B> {
    pub context: &'a mut ColumnContext<'b>,
    pub workspace: &'a mut ColumnWorkspace<B>,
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
        let (v, ceiling) = (parent.accumulator.vector(), self.context.wins.soonest(depth));
        if ceiling <= window.alpha {
            self.context.counters.count_cutoff_if(true);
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
        let slot = match depth > self.context.max_table_depth {
            true => NO_SLOT,
            false => self.workspace.table.slot_below(key, self.context.max_slots),
        };
        let mut first = if depth == 3 { self.workspace.killer } else { 0 };
        if let Some(known) = self.workspace.table.probe(slot, key, depth) {
            if let Some(value) = known.cutoff(window) {
                self.context.counters.count_table_hit();
                return value;
            }
            first = 1 << known.best;
        }
        let best = v.run(
            &mut *self,
            #[inline(always)]
            move |walk| {
                let node = parent.after(&mut walk.workspace.cells, step, key);
                walk.try_moves(&node, first, depth, window)
            },
        );
        self.workspace.table.store(slot, key, depth, window, best);
        best.value
    }

    /// The best move, with its column in `Best::cell`. A column in the set `first` is tried first.
    #[inline(always)]
    fn try_moves<V: Vector, const SIDES: usize>(
        &mut self,
        node: &ColumnNode<V, B, SIDES>,
        first: u32,
        depth: usize,
        window: Window,
    ) -> Best {
        let moves = node.accumulator.safe_moves();
        if let Some(value) = self.context.wins.settle(moves != 0, depth, window) {
            self.context.counters.count_cutoff_if(true);
            return Best { value, cell: 0 };
        }
        let window = window.below(self.context.wins.soonest(depth));
        let move_effects = node.accumulator.move_effects(self.gains);
        let mut ranked = self.workspace.rank(&move_effects, moves & !first);
        let (mut untried, mut best) = (moves.count_ones(), Best::NONE);
        let mut next = match moves & first {
            0 => ranked.take_best(),
            first => first.trailing_zeros() as usize,
        };
        self.context.counters.work.evals += u64::from(node.accumulator.open().count_ones());
        while untried > 0 && !self.context.counters.budget.is_spent() {
            untried -= 1;
            self.context.counters.budget.nodes += 1;
            // The next move is picked early, so that its search does not wait for that.
            let column = std::mem::replace(&mut next, ranked.take_best());
            let (step, window) = (ColumnStep::of(&move_effects, column), window.above(best.value));
            let value = -self.value_after(node, step, depth - 1, window.negated());
            if let Some(recorder) = self.context.counters.recorder {
                recorder.note(Visit { cell: self.cell(node, column), depth, window, value });
            }
            best =
                select_unpredictable(value > best.value, Best { value, cell: column as u32 }, best);
            if value >= window.beta {
                self.workspace.killer =
                    if depth == 3 { 1 << column } else { self.workspace.killer };
                break;
            }
        }
        self.context.counters.count_cutoff_if(moves != node.accumulator.open() || untried > 0);
        best
    }

    #[inline(always)]
    fn last_two_plies<V: Vector, const SIDES: usize>(
        &mut self,
        parent: &ColumnNode<V, B, SIDES>,
        step: ColumnStep,
        window: Window,
    ) -> Score {
        // The table is not used here, so any key will do.
        let ColumnNode { accumulator, value, .. } =
            parent.after(&mut self.workspace.cells, step, parent.key);
        let (open, moves, context) =
            (accumulator.open(), accumulator.safe_moves(), &mut *self.context);
        if let Some(value) = context.wins.settle(moves != 0, 2, window) {
            context.counters.count_cutoff_if(true);
            return value;
        }
        // Each move has a reply in every open column, except a column that the move fills.
        let leaves = moves.count_ones() * open.count_ones()
            - (moves & !accumulator.open_above()).count_ones();
        context.counters.budget.nodes += u64::from(moves.count_ones() + leaves);
        context.leaves += u64::from(leaves);
        context.counters.count_cutoff_if(moves != open);
        let value = value + Score::from(accumulator.two_plies(self.gains, moves));
        if context.counters.recorder.is_some() {
            self.record_lanes(parent, step, moves, window);
        }
        value
    }

    /// Rescores each leaf for the recorder, since the vector code keeps only the best lane.
    #[cold]
    #[inline(never)]
    fn record_lanes<V: Vector, const SIDES: usize>(
        &mut self,
        parent: &ColumnNode<V, B, SIDES>,
        step: ColumnStep,
        moves: u32,
        window: Window,
    ) {
        let node = parent.child(&mut self.workspace.cells, step);
        let move_effects = node.move_effects(self.gains);
        for column in u64::from(moves).indices().map(|column| column as usize) {
            let after =
                node.child(&mut self.workspace.cells, ColumnStep::of(&move_effects, column));
            let (replies, mut best) = (after.move_effects(self.gains), -INFINITY);
            for reply in u64::from(after.accumulator.open()).indices().map(|reply| reply as usize) {
                let value = after.value + Score::from(ColumnStep::of(&replies, reply).gain);
                let (cell, window) = (self.cell(&after, reply), window.negated());
                self.context.counters.record(Visit { cell, depth: 1, window, value });
                best = best.max(value);
            }
            let cell = self.cell(&node, column);
            self.context.counters.record(Visit { cell, depth: 2, window, value: -best });
        }
    }

    /// The bit index of the cell where a stone lands in `column`.
    #[inline(always)]
    fn cell<V: Vector, const SIDES: usize>(
        &self,
        node: &ColumnNode<V, B, SIDES>,
        column: usize,
    ) -> u32 {
        column as u32 * self.workspace.stride + node.accumulator.height(column) as u32
    }
}
