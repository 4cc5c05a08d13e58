//! Turns the weights of a sum into integers: exactly if they are short, and else by rounding.

use num_integer::Integer;

use super::bytecode::{LIMIT, PROGRAM_SCALE};
use super::features::{Count, Feature, UpdateRule};
use super::linear::Linear;
use super::weighted_sum::{Weight, WeightedSum};
use crate::board::{Move, Rules};

/// The limit on a sum, so that the search can pack a move's gain and its cell into one word.
const LARGEST_SUM: f64 = (1_u64 << 43) as f64;
/// Weights of up to seven digits suit the searches that keep gains in 32 bits.
const LARGEST_SHORT_WEIGHT: f64 = 9_999_999.0;
/// Rounding to seven digits must leave three decimals, and four digits of every weight.
const FEWEST_UNITS: f64 = 1000.0;
/// A weight below this share of the largest is an optimiser's zero, and may be lost.
const NEGLIGIBLE: f64 = 1e-11;
/// Weights in a ratio of whole numbers up to this keep that ratio, and so their ties.
const LARGEST_MULTIPLE: f64 = 100.0;

/// `None` if the sum could overflow, or its weights are too far apart in size.
pub fn in_fixed_point(sum: &WeightedSum, rules: Rules) -> Option<Linear> {
    let (mut bound, mut largest) = (0.0, 0.0_f64);
    for (count, weight) in &sum.0 {
        let size = weight.number().abs();
        bound += size * count.as_ref().map_or(1, |count| count.feature.max_count(rules)) as f64;
        largest = largest.max(size * count.as_ref().map_or(0.0, |it| largest_step(it, rules)));
    }
    if bound > LIMIT {
        return None;
    }
    let exact = exactly(sum).filter(|linear| bound * linear.scale as f64 <= LARGEST_SUM);
    if exact.as_ref().is_some_and(|linear| largest * linear.scale as f64 <= LARGEST_SHORT_WEIGHT) {
        return exact;
    }
    let units: Vec<f64> = sum.0.iter().map(|term| rounding_unit(term, sum, rules)).collect();
    let finest = power_of_ten_below(LARGEST_SUM / bound);
    let short = power_of_ten_below(LARGEST_SHORT_WEIGHT / largest).min(finest);
    let keeps_enough = |(term, &unit): (&(Option<Count>, Weight), &f64)| {
        term.0.is_none() || unit * short >= FEWEST_UNITS || unit < largest * NEGLIGIBLE
    };
    if short >= FEWEST_UNITS && sum.0.iter().zip(&units).all(keeps_enough) {
        return Some(rounded(sum, &units, short, rules));
    }
    exact.or_else(|| (finest >= PROGRAM_SCALE as f64).then(|| rounded(sum, &units, finest, rules)))
}

fn exactly(sum: &WeightedSum) -> Option<Linear> {
    let fraction = |weight: &Weight| match weight {
        Weight::Exact(fraction) => Some(*fraction),
        Weight::Approximate(_) => None,
    };
    let mut linear = Linear::ZERO;
    for (_, weight) in &sum.0 {
        linear.scale = fraction(weight)?.denom().lcm(&linear.scale.into()).try_into().ok()?;
    }
    for (count, weight) in &sum.0 {
        let weight = (fraction(weight)? * i128::from(linear.scale)).to_integer();
        linear.add(count.clone(), weight.try_into().ok()?);
    }
    Some(linear)
}

/// Rounds each of `units` to a multiple of `1 / scale`, and each weight with it.
fn rounded(sum: &WeightedSum, units: &[f64], scale: f64, rules: Rules) -> Linear {
    let mut linear = Linear { scale: scale as i64, ..Linear::ZERO };
    for ((count, weight), unit) in sum.0.iter().zip(units) {
        match count {
            Some(count @ Count { owner, feature: Feature::WeightTable(table) })
                if is_long_table(count, rules) =>
            {
                let feature = Feature::WeightTable(table.times(weight.number() * scale));
                linear.add(Some(Count { owner: *owner, feature }), 1);
            }
            _ => {
                let multiple = (weight.number() / unit).round();
                linear.add(count.clone(), (multiple * (unit * scale).round()) as i64);
            }
        }
    }
    linear
}

/// The number that is rounded for a term: the largest that measures its weight and others, or else
/// the weight itself. For a long table it is the largest entry.
fn rounding_unit(
    (count, weight): &(Option<Count>, Weight),
    sum: &WeightedSum,
    rules: Rules,
) -> f64 {
    let size = weight.number().abs();
    match count {
        None => size,
        Some(count) if is_long_table(count, rules) => size * largest_step(count, rules),
        Some(_) => {
            sum.0.iter().filter(|(other, _)| other.is_some()).fold(size, |unit, other| {
                common_measure(unit, other.1.number().abs()).unwrap_or(unit)
            })
        }
    }
}

/// Euclid's algorithm on doubles. `None` unless both are small multiples of the result.
fn common_measure(mut a: f64, mut b: f64) -> Option<f64> {
    let larger = a.max(b);
    while a.min(b) * LARGEST_MULTIPLE >= larger {
        (a, b) = (b, (a - (a / b).round() * b).abs());
        if b <= larger * 1e-13 {
            return Some(a);
        }
    }
    None
}

/// Whether `count` is a table with so many digits that each of its entries is rounded.
fn is_long_table(count: &Count, rules: Rules) -> bool {
    matches!(count.feature, Feature::WeightTable(_)) && largest_step(count, rules) > FEWEST_UNITS
}

/// The most that one cell adds to a count over cells, and 1 for any other count.
fn largest_step(count: &Count, rules: Rules) -> f64 {
    match count.feature.update_rule() {
        UpdateRule::ByCell(of) => Move::all(rules).map(|it| of(it, rules).abs()).fold(0, i64::max),
        _ => 1,
    }
    .max(1) as f64
}

/// The largest power of ten from 1 to 10^18 that is at most `limit`.
fn power_of_ten_below(limit: f64) -> f64 {
    10_i64.pow((limit as i64).max(1).ilog10()) as f64
}
