//! Results for people: a web page, a workbook and SVG charts.
//!
//! A chart is plain data (`chart`), which `svg` draws and `native` turns into a spreadsheet's own.

mod chart;
mod document;
mod native;
mod page;
mod palette;
mod run;
mod study;
mod svg;
mod workbook;

pub use chart::{Plot, Point, Series, X};
pub use run::RunReport;
pub use study::StudyPage;
