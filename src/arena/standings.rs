//! Every agent's totals and rating, best first.

use std::ops::Range;

use super::summary::score;
use super::tally::{Spending, Tally};
use crate::stats::{Pairing, Rating, bradley_terry};

#[derive(Clone, Debug)]
pub struct Standing {
    /// Equal scores share a rank.
    pub rank: usize,
    /// The agent's index in the schedule.
    pub agent: usize,
    /// Losses, draws and wins.
    pub results: [u64; 3],
    pub effort: Spending,
    pub rating: Rating,
}

impl Standing {
    pub fn score(&self) -> Option<f64> {
        score(self.results)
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
            rank: 0,
            agent,
            results: [0; 3],
            effort: Spending::default(),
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
            standing.effort = standing.effort.plus(totals.efforts[0]);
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
