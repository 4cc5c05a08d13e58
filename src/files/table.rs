//! The one reader of tables: a header under any titles, then rows, whose columns go by name.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::decoder::{LONGEST_LINE, Line};
use super::lines::{Lines, is_blank};
use crate::base::error::{Error, Result};

/// The candidate field delimiters. If several fit equally well, the last is chosen.
pub const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// How many lines are searched for a header.
pub const MAX_TITLES: usize = 200;
/// A quoted field that spans more lines than this is taken for an unclosed quote.
const MAX_LINES_IN_A_ROW: usize = 1000;

/// A field without spaces and quotes around it.
pub fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"')
}

#[derive(Clone)]
pub struct TableHeader {
    pub delimiter: u8,
    /// The column names, in lower case.
    pub names: Vec<String>,
}

impl TableHeader {
    /// Parses `line` as a header accepted by `fits`, using the delimiter that gives most columns.
    pub fn read(line: &str, fits: impl Fn(&Self) -> bool) -> Option<Self> {
        let readings = DELIMITERS.map(|delimiter| Self::of(&Row::read(line, delimiter as u8)));
        readings.into_iter().filter(fits).max_by_key(|header| header.names.len())
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    fn of(row: &Row) -> Self {
        let names = row.fields().map(|name| bare(name).to_lowercase()).collect();
        Self { delimiter: row.delimiter, names }
    }
}

/// Reads a table one row at a time.
pub struct TableReader<'a> {
    pub header: TableHeader,
    pub row: Row,
    /// The line on which the current row starts.
    pub line: usize,
    lines: Lines<'a>,
}

impl<'a> TableReader<'a> {
    /// The table under the first header that `fits`, if there is one.
    pub fn find(mut lines: Lines<'a>, fits: impl Fn(&TableHeader) -> bool) -> Result<Option<Self>> {
        for titles in 0..MAX_TITLES {
            let Some(line) = lines.peek(titles)? else { break };
            if let Some(header) = TableHeader::read(&line.text, &fits as &dyn Fn(&_) -> bool) {
                lines.by_ref().take(titles).for_each(drop);
                return Self::under(header, lines).map(Some);
            }
        }
        Ok(None)
    }

    /// Opens the table whose `header` is the next of the `lines`.
    pub fn under(header: TableHeader, lines: Lines<'a>) -> Result<Self> {
        let mut table = Self { row: Row::read("", header.delimiter), header, line: 0, lines };
        // A quoted column name may span several lines, so the header is read again as a row.
        table.advance()?;
        table.header = TableHeader::of(&table.row);
        Ok(table)
    }

    /// Goes to the next row that is not blank, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        while let Some(Line { number, text }) = self.lines.next().transpose()? {
            self.line = number;
            if !self.row.split(&text) {
                self.read_to_closing_quote(text)?;
            }
            if self.row.fields().any(|field| !field.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The file and the line of the row.
    pub fn place(&self) -> String {
        self.lines.place(self.line)
    }

    fn read_to_closing_quote(&mut self, mut text: String) -> Result<()> {
        let first_line = text.len();
        for line in self.lines.by_ref().take(MAX_LINES_IN_A_ROW) {
            let line = line?.text;
            text.extend(["\n", &line]);
            if text.len() as u64 > LONGEST_LINE {
                break;
            }
            if line.contains('"') && self.row.split(&text) {
                return Ok(());
            }
        }
        // An unclosed quote in the last row hides no other row, so it is allowed.
        if is_blank(&text[first_line..]) && self.lines.peek(0)?.is_none() {
            return Ok(());
        }
        let error = Error::input("a quote is never closed").fix("close it, or remove it");
        Err(error.within(self.place()))
    }
}

pub struct Row {
    delimiter: u8,
    parser: csv_core::Reader,
    text: String,
    fields: Vec<Range<usize>>,
}

impl Row {
    pub fn read(text: &str, delimiter: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        let mut row = Self { delimiter, parser, text: String::new(), fields: Vec::new() };
        row.split(text);
        row
    }

    /// Replaces this row's fields with those of `text`. False if `text` ends inside quotes.
    pub fn split(&mut self, text: &str) -> bool {
        self.fields.clear();
        // Most rows have no quotes, and a run's logs have millions of them.
        let (mut start, delimiter) = (0, self.delimiter);
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            if byte == delimiter {
                self.fields.push(start..at);
                start = at + 1;
            } else if byte == b'"' {
                return self.split_quoted(text);
            }
        }
        self.fields.push(start..text.len());
        self.text.clear();
        self.text.push_str(text);
        true
    }

    fn split_quoted(&mut self, text: &str) -> bool {
        let line = format!("{text}\n");
        let (mut bytes, mut ends) = (vec![0; line.len()], vec![0; line.len()]);
        self.parser.reset();
        self.fields.clear();
        let (result, _, length, count) =
            self.parser.read_record(line.as_bytes(), &mut bytes, &mut ends);
        let is_closed = result == ReadRecordResult::Record;
        let mut start = 0;
        for end in ends[..count].iter().copied().chain((!is_closed).then_some(length)) {
            self.fields.push(start..end);
            start = end;
        }
        bytes.truncate(length);
        self.text = String::from_utf8(bytes).expect("only quotes and delimiters were taken out");
        is_closed
    }

    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// The trimmed field. It is empty past the row's end: some programs drop trailing empty fields.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        let field = self.untrimmed(column);
        let is_plain = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
        let bytes = field.as_bytes();
        if is_plain(bytes.first()) && is_plain(bytes.last()) { field } else { field.trim() }
    }

    #[inline]
    pub fn untrimmed(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", |field| &self.text[field.clone()])
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width()).map(|column| self.get(column))
    }

    /// Refuses a row that has something beyond the header's columns.
    pub fn check_within(&self, header: &TableHeader) -> Result<()> {
        let is_long = self.fields().skip(header.names.len()).any(|field| !bare(field).is_empty());
        if is_long { Err(self.misfit(header)) } else { Ok(()) }
    }

    /// The error for a row of another width than its header.
    pub fn misfit(&self, header: &TableHeader) -> Error {
        let (expected, found) = (header.names.len(), self.width());
        Error::input(format!("the header has {expected} fields, this row {found}")).fix(
            "give each row the header's fields, in quotes if they hold the separator; \
             start a note with `#`",
        )
    }
}
