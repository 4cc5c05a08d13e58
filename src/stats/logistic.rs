//! Conversions between scores, log-odds and Elo.

use std::f64::consts::LN_10;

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
