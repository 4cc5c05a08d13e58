//! Writes a cell of a workbook, and says how much room it needs.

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

/// Text is always stored as text, so no name can become a formula.
pub fn write_cell(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: &Cell,
) -> Result<(), XlsxError> {
    match cell {
        Cell::Empty => return Ok(()),
        Cell::Whole(count) if count.unsigned_abs() >= EXACT_BELOW => {
            sheet.write_string(row, column, count.to_string())
        }
        Cell::Whole(count) => sheet.write_number(row, column, *count as f64),
        // Six decimals, as in the CSV files.
        Cell::Number(number) => sheet.write_number(row, column, (number * 1e6).round() / 1e6),
        Cell::Text(text) => {
            let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(at, _)| at);
            sheet.write_string(row, column, &text[..end])
        }
    }
    .map(drop)
}
