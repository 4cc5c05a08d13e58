//! The report of a study that brings its own charts and tables.

use std::path::Path;

use super::chart::{Chart, Plot};
use super::document::{Document, Figure};
use super::handout::{Handout, zip_of_pages};
use super::paper::PaperOptions;
use super::svg;
use crate::arena::verdict::VerdictParagraph;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::files::sheet::Sheet;
use crate::store::HANDOUTS;

pub struct StudyPage {
    pub title: String,
    /// The verdict's paragraphs. In a paragraph of several lines, the first is set in bold.
    pub verdict: Vec<String>,
    /// Warnings, a sentence each.
    pub notes: Vec<String>,
    /// The plots, each with the stem of its file's name.
    pub plots: Vec<(String, Plot)>,
    pub sheets: Vec<(String, Sheet)>,
    /// The command that repeats the study.
    pub command: String,
}

impl StudyPage {
    /// Each plot as SVG.
    pub fn drawings(&self) -> Vec<String> {
        self.plots
            .iter()
            .map(|(_, plot)| svg::file(&svg::element(&Chart::Plot(plot.clone()))))
            .collect()
    }

    /// Writes `report.html`, `report.xlsx` and an SVG file for each plot, and returns their names.
    pub fn write(
        &self,
        folder: &Path,
        paper: &PaperOptions,
        context: &Context,
    ) -> Result<Vec<String>> {
        self.document().write(folder, paper, context, &|_| Ok(()))
    }

    /// Like [`write`](Self::write), and also writes `handouts.zip`.
    pub fn write_with_handouts(
        &self,
        folder: &Path,
        handouts: &[Handout],
        paper: &PaperOptions,
        context: &Context,
    ) -> Result<Vec<String>> {
        let mut pages = handouts.iter().map(|own| (own.agent.as_str(), own.html(&self.title)));
        let attachments = vec![(HANDOUTS, zip_of_pages(&mut pages)?)];
        Document { attachments, ..self.document() }.write(folder, paper, context, &|_| Ok(()))
    }

    fn document(&self) -> Document<'_> {
        let figure = |(stem, plot): &(String, Plot)| Figure {
            stem: stem.clone(),
            chart: Chart::Plot(plot.clone()),
            note: String::new(),
        };
        // An experiment's manifest stores each paragraph as text.
        let paragraph = |text: &String| {
            let (headline, details) = text.split_once('\n').unwrap_or((text, ""));
            VerdictParagraph::new(headline, details)
        };
        Document {
            title: &self.title,
            verdict: self.verdict.iter().map(paragraph).collect(),
            notes: self.notes.clone(),
            leaderboard: None,
            figures: self.plots.iter().map(figure).collect(),
            sheets: &self.sheets,
            command: &self.command,
            attachments: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::files::sheet::row;
    use crate::report::{Point, Series, X};

    fn plot(x: impl Fn(f64) -> X, log_y: bool) -> Plot {
        let series = (1..=12).map(f64::from).map(|base| Series {
            name: format!("a<script>b & c:eval=(line1 + 10*line2 + 50*line3):noise={base}"),
            points: (0..4)
                .map(|at| (f64::from(at), base.powi(at) - 1.0))
                .map(|(at, y)| Point { x: x(at), y, interval: Some((0.8 * y, 1.1 * y)) })
                .collect(),
        });
        let [title, x_label, y_label] = ["=report!A1", "Depth", "Nodes"].map(str::to_owned);
        Plot { title, x_label, y_label, log_y, series: series.collect(), ..Plot::default() }
    }

    #[test]
    fn awkward_plots_give_the_same_clean_files_each_time() {
        let category = |at| X::Category(format!("=1+{at}"));
        let plots = [
            ("lines", plot(X::Number, true)),
            ("bands", Plot { bands: true, ..plot(X::Number, true) }),
            ("bars", plot(category, false)),
            ("dots", plot(category, true)),
            ("empty", Plot::default()),
        ];
        let page = StudyPage {
            title: "Zoë".to_owned(),
            verdict: vec!["<script>".to_owned()],
            notes: vec!["<script>".to_owned()],
            plots: plots.map(|(stem, plot)| (stem.to_owned(), plot)).into(),
            sheets: ["a/b", "A/B", ""]
                .map(|name| (name.to_owned(), Sheet::new("x,y", [row!["<script>", 0.5]])))
                .into(),
            command: "<script>".to_owned(),
        };
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let write = |folder: &Path| page.write(folder, &PaperOptions::default(), &Context::new());
        let [names, _] = folders.each_ref().map(|folder| write(folder.path()).unwrap());
        assert_eq!(names.len(), 7);
        for name in names {
            let [first, second] = folders.each_ref().map(|at| fs::read(at.path().join(&name)));
            let bytes = first.unwrap();
            assert!(bytes == second.unwrap(), "{name} differs");
            let text = String::from_utf8(bytes).unwrap_or_default();
            assert!(!["<script", "NaN", "inf"].iter().any(|bad| text.contains(bad)), "{name}");
        }
    }
}
