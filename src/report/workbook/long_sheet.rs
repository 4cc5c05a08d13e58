//! The rows of a long table, written straight into the saved workbook.
//!
//! The library takes many times longer over a game's row than the game took to play. So it writes
//! a table's first rows, and the others are put in after those.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;

use rust_xlsxwriter::utility::cell_range;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::cells::{Stored, stored};
use crate::error::{Error, Result};
use crate::sheet::Cell;

const BUFFER_BYTES: usize = 128 << 10;

/// Writes the next row, if there is one.
pub type NextRow<'a> = Box<dyn FnMut(&mut RowXml) -> Result<bool> + 'a>;

pub struct LongSheet<'a> {
    /// Among the sheets, from 1.
    pub number: usize,
    /// Those that the library wrote, with the header.
    pub rows_written: u32,
    /// The row and the column of the last cell, from 0.
    pub corner: (u32, u16),
    pub next_row: NextRow<'a>,
}

/// Cells as a sheet holds them. Each lies to the right of the last, and so needs no address.
#[derive(Default)]
pub struct RowXml(Vec<u8>);

impl RowXml {
    pub fn cell(&mut self, cell: &Cell) {
        match stored(cell) {
            Stored::Nothing => self.0.extend(b"<c/>"),
            Stored::Number(number) => self.number(&number.to_string()),
            Stored::Text(text) => self.text(&text),
        }
    }

    /// Like [`cell`](Self::cell), and quicker.
    pub fn count(&mut self, count: u64) {
        match u32::try_from(count) {
            Ok(count) => self.number(itoa::Buffer::new().format(count)),
            Err(_) => self.cell(&count.into()),
        }
    }

    /// Text that `write` appends, which must be plain ASCII with no space at an end.
    pub fn plain(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.0.extend(b"<c t=\"inlineStr\"><is><t>");
        write(&mut self.0);
        self.0.extend(b"</t></is></c>");
    }

    pub fn append(&mut self, cells: &Self) {
        self.0.extend(&cells.0);
    }

    fn number(&mut self, digits: &str) {
        self.0.extend(b"<c><v>");
        self.0.extend(digits.as_bytes());
        self.0.extend(b"</v></c>");
    }

    fn text(&mut self, text: &str) {
        let space = if text.trim() == text { "" } else { " xml:space=\"preserve\"" };
        let mut xml = format!("<c t=\"inlineStr\"><is><t{space}>");
        for (at, letter) in text.char_indices() {
            match letter {
                '&' => xml += "&amp;",
                '<' => xml += "&lt;",
                '>' => xml += "&gt;",
                '\t' | '\n' => xml.push(letter),
                // XML cannot hold these, so a sheet spells them out, and any text that looks so.
                ..' ' | '\u{fffe}' | '\u{ffff}' => xml += &format!("_x{:04X}_", letter as u32),
                '_' if text[at..].starts_with("_x") => xml += "_x005F_",
                _ => xml.push(letter),
            }
        }
        self.0.extend((xml + "</t></is></c>").as_bytes());
    }
}

/// Copies the `saved` workbook to `draft`, with the rest of the rows of its `long` sheets.
pub fn complete(
    saved: Vec<u8>,
    mut long: Vec<LongSheet>,
    draft: &mut File,
    path: &Path,
) -> Result<()> {
    let failure = |error| Error::writing(path, io::Error::from(error));
    let mut saved = ZipArchive::new(Cursor::new(saved)).map_err(failure)?;
    let fault = OnceCell::new();
    let check = || fault.get().map_or(Ok(()), |error| Err(Error::writing(path, error)));
    let mut zip = ZipWriter::new(Draft { file: draft, fault: &fault });
    let names = long.iter().map(|sheet| format!("xl/worksheets/sheet{}.xml", sheet.number));
    let names: Vec<String> = names.collect();
    let places: Vec<_> = names.iter().map(|name| saved.index_for_name(name)).collect();
    for place in 0..saved.len() {
        let Some(at) = places.iter().position(|&other| other == Some(place)) else {
            zip.raw_copy_file(saved.by_index_raw(place).map_err(failure)?).map_err(failure)?;
            continue;
        };
        let mut xml = String::new();
        let read = saved.by_index(place).map_err(failure)?.read_to_string(&mut xml);
        read.map_err(|error| Error::writing(path, error))?;
        let quickest = SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(&names[at], quickest).map_err(failure)?;
        long[at].write(&xml, &mut |bytes| {
            zip.write_all(bytes).map_err(|error| Error::writing(path, error)).and(check())
        })?;
    }
    zip.finish().map_err(failure).and(check())
}

/// Keeps a failure to write from the library, which would print it as well as return it.
struct Draft<'a> {
    file: &'a mut File,
    fault: &'a OnceCell<io::Error>,
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).or_else(|error| {
            self.fault.get_or_init(|| error);
            // The library insists that what it has written moves it on.
            self.file.seek_relative(bytes.len() as i64).map(|()| bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Draft<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl LongSheet<'_> {
    /// `xml` is the sheet as the library wrote it.
    fn write(&mut self, xml: &str, out: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (before, after) = xml.split_at(xml.rfind("</sheetData>").expect("it has rows"));
        let (last, right) = self.corner;
        let extent = |last| format!("<dimension ref=\"{}\"", cell_range(0, 0, last, right));
        out(before.replacen(&extent(self.rows_written - 1), &extent(last), 1).as_bytes())?;
        let mut rows = RowXml::default();
        for number in self.rows_written + 1.. {
            let start = rows.0.len();
            rows.0.extend(b"<row r=\"");
            rows.0.extend(itoa::Buffer::new().format(number).as_bytes());
            rows.0.extend(b"\">");
            if !(self.next_row)(&mut rows)? {
                rows.0.truncate(start);
                break;
            }
            rows.0.extend(b"</row>");
            if rows.0.len() >= BUFFER_BYTES {
                out(&rows.0)?;
                rows.0.clear();
            }
        }
        out(&rows.0).and_then(|()| out(after.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let mut xml = RowXml::default();
        xml.cell(&" <a> & \u{1}_x0041_ é".into());
        let text = "<t xml:space=\"preserve\"> &lt;a&gt; &amp; _x0001__x005F_x0041_ é</t>";
        assert!(String::from_utf8(xml.0).unwrap().contains(text));
    }
}
