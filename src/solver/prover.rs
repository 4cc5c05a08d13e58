//! The one question that a solver's kernel answers, and the choice of a kernel.

use super::falling::Falling;
use super::free::Free;
use crate::board::{Bits, Game, Kernel, Layout, with_kernel};
use crate::error::Result;
use crate::rules::{MAX_SIDE, Rules};
use crate::search::Budget;

pub trait Prover: Send + Sync {
    /// Is the score above `alpha`? Returns a lower bound above `alpha` if so, and otherwise an
    /// upper bound at or below it. The answer means nothing if `budget` runs out.
    ///
    /// The game must not be over, and the side to move must have no win in one.
    fn test(&self, game: &Game, alpha: i32, use_book: bool, budget: &mut Budget) -> i32;
}

pub fn new_prover(rules: Rules, table_bytes: u64) -> Result<Box<dyn Prover>> {
    if rules.gravity()
        && rules.k() == 4
        && rules.columns() <= 8
        && rules.cells() + rules.columns() <= 64
    {
        // Eight columns fill two AVX2 registers. A fixed height makes every shift a constant.
        let layout = Layout::<u64, 4>::new(rules);
        return Ok(match rules.rows() {
            6 => Box::new(Falling::<u64, 4, 8, 6>::new(layout, table_bytes)?),
            _ => Box::new(Falling::<u64, 4, 8, 0>::new(layout, table_bytes)?),
        });
    }
    with_kernel(rules, Builder { table_bytes })
}

struct Builder {
    table_bytes: u64,
}

impl Kernel for Builder {
    type Output = Result<Box<dyn Prover>>;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> Self::Output {
        Ok(match layout.rules.gravity() {
            true => Box::new(Falling::<B, K, MAX_SIDE, 0>::new(layout, self.table_bytes)?),
            false => Box::new(Free::new(layout, self.table_bytes)),
        })
    }
}
