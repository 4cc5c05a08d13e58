//! A formula, or some terms of one, counted from scratch.

use std::sync::Arc;

use super::bytecode::StackProgram;
use super::linear::{Linear, Score};
use crate::base::cpu::Cpu;
use crate::board::{Bits, Layout, Move, Rules};

/// A leaf keeps up to this many feature counts on the stack, and allocates only for more.
const STACK_COUNTS: usize = 32;

#[derive(Clone)]
pub enum Recount {
    Sum(Linear),
    Program(Arc<StackProgram>),
}

impl Recount {
    /// The score, from the searching side's stones and then the opponent's.
    #[inline(always)]
    pub fn score<B: Bits, const K: usize>(
        &self,
        cpu: Cpu,
        counter: &FeatureCounter<B, K>,
        stones: [B; 2],
        me_is_x: bool,
    ) -> Score {
        cpu.run(
            self,
            #[inline(always)]
            move |_, recount| {
                let (length, mut sum) = match recount {
                    Self::Sum(linear) => (linear.weights.len(), linear.constant),
                    Self::Program(program) => (program.counts.len(), 0),
                };
                let (mut few, mut many) = ([0; STACK_COUNTS], Vec::new());
                let values = few.get_mut(..length).unwrap_or_else(|| {
                    many.resize(length, 0);
                    &mut many
                });
                // Sums and programs share one loop, since every feature's count is inlined into it.
                for (at, value) in values.iter_mut().enumerate() {
                    let (count, weight) = match recount {
                        Self::Sum(linear) => (&linear.weights[at].0, linear.weights[at].1),
                        Self::Program(program) => (&program.counts[at], 0),
                    };
                    *value = count.of(counter, stones, me_is_x);
                    sum += weight * *value;
                }
                if let Self::Program(program) = recount { program.score(values) } else { sum }
            },
        )
    }
}

/// Whether `cell` counts towards the feature `centre`.
pub fn is_central(cell: Move, rules: Rules) -> bool {
    let middle = |at: usize, side: usize| (2 * at + 1).abs_diff(side) <= 1;
    middle(cell.column(), rules.columns()) && (rules.gravity() || middle(cell.row(), rules.rows()))
}

/// 0 for an inner cell, 1 for a cell on an edge, and 2 for a corner.
pub fn borders(cell: Move, rules: Rules) -> usize {
    let outermost = |at: usize, side: usize| usize::from(at == 0 || at == side - 1);
    outermost(cell.column(), rules.columns()) + outermost(cell.row(), rules.rows())
}

/// The board's layout and the cell masks that features are counted with.
#[derive(Clone)]
pub struct FeatureCounter<B, const K: usize> {
    pub layout: Layout<B, K>,
    /// Rows 1, 3, 5 and so on, from the bottom.
    pub odd_rows: B,
    pub centre: B,
    pub corners: B,
    pub edges: B,
}

impl<B: Bits, const K: usize> FeatureCounter<B, K> {
    pub fn new(layout: Layout<B, K>) -> Self {
        Self {
            layout,
            odd_rows: layout.select(|cell| cell.row() % 2 == 0),
            centre: layout.select(|cell| is_central(cell, layout.rules)),
            corners: layout.select(|cell| borders(cell, layout.rules) == 2),
            edges: layout.select(|cell| borders(cell, layout.rules) == 1),
        }
    }

    /// The worth of one side's `threats`, by its weights for odd rows, even rows and playable cells.
    #[inline(always)]
    pub fn threat_value(&self, weights: &[Score; 3], threats: B, occupied: B) -> Score {
        let count = |cells: B| Score::from((threats & !occupied & cells).count());
        weights[0] * count(self.odd_rows)
            + weights[1] * count(!self.odd_rows)
            + weights[2] * count(self.layout.playable(occupied))
    }
}
