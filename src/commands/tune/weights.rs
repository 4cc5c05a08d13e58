//! Weights as short numbers. Only their ratios matter, so they are scaled first.
//!
//! A term's spread is its standard deviation over the sampled positions.

use crate::base::text::decimal;

/// Weights are scaled so that the largest weight times standard deviation equals this. At this size
/// whole-number weights are precise enough.
const LARGEST_CONTRIBUTION: f64 = 100.0;
/// A weight is set to 0 if its size times its term's standard deviation is below this. It is noise,
/// and would keep the formula from being summed exactly.
const MIN_CONTRIBUTION: f64 = 1e-4;

/// Rounds weights for a trial match. Rounding moves the value by at most about 1 for each term.
pub fn coarse(weights: &[f64], spreads: &[f64]) -> Vec<f64> {
    scaled(weights, spreads).map(|(weight, spread)| round(weight, places_for(spread))).collect()
}

/// Rounds the final weights like [`coarse`], but a small weight keeps two digits, since it may
/// break ties.
pub fn rounded(weights: &[f64], spreads: &[f64]) -> Vec<f64> {
    let keep = |(weight, spread): (f64, f64)| match weight.abs() * spread {
        ..MIN_CONTRIBUTION => 0.0,
        _ => round(weight, places_for(spread).max(1 - magnitude(weight))),
    };
    scaled(weights, spreads).map(keep).collect()
}

/// Writes a weight with up to six decimals, or more where six would leave under three digits.
pub fn weight_text(weight: f64) -> String {
    match weight {
        0.0 | 1e-4.. => decimal(weight),
        _ => round(weight, 2 - magnitude(weight)).to_string(),
    }
}

/// Each weight, scaled, with its term's standard deviation. A constant term gets weight 0.
fn scaled(weights: &[f64], spreads: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let terms = weights.iter().copied().zip(spreads.iter().copied());
    let largest = terms.clone().map(|(weight, spread)| weight.abs() * spread).fold(0.0, f64::max);
    terms.map(move |(weight, spread)| match spread > 0.0 && largest > 0.0 {
        true => (LARGEST_CONTRIBUTION * weight / largest, spread),
        false => (0.0, spread),
    })
}

fn places_for(spread: f64) -> i32 {
    match spread {
        ..=2.0 => 0,
        ..=20.0 => 1,
        _ => magnitude(spread / 2.0).max(2) + 1,
    }
}

/// The decimal exponent of the number's leading digit: 2 for 345, and -2 for 0.05.
fn magnitude(number: f64) -> i32 {
    libm::log10(number.abs()).floor() as i32
}

fn round(number: f64, places: i32) -> f64 {
    let scale = libm::pow(10.0, places.into());
    (number * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_keeps_its_share_however_large_its_values() {
        for spread in [0.01, 1.0, 15.0, 300.0, 1e4, 1e7, 1e11] {
            for round in [coarse, rounded] {
                let weights = round(&[1.0, 0.37 / spread], &[1.0, spread]);
                let written: f64 = weight_text(weights[1]).parse().unwrap();
                assert!((written * spread - 37.0).abs() <= 1.0, "{spread}: {written}");
            }
        }
    }

    #[test]
    fn a_small_weight_keeps_two_digits_and_a_constant_term_gets_none() {
        let weights = rounded(&[1000.0, -1.234, 5.0, 1e-9], &[1.0, 1.0, 0.0, 1.0]);
        assert_eq!(weights, [100.0, -0.12, 0.0, 0.0]);
    }
}
