//! Who plays whom in each game. A game depends on its number alone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::rules::Rules;
use crate::stats::Sprt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sides {
    #[default]
    Alternate,
    /// The first-listed agent is always X.
    Fixed,
}

/// The plain facts of a run: all that is needed to make sense of its games.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub rules: Rules,
    pub names: Vec<String>,
    /// Indices into `names`, the first-listed agent first. Pairings are played in this order.
    pub pairings: Vec<[usize; 2]>,
    /// Games in each pairing.
    pub games: u64,
    pub sides: Sides,
    pub seed: u64,
    /// Whether the two games of a pair share an opening, and so are not independent.
    pub shares_openings: bool,
    pub timing: bool,
    /// Ends the run's one pairing as soon as it decides.
    pub sprt: Option<Sprt>,
    /// If not empty, `names` falls into as many equal groups, which never meet. Each of these
    /// says in words what sets its group apart, such as "at depth 4".
    pub levels: Vec<String>,
}

/// One game's place in the schedule. All but `number` and `pair` count from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixture {
    pub number: u64,
    pub pair: u64,
    pub pairing: usize,
    /// The game's place within its pairing.
    pub round: u64,
    /// Whether the pairing's first agent plays O.
    pub swapped: bool,
}

impl Schedule {
    pub fn total_games(&self) -> u64 {
        self.games * self.pairings.len() as u64
    }

    /// The agents of each round robin.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.names.len() / self.levels.len().max(1);
        (0..self.names.len()).step_by(size).map(move |start| start..start + size)
    }

    /// The game that comes after `played` others.
    #[inline]
    pub fn fixture(&self, played: u64) -> Fixture {
        let (pairing, round) = (played / self.games, played % self.games);
        Fixture {
            number: played + 1,
            pair: pairing * self.games.div_ceil(2) + round / 2 + 1,
            pairing: pairing as usize,
            round,
            swapped: self.sides == Sides::Alternate && round % 2 == 1,
        }
    }

    /// The agents that play X and O.
    #[inline]
    pub fn seats(&self, fixture: &Fixture) -> [usize; 2] {
        let [first, second] = self.pairings[fixture.pairing];
        if fixture.swapped { [second, first] } else { [first, second] }
    }
}

/// Every two of `agents`, in listed order.
pub fn round_robin(agents: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
    let end = agents.end;
    agents.flat_map(move |first| (first + 1..end).map(move |second| [first, second]))
}
