//! The transposition table of the depth-limited search.

use bytemuck::{Zeroable, zeroed_slice_box};

use super::score::{Best, INFINITY, Window};
use crate::board::{Bits, Rules, hash_below};
use crate::eval::Score;

/// A size that suits the tree: a small table stays in the cache, which matters more than hits.
pub fn default_table_bytes(rules: Rules, depth: usize) -> u64 {
    let best_case_leaves = (rules.branching() as u64).saturating_pow(depth as u32 / 2);
    best_case_leaves.saturating_mul(128).clamp(1 << 12, 1 << 24).next_power_of_two()
}

/// A slot that recalls and stores nothing.
pub const NO_SLOT: usize = usize::MAX;

/// The whole position is the key, so no two can collide.
#[derive(Clone, Copy, Zeroable)]
struct TableEntry<B> {
    stones: [B; 2],
    value: Score,
    epoch: u16,
    depth: u16,
    best: u16,
    is_lower_bound: bool,
    is_upper_bound: bool,
}

/// What the table knows of a position.
pub struct Recall {
    pub lower: Score,
    pub upper: Score,
    /// The bit index of the best move found, perhaps at another depth.
    pub best: u32,
}

/// Holds positions for the choice of one move.
///
/// A position's stones fix its distance from that root, so win scores need no adjusting.
pub struct TranspositionTable<B> {
    entries: Box<[TableEntry<B>]>,
    epoch: u16,
}

impl<B: Bits> TranspositionTable<B> {
    /// With 0 bytes the table is off. Its pages cost nothing until they are used.
    pub fn new(bytes: u64) -> Self {
        Self { entries: zeroed_slice_box(bytes as usize / size_of::<TableEntry<B>>()), epoch: 1 }
    }

    /// Forgets everything, in constant time but for once in 65,535.
    pub fn clear(&mut self) {
        if self.epoch == u16::MAX {
            self.entries.iter_mut().for_each(|entry| entry.epoch = 0);
            self.epoch = 0;
        }
        self.epoch += 1;
    }

    #[inline(always)]
    pub fn slot(&self, stones: [B; 2]) -> usize {
        hash_below(stones, self.entries.len())
    }

    /// The same among the first `most` slots.
    #[inline(always)]
    pub fn slot_below(&self, stones: [B; 2], most: usize) -> usize {
        hash_below(stones, self.entries.len().min(most))
    }

    #[inline(always)]
    pub fn recall(&self, slot: usize, stones: [B; 2], depth: usize) -> Option<Recall> {
        let entry = self.entries.get(slot)?;
        // One test, since a stale entry for the same position would be hard to predict.
        let differences = (entry.stones[0] ^ stones[0]) | (entry.stones[1] ^ stones[1]);
        if (differences | B::from_word((entry.epoch ^ self.epoch).into())).any() {
            return None;
        }
        // A deeper value would be better, but it would not be minimax's at this depth.
        let usable = usize::from(entry.depth) == depth;
        Some(Recall {
            lower: if usable & entry.is_lower_bound { entry.value } else { -INFINITY },
            upper: if usable & entry.is_upper_bound { entry.value } else { INFINITY },
            best: entry.best.into(),
        })
    }

    /// Records what a search with this window returned.
    #[inline(always)]
    pub fn store(
        &mut self,
        slot: usize,
        stones: [B; 2],
        depth: usize,
        window: Window,
        Best { value, cell }: Best,
    ) {
        if let Some(entry) = self.entries.get_mut(slot) {
            *entry = TableEntry {
                stones,
                value,
                epoch: self.epoch,
                depth: depth as u16,
                best: cell as u16,
                is_lower_bound: value > window.alpha,
                is_upper_bound: value < window.beta,
            };
        }
    }
}

impl Recall {
    /// The value to return, if what is known settles a search with this window.
    #[inline(always)]
    pub fn settles(&self, Window { alpha, beta }: Window) -> Option<Score> {
        if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper <= alpha || self.lower == self.upper).then_some(self.upper)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_does_not_come_back_when_the_epoch_wraps() {
        let mut table = TranspositionTable::<u64>::new(1024);
        let (stones, slot) = ([1, 2], table.slot([1, 2]));
        table.store(slot, stones, 3, Window::FULL, Best { value: 5, cell: 0 });
        assert_eq!(
            table.recall(slot, stones, 3).and_then(|known| known.settles(Window::FULL)),
            Some(5)
        );
        for _ in 0..3 * usize::from(u16::MAX) {
            table.clear();
            assert!(table.recall(slot, stones, 3).is_none());
        }
    }
}
