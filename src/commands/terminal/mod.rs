//! What every command runs in: a job's context, and the format of the output.

pub mod output;
pub mod picture;
pub mod positions;
pub mod progress;

use std::fmt::Display;
use std::sync::Arc;

use super::request::{Job, Tabular};
use crate::base::error::{ErrorKind, Result};
use crate::base::system::Context;
use crate::board::Rules;
use crate::files::sheet::{Dialect, Sheet};
use crate::report::rules_line;
use output::{OutputFormat, RowWriter, print, sheet_table, tell};
use progress::Screen;

/// The rows in one page of a long text table. Columns are aligned a page at a time.
const PAGE: usize = 10_000;

pub struct Terminal {
    pub context: Context,
    pub format: OutputFormat,
    dialect: Dialect,
    pub screen: Arc<Screen>,
}

impl Terminal {
    pub fn new(context: Context, format: OutputFormat, dialect: Dialect, is_quiet: bool) -> Self {
        let screen = Arc::new(Screen::new(is_quiet, context.stop.clone()));
        let (shown, warned) = (screen.clone(), screen.clone());
        let context = context
            .on_progress(move |progress| shown.show(progress))
            .on_warning(move |warning| warned.warn(warning));
        Self { context, format, dialect, screen }
    }

    pub fn is_table(&self) -> bool {
        self.format == OutputFormat::Table
    }

    /// Prints a remark: on standard output with a table, and on standard error with other formats.
    pub fn remark(&self, text: impl Display) -> Result<()> {
        if self.is_table() {
            return print(text);
        }
        tell(text.to_string().trim_matches('\n'));
        Ok(())
    }

    /// Starts a table by stating the rules.
    pub fn state_rules(&self, rules: Rules) -> Result<()> {
        if self.is_table() { print(format!("{}\n", rules_line(rules))) } else { Ok(()) }
    }

    /// Prints the deferred warnings, then the notes, each note after `gap`.
    pub fn print_deferred(&self, gap: &str) -> Result<()> {
        self.screen.say_warnings();
        self.screen.take_notes().iter().try_for_each(|note| self.remark(format!("{gap}{note}")))
    }

    pub fn print_sheet(&self, sheet: &Sheet) -> Result<()> {
        if self.is_table() {
            return print(sheet_table(sheet));
        }
        let mut writer = RowWriter::new(self.format, self.dialect, sheet.columns.clone());
        sheet.rows.iter().try_for_each(|row| writer.write(row))?;
        writer.finish()
    }

    /// Runs a job. CSV and JSON go out as they are made. A table must see its rows to align them,
    /// so `show` prints it a page at a time, under the rules; it is given at least one row.
    pub fn run<J: Tabular>(
        &self,
        job: &J,
        mut show: impl FnMut(&[J::Row], Sheet) -> Result<()>,
    ) -> Result<()> {
        let (columns, mut kept, mut is_first) = (job.columns(), Vec::new(), true);
        let mut writer = RowWriter::new(self.format, self.dialect, columns.names());
        let mut show_page = |rows: &[J::Row]| {
            match std::mem::take(&mut is_first) {
                true => job.rules().map_or(Ok(()), |rules| self.state_rules(rules))?,
                false => print("")?,
            }
            show(rows, columns.sheet(rows))
        };
        let ended = job.stream(&self.context, &mut |row| {
            if !self.is_table() {
                return self.screen.suspend(&mut || writer.write(&columns.cells(&row)));
            }
            kept.push(row);
            // One page is held back, so that the last page is never very short.
            if kept.len() < 2 * PAGE {
                return Ok(());
            }
            self.screen.suspend(&mut || show_page(kept.drain(..PAGE).as_slice()))
        });
        let is_whole =
            ended.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Interrupted);
        let printed = match self.is_table() {
            true if !kept.is_empty() => show_page(&kept),
            false if is_whole || writer.has_started => writer.finish(),
            _ => Ok(()),
        };
        ended.and(printed)
    }
}

pub fn print_rows<J: Tabular>(job: J, terminal: &Terminal) -> Result<()> {
    terminal.run(&job, |_, sheet| terminal.print_sheet(&sheet))
}

/// Runs a job whose only output is files, and prints its notes.
pub fn print_notes<J: Job>(job: J, terminal: &Terminal) -> Result<()> {
    job.run_in(&terminal.context).and_then(|_| terminal.print_deferred(""))
}
