//! The leaderboard's sheet, laid out to be read and marked from.

use rust_xlsxwriter::{Format, Worksheet, XlsxError};

use super::cells::{column_width, pixels, write_cell};
use super::write_header;
use crate::sheet::{Cell, Sheet};

/// In pixels. The names stay in view, so they must leave room for the rest.
const WIDEST_NAMES: u32 = 380;

pub fn draw(sheet: &mut Worksheet, name: &str, table: &Sheet) -> Result<(), XlsxError> {
    write_header(sheet, name, &table.columns, &[])?;
    for (at, column) in table.columns.iter().enumerate() {
        let cells = || table.rows.iter().map(|cells| &cells[at]);
        let texts = column_width(cells().filter(|cell| matches!(cell, Cell::Text(_))));
        let texts = if column == "agent" { texts.min(WIDEST_NAMES) } else { texts };
        sheet.set_column_width_pixels(at as u16, texts.max(pixels(column) + 36))?;
        let is_rating = column.starts_with("elo");
        let decimals = Format::new().set_num_format(if is_rating { "0" } else { "0.000" });
        for (row, cell) in (1..).zip(cells()) {
            write_cell(sheet, row, at as u16, cell)?;
            if let Cell::Number(_) = cell {
                sheet.set_cell_format(row, at as u16, &decimals)?;
            }
        }
    }
    sheet.set_freeze_panes(1, 2)?.set_landscape().set_repeat_rows(0, 0)?;
    sheet.autofilter(0, 0, table.rows.len() as u32, table.columns.len() as u16 - 1).map(drop)
}
