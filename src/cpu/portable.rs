//! [`Vector`] in whatever the build's target always has, such as SSE2 or NEON.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, _mm_shuffle_epi8};

use bytemuck::cast;
use wide::{i16x16, i32x8, u8x16, u8x32};

use super::vector::Vector;

#[derive(Clone, Copy, Default)]
pub struct Portable(u8x32);

macro_rules! binary {
    ($lanes:ty: $($name:ident = $operation:expr),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            let operation: fn($lanes, $lanes) -> $lanes = $operation;
            Self(cast(operation(cast(self.0), cast(other.0))))
        }
    )*};
}

impl Vector for Portable {
    binary!(u8x32: and = |a, b| a & b, and_not = |a, b| a & !b, or = |a, b| a | b);
    binary!(u8x32: equals = |a, b| a.simd_eq(b), plus = |a, b| a + b);
    binary!(u8x32: saturating_plus = |a, b| a.saturating_add(b));
    binary!(i32x8: words_plus = |a, b| a + b, words_minus = |a, b| a - b);
    binary!(i32x8: words_max = |a, b| a.max(b));

    #[inline(always)]
    fn of(self, bytes: [u8; 32]) -> Self {
        Self(cast(bytes))
    }

    #[inline(always)]
    fn table(self, low: u64, high: u64) -> Self {
        Self(cast([[low.to_le(), high.to_le()]; 2]))
    }

    #[inline(always)]
    fn of_words(self, words: [i32; 8]) -> Self {
        Self(cast(words))
    }

    #[inline(always)]
    fn words(self) -> [i32; 8] {
        cast(self.0)
    }

    #[inline(always)]
    fn pick(self, at: Self) -> Self {
        let [[table, _], [low, high]]: [[u8x16; 2]; 2] = [cast(self.0), cast(at.0)];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("ssse3") {
            // SAFETY: the feature was just detected.
            return Self(cast(unsafe { pick_with_ssse3(cast(table), cast([low, high])) }));
        }
        Self(cast([table.shuffle_zeroing(low), table.shuffle_zeroing(high)]))
    }

    #[inline(always)]
    fn sum_bytes(self, scale: i16) -> Self {
        let pairs: i16x16 = cast(self.0);
        let sums: i16x16 = (pairs >> 8) + (pairs << 8 >> 8);
        Self(cast(sums.dot(i16x16::splat(scale))))
    }

    #[inline(always)]
    fn words_shifted(self, left: u32) -> Self {
        Self(cast(cast::<_, i32x8>(self.0) << left))
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(cast(cast::<_, i32x8>(self.0).simd_eq(i32x8::splat(0))))
    }

    #[inline(always)]
    fn rotate_words(self, by: usize) -> Self {
        let twice = [self.words(); 2];
        self.of_words(*twice.as_flattened()[by % 8..].first_chunk().expect("eight are left"))
    }
}

/// Nearly every x86-64 processor has it, and picking byte by byte is ten times slower.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "ssse3")]
fn pick_with_ssse3(table: __m128i, [low, high]: [__m128i; 2]) -> [__m128i; 2] {
    [_mm_shuffle_epi8(table, low), _mm_shuffle_epi8(table, high)]
}
