//! Which program wrote a manifest, and whether this one can go on from it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::damaged;
use crate::error::{Error, Result};

/// The layout of a run folder.
const FORMAT_VERSION: u32 = 1;

/// Goes up whenever the same settings would give other games or node counts.
const ENGINE_REVISION: u32 = 1;

/// What every manifest starts with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Versions {
    format_version: u32,
    program_version: String,
    engine_revision: u32,
}

impl Versions {
    pub fn current() -> Self {
        let program_version = env!("CARGO_PKG_VERSION").to_owned();
        Self { format_version: FORMAT_VERSION, program_version, engine_revision: ENGINE_REVISION }
    }

    /// Refuses to add games to those of an engine that plays differently.
    pub fn check_revision(&self) -> Result<()> {
        if self.engine_revision == ENGINE_REVISION {
            return Ok(());
        }
        Err(Error::input(format!(
            "the run was played by engine revision {}, and this is revision {ENGINE_REVISION}",
            self.engine_revision
        ))
        .fix(format!(
            "their games differ: finish it with ttt-lab {}, or start it again",
            self.program_version
        )))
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
