//! Maps a table's column names, or a JSON object's keys, to the parts of a position.

use super::cells::{named_columns, numbered_columns, read_in_order, read_named};
use super::position::{Position, PositionFormat};
use super::side::{is_side_column, read_side_field};
use crate::base::error::{Error, Result, message, set};
use crate::board::{Move, Rules, Side};

pub const POSITION_COLUMNS: [&str; 3] = ["position", "moves", "board"];
/// Column names for a position's label, in order of preference.
const LABEL_COLUMNS: [&str; 6] = ["label", "score", "outcome", "result", "class", "name"];

pub struct PositionColumns {
    /// The column names, in lower case.
    pub names: Vec<String>,
    format: PositionFormat,
    pub positions: Vec<usize>,
    /// The column index of each board cell; empty unless the table has a column per cell.
    cells: Vec<usize>,
    /// Whether the column names identify the cells, as `a1` does, and do not just number them.
    are_cells_named: bool,
    sides: Vec<usize>,
    rules: Option<usize>,
    label: Option<usize>,
}

impl PositionColumns {
    /// Interprets the column `names`; `None` unless some of them give a position.
    pub fn of(names: Vec<String>, format: PositionFormat) -> Option<Self> {
        let all = |fits: fn(&str) -> bool| -> Vec<_> {
            (0..names.len()).filter(|&at| fits(&names[at])).collect()
        };
        let column = |wanted: &str| names.iter().position(|name| name == wanted);
        let (positions, sides) =
            (all(|name| POSITION_COLUMNS.contains(&name)), all(is_side_column));
        let is_wide = names.len() >= format.rules.cells();
        let named = is_wide.then(|| named_columns(&names, format.rules)).flatten();
        let numbered =
            (is_wide && named.is_none()).then(|| numbered_columns(&names, format.rules)).flatten();
        let after_cells = numbered.iter().flatten().max().map(|last| last + 1);
        let label = LABEL_COLUMNS.iter().find_map(|label| column(label)).or_else(|| {
            let class = after_cells.filter(|at| *at < names.len() && !sides.contains(at));
            column("winner").or(class).filter(|_| positions.is_empty()).or(column("id"))
        });
        let (are_cells_named, rules) = (named.is_some(), column("rules"));
        let cells = named.or(numbered).unwrap_or_default();
        let columns =
            Self { names, format, positions, cells, are_cells_named, sides, rules, label };
        (columns.used().count() > 0).then_some(columns)
    }

    /// The columns that give the position.
    pub fn used(&self) -> impl Iterator<Item = usize> + Clone {
        self.positions.iter().chain(&self.cells).copied()
    }

    /// Reads one row. Columns that give the same fact, such as `moves` and `board`, must agree.
    /// `mover` is the side to move if the row states none.
    pub fn read<'a>(
        &self,
        field: &dyn Fn(usize) -> &'a str,
        mover: Option<Side>,
    ) -> Result<Position> {
        self.check_rules(self.rules.map_or("", field))?;
        let mover = self.mover(field)?.or(mover);
        let texts = self.positions.iter().map(|&at| field(at)).filter(|text| !text.is_empty());
        let cells: Vec<_> = self.cells.iter().map(|&at| field(at)).collect();
        let drawn =
            cells.iter().any(|cell| !cell.is_empty()).then(|| self.read_cells(&cells, mover));
        let mut given = texts.map(|text| self.format.either(text, mover)).chain(drawn);
        let blank = || Ok(Position { is_blank: true, ..self.format.either("", mover)? });
        let position = given.next().unwrap_or_else(blank)?;
        for other in given {
            if other.map(|other| other.game != position.game || other.began != position.began)? {
                return Err(Error::input("the row's columns give different positions")
                    .fix("keep one column named `position`, `moves` or `board`; rename the rest"));
            }
        }
        Ok(position.labelled(self.label.map_or("", field)))
    }

    fn read_cells(&self, fields: &[&str], mover: Option<Side>) -> Result<Position> {
        let rules = self.format.rules;
        match self.are_cells_named {
            true => read_named(&Move::all(rules).collect::<Vec<_>>(), fields, rules, mover),
            false => read_in_order(fields, rules, mover),
        }
    }

    fn mover<'a>(&self, field: &dyn Fn(usize) -> &'a str) -> Result<Option<Side>> {
        let mut known = None;
        for &at in &self.sides {
            let stated = read_side_field(&self.names[at], field(at))?;
            if stated.is_some_and(|side| *known.get_or_insert(side) != side) {
                return Err(Error::input("the row's columns give different sides to move")
                    .fix("keep one of them; rename the rest"));
            }
        }
        Ok(known)
    }

    /// Refuses a row whose `rules` column names another game, since its moves may be legal here
    /// too.
    fn check_rules(&self, stated: &str) -> Result<()> {
        let rules = self.format.rules;
        match (!stated.is_empty()).then(|| stated.parse::<Rules>()) {
            Some(Ok(stated)) if stated != rules => {
                Err(Error::input(format!("the row is of {stated}, but the game is {rules}"))
                    .fix(message!["add ", set("game", stated), ", or rename the column `rules`"]))
            }
            _ => Ok(()),
        }
    }
}
