//! The numbers of a table, as they are typed or pasted from a program.

use std::fmt;

use super::bytecode::LIMIT;
use super::tokens::{Excerpt, is_numpy_number};
use crate::base::error::{Error, Result, message, quoted, setting};
use crate::base::text::counted;
use crate::board::{MAX_SIDE, Rules};

/// The NumPy and PyTorch calls that may surround a list of rows.
const WRAPPERS: [&str; 7] =
    ["np.array", "numpy.array", "np.asarray", "np.matrix", "array", "torch.tensor", "tensor"];
/// What those libraries print after the rows.
const KEYWORDS: [&str; 4] = ["dtype=", "device=", "requires_grad=", "grad_fn="];
const FORM: &str =
    "write the rows from the top with `/` between, as in `table(3 2 3 / 2 4 2 / 3 2 3)`";
pub const WEIGHTS: &str = "a weight is a number such as `3` or `-0.25`, up to 1e12 in size";

/// A table's rows, from the top and of equal length. Prints as `3 2 3 / 2 4 2 / 3 2 3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid(pub Vec<Vec<f64>>);

impl Grid {
    pub fn read(typed: Excerpt) -> Result<Self> {
        let text = &without_comments(typed.as_str());
        // Inside brackets a newline does not end a row, so that a long row may wrap.
        let is_nested = text.contains(['[', '{', '(']);
        let ends_row = |c: char| "/;]})".contains(c) || c == '\n' && !is_nested;
        let is_gap = |c: char| c.is_whitespace() || ",[{(".contains(c) || ends_row(c);
        let (mut rows, mut is_in_row, mut at) =
            (Vec::<(usize, Vec<f64>)>::new(), false, declaration_length(text).unwrap_or(0));
        while let Some(first) = text[at..].chars().next() {
            let length = match first {
                _ if is_gap(first) => Some(first.len_utf8()),
                _ => text[at..].find(is_gap),
            };
            let word = &text[at..length.map_or(text.len(), |length| at + length)];
            let is_python = WRAPPERS.contains(&word)
                || is_numpy_number(word)
                || KEYWORDS.iter().any(|keyword| word.starts_with(keyword));
            if !is_gap(first) && !is_python {
                let refuse = || typed.error(at, format!("bad weight {}", quoted(word)), WEIGHTS);
                // C and Java mark a float as in `0.5f`.
                let weight =
                    weight_of(word.strip_suffix('f').unwrap_or(word)).ok_or_else(refuse)?;
                match rows.last_mut().filter(|_| is_in_row) {
                    Some((_, row)) => row.push(weight),
                    None => rows.push((at, vec![weight])),
                }
                is_in_row = true;
                // The `)` of a lone number, as in `np.float64(0.5)` or `tensor(0.5)`, ends no row.
                let is_argument = text[..at].trim_end_matches('(').ends_with(char::is_alphanumeric);
                at += usize::from(is_argument && text[at + word.len()..].starts_with(')'));
            }
            is_in_row &= !ends_row(first);
            at += word.len();
        }
        let Some(width) = rows.first().map(|(_, row)| row.len()) else {
            return Err(typed.error(0, "the table is empty", FORM));
        };
        if let Some((at, row)) = rows.iter().find(|(_, row)| row.len() != width) {
            return Err(typed.error(*at, uneven(row.len(), width) + ",", FORM));
        }
        Ok(Self(rows.into_iter().map(|(_, row)| row).collect()))
    }

    /// A number for each cell, in reading order. One long row or column is accepted, as an optimiser
    /// gives its vector. Errors point at `typed`.
    pub fn for_board(&self, rules: Rules, typed: Excerpt) -> Result<Vec<f64>> {
        let (size, wanted) = ((self.0.len(), self.0[0].len()), (rules.rows(), rules.columns()));
        if size == wanted || size == (1, rules.cells()) || size == (rules.cells(), 1) {
            return Ok(self.0.concat());
        }
        let first_column: Vec<f64> = self.0.iter().map(|row| row[0]).collect();
        let fix = if size == (wanted.1, wanted.0) {
            "its rows and columns seem to be swapped: write the rows, from the top".into()
        } else if size.0 == wanted.0 + 1 && counts_up(&self.0[0]) {
            "if its first row numbers the columns, remove that".into()
        } else if size.1 == wanted.1 + 1 && counts_up_or_down(&first_column) {
            "if its first column numbers the rows, remove that".into()
        } else {
            message!["give a number for each cell, or choose the board with ", setting("game")]
        };
        let cause =
            format!("{}, but the board is {}x{},", self.size_in_words(), wanted.0, wanted.1);
        Err(typed.error(0, cause, fix))
    }

