//! The numerical functions that the statistics rest on: bisection, Elo and the normal distribution.

use std::f64::consts::{LN_10, SQRT_2};

/// Enough halvings to exhaust the precision of any bracket used here.
pub const FULL_PRECISION: u32 = 128;

/// The last point from `inside` towards `outside` at which `holds` is true.
///
/// Neither end is evaluated, so `holds` may be undefined there.
pub fn bisect(
    mut inside: f64,
    mut outside: f64,
    halvings: u32,
    holds: impl Fn(f64) -> bool,
) -> f64 {
    for _ in 0..halvings {
        let middle = inside.midpoint(outside);
        if middle == inside || middle == outside {
            break;
        }
        if holds(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}

/// Elo is log-odds rescaled so that 400 points are odds of ten to one.
pub const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;

/// The Elo difference at which `score` is expected; `None` at 0 and 1, where it is infinite.
pub fn elo(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

/// The expected score of a side that is `elo` points stronger.
pub fn score_at_elo(elo: f64) -> f64 {
    score_at_log_odds(elo / ELO_PER_LOG_ODDS)
}

/// The expected score of a side that leads by `log_odds`.
pub fn score_at_log_odds(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

/// 95% of a normal distribution lies within this many standard deviations of its mean.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The probability that a standard normal variable is below `z`.
pub fn normal_cdf(z: f64) -> f64 {
    libm::erfc(-z / SQRT_2) / 2.0
}

/// The probability that a standard normal variable is further from 0 than `z`.
pub fn two_tails(z: f64) -> f64 {
    libm::erfc(z.abs() / SQRT_2)
}
