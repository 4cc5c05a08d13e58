//! All that a report holds, and the writing of its files.

use std::path::Path;

use super::chart::Chart;
use super::workbook::Book;
use super::{page, svg};
use crate::error::Result;
use crate::sheet::Sheet;
use crate::store::{PAGE, WORKBOOK, replace_file};

pub struct Figure {
    /// Names its SVG file and its sheet.
    pub stem: String,
    pub chart: Chart,
    /// How to read it, or nothing.
    pub note: String,
}

pub struct Document<'a> {
    pub title: &'a str,
    /// Paragraphs, each of one or more lines.
    pub verdict: &'a [String],
    /// What else a reader must know, a sentence each.
    pub notes: Vec<String>,
    pub figures: Vec<Figure>,
    pub sheets: &'a [(String, Sheet)],
    pub command: &'a str,
}

impl Document<'_> {
    /// Returns the names of the files. `append` may add sheets at the end of the workbook.
    pub fn write(
        &self,
        folder: &Path,
        append: impl FnOnce(&mut Book) -> Result<()>,
    ) -> Result<Vec<String>> {
        Book::write(self, &folder.join(WORKBOOK), append)?;

        let mut names = vec![PAGE.to_owned(), WORKBOOK.to_owned()];
        let drawings: Vec<String> =
            self.figures.iter().map(|figure| svg::element(&figure.chart)).collect();
        for (figure, drawing) in self.figures.iter().zip(&drawings) {
            let name = format!("{}.svg", figure.stem);
            replace_file(&folder.join(&name), svg::file(drawing).as_bytes())?;
            names.push(name);
        }
        replace_file(&folder.join(PAGE), page::html(self, &drawings).as_bytes())?;
        Ok(names)
    }
}
