//! A formula, or some terms of one, counted from scratch.

use std::sync::Arc;

use super::counter::Counter;
use super::linear::{Linear, Score};
use super::program::Program;
use crate::board::Bits;
use crate::cpu::Cpu;

/// A leaf with no more counts than this allocates nothing.
const USUAL_COUNTS: usize = 32;

#[derive(Clone)]
pub enum Recount {
    Sum(Linear),
    Program(Arc<Program>),
}

impl Recount {
    /// `stones` are me's, then opp's.
    #[inline(always)]
    pub fn score<B: Bits, const K: usize>(
        &self,
        cpu: Cpu,
        counter: &Counter<B, K>,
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
                let (mut few, mut many) = ([0; USUAL_COUNTS], Vec::new());
                let values = few.get_mut(..length).unwrap_or_else(|| {
                    many.resize(length, 0);
                    &mut many
                });
                // One loop for both, since every feature's count is inlined into it.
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
