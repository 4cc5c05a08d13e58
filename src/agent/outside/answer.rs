//! Reads what a Python agent returns: an action, `(row, column)`, or a dictionary with its figures.

use crate::agent::choice::Choice;
use crate::base::error::quoted;
use crate::board::{Game, Move};

impl Choice {
    /// Reads a Python agent's `move`, and its `value`, `depth` and `nodes` if it gave them. Each is
    /// written as Python would print it. The error completes the words "it returned".
    #[doc(hidden)]
    pub fn read_answer(
        game: &Game,
        action: &str,
        [value, depth, nodes]: [Option<&str>; 3],
    ) -> Result<Self, String> {
        let cell = match pair(action) {
            Some((row, column)) => cell_at(game, row, column)?,
            None => game.read_action(action)?,
        };
        let read_value = |text: &str| {
            text.parse::<f64>()
                .map_err(|_| format!("{} as its `value`, not a number", quoted(text)))
        };
        let value = value.map(read_value).transpose()?.filter(|value| value.is_finite());
        let (depth, nodes) = (count(depth, "depth")?, count(nodes, "nodes")?);
        Ok(Self { value, depth, nodes, ..cell.into() })
    }
}

fn pair(text: &str) -> Option<(i64, i64)> {
    let (row, column) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(", ")?;
    row.parse().ok().zip(column.parse().ok())
}

/// The legal move in this row and column, counted from 0 at the top left.
fn cell_at(game: &Game, row: i64, column: i64) -> Result<Move, String> {
    let rules = game.rules();
    let (last_row, last_column) = (rules.rows() as i64 - 1, rules.columns() as i64 - 1);
    let refuse = |why: &str| Err(format!("`({row}, {column})`, {why}"));
    match super::gomocup::cell_at([column, row], rules) {
        None => {
            refuse(&format!("not a row from 0 to {last_row} and a column from 0 to {last_column}"))
        }
        Some(cell) if game.legal_moves().contains(&cell) => Ok(cell),
        Some(cell) if rules.is_blocked(cell) => refuse("a cell that is blocked"),
        Some(cell) if game.stone(cell).is_some() => refuse("a cell that is not empty"),
        Some(_) => refuse("where no stone can land; rows count from the top"),
    }
}

/// A whole number from 0, which Python may have written as `1000.0`.
fn count<T: TryFrom<u64>>(text: Option<&str>, key: &str) -> Result<Option<T>, String> {
    let read = |text: &str| {
        let number = text.strip_suffix(".0").unwrap_or(text).parse::<u64>().ok();
        (number.and_then(|number| number.try_into().ok()))
            .ok_or_else(|| format!("{} as its `{key}`, not a count", quoted(text)))
    };
    text.map(read).transpose()
}
