//! `manifest.toml`: every setting that decides a run's results, with the defaults filled in.
//!
//! It leaves out the threads, the folder and the time, so that it too repeats to the byte.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::arena::{Contest, Openings, Sides, Tally};
use crate::board::moves_text;
use crate::eval::DEFAULT_EVALUATION;
use crate::sheet::Dialect;
use crate::stats::Sprt;

/// The layout of a run folder.
const FORMAT_VERSION: u32 = 1;

/// Goes up whenever the same settings would give other games or node counts.
const ENGINE_REVISION: u32 = 1;

/// Whether a file is one of our manifests, of any version.
pub fn is_manifest(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).lines().any(|line| line.starts_with("engine_revision"))
}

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
    balanced: bool,
    openings: OpeningsEntry,
    /// In a comparison, the setting of each group of agents that meet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    levels: Vec<String>,
    log_moves: bool,
    timing: bool,
    decimal_comma: bool,
    games_played: u64,
    complete: bool,
    sprt: Option<SprtEntry>,
    /// The user's names, and what `standard` stood for.
    evals: BTreeMap<String, String>,
    agents: Vec<AgentEntry>,
}

/// A number of random plies, or the openings of the file themselves.
#[derive(Serialize)]
#[serde(untagged)]
enum OpeningsEntry {
    Plies(usize),
    Listed(Vec<String>),
}

#[derive(Serialize)]
struct SprtEntry {
    low: f64,
    high: f64,
    alpha: f64,
    beta: f64,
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
        let mut evals = contest.definitions.0.clone();
        let standard = contest.definitions.formula(DEFAULT_EVALUATION, schedule.rules);
        evals.extend(standard.map(|formula| (DEFAULT_EVALUATION.to_owned(), formula)));
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            engine_revision: ENGINE_REVISION,
            command: command.to_owned(),
            seed: seed.try_into().map_or_else(|_| Seed::Digits(seed.to_string()), Seed::Number),
            game: schedule.rules.to_string(),
            games: schedule.games,
            sides: schedule.sides,
            openings: match &contest.openings {
                Openings::None => OpeningsEntry::Plies(0),
                Openings::Random(plies) => OpeningsEntry::Plies(*plies),
                Openings::Listed(all) => {
                    OpeningsEntry::Listed(all.iter().map(|moves| moves_text(moves)).collect())
                }
            },
            balanced: contest.balanced,
            levels: schedule.levels.clone(),
            sprt: schedule.sprt.map(|Sprt { elo0, elo1, alpha, beta }| SprtEntry {
                low: elo0,
                high: elo1,
                alpha,
                beta,
            }),
            evals,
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
