//! The difference between two agents' marks on the same positions.

use super::counts::{Interval, ScoreSample};
use super::distribution::Distribution;
use super::functions::{Z_95, two_tails};

/// Totals over paired marks, each from 0 to 1.
///
/// A partial difference counts as that share of a whole one. Whole ones vary more, so with partial
/// marks the test and the interval err on the cautious side.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairedMarks {
    /// The sum of the differences in the first agent's favour.
    pub ahead: f64,
    /// The sum of the differences in the second agent's favour.
    pub behind: f64,
    pub pairs: u64,
}

impl PairedMarks {
    /// Marks are sums of probabilities, so smaller differences than this come from rounding.
    const ROUNDING: f64 = 1e-12;

    pub fn add(&mut self, first: f64, second: f64) {
        match first - second {
            lead if lead > Self::ROUNDING => self.ahead += lead,
            lead if lead < -Self::ROUNDING => self.behind -= lead,
            _ => {}
        }
        self.pairs += 1;
    }

    /// The first agent's mean mark minus the second's. There must be at least one pair.
    pub fn difference(self) -> f64 {
        (self.ahead - self.behind) / self.pairs as f64
    }

    /// The two-sided p-value of McNemar's test. It is below 0.05 just if the interval excludes 0.
    pub fn p_value(self) -> f64 {
        two_tails(self.as_games().deviations_above(0.5))
    }

    /// Tango's 95% score interval for the difference.
    pub fn interval(self) -> (f64, f64) {
        let Interval { low, high } = self.as_games().interval(Z_95);
        (2.0 * low - 1.0, 2.0 * high - 1.0)
    }

    /// The pairs as games that are lost, drawn or won, which maps differences of -1 to 1 onto
    /// scores of 0 to 1.
    fn as_games(self) -> ScoreSample {
        let (size, score) = (self.pairs as f64, f64::midpoint(self.difference(), 1.0));
        let level = (size - self.ahead - self.behind).max(0.0);
        let frequencies = Distribution::from_weights([self.behind, 0.0, level, 0.0, self.ahead]);
        ScoreSample { frequencies, score, size, games_per_unit: 1.0 }
    }
}
