//! The results of one pairing, and what they say about the true score.

use std::f64::consts::FRAC_PI_2;

use super::distribution::{Distribution, PerScore, SCORES};
use super::functions::{FULL_PRECISION, Z_95, bisect, normal_cdf, score_at_elo, two_tails};
use crate::base::sort::SharedSort;

/// How often each result occurred, from one side's point of view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counts {
    /// Independent games: losses, draws and wins.
    Games([u64; 3]),
    /// Pairs of games that share an opening, worth 0, ½, 1, 1½ and 2 points.
    Pairs([u64; 5]),
    /// Pair counts, plus the half points of one unpaired game, which has half a pair's weight.
    PairsAndOne([u64; 5], usize),
}

/// A range of values, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Counts {
    /// The number of games, two for each pair.
    pub fn games(&self) -> u64 {
        let total = |counts: &[u64]| counts.iter().copied().fold(0, u64::saturating_add);
        match self {
            Self::Games(counts) => total(counts),
            Self::Pairs(counts) => total(counts).saturating_mul(2),
            Self::PairsAndOne(counts, _) => Self::Pairs(*counts).games() + 1,
        }
    }

    /// Points per game, a draw counting half; `None` with no games.
    pub fn score(&self) -> Option<f64> {
        ScoreSample::new(self).map(|sample| sample.score)
    }

    /// The 95% interval for the true score; `None` with no games.
    pub fn interval(&self) -> Option<Interval> {
        ScoreSample::new(self).map(|sample| sample.interval(Z_95))
    }

    /// The two-sided p-value for a true score of ½; 1 with no games.
    ///
    /// It is below 0.05 exactly when the interval excludes ½.
    pub fn p_value(&self) -> f64 {
        ScoreSample::new(self).map_or(1.0, |sample| two_tails(sample.deviations_above(0.5)))
    }

    /// The chance that the true score is above ½; `None` with no games.
    pub fn likelihood_of_superiority(&self) -> Option<f64> {
        let sample = ScoreSample::new(self)?;
        let variance = sample.frequencies.variance();
        // With zero variance, the normal approximation would claim certainty from a single win.
        Some(normal_cdf(if variance > 0.0 {
            (sample.score - 0.5) / (variance / sample.size).sqrt()
        } else {
            sample.deviations_above(0.5)
        }))
    }

    /// The total number of games, always even, at which a two-sided test at 5% detects a true
    /// difference of `elo` four times in five, given the spread of these results.
    ///
    /// With no games it assumes no draws. It saturates as `elo` nears 0.
    pub fn games_to_resolve(&self, elo: f64) -> u64 {
        /// 80% of the standard normal distribution lies below this.
        const Z_POWER: f64 = 0.841_621_233_572_914_3;

        let seen = ScoreSample::new(self)
            .map_or(Distribution([0.5, 0.0, 0.0, 0.0, 0.5]), |sample| sample.frequencies);
        let lead = (score_at_elo(elo.abs()) - 0.5).min(0.5 - f64::EPSILON);
        if lead <= 0.0 {
            return u64::MAX - 1;
        }
        // Take both variances under the assumed true difference, so that they are positive even if
        // every game so far was drawn.
        let size = |score: f64| {
            let truth = seen.likeliest(score);
            let spread = Z_95 * truth.variance_at(0.5).sqrt() + Z_POWER * truth.variance().sqrt();
            (spread / lead) * (spread / lead)
        };
        // Either side may be the stronger.
        let games = size(0.5 + lead).max(size(0.5 - lead)) * games_per_unit(self);
        ((games / 2.0).ceil() as u64).clamp(1, u64::MAX / 2) * 2
    }
}

/// Wilson's 95% interval for a proportion; `None` with no trials, or more successes than trials.
pub fn wilson(successes: u64, trials: u64) -> Option<Interval> {
    Counts::Games([trials.checked_sub(successes)?, 0, successes]).interval()
}

/// Results with at least one game, as independent units: games, or else pairs.
#[derive(Clone, Copy, Debug)]
pub struct ScoreSample {
    /// The share of the games, or pairs, that ended with each score.
    pub frequencies: Distribution,
    /// The mean score.
    pub score: f64,
    /// The sample size: the number of games, or of pairs.
    pub size: f64,
    /// The number of games in one observation: 1, or 2 for pairs.
    pub games_per_unit: f64,
}

