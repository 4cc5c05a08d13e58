//! Bar charts of categories. The bars are horizontal, so that a long name can be read beside its
//! bar.

use super::canvas::{AXIS, Anchor, Canvas, ChartArea, GRID, INK, MARGIN, draw_legend};
use super::scale::{AxisScale, Span};
use super::text::{LINE, figure, widest, width, wrap};
use crate::base::text::DecimalPlaces;
use crate::report::chart::{Plot, Point, X};
use crate::report::palette::{Style, share_colour, tint};

/// The largest share of the picture's width that the labels may take.
const LABEL_SHARE: f64 = 0.36;
const BAR: f64 = 16.0;

/// The layout of a bar chart's category labels and value axis, after they are drawn.
struct Frame<'a> {
    scale: AxisScale,
    right: f64,
    top: f64,
    bottom: f64,
    /// Each category, with the y coordinate of its row's centre.
    rows: Vec<(&'a X, f64)>,
}

impl<'a> Frame<'a> {
    /// The axis covers `values`; a row holds `bars` bars; `spare` pixels stay free on the right.
    fn draw(
        canvas: &mut Canvas,
        plot: &'a Plot,
        room: ChartArea,
        values: &[f64],
        bars: usize,
        spare: f64,
    ) -> Self {
        let (xs, label_room) = (plot.xs(), LABEL_SHARE * room.width);
        let labels: Vec<Vec<String>> = xs.iter().map(|x| wrap(&x.label(), label_room)).collect();
        let heading = wrap(&plot.x_label, label_room / 1.15);
        let left = MARGIN + widest(&labels.concat()).max(1.15 * widest(&heading)) + 10.0;
        let left = left.max(48.0);
        let right = canvas.widen_for_axis(left, spare);
        let span = Span { from: left, to: right, vertical: false };
        let scale = AxisScale::new(values, plot.log_y, span);
        let gap = (10.0 + room.stretch / xs.len() as f64).max(3.0);

        let height = LINE * heading.len() as f64;
        canvas.group(r#"font-weight="bold""#, |canvas| {
            canvas.block((left - 10.0, canvas.bottom + height / 2.0), Anchor::End, &heading);
        });
        canvas.bottom += height;
        let (top, mut rows) = (canvas.bottom, Vec::new());
        for (x, label) in xs.into_iter().zip(&labels) {
            let height = (BAR * bars as f64).max(LINE * label.len() as f64) + gap;
            let middle = canvas.bottom + height / 2.0;
            canvas.block((left - 10.0, middle), Anchor::End, label);
            rows.push((x, middle));
            canvas.bottom += height;
        }
        let bottom = canvas.bottom;
        for (value, text) in &scale.ticks {
            let x = scale.place(*value);
            canvas.rule((x, top), (x, bottom), if *value == 0.0 { AXIS } else { GRID });
            canvas.text((x, bottom + 13.0), Anchor::Middle, text);
        }
        canvas.rule((left, bottom), (right, bottom), AXIS);
        canvas.bottom += 27.0;
        // Centre the caption under the axis, as wide as the picture allows.
        let reach = canvas.width - MARGIN - right;
        canvas.caption((left - reach).max(MARGIN), right + reach, &plot.y_label);
        Self { scale, right, top, bottom, rows }
    }
}

