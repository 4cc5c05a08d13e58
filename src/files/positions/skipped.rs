//! The lines and comments of a position file that gave no position, and the warnings that name them.

use std::sync::{Arc, Mutex};

use super::side::{find_sentence, read_sentence};
use super::words::without_comment;
use crate::base::error::{Result, Warning, WarningKind, quoted};
use crate::base::system::lock;
use crate::base::text::{counted, grouped};
use crate::files::decoder::Line;
use crate::files::lines::Lines;

/// How many skipped lines of each kind are quoted. The rest are only counted.
const MAX_QUOTED: usize = 5;

/// What was skipped, and the rest of its warning's first line. Each kind has a warning of its own, so
/// that comments cannot hide other lines.
const KINDS: [[&str; 2]; 4] = [
    ["line", " with no position"],
    ["title", ", apart from the side to move"],
    ["comment", " about the side to move"],
    ["comment", ""],
];

/// An index into [`KINDS`].
enum SkipKind {
    Line,
    TitleWithSide,
    CommentWithSide,
    Comment,
}

#[derive(Default)]
struct SkippedLines {
    total: usize,
    /// The number of skipped lines that no warning has covered yet.
    unreported: usize,
    quotes: Vec<String>,
}

/// The skipped lines of one file. Clones share one record.
#[derive(Clone, Default)]
pub struct Skipped(Arc<Mutex<[SkippedLines; KINDS.len()]>>);

impl Skipped {
    /// The next of the `lines`, whose comment is cut off and recorded.
    pub fn take_line(&self, lines: &mut Lines) -> Result<Option<Line>> {
        let Some(mut line) = lines.next().transpose()? else { return Ok(None) };
        let length = without_comment(&line.text).len();
        self.add_comment(line.number, &line.text.split_off(length));
        Ok(Some(line))
    }

    pub fn add_line(&self, number: usize, text: &str) {
        self.add(SkipKind::Line, number, text);
    }

    /// Records a title, unless it says only whose turn it is, in which case nothing was skipped.
    pub fn add_title(&self, Line { number, text }: &Line) {
        match find_sentence(text) {
            None => self.add(SkipKind::Line, *number, text),
            Some(_) if read_sentence(text).is_some() && text.split_whitespace().count() <= 3 => {}
            Some(_) => self.add(SkipKind::TitleWithSide, *number, text),
        }
    }

    /// Records a skipped comment. `comment` includes its `#`, or is a Markdown fence.
    pub fn add_comment(&self, number: usize, comment: &str) {
        let content = comment.trim_matches(|c: char| c.is_whitespace() || "#`".contains(c));
        match find_sentence(content) {
            _ if content.is_empty() => {}
            Some(_) => self.add(SkipKind::CommentWithSide, number, comment),
            None => self.add(SkipKind::Comment, number, comment),
        }
    }

    fn add(&self, kind: SkipKind, number: usize, text: &str) {
        let group = &mut lock(&self.0)[kind as usize];
        group.total += 1;
        group.unreported += 1;
        if group.total <= MAX_QUOTED {
            group.quotes.push(format!("line {number}: {}", quoted(text.trim())));
        }
    }

    /// Warnings for the unreported lines. Lines that are counted but not quoted wait for the end.
    pub fn take_warnings(&self, file: &str, is_at_end: bool) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for (kind, group) in lock(&self.0).iter_mut().enumerate() {
            let mut details = std::mem::take(&mut group.quotes);
            let count = if is_at_end { group.unreported } else { details.len() };
            if count == 0 {
                continue;
            }
            group.unreported -= count;
            let ([noun, remark], further) = (KINDS[kind], details.is_empty().then_some("further "));
            let skipped = counted(count as u64, &format!("{}{noun}", further.unwrap_or_default()));
            if (1..count).contains(&details.len()) {
                details.push(format!("and {} more", grouped((count - details.len()) as u64)));
            }
            if kind == SkipKind::CommentWithSide as usize {
                details.push("a comment does not set the side; to set it, remove the `#`".into());
            }
            details.insert(0, format!("{file}: skipped {skipped}{remark}"));
            warnings.push(Warning::new(WarningKind::Skipped, details.join("\n  ")));
        }
        warnings
    }
}
