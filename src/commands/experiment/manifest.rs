//! An experiment's `manifest.toml`: its settings, and a record of each finished job.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::arena::stored_seed;
use crate::base::error::{Error, Result};
use crate::commands::mark::MarkedClass;
use crate::files::sheet::Dialect;
use crate::files::{read_text, tidied};
use crate::store::{Checksum, Folder, MANIFEST, MARK_COMMAND, ManifestHeader};

/// The run folder's copy of the experiment file.
pub const COPY: &str = "experiment.toml";

/// The settings that come from the command line and not from the experiment file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ExperimentSetup {
    #[serde(with = "stored_seed")]
    pub seed: u64,
    /// Caps the games of a pairing and the positions of a sample, for a quick trial.
    pub at_most: Option<u64>,
    pub decimal_comma: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ExperimentManifest {
    #[serde(flatten)]
    pub header: ManifestHeader,
    #[serde(flatten)]
    pub setup: ExperimentSetup,
    pub complete: bool,
    /// False in a run from before `grade` had its error rate and paired test. Such a run keeps to
    /// the columns that it began with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_error_rates: bool,
    /// The checksum of the text of [`COPY`].
    pub experiment_checksum: String,
    /// Every file that the run writes, and so every file that `--force` may remove.
    pub files: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<RecordedInput>,
    /// The finished jobs, in order, by the name of their study.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub jobs: BTreeMap<String, Vec<FinishedJob>>,
    /// The entrants, if the experiment is a rubric. Their results are in a log, and not in `jobs`.
    pub class: Option<MarkedClass>,
}

#[derive(Serialize, Deserialize)]
pub struct FinishedJob {
    pub verdict: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The checksum of each of the job's lines in the study's CSV file. They tell a truncated file
    /// from an edited one.
    pub rows: Vec<String>,
}

/// The manifest's record of one input file: its name, location and checksum.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecordedInput {
    pub named: String,
    /// The name of a copy in the run folder, or a program's full path.
    pub path: String,
    pub checksum: String,
}

impl ExperimentManifest {
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a manifest holds only what TOML can")
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        folder.replace(MANIFEST, self.to_toml().as_bytes())
    }

    /// Whether `text` is the experiment as it was run.
    pub fn is_of(&self, text: &str) -> bool {
        checksum(text.as_bytes()) == self.experiment_checksum
    }

    /// Refuses a folder whose copy of the experiment is not as it was run.
    pub fn check_copy(&self, folder: &Folder) -> Result<()> {
        let (copy, command) = (folder.file(COPY), &self.header.command);
        if read_text(&copy).is_ok_and(|text| self.is_of(&tidied(text))) {
            return Ok(());
        }
        let what = if copy.exists() { "has changed since the run began" } else { "is missing" };
        Err(Error::input(format!("{} {what}", copy.display())).fix(format!(
            "put back the experiment file that was run, or start again with `ttt-lab {command}`"
        )))
    }

    pub fn dialect(&self) -> Dialect {
        Dialect::new(self.setup.decimal_comma).of_first_revision(self.header.is_first_revision())
    }

    pub fn jobs_of(&self, study: &str) -> &[FinishedJob] {
        self.jobs.get(study).map_or(&[], Vec::as_slice)
    }
}

pub fn holds_marks(folder: &Folder) -> Result<bool> {
    folder.manifest().map(|header: ManifestHeader| header.command == MARK_COMMAND)
}

pub fn checksum(bytes: &[u8]) -> String {
    Checksum::of(bytes).text()
}
