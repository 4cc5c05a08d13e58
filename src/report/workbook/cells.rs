//! Writes the cells of a workbook's tables, and makes their columns wide enough.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use crate::files::sheet::{Cell, Sheet};
use crate::report::svg;

pub const MAX_CHARACTERS: usize = 32_000;
/// The widest column, in pixels.
pub const WIDEST_COLUMN: u32 = 1780;
/// Whole numbers from this size up are written as text, since a spreadsheet keeps 15 digits.
const EXACT_BELOW: u128 = 10_u128.pow(15);

/// About the width of `text` in a spreadsheet's usual font.
pub fn pixels(text: &str) -> u32 {
    (1.1 * svg::width(text)) as u32
}

/// The width in pixels that shows all of `cells`.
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
        Cell::Small(number) => sheet.write_number(row, column, *number),
        Cell::Text(text) => {
            let end = text.char_indices().nth(MAX_CHARACTERS).map_or(text.len(), |(at, _)| at);
            sheet.write_string(row, column, &text[..end])
        }
    }
    .map(drop)
}

/// Names a table's sheet, and makes its columns wide enough for the rows of `sample`.
pub fn write_header(
    sheet: &mut Worksheet,
    name: &str,
    columns: &[String],
    sample: &[Vec<Cell>],
) -> Result<(), XlsxError> {
    sheet.set_name(name)?.set_freeze_panes(1, 0)?;
    for (at, column) in columns.iter().enumerate() {
        let cells = sample.iter().filter_map(|row| row.get(at));
        // The header shares its cell with the filter's button.
        let width = column_width(cells.clone()).max(pixels(column) + 36);
        let mut format = Format::new().set_bold();
        if cells.clone().any(|cell| cell.number().is_some()) {
            format = format.set_align(FormatAlign::Right).set_indent(2);
        }
        sheet.set_column_width_pixels(at as u16, width)?;
        sheet.write_string_with_format(0, at as u16, column, &format)?;
    }
    Ok(())
}

/// The widest column of agents' names, in pixels. That column is frozen, so it must leave room for
/// the others.
const WIDEST_NAMES: u32 = 380;

/// Writes the leaderboard's sheet, formatted for a teacher to read and mark from.
pub fn draw_leaderboard(sheet: &mut Worksheet, name: &str, table: &Sheet) -> Result<(), XlsxError> {
    write_header(sheet, name, &table.columns, &[])?;
    let last_row = table.rows.len() as u32;
    for (at, column) in table.columns.iter().enumerate() {
        let cells = || table.rows.iter().map(|cells| &cells[at]);
        let texts = column_width(cells().filter(|cell| matches!(cell, Cell::Text(_))));
        let texts = if column == "agent" { texts.min(WIDEST_NAMES) } else { texts };
        sheet.set_column_width_pixels(at as u16, texts.max(pixels(column) + 36))?;
        (1..).zip(cells()).try_for_each(|(row, cell)| write_cell(sheet, row, at as u16, cell))?;
        if cells().all(|cell| cell.number().is_none()) {
            continue;
        }
        // The indent leaves room for the filter's button.
        let right = Format::new().set_align(FormatAlign::Right);
        sheet.set_cell_format(0, at as u16, &right.clone().set_indent(2).set_bold())?;
        let is_share = column == "score" || column.starts_with("vs ");
        // `_0` pads by a digit's width, since LibreOffice drops the indent of some cells.
        let format = right.set_num_format(if is_share { "0.000_0_0" } else { "0_0_0" });
        sheet.set_range_format(1, at as u16, last_row, at as u16, &format)?;
    }
    sheet.set_freeze_panes(1, 2)?.set_landscape().set_repeat_rows(0, 0)?;
    sheet.autofilter(0, 0, last_row, table.columns.len() as u16 - 1).map(drop)
}
