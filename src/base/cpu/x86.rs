//! [`Vector`] in one register of AVX-512, of AVX2 or of SSE.
//!
//! Each type is constructed only after its features are detected, so every `unsafe` here is sound.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref};

use super::OutOfLine;
use super::vector::Vector;

#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

/// A 256-bit vector. `HAS_AVX512` gives the same code twice the registers, and ternary logic.
#[derive(Clone, Copy)]
pub struct Avx2<const HAS_AVX512: bool = false>(__m256i);

/// A 128-bit vector. Without `HAS_SSE4` it needs only SSE2, which every x86-64 processor has.
#[derive(Clone, Copy)]
pub struct Sse<const HAS_SSE4: bool = true>(__m128i);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| is_there).map(|_| Self(cast([0_i32; 16])))
    }

    pub fn half(self) -> Avx2<true> {
        Avx2(cast([0_i32; 8]))
    }
}

impl Avx2 {
    /// # Safety
    ///
    /// [`detect`](Self::detect) must have returned `Some`.
    #[inline(always)]
    pub unsafe fn assumed() -> Self {
        Self(cast([0_i32; 8]))
    }

    pub fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("avx2");
        is_there.then_some(Self(cast([0_i32; 8])))
    }
}

impl Sse {
    pub fn detect() -> Option<Self> {
        let is_there = is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("sse4.1");
        is_there.then_some(Self(cast([0_i32; 4])))
    }
}

impl Default for Sse<false> {
    #[inline(always)]
    fn default() -> Self {
        Self(cast([0_i32; 4]))
    }
}

/// Runs a closure with target features. See [`Dispatch`](super::Dispatch) for why it is a trait.
trait WithFeatures<S, R>: FnOnce(S) -> R + Sized {
    #[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    unsafe fn run_avx512(self, state: S) -> R {
        self(state)
    }

    #[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt,avx2")]
    unsafe fn run_avx2(self, state: S) -> R {
        self(state)
    }

    /// SSE4.1 implies SSSE3, which provides the byte shuffle.
    #[target_feature(enable = "popcnt,sse4.1")]
    unsafe fn run_sse(self, state: S) -> R {
        self(state)
    }
}

impl<S, R, W: FnOnce(S) -> R> WithFeatures<S, R> for W {}

/// Implements `Vector` methods, each as one expression of intrinsics on the register of `self`.
macro_rules! methods {
    (
        $words:literal words;
        $($name:ident($a:pat $(, $argument:ident: $type:ty)*) = $result:expr;)*
    ) => {
        const WORDS: usize = $words;

        #[inline(always)]
        fn read(self, words: &[i32]) -> Self {
            Self(cast(*words.first_chunk::<$words>().expect("a vector's worth")))
        }

        #[inline(always)]
        fn words(&self) -> &[i32] {
            cast_ref::<_, [i32; $words]>(&self.0)
        }

        $(
            #[inline(always)]
            fn $name(self, $($argument: $type),*) -> Self {
                let $a = self.0;
                Self(unsafe { $result })
            }
        )*
    };
}

impl Vector for Avx512 {
    #[inline(always)]
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R {
        unsafe { work.run_avx512(state) }
    }

    methods! {
        16 words;
        splat(_, word: i32) = _mm512_set1_epi32(word);
        table(_, bytes: &[i8; 16]) = _mm512_broadcast_i32x4(cast(*bytes));
        and(a, b: Self) = _mm512_and_si512(a, b.0);
        and_not(a, b: Self) = _mm512_andnot_si512(b.0, a);
        or(a, b: Self) = _mm512_or_si512(a, b.0);
        select(mask, set: Self, clear: Self) = _mm512_ternarylogic_epi32::<0xCA>(mask, set.0, clear.0);
        pick(table, at: Self) = _mm512_shuffle_epi8(table, at.0);
        bytes_equal(a, b: Self) = _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b.0));
        bytes_plus(a, b: Self) = _mm512_add_epi8(a, b.0);
        sum_bytes(a, by: Self) = _mm512_maddubs_epi16(by.0, a);
        halves_plus(a, b: Self) = _mm512_add_epi16(a, b.0);
        sum_halves(a, by: Self) = _mm512_madd_epi16(a, by.0);
        plus(a, b: Self) = _mm512_add_epi32(a, b.0);
        minus(a, b: Self) = _mm512_sub_epi32(a, b.0);
        times(a, b: Self) = _mm512_mullo_epi32(a, b.0);
        max(a, b: Self) = _mm512_max_epi32(a, b.0);
        equal(a, b: Self) = _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b.0));
        shifted_left(a, bits: i32) = _mm512_sll_epi32(a, _mm_cvtsi32_si128(bits));
        shifted_right(a, bits: i32) = _mm512_sra_epi32(a, _mm_cvtsi32_si128(bits));
        slide(a, next: Self, by: usize) = {
            let lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
            _mm512_permutex2var_epi32(a, _mm512_add_epi32(lanes, _mm512_set1_epi32(by as i32)), next.0)
        };
        largest(a) = _mm512_set1_epi32(_mm512_reduce_max_epi32(a));
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        unsafe { _mm512_movepi32_mask(self.0).into() }
    }
}