impl ScoreSample {
    /// The sample that `counts` describes; `None` with no games.
    pub fn new(counts: &Counts) -> Option<Self> {
        let (weights, games_per_unit) = (weights(counts, 0.0), games_per_unit(counts));
        let size: f64 = weights.iter().sum();
        // Dividing last makes an even match exactly ½.
        let total: f64 = weights.into_iter().zip(SCORES).map(|(n, score)| n * score).sum();
        let frequencies = Distribution::from_weights(weights);
        (size > 0.0).then_some(Self { frequencies, score: total / size, size, games_per_unit })
    }

    /// The score test's z: standard errors from `truth` up to the observed score, assuming `truth`.
    pub fn deviations_above(&self, truth: f64) -> f64 {
        if self.score == truth {
            return 0.0;
        }
        (self.score - truth) / (self.frequencies.variance_at(truth) / self.size).sqrt()
    }

    /// Every true score within `z` standard errors by the score test. With no draws this is
    /// Wilson's interval. An end is exactly 0 or 1 after a sweep.
    pub fn interval(&self, z: f64) -> Interval {
        let plausible = |truth| self.deviations_above(truth).abs() <= z;
        let end = |limit| bisect(self.score, limit, FULL_PRECISION, plausible);
        Interval { low: end(0.0), high: end(1.0) }
    }
}

/// The count of each score, with `unseen` for a possible result that never occurred.
pub fn weights(counts: &Counts, unseen: f64) -> PerScore {
    let weight = |count: u64| if count == 0 { unseen } else { count as f64 };
    match *counts {
        Counts::Games([losses, draws, wins]) => {
            [weight(losses), 0.0, weight(draws), 0.0, weight(wins)]
        }
        Counts::Pairs(pairs) => pairs.map(weight),
        Counts::PairsAndOne(pairs, half_points) => {
            let mut weights = pairs.map(weight);
            weights[2 * half_points] += 0.5;
            weights
        }
    }
}

fn games_per_unit(counts: &Counts) -> f64 {
    if matches!(counts, Counts::Games(_)) { 1.0 } else { 2.0 }
}

/// Adjusts p-values by Holm's method, and returns them in the order given.
///
/// This bounds the family-wise error rate, however the comparisons depend on each other.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.shared_sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, index) in order.into_iter().enumerate() {
        let remaining = (p_values.len() - rank) as f64;
        highest = highest.max((remaining * p_values[index]).min(1.0));
        adjusted[index] = highest;
    }
    adjusted
}

/// The mean, and the half-width of its 95% interval; `None` for fewer than two values.
pub fn mean_interval(values: &[f64]) -> Option<(f64, f64)> {
    let (count, freedom) = (values.len() as f64, values.len().checked_sub(1).filter(|&it| it > 0)?);
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    Some((mean, critical_value(freedom) * (squares / freedom as f64 / count).sqrt()))
}

/// The two-sided 95% critical value of Student's t, with `freedom` degrees of freedom.
fn critical_value(freedom: usize) -> f64 {
    // With t = sqrt(freedom) * tan(angle), the density of the angle is cos^(freedom - 1).
    let whole = cosine_integral(freedom - 1, FRAC_PI_2);
    let is_inside = |angle| cosine_integral(freedom - 1, angle) < 0.95 * whole;
    (freedom as f64).sqrt() * libm::tan(bisect(0.0, FRAC_PI_2, FULL_PRECISION, is_inside))
}

/// The integral of cos^power from 0 to `angle`, by the reduction formula.
fn cosine_integral(power: usize, angle: f64) -> f64 {
    let (sine, cosine) = libm::sincos(angle);
    let first = if power.is_multiple_of(2) { angle } else { sine };
    let powers = (2 + power % 2..=power).step_by(2).map(|power| power as f64);
    powers.fold(first, |lower, n| (libm::pow(cosine, n - 1.0) * sine + (n - 1.0) * lower) / n)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, StudentsT};

    use super::*;

    #[test]
    fn critical_values_are_those_of_another_library() {
        for freedom in [1, 2, 3, 4, 9, 30, 99] {
            let expected = StudentsT::new(0.0, 1.0, freedom as f64).unwrap().inverse_cdf(0.975);
            assert!((critical_value(freedom) - expected).abs() < 1e-6, "{freedom}");
        }
        let (mean, margin) = mean_interval(&[1.0, 2.0, 3.0]).unwrap();
        assert!(mean == 2.0 && (margin - 2.4841).abs() < 1e-4 && mean_interval(&[1.0]).is_none());
    }
}
