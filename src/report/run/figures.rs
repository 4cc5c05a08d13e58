//! The charts of a run. Each is made by a function, which returns `None` if there is no data.

use super::chart_data::ChartData;
use crate::arena::{Tally, footnote_mark, group_standings, score, standings};
use crate::base::text::DecimalPlaces;
use crate::board::{Move, Rules};
use crate::eval::Grid;
use crate::report::chart::{Chart, EVEN_SCORE, HeatMap, Numbers, Plot, Point, Series, X};
use crate::report::document::Figure;
use crate::report::svg;
use crate::report::svg::figure;
use crate::store::{CHARTS, Manifest, table_charts};

/// With more pairings than this, their chart is omitted in favour of the crosstable.
const MAX_PAIRINGS: usize = 30;

/// A chart with its caption; `None` if there is nothing to show.
type ChartAndNote = Option<(Chart, &'static str)>;

/// The function for each chart, in the order of the file names in [`CHARTS`].
const FIGURES: [fn(&ChartData) -> ChartAndNote; CHARTS.len()] = [
    |run| ratings(&run.tally),
    |run| scores(&run.tally),
    crosstable,
    sides,
    lengths,
    nodes,
    time,
    first_moves,
    sequential_test,
];

pub fn all(chart_data: &ChartData) -> Vec<Figure> {
    let drawn = CHARTS.into_iter().zip(FIGURES).filter(|_| chart_data.tally.played() > 0);
    let rules = chart_data.tally.schedule.settings.rules;
    drawn.filter_map(|(name, draw)| Some(in_file(name, rules, draw(chart_data)?))).collect()
}

/// The title gets the rules, since a chart's file is used apart from its report.
fn in_file(name: &str, rules: Rules, (mut chart, note): (Chart, &str)) -> Figure {
    match &mut chart {
        Chart::Plot(plot) | Chart::Shares(plot) => plot.title += &format!(" on {rules}"),
        Chart::Heat(map) => map.title += &format!(" on {rules}"),
    }
    Figure { stem: name.trim_end_matches(".svg").to_owned(), chart, note: note.to_owned() }
}

/// A heat map of each table of weights that the agents' evaluations use.
pub fn tables(manifest: &Manifest) -> Vec<Figure> {
    let (rules, names) = (manifest.settings.rules, manifest.names().unwrap_or_default());
    let mut tables: Vec<(Grid, &str)> = Vec::new();
    for entry in &manifest.agents {
        let text = entry.agent().ok().and_then(|agent| agent.evaluation_text());
        let Some(formula) = text.and_then(|text| names.parse(&text, rules).ok()) else { continue };
        for grid in formula.tables().map(|table| table.grid()) {
            if tables.iter().all(|(drawn, _)| *drawn != grid) {
                tables.push((grid, &entry.name));
            }
        }
    }
    let figure = |((Grid(rows), agent), name): ((Grid, &str), String)| {
        let map = HeatMap {
            title: format!("A table of {agent}"),
            key: "Weight of a stone on the cell".to_owned(),
            rows: (1..=rules.rows()).rev().map(|row| row.to_string()).collect(),
            columns: ('a'..).take(rules.columns()).map(String::from).collect(),
            cells: rows.into_iter().map(|row| row.into_iter().map(Some).collect()).collect(),
            numbers: Numbers::Weights,
        };
        let note = "The table as it was written, before any factor in the formula.";
        in_file(&name, rules, (Chart::Heat(map), note))
    };
    tables.into_iter().zip(table_charts()).map(figure).collect()
}

fn plot(title: &str, x_label: &str, y_label: &str, series: Vec<Series>) -> Plot {
    let [title, x_label, y_label] = [title, x_label, y_label].map(str::to_owned);
    Plot { title, x_label, y_label, series, ..Plot::default() }
}

fn series(name: &str, points: impl IntoIterator<Item = Point>) -> Series {
    Series { name: name.to_owned(), points: points.into_iter().collect() }
}

/// One bar for each point. None if there are no points.
fn bars(
    title: &str,
    x_label: &str,
    y_label: &str,
    points: impl Iterator<Item = Point>,
) -> Option<Plot> {
    let only = series(y_label, points);
    (!only.points.is_empty()).then(|| plot(title, x_label, y_label, vec![only]))
}

fn named(name: String, y: f64) -> Point {
    Point { x: X::Category(name), y, interval: None }
}

fn at(x: u64, y: f64) -> Point {
    Point { x: X::Number(x as f64), y, interval: None }
}

/// The run's most informative chart, as SVG: ratings for a field of agents, else scores.
pub fn main_chart(tally: &Tally) -> Option<String> {
    let has_table = tally.schedule.groups().any(|group| group.len() > 2);
    let drawn = if has_table { ratings(tally) } else { scores(tally) }?;
    Some(svg::file(&svg::element(&in_file("", tally.schedule.settings.rules, drawn).chart)))
}

fn ratings(tally: &Tally) -> ChartAndNote {
    let standings = standings(tally);
    let places = DecimalPlaces::rounded(standings.iter().filter_map(|standing| standing.score()));
    let points = standings.into_iter().filter_map(|standing| {
        let (rating, score) = (standing.rating, places.write(standing.score()?));
        let (rank, name, mark) =
            (standing.rank, standing.agent(), footnote_mark(standing.begins_alike));
        let label = format!("{rank}. {name} (score\u{a0}{score}){mark}");
        let ends = (rating.low.unwrap_or(f64::NEG_INFINITY), rating.high.unwrap_or(f64::INFINITY));
        let interval = rating.low.or(rating.high).map(|_| ends);
        Some(Point { interval, ..named(label, rating.elo.unwrap_or(f64::NAN)) })
    });
    let zero = tally.schedule.settings.anchor.as_deref().unwrap_or("the mean");
    let y_label = format!("Elo above {zero}, with 95% interval");
    let note = "An agent that took all of the points from the rest, or none, has no finite rating.";
    Some((Chart::Plot(bars("Standings", "Agent", &y_label, points)?), note))
}

fn scores(tally: &Tally) -> ChartAndNote {
    if tally.schedule.pairings.len() > MAX_PAIRINGS {
        return None;
    }
    let points = tally.summaries().into_iter().step_by(2).filter_map(|summary| {
        let mark = footnote_mark(summary.totals.begins_alike());
        let label = format!("{} against {}{mark}", summary.agent(), summary.opponent());
        Some(Point { interval: summary.score_interval(), ..named(label, summary.score()?) })
    });
    let y_label = "First agent's score, with 95% interval";
    let plot = bars("Score in each pairing", "Pairing", y_label, points)?;
    let note = "A draw counts as half a point, so an even match scores 0.5, at the dashed line.";
    Some((Chart::Plot(Plot { reference: Some(EVEN_SCORE), ..plot }), note))
}

/// A heat map of each agent's score against each other. Groups that never meet are stacked, and
/// share the columns. In a gauntlet only the fixed opponents have a column.
fn crosstable(chart_data: &ChartData) -> ChartAndNote {
    let (tally, schedule) = (&chart_data.tally, &chart_data.tally.schedule);
    let mut scores = vec![vec![None; schedule.names.len()]; schedule.names.len()];
    for (pairing, &[first, second]) in schedule.pairings.iter().enumerate() {
        scores[first][second] = score(tally.totals(pairing).results());
        scores[second][first] = scores[first][second].map(|share: f64| 1.0 - share);
    }
    let (mut rows, mut columns, mut cells) = (Vec::new(), Vec::new(), Vec::<Vec<_>>::new());
    for table in schedule.groups().map(|group| group_standings(tally, group)) {
        for (place, standing) in (1..).zip(&table) {
            if standing.is_opponent() {
                columns.push(standing.agent().to_owned());
                continue;
            }
            rows.push(match schedule.is_gauntlet() {
                true => standing.agent().to_owned(),
                false => format!("{} ({place})", standing.agent()),
            });
            let met = table.iter().filter(|other| other.is_opponent() || !schedule.is_gauntlet());
            cells.push(met.map(|other| scores[standing.agent][other.agent]).collect());
        }
    }
    if !schedule.is_gauntlet() {
        columns.extend((1..=cells[0].len()).map(|place| format!("({place})")));
    }
    let map = HeatMap {
        title: "Crosstable".to_owned(),
        key: "Score of the row's agent against the column's".to_owned(),
        columns,
        rows,
        cells,
        numbers: Numbers::Scores,
    };
    let note = match schedule.settings.levels.len() {
        _ if schedule.is_gauntlet() => "Best first. A column is one of the fixed opponents.",
        0 | 1 => "Best first. A column is the agent with that number.",
        _ => "Best first at each depth. A column is the agent with that number at the row's depth.",
    };
    Some((Chart::Heat(map), note))
}

fn sides(chart_data: &ChartData) -> ChartAndNote {
    let (tally, schedule) = (&chart_data.tally, &chart_data.tally.schedule);
    // Losses, draws and wins, for each agent as X and as O, and for X in all games.
    let (mut results, mut overall) = (vec![[[0; 3]; 2]; schedule.names.len()], [0; 3]);
    for (pairing, &[first, second]) in schedule.pairings.iter().enumerate() {
        let totals = tally.totals(pairing);
        for (agent, by_side) in [(first, totals.by_side), (second, totals.reversed().by_side)] {
            for result in 0..3 {
                (0..2).for_each(|side| results[agent][side][result] += by_side[side][result]);
                overall[result] += by_side[0][result];
            }
        }
    }
    let mut rows = vec![("X, in all games".to_owned(), overall)];
    for standing in standings(tally) {
        let labels = ["X", "O"].map(|side| format!("{} as\u{a0}{side}", standing.agent()));
        rows.extend(labels.into_iter().zip(results[standing.agent]));
    }
    rows.retain(|(_, counts)| *counts != [0; 3]);
    let shares = [("Wins", 2), ("Draws", 1), ("Losses", 0)].map(|(name, result)| {
        let share = |counts: &[u64; 3]| counts[result] as f64 / counts.iter().sum::<u64>() as f64;
        series(name, rows.iter().map(|(label, counts)| named(label.clone(), share(counts))))
    });
    let plot = plot("Results by side", "Agent and side", "Share of games", shares.into());
    Some((Chart::Shares(plot), "X moves first."))
}

fn lengths(chart_data: &ChartData) -> ChartAndNote {
    let games = chart_data.tally.played() as f64;
    let line = |(result, name): (usize, &str)| {
        let count = |plies: usize| chart_data.lengths[plies][result];
        let seen: Vec<usize> =
            (0..chart_data.lengths.len()).filter(|&plies| count(plies) > 0).collect();
        // A side's wins come at every other length, unless it also wins by forfeit under a rule
        // such as `misere`. Lengths that are impossible are skipped.
        let is_regular = seen.iter().all(|plies| plies % 2 == seen[0] % 2);
        let range = (*seen.first()?..=*seen.last()?).step_by(if is_regular { 2 } else { 1 });
        let points = range.map(|plies| at(plies as u64, count(plies) as f64 / games));
        Some(series(name, points))
    };
    let lines = ["X wins", "O wins", "Draws"].into_iter().enumerate().filter_map(line).collect();
    let plot = plot("Game lengths", "Plies", "Share of all games", lines);
    Some((Chart::Plot(plot), "A ply is one move by one side. Those of the opening count."))
}

fn nodes(chart_data: &ChartData) -> ChartAndNote {
    let points = standings(&chart_data.tally).into_iter().filter_map(|standing| {
        let nodes = standing.usage.nodes_per_move().filter(|nodes| *nodes > 0.0)?;
        Some(named(standing.agent().to_owned(), nodes))
    });
    let plot = bars("Search effort", "Agent", "Nodes a move (log scale)", points)?;
    let note = "In the order of the standings. Agents that count no nodes are left out.";
    Some((Chart::Plot(Plot { log_y: true, ..plot }), note))
}

fn time(chart_data: &ChartData) -> ChartAndNote {
    let points = standings(&chart_data.tally).into_iter().filter_map(|standing| {
        let ms = standing.usage.milliseconds_per_move().filter(|ms| *ms > 0.0)?;
        Some(named(standing.agent().to_owned(), ms))
    });
    let plot = bars("Thinking time", "Agent", "Milliseconds a move (log scale)", points)?;
    let note = "In the order of the standings. Times depend on the machine, and on its load.";
    Some((Chart::Plot(Plot { log_y: true, ..plot }), note))
}

fn first_moves(chart_data: &ChartData) -> ChartAndNote {
    let (schedule, counts) = (&chart_data.tally.schedule, &chart_data.first_moves);
    let highest = counts.iter().rposition(|row| row.iter().any(|count| *count > 0))?;
    // Under gravity the higher rows cannot be reached, so they are omitted, not shown as 0.
    let rows =
        (0..if schedule.settings.rules.gravity() { highest + 1 } else { counts.len() }).rev();
    let total = counts.iter().flatten().sum::<u64>() as f64;
    let shares = |row: usize| {
        let is_open = |column| !schedule.settings.rules.is_blocked(Move::at(column, row));
        let share =
            |(column, &count): (usize, &u64)| is_open(column).then_some(count as f64 / total);
        counts[row].iter().enumerate().map(share).collect()
    };
    let title =
        if schedule.has_any_openings() { "First move after the opening" } else { "First moves" };
    let map = HeatMap {
        title: title.to_owned(),
        key: "Share of games".to_owned(),
        rows: rows.clone().map(|row| (row + 1).to_string()).collect(),
        columns: ('a'..).take(schedule.settings.rules.columns()).map(String::from).collect(),
        cells: rows.map(shares).collect(),
        numbers: Numbers::Shares,
    };
    Some((Chart::Heat(map), "The first move that an agent chose, over all games."))
}

fn sequential_test(chart_data: &ChartData) -> ChartAndNote {
    let test = chart_data.tally.schedule.settings.sprt?;
    let bound = |elo: f64, ratio: f64| {
        let ends = [0, chart_data.tally.played()].map(|games| at(games, ratio));
        series(&format!("Accept a lead of {} Elo", figure(elo)), ends)
    };
    let lines = vec![
        series("Evidence", chart_data.path().into_iter().map(|(games, ratio)| at(games, ratio))),
        bound(test.elo1, test.bounds().high),
        bound(test.elo0, test.bounds().low),
    ];
    let plot = plot("The sequential test", "Games", "Log-likelihood ratio", lines);
    Some((Chart::Plot(plot), "The test stops when the evidence reaches either bound."))
}
