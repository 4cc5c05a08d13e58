//! A text file as numbered lines, read lazily.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::decoder::{Decoder, Line, name_of};
use crate::base::error::{Error, Result};
use crate::base::system::Stop;

/// How long `try_peek` waits for a pipe, whose writer may itself be waiting for an answer.
const PIPE_TIMEOUT: Duration = Duration::from_millis(200);
const PIPE_QUEUE_LINES: usize = 256;
const POLL: Duration = Duration::from_millis(20);

pub struct Lines<'a> {
    /// The file's name for use in messages.
    pub name: String,
    pub(super) is_pipe: bool,
    read_line: ReadLine<'a>,
    peeked: VecDeque<Line>,
}

/// Gives the next line; `None` at the end, or if a pipe has sent none by the deadline.
type ReadLine<'a> = Box<dyn FnMut(Option<Instant>) -> Result<Option<Line>> + Send + 'a>;

/// The text of a file, or of standard input for `-`, with `\n` after every line.
pub fn read_text(path: &Path) -> Result<String> {
    Lines::open(path)?.into_text()
}

/// Whether `path` can be read only once, as standard input can.
pub fn is_pipe(path: &Path) -> bool {
    path == Path::new("-")
        || path.starts_with("/dev/fd")
        || path == Path::new("/dev/stdin")
        || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// Whether `c` separates words. A spreadsheet writes an empty row with these characters alone.
pub fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_gap)
}

/// The words of `text`, with any gaps between them.
pub fn split_at_gaps(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// A line of a file, as messages name it.
pub fn place(file: &str, line: usize) -> String {
    format!("{file}, line {line}")
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + Send + 'a, name: &str) -> Self {
        Self::of(Decoder::new(Box::new(source), name))
    }

    /// Opens a user's file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        Decoder::open(path).map(Self::of)
    }

    pub fn open_log(path: &Path) -> Result<Self> {
        Decoder::open_log(path).map(Self::of)
    }

    fn of(mut decoder: Decoder<'a>) -> Self {
        let (name, peeked) = (decoder.name.clone(), VecDeque::new());
        Self { name, is_pipe: false, read_line: Box::new(move |_| decoder.read_line()), peeked }
    }

    /// Like [`open`](Self::open), but any of the `stops` ends a wait for the next line. A thread does
    /// the blocking reads, and ends once the lines are dropped.
    pub fn open_pipe(path: &Path, stops: Vec<Stop>) -> Result<Self> {
        let ((sender, lines), own_path) = (sync_channel(PIPE_QUEUE_LINES), path.to_owned());
        let read = move || match Lines::open(&own_path) {
            Ok(mut lines) => lines.try_for_each(|line| sender.send(line)),
            Err(error) => sender.send(Err(error)),
        };
        thread::Builder::new().spawn(read).map_err(|error| Error::threads(1, error))?;
        let read_line: ReadLine = Box::new(move |deadline| {
            loop {
                stops.iter().try_for_each(Stop::check)?;
                let has_time = || deadline.is_none_or(|at| Instant::now() < at);
                match lines.recv_timeout(POLL) {
                    Err(RecvTimeoutError::Timeout) if has_time() => {}
                    received => return received.ok().transpose(),
                }
            }
        });
        Ok(Self { name: name_of(path), is_pipe: true, read_line, peeked: VecDeque::new() })
    }

    /// Lets `tidy` change each line that is not yet consumed, or leave it out.
    pub fn tidied_by(self, tidy: impl Fn(Line) -> Option<Line> + Send + 'a) -> Self {
        let (peeked, mut read) =
            (self.peeked.into_iter().filter_map(&tidy).collect(), self.read_line);
        let read_line: ReadLine = Box::new(move |deadline| {
            while let Some(line) = read(deadline)? {
                if let Some(line) = tidy(line) {
                    return Ok(Some(line));
                }
            }
            Ok(None)
        });
        Self { read_line, peeked, ..self }
    }

    pub fn into_text(self) -> Result<String> {
        self.map(|line| Ok(line?.text + "\n")).collect()
    }

    /// The non-blank line `ahead` places after the next one. Blank lines on the way are dropped.
    pub fn peek(&mut self, ahead: usize) -> Result<Option<&Line>> {
        self.peek_until(ahead, None)
    }

    /// Like [`peek`](Self::peek), but gives `None` if a pipe sends nothing in time.
    pub fn try_peek(&mut self, ahead: usize) -> Result<Option<&Line>> {
        self.peek_until(ahead, self.is_pipe.then(|| Instant::now() + PIPE_TIMEOUT))
    }

    /// The lines that have been peeked at but not yet consumed.
    pub fn peeked(&self) -> impl Iterator<Item = &Line> {
        self.peeked.iter()
    }

    pub fn place(&self, line: usize) -> String {
        place(&self.name, line)
    }

    fn peek_until(&mut self, ahead: usize, deadline: Option<Instant>) -> Result<Option<&Line>> {
        while self.peeked.len() <= ahead
            && let Some(line) = (self.read_line)(deadline)?
        {
            self.peeked.extend((!is_blank(&line.text)).then_some(line));
        }
        Ok(self.peeked.get(ahead))
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peeked.pop_front().map(Ok).or_else(|| (self.read_line)(None).transpose())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_and_line_breaks_survive_the_ends_of_pieces() {
        // A line is five UTF-16 units, so chunk boundaries fall at every offset within a line.
        let text = "a🎲\r\n".repeat(1 << 16);
        let marked = format!("\u{feff}{text}");
        let bytes: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(Lines::new(&bytes[..], "").into_text().unwrap() == text.replace('\r', ""));
    }
}