pub fn grouped(plot: &Plot, room: ChartArea) -> Canvas {
    let mut canvas = Canvas::new(room.width, room.title);
    let mut values = [plot.values(), vec![0.0]].concat();
    // Extend the axis, so that an unbounded interval has room to run to the edge.
    let beyond = |end: f64| 1.25 * end + end.signum();
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    let (low, high) = (finite().fold(-0.0, f64::min), finite().fold(0.0, f64::max));
    let reach = [(f64::NEG_INFINITY, beyond(low)), (f64::INFINITY, beyond(high))];
    let reach = reach.map(|(end, room)| values.contains(&end).then_some(room));
    values.extend(reach.into_iter().flatten());

    let has_markers = plot.series.len() > 1;
    let indent = if has_markers { 28.0 } else { 12.0 };
    let places = DecimalPlaces::rounded(plot.points().map(|point| point.y));
    let readings: Vec<String> = plot.points().map(|point| reading(point, places)).collect();
    let spare = (indent + widest(&readings)).max(32.0);
    let Frame { scale, right, top, bottom, rows } =
        Frame::draw(&mut canvas, plot, room, &values, plot.series.len(), spare);
    for (x, middle) in rows {
        for (at, series) in plot.series.iter().enumerate() {
            let Some(point) = series.at(x) else { continue };
            let y = middle + BAR * (at as f64 - (plot.series.len() as f64 - 1.0) / 2.0);
            draw_bar(&mut canvas, point, y, Style::of(at), &scale);
            if has_markers {
                canvas.marker((right + 17.0, y), Style::of(at));
            }
            canvas.text((right + spare, y), Anchor::End, &reading(point, places));
        }
    }
    if let Some(x) = plot.reference.map(|value| scale.place(value)) {
        canvas.dashed_rule((x, top), (x, bottom));
    }
    draw_legend(&mut canvas, plot, |canvas, (x, y), series| {
        canvas.rect((x - 15.0, y - 6.0), 16.0, 12.0, tint(Style::of(series).colour));
        canvas.marker((x + 10.0, y), Style::of(series));
    });
    canvas
}

fn draw_bar(canvas: &mut Canvas, point: &Point, y: f64, style: Style, scale: &AxisScale) {
    let (zero, end) = (scale.place(0.0), scale.place(point.y));
    if scale.shows(point.y) && scale.shows(0.0) {
        canvas.rect((zero.min(end), y - 6.5), (end - zero).abs(), 13.0, tint(style.colour));
    } else if scale.shows(point.y) {
        canvas.rule((zero, y), (end, y), GRID);
        canvas.marker((end, y), style);
    }
    if let Some((low, high)) = point.interval.filter(|ends| ends.0 <= ends.1) {
        let ends = [low, high].map(|end| ((scale.place(end), y), scale.shows(end)));
        canvas.error_bar(ends, false, INK);
    }
}

/// The text beside a bar: its value, or else the finite end of its interval.
fn reading(point: &Point, places: DecimalPlaces) -> String {
    match point.interval {
        _ if point.y.is_finite() => places.write(point.y),
        Some((low, _)) if low.is_finite() => format!("at least {}", figure(low)),
        Some((_, high)) if high.is_finite() => format!("at most {}", figure(high)),
        _ => "no estimate".to_owned(),
    }
}

pub fn stacked(plot: &Plot, room: ChartArea) -> Canvas {
    let mut canvas = Canvas::new(room.width, room.title);
    let Frame { scale, rows, .. } = Frame::draw(&mut canvas, plot, room, &[0.0, 0.5, 1.0], 1, 12.0);
    // A share under 1% has no room for its number, so it does not affect the decimals.
    let places = DecimalPlaces::rounded(plot.values().into_iter().filter(|share| *share >= 0.01));
    for (x, y) in rows {
        let mut sum = 0.0;
        for (at, series) in plot.series.iter().enumerate() {
            let Some(point) = series.at(x).filter(|point| point.y > 0.0) else { continue };
            let (from, to) = (scale.place(sum), scale.place(sum + point.y));
            sum += point.y;
            canvas.rect((from, y - 9.0), to - from, 18.0, share_colour(at));
            let text = places.write(point.y);
            if width(&text) + 4.0 < to - from {
                canvas.text_on(((from + to) / 2.0, y), share_colour(at), &text);
            }
        }
    }
    draw_legend(&mut canvas, plot, |canvas, (x, y), series| {
        canvas.rect((x - 5.0, y - 6.0), 20.0, 12.0, share_colour(series));
    });
    canvas
}
