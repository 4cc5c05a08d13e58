//! Every agent's totals and rating, best first.

use super::summary::score;
use super::tally::{Effort, Tally};
use crate::stats::{Pairing, Rating, bradley_terry};

#[derive(Clone, Debug)]
pub struct Standing {
    /// Equal scores share a rank.
    pub rank: usize,
    /// The agent's index in the schedule.
    pub agent: usize,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    pub effort: Effort,
    pub rating: Rating,
}

impl Standing {
    pub fn score(&self) -> Option<f64> {
        score(self.results)
    }
}

pub fn standings(tally: &Tally) -> Vec<Standing> {
    let schedule = &tally.schedule;
    let totals: Vec<_> = (0..schedule.pairings.len()).map(|at| tally.totals(at)).collect();
    let pairings: Vec<Pairing> = std::iter::zip(&schedule.pairings, &totals)
        .map(|(&[first, second], totals)| Pairing {
            first,
            second,
            counts: totals.counts(schedule),
            replayed: totals.is_replayed(),
        })
        .collect();
    let blank = |(agent, rating)| Standing {
        rank: 0,
        agent,
        results: [0; 3],
        effort: Effort::default(),
        rating,
    };
    let ratings = bradley_terry(schedule.names.len(), &pairings);
    let mut table: Vec<Standing> = ratings.into_iter().enumerate().map(blank).collect();
    for (&[first, second], totals) in schedule.pairings.iter().zip(totals) {
        for (agent, totals) in [(first, totals), (second, totals.reversed())] {
            let standing = &mut table[agent];
            standing.results = [0, 1, 2].map(|at| standing.results[at] + totals.results()[at]);
            standing.effort = standing.effort.plus(totals.efforts[0]);
        }
    }
    // In a round robin the order of the scores is that of the ratings, and always defined.
    let key = |standing: &Standing| standing.score().unwrap_or(-1.0);
    table.sort_by(|a, b| key(b).total_cmp(&key(a)));
    for at in 0..table.len() {
        table[at].rank = 1 + table.partition_point(|better| key(better) > key(&table[at]));
    }
    table
}
