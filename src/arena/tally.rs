//! Running totals, fed with games in order.

use std::sync::Arc;

use super::distinct::{DistinctCounter, ENOUGH_BEGINNINGS};
use super::record::{GameFacts, scramble};
use super::schedule::Schedule;
use super::stats::{Clusters, Counts, Hypothesis};
use crate::agent::Reason;
use crate::board::Outcome;

/// The resources that one agent has used in one pairing.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUsage {
    pub moves: u64,
    pub nodes: Option<u64>,
    pub nanoseconds: u64,
    pub forfeits: u64,
}

impl ResourceUsage {
    pub fn plus(self, other: Self) -> Self {
        let sum = self.nodes.unwrap_or(0).saturating_add(other.nodes.unwrap_or(0));
        Self {
            moves: self.moves + other.moves,
            nodes: self.nodes.or(other.nodes).map(|_| sum),
            nanoseconds: self.nanoseconds + other.nanoseconds,
            forfeits: self.forfeits + other.forfeits,
        }
    }

    pub fn nodes_per_move(&self) -> Option<f64> {
        self.nodes.filter(|_| self.moves > 0).map(|nodes| nodes as f64 / self.moves as f64)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        let nodes = self.nodes.filter(|nodes| *nodes > 0 && self.nanoseconds > 0)?;
        Some((nodes as f64 * 1e9 / self.nanoseconds as f64).round())
    }

    pub fn milliseconds_per_move(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.nanoseconds as f64 / 1e6 / self.moves as f64)
    }
}

/// A pairing's totals, as one of its agents sees them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    /// Losses, draws and wins as X, then as O.
    pub by_side: [[u64; 3]; 2],
    /// The number of game pairs in which the agent won 0, 1, 2, 3 and 4 half points.
    pairs: [u64; 5],
    /// What this agent used, then what its opponent used.
    pub usage: [ResourceUsage; 2],
    pub distinct_games: u64,
    pub distinct_is_estimate: bool,
    /// The number of distinct beginnings, counted only as far as
    /// [`begins_alike`](Self::begins_alike) needs.
    pub distinct_beginnings: u64,
    commonest_pair: u64,
}

impl Totals {
    /// Losses, draws and wins.
    pub fn results(&self) -> [u64; 3] {
        [0, 1, 2].map(|result| self.by_side[0][result] + self.by_side[1][result])
    }

    pub fn games(&self) -> u64 {
        self.results().iter().sum()
    }

    /// The independent observations: pairs where they share an opening, else games.
    pub fn counts(&self, schedule: &Schedule, pairing: usize) -> Counts {
        if !schedule.has_openings(pairing) {
            return Counts::Games(self.results());
        }
        if self.games().is_multiple_of(2) || schedule.settings.games.is_multiple_of(2) {
            return Counts::Pairs(self.pairs);
        }
        let half_points =
            |counts: &[u64]| (0..).zip(counts).map(|(n, count)| n * count).sum::<u64>();
        let last_game = half_points(&self.results()) - half_points(&self.pairs);
        Counts::PairsAndOne(self.pairs, last_game as usize)
    }

    /// Whether repeats of a single pair of games make up over half of the pairing.
    pub fn is_replayed(&self) -> bool {
        self.commonest_pair > 1 && 4 * self.commonest_pair > self.games()
    }

    /// Whether the games have so few distinct beginnings that the result may not generalise.
    pub fn begins_alike(&self) -> bool {
        self.distinct_beginnings < (self.games() / 2).min(ENOUGH_BEGINNINGS) && !self.is_replayed()
    }

    /// The same totals as the opponent sees them.
    pub fn reversed(mut self) -> Self {
        self.by_side.reverse();
        self.by_side.iter_mut().for_each(|results| results.reverse());
        self.pairs.reverse();
        self.usage.reverse();
        self
    }
}

/// A game that an agent lost by giving no legal move.
#[derive(Clone, Debug)]
pub struct Forfeit {
    pub game: u64,
    /// The ply of the forfeit, counted from 1.
    pub ply: u16,
    pub reason: Reason,
    /// What went wrong; empty until [`Tally::explain_forfeit`] fills it in.
    pub detail: String,
}

impl Forfeit {
    /// The reason and the detail, such as `crash: KeyError: 3 (line 12)`.
    pub fn cause(&self) -> String {
        self.reason.with_detail(&self.detail)
    }
}