    pub fn check_size(&self) -> Result<()> {
        let (rows, columns) = (self.0.len(), self.0[0].len());
        let longest = if rows.min(columns) == 1 { MAX_SIDE * MAX_SIDE } else { MAX_SIDE };
        if rows.max(columns) <= longest {
            return Ok(());
        }
        Err(Error::input(self.size_in_words()).fix("the largest board is 20x20"))
    }

    fn size_in_words(&self) -> String {
        let [rows, columns] = [self.0.len(), self.0[0].len()].map(|count| count as u64);
        format!("the table has {} of {}", counted(rows, "row"), counted(columns, "number"))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Adding zero turns -0 into 0.
        let row = |row: &Vec<f64>| {
            row.iter().map(|number| (number + 0.0).to_string()).collect::<Vec<_>>().join(" ")
        };
        f.write_str(&self.0.iter().map(row).collect::<Vec<_>>().join(" / "))
    }
}

/// Whether `text` holds its table as source code does, as a list in brackets.
pub fn is_source_code(text: &str) -> bool {
    let text = without_comments(text);
    let starts_a_list = |line: &str| {
        let line = line.trim_start();
        line.starts_with(['[', '{'])
            || line.split_once('(').is_some_and(|(name, _)| WRAPPERS.contains(&name))
    };
    text.lines().any(starts_a_list) || declaration_length(&text).is_some()
}

/// The bytes before the table in `weights = [`, `int w[3][3] = {` or `w = new int[][] {`.
fn declaration_length(text: &str) -> Option<usize> {
    text.match_indices('=').find_map(|(at, _)| {
        let value = text[at + 1..].trim_start();
        let value = match value.strip_prefix("new ") {
            Some(rest) => {
                rest.trim_start_matches(|c: char| c.is_alphanumeric() || "[] ".contains(c))
            }
            None => value,
        };
        let is_table = value.starts_with(['[', '{', '('])
            || WRAPPERS.iter().any(|wrapper| value.starts_with(wrapper));
        is_table.then_some(text.len() - value.len())
    })
}

/// Replaces comments with spaces, which keeps offsets. Without brackets only `#` starts a comment,
/// since `/` separates rows.
fn without_comments(text: &str) -> String {
    let marks = [("#", "\n"), ("//", "\n"), ("/*", "*/")];
    let marks = if text.contains(['[', '{']) { &marks[..] } else { &marks[..1] };
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        match marks.iter().find(|(start, _)| rest.starts_with(start)) {
            Some((_, end)) => {
                let length = rest.find(end).map_or(rest.len(), |at| at + end.trim_end().len());
                plain.push_str(&" ".repeat(length));
            }
            None => plain.push(first),
        }
        rest = &text[plain.len()..];
    }
    plain
}

pub fn weight_of(word: &str) -> Option<f64> {
    word.replace(['−', '–'], "-").parse().ok().filter(|number: &f64| number.abs() <= LIMIT)
}

pub fn uneven(length: usize, first: usize) -> String {
    format!(
        "a row of the table has {}, but the first has {first}",
        counted(length as u64, "number")
    )
}

/// Whether `numbers` count up from 0 or 1, as row or column labels do.
pub fn counts_up(numbers: &[f64]) -> bool {
    matches!(numbers, [0.0 | 1.0, _, ..]) && numbers.windows(2).all(|two| two[1] == two[0] + 1.0)
}

pub fn counts_up_or_down(numbers: &[f64]) -> bool {
    counts_up(numbers) || counts_up(&numbers.iter().rev().copied().collect::<Vec<_>>())
}
