//! The standard normal distribution.

use std::f64::consts::SQRT_2;

#[cfg(test)]
use super::bisect::{FULL_PRECISION, bisect};

/// 95% of the distribution lies within this many deviations of its mean.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The probability of a value below `z`.
pub fn cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// The probability of a value further from 0 than `z`.
pub fn two_tails(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}

/// The `z` for which a share `confidence` of the distribution lies between `-z` and `z`.
#[cfg(test)]
pub fn critical_value(confidence: f64) -> f64 {
    if confidence >= 1.0 {
        return f64::INFINITY;
    }
    // The tails beyond 10 are too small for any confidence below 1 to express.
    bisect(0.0, 10.0, FULL_PRECISION, |z| two_tails(z) > 1.0 - confidence)
}
