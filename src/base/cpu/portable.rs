//! [`Vector`] in the 128 bits that the build's target always has, such as NEON on ARM.

use bytemuck::{cast, cast_ref};
use wide::{i16x8, i32x4, u8x16};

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
    binary!(i16x8: sum_bytes = |a, scale| i16x8::dot((a >> 8) + (a << 8 >> 8), scale));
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

/// Runs a closure out of line. See [`Dispatch`](super::Dispatch) for why it is a trait.
trait OutOfLine<S, R>: FnOnce(S) -> R + Sized {
    #[inline(never)]
    fn run_out_of_line(self, state: S) -> R {
        self(state)
    }
}

impl<S, R, W: FnOnce(S) -> R> OutOfLine<S, R> for W {}
