//! All that a report holds, and how its files are written.

use std::path::Path;

use super::chart::Chart;
use super::leaderboard::Leaderboard;
use super::paper::PaperOptions;
use super::workbook::ReportWorkbook;
use super::{page, svg};
use crate::arena::verdict::VerdictParagraph;
use crate::base::error::{Result, Warning, WarningKind};
use crate::base::system::Context;
use crate::files::sheet::Sheet;
use crate::store::{OutputSet, PAGE, WORKBOOK, remove_stale_notice};

pub struct Figure {
    /// The base name of the figure's SVG file and of its sheet.
    pub stem: String,
    pub chart: Chart,
    /// A caption on how to read the chart; may be empty.
    pub note: String,
}

impl Figure {
    pub fn file_name(&self) -> String {
        format!("{}.svg", self.stem)
    }
}

pub struct Document<'a> {
    pub title: &'a str,
    pub verdict: Vec<VerdictParagraph>,
    /// Warnings and caveats for the reader, a sentence each.
    pub notes: Vec<String>,
    pub leaderboard: Option<&'a Leaderboard<'a>>,
    pub figures: Vec<Figure>,
    pub sheets: &'a [(String, Sheet)],
    pub command: &'a str,
    /// Further files to write, each with its name.
    pub attachments: Vec<(&'static str, Vec<u8>)>,
}

impl Document<'_> {
    /// Writes the report, and returns the names of its files. `append` may add sheets at the end of
    /// the workbook.
    pub fn write(
        &self,
        folder: &Path,
        paper: &PaperOptions,
        context: &Context,
        append: &dyn Fn(&mut ReportWorkbook) -> Result<()>,
    ) -> Result<Vec<String>> {
        paper.check_columns(self.sheets)?;
        let tables = paper.tables(self.sheets);
        let mut names = vec![PAGE.to_owned(), WORKBOOK.to_owned()];
        names.extend(self.figures.iter().map(Figure::file_name));
        names.extend(tables.iter().map(|(name, _)| name.clone()));
        names.extend(self.attachments.iter().map(|(name, _)| name.to_string()));
        let files = OutputSet::claim(folder, &names, paper.if_edited)?;

        ReportWorkbook::write(self, &files, append)?;
        let drawings: Vec<String> =
            self.figures.iter().map(|figure| svg::element(&figure.chart)).collect();
        paper.write_charts(&files, &self.figures, &drawings, context)?;
        for (name, sheet) in tables {
            files.write(&name, sheet.to_latex(&paper.columns).as_bytes())?;
        }
        for (name, bytes) in &self.attachments {
            files.write(name, bytes)?;
        }
        files.write(PAGE, page::html(self, &drawings).as_bytes())?;
        for cause in files.reasons_to_keep() {
            let words = format!(
                "{cause}\n  it was kept, and is out of date: rename it, and `ttt-lab report` writes a new one"
            );
            context.warn(Warning::new(WarningKind::Doubt, words));
        }
        if files.reasons_to_keep().next().is_none() {
            remove_stale_notice(folder);
        }
        Ok(names)
    }
}
