//! `manifest.toml`: every setting that decides a run's results, with the defaults filled in.
//!
//! It leaves out the threads, the folder and the time, so that it too repeats to the byte.

mod repeat;

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arena::{Contest, Openings, Schedule, Sides, Tally, round_robin};
use crate::board::moves_text;
use crate::error::{Error, Result};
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

/// The files that a manifest lists as its run's, beyond those that any run may write.
pub fn listed_files(bytes: &[u8]) -> Vec<String> {
    #[derive(Deserialize)]
    struct Listing {
        files: Vec<String>,
    }
    let mut files =
        toml::from_slice(bytes).map_or_else(|_| Vec::new(), |listing: Listing| listing.files);
    // They may be removed, so none may lead out of the folder.
    files.retain(|name| Path::new(name).file_name().is_some_and(|last| last == name.as_str()));
    files
}

/// What every manifest starts with.
#[derive(Serialize, Deserialize)]
pub struct Versions {
    format_version: u32,
    program_version: String,
    engine_revision: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    versions: Versions,
    command: String,
    seed: Seed,
    game: String,
    games: u64,
    sides: Sides,
    balanced: bool,
    openings: OpeningsEntry,
    /// In a comparison, the setting of each group of agents that meet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    levels: Vec<String>,
    pub log_moves: bool,
    timing: bool,
    decimal_comma: bool,
    pub games_played: u64,
    complete: bool,
    sprt: Option<SprtEntry>,
    /// The user's names, and what `standard` stood for.
    evals: BTreeMap<String, String>,
    agents: Vec<AgentEntry>,
}

/// A number of random plies, or the openings of the file themselves.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum OpeningsEntry {
    Plies(usize),
    Listed(Vec<String>),
}

#[derive(Serialize, Deserialize)]
struct SprtEntry {
    low: f64,
    high: f64,
    alpha: f64,
    beta: f64,
}

/// TOML's integers end at 2^63 - 1.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Seed {
    Number(i64),
    Digits(String),
}

#[derive(Serialize, Deserialize)]
struct AgentEntry {
    name: String,
    spec: Option<String>,
}

impl From<u64> for Seed {
    fn from(seed: u64) -> Self {
        seed.try_into().map_or_else(|_| Self::Digits(seed.to_string()), Self::Number)
    }
}

impl Seed {
    pub fn value(&self) -> Result<u64> {
        let seed = match self {
            Self::Number(number) => u64::try_from(*number).ok(),
            Self::Digits(digits) => digits.parse().ok(),
        };
        seed.ok_or_else(|| damaged("`seed` is not a whole number from 0"))
    }
}

impl Versions {
    pub fn current() -> Self {
        let program_version = env!("CARGO_PKG_VERSION").to_owned();
        Self { format_version: FORMAT_VERSION, program_version, engine_revision: ENGINE_REVISION }
    }

    /// Reads a manifest of any kind, unless its format is newer than this program's.
    pub fn read<M: DeserializeOwned>(text: &str) -> Result<M> {
        #[derive(Deserialize)]
        struct Version {
            format_version: u32,
        }
        let unreadable = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let line =
                before.filter(|before| !before.is_empty()).map(|text| text.split('\n').count());
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            damaged(format!("{place}{}", error.message()))
        };
        // The version is read alone, since a newer format may have changed any other key.
        let Version { format_version } = toml::from_str(text).map_err(unreadable)?;
        if format_version > FORMAT_VERSION {
            return Err(Error::input(format!(
                "the run is in format {format_version}, and this program reads up to {FORMAT_VERSION}"
            ))
            .fix("a newer ttt-lab wrote it: upgrade this one"));
        }
        toml::from_str(text).map_err(unreadable)
    }
}

impl Manifest {
    pub fn new(command: &str, contest: &Contest, tally: &Tally, dialect: Dialect) -> Self {
        let schedule = &contest.schedule;
        let mut evals = contest.definitions.0.clone();
        let standard = contest.definitions.formula(DEFAULT_EVALUATION, schedule.rules);
        evals.extend(standard.map(|formula| (DEFAULT_EVALUATION.to_owned(), formula)));
        Self {
            versions: Versions::current(),
            command: command.to_owned(),
            seed: schedule.seed.into(),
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

    /// The schedule that the run was played to.
    pub fn schedule(&self) -> Result<Schedule> {
        let (agents, groups) = (self.agents.len(), self.levels.len().max(1));
        if agents < 2 * groups || !agents.is_multiple_of(groups) {
            return Err(damaged("some of the `agents` are missing"));
        }
        if self.games == 0 || self.games.checked_mul((agents * agents) as u64).is_none() {
            return Err(damaged("`games` is out of range"));
        }
        let mut schedule = Schedule {
            rules: self.game.parse()?,
            names: self.agents.iter().map(|agent| agent.name.clone()).collect(),
            pairings: Vec::new(),
            games: self.games,
            sides: self.sides,
            seed: self.seed.value()?,
            shares_openings: !matches!(self.openings, OpeningsEntry::Plies(0)),
            timing: self.timing,
            sprt: (self.sprt.as_ref()).map(|&SprtEntry { low, high, alpha, beta }| Sprt {
                elo0: low,
                elo1: high,
                alpha,
                beta,
            }),
            levels: self.levels.clone(),
        };
        schedule.pairings = schedule.groups().flat_map(round_robin).collect();
        Ok(schedule)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a manifest holds only what TOML can")
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(cause).fix("put back the manifest that the run wrote")
}
