//! Bradley-Terry ratings for a field of agents.

use super::counts::{Counts, Sample};
use super::logistic::{ELO_PER_LOG_ODDS, elo};
use super::rating_fit::{Link, fit};
use super::rating_interval::intervals;

/// The results between two agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pairing {
    /// The index of one agent.
    pub first: usize,
    /// The index of its opponent.
    pub second: usize,
    /// The results of `first`.
    pub counts: Counts,
    /// One pair of games is over half of the pairing, so its counts carry no usable error bar.
    pub replayed: bool,
}

/// An agent's Elo relative to the mean of the rated agents. What is infinite or unknown is `None`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// The likeliest rating.
    pub elo: Option<f64>,
    /// The lower end of the 95% interval.
    pub low: Option<f64>,
    /// The upper end of the 95% interval.
    pub high: Option<f64>,
}

const UNRATED: Rating = Rating { elo: None, low: None, high: None };

/// Maximum-likelihood ratings with no prior and mean 0, a draw counting half a win each.
///
/// Ratings are finite only within a group in which every part took points from the rest. The
/// largest such group is rated, the earliest on a tie, and the other agents are not. An agent with
/// a replayed pairing has no interval.
///
/// # Panics
///
/// If a pairing that has games names an agent at or beyond `agents`.
pub fn bradley_terry(agents: usize, pairings: &[Pairing]) -> Vec<Rating> {
    let played: Vec<&Pairing> = pairings
        .iter()
        .filter(|pairing| pairing.first != pairing.second && pairing.counts.games() > 0)
        .collect();
    let mut ratings = match played[..] {
        [pairing] if agents == 2 => rate_two(pairing),
        _ => rate_field(agents, &played),
    };
    for pairing in played.iter().filter(|pairing| pairing.replayed) {
        for agent in [pairing.first, pairing.second] {
            ratings[agent] = Rating { elo: ratings[agent].elo, ..UNRATED };
        }
    }
    ratings
}

/// Splits the pairing's own figures, so that the two agree and a sweep keeps its finite bound.
fn rate_two(pairing: &Pairing) -> Vec<Rating> {
    let half = |score: Option<f64>| score.and_then(elo).map(|elo| elo / 2.0);
    // Subtracting avoids the -0 that negating an even match would print.
    let opposite = |elo: Option<f64>| elo.map(|elo| 0.0 - elo);
    let interval = pairing.counts.interval();
    let elo = half(pairing.counts.score());
    let low = half(interval.map(|interval| interval.low));
    let high = half(interval.map(|interval| interval.high));

    let mut ratings = vec![UNRATED; 2];
    ratings[pairing.first] = Rating { elo, low, high };
    ratings[pairing.second] =
        Rating { elo: opposite(elo), low: opposite(high), high: opposite(low) };
    ratings
}

fn rate_field(agents: usize, played: &[&Pairing]) -> Vec<Rating> {
    let link = |&&Pairing { first, second, counts, .. }: &&Pairing| {
        Some(Link { first, second, sample: Sample::new(&counts)? })
    };
    let links: Vec<Link> = played.iter().filter_map(link).collect();
    let group = largest_group(agents, &links);
    let mut ratings = vec![UNRATED; agents];
    if group.len() < 2 {
        return ratings;
    }

    let place = |agent: usize| group.binary_search(&agent).ok();
    let within =
        |link: Link| Some(Link { first: place(link.first)?, second: place(link.second)?, ..link });
    let links: Vec<Link> = links.into_iter().filter_map(within).collect();
    let strengths = fit(group.len(), &links);
    let intervals = intervals(&links, &strengths);
    let elo = |log_odds: f64| Some(log_odds * ELO_PER_LOG_ODDS).filter(|elo| elo.is_finite());
    for ((&agent, strength), interval) in group.iter().zip(strengths).zip(intervals) {
        ratings[agent] =
            Rating { elo: elo(strength), low: elo(interval.low), high: elo(interval.high) };
    }
    ratings
}

/// The largest strongly connected component of "took points from", in ascending order.
fn largest_group(agents: usize, links: &[Link]) -> Vec<usize> {
    let mut reaches = vec![vec![false; agents]; agents];
    for link in links {
        reaches[link.first][link.second] |= link.sample.score > 0.0;
        reaches[link.second][link.first] |= link.sample.score < 1.0;
    }
    // Warshall's closure is cubic, but so is each step of the fit.
    for via in 0..agents {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            for (reached, onward) in row.iter_mut().zip(&onward) {
                *reached |= onward;
            }
        }
    }
    let group_of = |a: usize| (0..agents).filter(|&b| reaches[a][b] && reaches[b][a]).collect();
    (0..agents).rev().map(group_of).max_by_key(Vec::len).unwrap_or_default()
}
