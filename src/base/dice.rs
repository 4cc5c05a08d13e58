//! Seeded randomness that is the same on every machine and in every version.

use super::cpu::{Cpu, MapInline};

/// A seeded source of random choices. An [`Agent`](crate::Agent) that draws from nothing
/// else plays the same games for the same seed, on any number of threads.
// Sampling is implemented here on raw words, because `rand` may change its distributions.
#[derive(Clone, Debug)]
pub struct Dice([u64; 4]);

impl Dice {
    /// Dice that always roll alike for the same `seed`.
    pub fn new(seed: u64) -> Self {
        DiceSource::new(seed, Purpose::Analysis, 0).dice(0)
    }

    /// A uniform number from 0 to `bound - 1`; 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // Multiply and shift: the bias is under bound / 2^64.
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// A uniform number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// 64 uniform bits, such as the seed of another generator.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        // Blackman and Vigna's xoshiro256++. A crate's version is slow to seed without LTO.
        let [a, b, c, d] = self.0;
        self.0 = [a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, (b ^ d).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }

    /// A uniformly chosen element of `items`, which must not be empty.
    #[inline]
    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

/// What a random stream is used for. Stored runs depend on these numbers, which key the stream.
#[derive(Clone, Copy)]
pub enum Purpose {
    Games = 1,
    Openings = 2,
    Analysis = 3,
    Hunt = 4,
    Sample = 5,
    Balance = 6,
    Tuning = 11,
    Tuples = 20,
    Training = 21,
    SelfPlay = 22,
}

/// The ChaCha8 blocks that are computed together, each in a lane of the processor's vectors.
const LANES: usize = 16;

/// Numbered, independent [`Dice`]: number n is seeded by the n-th 32 bytes of a ChaCha8 stream.
///
/// Keying ChaCha8 anew for each player would cost as much as a whole random game. So the stream is
/// read in batches, and computed here, since `rand`'s takes three times as long.
pub struct DiceSource {
    key: [u64; 4],
    /// The number of the batch that `words` holds.
    batch: Option<u64>,
    /// The words of the batch's blocks, by their place in a block and then by block.
    words: [[u32; LANES]; 16],
}

impl DiceSource {
    pub fn new(seed: u64, purpose: Purpose, index: u64) -> Self {
        Self { key: [seed, purpose as u64, index, 0], batch: None, words: [[0; LANES]; 16] }
    }

    #[inline(always)]
    pub fn dice(&mut self, number: u64) -> Dice {
        let (block, first) = (number / 2, 8 * (number % 2) as usize);
        if self.batch != Some(block / LANES as u64) {
            self.compute(block / LANES as u64);
        }
        let half = |at: usize| u64::from(self.words[first + at][block as usize % LANES]);
        Dice([0, 2, 4, 6].map_inline(|at| half(at) | half(at + 1) << 32))
    }

    /// Bernstein's ChaCha with 8 rounds, on each block of the batch.
    fn compute(&mut self, batch: u64) {
        let ([a, b, c, d], mut input) = (self.key, [[0; LANES]; 16]);
        let constant = |half: &[u8; 8]| u64::from_le_bytes(*half);
        let pairs =
            [constant(b"expand 3"), constant(b"2-byte k"), a, b, c, d, batch * LANES as u64];
        for (at, &pair) in pairs.iter().enumerate() {
            (input[2 * at], input[2 * at + 1]) =
                ([pair as u32; LANES], [(pair >> 32) as u32; LANES]);
        }
        (0..LANES).for_each(|lane| input[12][lane] += lane as u32);
        self.batch = Some(batch);
        Cpu::detect().run(
            &mut self.words,
            #[inline(always)]
            |_, output| {
                let words = &mut { input };
                for _ in 0..4 {
                    for lane in 0..LANES {
                        quarter_round(words, lane, [0, 4, 8, 12]);
                        quarter_round(words, lane, [1, 5, 9, 13]);
                        quarter_round(words, lane, [2, 6, 10, 14]);
                        quarter_round(words, lane, [3, 7, 11, 15]);
                        quarter_round(words, lane, [0, 5, 10, 15]);
                        quarter_round(words, lane, [1, 6, 11, 12]);
                        quarter_round(words, lane, [2, 7, 8, 13]);
                        quarter_round(words, lane, [3, 4, 9, 14]);
                    }
                }
                for at in 0..16 {
                    for lane in 0..LANES {
                        words[at][lane] = words[at][lane].wrapping_add(input[at][lane]);
                    }
                }
                *output = *words;
            },
        );
    }
}

#[inline(always)]
fn quarter_round(words: &mut [[u32; LANES]; 16], lane: usize, [a, b, c, d]: [usize; 4]) {
    let mut step = |sum: usize, added: usize, mixed: usize, turn: u32| {
        words[sum][lane] = words[sum][lane].wrapping_add(words[added][lane]);
        words[mixed][lane] = (words[mixed][lane] ^ words[sum][lane]).rotate_left(turn);
    };
    step(a, b, d, 16);
    step(c, d, b, 12);
    step(a, b, d, 8);
    step(c, d, b, 7);
}

/// A seed for a run that was given none; short enough to type and to survive a spreadsheet.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn dice_are_seeded_by_their_part_of_the_chacha8_stream_in_any_order_of_asking() {
        let key = [u64::MAX - 7, Purpose::Games as u64, 2, 0].map(u64::to_le_bytes);
        let mut stream = ChaCha8Rng::from_seed(bytemuck::cast(key));
        let mut source = DiceSource::new(u64::MAX - 7, Purpose::Games, 2);
        for number in (0..70).chain([39, 3, 4, 1 << 33, (1 << 33) - 1, u64::MAX, 0]) {
            stream.set_word_pos(u128::from(number) * 8);
            assert_eq!(source.dice(number).0, [(); 4].map(|()| stream.next_u64()), "{number}");
        }
    }

    /// Every stored run depends on these rolls, so a dependency update must not change them.
    #[test]
    fn golden_rolls_never_change() {
        let mut dice = DiceSource::new(1, Purpose::Games, 0).dice(5);
        assert_eq!([(); 6].map(|()| dice.below(1000)), [61, 499, 651, 26, 146, 172]);
    }
}
