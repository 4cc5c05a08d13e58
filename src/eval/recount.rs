//! A formula, or some terms of one, counted from scratch.

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::bytecode::StackProgram;
use super::features::Count;
use super::linear::{Linear, Score};
use crate::base::cpu::Cpu;
use crate::board::{Bits, Game, Kernel, Layout, Move, Rules, Side};

/// A leaf keeps up to this many feature counts on the stack, and allocates only for more.
const STACK_COUNTS: usize = 32;

#[derive(Clone)]
pub enum Recount {
    Sum(Linear),
    Program(Arc<StackProgram>),
}

impl Recount {
    /// The score, from the searching side's stones and then the opponent's.
    pub fn score<B: Bits, const K: usize>(
        &self,
        cpu: Cpu,
        counter: &FeatureCounter<B, K>,
        stones: [B; 2],
        me_is_x: bool,
    ) -> Score {
        match self {
            Self::Sum(Linear { constant, weights, .. }) => {
                constant + counter.count_terms(cpu, weights, &[], &mut [], stones, me_is_x)
            }
            Self::Program(program) => {
                let (mut few, mut many) = ([0; STACK_COUNTS], Vec::new());
                let values = few.get_mut(..program.counts.len()).unwrap_or_else(|| {
                    many.resize(program.counts.len(), 0);
                    &mut many
                });
                counter.count_terms(cpu, &[], &program.counts, values, stones, me_is_x);
                program.score(values)
            }
        }
    }
}

/// Gives the value of each count in a game, for a side.
pub type CountAll = dyn Fn(&[Count], &Game, Side) -> Vec<i64> + Send + Sync + RefUnwindSafe;

/// Builds the [`CountAll`] of a plain board, from the code that its searches use.
pub struct CountAllBuilder;

impl Kernel for CountAllBuilder {
    type Output = Arc<CountAll>;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> Self::Output {
        let (counter, cpu) = (FeatureCounter::new(layout), Cpu::detect());
        Arc::new(move |counts, game, me| {
            let stones = [B::narrow(game.stones(me)), B::narrow(game.stones(me.other()))];
            let mut values = vec![0; counts.len()];
            counter.count_terms(cpu, &[], counts, &mut values, stones, me == Side::X);
            values
        })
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

    /// Puts the value of each of `counts` into `values`, and returns the sum of the `weighted` counts.
    /// One loop serves both, since every feature's count is inlined into it.
    #[inline(always)]
    fn count_terms(
        &self,
        cpu: Cpu,
        weighted: &[(Count, Score)],
        counts: &[Count],
        values: &mut [i64],
        stones: [B; 2],
        me_is_x: bool,
    ) -> Score {
        cpu.run(
            values,
            #[inline(always)]
            move |_, values| {
                let mut sum = 0;
                for at in 0..counts.len() + weighted.len() {
                    let (count, weight) = match counts.get(at) {
                        Some(count) => (count, 0),
                        None => (&weighted[at - counts.len()].0, weighted[at - counts.len()].1),
                    };
                    let value = count.of(self, stones, me_is_x);
                    if let Some(slot) = values.get_mut(at) {
                        *slot = value;
                    }
                    sum += weight * value;
                }
                sum
            },
        )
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
