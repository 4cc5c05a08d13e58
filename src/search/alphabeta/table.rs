//! The transposition table of the depth-limited search.

use bytemuck::{Zeroable, zeroed_slice_box};

use super::score::{Best, INFINITY, Window};
use crate::board::{Bits, Rules, hash_below};
use crate::eval::Score;

/// A table size that suits the tree. Staying in the CPU cache matters more than extra hits.
pub fn default_table_bytes(rules: Rules, depth: usize) -> u64 {
    let best_case_leaves = (rules.actions() as u64).saturating_pow(depth as u32 / 2);
    best_case_leaves.saturating_mul(128).clamp(1 << 12, 1 << 24).next_power_of_two()
}

/// A slot index for which probes miss and stores do nothing.
pub const NO_SLOT: usize = usize::MAX;

/// A transposition table entry. Its key is the whole position, so keys cannot collide.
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

/// The bounds and best move that a probe found for a position.
pub struct TableHit {
    pub lower: Score,
    pub upper: Score,
    /// The bit index of the best move found, perhaps at another depth.
    pub best: u32,
}

/// A transposition table for the searches of one root position.
///
/// A position's stones fix its distance from the root, so win scores need no adjusting.
pub struct TranspositionTable<B> {
    entries: Box<[TableEntry<B>]>,
    epoch: u16,
}

impl<B: Bits> TranspositionTable<B> {
    /// Allocates a table of `bytes`; 0 disables it. The system commits pages only on first use.
    pub fn new(bytes: u64) -> Self {
        Self { entries: zeroed_slice_box(bytes as usize / size_of::<TableEntry<B>>()), epoch: 1 }
    }

    /// Empties the table by starting a new epoch. Entries are rewritten only when the epoch wraps.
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

    /// [`slot`](Self::slot) for a search that `prunes`. Minimax gets the position's own entry or a
    /// free one nearby, so that it searches each position once while the table has room.
    #[inline(always)]
    pub fn slot_for(&self, stones: [B; 2], prunes: bool) -> usize {
        if prunes || self.entries.is_empty() { self.slot(stones) } else { self.own_slot(stones) }
    }

    #[inline(never)]
    fn own_slot(&self, stones: [B; 2]) -> usize {
        const MOST_PROBES: usize = 32;
        let home = self.slot(stones);
        let is_usable = |&slot: &usize| {
            self.entries[slot].epoch != self.epoch || self.entries[slot].stones == stones
        };
        (home..self.entries.len()).chain(0..home).take(MOST_PROBES).find(is_usable).unwrap_or(home)
    }

    /// [`slot`](Self::slot), limited to the first `most` slots.
    #[inline(always)]
    pub fn slot_below(&self, stones: [B; 2], most: usize) -> usize {
        hash_below(stones, self.entries.len().min(most))
    }

    #[inline(always)]
    pub fn probe(&self, slot: usize, stones: [B; 2], depth: usize) -> Option<TableHit> {
        let entry = self.entries.get(slot)?;
        // One branch tests both key and epoch, since a test of the epoch alone predicts badly.
        let differences = (entry.stones[0] ^ stones[0]) | (entry.stones[1] ^ stones[1]);
        if (differences | B::from_word((entry.epoch ^ self.epoch).into())).any() {
            return None;
        }
        // Use only values of equal depth: a deeper one would differ from fixed-depth minimax.
        let usable = usize::from(entry.depth) == depth;
        Some(TableHit {
            lower: if usable & entry.is_lower_bound { entry.value } else { -INFINITY },
            upper: if usable & entry.is_upper_bound { entry.value } else { INFINITY },
            best: entry.best.into(),
        })
    }

    /// Stores a search's best move and value, as exact or as a bound according to `window`.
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

impl TableHit {
    /// The value to return without searching, if the stored bounds decide this window.
    #[inline(always)]
    pub fn cutoff(&self, Window { alpha, beta }: Window) -> Option<Score> {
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
            table.probe(slot, stones, 3).and_then(|known| known.cutoff(Window::FULL)),
            Some(5)
        );
        for _ in 0..3 * usize::from(u16::MAX) {
            table.clear();
            assert!(table.probe(slot, stones, 3).is_none());
        }
    }
}
