//! How well e(p), with no search, predicts the true outcome. Both are taken for X.

use std::cmp::Ordering;

use super::rate::StagedRate;
use super::stage::Stage;
use crate::board::Side;
use crate::eval::Formula;
use crate::input::Position;
use crate::sheet::{Sheet, row};

pub struct EvaluationGrade {
    pub name: String,
    pub positions: usize,
    /// Over the positions that are not drawn: whether the sign names the winner. 0 earns a half.
    pub sign: StagedRate,
    /// Over the pairs with different outcomes: whether they are ranked rightly. A tie earns a half.
    pub concordance: Option<f64>,
}

impl EvaluationGrade {
    /// `results` are 1, 0 or -1 for the side to move in each position.
    pub fn new(name: &str, formula: &Formula, positions: &[Position], results: &[i32]) -> Self {
        let mut sign = StagedRate::default();
        let mut values: [Vec<f64>; 3] = Default::default();
        for (Position { game, .. }, &result) in positions.iter().zip(results) {
            let for_x = if game.to_move() == Side::X { result } else { -result };
            let value = formula.value(game, Side::X);
            values[(for_x + 1) as usize].push(value);
            if for_x != 0 {
                let mark = match (value * f64::from(for_x)).partial_cmp(&0.0) {
                    Some(Ordering::Greater) => 1.0,
                    Some(Ordering::Less) => 0.0,
                    _ => 0.5,
                };
                sign.add(Stage::of(game), mark);
            }
        }
        let concordance = concordance(values);
        Self { name: name.to_owned(), positions: positions.len(), sign, concordance }
    }

    pub fn sheet(grades: &[Self]) -> Sheet {
        let row = |grade: &Self| {
            let sign = grade.sign.whole;
            let mut cells =
                row![grade.name.as_str(), grade.positions, sign.positions, sign.share()];
            cells.extend(sign.interval_cells());
            cells.push(grade.concordance.into());
            for sign in Stage::ALL.map(|stage| grade.sign.during(stage)) {
                cells.extend(row![sign.positions, sign.share()]);
            }
            cells
        };
        let columns = format!(
            "eval,positions,decided,sign_rate,sign_low,sign_high,concordance{}",
            Stage::columns(&["decided", "sign_rate"])
        );
        Sheet::new(&columns, grades.iter().map(row))
    }
}

/// `values` are those of losses, draws and wins. `None` if only one of these occurs.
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
