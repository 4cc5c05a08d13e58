//! Records each input file's checksum at first use, so that a job never mixes two versions.

use std::collections::{HashMap, HashSet};
use std::fs::{File, Metadata};
use std::path::{self, Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::SystemTime;
use std::{fmt, io};

use super::build::Built;
use crate::base::error::{Error, Result};
use crate::base::system::lock;

/// Bounds the memory that an agent can cost by opening ever new files.
const MAX_FILES: usize = 100_000;

/// The files that agents write. They are not checked as inputs, whichever agent reads them.
static OUTPUTS: LazyLock<Mutex<HashSet<PathBuf>>> = LazyLock::new(Mutex::default);

/// The first version seen of each input file. Clones share one record.
#[derive(Clone, Default)]
pub struct FileVersions {
    first: Arc<Mutex<HashMap<PathBuf, FileVersion>>>,
    change: Arc<OnceLock<Error>>,
    /// What has been built from these versions, by each build's key, so that the studies of an
    /// experiment compile each submission once.
    pub(super) builds: Arc<Mutex<Vec<(String, Built)>>>,
}

#[derive(Clone, Copy)]
struct FileVersion {
    checksum: u32,
    /// While this is unchanged, the checksum need not be recomputed.
    stamp: Stamp,
}

/// A file's size and time. On Unix, also its inode and the time of the inode's last change, which
/// `cp -p` cannot set back.
type Stamp = (u64, Option<SystemTime>, (u64, i64, i64));

impl fmt::Debug for FileVersions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("FileVersions")
    }
}

impl FileVersions {
    /// The CRC-32 of the file when the job first used it; `None` if there is no such file.
    pub fn first_checksum(&self, path: &Path) -> Option<u32> {
        let key = full_path(path);
        if let Some(first) = lock(&self.first).get(&key) {
            return Some(first.checksum);
        }
        let version = FileVersion::read(path).ok()?;
        let mut first = lock(&self.first);
        let has_room = first.len() < MAX_FILES;
        Some(if has_room { first.entry(key).or_insert(version).checksum } else { version.checksum })
    }

    /// Whether the file differs from its first version. The first call records that version.
    pub fn has_changed(&self, path: &Path) -> bool {
        let key = full_path(path);
        let Some(first) = lock(&self.first).get(&key).copied() else {
            self.first_checksum(path);
            return false;
        };
        if path.metadata().is_ok_and(|about| stamp(&about) == first.stamp) {
            return false;
        }
        let same = match FileVersion::read(path) {
            Ok(now) => Some(now).filter(|now| now.checksum == first.checksum),
            // An open can fail for lack of handles, so only a missing file counts as changed.
            Err(_) => return !path.is_file(),
        };
        same.map(|now| lock(&self.first).insert(key, now)).is_none()
    }

    /// Fails if the file [has changed](Self::has_changed).
    pub fn check(&self, path: &Path) -> Result<()> {
        if !self.has_changed(path) {
            return Ok(());
        }
        let error = changed_during_job(path);
        self.change.get_or_init(|| error.clone());
        Err(error)
    }

    /// Calls `read`, and fails if the file at `path` differs from its first version.
    pub fn read<T>(&self, path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
        self.check(path)?;
        let contents = read();
        self.check(path).and(contents)
    }

    /// Fails if any earlier check found a changed file.
    pub fn check_none_failed(&self) -> Result<()> {
        self.change.get().cloned().map_or(Ok(()), Err)
    }

    /// The full path of each recorded input file, with the CRC-32 of its first version.
    pub fn inputs(&self) -> Vec<(PathBuf, u32)> {
        let first = lock(&self.first);
        let mut paths: Vec<PathBuf> = first.keys().filter(|it| !is_output(it)).cloned().collect();
        paths.sort();
        paths.iter().map(|path| (path.clone(), first[path].checksum)).collect()
    }

    /// Records that an agent writes this file, which exempts it from version checks.
    pub fn note_output(&self, path: &Path) {
        let key = full_path(path);
        let is_known = lock(&self.first).contains_key(&key);
        let mut outputs = lock(&OUTPUTS);
        if is_known || outputs.len() < MAX_FILES {
            outputs.insert(key);
        }
    }
}

pub fn is_output(path: &Path) -> bool {
    lock(&OUTPUTS).contains(&full_path(path))
}

pub fn changed_during_job(path: &Path) -> Error {
    let what = if path.exists() { "has changed" } else { "has been removed" };
    Error::failed(format!("{} {what} since the job began", path.display()))
        .fix("results from two versions would not compare: put it back, or start again")
}

/// Absolute, and without `..`. Links are not followed, since one may be pointed at another file.
pub fn full_path(path: &Path) -> PathBuf {
    let mut full = PathBuf::new();
    for part in path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(full.pop()),
            part => full.push(part),
        }
    }
    full
}

impl FileVersion {
    fn read(path: &Path) -> io::Result<Self> {
        // Read regular files only: opening a pipe would block, and system files keep changing.
        let about = path.metadata()?;
        if !about.is_file() || path.starts_with("/proc") || path.starts_with("/sys") {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let mut file = flate2::CrcReader::new(File::open(path)?);
        io::copy(&mut file, &mut io::sink())?;
        Ok(Self { checksum: file.crc().sum(), stamp: stamp(&about) })
    }
}

fn stamp(about: &Metadata) -> Stamp {
    #[cfg(unix)]
    let inode = {
        use std::os::unix::fs::MetadataExt;
        (about.ino(), about.ctime(), about.ctime_nsec())
    };
    #[cfg(not(unix))]
    let inode = Default::default();
    (about.len(), about.modified().ok(), inode)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_has_changed_only_while_its_bytes_differ() {
        let (folder, versions) = (tempfile::tempdir().unwrap(), FileVersions::default());
        let (path, other) = (folder.path().join("a"), folder.path().join("b"));
        fs::write(&path, "123456789").unwrap();
        assert_eq!(versions.first_checksum(&path), Some(0xcbf4_3926));
        for (text, has_changed) in [("987654321", true), ("123456789", false)] {
            fs::write(&other, text).unwrap();
            fs::rename(&other, &path).unwrap();
            assert_eq!(versions.has_changed(&path), has_changed);
        }
        fs::remove_file(&path).unwrap();
        assert!(versions.check(&path).unwrap_err().to_string().contains("has been removed"));
    }
}
