//! A native spreadsheet chart, beside the cells that it reads, so that the user can edit it.
//!
//! Column A is as wide as the chart and holds it. To its right come the title, the name of the
//! values, a header, and a row for each x. All text reaches the chart by reference to a cell,
//! because a literal that looks like `=Sheet!A1` would be taken for one.

use rust_xlsxwriter::{
    Chart as SheetChart, ChartAxisCrossing, ChartAxisLabelPosition, ChartEmptyCells,
    ChartErrorBars, ChartErrorBarsType, ChartFont, ChartFormat, ChartLegendPosition, ChartLine,
    ChartLineDashType, ChartMarker, ChartMarkerType, ChartRange, ChartSeries, ChartSolidFill,
    ChartType, ConditionalFormat3ColorScale, ConditionalFormatType, Format, FormatAlign, Worksheet,
    XlsxError,
};

use super::cells::{WIDEST_COLUMN, column_width, pixels, write_cell};
use crate::files::sheet::{Cell, row};
use crate::report::chart::{Chart, HeatMap, Plot, Point, X};
use crate::report::palette::{Marker, Style, ink_on, ramp, share_colour, tint};

const PLOT_WIDTH: u32 = 720;
const HEADER: u32 = 2;
/// Excel's limit on the series in a chart.
const MAX_SERIES: usize = 255;

pub fn draw(sheet: &mut Worksheet, chart: &Chart) -> Result<(), XlsxError> {
    // A printed chart should not be split over pages.
    sheet.set_landscape().set_print_fit_to_pages(1, 1);
    match chart {
        Chart::Plot(plot) if plot.is_numeric() => {
            draw_plot(sheet, plot, ChartType::ScatterStraightWithMarkers)
        }
        Chart::Plot(plot) => draw_plot(sheet, plot, ChartType::Bar),
        Chart::Shares(plot) => draw_plot(sheet, plot, ChartType::BarPercentStacked),
        Chart::Heat(map) => draw_heat(sheet, map),
    }
}

fn draw_plot(sheet: &mut Worksheet, plot: &Plot, kind: ChartType) -> Result<(), XlsxError> {
    let (name, xs) = (sheet.name(), plot.xs());
    let range = |column: u16| {
        ChartRange::new_from_range(&name, HEADER + 1, column, HEADER + xs.len() as u32, column)
    };
    let title = match plot.series.len() {
        ..=MAX_SERIES => plot.title.clone(),
        all => format!(
            "{} (the first {MAX_SERIES} of {all} series, which is all that a spreadsheet draws)",
            plot.title
        ),
    };
    write_cell(sheet, 0, 1, &title.as_str().into())?;
    write_cell(sheet, 1, 1, &plot.y_label.as_str().into())?;
    let labels = xs.iter().map(|x| match x {
        X::Number(number) => Cell::from(*number),
        X::Category(name) => name.as_str().into(),
    });
    write_column(sheet, 1, &plot.x_label, labels.collect())?;

    let (mut chart, mut column) = (SheetChart::new(kind), 2);
    for (at, series) in plot.series.iter().enumerate().take(MAX_SERIES) {
        let cells = |value: &dyn Fn(&Point) -> Option<f64>| {
            xs.iter().map(|x| series.at(x).and_then(value).into()).collect()
        };
        write_column(sheet, column, &series.name, cells(&|point| Some(point.y)))?;
        let drawn = chart.add_series().set_name((name.as_str(), HEADER, column));
        drawn.set_categories(&range(1)).set_values(&range(column));
        paint(drawn, kind, at, series.points.len());
        if series.points.iter().any(|point| point.interval.is_some()) {
            write_column(sheet, column + 1, "minus", cells(&|p| Some(p.y - p.interval?.0)))?;
            write_column(sheet, column + 2, "plus", cells(&|p| Some(p.interval?.1 - p.y)))?;
            let lengths = ChartErrorBarsType::Custom(range(column + 2), range(column + 1));
            let mut bars = ChartErrorBars::new();
            bars.set_type(lengths).set_format(ChartLine::new().set_color(0x222222));
            match kind {
                ChartType::Bar => drawn.set_x_error_bars(&bars),
                _ => drawn.set_y_error_bars(&bars),
            };
            column += 2;
        }
        column += 1;
    }
    if xs.is_empty() {
        return Ok(());
    }
    frame(&mut chart, plot, kind, &name);
    let (width, height) = size(plot, kind);
    chart.set_width(width).set_height(height);
    sheet.set_column_width_pixels(0, width + 20)?.insert_chart(0, 0, &chart).map(drop)
}

fn write_column(
    sheet: &mut Worksheet,
    column: u16,
    header: &str,
    cells: Vec<Cell>,
) -> Result<(), XlsxError> {
    let cells = [row![header], cells].concat();
    sheet.set_column_width_pixels(column, column_width(&cells))?;
    (HEADER..).zip(&cells).try_for_each(|(row, cell)| write_cell(sheet, row, column, cell))
}

