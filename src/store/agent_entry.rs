//! What a manifest says of one agent, and how it is entered again.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use crate::agent::{AgentSpec, Entrant};
use crate::arena::Role;
use crate::board::Rules;
use crate::error::{Error, Result, quoted};
use crate::eval::Definitions;
use crate::program::own_files;

#[derive(Clone, Serialize, Deserialize)]
pub struct AgentEntry {
    pub name: String,
    /// `None` for an agent written in Rust, or a Python callable.
    pub spec: Option<String>,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub role: Role,
    /// Of the file of a Python agent or evaluation, so that two versions of it never count as one agent.
    file_checksum: Option<String>,
    /// For a folder, those of its [other files](own_files). One that appears later does not count,
    /// since the agent may have written it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    other_checksums: BTreeMap<String, String>,
}

fn is_usual(role: &Role) -> bool {
    *role == Role::Agent
}

impl AgentEntry {
    pub fn of(entrant: &Entrant, role: Role) -> Self {
        let others = entrant.path.iter().flat_map(|folder| {
            let with_checksum = |file: String| checksum_in(folder, &file).map(|sum| (file, sum));
            own_files(folder).into_iter().filter_map(with_checksum)
        });
        Self {
            name: entrant.name.clone(),
            spec: entrant.spec.clone(),
            role,
            file_checksum: file_checksum(entrant),
            other_checksums: others.collect(),
        }
    }

    pub fn agent(&self) -> Result<AgentSpec> {
        let spec = self.spec.as_ref().ok_or_else(|| {
            Error::input(format!("{} was code in a Rust or Python program", quoted(&self.name)))
                .fix("only the program that entered it can play it: run that again")
        })?;
        Ok(spec.parse::<AgentSpec>()?.named(&self.name))
    }

    /// The agent, ready to play on. Refuses one whose files have changed.
    pub fn entrant(&self, rules: Rules, definitions: &Definitions) -> Result<Entrant> {
        let entrant = Entrant::new(&self.agent()?, rules, definitions)?;
        let Some(file) = self.changed_file(&entrant) else { return Ok(entrant) };
        Err(Error::input(format!("{file} of {} has changed", quoted(&self.name)))
            .fix("put back the one that the run began with, or start a new run"))
    }

    /// The first of `entrant`'s files that is not as it was recorded here, in words.
    pub fn changed_file(&self, entrant: &Entrant) -> Option<String> {
        if file_checksum(entrant) != self.file_checksum {
            return Some("the file".to_owned());
        }
        let (folder, mut others) = (entrant.path.as_ref()?, self.other_checksums.iter());
        let (file, _) =
            others.find(|(file, sum)| checksum_in(folder, file).as_ref() != Some(sum))?;
        Some(format!("the file {}", quoted(file)))
    }
}

pub fn file_checksum(entrant: &Entrant) -> Option<String> {
    entrant.checksum().map(|crc| format!("{crc:08x}"))
}

fn checksum_in(folder: &Path, file: &str) -> Option<String> {
    Checksum::of_file(&folder.join(file)).ok().map(Checksum::text)
}
