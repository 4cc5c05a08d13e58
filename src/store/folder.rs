//! Claims a folder for a run, and writes whole files into it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::de::DeserializeOwned;

use super::atomic_write::{
    folder_of, is_held_open, remove_abandoned_drafts, replace_file, write_failure,
};
use super::header::{ManifestHeader, is_manifest, listed_files};
use super::job_inputs::JobInputs;
use super::lock::Lock;
use super::output_file::{FileState, in_use};
use super::stale_report::{remove_stale_notice, report_files, write_stale_notice};
use crate::base::error::{Error, Message, Result, message, set, setting};
use crate::base::text::path_word;
use crate::files::read_text;

pub use super::logs::{FORFEITS, GAMES, MOVES};

pub const MANIFEST: &str = "manifest.toml";
pub const SUMMARY: &str = "summary.csv";
pub const STANDINGS: &str = "standings.csv";
pub const EXCLUDED: &str = "excluded.csv";
pub const PAGE: &str = "report.html";
pub const WORKBOOK: &str = "report.xlsx";
pub const HANDOUTS: &str = "handouts.zip";
pub const PRINTED: &str = "stderr.log";
/// The file of openings that a report's command reads to repeat the run.
pub const OPENINGS: &str = "report-openings.txt";
pub const CHARTS: [&str; 9] = [
    "standings.svg",
    "scores.svg",
    "crosstable.svg",
    "sides.svg",
    "lengths.svg",
    "nodes.svg",
    "time.svg",
    "first-moves.svg",
    "sprt.svg",
];

/// The files of the charts that show an evaluation's tables.
pub fn table_charts() -> impl Iterator<Item = String> {
    (1..=256).map(|number| format!("table-{number}.svg"))
}

/// Every file that a run can write, and so, with its report, all that `--force` may remove.
const RUN_FILES: [&str; 8] =
    [MANIFEST, GAMES, MOVES, SUMMARY, STANDINGS, EXCLUDED, FORFEITS, PRINTED];

/// The subfolder that holds the run which `--force` replaced, until the new one is complete.
const BACKUP: &str = ".ttt-lab-replaced";

pub const DEFAULT_PARENT: &str = "results/runs";

/// Where a run should go.
#[derive(Clone, Debug, Default)]
pub struct Destination {
    /// `None` for a new folder under `results/runs`, named after the command.
    pub path: Option<PathBuf>,
    /// Whether to replace a run that is already there.
    pub force: bool,
}

impl Destination {
    /// Fails early, and without writing anything, if the destination folder is already taken.
    pub fn check(&self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        Folder::new(path.to_owned(), None).replaceable(self.force, &[]).map(drop)
    }

    /// Fails if `force` would remove one of the new run's `inputs` with the old run.
    pub fn check_spares(&self, inputs: &JobInputs) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.force) else { return Ok(()) };
        let removed = Folder::new(path.to_owned(), None).replaceable(true, &[]).unwrap_or_default();
        let mut removed = removed.iter().map(|name| path.join(name));
        let Some(input) = removed.find(|file| inputs.include(file)) else { return Ok(()) };
        let cause = format!("{} is also an input, so it is never replaced", input.display());
        let fix = "name a copy that is outside the folder, or choose another folder with ";
        Err(Error::input(cause).fix(message![fix, set("out", "DIR")]))
    }
}

/// The folder of a tournament, a comparison or an experiment. The manifest says which.
pub struct Folder {
    pub path: PathBuf,
    /// The folder's lock; `None` if the folder is only read.
    lock: Option<Lock>,
    /// Whether dropping this restores the run that `--force` replaced. True until the new run saves
    /// its first result.
    restores_old_run: AtomicBool,
    /// The files that this run may write in addition to the standard run files.
    more_files: Vec<String>,
}

impl Folder {
    fn new(path: PathBuf, lock: Option<Lock>) -> Self {
        Self { path, lock, restores_old_run: false.into(), more_files: Vec::new() }
    }