impl<const HAS_AVX512: bool> Vector for Avx2<HAS_AVX512> {
    #[inline(always)]
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R {
        unsafe { if const { HAS_AVX512 } { work.run_avx512(state) } else { work.run_avx2(state) } }
    }

    methods! {
        8 words;
        splat(_, word: i32) = _mm256_set1_epi32(word);
        table(_, bytes: &[i8; 16]) = _mm256_broadcastsi128_si256(cast(*bytes));
        and(a, b: Self) = _mm256_and_si256(a, b.0);
        and_not(a, b: Self) = _mm256_andnot_si256(b.0, a);
        or(a, b: Self) = _mm256_or_si256(a, b.0);
        select(mask, set: Self, clear: Self) = match HAS_AVX512 {
            true => _mm256_ternarylogic_epi32::<0xCA>(mask, set.0, clear.0),
            false => _mm256_blendv_epi8(clear.0, set.0, mask),
        };
        pick(table, at: Self) = _mm256_shuffle_epi8(table, at.0);
        bytes_equal(a, b: Self) = _mm256_cmpeq_epi8(a, b.0);
        bytes_plus(a, b: Self) = _mm256_add_epi8(a, b.0);
        sum_bytes(a, by: Self) = _mm256_maddubs_epi16(by.0, a);
        halves_plus(a, b: Self) = _mm256_add_epi16(a, b.0);
        sum_halves(a, by: Self) = _mm256_madd_epi16(a, by.0);
        plus(a, b: Self) = _mm256_add_epi32(a, b.0);
        minus(a, b: Self) = _mm256_sub_epi32(a, b.0);
        times(a, b: Self) = _mm256_mullo_epi32(a, b.0);
        max(a, b: Self) = _mm256_max_epi32(a, b.0);
        equal(a, b: Self) = _mm256_cmpeq_epi32(a, b.0);
        shifted_left(a, bits: i32) = _mm256_sll_epi32(a, _mm_cvtsi32_si128(bits));
        shifted_right(a, bits: i32) = _mm256_sra_epi32(a, _mm_cvtsi32_si128(bits));
        slide(a, next: Self, by: usize) = {
            // Shuffles within a 128-bit half are faster than shuffles across the whole register.
            let middle = _mm256_permute2x128_si256::<0x21>(a, next.0);
            let (low, high) = if by < 4 { (a, middle) } else { (middle, next.0) };
            match by % 4 {
                0 => low,
                1 => _mm256_alignr_epi8::<4>(high, low),
                2 => _mm256_alignr_epi8::<8>(high, low),
                _ => _mm256_alignr_epi8::<12>(high, low),
            }
        };
        largest(a) = {
            let pairs = _mm256_max_epi32(a, _mm256_shuffle_epi32::<0b10_11_00_01>(a));
            let halves = _mm256_max_epi32(pairs, _mm256_shuffle_epi32::<0b01_00_11_10>(pairs));
            _mm256_max_epi32(halves, _mm256_permute2x128_si256::<1>(halves, halves))
        };
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        unsafe { _mm256_movemask_ps(cast(self.0)) as u32 }
    }
}

impl<const HAS_SSE4: bool> Vector for Sse<HAS_SSE4> {
    #[inline(always)]
    fn run<S, R>(&self, state: S, work: impl FnOnce(S) -> R) -> R {
        if const { HAS_SSE4 } {
            unsafe { work.run_sse(state) }
        } else {
            work.run_out_of_line(state)
        }
    }

