//! An experiment's `manifest.toml`: its settings, and a record of each finished job.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::inputs::Input;
use crate::error::Result;
use crate::input::read_text;
use crate::sheet::Dialect;
use crate::store::{Checksum, MANIFEST, Seed, Versions};

/// The run folder's copy of the experiment file.
pub const COPY: &str = "experiment.toml";
pub const COMMAND: &str = "run";

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub versions: Versions,
    pub command: String,
    pub seed: Seed,
    pub at_most: Option<u64>,
    pub decimal_comma: bool,
    pub complete: bool,
    /// Of the text of [`COPY`].
    pub experiment_checksum: String,
    /// All that the run writes, and so all that `--force` may remove.
    pub files: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// By the name of their study, in order.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub jobs: BTreeMap<String, Vec<Finished>>,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub verdict: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Of each of its lines in the study's CSV file. They tell a file that was cut short, whose
    /// whole lines are all ours, from one that was edited.
    pub rows: Vec<String>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        Versions::read(&read_text(&path)?).map_err(|error| error.within(path.display()))
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a manifest holds only what TOML can")
    }

    /// Whether `text` is the experiment as it was run.
    pub fn is_of(&self, text: &str) -> bool {
        checksum(text.as_bytes()) == self.experiment_checksum
    }

    pub fn dialect(&self) -> Dialect {
        Dialect { decimal_comma: self.decimal_comma }
    }

    pub fn jobs_of(&self, study: &str) -> &[Finished] {
        self.jobs.get(study).map_or(&[], Vec::as_slice)
    }
}

/// It reads one line only, so that a damaged manifest still gets an experiment's errors.
pub fn is_experiment(folder: &Path) -> bool {
    let wanted = format!("command = \"{COMMAND}\"");
    read_text(&folder.join(MANIFEST))
        .is_ok_and(|text| text.lines().any(|line| line.trim() == wanted))
}

pub fn checksum(bytes: &[u8]) -> String {
    Checksum::of(bytes).text()
}
