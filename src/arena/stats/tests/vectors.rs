//! The reference vectors, each credited in the file's `source` column.

use std::f64::consts::LN_10;

use super::{interval_at, pairing};
use crate::arena::stats::counts::{Counts, Interval, ScoreSample, weights, wilson};
use crate::arena::stats::distribution::{Distribution, SCORES};
use crate::arena::stats::functions::{Z_95, elo};
use crate::arena::stats::ratings::bradley_terry;
use crate::arena::stats::sprt::{Sprt, UNSEEN};

const VECTORS: &str = include_str!("../../../../tests/data/stats.csv");

/// Normalized Elo per standard deviation of one game's score.
const NORMALIZED_SCALE: f64 = 800.0 / LN_10;

#[test]
fn every_reference_vector_is_reproduced() {
    let rows: Vec<&str> = VECTORS.lines().skip(1).collect();
    assert!(rows.len() > 90);
    for row in rows {
        let fields: Vec<&str> = row.split(',').collect();
        let [case, counts, parameters, quantity, value, outside, tolerance, _] = fields[..] else {
            panic!("malformed row: {row}");
        };
        let actual = compute(case, counts, parameters, quantity);
        for expected in [value, outside].into_iter().filter(|text| !text.is_empty()) {
            let error = (actual - expected.parse::<f64>().unwrap()).abs();
            assert!(error <= tolerance.parse().unwrap(), "got {actual} for {row}");
        }
    }
}

fn compute(case: &str, counts: &str, parameters: &str, quantity: &str) -> f64 {
    let parameter = |name: &str| {
        let value = parameters.split(' ').find_map(|p| p.strip_prefix(name)?.strip_prefix('='));
        value.map_or(f64::NAN, |value| value.parse().unwrap())
    };
    let [elo0, elo1, alpha, beta] = ["elo0", "elo1", "alpha", "beta"].map(parameter);
    let sprt = Sprt { elo0, elo1, alpha, beta };
    let end = |interval: Interval| match quantity {
        "low" | "lower" => interval.low,
        "high" | "upper" => interval.high,
        _ => panic!("unknown end {quantity}"),
    };
    match case.split('_').next().unwrap() {
        "elo" => summary(&parse(counts), quantity),
        "sprt" if quantity != "llr" => end(sprt.bounds()),
        "sprt" if parameters.contains("model=logistic") => sprt.llr(&parse(counts)),
        "sprt" => normalized_llr(&parse(counts), elo0, elo1),
        "wilson" => end(wilson(numbers(counts)[0], numbers(counts)[1]).unwrap()),
        "score" => end(interval_at(&parse(counts), parameter("confidence"))),
        "bt" => {
            let agent = |text: &str, at: usize| usize::from(text.as_bytes()[at] - b'A');
            let read = |text: &str| pairing(agent(text, 0), agent(text, 2), parse(&text[4..]));
            let pairings: Vec<_> = counts.split('|').map(read).collect();
            bradley_terry(4, &pairings, None)[agent(quantity, 4)].elo.unwrap()
        }
        _ => panic!("unknown case {case}"),
    }
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(' ').map(|number| number.parse().unwrap()).collect()
}

fn parse(text: &str) -> Counts {
    match numbers(text)[..] {
        [losses, draws, wins] => Counts::Games([losses, draws, wins]),
        ref pairs => Counts::Pairs(pairs.try_into().unwrap()),
    }
}

/// Includes figures that only other tools print, since they check our mean and variance.
fn summary(counts: &Counts, quantity: &str) -> f64 {
    let sample = ScoreSample::new(counts).unwrap();
    let (score, variance) = (counts.score().unwrap(), sample.frequencies.variance());
    let margin = Z_95 * (variance / sample.size).sqrt();
    let normalized = NORMALIZED_SCALE / (sample.games_per_unit * variance).sqrt();
    match quantity {
        "score" => score,
        "elo" => elo(score).unwrap(),
        "elo_err95" => (elo(score + margin).unwrap() - elo(score - margin).unwrap()) / 2.0,
        "los_percent" => 100.0 * counts.likelihood_of_superiority().unwrap(),
        "nelo" => normalized * (score - 0.5),
        "nelo_err95" => normalized * margin,
        _ => panic!("unknown quantity {quantity}"),
    }
}

/// The ratio between hypotheses in normalized Elo, which checks `tilt` on a second constraint.
fn normalized_llr(counts: &Counts, elo0: f64, elo1: f64) -> f64 {
    let weights = weights(counts, UNSEEN);
    let seen = Distribution::from_weights(weights);
    let games_per_unit = ScoreSample::new(counts).unwrap().games_per_unit;
    let likeliest = |elo: f64| {
        let target = elo * games_per_unit.sqrt() / NORMALIZED_SCALE;
        let mut q = Distribution::from_weights(weights.map(|weight| f64::from(weight > 0.0)));
        for _ in 0..100 {
            let (mean, spread) = (q.mean(), q.variance().sqrt());
            let offsets = SCORES
                .map(|x| x - 0.5 - target * (spread + (x - mean) * (x - mean) / spread) / 2.0);
            let tilt = seen.tilt(offsets);
            q = Distribution(std::array::from_fn(|i| seen.0[i] / (1.0 + tilt * offsets[i])));
        }
        q.0
    };
    let (q0, q1) = (likeliest(elo0), likeliest(elo1));
    (0..5).filter(|&i| weights[i] > 0.0).map(|i| weights[i] * libm::log(q1[i] / q0[i])).sum()
}
