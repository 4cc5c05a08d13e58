//! The rows of `summary.csv` and `standings.csv`.

use crate::arena::{Tally, standings};
use crate::sheet::{Cell, Sheet, row};

pub const SUMMARY_COLUMNS: &str = "rules,agent,opponent,games,wins,draws,losses,distinct_games,\
    score,score_low,score_high,elo,elo_low,elo_high,nodes_per_move,\
    los,x_wins,x_draws,x_losses,o_wins,o_draws,o_losses,forfeits";
const STANDINGS_COLUMNS: &str =
    "rules,rank,agent,games,wins,draws,losses,score,elo,elo_low,elo_high,nodes_per_move";

pub fn summary_sheet(tally: &Tally) -> Sheet {
    let rules = tally.schedule.rules.to_string();
    let rows = tally.summaries().into_iter().map(|summary| {
        let (totals, rating) = (summary.totals, summary.rating());
        let (low, high) = summary.score_interval().unzip();
        let mut cells = row![rules.as_str(), summary.agent(), summary.opponent(), summary.games()];
        cells.extend(wins_first(totals.results()));
        cells.extend(row![totals.distinct_games, summary.score(), low, high]);
        cells.extend(row![rating.elo, rating.low, rating.high, summary.nodes_per_move()]);
        cells.push(summary.likelihood_of_superiority().into());
        cells.extend(totals.by_side.into_iter().flat_map(wins_first));
        cells.push(totals.efforts[0].forfeits.into());
        (cells, totals.efforts[0].milliseconds_per_move())
    });
    with_times(tally, SUMMARY_COLUMNS, rows)
}

pub fn standings_sheet(tally: &Tally) -> Sheet {
    let rules = tally.schedule.rules.to_string();
    let rows = standings(tally).into_iter().map(|standing| {
        let (name, rating) = (tally.schedule.names[standing.agent].as_str(), standing.rating);
        let mut cells =
            row![rules.as_str(), standing.rank, name, standing.results.iter().sum::<u64>()];
        cells.extend(wins_first(standing.results));
        cells.extend(row![standing.score(), rating.elo, rating.low, rating.high]);
        cells.push(standing.effort.nodes_per_move().into());
        (cells, standing.effort.milliseconds_per_move())
    });
    with_times(tally, STANDINGS_COLUMNS, rows)
}

fn wins_first([losses, draws, wins]: [u64; 3]) -> Vec<Cell> {
    row![wins, draws, losses]
}

/// Adds the column `ms_per_move`, if the run was timed.
fn with_times(
    tally: &Tally,
    columns: &str,
    rows: impl Iterator<Item = (Vec<Cell>, Option<f64>)>,
) -> Sheet {
    let timing = tally.schedule.timing;
    let rows = rows.map(|(mut cells, time)| {
        cells.extend(timing.then(|| time.into()));
        cells
    });
    let mut sheet = Sheet::new(columns, rows);
    sheet.columns.extend(timing.then(|| "ms_per_move".to_owned()));
    sheet
}
