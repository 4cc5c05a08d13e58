//! Processor features, SIMD and memory hints. Only this module and the sandbox use `unsafe`.
#![allow(unsafe_code)]

mod maxima;
mod pair;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::alloc::Layout;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use pair::Pair;
#[cfg(not(target_arch = "x86_64"))]
use portable::Portable;
#[cfg(target_arch = "x86_64")]
type Portable = x86::Sse<false>;

pub use vector::{Lanes, MAX_WORDS, Vector, VectorKernel, scale_of};

/// The instruction set to use. A value exists only if the processor supports that set.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Cpu(InstructionSet);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    /// Only the instructions that the build's target guarantees, with no run-time detection.
    Plain,
    /// 128-bit vectors: SSE4.1 if it is detected, and otherwise the target's baseline SIMD.
    Portable,
    /// Chosen only where POPCNT, BMI1, BMI2, LZCNT and AVX2 were detected.
    #[cfg(target_arch = "x86_64")]
    Modern,
    /// Chosen only where AVX-512 was detected too. Only [`Cpu::with_vector`] uses AVX-512.
    #[cfg(target_arch = "x86_64")]
    Widest,
}

impl Cpu {
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The best instruction set of this machine, unless `TTT_LAB_PORTABLE` limits the choice.
    pub fn detect() -> Self {
        static LEVEL: OnceLock<InstructionSet> = OnceLock::new();
        Self(*LEVEL.get_or_init(|| match std::env::var_os("TTT_LAB_PORTABLE") {
            Some(word) if word == "plain" => InstructionSet::Plain,
            Some(word) if word != "avx2" => InstructionSet::Portable,
            #[cfg(target_arch = "x86_64")]
            None if x86::Avx512::detect().is_some() => InstructionSet::Widest,
            #[cfg(target_arch = "x86_64")]
            _ if x86::Avx2::detect().is_some() => InstructionSet::Modern,
            _ => InstructionSet::Portable,
        }))
    }

    /// Runs `kernel` with the widest vectors of this instruction set.
    pub fn with_vector<W: VectorKernel>(self, kernel: W) -> W::Output {
        fn doubled<V: Vector, W: VectorKernel>(v: V, kernel: W) -> W::Output {
            kernel.run(v, Pair::new(v))
        }
        #[cfg(target_arch = "x86_64")]
        match (self.0, x86::Avx512::detect(), x86::Avx2::detect(), x86::Sse::detect()) {
            (InstructionSet::Widest, Some(long), ..) => return kernel.run(long.half(), long),
            (InstructionSet::Modern, _, Some(v), _) => return doubled(v, kernel),
            (InstructionSet::Portable, .., Some(v)) => return doubled(Pair::new(v), kernel),
            _ => {}
        }
        doubled(Pair::new(Portable::default()), kernel)
    }

    /// The AVX2 vector for code inlined into [`run`](Self::run); `None` means use [`Portable`].
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<x86::Avx2> {
        // SAFETY: `Modern` and `Widest` are set only after their features were detected.
        matches!(self.0, InstructionSet::Modern | InstructionSet::Widest)
            .then(|| unsafe { x86::Avx2::assumed() })
    }

    /// Runs `work`, compiled once with the modern features and once without.
    ///
    /// Only code that is inlined into `work` gains the features, so `work` and what it calls
    /// are `#[inline(always)]`, and a recursive search passes through here at every level.
    /// Within `work` the `Cpu` is a constant, so tests of it cost nothing.
    #[inline(always)]
    pub fn run<S, R>(self, state: S, work: impl FnOnce(Self, S) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        return match matches!(self.0, InstructionSet::Modern | InstructionSet::Widest) {
            // SAFETY: `Modern` and `Widest` are set only after their features were detected.
            true => unsafe { work.run_modern(state) },
            // A direct call could be inlined. A recursive `work` would then call itself, and so
            // could not be inlined into the modern copy, which would quietly lose its features.
            false => std::hint::black_box(Dispatch::run_portable as fn(_, _) -> _)(work, state),
        };
        #[cfg(not(target_arch = "x86_64"))]
        work.run_portable(state)
    }
}

/// Compiles a closure with and without the modern features. Trait methods are compiled once, with
/// the closure's module. Free functions would be compiled again in each calling module if `inline`,
/// and otherwise all on one compiler thread.
trait Dispatch<S, R>: FnOnce(Cpu, S) -> R + Sized {
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt,avx2")]
    unsafe fn run_modern(self, state: S) -> R {
        self(Cpu(InstructionSet::Modern), state)
    }

    fn run_portable(self, state: S) -> R {
        self(Cpu::PORTABLE, state)
    }
}

impl<S, R, W: FnOnce(Cpu, S) -> R> Dispatch<S, R> for W {}

/// Runs a closure out of line. See [`Dispatch`] for why it is a trait.
trait OutOfLine<S, R>: FnOnce(S) -> R + Sized {
    #[inline(never)]
    fn run_out_of_line(self, state: S) -> R {
        self(state)
    }
}

impl<S, R, W: FnOnce(S) -> R> OutOfLine<S, R> for W {}

/// Asks for `value` to be brought into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch reads and writes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// `count` pairs of zeros, or `None` if there is no memory for them. Pages cost nothing until
/// they are touched, and on Linux they are huge ones, since random access thrashes the TLB.
pub fn zeroed_pairs(count: usize) -> Option<Box<[[AtomicU64; 2]]>> {
    let layout = Layout::array::<[AtomicU64; 2]>(count).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the layout is not empty.
    let start = NonNull::new(unsafe { std::alloc::alloc_zeroed(layout) })?.as_ptr();
    #[cfg(target_os = "linux")]
    {
        let skipped = start.align_offset(4096).min(layout.size());
        // SAFETY: the range lies within the allocation, and the advice changes no contents.
        unsafe {
            libc::madvise(start.add(skipped).cast(), layout.size() - skipped, libc::MADV_HUGEPAGE)
        };
    }
    // SAFETY: the global allocator gave this memory with the slice's layout, and zero is valid.
    Some(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start.cast(), count)) })
}

/// `array::map` for hot loops. Without LTO the standard one is not inlined, which can halve speed.
pub trait MapInline<T, const N: usize> {
    fn map_inline<U: Copy>(self, function: impl FnMut(T) -> U) -> [U; N];
}

impl<T: Copy, const N: usize> MapInline<T, N> for [T; N] {
    #[inline(always)]
    fn map_inline<U: Copy>(self, mut function: impl FnMut(T) -> U) -> [U; N] {
        let mut results = [function(self[0]); N];
        for index in 1..N {
            results[index] = function(self[index]);
        }
        results
    }
}
