//! What is kept of a finished game.

use std::sync::Arc;

use super::schedule::{Fixture, Schedule};
use crate::agent::{Choice, Reason};
use crate::board::{Move, Outcome, Rules, Side, packed_moves};

pub const BEGINNING_PLIES: usize = 8;

/// A finished game of a [`Tournament`](crate::Tournament).
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub(crate) schedule: Arc<Schedule>,
    pub(crate) facts: GameFacts,
    pub(crate) moves: Vec<Move>,
    /// If moves are logged, each one after the opening, with the nanoseconds that it took.
    pub(crate) log: Vec<(Choice, u64)>,
    /// What the loser did wrong; meaningful only if the game was forfeited.
    pub(crate) forfeit_detail: String,
}

/// All that summaries need of a game. Arrays hold X's figure, then O's.
#[derive(Clone, Copy, Debug)]
pub struct GameFacts {
    pub fixture: Fixture,
    pub outcome: Outcome,
    pub reason: Reason,
    pub plies: u16,
    pub opening_plies: u16,
    /// The nodes searched; `None` for an agent that does not count them.
    pub nodes: [Option<u64>; 2],
    pub nanoseconds: [u64; 2],
    pub fingerprint: Fingerprint,
}

/// Hashes of a game's moves and of which agent was X, for counting distinct games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fingerprint {
    pub whole: u64,
    /// The hash of the first [`BEGINNING_PLIES`] plies.
    pub beginning: u64,
}

impl GameRecord {
    pub(crate) fn blank(schedule: Arc<Schedule>) -> Self {
        let facts = GameFacts {
            fixture: Fixture::default(),
            outcome: Outcome::Draw,
            reason: Reason::Full,
            plies: 0,
            opening_plies: 0,
            nodes: [None; 2],
            nanoseconds: [0; 2],
            fingerprint: Fingerprint::default(),
        };
        Self { schedule, facts, moves: Vec::new(), log: Vec::new(), forfeit_detail: String::new() }
    }

    /// The game's number in the run, from 1.
    pub fn number(&self) -> u64 {
        self.facts.fixture.number
    }

    /// The name of the agent that played `side`.
    pub fn agent(&self, side: Side) -> &str {
        &self.schedule.names[self.schedule.seats(&self.facts.fixture)[side as usize]]
    }

    /// Who won.
    pub fn outcome(&self) -> Outcome {
        self.facts.outcome
    }

    /// Why the game ended.
    pub fn reason(&self) -> Reason {
        self.facts.reason
    }

    /// Every move, those of the opening included.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The positions that `side` visited, if its agent counts them.
    pub fn nodes(&self, side: Side) -> Option<u64> {
        self.facts.nodes[side as usize]
    }
}

impl GameFacts {
    /// How many moves the agent on `side` chose, which excludes the opening.
    #[inline]
    pub fn moves_by(&self, side: usize) -> u64 {
        let up_to = |plies: u16| (u64::from(plies) + 1 - side as u64) / 2;
        up_to(self.plies) - up_to(self.opening_plies)
    }
}

/// Why a game that was played to its end has this outcome.
#[inline]
pub fn reason_of(outcome: Outcome, rules: Rules) -> Reason {
    if outcome == Outcome::Draw || rules.is_counting() { Reason::Full } else { Reason::Line }
}

/// Stored runs depend on `whole`, since a sample of its values gives an estimate of distinct games.
#[inline(always)]
pub fn fingerprint(moves: &[Move], swapped: bool) -> Fingerprint {
    let whole = hash(moves, swapped);
    let beginning = moves.first_chunk::<BEGINNING_PLIES>();
    Fingerprint { whole, beginning: beginning.map_or(whole, |first| hash(first, swapped)) }
}

#[inline(always)]
fn hash(moves: &[Move], swapped: bool) -> u64 {
    let (fours, rest) = packed_moves(moves);
    let mut hash = scramble(2 * moves.len() as u64 + u64::from(swapped));
    for four in fours {
        hash = scramble(hash ^ four);
    }
    scramble(hash ^ rest)
}

/// The finalizer of SplitMix64: one to one, and every bit depends on every bit.
#[inline]
pub fn scramble(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}
