//! Processor features chosen at run time. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::sync::OnceLock;

/// Proof of what the processor can do.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// True only where POPCNT, BMI1, BMI2, LZCNT and AVX2 were detected.
    modern: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { modern: false };

    /// The best path for this machine, unless `TTT_LAB_PORTABLE` is set.
    pub fn detect() -> Self {
        static MODERN: OnceLock<bool> = OnceLock::new();
        let detect = || std::env::var_os("TTT_LAB_PORTABLE").is_none() && is_modern();
        Self { modern: *MODERN.get_or_init(detect) }
    }

    /// Runs `work`, compiled once for each path.
    ///
    /// Only code that is inlined into `work` gains the features, so `work` and what it calls
    /// are `#[inline(always)]`, and a recursive search passes through here at every level.
    /// Within `work` the `Cpu` is a constant, so tests of it cost nothing.
    #[inline(always)]
    pub fn run<S, R>(self, state: S, work: impl FnOnce(Self, S) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.modern {
            // SAFETY: `modern` is set only after the features were detected.
            return unsafe { run_modern(state, work) };
        }
        run_portable(state, work)
    }
}

fn is_modern() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "popcnt,bmi1,bmi2,lzcnt,avx2")]
fn run_modern<S, R>(state: S, work: impl FnOnce(Cpu, S) -> R) -> R {
    work(Cpu { modern: true }, state)
}

#[inline(never)]
fn run_portable<S, R>(state: S, work: impl FnOnce(Cpu, S) -> R) -> R {
    work(Cpu::PORTABLE, state)
}
