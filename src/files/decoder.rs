//! Decodes bytes into lines of text, and enforces the size limits on input files.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::error::{Error, Result};
use crate::base::text::size_text;

pub const LARGEST_FILE: usize = 256 << 20;
pub const LONGEST_LINE: u64 = 4 << 20;
/// The end-of-file mark of DOS.
const CTRL_Z: u8 = 0x1A;

#[derive(Default)]
pub struct Line {
    /// The line number, from 1.
    pub number: usize,
    /// The text, without its line break.
    pub text: String,
}

pub struct Decoder<'a> {
    pub name: String,
    source: BufReader<Box<dyn Read + Send + 'a>>,
    /// Whether the file is a run's log, which has no size limit and may end in zeros after a crash.
    is_log: bool,
    lines_read: usize,
    bytes_read: usize,
    splitter: LineSplitter,
}

/// Splits bytes into lines that end in LF, CR LF or CR, without waiting for what follows a CR.
#[derive(Default)]
pub struct LineSplitter {
    is_after_return: bool,
}

impl LineSplitter {
    /// Adds the next bytes of a line to `line`, so that the caller can refuse an endless one early.
    /// Gives whether the line is complete; `None` at the end of `source`.
    pub fn read_piece(
        &mut self,
        source: &mut dyn BufRead,
        line: &mut Vec<u8>,
    ) -> io::Result<Option<bool>> {
        let buffer = match source.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(Some(false)),
            Ok([]) => return Ok(None),
            filled => filled?,
        };
        let start = usize::from(self.is_after_return && buffer[0] == b'\n');
        let found = memchr::memchr2(b'\n', b'\r', &buffer[start..]).map(|at| start + at);
        let used = found.map_or(buffer.len(), |at| at + 1);
        line.extend_from_slice(&buffer[start..found.unwrap_or(used)]);
        self.is_after_return = buffer[used - 1] == b'\r';
        source.consume(used);
        Ok(Some(found.is_some()))
    }
}

/// The file's name for use in messages.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

impl<'a> Decoder<'a> {
    pub fn new(source: Box<dyn Read + Send + 'a>, name: &str) -> Self {
        let mut source = BufReader::new(source);
        let start = source.fill_buf().unwrap_or_default();
        let source: Box<dyn Read + Send> = match start {
            // Looking for a byte order mark would wait for a third byte, which a pipe may never
            // send.
            [b'\n'] | [1..=0x7F, b'\n'] => Box::new(source),
            _ => Box::new(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source),
            ),
        };
        Self {
            name: name.to_owned(),
            source: BufReader::with_capacity(64 << 10, source),
            is_log: false,
            lines_read: 0,
            bytes_read: 0,
            splitter: LineSplitter::default(),
        }
    }

    /// Opens a user's file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let name = name_of(path);
        if path == Path::new("-") {
            return Ok(Self::new(Box::new(io::stdin()), &name));
        }
        if path.is_dir() {
            return Err(Error::input(format!("{name} is a folder")).fix("name a file in it"));
        }
        let file = File::open(path)
            .map_err(|error| unreadable(&name, error).fix("check the file's name and folder"))?;
        if file.metadata().is_ok_and(|about| about.len() > LARGEST_FILE as u64) {
            return Err(too_large(&name));
        }
        Ok(Self::new(Box::new(file), &name))
    }

    pub fn open_log(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path.display(), error))?;
        Ok(Self { is_log: true, ..Self::new(Box::new(file), &name_of(path)) })
    }

    pub fn read_line(&mut self) -> Result<Option<Line>> {
        let (mut bytes, mut is_complete) = (Vec::new(), false);
        while !is_complete {
            let checked = bytes.len();
            let piece = self.splitter.read_piece(&mut self.source, &mut bytes);
            match piece.map_err(|error| unreadable(&self.name, error))? {
                Some(has_break) => is_complete = has_break,
                None if bytes.is_empty() => return Ok(None),
                None => break,
            }
            let length = bytes.len() - checked + usize::from(is_complete);
            self.bytes_read = self.bytes_read.saturating_add(length);
            self.check(&bytes, checked)?;
        }
        self.lines_read += 1;
        let text = decode(&bytes);
        // Concatenated files have byte order marks and Ctrl-Z in the middle too.
        let marks = ['\u{feff}', CTRL_Z.into()];
        let is_marked = !self.is_log && marks.iter().any(|&mark| text.contains(mark));
        let text = if is_marked { text.replace(marks, "") } else { text.into_owned() };
        Ok(Some(Line { number: self.lines_read, text }))
    }

    /// Refuses binary data and oversized input. The first `checked` bytes are known to be text.
    fn check(&self, line: &[u8], checked: usize) -> Result<()> {
        let name = &self.name;
        let is_binary = |&byte: &u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != CTRL_Z;
        if !self.is_log && line[checked..].iter().any(is_binary) {
            let is_archive = line.starts_with(b"PK\x03") || line.starts_with(b"\xD0\xCF\x11");
            return Err(match is_archive {
                true => Error::input(format!("{name} is a workbook or an archive, not text"))
                    .fix("save the sheet as CSV, or unpack the archive"),
                false => Error::input(format!("{name} is not a text file"))
                    .fix("save it as plain text or CSV in UTF-8, or unpack it if it is compressed"),
            });
        }
        if line.len() as u64 > LONGEST_LINE {
            let (number, most) = (self.lines_read + 1, size_text(LONGEST_LINE));
            return Err(unreadable(name, format!("line {number} is longer than {most}")));
        }
        if !self.is_log && self.bytes_read > LARGEST_FILE { Err(too_large(name)) } else { Ok(()) }
    }
}

/// Excel and Word still save in Windows-1252, which has no byte order mark. The hint `fr` makes the
/// detector expect that encoding wherever the bytes are not UTF-8.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"fr"), Utf8Detection::Allow).decode_without_bom_handling(bytes).0
}

fn unreadable(name: impl Display, cause: impl Display) -> Error {
    Error::input(format!("cannot read {name}: {cause}")).fix("save it as plain text or CSV")
}

fn too_large(name: &str) -> Error {
    Error::input(format!("{name} is larger than {}", size_text(LARGEST_FILE as u64)))
        .fix("split it into smaller files")
}
