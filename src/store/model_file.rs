//! The file that a training writes its checkpoints to.

use std::fs;
use std::path::{Path, PathBuf};

use super::atomic_write::folder_of;
use super::job_inputs::JobInputs;
use super::output_file::{FileState, OutputFile, or_force};
use crate::base::error::{Error, Result, message, setting};
use crate::eval::model::{Checkpoint, is_model_file};

pub struct ModelFile {
    out: OutputFile,
    /// The file for checkpoints while `out` holds an old file, which only the finished model may
    /// replace.
    unfinished: Option<OutputFile>,
}

impl ModelFile {
    /// Locks the file to continue training its model. Read the model only after this call.
    pub fn reopen(path: &Path, inputs: &JobInputs) -> Result<Self> {
        Ok(Self { out: OutputFile::lock(path, "out", inputs)?, unfinished: None })
    }

    /// Locks the file for a new training. A model may stand for hours of work, so replacing even
    /// one that we wrote needs `force`.
    pub fn claim(path: &Path, force: bool, inputs: &JobInputs) -> Result<Self> {
        // Ignore the error: if the folder cannot be created, taking the lock fails and says so.
        let _ = fs::create_dir_all(folder_of(path));
        let out = OutputFile::lock(path, "out", inputs)?;
        if FileState::at(path) == FileState::Nothing {
            return Ok(Self { out, unfinished: None });
        }
        if force {
            let unfinished = Some(OutputFile::lock(&free_name(path), "out", inputs)?);
            return Ok(Self { out, unfinished });
        }
        let (what, resume) = match is_model_file(path) {
            true => ("a model already", message![setting("resume"), " trains it further; else "]),
            false => ("already there, and is no model", message![]),
        };
        let error = Error::input(format!("{} is {what}", path.display()));
        Err(error.fix(message![resume, or_force("out")]).about("out"))
    }

    /// Where [`save`](Self::save) writes.
    pub fn checkpoint_path(&self) -> &Path {
        self.unfinished.as_ref().unwrap_or(&self.out).path()
    }

    /// Saves a checkpoint atomically, so that a kill never leaves part of one.
    pub fn save(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.unfinished.as_ref().unwrap_or(&self.out).write_with(|draft| checkpoint.write(draft))
    }

    /// Saves the model after its last game.
    pub fn finish(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.out.write_with(|draft| checkpoint.write(draft))?;
        if let Some(file) = self.unfinished.take() {
            let _ = fs::remove_file(file.path());
        }
        Ok(())
    }
}

/// `NAME.unfinished`, with a number if an earlier training left such a file.
fn free_name(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { ".unfinished".into() } else { format!(".unfinished-{number}") });
        PathBuf::from(name)
    };
    (1..).map(numbered).find(|name| name.symlink_metadata().is_err()).expect("some name is free")
}
