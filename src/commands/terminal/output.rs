//! Printing: results to standard output, everything else to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use crate::base::error::{Error, Result};
use crate::base::text::{grouped, table};
use crate::files::sheet::{Cell, Dialect, Sheet, json_object};

/// LaTeX rows are held in memory, since a column's decimal places depend on all of them.
const MAX_LATEX_ROWS: usize = 10_000;

/// Prints a line on standard output.
pub fn print(text: impl Display) -> Result<()> {
    writeln!(io::stdout().lock(), "{text}").map_err(Error::printing)
}

/// Prints a line on standard error, and ignores a failure, which has nowhere to be reported.
pub fn tell(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputFormat {
    Table,
    Csv,
    Json,
    Latex,
}

/// Writes CSV or JSON a row at a time, and nothing before the first, so a refusal prints no header.
/// LaTeX goes out at the end.
pub struct RowWriter {
    format: OutputFormat,
    dialect: Dialect,
    /// The column names, and the rows that are held back for LaTeX.
    sheet: Sheet,
    pub has_started: bool,
}

impl RowWriter {
    pub fn new(format: OutputFormat, dialect: Dialect, columns: Vec<String>) -> Self {
        Self { format, dialect, sheet: Sheet { columns, rows: Vec::new() }, has_started: false }
    }

    pub fn write(&mut self, row: &[Cell]) -> Result<()> {
        let bytes = match self.format {
            OutputFormat::Latex => return self.hold_back(row),
            OutputFormat::Csv => [self.csv_header(), self.dialect.row(row)].concat(),
            _ => {
                let start = if self.has_started { ',' } else { '[' };
                format!("{start}\n  {}", json_object(&self.sheet.columns, row)).into_bytes()
            }
        };
        self.has_started = true;
        print_now(&bytes)
    }

    pub fn finish(self) -> Result<()> {
        match self.format {
            OutputFormat::Latex => print(self.sheet.to_latex(&[]).trim_end()),
            OutputFormat::Csv => print_now(&self.csv_header()),
            _ => print(if self.has_started { "\n]" } else { "[\n]" }),
        }
    }

    /// The header, unless it has been written.
    fn csv_header(&self) -> Vec<u8> {
        if self.has_started { Vec::new() } else { self.dialect.line(self.sheet.columns.iter()) }
    }

    fn hold_back(&mut self, row: &[Cell]) -> Result<()> {
        if self.sheet.rows.len() == MAX_LATEX_ROWS {
            let cause =
                format!("a LaTeX table has at most {} rows", grouped(MAX_LATEX_ROWS as u64));
            return Err(Error::input(cause).fix("use `--format csv`"));
        }
        self.sheet.rows.push(row.to_vec());
        Ok(())
    }
}

fn print_now(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(Error::printing)
}

/// A sheet as a text table, with numbers aligned right and text aligned left.
pub fn sheet_table(sheet: &Sheet) -> String {
    let places: Vec<_> = (0..sheet.columns.len()).map(|at| sheet.exact_places(at)).collect();
    let texts =
        |row: &Vec<Cell>| row.iter().zip(&places).map(|(cell, &to)| cell.shown(to)).collect();
    table(&sheet.columns, &sheet.alignment(), sheet.rows.iter().map(texts))
}
