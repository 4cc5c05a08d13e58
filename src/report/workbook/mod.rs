//! `report.xlsx`: the verdict, the tables as typed cells, and a sheet for each chart.

mod cells;
mod editable_chart;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};

use super::document::Document;
use crate::base::error::{Error, Result};
use crate::base::text::grouped;
use crate::files::sheet::{Cell, Sheet};
use crate::store::{OutputSet, WORKBOOK};
use cells::{MAX_CHARACTERS, draw_leaderboard, pixels, write_cell, write_header};

/// The most rows that a sheet holds under its header.
pub const MAX_ROWS: u64 = 1_048_575;
/// The number of leading rows that are measured to set a table's column widths.
const SAMPLE_ROWS: usize = 1000;
/// The level for a long log, which it packs three times as fast as the default, a quarter larger.
const QUICK_DEFLATE: u8 = 2;
const LONGEST_NAME: usize = 31;
const FRONT_WIDTH: u16 = 120;
/// The tallest row that a spreadsheet allows, in points.
const TALLEST_ROW: u32 = 409;

pub struct ReportWorkbook {
    workbook: Workbook,
    path: PathBuf,
    /// The sheet names in use, in lower case, since a spreadsheet ignores their case.
    names: Vec<String>,
    /// The first free row of the first sheet.
    front_row: u32,
}

impl ReportWorkbook {
    /// Writes `report.xlsx`. `append` may add sheets at the end.
    pub fn write(
        document: &Document,
        files: &OutputSet,
        append: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let path = files.path(WORKBOOK);
        let written = catch_write_error(|| {
            let mut book = Self::new(document, &path)?;
            append(&mut book).and_then(|()| book.save(files))
        });
        written.unwrap_or_else(|error| Err(Error::writing(&path, error)))
    }

    fn new(document: &Document, path: &Path) -> Result<Self> {
        // Excel reserves the sheet name "History".
        let names = vec!["history".to_owned()];
        let mut book = Self { workbook: Workbook::new(), path: path.into(), names, front_row: 0 };
        book.start(document).map_err(|error| book.failure(error))?;
        for (name, sheet) in document.sheets {
            let rows = &mut sheet.rows.iter().cloned().map(Ok);
            book.table(name, &sheet.columns, sheet.rows.len() as u64, rows)?;
        }
        if let Some(board) = document.leaderboard {
            let name = book.free_name("leaderboard");
            let drawn = draw_leaderboard(book.workbook.add_worksheet(), &name, &board.sheet());
            drawn.map_err(|error| book.failure(error))?;
        }
        for figure in &document.figures {
            let name = book.free_name(&format!("{} chart", figure.stem));
            let sheet = book.workbook.add_worksheet().set_name(name);
            let drawn = sheet.and_then(|sheet| editable_chart::draw(sheet, &figure.chart));
            drawn.map_err(|error| book.failure(error))?;
        }
        Ok(book)
    }

    /// Streams `count` rows to a new sheet. A table too long for a sheet is omitted with a note,
    /// since a truncated log would give pivot tables that look right and are wrong.
    pub fn table(
        &mut self,
        name: &str,
        columns: &[String],
        count: u64,
        rows: &mut dyn Iterator<Item = Result<Vec<Cell>>>,
    ) -> Result<()> {
        if count > MAX_ROWS {
            let remark = format!(
                "{name}.csv is too long for a sheet, so it is left out: it has {} rows, and a sheet \
                 holds {}. The other sheets count all of it.",
                grouped(count),
                grouped(MAX_ROWS)
            );
            return self.add_paragraph(&remark, true).map_err(|error| self.failure(error));
        }
        let sample = rows.take(SAMPLE_ROWS).collect::<Result<_>>()?;
        let sample = Sheet { columns: columns.to_vec(), rows: sample };
        let (name, path) = (self.free_name(name), &self.path);
        let failure = |error: XlsxError| Error::writing(path, error);
        let sheet = match count > SAMPLE_ROWS as u64 {
            true => (self.workbook.set_zip_compression_level(QUICK_DEFLATE))
                .add_worksheet_with_constant_memory()
                .map_err(failure)?,
            false => self.workbook.add_worksheet(),
        };
        write_header(sheet, &name, columns, &sample.rows).map_err(failure)?;
        // Give a column fixed decimals only if the sample is the whole table and no digit is
        // hidden.
        for at in (0..columns.len()).filter(|_| count == sample.rows.len() as u64) {
            if let Some(places) = sample.exact_places(at) {
                let format = Format::new().set_num_format(places.pattern());
                sheet.set_column_format(at as u16, &format).map_err(failure)?;
            }
        }
        for (row, cells) in (1..).zip(sample.rows.into_iter().map(Ok).chain(rows)) {
            for (column, cell) in (0..).zip(&cells?) {
                write_cell(sheet, row, column, cell).map_err(failure)?;
            }
        }
        let last_column = columns.len().saturating_sub(1) as u16;
        sheet.autofilter(0, 0, count as u32, last_column).map(drop).map_err(failure)
    }

