//! What a report makes for a paper: its charts at a chosen size, and its tables in LaTeX.

use std::path::Path;

use super::document::Figure;
use super::svg::{self, Sizing};
use crate::error::{Error, Result, Warning, WarningKind, did_you_mean, message, quoted, setting};
use crate::sheet::Sheet;
use crate::store::replace_file;
use crate::system::Context;

/// By default it changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Paper {
    pub sizing: Sizing,
    pub has_latex: bool,
    /// Those of the LaTeX tables; empty for the main ones.
    pub columns: Vec<String>,
}

impl Paper {
    /// Writes `NAME-table.tex` for each sheet, if they are wanted, and gives the files' names.
    pub(super) fn write_tables(
        &self,
        folder: &Path,
        sheets: &[(String, Sheet)],
    ) -> Result<Vec<String>> {
        self.check_columns(sheets)?;
        let write = |(name, sheet): &(String, Sheet)| {
            let name = format!("{name}-table.tex");
            replace_file(&folder.join(&name), sheet.to_latex(&self.columns).as_bytes())
                .map(|()| name)
        };
        sheets.iter().filter(|_| self.has_latex || !self.columns.is_empty()).map(write).collect()
    }

    fn check_columns(&self, sheets: &[(String, Sheet)]) -> Result<()> {
        let is_unknown =
            |name: &&String| sheets.iter().all(|(_, sheet)| sheet.column(name).is_none());
        let Some(name) = self.columns.iter().find(is_unknown) else { return Ok(()) };
        let mut known: Vec<&str> =
            sheets.iter().flat_map(|(_, sheet)| &sheet.columns).map(String::as_str).collect();
        known.sort_unstable();
        known.dedup();
        let guess = did_you_mean(name, known.iter().copied());
        Err(Error::input(format!("no table has a column {}", quoted(name)))
            .fix(format!("{guess}the columns are {}", known.join(", ")))
            .about("columns"))
    }

    /// Writes an SVG file for each figure, and gives their names. `drawings` are those of the page.
    pub(super) fn write_charts(
        &self,
        folder: &Path,
        figures: &[Figure],
        drawings: &[String],
        context: &Context,
    ) -> Result<Vec<String>> {
        let (mut names, mut shrunk) = (Vec::new(), Vec::new());
        for (figure, drawing) in figures.iter().zip(drawings) {
            let name = format!("{}.svg", figure.stem);
            let fitted = (self.sizing != Sizing::default()).then(|| self.sizing.fit(&figure.chart));
            let element = fitted.as_ref().map_or(drawing, |fitted| &fitted.element);
            replace_file(&folder.join(&name), svg::file(element).as_bytes())?;
            let points = fitted.and_then(|fitted| fitted.shrunk_to);
            shrunk.extend(points.map(|points| format!("{name} ({points:.1} pt)")));
            names.push(name);
        }
        if !shrunk.is_empty() {
            let shrunk = shrunk.join(", ");
            let words = message![
                format!("to fit that size, the text is smaller in {shrunk}\n  raise "),
                setting("width"),
                ", or leave out ",
                setting("height")
            ];
            context.warn(Warning::new(WarningKind::Doubt, words));
        }
        Ok(names)
    }
}
