//! Position files with a header row.

use super::Records;
use super::columns::PositionColumns;
use super::line::is_position;
use super::position::{Position, PositionFormat, is_board, unguarded};
use super::skipped::Skipped;
use super::titles::is_like_a_count_title;
use crate::base::error::{Error, Result};
use crate::board::Side;
use crate::board::pasted::{is_list, is_row};
use crate::files::decoder::Line;
use crate::files::lines::{Lines, is_blank};
use crate::files::table::{DELIMITERS, MAX_TITLES, Row, TableHeader, TableReader, bare};

/// What a spreadsheet calls the rows that it adds below a table.
const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grand total", "sum", "average"];

/// The number of titles, and the header below them: the first row that names a position column, or
/// every cell.
pub fn find_header(
    lines: &mut Lines,
    format: PositionFormat,
) -> Result<Option<(usize, TableHeader)>> {
    let columns = |header: &TableHeader| PositionColumns::of(header.names.clone(), format);
    let read = |line: &Line| TableHeader::read(&line.text, |header| columns(header).is_some());
    let count = lines.peek(0)?.filter(|top| is_like_a_count_title(&top.text)).map(|top| top.number);
    let is_data = |line: &Line| Some(line.number) != count && is_position(&line.text, format);
    let mut is_after_title = true;
    for titles in 0..MAX_TITLES {
        // A program that piped in a bad position may be waiting for the error, so do not block.
        let line = if is_after_title { lines.peek(titles)? } else { lines.try_peek(titles)? };
        let Some(line) = line.filter(|line| !is_data(line)) else { break };
        let Some(first) = read(line) else {
            let text = line.text.trim_start();
            is_after_title = text.starts_with(char::is_alphabetic)
                && !(text.contains(char::is_numeric)
                    || is_board(text)
                    || is_list(text)
                    || is_row(text, format.rules));
            continue;
        };
        // A title such as `Moves` parses as a header too, so prefer a header on the next line.
        let is_no_row = |line: &&Line| {
            let row = Row::read(&line.text, first.delimiter);
            !is_data(line)
                && !columns(&first).is_some_and(|columns| could_be_row_under(&columns, &row))
        };
        let second = lines.peek(titles + 1)?.filter(is_no_row).and_then(read);
        return Ok(Some(second.map_or((titles, first), |second| (titles + 1, second))));
    }
    Ok(None)
}

/// Whether `row` could be one of the positions under these `columns`, however mistyped.
fn could_be_row_under(columns: &PositionColumns, row: &Row) -> bool {
    let mut fields = columns.positions.iter().map(|&at| row.get(at));
    fields.any(|field| field.contains(char::is_numeric) && !field.contains(DELIMITERS))
        || row.width() == columns.names.len() && columns.read(&|at| field(row, at), None).is_ok()
}

fn field(row: &Row, at: usize) -> &str {
    unguarded(bare(row.get(at)))
}

pub struct HeadedRows<'a> {
    table: TableReader<'a>,
    columns: PositionColumns,
    mover: Option<Side>,
    skipped: Skipped,
}

impl<'a> HeadedRows<'a> {
    /// Opens the table of positions. `mover` is the side to move, if a title has stated it.
    pub fn under(
        header: TableHeader,
        lines: Lines<'a>,
        format: PositionFormat,
        mover: Option<Side>,
        skipped: Skipped,
    ) -> Result<Self> {
        let table = TableReader::under(header, lines)?;
        let columns = PositionColumns::of(table.header.names.clone(), format).ok_or_else(|| {
            Error::input("a quote in the header hides its columns").within(table.place())
        })?;
        Ok(Self { table, columns, mover, skipped })
    }

    /// Whether a row stands for no position, not even the empty board: it is blank, holds units
    /// or totals, or repeats the header, as files that were joined do.
    fn is_padding(&self) -> bool {
        let row = &self.table.row;
        let (used, field) = (self.columns.used(), |at: usize| bare(row.get(at)));
        if used.clone().all(|at| field(at).eq_ignore_ascii_case(&self.columns.names[at])) {
            return true;
        }
        let mut filled = row.fields().map(bare).filter(|text| !is_blank(text));
        let is_listed = |text: &str| {
            text == "[]"
                || is_list(text) && text.contains(|c: char| c.is_numeric() || ",'\".".contains(c))
        };
        let is_unit = |text: &str| {
            text == "-"
                || text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !is_listed(text)
        };
        let is_total = |text: &str| {
            TOTALS.iter().any(|total| text.trim_end_matches(':').eq_ignore_ascii_case(total))
        };
        used.map(field).all(|text| is_blank(text) || is_total(text) || is_unit(text))
            && (filled.clone().next().is_some_and(is_total) || filled.all(is_unit))
    }
}

impl Records for HeadedRows<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        while self.table.advance()? {
            if !self.is_padding() {
                return Ok(Some(self.table.line));
            }
            let fields: Vec<_> = self.table.row.fields().collect();
            let delimiter = char::from(self.table.header.delimiter).to_string();
            self.skipped.add_line(self.table.line, &fields.join(&delimiter));
        }
        Ok(None)
    }

    fn position(&mut self) -> Result<Position> {
        let TableReader { row, header, .. } = &self.table;
        let has_texts = !self.columns.positions.is_empty();
        if has_texts {
            row.check_within(header)?;
        }
        let mut used = self.columns.used();
        let is_cut_short = match has_texts {
            true => row.width() < header.names.len() && used.all(|at| field(row, at).is_empty()),
            false => used.any(|at| at >= row.width()),
        };
        if is_cut_short {
            return Err(row.misfit(header));
        }
        self.columns.read(&|at| field(row, at), self.mover)
    }
}
