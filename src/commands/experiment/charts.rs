//! Turns a study's rows into plots.

use std::collections::HashSet;

use super::study::Study;
use super::syntax::{KeyValue, Section};
use crate::arena::DEPTH;
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::commands::train::CurveTest;
use crate::files::sheet::{Cell, Sheet};
use crate::report::{EVEN_SCORE, Plot, Point, Series, X};

/// The columns that never hold a number.
pub const TEXT_COLUMNS: [&str; 7] =
    ["rules", "agent", "opponent", "side", "verdict", "line", "outcome"];

impl Study {
    /// The file names of the charts, without `.svg`.
    pub fn chart_stems(&self) -> impl Iterator<Item = String> {
        let later = (2..=self.charts.len()).map(|number| format!("{}.{number}", self.name));
        std::iter::once(self.name.clone()).chain(later)
    }

    /// Refuses a chart that names a missing column, or would certainly be empty. `known_values`
    /// gives the values that a column will have, or none if they are unknown.
    pub fn check_charts(&self, known_values: &dyn Fn(&str) -> Vec<String>) -> Result<()> {
        let empty = Sheet { columns: self.columns()?, rows: Vec::new() };
        for chart in &self.charts {
            self.plot(chart, &empty)?;
            let is_text = |y: &&KeyValue| TEXT_COLUMNS.contains(&&*y.text().to_lowercase());
            if let Some(y) = chart.get("y").filter(is_text) {
                let cause = format!("the column {} holds no numbers", quoted(&y.text()));
                let fix = "put it on `x`, or name the lines by it with `series`";
                return Err(Error::input(cause).fix(fix).within(&y.place));
            }
            for only in chart.values_under(&["only"]) {
                only.read(|_| check_filter(&only, known_values(&only.key)))?;
            }
        }
        Ok(())
    }

    /// Draws `sheet` as `chart` says, with the study's defaults for what it leaves out.
    pub fn plot(&self, chart: &Section, sheet: &Sheet) -> Result<Plot> {
        let axis = |key, default: &str| {
            let place = chart.get(key).map_or(&self.place, |entry| &entry.place);
            find_column(sheet, &chart.value(key)?.unwrap_or(default.to_owned()), place)
        };
        let subject = if sheet.column("agent").is_some() { "agent" } else { "rules" };
        let default_x = self.kind.default_x.or(self.sweep.variables().next()).unwrap_or(subject);
        let (x, y) = (axis("x", default_x)?, axis("y", self.kind.default_y)?);
        let rows = rows_to_draw(chart, sheet)?;
        let names = self.sweep.variables().chain(["agent", "opponent", "side"]);
        let by = match chart.get("series") {
            Some(KeyValue { items, place, .. }) => {
                items.iter().map(|name| find_column(sheet, name, place)).collect::<Result<_>>()?
            }
            None => distinguishing_columns(&rows, x, names.filter_map(|name| sheet.column(name))),
        };
        let [x_words, y_words] = [x, y].map(|at| sheet.columns[at].replace('_', " "));
        let y_label = chart.value("y_label")?.unwrap_or(y_words.clone());
        let mut series = series(sheet, &rows, [x, y], &by, &y_label);
        if sheet.column("position").is_some() && !self.sweep.has("position") {
            series.iter_mut().for_each(|series| series.points = means_by_x(&series.points));
        }
        Ok(Plot {
            title: chart
                .value("title")?
                .unwrap_or(format!("{}: {y_words} by {x_words}", self.name)),
            x_label: chart.value("x_label")?.unwrap_or(x_words),
            y_label: y_label + &self.search_in_label(),
            log_x: chart.value("log_x")?.unwrap_or(false),
            log_y: chart.value("log_y")?.unwrap_or(sheet.columns[y].starts_with("nodes")),
            bands: chart.value("bands")?.unwrap_or(self.kind.default_x.is_some()),
            reference: (sheet.columns[y] == "score").then_some(EVEN_SCORE),
            series,
        })
    }

    /// The end of a `train` study's y label. Its scores are those of a search that uses the model,
    /// and that search scores points even before any training.
    fn search_in_label(&self) -> String {
        match self.key("depth").map_or(CurveTest::default().depth.to_string(), KeyValue::text) {
            _ if self.kind.name != "train" => String::new(),
            swept if swept.contains('{') => " (ab with the model)".to_owned(),
            depth => format!(" (ab:{depth} with the model)"),
        }
    }
}

