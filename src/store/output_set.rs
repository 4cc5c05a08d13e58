//! Files that are written together into one folder, such as those of a report.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::atomic_write::{remove_abandoned_drafts, replace_with, write_failure};
use super::lock::Lock;
use super::output_file::{FileState, in_use};
use super::seal::Seal;
use crate::base::error::{Error, Result, message, setting};

/// What to do about a file that may hold the user's work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum IfEdited {
    /// Write nothing at all.
    #[default]
    Refuse,
    Replace,
    /// Keep the edited file and write the others, for a job whose work is done already.
    Keep,
}

impl IfEdited {
    pub fn of_force(force: bool) -> Self {
        if force { Self::Replace } else { Self::Refuse }
    }
}

/// A set of output files under one lock. Each file gets the [`Seal`] that suits its name.
pub struct OutputSet {
    folder: PathBuf,
    force: bool,
    /// The names of the files that are not overwritten, each with the reason.
    kept: Vec<(String, String)>,
    _lock: Lock,
}

impl OutputSet {
    /// Checks all `names` before any is written.
    pub fn claim(folder: &Path, names: &[String], if_edited: IfEdited) -> Result<Self> {
        let lock = Lock::of_output_set(folder).map_err(|error| Error::writing(folder, error))?;
        let lock = lock.ok_or_else(|| in_use(folder))?;
        remove_abandoned_drafts(folder);
        let force = if_edited == IfEdited::Replace;
        let keep = |name: &String| Some((name.clone(), reason_to_keep(&folder.join(name), force)?));
        let kept: Vec<_> = names.iter().filter_map(keep).collect();
        let advice = match kept.len() {
            count if count == 0 || if_edited == IfEdited::Keep => {
                return Ok(Self { folder: folder.to_owned(), force, kept, _lock: lock });
            }
            1 => "rename it to keep it, or replace it with ",
            _ => "rename those that you want, then replace the rest with ",
        };
        let fix = if force { message!["move it away"] } else { message![advice, setting("force")] };
        let reasons: Vec<_> = kept.into_iter().map(|(_, reason)| reason).collect();
        Err(Error::input(reasons.join("\n  ")).fix(fix))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The reason for each file that is not overwritten.
    pub fn reasons_to_keep(&self) -> impl Iterator<Item = &str> {
        self.kept.iter().map(|(_, cause)| cause.as_str())
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(name, |draft| draft.write_all(bytes))
    }

    /// Like [`write`](Self::write), but `write` fills a draft, so the file need not fit in memory.
    pub fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<()> {
        if self.kept.iter().any(|(kept, _)| kept == name) {
            return Ok(());
        }
        let path = self.path(name);
        let sealed = |draft: &mut File| {
            write(draft).and_then(|()| Seal::of(&path).append(draft))?;
            // Check again, since the user may have saved the old file while a large one was
            // written.
            reason_to_keep(&path, self.force).map_or(Ok(()), |cause| Err(io::Error::other(cause)))
        };
        replace_with(&path, Box::new(sealed)).map_err(|error| write_failure(&path, error))
    }
}

fn reason_to_keep(path: &Path, force: bool) -> Option<String> {
    let found = FileState::at(path);
    (!found.may_be_replaced(force)).then(|| found.reason_to_keep(path))
}
