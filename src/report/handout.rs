//! What a student gets back from `mark`: a page, the same as plain text, and Gradescope's file.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::example::Example;
use super::page::{HtmlTable, framed, note, preformatted, text_cell};
use super::svg::escape;
use crate::base::error::{Error, Result};
use crate::base::text::decimal;
use crate::store::HANDOUTS;

/// The most characters in a handout's name: each takes up to four of the 255 bytes allowed.
const LONGEST_STEM: usize = 60;

/// One entrant's marks. It is made from that entrant's results alone.
#[derive(Clone, Debug)]
pub struct Handout {
    pub agent: String,
    /// Why the entrant could not be run, with any traceback or compiler's words below.
    pub left_out: Option<String>,
    pub studies: Vec<StudyMark>,
}

#[derive(Clone, Debug)]
pub struct StudyMark {
    pub name: String,
    pub most: f64,
    pub checks: Vec<Check>,
}

/// One row of a study, held to the rubric's `pass`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// What tells the row from the study's others, such as `3x3:k=3:free, as O`.
    pub label: String,
    pub needed: String,
    /// The row's values in the columns that `pass` names.
    pub found: String,
    pub passed: bool,
    /// Why the check failed; empty if it passed.
    pub examples: Vec<Example>,
}

impl StudyMark {
    pub fn earned(&self) -> f64 {
        let passed = self.checks.iter().filter(|check| check.passed).count();
        // The share comes first, so that passing every check earns exactly the most.
        self.most * (passed as f64 / self.checks.len().max(1) as f64)
    }

    fn heading(&self) -> String {
        format!("{}: {}", self.name, points_text(self.earned(), self.most))
    }

    fn text(&self) -> String {
        let check = |Check { label, needed, found, passed, examples }: &Check| {
            let line = match passed {
                true => format!("Passed: {label}. Found {found}."),
                false => format!("FAILED: {label}. Found {found}, but needed {needed}."),
            };
            examples.iter().fold(line, |text, example| format!("{text}\n\n{}\n", example.text()))
        };
        self.checks.iter().map(check).collect::<Vec<_>>().join("\n").trim_end().to_owned()
    }

    fn html(&self) -> String {
        let mut grid = HtmlTable::new(["Check", "Needed", "Found", "Result"], "<<<<");
        let mut reasons = String::new();
        for Check { label, needed, found, passed, examples } in &self.checks {
            let result = if *passed { "passed" } else { "failed" };
            let result = format!("<td class=\"text {result}\">{result}</td>");
            grid.row([text_cell(label), text_cell(needed), text_cell(found), result]);
            if !examples.is_empty() {
                reasons += &format!("<h3>Why it failed: {}</h3>\n", escape(label));
                reasons.extend(examples.iter().map(Example::html));
            }
        }
        let grid = if grid.is_empty() { String::new() } else { grid.html("checks") };
        format!("<h2>{}</h2>\n{grid}{reasons}", escape(&self.heading()))
    }
}

impl Handout {
    pub fn total(&self) -> f64 {
        self.studies.iter().map(StudyMark::earned).sum()
    }

    pub fn most(&self) -> f64 {
        self.studies.iter().map(|study| study.most).sum()
    }

    fn why_left_out(&self) -> Option<String> {
        self.left_out.as_ref().map(|why| format!("It could not be run.\n{why}"))
    }

    pub fn text(&self) -> String {
        let study = |study: &StudyMark| format!("{}\n{}", study.heading(), study.text());
        self.why_left_out()
            .unwrap_or_else(|| self.studies.iter().map(study).collect::<Vec<_>>().join("\n\n"))
    }

    /// The page's body. `title` is the rubric's.
    pub(super) fn html(&self, title: &str) -> String {
        let points = points_text(self.total(), self.most());
        let mut html = format!(
            "<div class=\"verdict\">\n<p><strong>{points}</strong><br>\n{}</p>\n</div>\n",
            escape(title)
        );
        html.extend(self.why_left_out().as_deref().map(preformatted));
        html.extend(self.studies.iter().map(StudyMark::html));
        let mut checks = self.studies.iter().flat_map(|study| &study.checks);
        if checks.any(|check| !check.examples.is_empty()) {
            html += &note(
                "X moves first. A cell is named by its column's letter and its row's number. Small \
                 numbers give the order of a game's moves, and a ringed cell is the agent's mistake.",
            );
        }
        html
    }

    /// The `results.json` of a Gradescope autograder, with a test for each study.
    pub fn gradescope_json(&self) -> String {
        let points = |points: f64| (points * 1e6).round() / 1e6;
        let test = |study: &StudyMark| {
            let is_passed = self.left_out.is_none() && study.checks.iter().all(|it| it.passed);
            json!({
                "name": study.name,
                "score": points(study.earned()),
                "max_score": study.most,
                "status": if is_passed { "passed" } else { "failed" },
                "output": study.text(),
            })
        };
        let results = json!({
            "score": points(self.total()),
            "output": self.why_left_out().unwrap_or_default(),
            // Gradescope would otherwise take what the agent printed for HTML.
            "output_format": "text",
            "test_output_format": "text",
            "tests": Value::from_iter(self.studies.iter().map(test)),
        });
        format!("{results:#}\n")
    }
}

fn points_text(earned: f64, most: f64) -> String {
    let [earned, most] = [earned, most].map(|points| decimal((points * 100.0).round() / 100.0));
    format!("{earned} of {most} {}", if most == "1" { "point" } else { "points" })
}

/// The bytes of `handouts.zip`, from each agent's name and the body of its page.
pub(super) fn zip_of_pages(pages: &mut dyn Iterator<Item = (&str, String)>) -> Result<Vec<u8>> {
    let zip = || -> io::Result<_> {
        let (mut archive, mut taken) = (ZipWriter::new(Cursor::new(Vec::new())), HashSet::new());
        for (name, body) in pages {
            archive.start_file(free_name(name, &mut taken), SimpleFileOptions::default())?;
            archive.write_all(framed(name, &body).as_bytes())?;
        }
        Ok(archive.finish()?.into_inner())
    };
    zip().map_err(|error| Error::writing(HANDOUTS.as_ref(), error))
}

/// A portable file name close to `agent`, which differs from all those `taken` by more than letter
/// case.
fn free_name(agent: &str, taken: &mut HashSet<String>) -> String {
    let allowed = |c: char| if c.is_control() || "<>:\"/\\|?*".contains(c) { '_' } else { c };
    let stem: String =
        agent.trim_start_matches('.').chars().map(allowed).take(LONGEST_STEM).collect();
    let (mut name, mut copy) = (format!("{stem}.html"), 1);
    while !taken.insert(name.to_lowercase()) {
        copy += 1;
        name = format!("{stem} ({copy}).html");
    }
    name
}
