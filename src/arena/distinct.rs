//! How varied a pairing's games are, in bounded memory.

use std::sync::Mutex;

use super::record::Fingerprint;
use crate::base::system::{lock, unpoisoned};

/// Up to this many distinct games the count is exact.
pub const EXACT_UP_TO: usize = 1_000_000;

/// Duplicates are removed when this many fingerprints are held.
const CAPACITY: usize = EXACT_UP_TO + EXACT_UP_TO / 8;

/// Only this many distinct game pairs are tracked, the first seen. A pair that makes up half of the
/// games is missed with probability 2^-128.
const PAIRS_WATCHED: usize = 128;

/// Counting stops at this many distinct beginnings, which is enough variety.
pub const ENOUGH_BEGINNINGS: u64 = 100;

/// The sample is split into this many lists, so that each is checked for duplicates in the cache.
const LISTS: usize = 256;

/// A set of fingerprints, which are hashes already, in the order in which they came.
struct FingerprintSet {
    members: Vec<u64>,
    /// An open hash table of indices into `members`, counted from 1; 0 is an empty slot.
    slots: Vec<u32>,
    room: usize,
}

impl FingerprintSet {
    fn with_room(room: usize) -> Self {
        // A table that is mostly empty saves mispredicted branches.
        let slots = (8 * room).min(CAPACITY).next_power_of_two();
        Self { members: Vec::with_capacity(room), slots: vec![0; slots], room }
    }

    /// The index of `fingerprint` in `members`. A new one is added if there is room.
    #[inline(always)]
    fn enter(&mut self, fingerprint: u64) -> Option<usize> {
        let mask = self.slots.len() - 1;
        let mut slot = (fingerprint / LISTS as u64) as usize & mask;
        while let Some(index) = (self.slots[slot] as usize).checked_sub(1) {
            if self.members[index] == fingerprint {
                return Some(index);
            }
            slot = (slot + 1) & mask;
        }
        (self.members.len() < self.room).then(|| {
            self.members.push(fingerprint);
            self.slots[slot] = self.members.len() as u32;
            self.members.len() - 1
        })
    }
}

/// A sample of fingerprints. Duplicates are removed only now and then, since one large hash set
/// would miss the cache on every game.
struct HashSample {
    lists: Vec<Vec<u64>>,
    /// The fingerprints in `lists`, now and when they were last free of duplicates.
    held: usize,
    distinct: usize,
    /// Past the exact limit, one fingerprint in 2^`halvings` is kept (Wegman's adaptive sampling).
    halvings: u32,
}

impl HashSample {
    /// Which fingerprints are kept cannot be predicted, so this does not branch on it.
    #[inline(always)]
    fn add(&mut self, fingerprint: u64) {
        let is_kept = fingerprint <= u64::MAX >> self.halvings;
        let list = &mut self.lists[fingerprint as usize % LISTS];
        list.push(fingerprint);
        list.truncate(list.len() - usize::from(!is_kept));
        self.held += usize::from(is_kept);
    }

    fn compact(&mut self) {
        if self.held > self.distinct {
            self.held = 0;
            for list in self.lists.iter_mut().filter(|list| !list.is_empty()) {
                let mut set = FingerprintSet::with_room(list.len());
                for &fingerprint in &*list {
                    set.enter(fingerprint);
                }
                list.clone_from(&set.members);
                self.held += list.len();
            }
        }
        while self.held > EXACT_UP_TO {
            (self.halvings, self.held) = (self.halvings + 1, 0);
            for at in 0..LISTS {
                let all = self.lists[at].clone();
                self.lists[at].clear();
                all.iter().for_each(|&fingerprint| self.add(fingerprint));
            }
        }
        self.distinct = self.held;
    }
}

pub struct DistinctCounter {
    games: Mutex<HashSample>,
    beginnings: FingerprintSet,
    pairs: FingerprintSet,
    /// How often each of `pairs` was played.
    pair_counts: [u64; PAIRS_WATCHED],
}

impl DistinctCounter {
    pub fn new() -> Self {
        let games =
            HashSample { lists: vec![Vec::new(); LISTS], held: 0, distinct: 0, halvings: 0 };
        Self {
            games: Mutex::new(games),
            beginnings: FingerprintSet::with_room(ENOUGH_BEGINNINGS as usize),
            pairs: FingerprintSet::with_room(PAIRS_WATCHED),
            pair_counts: [0; _],
        }
    }

    #[inline]
    pub fn add_game(&mut self, fingerprint: Fingerprint) {
        if self.distinct_beginnings() < ENOUGH_BEGINNINGS {
            self.beginnings.enter(fingerprint.beginning);
        }
        let games = unpoisoned(self.games.get_mut());
        games.add(fingerprint.whole);
        if games.held == CAPACITY {
            games.compact();
        }
    }

    pub fn distinct_beginnings(&self) -> u64 {
        self.beginnings.members.len() as u64
    }

    #[inline]
    pub fn add_pair(&mut self, fingerprint: u64) {
        if let Some(pair) = self.pairs.enter(fingerprint) {
            self.pair_counts[pair] += 1;
        }
    }

    /// How many games are distinct, and whether that is only an estimate.
    pub fn distinct_games(&self) -> (u64, bool) {
        let mut games = lock(&self.games);
        games.compact();
        ((games.held as u64) << games.halvings, games.halvings > 0)
    }

    /// How often the commonest pair of games was played.
    pub fn commonest_pair(&self) -> u64 {
        self.pair_counts.into_iter().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::record::scramble;

    #[test]
    fn the_count_is_exact_up_to_the_limit_and_close_beyond_it() {
        let mut variety = DistinctCounter::new();
        let game = |number| Fingerprint { whole: scramble(number), beginning: 0 };
        (0..1_200_000).for_each(|number| variety.add_game(game(number % 1_000_000)));
        assert_eq!(variety.distinct_games(), (1_000_000, false));
        (0..3_000_000).for_each(|number| variety.add_game(game(number)));
        let (count, is_estimate) = variety.distinct_games();
        assert!(is_estimate && count.abs_diff(3_000_000) < 15_000);
    }
}
