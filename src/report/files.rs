//! Writes the files of a report.

use std::path::Path;

use super::document::Document;
use super::paper::Paper;
use super::workbook::Book;
use super::{page, svg};
use crate::error::Result;
use crate::store::{PAGE, WORKBOOK, replace_file};
use crate::system::Context;

impl Document<'_> {
    /// Returns the names of the files. `append` may add sheets at the end of the workbook.
    pub fn write<'a>(
        &'a self,
        folder: &Path,
        paper: &Paper,
        context: &Context,
        append: impl FnOnce(&mut Book<'a>) -> Result<()>,
    ) -> Result<Vec<String>> {
        Book::write(self, &folder.join(WORKBOOK), append)?;

        let mut names = vec![PAGE.to_owned(), WORKBOOK.to_owned()];
        let drawings: Vec<String> =
            self.figures.iter().map(|figure| svg::element(&figure.chart)).collect();
        names.extend(paper.write_charts(folder, &self.figures, &drawings, context)?);
        replace_file(&folder.join(PAGE), page::html(self, &drawings).as_bytes())?;
        Ok(names)
    }
}
