//! Reads a log's complete lines byte for byte, with no tidying.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::text::shell_word;

const BUFFER_BYTES: usize = 32 << 10;
/// The limit on a line's length, far above any row of ours even with the longest names.
const LONGEST_LINE: u64 = 16 << 20;

pub struct ExactLines {
    reader: BufReader<ReopeningReader>,
    /// The last line read, with its line break if it has one.
    pub line: Vec<u8>,
    number: u64,
}

impl ExactLines {
    /// A reader of the log at `path`. A missing file counts as empty.
    pub fn new(path: PathBuf) -> Self {
        let reader = BufReader::with_capacity(BUFFER_BYTES, ReopeningReader { path, offset: 0 });
        Self { reader, line: Vec::new(), number: 0 }
    }

    /// Reads the next line, and says whether it is whole. A power cut can leave zeros in a file.
    pub fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        let read = self.reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut self.line);
        read.map_err(|error| {
            Error::input(format!("cannot read {}: {error}", self.path().display()))
        })?;
        Ok(self.line.ends_with(b"\n") && memchr::memchr(0, &self.line).is_none())
    }

    /// Reads the first line, which must be `header` or a start of it.
    pub fn skip_header(&mut self, header: &[u8]) -> Result<bool> {
        let is_whole = self.advance()?;
        let length = self.line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        if header.starts_with(&self.line[..length]) { Ok(is_whole) } else { Err(self.changed()) }
    }

    /// The last line without its line break, if it is text.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.line.strip_suffix(b"\n").unwrap_or(&self.line)).ok()
    }

    /// The error for a line that we did not write.
    pub fn changed(&self) -> Error {
        changed(self.path(), &format!(", line {}: this is not what the run wrote", self.number))
    }

    pub fn path(&self) -> &Path {
        &self.reader.get_ref().path
    }
}

pub fn changed(path: &Path, how: &str) -> Error {
    let shown = path.display().to_string();
    let cause = format!("{shown}{how}, so the file was edited, or saved again by a spreadsheet");
    let word = shell_word(&shown);
    Error::input(cause).fix(format!(
        "put the original back; or move {word} away, and `ttt-lab resume` will play its games again"
    ))
}

/// A reader that opens its file for each read, since a merge may read more files than can be open
/// at once.
struct ReopeningReader {
    path: PathBuf,
    offset: u64,
}

impl Read for ReopeningReader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
            opened => opened?,
        };
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(out).inspect(|count| self.offset += *count as u64)
    }
}
