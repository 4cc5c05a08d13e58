//! Vectorised scans of slices whose length is a multiple of 32, for use within [`Cpu::run`].

use super::pair::Pair;
use super::vector::Vector;
use super::{Cpu, Portable};

impl Cpu {
    #[inline(always)]
    pub fn max_of(self, words: &[i32]) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(v) = self.avx2() {
            return max_of(Pair::new(v), words);
        }
        max_of(Pair::new(Portable::default()), words)
    }

    /// The first index from `start` whose word exceeds `floor`. `floor - word` must not overflow.
    #[inline(always)]
    pub fn first_above(self, words: &[i32], start: u32, floor: i32) -> Option<u32> {
        #[cfg(target_arch = "x86_64")]
        if let Some(v) = self.avx2() {
            return first_above(v, words, start, floor);
        }
        first_above(Portable::default(), words, start, floor)
    }

    /// The first index of the largest word.
    #[inline(always)]
    pub fn argmax(self, words: &[i32]) -> u32 {
        self.first_above(words, 0, self.max_of(words) - 1).unwrap_or(0)
    }
}

#[inline(always)]
fn max_of<V: Vector>(v: V, words: &[i32]) -> i32 {
    let mut most = v.splat(i32::MIN);
    for chunk in words.as_chunks::<32>().0 {
        for part in 0..32 / V::WORDS {
            most = most.max(v.read(&chunk[part * V::WORDS..]));
        }
    }
    most.largest().words()[0]
}

#[inline(always)]
fn first_above<V: Vector>(v: V, words: &[i32], start: u32, floor: i32) -> Option<u32> {
    let (mut chunk_start, mut wanted) = (start & !31, u32::MAX << (start % 32));
    for chunk in &words.as_chunks::<32>().0[start as usize / 32..] {
        let mut found = 0;
        for part in 0..32 / V::WORDS {
            let at = part * V::WORDS;
            found |= v.splat(floor).minus(v.read(&chunk[at..])).signs() << at;
        }
        if found & wanted != 0 {
            return Some(chunk_start + (found & wanted).trailing_zeros());
        }
        (chunk_start, wanted) = (chunk_start + 32, u32::MAX);
    }
    None
}
