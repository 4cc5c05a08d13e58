//! Who plays whom in each game. A game depends on its number alone.

use std::ops::Range;

use super::settings::{RunSettings, Sides};
use super::shard::Shard;
use crate::agent::Effort;

/// The plain facts of a run: all that is needed to make sense of its games.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub settings: RunSettings,
    pub names: Vec<String>,
    /// Indices into `names`, the first-listed agent first. Pairings are played in this order.
    pub pairings: Vec<[usize; 2]>,
    /// How many games are played here up to the end of each pairing.
    pub ends: Vec<u64>,
    /// Whether the log of moves has the counts beyond `nodes`, which an older run's lacks.
    pub logs_work: bool,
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
    pub fn new(settings: RunSettings, names: Vec<String>) -> Self {
        let (shard, games) = (settings.shard.unwrap_or(Shard::WHOLE), settings.games);
        let mut schedule =
            Self { settings, names, pairings: Vec::new(), ends: Vec::new(), logs_work: true };
        schedule.pairings = schedule.groups().flat_map(round_robin).collect();
        let pairs = games.div_ceil(2);
        let add = |total: &mut u64, pairing: u64| {
            let first = shard.wait_after(pairing * pairs);
            let taken = pairs.saturating_sub(first).div_ceil(shard.count);
            let has_last = taken > 0 && first + (taken - 1) * shard.count == pairs - 1;
            *total += 2 * taken - u64::from(has_last && games % 2 == 1);
            Some(*total)
        };
        schedule.ends = (0..schedule.pairings.len() as u64).scan(0, add).collect();
        schedule
    }

    /// The games of this shard, or of the run if it has none.
    pub fn total_games(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The games of all shards together.
    pub fn games_in_whole_run(&self) -> u64 {
        self.settings.games * self.pairings.len() as u64
    }

    /// The agents of each round robin.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.names.len() / self.settings.levels.len().max(1);
        (0..self.names.len()).step_by(size).map(move |start| start..start + size)
    }

    /// That of an agent's level, in a comparison by depth.
    pub fn depth_of(&self, agent: usize) -> Option<usize> {
        let group = self.groups().position(|group| group.contains(&agent))?;
        match self.settings.levels.get(group)?.0 {
            Effort::Depth(depth) => Some(depth),
            _ => None,
        }
    }

    /// The game that this shard plays after `played` others.
    #[inline]
    pub fn fixture(&self, played: u64) -> Fixture {
        let shard = self.settings.shard.unwrap_or(Shard::WHOLE);
        let pairing = self.ends.partition_point(|end| *end <= played);
        let within = played - pairing.checked_sub(1).map_or(0, |before| self.ends[before]);
        let first = shard.wait_after(pairing as u64 * self.settings.games.div_ceil(2));
        self.place(pairing, 2 * (first + within / 2 * shard.count) + within % 2)
    }

    /// The game with this number, in whichever shard.
    pub fn numbered(&self, number: u64) -> Option<Fixture> {
        let before = number.checked_sub(1).filter(|before| *before < self.games_in_whole_run())?;
        Some(self.place((before / self.settings.games) as usize, before % self.settings.games))
    }

    #[inline]
    fn place(&self, pairing: usize, round: u64) -> Fixture {
        Fixture {
            number: pairing as u64 * self.settings.games + round + 1,
            pair: pairing as u64 * self.settings.games.div_ceil(2) + round / 2 + 1,
            pairing,
            round,
            swapped: self.settings.sides == Sides::Alternate && round % 2 == 1,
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
fn round_robin(agents: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
    let end = agents.end;
    agents.flat_map(move |first| (first + 1..end).map(move |second| [first, second]))
}
