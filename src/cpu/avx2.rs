//! [`Vector`] in one AVX2 register.

use std::arch::x86_64::*;

use super::vector::Vector;

/// Made only where AVX2 was detected, which is what makes each `unsafe` here sound.
#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

impl super::Cpu {
    #[inline(always)]
    pub fn avx2(self) -> Option<Avx2> {
        self.modern.then_some(Avx2(bytemuck::cast([0_u8; 32])))
    }
}

macro_rules! binary {
    ($($name:ident = $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

impl Vector for Avx2 {
    binary! {
        and = _mm256_and_si256, or = _mm256_or_si256, pick = _mm256_shuffle_epi8,
        equals = _mm256_cmpeq_epi8, plus = _mm256_add_epi8, saturating_plus = _mm256_adds_epu8,
        words_plus = _mm256_add_epi32, words_minus = _mm256_sub_epi32, words_max = _mm256_max_epi32
    }

    #[inline(always)]
    fn of(self, bytes: [u8; 32]) -> Self {
        Self(bytemuck::cast(bytes))
    }

    #[inline(always)]
    fn table(self, low: u64, high: u64) -> Self {
        Self(unsafe { _mm256_broadcastsi128_si256(_mm_set_epi64x(high as i64, low as i64)) })
    }

    #[inline(always)]
    fn of_words(self, words: [i32; 8]) -> Self {
        Self(bytemuck::cast(words))
    }

    #[inline(always)]
    fn words(self) -> [i32; 8] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn sum_bytes(self, scale: i16) -> Self {
        let pairs = unsafe { _mm256_maddubs_epi16(self.splat(1).0, self.0) };
        Self(unsafe { _mm256_madd_epi16(pairs, _mm256_set1_epi16(scale)) })
    }

    #[inline(always)]
    fn words_shifted(self, left: u32) -> Self {
        Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(left as i32)) })
    }

    #[inline(always)]
    fn largest_word(self) -> Self {
        // Shuffles within a half are quicker than rotations.
        let pairs = self.words_max(Self(unsafe { _mm256_shuffle_epi32::<0b10_11_00_01>(self.0) }));
        let halves =
            pairs.words_max(Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(pairs.0) }));
        halves.words_max(halves.rotate_words(4))
    }

    #[inline(always)]
    fn zero_words(self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi32(self.0, self.splat(0).0) })
    }

    #[inline(always)]
    fn rotate_words(self, by: usize) -> Self {
        let from =
            self.of_words([0, 1, 2, 3, 4, 5, 6, 7]).words_plus(self.of_words([by as i32; 8]));
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, from.0) })
    }
}
