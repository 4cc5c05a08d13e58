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
/// The least that a weight may be rounded to in fixed point, so that it keeps four digits.
const SMALLEST_ROUNDED: f64 = 1000.0;
/// The scale that keeps three decimals, which is as many as people type.
const THREE_DECIMALS: f64 = 1000.0;
/// A weight below this share of the largest, and below `NEGLIGIBLE_SIZE`, is an optimiser's zero.
const NEGLIGIBLE_SHARE: f64 = 1e-11;
const NEGLIGIBLE_SIZE: f64 = 1e-7;
/// A table is long if an entry is above this, in units of the table's finest decimal.
const LARGEST_SHORT_ENTRY: f64 = 1000.0;
/// Weights in a ratio of whole numbers up to this keep that ratio, and so their ties.
const LARGEST_MULTIPLE: f64 = 100.0;
/// A chain of such ratios ends here, since a weight's rounding error is this many times its unit's.
const LARGEST_CHAINED_MULTIPLE: f64 = 10_000.0;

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
    let finest = power_of_ten_below(LARGEST_SUM / bound);
    let short = power_of_ten_below(LARGEST_SHORT_WEIGHT / largest).min(finest);
    let units = rounding_units(sum, SMALLEST_ROUNDED / finest, rules);
    let negligible = (largest * NEGLIGIBLE_SHARE).min(NEGLIGIBLE_SIZE);
    let keeps_enough = |scale: f64| {
        sum.0.iter().zip(&units).all(|((count, _), &unit)| {
            let scaled = unit * scale;
            let keeps_digits = scaled >= SMALLEST_ROUNDED || unit < negligible;
            let is_whole = (scaled - scaled.round()).abs() < scaled * 1e-13;
            match count {
                // A table's other entries may be far smaller than its unit.
                Some(count) if is_long_table(count, rules) => {
                    keeps_digits && scale >= THREE_DECIMALS
                }
                Some(_) => keeps_digits || is_whole,
                None => keeps_digits || is_whole || scale >= THREE_DECIMALS,
            }
        })
    };
    if (short >= THREE_DECIMALS || exact.is_none()) && keeps_enough(short) {
        return Some(rounded(sum, &units, short, rules));
    }
    let is_fine_enough = finest >= PROGRAM_SCALE as f64 || keeps_enough(finest);
    exact.or_else(|| is_fine_enough.then(|| rounded(sum, &units, finest, rules)))
}

/// The sum over its weights' common denominator; `None` if a weight is no fraction, or too large.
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

/// For each term, the number that is rounded: the largest that measures its weight and others, or
/// else the weight itself. For a long table it is the largest entry.
///
/// A measure below `smallest` is not used, since the weight would lose its digits with it.
fn rounding_units(sum: &WeightedSum, smallest: f64, rules: Rules) -> Vec<f64> {
    let counted = sum.0.iter().filter(|(count, _)| count.is_some());
    let mut sizes: Vec<f64> = counted.map(|(_, weight)| weight.number().abs()).collect();
    // The two sides of a feature are adjacent, and often of one size.
    sizes.dedup();
    let (mut units, mut last) = (Vec::new(), (0.0, 0.0));
    for (count, weight) in &sum.0 {
        let size = weight.number().abs();
        let is_usable = |&measure: &f64| {
            measure >= smallest && (size / measure).round() <= LARGEST_CHAINED_MULTIPLE
        };
        units.push(match count {
            None => size,
            Some(count) if is_long_table(count, rules) => size * largest_step(count, rules),
            Some(_) if size == last.0 => last.1,
            Some(_) => {
                let narrow =
                    |unit, &other| common_measure(unit, other).filter(is_usable).unwrap_or(unit);
                last = (size, sizes.iter().fold(size, narrow));
                last.1
            }
        });
    }
    units
}

/// Euclid's algorithm on doubles. `None` unless both are small multiples of the result.
fn common_measure(mut a: f64, mut b: f64) -> Option<f64> {
    let larger = a.max(b);
    // The half lets in a ratio of exactly the limit, whichever way its doubles were rounded.
    while a.min(b) * (LARGEST_MULTIPLE + 0.5) >= larger {
        (a, b) = (b, (a - (a / b).round() * b).abs());
        if b <= larger * 1e-13 {
            return Some(a);
        }
    }
    None
}

/// Whether `count` is a table with so many digits that each of its entries is rounded.
fn is_long_table(count: &Count, rules: Rules) -> bool {
    matches!(count.feature, Feature::WeightTable(_))
        && largest_step(count, rules) > LARGEST_SHORT_ENTRY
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
