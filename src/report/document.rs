//! All that a report holds.

use super::chart::Chart;
use super::leaderboard::Leaderboard;
use crate::sheet::Sheet;

pub struct Figure {
    /// Names its SVG file and its sheet.
    pub stem: String,
    pub chart: Chart,
    /// How to read it, or nothing.
    pub note: String,
}

impl Figure {
    pub fn file_name(&self) -> String {
        format!("{}.svg", self.stem)
    }
}

pub struct Document<'a> {
    pub title: &'a str,
    /// Paragraphs, each of one or more lines.
    pub verdict: &'a [String],
    /// What else a reader must know, a sentence each.
    pub notes: Vec<String>,
    pub leaderboard: Option<&'a Leaderboard<'a>>,
    pub figures: Vec<Figure>,
    pub sheets: &'a [(String, Sheet)],
    pub command: &'a str,
}
