//! Writes the files of a report.

use std::path::Path;

use super::document::{Document, Figure};
use super::paper::Paper;
use super::workbook::Book;
use super::{page, svg};
use crate::error::{Result, Warning, WarningKind};
use crate::store::{OutputSet, PAGE, WORKBOOK, remove_stale_notice};
use crate::system::Context;

impl Document<'_> {
    /// Returns the names of the files. `append` may add sheets at the end of the workbook, and
    /// `write_more` writes the files `more`.
    pub fn write(
        &self,
        folder: &Path,
        paper: &Paper,
        context: &Context,
        append: impl FnOnce(&mut Book) -> Result<()>,
        more: &[&str],
        write_more: impl FnOnce(&OutputSet) -> Result<()>,
    ) -> Result<Vec<String>> {
        paper.check_columns(self.sheets)?;
        let tables = paper.tables(self.sheets);
        let mut names = vec![PAGE.to_owned(), WORKBOOK.to_owned()];
        names.extend(self.figures.iter().map(Figure::file_name));
        names.extend(tables.iter().map(|(name, _)| name.clone()));
        names.extend(more.iter().map(|&name| name.to_owned()));
        let files = OutputSet::claim(folder, &names, paper.if_edited)?;

        Book::write(self, &files, append)?;
        let drawings: Vec<String> =
            self.figures.iter().map(|figure| svg::element(&figure.chart)).collect();
        paper.write_charts(&files, &self.figures, &drawings, context)?;
        for (name, sheet) in tables {
            files.write(&name, sheet.to_latex(&paper.columns).as_bytes())?;
        }
        write_more(&files)?;
        files.write(PAGE, page::html(self, &drawings).as_bytes())?;
        for cause in files.objections() {
            let words = format!(
                "{cause}\n  it was kept, and is out of date: rename it, and `ttt-lab report` writes a new one"
            );
            context.warn(Warning::new(WarningKind::Doubt, words));
        }
        if files.objections().next().is_none() {
            remove_stale_notice(folder);
        }
        Ok(names)
    }
}
