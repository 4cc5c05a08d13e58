//! Turns a study's rows into plots.

use super::file::{Kind, Study};
use super::job::Job;
use super::section::{Entry, Section};
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::report::{Plot, Point, Series, X};
use crate::sheet::{Cell, Sheet};

/// The columns that never hold a number.
const TEXT_COLUMNS: [&str; 6] = ["rules", "agent", "opponent", "side", "verdict", "line"];

/// What the file says of one chart. The study fills in the rest.
#[derive(Clone, Default)]
pub struct Chart {
    title: Option<String>,
    x: Option<Entry>,
    y: Option<Entry>,
    x_label: Option<String>,
    y_label: Option<String>,
    series: Option<Entry>,
    only: Vec<(String, Entry)>,
    log_x: bool,
    log_y: Option<bool>,
}

impl Chart {
    pub fn read(section: &Section) -> Result<Self> {
        section.allow(&[
            "title", "x", "y", "x_label", "y_label", "series", "only", "log_x", "log_y",
        ])?;
        let text = |key| Ok::<_, Error>(section.single(key)?.map(|entry| entry.text()));
        let flag = |key| section.single(key)?.map(|entry| entry.is_true()).transpose();
        Ok(Self {
            title: text("title")?,
            x: section.single("x")?,
            y: section.single("y")?,
            x_label: text("x_label")?,
            y_label: text("y_label")?,
            series: section.entry("series")?,
            only: section.entries_under("only")?,
            log_x: flag("log_x")?.unwrap_or(false),
            log_y: flag("log_y")?,
        })
    }

    /// Refuses what is sure to leave it empty.
    fn check_rows(&self, jobs: &[Job]) -> Result<()> {
        if let Some(y) =
            self.y.as_ref().filter(|y| TEXT_COLUMNS.contains(&&*y.text().to_lowercase()))
        {
            return Err(Error::input(format!("the column {} holds no numbers", quoted(&y.text())))
                .fix("put it on `x`, or name the lines by it with `series`")
                .within(&y.place));
        }
        for (column, entry) in &self.only {
            let mut known: Vec<String> =
                jobs.iter().filter_map(|job| job.foreseen(column)).flatten().collect();
            known.sort();
            known.dedup();
            let is_absent = |value: &&String| !known.iter().any(|known| is_same(value, known));
            if let Some(value) = entry.items.iter().find(is_absent).filter(|_| !known.is_empty()) {
                let guess = did_you_mean(value, known.iter().map(String::as_str));
                return Err(Error::input(format!(
                    "no row will have {} as its `{column}`",
                    quoted(value)
                ))
                .fix(format!("{guess}the values are {}", quoted(&known.join(", "))))
                .within(&entry.place));
            }
        }
        Ok(())
    }
}

impl Study {
    /// Refuses a chart of a column or a row that `jobs` will not give.
    pub fn check_charts(&self, jobs: &[Job]) -> Result<()> {
        let columns = self.columns();
        let (swept, results) = columns.split_at(self.sweep.variables().count());
        if let Some(variable) = swept.iter().find(|variable| results.contains(variable)) {
            return Err(Error::input(format!(
                "the sweep's `{variable}` is also a column of the results"
            ))
            .fix("give it another name")
            .within(&self.place));
        }
        self.plots(&Sheet { columns, rows: Vec::new() })?;
        self.charts.iter().try_for_each(|chart| chart.check_rows(jobs))
    }

    /// The names of its charts' files, less `.svg`.
    pub fn chart_stems(&self) -> Vec<String> {
        let stem = |number| {
            if number == 1 { self.name.clone() } else { format!("{}.{number}", self.name) }
        };
        (1..=self.charts.len().max(1)).map(stem).collect()
    }

    pub fn plots(&self, sheet: &Sheet) -> Result<Vec<(String, Plot)>> {
        let charts = if self.charts.is_empty() { &[Chart::default()][..] } else { &self.charts };
        self.chart_stems()
            .into_iter()
            .zip(charts)
            .map(|(stem, chart)| Ok((stem, self.plot(chart, sheet)?)))
            .collect()
    }

