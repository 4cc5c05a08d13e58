//! The names of the series, in columns below the plot.

use super::canvas::{Anchor, At, Canvas, MARGIN};
use super::text::{LINE, widest, wrap};
use crate::report::chart::Plot;

const SAMPLE: f64 = 38.0;
const GAP: f64 = 18.0;

/// `sample` draws a series' look around a point, 15 pixels to either side at most.
pub fn draw(canvas: &mut Canvas, plot: &Plot, sample: impl Fn(&mut Canvas, At, usize)) {
    if matches!(&plot.series[..], [only] if only.name.is_empty() || only.name == plot.y_label) {
        return;
    }
    let room = canvas.width - 2.0 * MARGIN;
    // Two columns or more, unless the picture is too narrow for that.
    let name_room = (room / 2.0).max(room.min(260.0)) - SAMPLE - GAP;
    let names: Vec<Vec<String>> =
        plot.series.iter().map(|series| wrap(&series.name, name_room)).collect();
    let column = SAMPLE + widest(names.iter().flatten()) + GAP;
    let columns = ((room / column) as usize).min(names.len()).max(1);
    let left = (canvas.width - column * columns as f64 + GAP) / 2.0;
    canvas.bottom += 10.0;
    for (row, names) in names.chunks(columns).enumerate() {
        let height = 5.0 + LINE * names.iter().map(Vec::len).fold(1, usize::max) as f64;
        for (at, name) in names.iter().enumerate() {
            let (x, y) = (left + column * at as f64, canvas.bottom + height / 2.0);
            sample(canvas, (x + 15.0, y), row * columns + at);
            canvas.block((x + SAMPLE, y), Anchor::Start, name);
        }
        canvas.bottom += height;
    }
}
