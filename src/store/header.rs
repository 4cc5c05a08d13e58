//! What every manifest starts with: which program and command wrote it.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};

pub const EXPERIMENT_COMMAND: &str = "run";
pub const MARK_COMMAND: &str = "mark";
/// The version of a run folder's layout.
const FORMAT_VERSION: u32 = 1;

/// Goes up whenever the same settings would give other games or node counts.
const ENGINE_REVISION: u32 = 3;

#[derive(Clone, Serialize, Deserialize)]
pub struct ManifestHeader {
    format_version: u32,
    pub(super) program_version: String,
    engine_revision: u32,
    pub command: String,
}

impl ManifestHeader {
    pub fn new(command: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            engine_revision: ENGINE_REVISION,
            command: command.to_owned(),
        }
    }

    /// Whether the run is of an experiment, as a rubric is too.
    pub fn is_experiment(&self) -> bool {
        [EXPERIMENT_COMMAND, MARK_COMMAND].contains(&self.command.as_str())
    }

    /// Whether engine revision 1 played the run. Such a run has no `evals`, `cutoffs` or `tt_hits`,
    /// guards less text against spreadsheets in its CSV files, and has no checksum of its settings.
    pub fn is_first_revision(&self) -> bool {
        self.engine_revision <= 1
    }

    /// Whether all pairings use the same openings and dice. Before revision 3, each had its own.
    pub fn shares_randomness(&self) -> bool {
        self.engine_revision >= 3
    }

    /// Refuses to add games to those of an engine that plays differently.
    pub fn check_revision(&self) -> Result<()> {
        let Self { engine_revision: revision, program_version: version, .. } = self;
        if *revision == ENGINE_REVISION {
            return Ok(());
        }
        let cause = format!(
            "the run was played by engine revision {revision}, and this is revision {ENGINE_REVISION}"
        );
        Err(Error::input(cause).fix(format!(
            "their games or counts differ: finish it with the ttt-lab {version} that began it, \
             or start it again"
        )))
    }

    /// Reads a manifest of any kind, unless its format is newer than this program's.
    pub fn read<M: DeserializeOwned>(text: &str) -> Result<M> {
        // The version is read first, since a newer format may have changed any other key.
        let version = value_in(text.as_bytes(), "format_version").and_then(|it| it.as_integer());
        if let Some(version) = version.filter(|&version| version > FORMAT_VERSION.into()) {
            let cause = format!(
                "the run is in format {version}, and this program reads up to {FORMAT_VERSION}"
            );
            return Err(Error::input(cause).fix("a newer ttt-lab wrote it: upgrade this one"));
        }
        parse(text)
    }
}

/// Reads a part of a manifest whose format is known to be ours.
pub fn parse<M: DeserializeOwned>(text: &str) -> Result<M> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let place = format!("line {}: ", before.split('\n').count());
        damaged(format!("{}{}", if before.is_empty() { "" } else { &place }, error.message()))
    })
}

fn value_in(manifest: &[u8], key: &str) -> Option<toml::Value> {
    parse::<toml::Table>(str::from_utf8(manifest).ok()?).ok()?.remove(key)
}

/// Whether a file is one of our manifests, of any version.
pub fn is_manifest(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).lines().any(|line| line.starts_with("engine_revision"))
}

/// The files that a manifest lists as its run's, beyond those that any run may write.
pub fn listed_files(bytes: &[u8]) -> Vec<String> {
    let Some(toml::Value::Array(files)) = value_in(bytes, "files") else { return Vec::new() };
    // `--force` may remove these files, so no name may lead out of the folder.
    let is_plain = |name: &&str| Path::new(name).file_name().is_some_and(|last| last == *name);
    files.iter().filter_map(toml::Value::as_str).filter(is_plain).map(str::to_owned).collect()
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(cause).fix("put back the manifest that the run wrote")
}
