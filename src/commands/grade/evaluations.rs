//! How well a static evaluation predicts the true outcome. Both are from X's point of view.

use std::cmp::Ordering;
use std::mem;

use super::rate::{Rate, Stage, StagedRate};
use crate::board::Side;
use crate::files::Position;
use crate::files::sheet::{Columns, columns};

/// How well one evaluation foretells the outcome of perfect play.
#[derive(Clone, Debug, Default)]
pub struct EvaluationGrade {
    name: String,
    positions: usize,
    pub(super) sign: StagedRate,
    /// The values in the positions that X loses, draws and wins, until they give `concordance`.
    values: [Vec<f64>; 3],
    concordance: Option<f64>,
    estimates: u64,
    judge: Option<String>,
}

impl EvaluationGrade {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Adds a batch of positions. `results` are 1, 0 or -1 for the side to move, and `values` are
    /// the evaluation's, for X. A position with no result is left out.
    pub(super) fn add(&mut self, positions: &[Position], results: &[Option<i32>], values: &[f64]) {
        for ((position, &result), &value) in positions.iter().zip(results).zip(values) {
            let Some(result) = result else { continue };
            let for_x = if position.to_move() == Side::X { result } else { -result };
            self.positions += 1;
            self.values[(for_x + 1) as usize].push(value);
            if for_x != 0 {
                let mark = match (value * f64::from(for_x)).partial_cmp(&0.0) {
                    Some(Ordering::Greater) => 1.0,
                    Some(Ordering::Less) => 0.0,
                    _ => 0.5,
                };
                self.sign.add(&position.game, mark);
            }
        }
    }

    /// Completes the grade. The results of `estimates` positions came from the `judge`.
    pub(super) fn finish(&mut self, estimates: u64, judge: Option<&str>) {
        self.concordance = concordance(mem::take(&mut self.values));
        (self.estimates, self.judge) = (estimates, judge.filter(|_| estimates > 0).map(Into::into));
    }

    /// The evaluation's name or formula.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How often the evaluation's sign names the winner, draws aside. A value of 0 counts half.
    pub fn sign_rate(&self) -> Rate {
        self.sign.whole
    }

    /// How often the evaluation correctly orders two positions with different outcomes. A tie
    /// counts half.
    pub fn concordance(&self) -> Option<f64> {
        self.concordance
    }

    /// The number of positions whose outcome comes from a judge, and not from the solver.
    pub fn estimates(&self) -> u64 {
        self.estimates
    }

    pub(crate) fn columns() -> Columns<Self> {
        let mut columns = columns![row: EvaluationGrade;
            "eval" => row.name(),
            "positions" => row.positions,
            "decided" => row.sign.whole.positions(),
            "sign_rate" => row.sign.whole.share(),
        ]
        .and(Rate::interval_columns("sign", Self::sign_rate))
        .with("concordance", |row| row.concordance.into());
        for stage in Stage::ALL {
            columns = columns
                .with(stage.column("decided"), move |row| row.sign[stage].positions().into())
                .with(stage.column("sign_rate"), move |row| row.sign[stage].share().into());
        }
        columns.and(columns![row: EvaluationGrade;
            "estimates" => row.estimates,
            "judge" => row.judge.as_deref(),
        ])
    }
}

/// The share of pairs with different outcomes that are ranked correctly. `values` are grouped by
/// loss, draw and win; `None` if only one outcome occurs.
fn concordance(mut values: [Vec<f64>; 3]) -> Option<f64> {
    values.iter_mut().for_each(|values| values.sort_unstable_by(f64::total_cmp));
    let (mut halves, mut pairs) = (0, 0);
    for (worse, better) in [(0, 1), (0, 2), (1, 2)].map(|(a, b)| (&values[a], &values[b])) {
        for value in better {
            let below = worse.partition_point(|other| other < value);
            halves += (below + worse.partition_point(|other| other <= value)) as u64;
            pairs += worse.len() as u64;
        }
    }
    (pairs > 0).then(|| halves as f64 / (2 * pairs) as f64)
}
