//! The rule for every file that we write: without `force`, replace only what we wrote and nobody
//! has changed since.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::atomic_write::{
    WriteDraft, folder_of, link_target, remove_abandoned_drafts, replace_with, sync, write_failure,
};
use super::checksum::Checksum;
use super::job_inputs::JobInputs;
use super::lock::Lock;
use super::seal::{Seal, matches_seal};
use crate::base::error::{Error, Message, Result, message, setting};
use crate::base::system::lock;

/// What is at a path that we mean to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileState {
    /// No file, or an empty one.
    Nothing,
    /// A file that we wrote, and that still matches its checksum.
    Unchanged,
    /// A file that we wrote, and that was edited since.
    Changed,
    /// A file with no checksum, which may hold the user's work.
    Unknown,
    /// A folder, a device or a pipe.
    NotAFile,
}

impl FileState {
    /// The state of a file that carries its checksum in a [`Seal`].
    pub fn at(path: &Path) -> Self {
        Self::checked_by(path, matches_seal)
    }

    /// The state of a file whose checksum is tested by `is_unchanged`, which gives `None` if there
    /// is no checksum.
    pub fn checked_by(path: &Path, is_unchanged: impl FnOnce(&Path) -> Option<bool>) -> Self {
        match path.metadata() {
            Ok(about) if !about.is_file() => Self::NotAFile,
            Ok(about) if about.len() > 0 => match is_unchanged(path) {
                Some(true) => Self::Unchanged,
                Some(false) => Self::Changed,
                None => Self::Unknown,
            },
            _ => Self::Nothing,
        }
    }

    pub fn may_be_replaced(self, force: bool) -> bool {
        match self {
            Self::Nothing | Self::Unchanged => true,
            Self::Changed | Self::Unknown => force,
            Self::NotAFile => false,
        }
    }

    /// The message that explains why the file at `path` is not overwritten.
    pub fn reason_to_keep(self, path: &Path) -> String {
        let what = match self {
            Self::NotAFile if path.is_dir() => "is a folder",
            Self::NotAFile => "is no ordinary file",
            Self::Changed => "was changed after ttt-lab wrote it",
            _ => "is already there, and may hold your work: it has no checksum of ours",
        };
        format!("{} {what}", path.display())
    }
}

/// A file that a job writes, locked from before the work until the job ends.
pub struct OutputFile {
    path: PathBuf,
    /// The file's checksum when it was locked or last written, to detect an edit during the job.
    last_seen: Mutex<Option<Checksum>>,
    _lock: Lock,
}

impl OutputFile {
    /// Locks `path`, and fails now if writing it later would fail or lose a user's file. `name` is
    /// the setting that gave the path.
    pub fn claim(path: &Path, name: &'static str, force: bool, inputs: &JobInputs) -> Result<Self> {
        let file = Self::lock(path, name, inputs)?;
        match FileState::at(path) {
            found if found.may_be_replaced(force) => Ok(file),
            found => Err(Error::input(found.reason_to_keep(path)).fix(or_force(name)).about(name)),
        }
    }

    /// Like [`claim`](Self::claim), for a format that has no seal: the caller judges the contents.
    pub fn lock(path: &Path, name: &'static str, inputs: &JobInputs) -> Result<Self> {
        let refusal = |cause: String| Error::input(cause).fix(another(name)).about(name);
        let shown = path.display();
        if path.metadata().is_ok_and(|about| !about.is_file()) {
            return Err(refusal(FileState::NotAFile.reason_to_keep(path)));
        }
        if inputs.include(path) {
            return Err(refusal(format!("{shown} is also an input, so it is never replaced")));
        }
        let unwritable = |error| refusal(format!("cannot write {shown}: {error}"));
        let target = link_target(path).map_err(unwritable)?;
        let lock = Lock::of_file(&target)
            .map_err(unwritable)?
            .ok_or_else(|| in_use(path).and_fix(message!["or ", another(name)]).about(name))?;
        remove_abandoned_drafts(folder_of(&target));
        let last_seen = Mutex::new(Checksum::of_file(path).ok());
        Ok(Self { path: path.to_owned(), last_seen, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write_sealed(&self, seal: Seal, text: &str) -> Result<()> {
        self.write_with(|draft| draft.write_all(text.as_bytes()).and_then(|()| seal.append(draft)))
    }

    /// Replaces the file atomically, once `write` has filled a draft and the draft is on the disk.
    pub fn write_with(&self, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        self.replace(Box::new(write))
    }

    fn replace(&self, write: WriteDraft) -> Result<()> {
        let (path, mut last_seen) = (&self.path, lock(&self.last_seen));
        let is_as_seen = |path: &Path| Some(Checksum::of_file(path).ok() == *last_seen);
        if !FileState::checked_by(path, is_as_seen).may_be_replaced(false) {
            let cause = format!("{} was changed while the job ran, so it is kept", path.display());
            return Err(Error::failed(cause).fix("move it away, and run the job again"));
        }
        replace_with(path, Box::new(|draft| write(draft).and_then(|()| sync(draft))))
            .map_err(|error| write_failure(path, error))?;
        *last_seen = Checksum::of_file(path).ok();
        Ok(())
    }
}

fn another(name: &'static str) -> Message {
    message!["choose another file with ", setting(name)]
}

/// The advice for when the output path in setting `name` is taken by an existing file.
pub fn or_force(name: &'static str) -> Message {
    message![another(name), ", or replace it with ", setting("force")]
}

pub fn in_use(path: &Path) -> Error {
    Error::input(format!("{} is in use: another ttt-lab holds its lock", path.display()))
        .fix("wait for that process to end, or stop it")
}
