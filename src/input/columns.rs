//! Position files with a header row.

use super::position::{Position, unguarded};
use super::{DELIMITERS, Reading, bare, lines};
use crate::error::{Error, Result};
use crate::rules::Rules;

const POSITION_COLUMNS: [&str; 3] = ["position", "moves", "board"];
/// The first of these that a file has gives the label.
const LABEL_COLUMNS: [&str; 6] = ["label", "score", "outcome", "result", "class", "name"];

pub struct Header {
    /// From 1.
    line: usize,
    delimiter: char,
    width: usize,
    positions: Vec<usize>,
    label: Option<usize>,
}

/// The first row that names a position column. Titles may come before it, but no position.
pub fn find_header(text: &str, rules: Rules) -> Option<Header> {
    const MOST_TITLES: usize = 50;
    let rows = text.lines().zip(1..).filter(|(row, _)| !is_comment(row) && !lines::is_blank(row));
    rows.take(MOST_TITLES).take_while(|(row, _)| !lines::is_position(row, rules)).find_map(
        |(row, line)| {
            let headers = DELIMITERS.into_iter().rev().filter_map(|d| Header::parse(row, line, d));
            headers.max_by_key(|header| header.width)
        },
    )
}

/// A `#` alone in its field names a column of row numbers.
fn is_comment(row: &str) -> bool {
    row.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(DELIMITERS))
}

fn reader(text: &str, delimiter: char) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

impl Header {
    fn parse(row: &str, line: usize, delimiter: char) -> Option<Self> {
        let record = reader(row, delimiter).into_records().next()?.ok()?;
        let names: Vec<_> = record.iter().map(|name| bare(name).to_lowercase()).collect();
        let positions: Vec<_> =
            (0..names.len()).filter(|&at| POSITION_COLUMNS.contains(&&*names[at])).collect();
        let label = LABEL_COLUMNS.iter().find_map(|label| names.iter().position(|n| n == label));
        let width = names.len();
        (!positions.is_empty()).then_some(Self { line, delimiter, width, positions, label })
    }

    pub fn read_rows(&self, text: &str, rules: Rules) -> Reading {
        // A lone delimiter stands for each row to skip, since the reader would not count a blank.
        let mut rows = String::with_capacity(text.len());
        for (row, line) in text.lines().zip(1..) {
            if line <= self.line || row.is_empty() || is_comment(row) {
                rows.push(self.delimiter);
            } else {
                rows.push_str(row);
            }
            rows.push('\n');
        }
        let mut positions = Vec::new();
        for record in reader(&rows, self.delimiter).into_records() {
            let record = record.map_err(|error| (self.line, Error::input(error)))?;
            let line = record.position().map_or(0, |at| at.line() as usize);
            // Files that were joined repeat their header.
            let name = bare(record.get(self.positions[0]).unwrap_or_default());
            let is_header = POSITION_COLUMNS.iter().any(|known| name.eq_ignore_ascii_case(known));
            if !is_header && !record.iter().all(lines::is_blank) {
                let position = self.read_row(&record, rules).map_err(|error| (line, error))?;
                positions.push(Position { line, ..position });
            }
        }
        Ok(positions)
    }

    fn read_row(&self, record: &csv::StringRecord, rules: Rules) -> Result<Position> {
        let field = |at: usize| unguarded(bare(record.get(at).unwrap_or_default()));
        let mut given = self.positions.iter().map(|&at| field(at)).filter(|text| !text.is_empty());
        let first = given.next().unwrap_or_default();
        let is_long = record.iter().skip(self.width).any(|field| !bare(field).is_empty());
        if is_long || first.is_empty() && record.len() < self.width {
            let cause = format!("the header has {} fields, this row {}", self.width, record.len());
            return Err(Error::input(cause).fix(
                "give each row the header's fields, in quotes if they hold the separator; \
                 start a note with `#`",
            ));
        }
        // An unclosed quote swallows the rows after it.
        let is_row = |text: &str| text.split(self.delimiter).count() >= self.width;
        if record.iter().any(|field| field.ends_with('\n') && field.lines().skip(1).any(is_row)) {
            return Err(Error::input("a quote is never closed").fix("close it, or remove it"));
        }
        let position = Position::from_either(rules, first)?;
        for other in given {
            if Position::from_either(rules, other)?.game.to_string() != position.game.to_string() {
                return Err(Error::input("the row's columns give different positions")
                    .fix("keep one column named `position`, `moves` or `board`; rename the rest"));
            }
        }
        Ok(position.labelled(self.label.map_or("", field)))
    }
}
