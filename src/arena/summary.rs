//! How one agent did against one opponent, with error bars.

use super::tally::{Tally, Totals};
use crate::stats::{self, Counts};

/// One agent's results against one opponent: a row of `summary.csv`.
#[derive(Clone, Debug)]
pub struct Summary {
    agent: String,
    opponent: String,
    pub(crate) totals: Totals,
    pub(crate) counts: Counts,
}

/// How a [`Tournament`](crate::Tournament) ended.
#[derive(Clone, Debug)]
pub struct Results {
    seed: u64,
    summaries: Vec<Summary>,
}

impl Results {
    /// The seed that repeats the tournament.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Two for each pairing, its first-listed agent's first.
    pub fn summaries(&self) -> &[Summary] {
        &self.summaries
    }
}

impl Tally {
    pub fn results(&self) -> Results {
        Results { seed: self.schedule.seed, summaries: self.summaries() }
    }

    /// Two for each pairing, its first agent's first.
    pub fn summaries(&self) -> Vec<Summary> {
        let schedule = &self.schedule;
        let summary = |agent: usize, opponent: usize, totals: Totals| Summary {
            agent: schedule.names[agent].clone(),
            opponent: schedule.names[opponent].clone(),
            totals,
            counts: totals.counts(schedule),
        };
        let both = |(pairing, &[first, second]): (usize, &[usize; 2])| {
            let totals = self.totals(pairing);
            [summary(first, second, totals), summary(second, first, totals.reversed())]
        };
        schedule.pairings.iter().enumerate().flat_map(both).collect()
    }
}

/// The share of the points that `[losses, draws, wins]` took.
pub fn score(results: [u64; 3]) -> Option<f64> {
    Counts::Games(results).score()
}

impl Summary {
    /// Whose results these are.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// Whom they were against.
    pub fn opponent(&self) -> &str {
        &self.opponent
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

    /// From 0 to 1, with a draw as a half; `None` with no games.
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

    /// Positions visited for each move, if the agent counts them.
    pub fn nodes_per_move(&self) -> Option<f64> {
        self.totals.efforts[0].nodes_per_move()
    }

    pub(crate) fn rating(&self) -> stats::Rating {
        let (low, high) = self.score_interval().unzip();
        stats::Rating {
            elo: self.elo(),
            low: low.and_then(stats::elo),
            high: high.and_then(stats::elo),
        }
    }

    pub(crate) fn likelihood_of_superiority(&self) -> Option<f64> {
        self.counts.likelihood_of_superiority().filter(|_| !self.totals.is_replayed())
    }
}
