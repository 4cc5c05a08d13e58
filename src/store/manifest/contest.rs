//! From a manifest back to the agents and openings that its run was played with.

use std::sync::Arc;

use super::{Manifest, OpeningsEntry};
use crate::agent::{AgentSpec, Entrant};
use crate::arena::{Contest, Openings, Schedule, Tournament};
use crate::board::Game;
use crate::error::{Error, Result, quoted};
use crate::eval::DEFAULT_EVALUATION;
use crate::store::checksum::Checksum;

impl Manifest {
    /// It needs nothing from outside the manifest but the outside agents' programs.
    pub fn contest(&self, schedule: &Arc<Schedule>, threads: usize) -> Result<Contest> {
        self.versions.check_revision()?;
        let rules = schedule.rules;
        let mut tournament =
            Tournament::new(rules).agents(self.specs()?).games(self.games).threads(threads);
        for (name, formula) in self.evals.iter().filter(|(name, _)| *name != DEFAULT_EVALUATION) {
            tournament.definitions.define(name, formula)?;
        }
        tournament.openings = match &self.openings {
            OpeningsEntry::Plies(0) => Openings::None,
            OpeningsEntry::Plies(plies) => Openings::Random(*plies),
            OpeningsEntry::Listed(texts) => {
                let games = texts.iter().map(|text| Game::from_moves(rules, text));
                let games = games.collect::<Result<Vec<_>>>()?;
                if games.is_empty() || games.iter().any(|game| game.outcome().is_some()) {
                    return Err(super::damaged("`openings` is empty, or one ends the game"));
                }
                Openings::Listed(games.iter().map(|game| game.moves().to_vec()).collect())
            }
        };
        tournament.log_moves = self.log_moves;
        let contest = Contest { schedule: schedule.clone(), ..tournament.check()? };
        for (entrant, entry) in contest.entrants.iter().zip(&self.agents) {
            if file_checksum(entrant) != entry.file_checksum {
                return Err(Error::input(format!(
                    "the file of {} has changed",
                    quoted(&entry.name)
                ))
                .fix("put back the one that the run began with, or start a new run"));
            }
        }
        Ok(contest)
    }

    fn specs(&self) -> Result<Vec<AgentSpec>> {
        let specs = self.agents.iter().map(|agent| match &agent.spec {
            Some(spec) => Ok(spec.parse::<AgentSpec>()?.named(&agent.name)),
            None => Err(Error::input(format!("{} was written in Rust", quoted(&agent.name)))
                .fix("only the program that entered it can play it: run that again")),
        });
        specs.collect()
    }
}

/// Of a Python agent's file, so that two versions of it never count as one agent.
pub fn file_checksum(entrant: &Entrant) -> Option<String> {
    Some(Checksum::of(entrant.program()?.source()?).text())
}
