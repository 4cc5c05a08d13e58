//! [`Vector`] in the 128 bits that the build's target always has, such as NEON on ARM.
//!
//! On x86-64 this is compiled only for its test, since `wide` is slow to build there.

use bytemuck::{cast, cast_ref};
use wide::{i16x8, i32x4, u8x16};

use super::OutOfLine;
use super::vector::Vector;

#[derive(Clone, Copy, Default)]
pub struct Portable(i32x4);

macro_rules! binary {
    ($lanes:ty: $($name:ident = |$a:ident, $b:ident| $result:expr),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let ($a, $b): ($lanes, $lanes) = (cast(self.0), cast(other.0));
            Self(cast($result))
        }
    )*};
}

impl Vector for Portable {
    const WORDS: usize = 4;

    binary!(i32x4: and = |a, b| a & b, and_not = |a, b| a & !b, or = |a, b| a | b);
    binary!(u8x16: bytes_equal = |a, b| a.simd_eq(b), bytes_plus = |a, b| a + b);
    binary!(u8x16: pick = |table, at| pick(table, at));
    binary!(i16x8: sum_bytes = |a, by| (a >> 8) * (by >> 8) + (a << 8 >> 8) * (by << 8 >> 8));
    binary!(i16x8: halves_plus = |a, b| a + b, sum_halves = |a, by| i16x8::dot(a, by));
    binary!(i32x4: plus = |a, b| a + b, minus = |a, b| a - b, times = |a, b| a * b);
    binary!(i32x4: max = |a, b| a.max(b), equal = |a, b| a.simd_eq(b));

    #[inline(always)]
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R {
        work.run_out_of_line(state)
    }

    #[inline(always)]
    fn read(self, words: &[i32]) -> Self {
        Self(i32x4::from_array(*words.first_chunk().expect("a vector's worth")))
    }

    #[inline(always)]
    fn words(&self) -> &[i32] {
        cast_ref::<_, [i32; 4]>(&self.0)
    }

    #[inline(always)]
    fn splat(self, word: i32) -> Self {
        Self(i32x4::splat(word))
    }

    #[inline(always)]
    fn table(self, bytes: &[i8; 16]) -> Self {
        Self(cast(*bytes))
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        self.and(if_set).or(if_clear.and_not(self))
    }

    #[inline(always)]
    fn shifted_left(self, bits: i32) -> Self {
        Self(self.0 << bits)
    }

    #[inline(always)]
    fn shifted_right(self, bits: i32) -> Self {
        Self(self.0 >> bits)
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        self.0.to_bitmask()
    }

    #[inline(always)]
    fn slide(self, next: Self, by: usize) -> Self {
        let words: [i32; 8] = cast([self.0, next.0]);
        self.read(&words[by..])
    }

    #[inline(always)]
    fn largest(self) -> Self {
        let pairs = self.max(self.rotated(2));
        pairs.max(pairs.rotated(1))
    }
}

/// A byte shuffle: one instruction on ARM, but elsewhere perhaps a loop too long to inline.
#[cfg_attr(target_arch = "aarch64", inline(always))]
#[cfg_attr(not(target_arch = "aarch64"), inline(never))]
fn pick(table: u8x16, at: u8x16) -> u8x16 {
    table.shuffle_zeroing(at)
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::base::cpu::x86::Sse;
    use crate::base::dice::Dice;

    fn every_operation<V: Vector>(v: V, words: &[i32], by: usize) -> Vec<Vec<i32>> {
        let [a, b, c] = [0, 4, 8].map(|at| v.read(&words[at..]));
        // Few values, so that some are equal. Indices are below 16, or from 128.
        let [few, others] = [a, b].map(|it| it.and(v.splat(0x0100_0001)));
        let (at, mask, bits) = (b.and(v.splat_byte(0x8F)), few.bytes_equal(others), 9 * by as i32);
        let results = [
            [a.and(b), a.and_not(b), a.or(b), mask.select(b, c), a.pick(at), a.bytes_plus(b)],
            [
                a.plus(b),
                a.minus(b).times(c),
                a.max(b),
                few.equal(others),
                a.slide(b, by),
                a.largest(),
            ],
            [
                a.shifted_left(bits),
                a.shifted_right(bits),
                a.sum_bytes(b.and(v.splat_byte(127))).halves_plus(b).sum_halves(c),
                v.splat(a.signs() as i32),
                v.table(&std::array::from_fn(|at| words[at] as i8)),
                mask,
            ],
        ];
        results.as_flattened().iter().map(|result| result.words().to_vec()).collect()
    }

    #[test]
    fn the_vectors_of_128_bits_agree() {
        let mut dice = Dice::new(1);
        for round in 0..200 {
            let words: Vec<i32> = (0..16).map(|_| dice.word() as i32).collect();
            let expected = every_operation(Portable::default(), &words, round % 4);
            assert_eq!(every_operation(Sse::<false>::default(), &words, round % 4), expected);
            if let Some(v) = Sse::detect() {
                assert_eq!(every_operation(v, &words, round % 4), expected);
            }
        }
    }
}
