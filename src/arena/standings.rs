//! Every agent's totals and rating, best first.

use std::ops::Range;

use super::schedule::Role;
use super::stats::{Pairing, Rating, bradley_terry};
use super::summary::{DEPTH, score};
use super::tally::{ResourceUsage, Tally};
use crate::base::sort::SharedSort;
use crate::board::Rules;
use crate::files::sheet::{Columns, columns};

/// Ratings closer than this, in Elo, count as equal: the difference is a rounding error.
const SAME_RATING: f64 = 1e-6;

/// One agent's results against all of its opponents: a row of `standings.csv`.
#[derive(Clone, Debug)]
pub struct Standing {
    rules: Rules,
    name: String,
    is_opponent: bool,
    pub(crate) is_anchor: bool,
    pub(crate) rank: usize,
    depth: Option<usize>,
    /// The agent's index in the schedule.
    pub(crate) agent: usize,
    /// Losses, draws and wins.
    pub(crate) results: [u64; 3],
    pub(crate) usage: ResourceUsage,
    pub(crate) rating: Rating,
    /// Whether any of the agent's pairings had too few distinct game beginnings.
    pub(crate) begins_alike: bool,
}

impl Standing {
    /// The agent's place, from 1. Equal scores against the same opponents share a place.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.name
    }

    /// Whether the agent is one of a gauntlet's fixed opponents.
    pub fn is_opponent(&self) -> bool {
        self.is_opponent
    }

    /// Games played.
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    /// The share of the points, from 0 to 1, with a draw as a half; `None` with no games.
    pub fn score(&self) -> Option<f64> {
        score(self.results)
    }

    /// The depth at which the agent played, in a comparison by depth.
    pub fn depth(&self) -> Option<usize> {
        self.depth
    }

    /// The agent's rating, where the anchor is 0, or without one the mean. `None` if it is
    /// unbounded.
    pub fn elo(&self) -> Option<f64> {
        self.rating.elo
    }

    /// The rating's 95% interval. An end is `None` where it is unbounded, or there is no interval.
    pub fn elo_interval(&self) -> (Option<f64>, Option<f64>) {
        (self.rating.low, self.rating.high)
    }

    pub(crate) fn role(&self) -> &'static str {
        if self.is_opponent { "opponent" } else { "agent" }
    }

    pub(crate) fn role_column() -> Columns<Self> {
        columns![row: Standing; "role" => row.role()]
    }

    pub(crate) fn columns(timing: bool) -> Columns<Self> {
        let timed = columns![row: Standing;
            "ms_per_move" => row.usage.milliseconds_per_move(),
            "nodes_per_second" => row.usage.nodes_per_second(),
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
            "nodes_per_move" => row.usage.nodes_per_move(),
        ];
        columns.and_if(timing, timed)
    }

    /// The rating's columns, if `wanted`, under names that do not clash with a summary's `elo`.
    pub(crate) fn rating_columns(wanted: bool) -> Columns<Self> {
        let columns = columns![row: Standing;
            "rating" => row.rating.elo,
            "rating_low" => row.rating.low,
            "rating_high" => row.rating.high,
        ];
        Columns::none().and_if(wanted, columns)
    }

    pub(crate) fn depth_column() -> Columns<Self> {
        Columns::none().with(DEPTH, |row: &Self| row.depth.into())
    }
}

/// Every agent's standing, best first. Groups that never meet follow one another.
pub fn standings(tally: &Tally) -> Vec<Standing> {
    tally.schedule.groups().flat_map(|group| group_standings(tally, group)).collect()
}

pub fn group_standings(tally: &Tally, group: Range<usize>) -> Vec<Standing> {
    let (schedule, anchor) = (&tally.schedule, tally.schedule.anchor(group.clone()));
    let mut table: Vec<Standing> = (group.clone())
        .map(|agent| Standing {
            rules: schedule.settings.rules,
            name: schedule.names[agent].clone(),
            is_opponent: schedule.roles[agent] == Role::Opponent,
            is_anchor: anchor == Some(agent),
            begins_alike: false,
            rank: 0,
            depth: schedule.depth_of(agent),
            agent,
            results: [0; 3],
            usage: ResourceUsage::default(),
            rating: Rating::default(),
        })
        .collect();
    let mut pairings = Vec::new();
    let all = schedule.pairings.iter().enumerate();
    for (at, agents) in all.filter(|(_, agents)| group.contains(&agents[0])) {
        let ([first, second], totals) = (agents.map(|agent| agent - group.start), tally.totals(at));
        let (counts, clusters) = (totals.counts(schedule, at), &tally.clusters[at]);
        pairings.push(Pairing { first, second, counts, clusters, replayed: totals.is_replayed() });
        for (agent, totals) in [(first, totals), (second, totals.reversed())] {
            let standing = &mut table[agent];
            standing.results = [0, 1, 2].map(|at| standing.results[at] + totals.results()[at]);
            standing.begins_alike |= totals.begins_alike();
            standing.usage = standing.usage.plus(totals.usage[0]);
        }
    }
    let anchor = anchor.map(|anchor| anchor - group.start);
    for (standing, rating) in table.iter_mut().zip(bradley_terry(group.len(), &pairings, anchor)) {
        standing.rating = rating;
    }
    // Sort by score: against the same opponents it orders agents as Elo does, and is always finite.
    let key = |standing: &Standing| standing.score().unwrap_or(-1.0);
    table.shared_sort_by(|a, b| key(b).total_cmp(&key(a)));
    let mut table = place_opponents(table, tally);
    for at in 0..table.len() {
        let is_level = |other: &&Standing| match other.is_opponent == table[at].is_opponent {
            true => key(other) == key(&table[at]),
            false => rating_gap(other, &table[at]).is_some_and(|gap| gap.abs() < SAME_RATING),
        };
        table[at].rank = table[..at].iter().find(is_level).map_or(at + 1, Standing::rank);
    }
    table
}

/// Places a gauntlet's fixed opponents among the agents. Their scores are against other opposition
/// and cannot be compared, so the ratings decide, or failing that the games between the two.
fn place_opponents(by_score: Vec<Standing>, tally: &Tally) -> Vec<Standing> {
    let (opponents, agents): (Vec<_>, Vec<_>) = by_score.into_iter().partition(|s| s.is_opponent);
    let is_ahead = |opponent: &Standing, agent: &Standing| {
        let met =
            tally.schedule.pairings.iter().position(|at| *at == [agent.agent, opponent.agent]);
        let has_won = || score(tally.totals(met?).results()).map(|score| score < 0.5);
        let is_rated_higher = rating_gap(opponent, agent).map(|gap| gap >= SAME_RATING);
        is_rated_higher.or_else(has_won).unwrap_or(true)
    };
    let (mut opponents, mut table) = (opponents.into_iter().peekable(), Vec::new());
    for agent in agents {
        while let Some(opponent) = opponents.next_if(|opponent| is_ahead(opponent, &agent)) {
            table.push(opponent);
        }
        table.push(agent);
    }
    table.extend(opponents);
    table
}

fn rating_gap(one: &Standing, other: &Standing) -> Option<f64> {
    Some(one.elo()? - other.elo()?)
}
