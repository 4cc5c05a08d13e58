//! The file that a training writes its checkpoints to.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::atomic_write::{remove_abandoned_drafts, replace_with};
use crate::error::{Error, Result, message, setting};
use crate::model::{Checkpoint, is_model_file};

pub struct ModelFile(PathBuf);

impl ModelFile {
    /// Refuses before the work what would fail, or lose a user's file. It writes nothing.
    pub fn claim(path: &Path, may_replace: bool) -> Result<Self> {
        let (shown, another) =
            (path.display(), message!["choose another file with ", setting("out")]);
        let or_force = message![another.clone(), ", or replace it with ", setting("force")];
        let (what, fix) = match path.metadata() {
            Ok(about) if about.is_dir() => ("a folder", another),
            Ok(about) if !about.is_file() => ("no ordinary file", another),
            Ok(about) if about.len() == 0 || may_replace => return Ok(Self(path.to_owned())),
            Ok(_) if is_model_file(path) => (
                "a model already",
                message![setting("resume"), " trains it further; else ", or_force],
            ),
            Ok(_) => ("already there, and is no model", or_force),
            Err(_) => return Ok(Self(path.to_owned())),
        };
        Err(Error::input(format!("{shown} is {what}")).fix(fix).about("out"))
    }

    /// The file is always one whole checkpoint, whenever the program is killed.
    pub fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        let folder = Path::new(".").join(&self.0).with_file_name("");
        fs::create_dir_all(&folder).map_err(|error| Error::writing(&self.0, error))?;
        remove_abandoned_drafts(&folder);
        replace_with(&self.0, |draft| {
            draft.write_all(&checkpoint.to_bytes())?;
            draft.sync_data()
        })
    }
}