pub struct Tally {
    pub schedule: Arc<Schedule>,
    played: u64,
    /// Each pairing's totals, as its first agent sees them.
    totals: Vec<Totals>,
    /// Each pairing's results by cluster; empty unless the pairings share openings and dice.
    pub clusters: Vec<Clusters>,
    /// The index of the pairing in progress, which `variety` describes. Pairings are played one
    /// after another.
    pairing: usize,
    variety: DistinctCounter,
    /// The half points and fingerprint of a pair's first game.
    open_pair: (usize, u64),
    decision: Option<Hypothesis>,
    /// Each agent's first forfeit.
    pub first_forfeits: Vec<Option<Forfeit>>,
}

impl Tally {
    pub fn new(schedule: Arc<Schedule>) -> Self {
        let totals = vec![Totals::default(); schedule.pairings.len()];
        Self {
            first_forfeits: vec![None; schedule.names.len()],
            clusters: vec![Clusters::NONE; totals.len()],
            schedule,
            played: 0,
            totals,
            pairing: 0,
            variety: DistinctCounter::new(),
            open_pair: (0, 0),
            decision: None,
        }
    }

    /// Switches to `schedule`, which must be the current one with latecomers added.
    pub fn extend(&mut self, schedule: Arc<Schedule>) {
        self.totals.resize(schedule.pairings.len(), Totals::default());
        self.clusters.resize(schedule.pairings.len(), Clusters::NONE);
        self.first_forfeits.resize(schedule.names.len(), None);
        self.schedule = schedule;
    }

    /// Keeps what went wrong in a game, if it was some agent's first forfeit.
    pub fn explain_forfeit(&mut self, game: u64, detail: &str) {
        for first in self.first_forfeits.iter_mut().flatten().filter(|first| first.game == game) {
            detail.clone_into(&mut first.detail);
        }
    }

    #[cold]
    fn note_forfeit(&mut self, facts: &GameFacts) {
        let loser = self.schedule.seats(&facts.fixture)[usize::from(facts.plies) % 2];
        let (game, ply, reason) = (facts.fixture.number, facts.plies + 1, facts.reason);
        self.first_forfeits[loser].get_or_insert(Forfeit { game, ply, reason, detail: "".into() });
    }

    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn is_complete(&self) -> bool {
        self.played == self.schedule.total_games() || self.decision.is_some()
    }

    /// The hypothesis that the sequential test has accepted, if it has decided.
    pub fn decision(&self) -> Option<Hypothesis> {
        self.decision
    }

    /// Counts the next games until the run is complete, and returns how many that took.
    pub fn count(&mut self, games: &[GameFacts]) -> usize {
        let before = self.played;
        for game in games {
            if self.is_complete() {
                break;
            }
            self.add(game);
        }
        (self.played - before) as usize
    }

    pub fn totals(&self, pairing: usize) -> Totals {
        let totals = self.totals[pairing];
        if pairing != self.pairing {
            return totals;
        }
        let (distinct_games, distinct_is_estimate) = self.variety.distinct_games();
        Totals {
            distinct_games: distinct_games.min(totals.games()),
            distinct_is_estimate,
            distinct_beginnings: self.variety.distinct_beginnings(),
            commonest_pair: self.variety.commonest_pair(),
            ..totals
        }
    }

    fn add(&mut self, game: &GameFacts) {
        if game.fixture.pairing != self.pairing {
            self.totals[self.pairing] = self.totals(self.pairing);
            (self.pairing, self.variety) = (game.fixture.pairing, DistinctCounter::new());
        }
        self.played += 1;
        if game.reason.is_forfeit() {
            self.note_forfeit(game);
        }
        let totals = &mut self.totals[self.pairing];
        let first_seat = usize::from(game.fixture.swapped);
        let half_points = match game.outcome {
            Outcome::Draw => 1,
            Outcome::Win(side) => 2 * usize::from(side as usize == first_seat),
        };
        totals.by_side[first_seat][half_points] += 1;
        if self.schedule.shares_randomness {
            self.clusters[self.pairing].add(game.fixture.round / 2, half_points);
        }
        for seat in 0..2 {
            let spent = &mut totals.usage[seat ^ first_seat];
            *spent = spent.plus(ResourceUsage {
                moves: game.moves_by(seat),
                nodes: game.nodes[seat],
                nanoseconds: game.nanoseconds[seat],
                forfeits: u64::from(
                    game.reason.is_forfeit() && usize::from(game.plies) % 2 == seat,
                ),
            });
        }
        self.variety.add_game(game.fingerprint);
        if game.fixture.round.is_multiple_of(2) {
            self.open_pair = (half_points, game.fingerprint.whole);
        } else {
            totals.pairs[self.open_pair.0 + half_points] += 1;
            self.variety.add_pair(scramble(self.open_pair.1) ^ game.fingerprint.whole);
            self.decision = self
                .schedule
                .settings
                .sprt
                .and_then(|test| test.decide(&totals.counts(&self.schedule, self.pairing)));
        }
    }
}
