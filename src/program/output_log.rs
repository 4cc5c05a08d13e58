//! A program's non-protocol output, kept in bounded memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::base::system::lock;
use crate::base::text::grouped;

/// The bytes kept from the start of a log, and again from its end, where a fatal error would be.
const KEPT_BYTES: usize = 32 << 10;
/// The start of the line in which Java repeats the options that we gave it.
const JAVA_NOTICE: &str = "Picked up JAVA_TOOL_OPTIONS: -XX:ActiveProcessorCount";

#[derive(Clone, Default)]
pub struct OutputLog(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    start: Vec<u8>,
    dropped: u64,
    end: VecDeque<u8>,
}

impl OutputLog {
    pub fn append(&self, bytes: &[u8]) {
        let mut kept = lock(&self.0);
        let (first, rest) = bytes.split_at(bytes.len().min(KEPT_BYTES - kept.start.len()));
        kept.start.extend(first);
        kept.end.extend(rest);
        let excess = kept.end.len().saturating_sub(KEPT_BYTES);
        kept.end.drain(..excess);
        kept.dropped += excess as u64;
    }

    pub fn text(&self) -> String {
        let kept = lock(&self.0);
        let mut bytes = kept.start.clone();
        if kept.dropped > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", grouped(kept.dropped)).bytes());
        }
        bytes.extend(&kept.end);
        let text = String::from_utf8_lossy(&bytes);
        text.split_inclusive('\n').filter(|line| !line.starts_with(JAVA_NOTICE)).collect()
    }

    /// Up to `count` of the last lines that are not blank, each made [`printable`].
    pub fn last_lines(&self, count: usize) -> Vec<String> {
        let text = self.text();
        let lines = text.lines().rev().filter(|line| !line.trim().is_empty());
        let mut lines: Vec<_> = lines.take(count).map(printable).collect();
        lines.reverse();
        lines
    }
}

/// A program's output as one short line, without terminal control characters.
pub fn printable(text: &str) -> String {
    text.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Each of Python's tracebacks in what a program printed, with its last line, the error.
pub fn tracebacks(printed: &str) -> impl Iterator<Item = String> {
    const HEADING: &str = "Traceback (most recent call last):\n";
    const MAX_FRAME_LINES: usize = 60;

    printed.split(HEADING).skip(1).map(|rest| {
        let frames = rest.lines().take_while(|line| line.starts_with(' ')).count();
        let lines = rest.lines().take(frames + 1).skip(frames.saturating_sub(MAX_FRAME_LINES));
        HEADING.to_owned() + &lines.map(printable).collect::<Vec<_>>().join("\n")
    })
}

/// The traceback of the error that `cause` sums up, such as `KeyError: 7 (helper.py, line 3)`.
pub fn traceback_of(cause: &str, printed: &str) -> Option<String> {
    let line = cause.strip_suffix(')').and_then(|rest| Some(&rest[rest.rfind("line ")?..]));
    tracebacks(printed).find(|traceback| {
        // The last line may name the error's module, which the cause leaves out.
        let last = traceback.lines().last().unwrap_or_default();
        let module = last.split(':').next().and_then(|name| name.rfind('.')).map_or(0, |at| at + 1);
        let has_line = |line| traceback.split([',', '\n']).any(|part| part.trim() == line);
        last.len() > module && cause.contains(&last[module..]) && line.is_none_or(has_line)
    })
}
