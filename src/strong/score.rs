//! Scores in three bands: estimates, likely wins, and proven wins.

use super::weights::UNIT;
use crate::search::Value;

pub type Score = i32;

/// A proven win n plies from the root scores `WIN - n`.
pub const WIN: Score = 30_000;
/// Likewise a win against every defence that was tried, when some were not.
pub const LIKELY: Score = 20_000;
pub const MOST_ESTIMATE: Score = 10_000;
pub const INFINITY: Score = WIN + 1;

pub fn is_decisive(score: Score) -> bool {
    score.abs() > MOST_ESTIMATE
}

pub fn is_proven(score: Score) -> bool {
    score.abs() > LIKELY
}

/// The same win or loss, seen from so many plies further on.
pub fn advanced(score: Score, plies: i32) -> Score {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

/// The result to expect, from -1 to 1.
pub fn expected_result(score: Score) -> f32 {
    libm::tanhf(score as f32 / UNIT)
}

pub fn value(score: Score) -> Value {
    match score {
        // Any longer win may have a shorter one beside it.
        _ if score == WIN - 1 => Value::Win(1),
        _ if score == 2 - WIN => Value::Loss(2),
        1.. if is_proven(score) => Value::EventualWin,
        _ if is_proven(score) => Value::EventualLoss,
        _ if is_decisive(score) => Value::Estimate(score.signum().into()),
        _ => {
            let thousandths = (f64::from(expected_result(score)) * 1000.0).round();
            Value::Estimate(thousandths.clamp(-999.0, 999.0) / 1000.0 + 0.0)
        }
    }
}
