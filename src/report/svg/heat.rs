//! A grid of coloured cells, with a key.

use super::canvas::{Anchor, Canvas, ChartArea, MARGIN};
use super::text::{LINE, widest, wrap};
use crate::base::text::DecimalPlaces;
use crate::report::chart::{HeatMap, Numbers};
use crate::report::palette::{ramp, shade};

/// The largest share of the picture's width that the rows' labels may take.
const LABEL_SHARE: f64 = 0.33;
/// With more columns than this, the cells show only colours and no numbers.
const MAX_NUMBERED: usize = 24;
/// A column heading wider than this, in pixels, is wrapped.
const WIDEST_HEADING: f64 = 90.0;
const KEY_STEPS: u32 = 40;
const KEY_WIDTH: f64 = 240.0;

pub fn draw(map: &HeatMap, room: ChartArea) -> Canvas {
    let labels: Vec<Vec<String>> =
        map.rows.iter().map(|row| wrap(row, LABEL_SHARE * room.width)).collect();
    let (label_width, columns) = (widest(&labels.concat()) + 8.0, map.columns.len());
    let numbered = columns <= MAX_NUMBERED;
    let fitting = ((room.width - 2.0 * MARGIN - label_width) / columns as f64).floor();
    let headings: Vec<_> = map.columns.iter().map(|name| wrap(name, WIDEST_HEADING)).collect();
    let heading_width = widest(&headings.concat()) + 6.0;
    // Numbered headings may be thinned out, since the reader can infer them. Names may not.
    let has_names = map.columns.iter().any(|name| name.chars().any(char::is_alphabetic));
    let least = if numbered || has_names { heading_width.ceil().max(34.0) } else { 8.0 };
    let cell = fitting.min(64.0).max(least);
    let used = label_width + cell * columns as f64;
    let mut canvas = Canvas::new(room.width.max(used + 2.0 * MARGIN), room.title);
    let left = ((canvas.width - used) / 2.0 + label_width).round();
    let middle = |column: usize| left + cell * (column as f64 + 0.5);

    let more_lines = headings.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(1);
    let (every, extra) = ((heading_width / cell).ceil() as usize, LINE * more_lines as f64);
    for (column, lines) in headings.iter().enumerate().step_by(every) {
        canvas.block((middle(column), canvas.bottom + 6.0 + extra / 2.0), Anchor::Middle, lines);
    }
    canvas.bottom += 18.0 + extra;
    let (colour, weights) = (map.colours(), DecimalPlaces::rounded(map.values()));
    let default_height = cell.min(40.0) + room.stretch / labels.len() as f64;
    for (label, shares) in labels.iter().zip(&map.cells) {
        let height = default_height.max(LINE * label.len() as f64 + 4.0);
        let y = canvas.bottom + height / 2.0;
        canvas.block((left - 8.0, y), Anchor::End, label);
        for (column, share) in shares.iter().enumerate() {
            let Some(share) = share else { continue };
            let corner = (left + cell * column as f64, canvas.bottom);
            canvas.rect(corner, cell - 1.0, height - 1.0, colour(*share));
            if numbered {
                let places = if cell < 42.0 { 2 } else { 3 };
                let text = match map.numbers {
                    Numbers::Weights => weights.write(*share),
                    _ => format!("{share:.places$}"),
                };
                canvas.text_on((middle(column), y), colour(*share), &text);
            }
        }
        canvas.bottom += height;
    }
    draw_key(&mut canvas, map);
    canvas
}

fn draw_key(canvas: &mut Canvas, map: &HeatMap) {
    let width = KEY_WIDTH.min(0.6 * canvas.width);
    let (left, y) = ((canvas.width - width) / 2.0, canvas.bottom + 16.0);
    let step = width / f64::from(KEY_STEPS);
    let colours = ramp(map.is_diverging());
    for at in (0..KEY_STEPS).map(f64::from) {
        let colour = shade(colours, at / f64::from(KEY_STEPS - 1));
        canvas.rect((left + step * at, y), step + 0.5, 12.0, colour);
    }
    let (low, high) = map.range();
    let marks = [low, low.midpoint(high), high];
    for (place, value) in [0.0, 0.5, 1.0].into_iter().zip(marks) {
        let text = DecimalPlaces::rounded(marks).write(value);
        canvas.text((left + width * place, y + 23.0), Anchor::Middle, &text);
    }
    canvas.bottom = y + 34.0;
    canvas.caption(MARGIN, canvas.width - MARGIN, &map.key);
}
