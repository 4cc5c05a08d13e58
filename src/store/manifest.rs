//! `manifest.toml`: every setting that decides a run's results, with the defaults filled in.
//!
//! It leaves out the threads, the folder and the time, so that it too repeats to the byte.

use serde::Serialize;

use crate::arena::{Contest, Sides, Tally};
use crate::sheet::Dialect;

/// The layout of a run folder.
const FORMAT_VERSION: u32 = 1;

/// Goes up whenever the same settings would give other games or node counts.
const ENGINE_REVISION: u32 = 1;

#[derive(Serialize)]
pub struct Manifest {
    format_version: u32,
    program_version: String,
    engine_revision: u32,
    command: String,
    seed: Seed,
    game: String,
    games: u64,
    sides: Sides,
    log_moves: bool,
    timing: bool,
    decimal_comma: bool,
    games_played: u64,
    complete: bool,
    agents: Vec<AgentEntry>,
}

/// TOML's integers end at 2^63 - 1.
#[derive(Serialize)]
#[serde(untagged)]
enum Seed {
    Number(i64),
    Digits(String),
}

#[derive(Serialize)]
struct AgentEntry {
    name: String,
    spec: Option<String>,
}

impl Manifest {
    pub fn new(command: &str, contest: &Contest, tally: &Tally, dialect: Dialect) -> Self {
        let schedule = &contest.schedule;
        let seed = schedule.seed;
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            engine_revision: ENGINE_REVISION,
            command: command.to_owned(),
            seed: seed.try_into().map_or_else(|_| Seed::Digits(seed.to_string()), Seed::Number),
            game: schedule.rules.to_string(),
            games: schedule.games,
            sides: schedule.sides,
            log_moves: contest.log_moves,
            timing: schedule.timing,
            decimal_comma: dialect.decimal_comma,
            games_played: tally.played(),
            complete: tally.is_complete(),
            agents: (contest.entrants.iter())
                .map(|entrant| AgentEntry {
                    name: entrant.name.clone(),
                    spec: entrant.spec.clone(),
                })
                .collect(),
        }
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a manifest holds only what TOML can")
    }
}
