//! A manifest's record of one agent, and how the agent is rebuilt from it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::folder::resume_command;
use super::manifest::Manifest;
use crate::agent::{AgentSpec, Entrant};
use crate::arena::Role;
use crate::base::error::{Error, Message, Result, message, quoted, setting};
use crate::board::Rules;
use crate::eval::Definitions;
use crate::program::{ProgramFiles, is_teacher_s_file};

#[derive(Clone, Serialize, Deserialize)]
pub struct AgentEntry {
    pub name: String,
    /// `None` for an agent written in Rust, or a Python callable.
    pub spec: Option<String>,
    #[serde(default, skip_serializing_if = "is_default_role")]
    pub role: Role,
    /// The checksum of a Python agent's or evaluation's file, so that two versions of the file
    /// never count as one agent.
    file_checksum: Option<String>,
    /// The checksums of the agent's [other files](Entrant::other_files). A file that appears later
    /// is ignored, since the agent may have written it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    other_checksums: BTreeMap<String, String>,
}

fn is_default_role(role: &Role) -> bool {
    *role == Role::Agent
}

impl AgentEntry {
    pub fn of(entrant: &Entrant, role: Role) -> Self {
        let others = entrant.other_files().into_iter().flat_map(ProgramFiles::checksums);
        Self {
            name: entrant.name.clone(),
            spec: entrant.spec.clone(),
            role,
            file_checksum: file_checksum(entrant),
            other_checksums: others.map(|(file, crc)| (file, in_hex(crc))).collect(),
        }
    }

    pub fn agent(&self) -> Result<AgentSpec> {
        let spec = self.spec.as_ref().ok_or_else(|| {
            Error::input(format!("{} was code in a Rust or Python program", quoted(&self.name)))
                .fix(message!["only the program that entered it can play it: ", play_again()])
        })?;
        Ok(spec.parse::<AgentSpec>()?.named(&self.name))
    }

    /// Rebuilds the agent to continue the run. Fails if one of its files has changed.
    pub fn entrant(&self, rules: Rules, definitions: &Definitions) -> Result<Entrant> {
        let entrant = Entrant::new(&self.agent()?, rules, definitions)?;
        let Some(file) = self.changed_file(&entrant) else { return Ok(entrant) };
        Err(Error::input(format!("{file} of {} has changed", quoted(&self.name)))
            .fix("put back the one that the run began with, or start a new run"))
    }

    /// Names, for a message, the first of `entrant`'s files that differs from its recorded
    /// checksum.
    pub fn changed_file(&self, entrant: &Entrant) -> Option<String> {
        if file_checksum(entrant) != self.file_checksum {
            return Some(file_phrase(entrant.file.as_deref()));
        }
        let (files, mut others) = (entrant.other_files()?, self.other_checksums.iter());
        let (file, _) =
            others.find(|(file, sum)| files.checksum(file).map(in_hex).as_ref() != Some(sum))?;
        Some(file_phrase(Some(file)))
    }

    /// Fails if the latecomer has another version of this agent's adapter, or of a file of `with=`.
    pub fn check_same_assignment(&self, late: &Entrant) -> Result<()> {
        let theirs = late.other_files().map(ProgramFiles::checksums).unwrap_or_default();
        let differs = |(file, crc): &(String, u32)| {
            is_teacher_s_file(file)
                && self.other_checksums.get(file).is_some_and(|own| *own != in_hex(*crc))
        };
        let Some((file, _)) = theirs.into_iter().find(differs) else { return Ok(()) };
        Err(Error::input(format!("{} has changed since the run began", file_phrase(Some(&file))))
            .fix("put back the one that the others played with, or start a new run"))
    }

    /// Names, for a message, the first file whose checksum differs in `other`, which has the same
    /// spec.
    fn different_file(&self, other: &Self) -> Option<String> {
        if self.file_checksum != other.file_checksum {
            return Some(file_phrase(self.agent().ok()?.file_mut().map(|file| file.as_str())));
        }
        let (ours, theirs) = (&self.other_checksums, &other.other_checksums);
        let file =
            ours.keys().chain(theirs.keys()).find(|file| ours.get(*file) != theirs.get(*file))?;
        Some(file_phrase(Some(file)))
    }
}

impl Manifest {
    /// Names a file of which the two runs played different versions.
    pub fn different_file(&self, other: &Self) -> Option<String> {
        let mut same = self.agents.iter().zip(&other.agents).filter(|(a, b)| a.spec == b.spec);
        same.find_map(|(ours, theirs)| {
            Some(format!("{} of {} differs", ours.different_file(theirs)?, quoted(&ours.name)))
        })
    }

    /// Advice on an unfinished run in `folder`. `lead` introduces the command, if there is one.
    pub fn how_to_finish(&self, lead: &str, folder: &Path) -> Message {
        let version = &self.header.program_version;
        let other = format!("only ttt-lab {version}, which began it, can finish it: ");
        let lead = if self.header.check_revision().is_ok() { lead } else { &other };
        match self.agents.iter().find(|agent| agent.spec.is_none()) {
            None => message![lead, resume_command(folder)],
            Some(agent) => message![
                quoted(&agent.name),
                " is code in a Rust or Python program, so the run cannot be resumed: ",
                play_again()
            ],
        }
    }
}

pub fn file_checksum(entrant: &Entrant) -> Option<String> {
    entrant.checksum().map(in_hex)
}

fn in_hex(crc: u32) -> String {
    format!("{crc:08x}")
}

fn file_phrase(file: Option<&str>) -> String {
    file.map_or("the file".to_owned(), |file| format!("the file {}", quoted(file)))
}

fn play_again() -> Message {
    message!["run that again, with another ", setting("out"), " or with ", setting("force")]
}
