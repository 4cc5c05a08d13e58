//! Lines with markers, over a numeric x.

use super::canvas::{
    AXIS, Anchor, Canvas, CanvasPoint, ChartArea, GRID, MARGIN, WIDTH, draw_legend,
};
use super::scale::{AxisScale, Span};
use super::text::{LINE, widest, wrap};
use crate::base::sort::SharedSort;
use crate::report::chart::{Plot, Point, Series};
use crate::report::palette::Style;

/// The height of the plot area, in a picture of the default width.
const HEIGHT: f64 = 320.0;
const LEAST_HEIGHT: f64 = 70.0;
/// A series with more points than this marks only some, since the markers would hide the line.
const MAX_MARKERS: usize = 45;

pub fn draw(plot: &Plot, room: ChartArea) -> Canvas {
    let mut canvas = Canvas::new(room.width, room.title);
    let height = ((HEIGHT * room.width / WIDTH).max(HEIGHT / 2.0) + room.stretch).max(LEAST_HEIGHT);
    let (top, bottom) = (canvas.bottom, canvas.bottom + height);
    let vertical = Span { from: bottom, to: top, vertical: true };
    let mut values = plot.values();
    // Include zero if that costs at most half of the height, or if the values give no scale.
    let (low, high) = (
        values.iter().copied().fold(f64::MAX, f64::min),
        values.iter().copied().fold(f64::MIN, f64::max),
    );
    values.extend((low > 0.0 && (low < high / 2.0 || low == high)).then_some(0.0));
    let ys = AxisScale::new(&values, plot.log_y, vertical);
    let label = wrap(&plot.y_label, height);
    let label_width = LINE * label.len() as f64;
    let left = MARGIN + label_width + widest(ys.ticks.iter().map(|(_, text)| text)) + 18.0;
    let numbers: Vec<f64> = plot.points().filter_map(|point| point.x.number()).collect();
    // Iterate: the ticks depend on the axis length, which depends on the last tick's label.
    let mut spare = 0.0;
    let (right, xs) = loop {
        let right = canvas.widen_for_axis(left, spare);
        match AxisScale::new(&numbers, plot.log_x, Span { from: left, to: right, vertical: false })
        {
            xs if xs.overhang() <= spare => break (right, xs),
            xs => spare = xs.overhang(),
        }
    };

    canvas.group(r#"transform="rotate(-90)""#, |canvas| {
        canvas.block((-(top + bottom) / 2.0, MARGIN + label_width / 2.0), Anchor::Middle, &label);
    });
    for (value, text) in &ys.ticks {
        let y = ys.place(*value);
        canvas.rule((left, y), (right, y), if *value == 0.0 { AXIS } else { GRID });
        canvas.text((left - 9.0, y), Anchor::End, text);
    }
    for (value, text) in &xs.ticks {
        let x = xs.place(*value);
        canvas.rule((x, top), (x, bottom), GRID);
        canvas.text((x, bottom + 16.0), Anchor::Middle, text);
    }
    canvas.rule((left, top), (left, bottom), AXIS);
    canvas.rule((left, bottom), (right, bottom), AXIS);
    if let Some(y) = plot.reference.map(|value| ys.place(value)) {
        canvas.dashed_rule((left, y), (right, y));
    }
    // Draw all intervals first, so that none covers another series' line.
    for (at, series) in plot.series.iter().enumerate() {
        draw_intervals(&mut canvas, series, Style::of(at).colour, plot.bands, &xs, &ys);
    }
    for (at, series) in plot.series.iter().enumerate() {
        draw_series(&mut canvas, series, Style::of(at), &xs, &ys);
    }
    canvas.bottom = bottom + 30.0;
    canvas.caption(left, right, &plot.x_label);
    draw_legend(&mut canvas, plot, |canvas, (x, y), series| {
        canvas.line(&[(x - 15.0, y), (x + 15.0, y)], Style::of(series));
        canvas.marker((x, y), Style::of(series));
    });
    canvas
}

/// The points that the horizontal axis can show, from the left, each with its pixel.
fn placed<'a>(series: &'a Series, xs: &AxisScale) -> Vec<(f64, &'a Point)> {
    let place =
        |point: &'a Point| Some((xs.place(point.x.number().filter(|x| xs.shows(*x))?), point));
    let mut points: Vec<_> = series.points.iter().filter_map(place).collect();
    points.shared_sort_by(|a, b| a.0.total_cmp(&b.0));
    points
}

/// Draws a series' intervals. A band breaks where one is missing; an isolated one is a bar.
fn draw_intervals(
    canvas: &mut Canvas,
    series: &Series,
    colour: u32,
    as_band: bool,
    xs: &AxisScale,
    ys: &AxisScale,
) {
    let ends = |point: &Point| point.interval.filter(|ends| ends.0 <= ends.1);
    for stretch in placed(series, xs).split(|(_, point)| ends(point).is_none()) {
        let intervals = stretch.iter().filter_map(|&(x, point)| Some((x, ends(point)?)));
        if as_band && stretch.len() > 1 {
            let lows = intervals.clone().map(|(x, (low, _))| (x, ys.place(low)));
            let highs = intervals.rev().map(|(x, (_, high))| (x, ys.place(high)));
            canvas.area(&lows.chain(highs).collect::<Vec<_>>(), colour);
        } else {
            for (x, (low, high)) in intervals {
                let ends = [low, high].map(|end| ((x, ys.place(end)), ys.shows(end)));
                canvas.error_bar(ends, true, colour);
            }
        }
    }
}

fn draw_series(canvas: &mut Canvas, series: &Series, style: Style, xs: &AxisScale, ys: &AxisScale) {
    let shown = placed(series, xs).into_iter().filter(|(_, point)| ys.shows(point.y));
    let spots: Vec<CanvasPoint> = shown.map(|(x, point)| (x, ys.place(point.y))).collect();
    if spots.len() > 1 {
        canvas.line(&spots, style);
    }
    // Count from the end, so that the last point always has a marker.
    let every = if spots.len() > MAX_MARKERS { spots.len().div_ceil(15) } else { 1 };
    spots.iter().rev().step_by(every).for_each(|spot| canvas.marker(*spot, style));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::chart::{Chart, X};
    use crate::report::svg::element;

    #[test]
    fn a_band_breaks_at_a_point_with_no_interval() {
        let point = |x: u8| Point {
            x: X::Number(x.into()),
            y: 0.5,
            interval: (!x.is_multiple_of(3)).then_some((0.4, 0.6)),
        };
        let areas = |bands| {
            let series = vec![Series { name: String::new(), points: (1..=7).map(point).collect() }];
            let svg = element(&Chart::Plot(Plot { bands, series, ..Plot::default() }));
            svg.matches("fill-opacity").count()
        };
        assert_eq!([areas(true), areas(false)], [2, 0]);
    }
}
