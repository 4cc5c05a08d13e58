//! Writes a cell of a workbook, and says how much room it needs.

use std::borrow::Cow;

use rust_xlsxwriter::{Worksheet, XlsxError};

use crate::report::svg;
use crate::sheet::Cell;

pub const MOST_CHARACTERS: usize = 32_000;
/// In pixels.
pub const WIDEST_COLUMN: u32 = 1780;
/// A spreadsheet keeps 15 digits.
const EXACT_BELOW: u128 = 10_u128.pow(15);

/// About the width of `text` in a spreadsheet's usual font.
pub fn pixels(text: &str) -> u32 {
    (1.1 * svg::width(text)) as u32
}

/// In pixels, to show all of `cells`.
pub fn column_width<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> u32 {
    let width = |cell: &Cell| pixels(&cell.text());
    (cells.into_iter().map(width).fold(40, u32::max) + 12).min(WIDEST_COLUMN)
}

/// What a sheet holds of a cell.
pub enum Stored<'a> {
    Nothing,
    Number(f64),
    Text(Cow<'a, str>),
}

/// Text is always stored as text, so no name can become a formula.
pub fn stored(cell: &Cell) -> Stored<'_> {
    match cell {
        Cell::Empty => Stored::Nothing,
        Cell::Whole(count) if count.unsigned_abs() >= EXACT_BELOW => {
            Stored::Text(count.to_string().into())
        }
        Cell::Whole(count) => Stored::Number(*count as f64),
        // Six decimals, as in the CSV files.
        Cell::Number(number) => Stored::Number((number * 1e6).round() / 1e6),
        Cell::Text(text) => {
            let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(at, _)| at);
            Stored::Text(text[..end].into())
        }
    }
}

pub fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &Cell,
) -> Result<(), XlsxError> {
    match stored(cell) {
        Stored::Nothing => Ok(()),
        Stored::Number(number) => sheet.write_number(row, column, number).map(drop),
        Stored::Text(text) => sheet.write_string(row, column, text).map(drop),
    }
}
