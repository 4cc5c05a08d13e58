mod cases;
mod extremes;
mod ratings;
mod simulations;
mod vectors;

use statrs::distribution::{ContinuousCDF, Normal};

use super::counts::{Counts, Interval, ScoreSample};
use super::design_effect::Clusters;
use super::ratings::Pairing;

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

fn interval_at(counts: &Counts, confidence: f64) -> Interval {
    ScoreSample::new(counts)
        .unwrap()
        .interval(Normal::standard().inverse_cdf(0.5 + confidence / 2.0))
}

fn pairing(first: usize, second: usize, counts: Counts) -> Pairing<'static> {
    static INDEPENDENT: Clusters = Clusters::NONE;
    Pairing { first, second, counts, clusters: &INDEPENDENT, replayed: false }
}

/// Every two of `agents`, the lower index first.
fn round_robin(agents: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..agents).flat_map(move |a| (a + 1..agents).map(move |b| (a, b)))
}
