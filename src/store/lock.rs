//! Keeps two processes out of one folder.
//!
//! The system holds the lock, so it ends with its holder even if the file is left behind.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

const LOCK: &str = ".ttt-lab.lock";

pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another process holds it.
    pub fn take(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(LOCK);
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            // Some cluster file systems have no locks, and a run there is better than none.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Ok(None);
            }
            if !was_removed(&file)? {
                return Ok(Some(Self { path, _file: file }));
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The last holder may have removed the file between our opening and locking it.
#[cfg(unix)]
fn was_removed(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) == 0)
}

#[cfg(not(unix))]
fn was_removed(_: &File) -> io::Result<bool> {
    Ok(false)
}
