//! How one agent did against one opponent, with error bars.

use super::stats::{self, Counts, Rating};
use super::tally::{Tally, Totals};
use crate::board::Rules;
use crate::files::sheet::{Columns, columns};

/// The last column of the tables of a comparison at several depths.
pub const DEPTH: &str = "depth";

/// One agent's results against one opponent: a row of `summary.csv`.
#[derive(Clone, Debug)]
pub struct Summary {
    rules: Rules,
    agent: String,
    opponent: String,
    depth: Option<usize>,
    /// The agent's index in the schedule, then its opponent's.
    pub(crate) indices: [usize; 2],
    pub(crate) totals: Totals,
    pub(crate) counts: Counts,
}

impl Tally {
    /// Two summaries for each pairing: its first agent's, then its second's.
    pub fn summaries(&self) -> Vec<Summary> {
        let (schedule, mut summaries) = (&self.schedule, Vec::new());
        for (pairing, &[first, second]) in schedule.pairings.iter().enumerate() {
            let totals = self.totals(pairing);
            for (indices, totals) in
                [([first, second], totals), ([second, first], totals.reversed())]
            {
                let [agent, opponent] = indices.map(|at| schedule.names[at].clone());
                let (rules, depth) = (schedule.settings.rules, schedule.depth_of(first));
                let counts = totals.counts(schedule, pairing);
                summaries.push(Summary { rules, agent, opponent, depth, indices, totals, counts });
            }
        }
        summaries
    }

    /// Whether the games of some pairing have too few distinct beginnings.
    pub(super) fn begins_alike(&self) -> bool {
        (0..self.schedule.pairings.len()).any(|pairing| self.totals(pairing).begins_alike())
    }
}

/// The share of the points that `[losses, draws, wins]` took.
pub fn score(results: [u64; 3]) -> Option<f64> {
    Counts::Games(results).score()
}

impl Summary {
    pub(crate) fn columns(timing: bool) -> Columns<Self> {
        let timed = columns![row: Summary;
            "ms_per_move" => row.totals.usage[0].milliseconds_per_move(),
            "nodes_per_second" => row.totals.usage[0].nodes_per_second(),
        ];
        let columns = columns![row: Summary;
            "rules" => row.rules.to_string(),
            "agent" => row.agent(),
            "opponent" => row.opponent(),
            "games" => row.games(),
            "wins" => row.wins(),
            "draws" => row.draws(),
            "losses" => row.losses(),
            "distinct_games" => row.totals.distinct_games,
            "score" => row.score(),
            "score_low" => row.score_interval().unzip().0,
            "score_high" => row.score_interval().unzip().1,
            "elo" => row.elo(),
            "elo_low" => row.rating().low,
            "elo_high" => row.rating().high,
            "nodes_per_move" => row.nodes_per_move(),
            "los" => row.likelihood_of_superiority(),
            "x_wins" => row.totals.by_side[0][2],
            "x_draws" => row.totals.by_side[0][1],
            "x_losses" => row.totals.by_side[0][0],
            "o_wins" => row.totals.by_side[1][2],
            "o_draws" => row.totals.by_side[1][1],
            "o_losses" => row.totals.by_side[1][0],
            "forfeits" => row.forfeits(),
        ];
        columns.and_if(timing, timed)
    }

    pub(crate) fn depth_column() -> Columns<Self> {
        Columns::none().with(DEPTH, |row: &Self| row.depth.into())
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// The opponent's name.
    pub fn opponent(&self) -> &str {
        &self.opponent
    }

    /// The depth at which the agents met, in a comparison by depth.
    pub fn depth(&self) -> Option<usize> {
        self.depth
    }

    /// Games played.
    pub fn games(&self) -> u64 {
        self.totals.games()
    }

    /// Games won.
    pub fn wins(&self) -> u64 {
        self.totals.results()[2]
    }

    /// Games drawn.
    pub fn draws(&self) -> u64 {
        self.totals.results()[1]
    }

    /// Games lost.
    pub fn losses(&self) -> u64 {
        self.totals.results()[0]
    }

    /// The games that the agent lost by giving no legal move.
    pub fn forfeits(&self) -> u64 {
        self.totals.usage[0].forfeits
    }

    /// The share of the points, from 0 to 1, with a draw as a half; `None` with no games.
    pub fn score(&self) -> Option<f64> {
        score(self.totals.results())
    }

    /// The score's 95% interval; `None` when the agents mostly replayed one pair of games.
    pub fn score_interval(&self) -> Option<(f64, f64)> {
        let interval = self.counts.interval().filter(|_| !self.totals.is_replayed())?;
        Some((interval.low, interval.high))
    }

    /// The lead in Elo; `None` at a score of 0 or 1, where it is unbounded.
    pub fn elo(&self) -> Option<f64> {
        stats::elo(self.score()?)
    }

    /// The lead's 95% interval. An end is `None` where it is unbounded, or there is no interval.
    pub fn elo_interval(&self) -> (Option<f64>, Option<f64>) {
        let (low, high) = self.score_interval().unzip();
        (low.and_then(stats::elo), high.and_then(stats::elo))
    }

    /// Positions visited for each move, if the agent counts them.
    pub fn nodes_per_move(&self) -> Option<f64> {
        self.totals.usage[0].nodes_per_move()
    }

    /// The milliseconds that a move took, if the run was timed.
    pub fn ms_per_move(&self) -> Option<f64> {
        self.totals.usage[0].milliseconds_per_move().filter(|ms| *ms > 0.0)
    }

    pub(crate) fn rating(&self) -> Rating {
        let (low, high) = self.elo_interval();
        Rating { elo: self.elo(), low, high }
    }

    pub(crate) fn likelihood_of_superiority(&self) -> Option<f64> {
        self.counts.likelihood_of_superiority().filter(|_| !self.totals.is_replayed())
    }
}
