//! Boards with a field for each cell: numbers, or the `x`, `o` and `b` of the UCI data sets.

use super::position::Position;
use super::side::{find_sentence, normalised, split_side};
use crate::base::error::{Error, Result, message, quoted, set, setting};
use crate::base::sort::SharedSort;
use crate::board::pasted::{is_cell, owners, read_blocked_marks};
use crate::board::{Move, Rules, Side};
use crate::files::lines::split_at_gaps;
use crate::files::table::{DELIMITERS, bare};

/// A row with more extra numbers than this is assumed to hold a larger board.
const MAX_EXTRA_NUMBERS: usize = 3;
/// The most series of numbered column names that are tried in a header, to bound the work.
const MAX_SERIES: usize = 8;

fn is_uci_cell(field: &str) -> bool {
    matches!(field, "x" | "X" | "o" | "O" | "b" | "B")
}

/// Reads unnamed cell `fields` in reading order, except for UCI's Connect Four data, which runs up
/// each column.
pub fn read_in_order(fields: &[&str], rules: Rules, mover: Option<Side>) -> Result<Position> {
    let is_by_column = rules.gravity() && fields.iter().all(|field| is_uci_cell(field));
    let mut cells: Vec<_> = Move::all(rules).collect();
    if is_by_column {
        cells =
            (0..rules.cells()).map(|at| Move::at(at / rules.rows(), at % rules.rows())).collect();
    }
    read_named(&cells, fields, rules, mover)
}

pub fn read_named(
    cells: &[Move],
    fields: &[&str],
    rules: Rules,
    mover: Option<Side>,
) -> Result<Position> {
    let mut fields = fields.to_vec();
    read_blocked_marks(&mut fields, cells.iter().copied(), rules)?;
    if let Some((cell, field)) = cells.iter().zip(&fields).find(|(_, field)| !is_cell(field)) {
        return Err(Error::input(format!("cell {cell} is {}", quoted(field)))
            .fix("write `x`, `o`, or `b` for blank; or 1 for X, 2 or -1 for O, and 0 for empty"));
    }
    Position::from_cells(rules, cells.iter().copied().zip(owners(&fields)?).collect(), mover)
}

/// The position on a `line` in UCI's form, or `None` if it is in another.
pub fn read_uci_row(line: &str, rules: Rules, mover: Option<Side>) -> Option<Result<Position>> {
    let fields = line.split(DELIMITERS).map(bare);
    let cells: Vec<_> = fields.clone().take_while(|field| is_uci_cell(field)).collect();
    // Under gravity `b` and `o` also name columns, but there is no column `x`.
    let is_moves = rules.gravity() && !cells.iter().any(|cell| cell.eq_ignore_ascii_case("x"));
    let goes_on =
        fields.clone().nth(cells.len()).is_some_and(|next| matches!(next, "." | "-" | "_"));
    if cells.len() < 2 || (is_moves || goes_on) && cells.len() < rules.cells() {
        return None;
    }
    if cells.len() != rules.cells() {
        return Some(Err(wrong_cell_count(cells.len(), rules)));
    }
    let class = fields.clone().nth(cells.len()).unwrap_or_default();
    let mover = find_sentence(line).or(mover);
    Some(read_in_order(&cells, rules, mover).map(|position| position.labelled(class)))
}

/// A line with no header that has a word for each cell, and perhaps an id before or labels after.
pub struct CellRow<'a> {
    words: Vec<&'a str>,
    rules: Rules,
}

impl<'a> CellRow<'a> {
    /// Parses `line`; `None` unless it starts with enough cells for a board of some size.
    pub fn of(line: &'a str, rules: Rules) -> Option<Self> {
        let (words, fewest) = (split_at_gaps(line), rules.cells().min(9));
        let cells = words.clone().skip(1).take_while(|word| is_cell(word)).take(fewest).count();
        let is_board = cells == fewest || cells + 1 == fewest && words.clone().take(1).all(is_cell);
        is_board.then(|| Self { words: words.collect(), rules })
    }

    /// The index of the first cell's word, 0 or 1, if only one of the two gives a legal position.
    pub fn unambiguous_start(&self, mover: Option<Side>) -> Option<usize> {
        match [0, 1].map(|start| self.read_from(start, mover).is_ok()) {
            [true, false] => Some(0),
            [false, true] => Some(1),
            _ => None,
        }
    }

