//! The leaderboard's sheet, laid out to be read and marked from.

use rust_xlsxwriter::{Format, FormatAlign, Worksheet, XlsxError};

use super::cells::{column_width, pixels, write_cell};
use super::write_header;
use crate::sheet::{Cell, Sheet};

/// In pixels. The names stay in view, so they must leave room for the rest.
const WIDEST_NAMES: u32 = 380;

pub fn draw(sheet: &mut Worksheet, name: &str, table: &Sheet) -> Result<(), XlsxError> {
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
        // `_0` is a digit's width of space. LibreOffice drops the indent of some cells in a row.
        let format = right.set_num_format(if is_share { "0.000_0_0" } else { "0_0_0" });
        sheet.set_range_format(1, at as u16, last_row, at as u16, &format)?;
    }
    sheet.set_freeze_panes(1, 2)?.set_landscape().set_repeat_rows(0, 0)?;
    sheet.autofilter(0, 0, last_row, table.columns.len() as u16 - 1).map(drop)
}
