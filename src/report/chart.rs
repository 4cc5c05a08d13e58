//! What a chart shows, apart from how it is drawn.

use super::palette::{ramp, shade};
use crate::base::sort::SharedSort;
use crate::files::sheet::Cell;

/// The score of two agents that are as strong as each other.
pub const EVEN_SCORE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub enum X {
    Number(f64),
    Category(String),
}

#[derive(Clone, Debug)]
pub struct Point {
    pub x: X,
    /// The value. It is not drawn unless it is finite and, on a log scale, positive.
    pub y: f64,
    /// The value's interval. An infinite end runs to the edge of the plot.
    pub interval: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub points: Vec<Point>,
}

/// Numeric x gives lines with markers. Categories give horizontal grouped bars, or dots on a log
/// scale, where a bar has no zero to start from. Intervals are error bars.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub log_x: bool,
    pub log_y: bool,
    /// Whether the intervals of a line are one shaded band, in place of error bars.
    pub bands: bool,
    /// A value that gets a dashed line across the plot, as [`EVEN_SCORE`] does.
    pub reference: Option<f64>,
    pub series: Vec<Series>,
}

/// A grid of numbers.
pub struct HeatMap {
    pub title: String,
    /// The caption of the colour legend.
    pub key: String,
    pub rows: Vec<String>,
    /// The columns' headings, of a few characters each.
    pub columns: Vec<String>,
    pub cells: Vec<Vec<Option<f64>>>,
    pub numbers: Numbers,
}

/// What the cells of a [`HeatMap`] hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    /// Shares from 0 to 1.
    Shares,
    /// Scores from 0 to 1, where a half is neutral.
    Scores,
    /// Weights of any size, where 0 is neutral.
    Weights,
}

pub enum Chart {
    Plot(Plot),
    /// One bar a category, divided among series that add up to 1.
    Shares(Plot),
    Heat(HeatMap),
}

impl X {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Category(_) => None,
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Number(number) => Cell::from(*number).keeping_digits().text(),
            Self::Category(name) => name.clone(),
        }
    }
}

impl Series {
    pub fn at(&self, x: &X) -> Option<&Point> {
        self.points.iter().find(|point| point.x == *x)
    }
}

impl Plot {
    pub fn points(&self) -> impl Iterator<Item = &Point> {
        self.series.iter().flat_map(|series| &series.points)
    }

    /// Every point's value, and the ends of its interval.
    pub fn extents(&self) -> Vec<f64> {
        let mut values = Vec::new();
        for point in self.points() {
            if let Some((low, high)) = point.interval {
                values.extend([low, high]);
            }
            values.push(point.y);
        }
        values
    }

    /// Every value that the value axis must cover.
    pub fn values(&self) -> Vec<f64> {
        [&self.extents(), self.reference.as_slice()].concat()
    }

    pub fn is_numeric(&self) -> bool {
        self.points().all(|point| point.x.number().is_some())
    }

    /// Each x once: numbers in rising order, categories in order of appearance.
    pub fn xs(&self) -> Vec<&X> {
        let mut xs: Vec<&X> = Vec::new();
        for point in self.points().filter(|point| point.x.number().is_none_or(f64::is_finite)) {
            if !xs.contains(&&point.x) {
                xs.push(&point.x);
            }
        }
        if self.is_numeric() {
            xs.shared_sort_by(|a, b| {
                a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0))
            });
        }
        xs
    }
}

impl HeatMap {
    /// Whether the colour scale has a neutral middle, with a colour for each side of it.
    pub fn is_diverging(&self) -> bool {
        self.numbers == Numbers::Scores || self.values().iter().any(|value| *value < 0.0)
    }

    /// The values at the two ends of the colour scale.
    pub fn range(&self) -> (f64, f64) {
        let most = self.values().into_iter().map(f64::abs).fold(0.01, f64::max);
        match self.numbers {
            Numbers::Scores => (0.0, 1.0),
            _ if self.is_diverging() => (-most, most),
            _ => (0.0, most),
        }
    }

    /// Gives the colour of a cell from its value.
    pub fn colours(&self) -> impl Fn(f64) -> u32 + use<> {
        let (colours, (low, high)) = (ramp(self.is_diverging()), self.range());
        move |value| shade(colours, (value - low) / (high - low))
    }

    pub fn values(&self) -> Vec<f64> {
        self.cells.concat().into_iter().flatten().collect()
    }
}

impl Chart {
    pub fn title(&self) -> &str {
        match self {
            Self::Plot(plot) | Self::Shares(plot) => &plot.title,
            Self::Heat(map) => &map.title,
        }
    }
}