    /// `start` is the index of the first cell's word in the file's other rows, if known.
    pub fn read(&self, start: Option<usize>, mover: Option<Side>) -> Result<Position> {
        let likely = usize::from(!is_cell(self.words[0]));
        let known = start.or_else(|| self.unambiguous_start(mover));
        let position = self.read_from(known.unwrap_or(likely), mover)?;
        if known.is_some() || self.read_from(1, mover)?.game == position.game {
            return Ok(position);
        }
        Err(Error::input("the first number could be an id, or the first cell")
            .fix("add a header that numbers the cells, as in `id,pos_1,pos_2,...,label`"))
    }

    fn read_from(&self, start: usize, mover: Option<Side>) -> Result<Position> {
        let (ids, rest) = self.words.split_at(start);
        let count = rest.iter().take_while(|word| is_cell(word)).count();
        if !(self.rules.cells()..=self.rules.cells() + MAX_EXTRA_NUMBERS).contains(&count) {
            return Err(wrong_cell_count(count, self.rules));
        }
        let (cells, after) = rest.split_at(self.rules.cells());
        let after = after.join(" ");
        let (stated, label) = split_side(&after);
        let position = read_in_order(cells, self.rules, stated.or(mover))?;
        Ok(position.labelled([ids, &[label]].concat().join(" ").trim()))
    }
}

fn wrong_cell_count(cells: usize, rules: Rules) -> Error {
    let fix = match cells {
        9 | 10 if rules.cells() != 9 => message!["add ", set("game", "3x3")],
        42 | 43 if rules.cells() != 42 => message!["add ", set("game", "6x7")],
        _ => message!["give a field for every cell, or choose the size with ", setting("game")],
    };
    Error::input(format!("the row has {cells} cells, but {rules} has {}", rules.cells())).fix(fix)
}

/// The column of every cell, in reading order, if a header names them all: as `a1`, or on 3x3 as
/// `top-left-square` or `TL`.
pub fn named_columns(names: &[String], rules: Rules) -> Option<Vec<usize>> {
    let names: Vec<_> = names.iter().map(|name| normalised(name)).collect();
    let column = |cell: Move| {
        let mut spellings = vec![cell.to_string()];
        if (rules.rows(), rules.columns()) == (3, 3) {
            let row = ["bottom", "middle", "top"][cell.row()];
            let column = ["left", "middle", "right"][cell.column()];
            spellings.push(format!("{}{}", &row[..1], &column[..1]));
            spellings.extend([format!("{row}{column}"), format!("{row}{column}square")]);
        }
        names.iter().position(|name| spellings.contains(name))
    };
    Move::all(rules).map(column).collect()
}

/// The columns that a header numbers from 0 or 1, as in `pos_01`, if there is one for each cell.
pub fn numbered_columns(names: &[String], rules: Rules) -> Option<Vec<usize>> {
    let stem = |at: usize| names[at].trim_end_matches(|c: char| c.is_ascii_digit());
    let number = |at: usize| names[at][stem(at).len()..].parse::<usize>().ok();
    let series = |first: usize| {
        let mut columns: Vec<_> = (0..names.len())
            .filter(|&at| stem(at) == stem(first) && number(at).is_some())
            .collect();
        columns.shared_sort_by_key(|&at| number(at));
        let numbers = (number(first)?..).take(rules.cells()).map(Some);
        columns.iter().map(|&at| number(at)).eq(numbers).then_some(columns)
    };
    (0..names.len())
        .filter(|&at| matches!(number(at), Some(0 | 1)))
        .take(MAX_SERIES)
        .find_map(series)
}

/// Whether `line` has a field for every cell of a board, even if the position is illegal.
pub fn is_row(line: &str, rules: Rules) -> bool {
    let fields = line.split(DELIMITERS).map(bare).filter(|field| !field.is_empty());
    fields.skip(1).take_while(|field| is_cell(field)).count() + 1 >= rules.cells()
}

/// Whether `line` may stand above rows of cells: a title, or column names that do not give the
/// cells' order. A mistyped row of cells is neither.
pub fn is_heading(line: &str) -> bool {
    let tells = |field: &str| {
        let name = field.to_lowercase();
        let is_numbered = matches!(name.as_bytes(), [b'a'..=b't', b'1']);
        !field.is_empty() && is_cell(field) || is_numbered || name.starts_with("top")
    };
    line.split(DELIMITERS).map(bare).filter(|field| tells(field)).count() < 2
}
