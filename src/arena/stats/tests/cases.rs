//! Small inputs with known answers, several of which have tripped other programs.

use statrs::distribution::{ContinuousCDF, Normal};

use super::assert_near;
use crate::arena::stats::counts::{Counts, Interval, holm, wilson};
use crate::arena::stats::functions;
use crate::arena::stats::functions::elo;
use crate::arena::stats::sprt::{Hypothesis, Sprt};

const SPRT: Sprt = Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 };

#[test]
fn a_near_sweep_has_a_usable_elo_interval() {
    let counts = Counts::Games([726, 1, 1]);
    let Interval { low, high } = counts.interval().unwrap();
    assert_near(elo(counts.score().unwrap()).unwrap(), -1074.1, 0.05);
    assert_near(elo(low).unwrap(), -1302.0, 1.0);
    assert_near(elo(high).unwrap(), -827.0, 1.0);
}

#[test]
fn a_sweep_has_no_elo_and_one_finite_bound() {
    let won = Counts::Games([0, 0, 100]);
    let Interval { low, high } = won.interval().unwrap();
    assert_eq!((won.score().and_then(elo), high, elo(high)), (None, 1.0, None));
    assert_near(low, 0.963, 0.0005);
    assert_near(elo(low).unwrap(), 566.0, 0.5);
    assert_eq!(Counts::Pairs([50, 0, 0, 0, 0]).interval().unwrap().low, 0.0);
    assert_eq!(elo(0.0), None);
}

#[test]
fn a_one_sided_sequential_test_reaches_a_verdict() {
    let counts = Counts::Pairs([144, 3, 1, 0, 0]);
    assert!(SPRT.llr(&counts).is_finite());
    assert_eq!(SPRT.decide(&counts), Some(Hypothesis::Low));
    assert_eq!(SPRT.decide(&Counts::Pairs([0, 0, 1, 3, 144])), Some(Hypothesis::High));
}

#[test]
fn ten_straight_wins_do_not_stop_a_sequential_test() {
    assert_eq!(SPRT.decide(&Counts::Games([0, 0, 10])), None);
}

#[test]
fn no_games_say_nothing() {
    for counts in [Counts::Games([0; 3]), Counts::Pairs([0; 5])] {
        assert_eq!((counts.games(), counts.score(), counts.interval()), (0, None, None));
        assert_eq!((counts.p_value(), counts.likelihood_of_superiority()), (1.0, None));
        assert_eq!((SPRT.llr(&counts), SPRT.decide(&counts)), (0.0, None));
    }
    assert_eq!((wilson(0, 0), wilson(2, 1)), (None, None));
}

#[test]
fn results_with_no_spread_are_not_certain() {
    let superiority = |counts: Counts| counts.likelihood_of_superiority().unwrap();
    assert_eq!(superiority(Counts::Games([0, 100, 0])), 0.5);
    assert_eq!(Counts::Pairs([0, 0, 100, 0, 0]).p_value(), 1.0);
    // n straight wins lie √n standard errors above ½.
    assert_near(superiority(Counts::Games([0, 0, 1])), 0.841_345, 1e-6);
    assert_near(superiority(Counts::Pairs([4, 0, 0, 0, 0])), 0.022_750, 1e-6);
}

#[test]
fn games_to_resolve_follows_the_textbook_without_draws() {
    // Telling a proportion of 0.6 from 0.5 takes 194 trials.
    let lead = elo(0.6).unwrap();
    assert_eq!(Counts::Games([50, 0, 50]).games_to_resolve(lead), 194);
    assert_eq!(Counts::Games([0; 3]).games_to_resolve(-lead), 194);
    assert_eq!(Counts::Games([50, 0, 50]).games_to_resolve(0.0), u64::MAX - 1);
}

#[test]
fn holm_steps_down_and_keeps_the_order() {
    let adjusted = holm(&[0.04, 0.01, 0.6, 0.035, 0.7]);
    for (actual, expected) in adjusted.into_iter().zip([0.14, 0.05, 1.0, 0.14, 1.0]) {
        assert_near(actual, expected, 1e-12);
    }
    assert!(holm(&[]).is_empty());
}

#[test]
fn the_normal_distribution_agrees_with_statrs() {
    let oracle = Normal::standard();
    for z in [-6.0, -1.0, 0.0, 0.3, 2.5] {
        assert_near(functions::normal_cdf(z), oracle.cdf(z), 1e-9);
    }
    assert_near(functions::Z_95, oracle.inverse_cdf(0.975), 1e-12);
}