    fn save(mut self, files: &OutputSet) -> Result<()> {
        let saved = self.workbook.save_to_buffer().map_err(|error| self.failure(error))?;
        files.write(WORKBOOK, &saved)
    }

    fn start(&mut self, document: &Document) -> Result<(), XlsxError> {
        // A fixed date lets the same results give the same bytes.
        let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
        self.workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
        let name = self.free_name("report");
        let front = self.workbook.add_worksheet().set_name(name)?;
        front.set_column_width(0, FRONT_WIDTH)?.set_screen_gridlines(false);
        self.add_paragraph(document.title, true)?;
        for text in document.verdict.iter().map(ToString::to_string).chain(document.notes.clone()) {
            self.add_paragraph(&text, false)?;
        }
        self.add_paragraph("To repeat it", true)?;
        self.add_paragraph(document.command, false)
    }

    /// Adds a paragraph to the first sheet, a row for each line.
    fn add_paragraph(&mut self, text: &str, bold: bool) -> Result<(), XlsxError> {
        let format = if bold { Format::new().set_bold() } else { Format::new() };
        let format = format.set_text_wrap().set_align(FormatAlign::Top);
        let front = self.workbook.worksheet_from_index(0)?;
        for line in text.lines() {
            for part in line.chars().collect::<Vec<_>>().chunks(MAX_CHARACTERS) {
                let part: String = part.iter().collect();
                // Set the row height, as LibreOffice's own can be a line too short.
                let lines = pixels(&part) / (6 * u32::from(FRONT_WIDTH)) + 1;
                front.set_row_height(self.front_row, (15 * lines).min(TALLEST_ROW))?;
                front.write_string_with_format(self.front_row, 0, part, &format)?;
                self.front_row += 1;
            }
        }
        self.front_row += 1;
        Ok(())
    }

    /// A valid sheet name close to `wanted` that no other sheet has.
    fn free_name(&mut self, wanted: &str) -> String {
        let allowed = |c: char| if c.is_control() || "[]:*?/\\'!".contains(c) { '_' } else { c };
        let mut copy = 1;
        loop {
            let suffix = if copy > 1 { format!(" {copy}") } else { String::new() };
            let start = wanted.chars().map(allowed).take(LONGEST_NAME - suffix.len());
            let name = start.collect::<String>() + &suffix;
            if !name.is_empty() && !self.names.contains(&name.to_lowercase()) {
                self.names.push(name.to_lowercase());
                return name;
            }
            copy += 1;
        }
    }

    fn failure(&self, error: XlsxError) -> Error {
        Error::writing(&self.path, error)
    }
}

/// `rust_xlsxwriter` panics if a long sheet's temporary file cannot be written, as on a full disk.
/// This turns that one panic into the system's error, and keeps it from being printed.
fn catch_write_error<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    fn os_error(panic: &(dyn std::any::Any + Send)) -> Option<io::Error> {
        let text = panic.downcast_ref::<String>()?;
        let code = text.split_once("Os { code: ")?.1.split(',').next()?;
        code.parse().ok().map(io::Error::from_raw_os_error)
    }
    static SILENCED: Once = Once::new();
    SILENCED.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let is_theirs = info.location().is_some_and(|at| at.file().contains("rust_xlsxwriter"));
            if !is_theirs || os_error(info.payload()).is_none() {
                earlier_hook(info);
            }
        }));
    });
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| os_error(&*panic).unwrap_or_else(|| panic::resume_unwind(panic)))
}