    fn plot(&self, chart: &Chart, sheet: &Sheet) -> Result<Plot> {
        let find =
            |name: &str| sheet.columns.iter().position(|column| column.eq_ignore_ascii_case(name));
        let column = |name: &str, place: &str| {
            find(name).ok_or_else(|| {
                let guess = did_you_mean(name, sheet.columns.iter().map(String::as_str));
                Error::input(format!("there is no column {}", quoted(name)))
                    .fix(format!("{guess}the columns are {}", sheet.columns.join(", ")))
                    .within(place)
            })
        };
        let chosen = |entry: &Option<Entry>, usual: &str| match entry {
            Some(entry) => column(&entry.text(), &entry.place),
            None => column(usual, &self.place),
        };
        let x = chosen(&chart.x, self.sweep.variables().next().unwrap_or("agent"))?;
        let y = chosen(
            &chart.y,
            ["score", "score", "nodes", "keep_rate", "p_loss"][self.kind as usize],
        )?;
        let stem = sheet.columns[y].trim_end_matches("_rate");
        let bounds = find(&format!("{stem}_low")).zip(find(&format!("{stem}_high")));

        let filters =
            chart.only.iter().map(|(name, entry)| Ok((column(name, &entry.place)?, &entry.items)));
        let filters = filters.collect::<Result<Vec<_>>>()?;
        let is_wanted = |row: &&Vec<Cell>| {
            filters
                .iter()
                .all(|(at, values)| values.iter().any(|value| is_same(value, &row[*at].text())))
        };
        // A pairing's second row only mirrors its first, unless a filter picks it out.
        let names_a_side = chart.only.iter().any(|(name, _)| name == "agent" || name == "opponent");
        let is_match = matches!(self.kind, Kind::Tournament | Kind::Compare);
        let rows: Vec<&Vec<Cell>> = sheet
            .rows
            .iter()
            .step_by(if is_match && !names_a_side { 2 } else { 1 })
            .filter(is_wanted)
            .collect();

        let by = match &chart.series {
            Some(entry) => {
                entry.items.iter().map(|name| column(name, &entry.place)).collect::<Result<_>>()?
            }
            None => {
                let names = self.sweep.variables().chain(["agent", "opponent", "side"]);
                separating(&rows, x, names.filter_map(find))
            }
        };
        let is_numeric = rows.iter().all(|row| row[x].number().is_some() || row[x] == Cell::Empty);
        let words = |at: usize| sheet.columns[at].replace('_', " ");
        let y_label = chart.y_label.clone().unwrap_or_else(|| words(y));
        let mut series: Vec<Series> = Vec::new();
        for row in rows {
            let place = if is_numeric {
                row[x].number().map(X::Number)
            } else {
                Some(X::Category(row[x].text()))
            };
            let (Some(place), Some(value)) = (place, row[y].number()) else { continue };
            let label = |&at: &usize| match row[at].number() {
                Some(_) => format!("{} = {}", sheet.columns[at], row[at].text()),
                None => row[at].text(),
            };
            let name = if by.is_empty() {
                y_label.clone()
            } else {
                by.iter().map(label).collect::<Vec<_>>().join(", ")
            };
            let at = series.iter().position(|series| series.name == name).unwrap_or(series.len());
            series.extend((at == series.len()).then(|| Series { name, points: Vec::new() }));
            let interval = bounds.and_then(|(low, high)| row[low].number().zip(row[high].number()));
            series[at].points.push(Point { x: place, y: value, interval });
        }
        Ok(Plot {
            title: chart
                .title
                .clone()
                .unwrap_or_else(|| format!("{}: {} by {}", self.name, words(y), words(x))),
            x_label: chart.x_label.clone().unwrap_or_else(|| words(x)),
            y_label,
            log_x: chart.log_x,
            log_y: chart.log_y.unwrap_or(sheet.columns[y].starts_with("nodes")),
            series,
        })
    }
}

/// Whether two values are one, as `0.50` and `0.5` are, or `X` and `x`.
fn is_same(one: &str, other: &str) -> bool {
    Cell::read(one).text().eq_ignore_ascii_case(&Cell::read(other).text())
}

/// Those of `candidates` that it takes to tell apart the rows that have the same `x`.
fn separating(
    rows: &[&Vec<Cell>],
    x: usize,
    candidates: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let kinds = |columns: &[usize]| {
        let key = |row: &&Vec<Cell>| columns.iter().map(|&at| row[at].text()).collect::<Vec<_>>();
        rows.iter().map(key).collect::<std::collections::BTreeSet<_>>().len()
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
