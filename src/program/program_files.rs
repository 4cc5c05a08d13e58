//! The files that an external program depends on, and whether any has changed during the job.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use super::failure::{Failure, FailureKind};
use super::file_versions::{FileVersions, full_path, is_output};
use super::folders::{file_name, is_among};
use super::own_files::{is_log, named_files};
use crate::base::error::{Error, Result};
use crate::base::system::lock;

/// Interpreters are not checksummed: they differ between machines, and only run the real engine.
const INTERPRETERS: &str =
    "python pythonw py pypy java node ruby perl sh bash env dotnet docker uv";
/// How long to wait for another process of the agent to report that it wrote a changed file.
const NOTICE_MS: u64 = 1000;

#[derive(Default)]
pub struct ProgramFiles {
    /// The folder against which relative file names are resolved.
    folder: PathBuf,
    /// Each file's name in a manifest, and its path, sorted by name.
    paths: Mutex<Vec<(String, PathBuf)>>,
    /// The checksums of files that were read or copied once, and so need no checks.
    fixed: BTreeMap<String, u32>,
    pub(super) versions: FileVersions,
    change: OnceLock<Error>,
}

impl ProgramFiles {
    /// Records each file's current checksum, unless `versions` already has an earlier one.
    pub fn new(folder: &Path, names: Vec<String>, versions: FileVersions) -> Self {
        let folder = full_path(&Path::new(".").join(folder));
        let files = Self { folder, versions, ..Self::default() };
        for name in names {
            files.add(name.clone(), files.locate(&name));
        }
        files
    }

    pub fn with_checksums(self, fixed: BTreeMap<String, u32>) -> Self {
        Self { fixed, ..self }
    }

    /// The program of a command, and the files among its `arguments`, such as `--net=a.bin`.
    pub fn of_command(program: &str, arguments: &[String], versions: FileVersions) -> Self {
        let mut names = Vec::new();
        for (at, argument) in arguments.iter().enumerate() {
            let name = argument.rsplit('=').next().unwrap_or(argument);
            let flag = arguments[..at].last().filter(|it| it.starts_with('-')).map_or("", |it| it);
            let key = &argument[..argument.len() - name.len()];
            if name.ends_with(".py") {
                let folder = Path::new(name).with_file_name("");
                let beside = |file: String| folder.join(file).to_string_lossy().into_owned();
                names.extend(named_files(name.as_ref()).into_iter().map(beside));
            } else if is_log(&file_name(name.as_ref())) || is_log(key) || is_log(flag) {
                continue;
            }
            names.push(name.to_owned());
        }
        let files = Self::new("".as_ref(), names, versions);
        let stem = Path::new(program).file_stem().unwrap_or_default().to_string_lossy();
        if !is_among(stem.trim_end_matches(|c: char| !c.is_alphabetic()), INTERPRETERS)
            && let Ok(path) = which::which(program)
        {
            files.add(program.to_owned(), path);
        }
        files
    }

    /// The CRC-32 of each file's first version, by the file's name.
    pub fn checksums(&self) -> BTreeMap<String, u32> {
        let paths = lock(&self.paths);
        let mut checksums = BTreeMap::new();
        for (name, path) in paths.iter().filter(|(_, path)| !is_own_data(path)) {
            checksums.extend(self.versions.first_checksum(path).map(|crc| (name.clone(), crc)));
        }
        checksums.extend(self.fixed.clone());
        checksums
    }

    /// The CRC-32 of the file that a manifest calls `name`, even if it is not in this set.
    pub fn checksum(&self, name: &str) -> Option<u32> {
        let known = lock(&self.paths).iter().find(|it| it.0 == name).map(|it| it.1.clone());
        let first = || self.versions.first_checksum(&known.unwrap_or_else(|| self.locate(name)));
        self.fixed.get(name).copied().or_else(first)
    }