/// Refuses a value under `only` that is not among the `known` ones, unless none are known.
fn check_filter(only: &KeyValue, mut known: Vec<String>) -> Result<()> {
    let is_absent = |value: &&String| !known.iter().any(|known| is_same(value, known));
    let Some(value) = only.items.iter().find(is_absent).filter(|_| !known.is_empty()) else {
        return Ok(());
    };
    known.sort();
    known.dedup();
    let guess = did_you_mean(value, known.iter().map(String::as_str));
    Err(Error::input(format!("no row will have {} as its `{}`", quoted(value), only.key))
        .fix(format!("{guess}the values are {}", quoted(&known.join(", ")))))
}

fn find_column(sheet: &Sheet, name: &str, place: &str) -> Result<usize> {
    sheet.column(name).ok_or_else(|| {
        let guess = did_you_mean(name, sheet.columns.iter().map(String::as_str));
        Error::input(format!("there is no column {}", quoted(name)))
            .fix(format!("{guess}the columns are {}", sheet.columns.join(", ")))
            .within(place)
    })
}

/// The rows that pass the chart's `only`. Of a pairing's two mirrored rows it takes the first,
/// unless `only` names an agent or an opponent.
fn rows_to_draw<'a>(chart: &Section, sheet: &'a Sheet) -> Result<Vec<&'a Vec<Cell>>> {
    let filters = chart.values_under(&["only"]);
    let names_a_side = filters.iter().any(|only| only.key == "agent" || only.key == "opponent");
    let step = if sheet.column("opponent").is_some() && !names_a_side { 2 } else { 1 };
    let mut rows: Vec<_> = sheet.rows.iter().step_by(step).collect();
    for only in filters {
        let at = find_column(sheet, &only.key, &only.place)?;
        rows.retain(|row| only.items.iter().any(|value| is_same(value, &row[at].text())));
    }
    Ok(rows)
}

/// A series for each combination of values in the columns `by`; with none, one called `lone_name`.
fn series(
    sheet: &Sheet,
    rows: &[&Vec<Cell>],
    [x, y]: [usize; 2],
    by: &[usize],
    lone_name: &str,
) -> Vec<Series> {
    let stem = sheet.columns[y].trim_end_matches("_rate");
    let [low, high] = ["low", "high"].map(|end| sheet.column(&format!("{stem}_{end}")));
    let is_numeric = rows.iter().all(|row| !matches!(row[x], Cell::Text(_)));
    let mut all: Vec<Series> = Vec::new();
    for row in rows {
        let place = if is_numeric {
            row[x].number().map(X::Number)
        } else {
            Some(X::Category(row[x].text()))
        };
        let (Some(place), Some(value)) = (place, row[y].number()) else { continue };
        let label = |&at: &usize| match row[at].number() {
            Some(_) => format!("{} = {}", sheet.columns[at], row[at].text()),
            // Strip the depth from the name, so that `mine@2` and `mine@4` form one series.
            None if sheet.columns[x] == DEPTH => {
                row[at].text().trim_end_matches(&format!("@{}", row[x].text())).to_owned()
            }
            None => row[at].text(),
        };
        let labels: Vec<String> = by.iter().map(label).collect();
        let name = if by.is_empty() { lone_name.to_owned() } else { labels.join(", ") };
        let interval =
            low.zip(high).and_then(|(low, high)| row[low].number().zip(row[high].number()));
        let point = Point { x: place, y: value, interval };
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.points.push(point),
            None => all.push(Series { name, points: vec![point] }),
        }
    }
    all
}

/// One point for each x, at the mean of its points: a row for each position is too fine to draw.
fn means_by_x(points: &[Point]) -> Vec<Point> {
    let mut means: Vec<Point> = Vec::new();
    for Point { x, .. } in points {
        if means.iter().all(|mean| mean.x != *x) {
            let values = points.iter().filter(|point| point.x == *x).map(|point| point.y);
            let y = values.clone().sum::<f64>() / values.count() as f64;
            means.push(Point { x: x.clone(), y, interval: None });
        }
    }
    means
}

/// Whether two values are equal as cells, as `0.50` and `0.5` are, or `X` and `x`.
fn is_same(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|value| Cell::read(value).keeping_digits().text());
    one.eq_ignore_ascii_case(&other)
}

/// The `candidates` columns that are needed to tell apart rows with the same `x`.
fn distinguishing_columns(
    rows: &[&Vec<Cell>],
    x: usize,
    candidates: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let kinds = |columns: &[usize]| {
        let key = |row: &&Vec<Cell>| columns.iter().map(|&at| row[at].text() + "\n").collect();
        rows.iter().map(key).collect::<HashSet<String>>().len()
    };
    let mut kept = vec![x];
    for candidate in candidates {
        let more = [&kept[..], &[candidate]].concat();
        if kinds(&more) > kinds(&kept) {
            kept = more;
        }
    }
    kept.split_off(1)
}
