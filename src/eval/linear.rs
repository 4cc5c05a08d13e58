//! A weighted sum of features with integer weights, and what a move adds to it.

use super::bytecode::Op;
use super::features::{Count, Feature, Owner, UpdateRule};
use super::fixed_point::in_fixed_point;
use super::shape::Shape;
use super::weighted_sum::{KnownSides, WeightedSum};
use crate::board::{Move, Rules};

/// An evaluation in fixed point, so that ties are exact.
pub type Score = i64;

/// A formula's value is `(constant + the sum of weight * count) / scale`.
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub constant: i64,
    pub weights: Vec<(Count, i64)>,
    pub scale: i64,
}

impl Linear {
    pub const ZERO: Self = Self { constant: 0, weights: Vec::new(), scale: 1 };

    /// Extracts the weights; `None` if the formula is nonlinear given `known`, or could overflow.
    pub fn of(ops: &[Op], known: KnownSides, rules: Rules) -> Option<Self> {
        let mut sum = WeightedSum::of(ops, known)?;
        // Users often give a whole line a huge weight, but under plain rules no leaf has one.
        let whole_line = rules.plain().and(Feature::named(&format!("line{}", rules.k())));
        sum.0.retain(|(count, _)| {
            count.as_ref().is_none_or(|it| Some(&it.feature) != whole_line.as_ref())
        });
        in_fixed_point(&sum, rules)
    }

    /// [`of`](Self::of) for any sides. Rounding many weights is slow, so a formula with no `first`
    /// or `turn` is worked out only once.
    pub fn by_sides(ops: &[Op], rules: Rules) -> impl Fn(KnownSides) -> Option<Self> {
        let names_a_side = |op: &Op| match op {
            Op::Count(count) => matches!(count.feature.update_rule(), UpdateRule::Fixed(_)),
            _ => false,
        };
        let any = KnownSides { me_is_x: true, my_turn: true };
        let shared = (!ops.iter().any(names_a_side)).then(|| Self::of(ops, any, rules));
        move |known| shared.clone().unwrap_or_else(|| Self::of(ops, known, rules))
    }

    /// Adds a term; one with no count is the constant.
    pub(super) fn add(&mut self, count: Option<Count>, weight: i64) {
        match count {
            Some(count) => self.weights.extend((weight != 0).then_some((count, weight))),
            None => self.constant += weight,
        }
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count> {
        self.weights.iter().map(|(count, _)| count)
    }

    /// A window's value for the searching side. `stones` counts that side's, then the opponent's.
    pub fn window_value(&self, stones: [usize; 2]) -> Score {
        let worth = |(count, weight): &(Count, i64)| match count.feature.update_rule() {
            UpdateRule::ByWindow(of) => {
                weight * of(stones[count.owner as usize], stones[1 - count.owner as usize])
            }
            _ => 0,
        };
        self.weights.iter().map(worth).sum()
    }

    /// What `owner` gains by one more stone in a window with the stone counts `before`.
    pub fn window_gain(&self, owner: Owner, before: [usize; 2]) -> Score {
        let mut after = before;
        after[owner as usize] += 1;
        in_favour_of(owner, self.window_value(after) - self.window_value(before))
    }

    /// The `pattern(...)` terms of the sum, each with its shape and weight.
    pub fn shapes(&self) -> impl Iterator<Item = (&Count, &Shape, Score)> {
        self.weights.iter().filter_map(|(count, weight)| match count.feature.update_rule() {
            UpdateRule::ByRun(shape) => Some((count, shape, *weight)),
            _ => None,
        })
    }

    /// For each `Owner`, the weights of threats on odd rows, on even rows, and playable now.
    pub fn threat_weights(&self) -> [[Score; 3]; 2] {
        let mut threats = [[0; 3]; 2];
        for (count, weight) in &self.weights {
            if let UpdateRule::ByThreat { on_odd_row, on_even_row, playable } =
                count.feature.update_rule()
            {
                let kinds = [on_odd_row, on_even_row, playable];
                for (sum, counts) in threats[count.owner as usize].iter_mut().zip(kinds) {
                    *sum += weight * i64::from(counts);
                }
            }
        }
        threats
    }

    /// The piece-square gain of `owner`'s stone on `cell`, which does not depend on its neighbours.
    pub fn place_gain(&self, owner: Owner, cell: Move, rules: Rules) -> Score {
        let worth = |(count, weight): &(Count, i64)| match count.feature.update_rule() {
            UpdateRule::ByCell(of) if count.owner == owner => weight * of(cell, rules),
            _ => 0,
        };
        in_favour_of(owner, self.weights.iter().map(worth).sum())
    }
}

#[inline]
pub fn in_favour_of(owner: Owner, my_gain: Score) -> Score {
    if owner == Owner::Me { my_gain } else { -my_gain }
}
