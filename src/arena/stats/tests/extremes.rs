//! Properties that hold for any counts, however lopsided or large.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{assert_near, interval_at, pairing, round_robin};
use crate::arena::stats::counts::{Counts, Interval, ScoreSample};
use crate::arena::stats::ratings::bradley_terry;
use crate::arena::stats::sprt::Sprt;

fn counts(largest: u64) -> impl Strategy<Value = Counts> {
    let count =
        move || prop_oneof![3 => Just(0), 2 => 1..4_u64, 2 => 1..1000_u64, 1 => Just(largest)];
    prop_oneof![
        prop::array::uniform3(count()).prop_map(Counts::Games),
        prop::array::uniform5(count()).prop_map(Counts::Pairs),
    ]
}

fn any_counts() -> impl Strategy<Value = Counts> {
    prop_oneof![counts(1_000_000), counts(1 << 50), counts(u64::MAX)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_figure_is_a_number_in_its_range(
        counts in any_counts(),
        elo in prop::sample::select(vec![1e-20, 0.01, 10.0, 3000.0, 1e9]),
        confidence in prop::sample::select(vec![0.0, 0.95, 1.0 - 1e-15]),
    ) {
        let sprt = Sprt { elo0: -elo, elo1: elo, alpha: 0.05, beta: 0.05 };
        prop_assert!(sprt.llr(&counts).is_finite());
        prop_assert!((0.0..=1.0).contains(&counts.p_value()));
        let games = counts.games_to_resolve(elo);
        prop_assert!(games >= 2 && games.is_multiple_of(2));
        if let Some(score) = counts.score() {
            let Interval { low, high } = interval_at(&counts, confidence);
            prop_assert!(0.0 <= low && low <= score && score <= high && high <= 1.0);
            prop_assert!((0.0..=1.0).contains(&counts.likelihood_of_superiority().unwrap()));
        }
    }

    #[test]
    fn the_likeliest_distribution_has_the_mean_asked_for(
        counts in counts(1_000_000_000),
        mean in prop_oneof![1e-9..1e-4, 0.001..0.999, 0.9999..0.999_999_999],
    ) {
        if let Some(sample) = ScoreSample::new(&counts) {
            let likeliest = sample.frequencies.likeliest(mean);
            assert_near(likeliest.0.iter().sum(), 1.0, 1e-9);
            assert_near(likeliest.mean(), mean, 1e-9);
        }
    }

    #[test]
    fn the_interval_just_reaches_a_half_at_the_p_value(counts in counts(50)) {
        let p = counts.p_value();
        if p > 1e-6 && p < 1.0 {
            let Interval { low, high } = interval_at(&counts, 1.0 - p);
            assert_near(if counts.score() > Some(0.5) { low } else { high }, 0.5, 1e-8);
        }
    }

    #[test]
    fn ratings_match_the_points_scored(field in prop::collection::vec(counts(1_000_000_000), 6)) {
        let pairings: Vec<_> = round_robin(4).zip(field).map(|((a, b), c)| pairing(a, b, c)).collect();
        let ratings = bradley_terry(4, &pairings, None);
        let mut surplus = [0.0; 4];
        for pairing in &pairings {
            let (first, second) = (ratings[pairing.first].elo, ratings[pairing.second].elo);
            if let (Some(first), Some(second), Some(score)) = (first, second, pairing.counts.score()) {
                let expected = 1.0 / (1.0 + libm::pow(10.0, (second - first) / 400.0));
                let points = pairing.counts.games() as f64 * (score - expected);
                surplus[pairing.first] += points;
                surplus[pairing.second] -= points;
            }
        }
        prop_assert!(surplus.iter().all(|points| points.abs() < 10.0), "{surplus:?}");
        for rating in ratings.iter().filter(|rating| rating.elo.is_some()) {
            prop_assert!(rating.low.is_some() && rating.low <= rating.elo && rating.elo <= rating.high);
        }
    }

    #[test]
    fn ratings_are_never_infinite(field in prop::collection::vec(any_counts(), 3)) {
        let pairings: Vec<_> = round_robin(3).zip(field).map(|((a, b), c)| pairing(a, b, c)).collect();
        for rating in bradley_terry(3, &pairings, None) {
            prop_assert!([rating.elo, rating.low, rating.high].into_iter().flatten().all(f64::is_finite));
        }
    }
}