    /// Opens a run's folder for reading. `path` may also be one of its files.
    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_file() || path == Path::new("") { folder_of(path) } else { path };
        if path.join(MANIFEST).is_file() {
            return Ok(Self::new(path.to_owned(), None));
        }
        let cause = match path.is_dir() {
            true => format!("{} holds no run: it has no {MANIFEST}", path.display()),
            false => format!("there is no folder {}", path.display()),
        };
        Err(Error::input(cause)
            .fix("name the folder that a run printed, such as `results/runs/tournament-001`"))
    }

    /// Like [`open`](Self::open), but takes the lock so that the run can be continued.
    pub fn reopen(path: &Path) -> Result<Self> {
        let path = Self::open(path)?.path.clone();
        Self::locked(path, &"make it writable, or copy it to where it is".into())
    }

    fn locked(path: PathBuf, fix: &Message) -> Result<Self> {
        let lock = Lock::of_run(&path).map_err(|error| unwritable(&path, error, fix))?;
        let lock = lock.ok_or_else(|| in_use(&path))?;
        remove_abandoned_drafts(&path);
        Ok(Self::new(path, Some(lock)))
    }

    /// Creates and locks the folder for a new run. A failure counts as bad input, since no work was
    /// done yet. `more_files` are the run's files in addition to the standard ones.
    pub fn claim(destination: &Destination, command: &str, more_files: &[String]) -> Result<Self> {
        let fix = &message!["choose another with ", set("out", "DIR")];
        let path = match &destination.path {
            Some(path) => fs::create_dir_all(path).map(|()| path.clone()),
            None => create_numbered(command),
        };
        let wanted = destination.path.as_deref().unwrap_or(Path::new(DEFAULT_PARENT));
        let mut folder = Self::locked(path.map_err(|error| unwritable(wanted, error, fix))?, fix)?;
        let existing = folder.replaceable(destination.force, more_files)?;
        folder.more_files = more_files.to_vec();
        folder.back_up(&existing).map_err(|error| unwritable(&folder.path, error, fix))?;
        Ok(folder)
    }

    /// Moves an earlier run's files `names`, of which the manifest is the first, into the backup.
    /// If there is a backup already, they belong to an unfinished replacement, and are deleted.
    fn back_up(&self, names: &[String]) -> io::Result<()> {
        // The manifest goes last, since it is what identifies the other files as a run's.
        let (backup, mut in_order) = (self.file(BACKUP), names.iter().rev());
        if names.is_empty() || backup.join(MANIFEST).exists() {
            return in_order.try_for_each(|name| fs::remove_file(self.file(name)));
        }
        fs::create_dir_all(&backup)?;
        let moved = in_order.try_for_each(|name| fs::rename(self.file(name), backup.join(name)));
        self.restores_old_run.store(moved.is_ok(), Relaxed);
        moved.or_else(|error| self.restore_backup().and(Err(error)))
    }

    fn restore_backup(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.file(BACKUP))?.collect::<io::Result<Vec<_>>>()? {
            fs::rename(entry.path(), self.path.join(entry.file_name()))?;
        }
        fs::remove_dir(self.file(BACKUP))
    }

    /// Records that the run has saved a result, so that a later failure does not restore the old
    /// run.
    pub fn note_result(&self) -> Result<()> {
        if self.restores_old_run.swap(false, Relaxed) {
            remove_stale_notice(&self.path);
            let kept = report_files(&self.path);
            return if kept.is_empty() { Ok(()) } else { write_stale_notice(&self.path, &kept) };
        }
        Ok(())
    }

    /// Whether the folder would still hold this run, ready to resume, if the run failed now.
    pub fn keeps_run(&self) -> bool {
        !self.restores_old_run.load(Relaxed) && self.holds_lock() && self.holds(MANIFEST)
    }

    /// Deletes the backup of the run that `--force` replaced. Call it once the new run is complete.
    pub fn discard_replaced_run(&self) {
        // A leftover backup only takes space, so an error is ignored.
        let _ = fs::remove_dir_all(self.file(BACKUP));
    }

    /// Lists the files of an earlier run in the folder, the manifest first. Fails if one of them
    /// must not be removed.
    fn replaceable(&self, force: bool, more_files: &[String]) -> Result<Vec<String>> {
        let manifest = fs::read(self.file(MANIFEST)).unwrap_or_default();
        let (mut existing, report) =
            (RUN_FILES.map(str::to_owned).to_vec(), report_files(&self.path));
        for name in listed_files(&manifest).into_iter().chain(report.iter().cloned()) {
            if !existing.contains(&name) {
                existing.push(name);
            }
        }
        existing.retain(|name| self.holds(name));
        let (shown, is_run) = (self.path.display(), is_manifest(&manifest));
        let unlisted =
            more_files.iter().filter(|name| self.holds(name) && !existing.contains(name));
        let foreign = existing.iter().filter(|name| !is_run || self.file(name).is_dir());
        if let Some(name) = foreign.chain(unlisted).next() {
            return Err(Error::input(format!("{shown} holds a {name} that is not from a run"))
                .fix(message!["move it away, or choose another folder with ", set("out", "DIR")]));
        }
        if is_run && !force {
            let (out, force) = (set("out", "DIR"), setting("force"));
            let resume = resume_command(&self.path);
            return Err(Error::input(format!("{shown} already holds a run"))
                .fix(message![
                    "choose another folder with ",
                    out,
                    ", or replace that run with ",
                    force
                ])
                .and_fix(format!("if it is unfinished, this goes on with it: {resume}")));
        }
        // An edited report file is removed only if the new run needs its name.
        let is_users = |name: &String| !FileState::at(&self.file(name)).may_be_replaced(false);
        existing
            .retain(|name| !report.contains(name) || more_files.contains(name) || !is_users(name));
        Ok(existing)
    }

    /// Reads the folder's manifest, or a part of it such as the [`ManifestHeader`].
    pub fn manifest<M: DeserializeOwned>(&self) -> Result<M> {
        let path = self.file(MANIFEST);
        ManifestHeader::read(&read_text(&path)?).map_err(|error| error.within(path.display()))
    }

    pub fn holds_experiment(&self) -> Result<bool> {
        self.manifest().map(|header: ManifestHeader| header.is_experiment())
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The files of the run that are there now.
    pub fn contents(&self) -> impl Iterator<Item = &'static str> {
        RUN_FILES.into_iter().filter(|name| self.holds(name))
    }

    pub fn replace(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.check_lock(name)?;
        let path = self.file(name);
        replace_file(&path, bytes).map_err(|error| write_failure(&path, error))
    }

    /// Like [`replace`](Self::replace), but skips a file that another program holds open. Use it
    /// only for a file that will be written again.
    pub fn replace_if_free(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.check_lock(name)?;
        match replace_file(&self.file(name), bytes) {
            Err(error) if !is_held_open(&error) => Err(Error::writing(&self.file(name), error)),
            _ => Ok(()),
        }
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.file(name)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Error::writing(&self.file(name), error))
            }
            _ => Ok(()),
        }
    }

    /// Whether the folder's lock is still in place. If the folder was removed during the run,
    /// another run may have its name by now.
    pub fn holds_lock(&self) -> bool {
        self.lock.as_ref().is_none_or(Lock::is_in_place)
    }

    /// Refuses to write the file `name` if the folder's lock is gone.
    pub fn check_lock(&self, name: &str) -> Result<()> {
        if self.holds_lock() {
            return Ok(());
        }
        let why = "its folder, or the lock in it, was removed or renamed during the run";
        Err(Error::writing(&self.file(name), why)
            .fix("leave the folder in place until the run ends; resume it, or start it again"))
    }

    fn holds(&self, name: &str) -> bool {
        self.file(name).symlink_metadata().is_ok()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if *self.restores_old_run.get_mut() && self.holds_lock() {
            for name in RUN_FILES.into_iter().chain(self.more_files.iter().map(String::as_str)) {
                let _ = self.remove(name);
            }
            let _ = self.restore_backup();
        }
    }
}

/// The command that finishes the run in `folder`, ready to paste.
pub fn resume_command(folder: &Path) -> String {
    format!("ttt-lab resume {}", path_word(folder))
}

fn unwritable(path: &Path, error: io::Error, fix: &Message) -> Error {
    let why = match error.kind() {
        ErrorKind::AlreadyExists => "it is a file".to_owned(),
        _ => error.to_string(),
    };
    Error::input(format!("cannot write to the folder {}: {why}", path.display())).fix(fix.clone())
}

/// `results/runs/tournament-001`, or the first such name that is free.
fn create_numbered(command: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(DEFAULT_PARENT)?;
    let mut number = 0;
    loop {
        number += 1;
        let path = Path::new(DEFAULT_PARENT).join(format!("{command}-{number:03}"));
        match fs::create_dir(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created.map(|()| path),
        }
    }
}
