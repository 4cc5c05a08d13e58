//! Every agent's totals and rating, best first.

use std::ops::Range;

use super::summary::{DEPTH, score};
use super::tally::{Spending, Tally};
use crate::board::Rules;
use crate::sheet::{Columns, columns};
use crate::stats::{Pairing, Rating, bradley_terry};

/// One agent's results against all of its opponents: a row of `standings.csv`.
#[derive(Clone, Debug)]
pub struct Standing {
    rules: Rules,
    name: String,
    pub(crate) rank: usize,
    depth: Option<usize>,
    /// The agent's index in the schedule.
    pub(crate) agent: usize,
    /// Losses, draws and wins.
    pub(crate) results: [u64; 3],
    pub(crate) spending: Spending,
    pub(crate) rating: Rating,
    /// Whether the games of any of its pairings do.
    pub(crate) begins_alike: bool,
}

impl Standing {
    /// Its place, from 1. Equal scores share one.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// Whose results these are.
    pub fn agent(&self) -> &str {
        &self.name
    }

    /// Games played.
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    /// From 0 to 1, with a draw as a half; `None` with no games.
    pub fn score(&self) -> Option<f64> {
        score(self.results)
    }

    /// The depth at which it played, in a comparison by depth.
    pub fn depth(&self) -> Option<usize> {
        self.depth
    }

    /// Its rating against the mean of the field; `None` if it took all of the points, or none.
    pub fn elo(&self) -> Option<f64> {
        self.rating.elo
    }

    /// The rating's 95% interval. An end is `None` where it is unbounded, or there is no interval.
    pub fn elo_interval(&self) -> (Option<f64>, Option<f64>) {
        (self.rating.low, self.rating.high)
    }

    pub(crate) fn columns(timing: bool) -> Columns<Self> {
        let timed = columns![row: Standing;
            "ms_per_move" => row.spending.milliseconds_per_move(),
            "nodes_per_second" => row.spending.nodes_per_second(),
        ];
        let columns = columns![row: Standing;
            "rules" => row.rules.to_string(),
            "rank" => row.rank,
            "agent" => row.agent(),
            "games" => row.games(),
            "wins" => row.results[2],
            "draws" => row.results[1],
            "losses" => row.results[0],
            "score" => row.score(),
            "elo" => row.rating.elo,
            "elo_low" => row.rating.low,
            "elo_high" => row.rating.high,
            "nodes_per_move" => row.spending.nodes_per_move(),
        ];
        columns.and_if(timing, timed)
    }

    pub(crate) fn depth_column() -> Columns<Self> {
        Columns::none().with(DEPTH, |row: &Self| row.depth.into())
    }
}

/// One table after another, if the run has groups that never meet.
pub fn standings(tally: &Tally) -> Vec<Standing> {
    tally.schedule.groups().flat_map(|group| group_standings(tally, group)).collect()
}

pub fn group_standings(tally: &Tally, group: Range<usize>) -> Vec<Standing> {
    let schedule = &tally.schedule;
    let mut table: Vec<Standing> = (group.clone())
        .map(|agent| Standing {
            rules: schedule.settings.rules,
            name: schedule.names[agent].clone(),
            begins_alike: false,
            rank: 0,
            depth: schedule.depth_of(agent),
            agent,
            results: [0; 3],
            spending: Spending::default(),
            rating: Rating { elo: None, low: None, high: None },
        })
        .collect();
    let mut pairings = Vec::new();
    for (at, agents) in
        schedule.pairings.iter().enumerate().filter(|(_, agents)| group.contains(&agents[0]))
    {
        let ([first, second], totals) = (agents.map(|agent| agent - group.start), tally.totals(at));
        pairings.push(Pairing {
            first,
            second,
            counts: totals.counts(schedule),
            replayed: totals.is_replayed(),
        });
        for (agent, totals) in [(first, totals), (second, totals.reversed())] {
            let standing = &mut table[agent];
            standing.results = [0, 1, 2].map(|at| standing.results[at] + totals.results()[at]);
            standing.begins_alike |= totals.begins_alike();
            standing.spending = standing.spending.plus(totals.spending[0]);
        }
    }
    for (standing, rating) in table.iter_mut().zip(bradley_terry(group.len(), &pairings)) {
        standing.rating = rating;
    }
    // In a round robin the order of the scores is that of the ratings, and always defined.
    let key = |standing: &Standing| standing.score().unwrap_or(-1.0);
    table.sort_by(|a, b| key(b).total_cmp(&key(a)));
    for at in 0..table.len() {
        table[at].rank = 1 + table.partition_point(|better| key(better) > key(&table[at]));
    }
    table
}