    methods! {
        4 words;
        splat(_, word: i32) = _mm_set1_epi32(word);
        table(_, bytes: &[i8; 16]) = _mm_loadu_si128(bytes.as_ptr().cast());
        and(a, b: Self) = _mm_and_si128(a, b.0);
        and_not(a, b: Self) = _mm_andnot_si128(b.0, a);
        or(a, b: Self) = _mm_or_si128(a, b.0);
        select(mask, set: Self, clear: Self) = match HAS_SSE4 {
            true => _mm_blendv_epi8(clear.0, set.0, mask),
            false => _mm_or_si128(_mm_and_si128(mask, set.0), _mm_andnot_si128(mask, clear.0)),
        };
        pick(table, at: Self) = match HAS_SSE4 {
            true => _mm_shuffle_epi8(table, at.0),
            false => pick_bytes(table, at.0),
        };
        bytes_equal(a, b: Self) = _mm_cmpeq_epi8(a, b.0);
        bytes_plus(a, b: Self) = _mm_add_epi8(a, b.0);
        sum_bytes(a, by: Self) = match HAS_SSE4 {
            true => _mm_maddubs_epi16(by.0, a),
            false => {
                let high = |a, by| _mm_mullo_epi16(_mm_srai_epi16::<8>(a), _mm_srai_epi16::<8>(by));
                _mm_add_epi16(high(a, by.0), high(_mm_slli_epi16::<8>(a), _mm_slli_epi16::<8>(by.0)))
            }
        };
        halves_plus(a, b: Self) = _mm_add_epi16(a, b.0);
        sum_halves(a, by: Self) = _mm_madd_epi16(a, by.0);
        plus(a, b: Self) = _mm_add_epi32(a, b.0);
        minus(a, b: Self) = _mm_sub_epi32(a, b.0);
        times(a, b: Self) = match HAS_SSE4 {
            true => _mm_mullo_epi32(a, b.0),
            false => {
                let odd = _mm_mul_epu32(_mm_srli_epi64::<32>(a), _mm_srli_epi64::<32>(b.0));
                let even = _mm_and_si128(_mm_mul_epu32(a, b.0), _mm_set1_epi64x(u32::MAX.into()));
                _mm_or_si128(even, _mm_slli_epi64::<32>(odd))
            }
        };
        max(a, b: Self) = match HAS_SSE4 {
            true => _mm_max_epi32(a, b.0),
            false => Self(_mm_cmpgt_epi32(a, b.0)).select(Self(a), b).0,
        };
        equal(a, b: Self) = _mm_cmpeq_epi32(a, b.0);
        shifted_left(a, bits: i32) = _mm_sll_epi32(a, _mm_cvtsi32_si128(bits));
        shifted_right(a, bits: i32) = _mm_sra_epi32(a, _mm_cvtsi32_si128(bits));
        slide(a, next: Self, by: usize) = match by {
            0 => a,
            1 if HAS_SSE4 => _mm_alignr_epi8::<4>(next.0, a),
            2 if HAS_SSE4 => _mm_alignr_epi8::<8>(next.0, a),
            _ if HAS_SSE4 => _mm_alignr_epi8::<12>(next.0, a),
            _ => Self(a).read(&cast::<_, [i32; 8]>([a, next.0])[by..]).0,
        };
        largest(a) = {
            let pairs = Self(a).max(Self(_mm_shuffle_epi32::<0b10_11_00_01>(a)));
            pairs.max(Self(_mm_shuffle_epi32::<0b01_00_11_10>(pairs.0))).0
        };
    }

    #[inline(always)]
    fn signs(self) -> u32 {
        unsafe { _mm_movemask_ps(cast(self.0)) as u32 }
    }
}

/// [`Vector::pick`] a byte at a time, since SSE2 has no byte shuffle.
#[inline(never)]
fn pick_bytes(table: __m128i, at: __m128i) -> __m128i {
    let (table, mut bytes): ([u8; 16], [u8; 16]) = (cast(table), cast(at));
    for byte in &mut bytes {
        *byte = if *byte < 128 { table[usize::from(*byte % 16)] } else { 0 };
    }
    cast(bytes)
}
