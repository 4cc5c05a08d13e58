//! The null-window test that each solver kernel implements, and how threads share one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::free::FreeProver;
use super::general::GeneralProver;
use super::gravity::GravityProver;
use crate::base::error::Result;
use crate::board::{
    Bits, Board, Board19, Game, Layout, MAX_BOARD19_BITS, MAX_SIDE, PlainRules, Rules, hash_below,
};
use crate::search::budget::Budget;

/// Optional aids to a null-window test, which change its speed but never its answer.
#[derive(Clone, Copy)]
pub struct TestHints<'a> {
    pub use_book: bool,
    /// The positions that other threads on this test are searching.
    pub busy: Option<&'a BusyPositions>,
}

pub trait Prover: Send + Sync {
    /// Is the score above `alpha`? Returns a lower bound above `alpha` if so, and otherwise an
    /// upper bound at or below it. The answer means nothing if `budget` runs out.
    ///
    /// The game must not be over, and the side to move must have no win in one.
    fn test(&self, game: &Game, alpha: i32, hints: TestHints, budget: &mut Budget) -> i32;
}

/// Picks the kernel for `rules`. Only lines of four under gravity are worth specialising.
pub fn new_prover(rules: Rules, bytes: u64) -> Result<Box<dyn Prover>> {
    let free = match rules.bits() {
        ..=64 => FreeProver::<u64>::boxed,
        65..=128 => FreeProver::<u128>::boxed,
        129..=MAX_BOARD19_BITS => FreeProver::<Board19>::boxed,
        _ => FreeProver::<Board>::boxed,
    };
    match (free(rules, bytes), rules.plain()) {
        (Some(prover), _) => Ok(prover),
        (None, Some(rules)) if rules.bits() <= MAX_BOARD19_BITS => gravity_prover(rules, bytes),
        _ if rules.bits() <= 64 => Ok(Box::new(GeneralProver::<u64>::new(rules, bytes))),
        _ => Ok(Box::new(GeneralProver::<Board>::new(rules, bytes))),
    }
}

fn gravity_prover(rules: PlainRules, bytes: u64) -> Result<Box<dyn Prover>> {
    let new = match (rules.bits(), rules.k() == 4, rules.columns() <= 8) {
        // Eight columns fill two AVX2 registers. A fixed height makes every shift a constant.
        (..=64, true, true) if rules.rows() == 6 => gravity::<u64, 4, 8, 6>,
        (..=64, true, true) => gravity::<u64, 4, 8, 0>,
        (..=64, true, false) => gravity::<u64, 4, MAX_SIDE, 0>,
        (..=128, true, _) => gravity::<u128, 4, MAX_SIDE, 0>,
        (..=64, false, _) => gravity::<u64, 0, MAX_SIDE, 0>,
        (..=128, false, _) => gravity::<u128, 0, MAX_SIDE, 0>,
        _ => gravity::<Board19, 0, MAX_SIDE, 0>,
    };
    new(rules, bytes)
}

fn gravity<B: Bits, const K: usize, const LANES: usize, const ROWS: usize>(
    rules: PlainRules,
    bytes: u64,
) -> Result<Box<dyn Prover>> {
    Ok(Box::new(GravityProver::<B, K, LANES, ROWS>::new(Layout::new(rules), bytes)?))
}

const SLOTS: usize = 1 << 12;

/// Hashes of the positions that threads are searching. A lost or false entry only costs time.
///
/// Each thread runs the whole search on a shared table, but defers moves that another is on:
/// Jean-Christophe Weill's ABDADA. This changes only the move order, and so never a score.
pub struct BusyPositions(Vec<AtomicU64>);

impl BusyPositions {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    /// Calls `settles` on each move until it returns true. `moves` pairs a move with its position.
    #[inline(never)]
    pub fn try_moves<M, B: Bits>(
        &self,
        mut moves: impl Iterator<Item = (M, [B; 2])>,
        mut settles: impl FnMut(M) -> bool,
    ) {
        // The first move usually causes the cutoff, so every thread searches it and none defers it.
        if moves.next().is_none_or(|(first, _)| settles(first)) {
            return;
        }
        let mut deferred = Vec::new();
        for (step, position) in moves {
            let hash = hash_below(position, usize::MAX);
            let slot = &self.0[hash_below(position, SLOTS)];
            if slot.swap(hash as u64, Relaxed) == hash as u64 {
                deferred.push(step);
                continue;
            }
            let is_settled = settles(step);
            slot.store(0, Relaxed);
            if is_settled {
                return;
            }
        }
        deferred.into_iter().any(settles);
    }
}
