//! Results for people: a web page, a workbook and SVG charts.
//!
//! A chart is plain data (`chart`), which `svg` draws and `native` turns into a spreadsheet's own.

#![allow(dead_code, unused_imports)]

mod chart;
mod document;
mod native;
mod page;
mod palette;
mod study;
mod svg;
mod workbook;

pub use chart::{Plot, Point, Series, X};
pub use study::StudyPage;
