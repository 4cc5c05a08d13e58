//! Draws charts as SVG.
//!
//! The writer is ours because labels are users' names, of any length, and committed charts must
//! repeat to the byte. `kuva` has no wrapping for category labels and takes its logarithms from
//! the platform; `plotters` leaves the size of each margin to its caller. Here every label is
//! wrapped first, and the picture grows to hold it.

mod bars;
pub mod canvas;
mod heat;
mod lines;
mod scale;
mod sizing;
pub mod text;

use super::chart::Chart;
use canvas::{Canvas, ChartArea, WIDTH};

pub use sizing::{Length, Sizing};
pub use text::{escape, figure, width};

/// An `svg` element, to go inside a page.
pub fn element(chart: &Chart) -> String {
    let title = chart.title();
    draw(chart, ChartArea { width: WIDTH, stretch: 0.0, title }).finish(title)
}

fn draw(chart: &Chart, room: ChartArea) -> Canvas {
    match chart {
        Chart::Plot(plot) if plot.is_numeric() => lines::draw(plot, room),
        Chart::Plot(plot) => bars::grouped(plot, room),
        Chart::Shares(plot) => bars::stacked(plot, room),
        Chart::Heat(map) => heat::draw(map, room),
    }
}

/// Turns an `svg` element into a file of its own, which needs a namespace.
pub fn file(element: &str) -> String {
    element.replacen("<svg", r#"<svg xmlns="http://www.w3.org/2000/svg""#, 1)
}
