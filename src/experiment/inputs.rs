//! The other files that an experiment names: openings, and Python agents.

use std::fs;
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::manifest::{COPY, Manifest, checksum, is_experiment};
use crate::error::{Error, Result};

/// A file as the experiment names it.
#[derive(Clone, PartialEq, Eq)]
pub enum Named {
    /// A run keeps a copy.
    Openings(String),
    /// It stays where it is, since it may load the files around it.
    Program(String),
}

/// What a run's manifest says of one file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    named: String,
    /// The name of a copy in the run folder, or a program's full path.
    pub path: String,
    checksum: String,
}

/// Finds the files that one experiment file names.
pub struct Inputs {
    folder: PathBuf,
    /// Empty unless the experiment file is a run folder's copy.
    recorded: Vec<Input>,
}

impl Inputs {
    pub fn of(experiment: &Path) -> Result<Self> {
        let folder =
            experiment.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let is_copy = experiment.ends_with(COPY) && is_experiment(folder);
        let recorded = if is_copy { Manifest::read(folder)?.inputs } else { Vec::new() };
        Ok(Self { folder: folder.to_owned(), recorded })
    }

    /// Where its run recorded the file, if it is still there; else beside the experiment.
    pub fn locate(&self, named: &str) -> PathBuf {
        let input = self.recorded.iter().find(|input| input.named == named);
        let recorded = input.map(|input| self.folder.join(&input.path));
        recorded.filter(|path| path.exists()).unwrap_or_else(|| self.folder.join(named))
    }

    /// The manifest's entry for each file, with the bytes to copy if the run keeps it.
    pub fn record<'a>(
        &self,
        files: impl Iterator<Item = &'a Named>,
    ) -> Result<Vec<(Input, Option<Vec<u8>>)>> {
        let mut inputs: Vec<(Input, Option<Vec<u8>>)> = Vec::new();
        for file in files {
            let (Named::Openings(named) | Named::Program(named)) = file;
            if inputs.iter().any(|(input, _)| input.named == *named) {
                continue;
            }
            let source = self.locate(named);
            let unreadable = |error| {
                Error::input(format!("cannot read {}: {error}", source.display()))
                    .fix("check the file's name and folder")
            };
            let bytes = fs::read(&source).map_err(unreadable)?;
            let checksum = checksum(&bytes);
            let (path, copy) = match file {
                Named::Openings(_) => {
                    let copies = inputs.iter().filter(|(_, copy)| copy.is_some()).count();
                    (format!("openings-{}.txt", copies + 1), Some(bytes))
                }
                Named::Program(_) => {
                    (path::absolute(&source).map_err(unreadable)?.display().to_string(), None)
                }
            };
            inputs.push((Input { named: named.clone(), path, checksum }, copy));
        }
        Ok(inputs)
    }

    /// Refuses a file that is not as its run found it, since old and new jobs would not compare.
    pub fn check_unchanged(&self) -> Result<()> {
        for input in &self.recorded {
            let (what, path) = match fs::read(self.locate(&input.named)) {
                Ok(bytes) if checksum(&bytes) == input.checksum => continue,
                Ok(_) => ("has changed since the run began", self.locate(&input.named)),
                Err(_) => ("is missing", self.folder.join(&input.path)),
            };
            return Err(Error::input(format!("{} {what}", path.display())).fix(format!(
                "put back `{}` as it was, or start again with `ttt-lab run`",
                input.named
            )));
        }
        Ok(())
    }
}
