//! Who plays whom in each game. A game depends on its number alone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::settings::{RunSettings, Sides};
use super::shard::Shard;
use crate::agent::{Effort, Exclusion};
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::base::text::listed;

/// A run's settings, agents and pairings: all that is needed to interpret its games.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub settings: RunSettings,
    pub names: Vec<String>,
    /// Each agent's role, in the order of `names`.
    pub roles: Vec<Role>,
    /// Whether each agent is `random` or `winblock`, whose games vary without openings.
    pub plays_randomly: Vec<bool>,
    pub excluded: Vec<Exclusion>,
    /// The specs of the classes that were entered. Agents added later inherit their options.
    pub classes: Vec<String>,
    /// The agents whose evaluations cannot tell positions apart.
    pub constant_evaluations: Vec<String>,
    /// Indices into `names`, the first-listed agent first. Pairings are played in this order.
    pub pairings: Vec<[usize; 2]>,
    /// The number of games that this shard plays up to the end of each pairing.
    pub ends: Vec<u64>,
    /// Whether engine revision 1 played the run. Its log of moves then has no count but `nodes`,
    /// and its CSV files guard less text against spreadsheets.
    pub is_first_revision: bool,
    /// Whether the n-th games of all pairings had the same opening and dice, as from revision 3.
    pub shares_randomness: bool,
}

/// An agent's role in a run, which decides which agents it plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Agent,
    /// A gauntlet's fixed opponent. The other agents meet these and not each other.
    Opponent,
    /// An agent added later. Its games come last, so that earlier games keep their numbers.
    Latecomer,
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
    pub fn new(settings: RunSettings, names: Vec<String>, roles: Vec<Role>) -> Self {
        let (shard, games) = (settings.shard.unwrap_or(Shard::WHOLE), settings.games);
        let mut schedule = Self {
            plays_randomly: vec![false; names.len()],
            settings,
            names,
            roles,
            excluded: Vec::new(),
            classes: Vec::new(),
            constant_evaluations: Vec::new(),
            pairings: Vec::new(),
            ends: Vec::new(),
            is_first_revision: false,
            shares_randomness: true,
        };
        schedule.pairings = schedule.pair_up();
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

    fn pair_up(&self) -> Vec<[usize; 2]> {
        let (all, opponents) = (0..self.names.len(), self.opponents());
        if self.is_gauntlet() {
            let agents = all.filter(|agent| !opponents.contains(agent));
            return agents.flat_map(|agent| opponents.iter().map(move |&to| [agent, to])).collect();
        }
        let on_time = self.roles.iter().take_while(|role| **role != Role::Latecomer).count();
        let first =
            self.groups().flat_map(|group| round_robin(group.start..group.end.min(on_time)));
        let late = (on_time..all.end).flat_map(|late| (0..late).map(move |early| [early, late]));
        first.chain(late).collect()
    }

    /// Whether the games of this pairing start from openings, and so come in pairs.
    pub fn has_openings(&self, pairing: usize) -> bool {
        let varies = || self.pairings[pairing].iter().any(|&agent| self.plays_randomly[agent]);
        self.settings.openings.are_used() && !(self.settings.default_openings && varies())
    }

    pub fn has_any_openings(&self) -> bool {
        (0..self.pairings.len()).any(|pairing| self.has_openings(pairing))
    }

    /// The agent of this group whose rating is 0. In a comparison by depth, each group has its own.
    pub fn anchor(&self, mut group: Range<usize>) -> Option<usize> {
        let anchor = self.settings.anchor.as_ref()?;
        let at_depth = self.depth_of(group.start).map(|depth| format!("{anchor}@{depth}"));
        group.find(|&agent| [Some(anchor), at_depth.as_ref()].contains(&Some(&self.names[agent])))
    }

    pub fn check_anchor(&self) -> Result<()> {
        let Some(anchor) = &self.settings.anchor else { return Ok(()) };
        if self.groups().all(|group| self.anchor(group).is_some()) {
            return Ok(());
        }
        let names = &self.names[self.groups().next().unwrap_or_default()];
        let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
        if self.settings.levels.len() > 1 {
            names.iter_mut().for_each(|name| *name = name.rsplit_once('@').map_or(name, |at| at.0));
        }
        let guess = did_you_mean(anchor, names.iter().copied());
        Err(Error::input(format!("the anchor {} is not among the agents", quoted(anchor)))
            .fix(format!("{guess}they are {}", listed(&names)))
            .about("anchor"))
    }

    pub fn is_gauntlet(&self) -> bool {
        self.roles.contains(&Role::Opponent)
    }

    /// A gauntlet's fixed opponents.
    pub fn opponents(&self) -> Vec<usize> {
        (0..self.roles.len()).filter(|&agent| self.roles[agent] == Role::Opponent).collect()
    }

    /// The pairings and game counts that remain after `played` games. Do not take game numbers from
    /// the result.
    pub fn after(&self, played: u64) -> Self {
        let done = self.ends.partition_point(|end| *end <= played);
        let ends = self.ends[done..].iter().map(|end| end - played).collect();
        Self { pairings: self.pairings[done..].to_vec(), ends, ..self.clone() }
    }

    /// The games of this shard, or of the run if it has none.
    pub fn total_games(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The games of all shards together.
    pub fn games_in_whole_run(&self) -> u64 {
        self.settings.games * self.pairings.len() as u64
    }

    /// The ranges of agents that are ranked together: all agents, or one range per search budget.
    pub fn groups(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let size = self.names.len() / self.settings.levels.len().max(1);
        (0..self.names.len()).step_by(size).map(move |start| start..start + size)
    }

    /// The search depth of an agent's level, in a comparison by depth.
    pub fn depth_of(&self, agent: usize) -> Option<usize> {
        let group = self.groups().position(|group| group.contains(&agent))?;
        match self.settings.levels.get(group)?.0 {
            Effort::Depth(depth) => Some(depth),
            _ => None,
        }
    }

    /// The next game of this shard, once it has played `played` games.
    #[inline(always)]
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

    /// The indices of the agents that play X and O in `fixture`.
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
