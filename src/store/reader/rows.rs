//! A CSV log read row by row, with its columns found by name.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, quoted};
use crate::input::{DELIMITERS, TextStream, utf8_or_western};

const RESTORE: &str = "put back the file that the run wrote, or play the run again with its seed";

/// A place in the header, and the name there.
#[derive(Clone, Copy)]
pub struct Column(usize, &'static str);

pub struct RowReader {
    path: PathBuf,
    reader: csv::Reader<TextStream<File>>,
    header: Vec<String>,
    row: csv::ByteRecord,
    line: u64,
}

impl RowReader {
    pub fn open(path: &Path) -> Result<Self> {
        let mut stream =
            File::open(path).and_then(TextStream::new).map_err(|error| unreadable(path, error))?;
        let start = stream.fill_buf().map_err(|error| unreadable(path, error))?;
        let lines = || start.split(|&byte| byte == b'\n');
        let title_lines = lines().position(is_header).unwrap_or(0);
        let header_line = lines().nth(title_lines).unwrap_or_default();
        let uses = |delimiter: &u8| header_line.iter().filter(|&byte| byte == delimiter).count();
        let delimiter = DELIMITERS.map(|c| c as u8).into_iter().max_by_key(uses).unwrap_or(b',');
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(stream);
        let (header, row) = Default::default();
        let mut rows = Self { path: path.to_owned(), reader, header, row, line: 1 };
        while rows.advance()? && rows.line <= title_lines as u64 {}
        rows.header = rows.row.iter().map(|name| text_of(name).to_lowercase()).collect();
        Ok(rows)
    }

    pub fn column(&self, name: &'static str) -> Result<Column> {
        let at = self.header.iter().position(|found| found == name);
        at.map(|at| Column(at, name))
            .ok_or_else(|| self.fault(format!("the header has no column `{name}`")))
    }

    /// Goes to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let read = self.reader.read_byte_record(&mut self.row);
            if !read.map_err(|error| unreadable(&self.path, error))? {
                return Ok(false);
            }
            // A record's own position is before any blank lines above it.
            self.line = self.reader.position().line() - 1;
            if !self.row.as_slice().trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }

    /// A row may be short, since some programs drop its last cells if they are empty.
    pub fn text(&self, Column(at, _): Column) -> Cow<'_, str> {
        text_of(self.row.get(at).unwrap_or_default())
    }

    /// The cell as `read` understands it. `expected` completes "which is not ...".
    pub fn parse<T>(
        &self,
        column: Column,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        let (text, Column(at, name)) = (self.text(column), column);
        read(&text).ok_or_else(|| {
            self.fault(match &*text {
                _ if at >= self.row.len() => format!("the row is cut short, before `{name}`"),
                "" => format!("`{name}` is empty"),
                text => format!("`{name}` is {}, which is not {expected}", quoted(text)),
            })
        })
    }

    pub fn count<T: TryFrom<u64>>(&self, column: Column) -> Result<T> {
        self.parse(column, "a whole number in plain digits", |text| {
            // A column with gaps comes back from a data frame as `12.0`.
            let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
            let whole = whole.parse::<u64>().ok().filter(|_| ["", "0", "00"].contains(&fraction));
            whole?.try_into().ok()
        })
    }

    pub fn number(&self, column: Column) -> Result<f64> {
        let read = |text: &str| text.replace(',', ".").parse().ok().filter(|n: &f64| n.is_finite());
        self.parse(column, "a number", read)
    }

    /// From a cell of milliseconds; 0 in a run that was not timed.
    pub fn microseconds(&self, column: Option<Column>) -> Result<u64> {
        column.map_or(Ok(0), |column| Ok((self.number(column)? * 1000.0).round() as u64))
    }

    /// What `read` gives, unless the cell is empty.
    pub fn optional<T>(
        &self,
        column: Column,
        read: impl FnOnce(&Self, Column) -> Result<T>,
    ) -> Result<Option<T>> {
        (!self.text(column).is_empty()).then(|| read(self, column)).transpose()
    }

    /// An error at the last row read.
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::input(format!("{}, line {}: {cause}", self.path.display(), self.line)).fix(RESTORE)
    }
}

/// Whether a line names the first column of both logs, and one more that only a header would.
fn is_header(line: &[u8]) -> bool {
    let line = text_of(line).to_lowercase();
    let has = |name| line.split(DELIMITERS).any(|cell| cell.trim_matches([' ', '"']) == name);
    has("game") && (has("plies") || has("ply"))
}

fn text_of(field: &[u8]) -> Cow<'_, str> {
    utf8_or_western(field.trim_ascii())
}

fn unreadable(path: &Path, error: impl Display) -> Error {
    Error::input(format!("cannot read {}: {error}", path.display())).fix(RESTORE)
}