    /// Whether `fresh` has the same folder and file versions, so a running process can be reused.
    pub fn has_same_versions(&self, fresh: &Self) -> bool {
        let is_same = |(path, checksum): (PathBuf, u32)| {
            !self.versions.has_changed(&path)
                && fresh.versions.first_checksum(&path) == Some(checksum)
        };
        self.folder == fresh.folder
            && self.check().is_ok()
            && self.versions.inputs().into_iter().all(is_same)
    }

    /// Fails once a check has found that one of the program's files changed.
    pub fn check(&self) -> Result<()> {
        self.change.get().cloned().map_or(Ok(()), Err)
    }

    /// Checks every file, for a program that does not tell us what it reads.
    pub fn check_all(&self) -> Result<(), Failure> {
        self.all().iter().try_for_each(|path| self.check_version(path))
    }

    /// Fails if a file was removed, since the program may silently carry on without it.
    pub fn check_none_removed(&self) -> Result<(), Failure> {
        self.all().iter().filter(|path| !path.exists()).try_for_each(|path| self.check_read(path))
    }

    /// Checks a file that the program has told us it reads.
    pub fn check_read(&self, path: &Path) -> Result<(), Failure> {
        if self.is_log(path) {
            return Ok(());
        }
        let is_suspect = || !is_own_data(path) && self.versions.has_changed(path);
        for _ in (0..NOTICE_MS / 10).take_while(|_| is_suspect() && self.check().is_ok()) {
            thread::sleep(Duration::from_millis(10));
        }
        self.check_version(path)
    }

    /// Runs `trial`, and records the data files that change meanwhile as the program's outputs.
    pub fn find_outputs<T>(&self, trial: impl FnOnce() -> T) -> T {
        let mut intact = self.all();
        intact.retain(|path| !self.versions.has_changed(path) && which::which(path).is_err());
        let result = trial();
        let changed = intact.iter().filter(|path| self.versions.has_changed(path));
        changed.for_each(|path| self.versions.note_output(path));
        result
    }

    /// Adds a file that the program has loaded to its inputs, even if its code never names it.
    pub fn add_input(&self, path: &Path) {
        let shared = self.folder.ancestors().enumerate().find_map(|(steps_up, ancestor)| {
            let parts = path.strip_prefix(ancestor).ok()?.iter().map(|part| part.to_string_lossy());
            Some("../".repeat(steps_up) + &parts.collect::<Vec<_>>().join("/"))
        });
        let is_new = !self.all().iter().any(|known| full_path(known) == path);
        if let Some(name) = shared.filter(|_| is_new && !is_output(path)) {
            self.add(name, path.to_owned());
        }
    }

    fn add(&self, name: String, path: PathBuf) {
        if self.versions.first_checksum(&path).is_some() {
            let mut paths = lock(&self.paths);
            match paths.binary_search_by(|(known, _)| known.cmp(&name)) {
                Ok(at) => paths[at].1 = path,
                Err(at) => paths.insert(at, (name, path)),
            }
        }
    }

    /// Resolves `name` as the program does: in the program's folder, or else the working folder.
    fn locate(&self, name: &str) -> PathBuf {
        let own = self.folder.join(name);
        if own.exists() { own } else { full_path(name.as_ref()) }
    }

    fn all(&self) -> Vec<PathBuf> {
        lock(&self.paths).iter().map(|(_, path)| path.clone()).collect()
    }

    pub fn is_log(&self, path: &Path) -> bool {
        let name = path.strip_prefix(&self.folder).ok().or(path.file_name().map(Path::new));
        name.is_some_and(|name| is_log(&name.to_string_lossy()))
    }

    fn check_version(&self, path: &Path) -> Result<(), Failure> {
        if is_own_data(path) {
            return Ok(());
        }
        let note = |error| FailureKind::Crash.because(self.change.get_or_init(|| error).cause());
        self.versions.check(path).map_err(note)
    }
}

/// Whether an agent writes `path`. A `.py` file never counts, since code is always an input.
fn is_own_data(path: &Path) -> bool {
    is_output(path) && path.extension().is_none_or(|ending| ending != "py")
}
