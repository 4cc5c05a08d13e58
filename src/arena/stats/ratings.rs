//! Bradley-Terry ratings for a field of agents.

use super::counts::{Counts, ScoreSample};
use super::design_effect::Clusters;
use super::functions::{ELO_PER_LOG_ODDS, elo};
use super::rating_fit::{RatedPairing, fit};
use super::rating_interval::intervals;

/// The results between two agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pairing<'a> {
    /// The index of one agent.
    pub first: usize,
    /// The index of its opponent.
    pub second: usize,
    /// The results of `first`.
    pub counts: Counts,
    /// The results by cluster; empty if the pairing shares no openings or dice with the others.
    pub clusters: &'a Clusters,
    /// Whether one pair of games makes up over half of the pairing, so that the counts give no
    /// usable interval.
    pub replayed: bool,
}

/// An agent's Elo, from the anchor or from the mean. What is infinite or unknown is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    /// The likeliest rating.
    pub elo: Option<f64>,
    /// The lower end of the rating's 95% interval.
    pub low: Option<f64>,
    /// The upper end of the rating's 95% interval.
    pub high: Option<f64>,
}

/// Maximum-likelihood ratings with no prior, a draw counting half a win each. The `anchor` is at 0,
/// or without one the mean is.
///
/// Ratings are finite only within a group in which every part took points from the rest. The
/// anchor's group is rated, or else the largest, and the other agents are not. An agent with a
/// replayed pairing has no interval.
///
/// # Panics
///
/// If a pairing that has games names an agent at or beyond `agents`.
pub fn bradley_terry(agents: usize, pairings: &[Pairing], anchor: Option<usize>) -> Vec<Rating> {
    let played: Vec<&Pairing> = pairings
        .iter()
        .filter(|pairing| pairing.first != pairing.second && pairing.counts.games() > 0)
        .collect();
    let all_meet = |anchor| played.iter().all(|met| met.first == anchor || met.second == anchor);
    // A rating that rests on one pairing is taken from it, so that the standings agree with the
    // summary and a sweep keeps its finite bound.
    let mut ratings = vec![Rating::default(); agents];
    match (anchor, &played[..]) {
        (Some(anchor), _) if all_meet(anchor) => {
            played.iter().for_each(|it| rate_pairing(it, 1.0, &mut ratings))
        }
        (None, [pairing]) if agents == 2 => rate_pairing(pairing, 0.5, &mut ratings),
        _ => rate_field(&played, anchor, &mut ratings),
    }
    for pairing in played.iter().filter(|pairing| pairing.replayed) {
        for agent in [pairing.first, pairing.second] {
            ratings[agent] = Rating { elo: ratings[agent].elo, ..Rating::default() };
        }
    }
    if let Some(anchor) = anchor {
        ratings[anchor] = Rating { elo: Some(0.0), low: Some(0.0), high: Some(0.0) };
    }
    ratings
}

/// Rates each of the pairing's agents at `share` of its Elo lead over the other.
fn rate_pairing(pairing: &Pairing, share: f64, ratings: &mut [Rating]) {
    let (score, interval) = (pairing.counts.score(), pairing.counts.interval());
    let scores = [score, interval.map(|it| it.low), interval.map(|it| it.high)];
    let leads = scores.map(|score| Some(elo(score?)? * share));
    let [elo, low, high] = leads;
    ratings[pairing.first] = Rating { elo, low, high };
    // Subtracting avoids the -0 that negating an even match would print.
    let [elo, high, low] = leads.map(|lead| Some(0.0 - lead?));
    ratings[pairing.second] = Rating { elo, low, high };
}

fn rate_field<'a>(played: &[&Pairing<'a>], anchor: Option<usize>, ratings: &mut [Rating]) {
    let link = |&&Pairing { first, second, counts, clusters, .. }: &&Pairing<'a>| {
        Some(RatedPairing { first, second, sample: ScoreSample::new(&counts)?, clusters })
    };
    let links: Vec<RatedPairing> = played.iter().filter_map(link).collect();
    let group = rated_group(ratings.len(), &links, anchor);
    if group.len() < 2 {
        return;
    }

    let place = |agent: usize| group.binary_search(&agent).ok();
    let within = |link: RatedPairing<'a>| {
        Some(RatedPairing { first: place(link.first)?, second: place(link.second)?, ..link })
    };
    let links: Vec<RatedPairing> = links.into_iter().filter_map(within).collect();
    let (mut strengths, anchor) = (fit(group.len(), &links), anchor.and_then(place));
    let zero = anchor.map_or(0.0, |anchor| strengths[anchor]);
    strengths.iter_mut().for_each(|strength| *strength -= zero);
    let intervals = intervals(&links, &strengths, anchor);
    let elo = |log_odds: f64| Some(log_odds * ELO_PER_LOG_ODDS).filter(|elo| elo.is_finite());
    for ((&agent, strength), interval) in group.iter().zip(strengths).zip(intervals) {
        ratings[agent] =
            Rating { elo: elo(strength), low: elo(interval.low), high: elo(interval.high) };
    }
}

/// The anchor's strongly connected component of "took points from", or else the largest, the
/// earliest on a tie. Its agents are in ascending order.
fn rated_group(agents: usize, links: &[RatedPairing], anchor: Option<usize>) -> Vec<usize> {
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
    let largest = || (0..agents).rev().map(group_of).max_by_key(Vec::len);
    anchor.map(group_of).or_else(largest).unwrap_or_default()
}