fn paint(series: &mut ChartSeries, kind: ChartType, at: usize, points: usize) {
    let Style { colour, marker, dashed } = Style::of(at);
    if kind != ChartType::ScatterStraightWithMarkers {
        let colour = if kind == ChartType::Bar { tint(colour) } else { share_colour(at) };
        series.set_gap(50).set_format(ChartSolidFill::new().set_color(colour));
        return;
    }
    let dash = if dashed { ChartLineDashType::Dash } else { ChartLineDashType::Solid };
    series.set_format(ChartLine::new().set_color(colour).set_width(1.5).set_dash_type(dash));
    let shape = match marker {
        Marker::Circle => ChartMarkerType::Circle,
        Marker::Square => ChartMarkerType::Square,
        Marker::Triangle => ChartMarkerType::Triangle,
        Marker::Diamond => ChartMarkerType::Diamond,
        Marker::Cross => ChartMarkerType::X,
        Marker::Plus => ChartMarkerType::PlusSign,
    };
    let mut look = ChartFormat::new();
    look.set_border(ChartLine::new().set_color(colour));
    look.set_solid_fill(ChartSolidFill::new().set_color(colour));
    let size = if points > 45 { 2 } else { 6 };
    series.set_marker(ChartMarker::new().set_type(shape).set_size(size).set_format(&mut look));
}

/// Sets up the title, the axes and the legend.
fn frame(chart: &mut SheetChart, plot: &Plot, kind: ChartType, sheet: &str) {
    chart.title().set_name((sheet, 0, 1)).set_font(ChartFont::new().set_size(13));
    chart.show_empty_cells_as(ChartEmptyCells::Connected);
    match plot.series.len() {
        1 => chart.legend().set_hidden(),
        _ => chart.legend().set_position(ChartLegendPosition::Bottom),
    };
    // `rust_xlsxwriter`'s x is always the horizontal axis, which in a bar chart has the values.
    let is_scatter = kind == ChartType::ScatterStraightWithMarkers;
    let xs = if is_scatter { chart.x_axis() } else { chart.y_axis() };
    if !plot.x_label.is_empty() {
        xs.set_name((sheet, HEADER, 1));
    }
    // Labels stay at the edge when values are negative.
    xs.set_label_position(ChartAxisLabelPosition::Low);
    if !is_scatter {
        // The first category goes on top, and the values' axis stays at the bottom.
        xs.set_reverse().set_crossing(ChartAxisCrossing::Max);
    } else if plot.log_x {
        xs.set_log_base(10);
    }
    let ys = if is_scatter { chart.y_axis() } else { chart.x_axis() };
    if !plot.y_label.is_empty() {
        ys.set_name((sheet, 1, 1));
    }
    if plot.log_y {
        ys.set_log_base(10);
    } else if let Some((low, high)) = error_bar_range(plot, !is_scatter) {
        ys.set_min(low).set_max(high);
    }
}

/// Round axis limits that hold every error bar, since LibreOffice's automatic limits can clip.
fn error_bar_range(plot: &Plot, with_zero: bool) -> Option<(f64, f64)> {
    plot.points().find_map(|point| point.interval)?;
    let values = plot.extents().into_iter().chain(with_zero.then_some(0.0));
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    let (low, high) = values.filter(|value| value.is_finite()).fold((f64::MAX, f64::MIN), widen);
    let unit = libm::exp10(libm::log10(high - low).floor());
    (low < high).then(|| ((low / unit).floor() * unit, (high / unit).ceil() * unit))
}

/// Width and height in pixels. A spreadsheet does not wrap a chart's labels, so they need room.
fn size(plot: &Plot, kind: ChartType) -> (u32, u32) {
    let (xs, series) = (plot.xs(), plot.series.len() as u32);
    let labels = xs.iter().map(|x| pixels(&x.label())).max().unwrap_or(0);
    let names = plot.series.iter().map(|series| pixels(&series.name)).max().unwrap_or(0);
    let width = (PLOT_WIDTH + labels).max(names + 200).min(WIDEST_COLUMN - 20);
    let height = match kind {
        ChartType::Bar => 180 + xs.len() as u32 * (16 + 12 * series),
        ChartType::BarPercentStacked => 180 + xs.len() as u32 * 28,
        _ => 420,
    };
    (width, height + 20 * series)
}

/// Draws a heat map as cells with a colour scale, since spreadsheets have no such chart.
fn draw_heat(sheet: &mut Worksheet, map: &HeatMap) -> Result<(), XlsxError> {
    write_cell(sheet, 0, 0, &map.title.as_str().into())?;
    write_cell(sheet, 1, 0, &map.key.as_str().into())?;
    write_column(sheet, 0, "", map.rows.iter().map(|label| label.as_str().into()).collect())?;
    let (share, colour) = (Format::new().set_num_format("0.000"), map.colours());
    let heading = Format::new().set_bold().set_align(FormatAlign::Right);
    for (column, label) in (1..).zip(&map.columns) {
        sheet.write_string_with_format(HEADER, column, label, &heading)?;
    }
    for (row, cells) in (HEADER + 1..).zip(&map.cells) {
        for (column, cell) in (1..).zip(cells) {
            let Some(value) = cell else { continue };
            let share = share.clone().set_font_color(ink_on(colour(*value)));
            sheet.write_number_with_format(row, column, *value, &share)?;
        }
    }
    let ([low, middle, high], (least, most)) = (ramp(map.is_diverging()), map.range());
    let scale = ConditionalFormat3ColorScale::new()
        .set_minimum(ConditionalFormatType::Number, least)
        .set_midpoint(ConditionalFormatType::Number, least.midpoint(most))
        .set_maximum(ConditionalFormatType::Number, most)
        .set_minimum_color(low)
        .set_midpoint_color(middle)
        .set_maximum_color(high);
    let (last, right) = (HEADER + map.rows.len() as u32, map.columns.len() as u16);
    sheet.add_conditional_format(HEADER + 1, 1, last, right, &scale).map(drop)
}
