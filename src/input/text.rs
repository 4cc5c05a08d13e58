//! A file as text, whatever its encoding and line breaks.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::units::size_text;

const MOST_BYTES: u64 = 256 << 20;

/// Bytes 0x80 to 0x9F in Windows-1252; the others are as in Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// The text of a file, or of standard input for `-`, with `\n` for every line break.
pub fn read_text(path: &Path) -> Result<String> {
    let name = name_of(path);
    if path != "-" && path.is_dir() {
        return Err(Error::input(format!("{name} is a folder")).fix("name a file in it"));
    }
    let bytes = read_bytes(path).map_err(|error| {
        Error::input(format!("cannot read {name}: {error}")).fix("check the file's name and folder")
    })?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(Error::input(format!("{name} is larger than {}", size_text(MOST_BYTES)))
            .fix("split it into smaller files"));
    }
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(Error::input(format!("{name} is a workbook or an archive, not text"))
            .fix("save the sheet as CSV, or unpack the archive"));
    }
    let is_binary = |byte: u8| byte < b' ' && !byte.is_ascii_whitespace();
    let text = decode(bytes).filter(|text| !text.bytes().any(is_binary)).ok_or_else(|| {
        Error::input(format!("{name} is not a text file"))
            .fix("save it as plain text or CSV, or unpack it if it is compressed")
    })?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    })
}

/// What messages call the file.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub type Utf16Unit = fn([u8; 2]) -> u16;

/// How to read a file that starts with these bytes, if it is in UTF-16.
pub fn utf16_unit(start: &[u8]) -> Option<Utf16Unit> {
    match start {
        // UTF-16 without a byte order mark shows in the zero half of its first letter.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(u16::from_be_bytes),
        _ => None,
    }
}

pub fn utf8_or_western(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| western(bytes).into(), Cow::from)
}

fn decode(mut bytes: Vec<u8>) -> Option<String> {
    let Some(unit) = utf16_unit(&bytes) else {
        // DOS ends a file with Ctrl-Z.
        bytes.pop_if(|byte| *byte == 0x1A);
        return Some(String::from_utf8(bytes).unwrap_or_else(|not| western(not.as_bytes())));
    };
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect::<Result<_, _>>().ok()
}

fn western(bytes: &[u8]) -> String {
    let special = |byte: u8| WINDOWS_1252.chars().nth(byte.checked_sub(0x80)?.into());
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect()
}
