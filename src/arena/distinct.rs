//! How varied a pairing's games are, in bounded memory.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

/// Up to this many distinct games the count is exact.
pub const EXACT_UP_TO: usize = 1_000_000;

/// A pair that makes up half of the games is among the first this many, but for odds of 2^-128.
const PAIRS_WATCHED: usize = 128;

/// Fingerprints are hashes already.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |word, &byte| word << 8 | u64::from(byte));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }
}

#[derive(Default)]
pub struct Variety {
    /// Past the limit, only one fingerprint in 2^`halvings` is kept (Wegman's adaptive sampling).
    games: HashSet<u64, BuildHasherDefault<Unchanged>>,
    halvings: u32,
    pairs: HashMap<u64, u64, BuildHasherDefault<Unchanged>>,
}

impl Variety {
    pub fn add_game(&mut self, fingerprint: u64) {
        // The middle bits choose the sample, since the hash table uses the top and the bottom.
        let sampled = |fingerprint: u64, halvings| (fingerprint >> 24).trailing_zeros() >= halvings;
        if sampled(fingerprint, self.halvings) {
            self.games.insert(fingerprint);
        }
        if self.games.len() > EXACT_UP_TO {
            self.halvings += 1;
            self.games.retain(|&kept| sampled(kept, self.halvings));
        }
    }

    pub fn add_pair(&mut self, fingerprint: u64) {
        if let Some(count) = self.pairs.get_mut(&fingerprint) {
            *count += 1;
        } else if self.pairs.len() < PAIRS_WATCHED {
            self.pairs.insert(fingerprint, 1);
        }
    }

    pub fn distinct_games(&self) -> u64 {
        (self.games.len() as u64) << self.halvings
    }

    pub fn is_estimate(&self) -> bool {
        self.halvings > 0
    }

    /// How often the commonest pair of games was played.
    pub fn commonest_pair(&self) -> u64 {
        self.pairs.values().copied().max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::record::scramble;

    #[test]
    fn the_count_is_exact_up_to_the_limit_and_close_beyond_it() {
        let mut variety = Variety::default();
        (0..1_200_000).for_each(|game| variety.add_game(scramble(game % 1_000_000)));
        assert_eq!((variety.distinct_games(), variety.is_estimate()), (1_000_000, false));
        (0..3_000_000).for_each(|game| variety.add_game(scramble(game)));
        assert!(variety.is_estimate() && variety.distinct_games().abs_diff(3_000_000) < 15_000);
    }
}
