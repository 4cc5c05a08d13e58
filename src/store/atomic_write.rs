//! Replaces a file in one step, so that a reader never sees half of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use crate::base::error::Error;

const DRAFT_PREFIX: &str = ".ttt-lab-draft-";
/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;
/// The waits between tries at a rename. A virus scanner or a sync client releases a file quickly.
const RENAME_WAITS_MS: [u64; 4] = [5, 20, 75, 200];

/// Writes a file's contents. It is boxed so that the code around it is compiled once.
pub type WriteDraft<'a> = Box<dyn FnOnce(&mut File) -> io::Result<()> + 'a>;

pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A TOML file is the only copy of some settings, so it must survive a power cut.
    let is_toml = path.extension().is_some_and(|extension| extension == "toml");
    let write = |draft: &mut File| {
        draft.write_all(bytes).and_then(|()| if is_toml { sync(draft) } else { Ok(()) })
    };
    replace_with(path, Box::new(write))
}

/// Has `write` fill a temporary file (the draft), which then replaces `path` and keeps its mode. If
/// `path` is a symbolic link, its target is replaced.
pub fn replace_with(path: &Path, write: WriteDraft) -> io::Result<()> {
    let target = link_target(path)?;
    // `create_new` gives the usual permissions, whereas `tempfile` would let only the owner read.
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder_of(&target), |draft| File::create_new(draft))?;
    // The lock marks the draft as in use. Errors are ignored, since some file systems have no locks
    // or no permissions.
    let _ = draft.as_file().try_lock();
    if let Ok(old) = target.metadata() {
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    write(draft.as_file_mut())?;
    let rename = || fs::rename(draft.path(), &target);
    put_in_place(draft.as_file(), &target, rename, is_held_open)
}

/// Renames the draft over `target`, or else copies it in: Windows refuses a rename over a file that
/// a reader has open, but usually allows a write.
fn put_in_place(
    mut draft: &File,
    target: &Path,
    rename: impl Fn() -> io::Result<()>,
    is_held_open: impl Fn(&io::Error) -> bool,
) -> io::Result<()> {
    for wait in RENAME_WAITS_MS {
        match rename() {
            Err(error) if is_held_open(&error) => sleep(Duration::from_millis(wait)),
            renamed => return renamed,
        }
    }
    let mut file = File::options().write(true).open(target)?;
    draft.rewind()?;
    let length = io::copy(&mut draft, &mut file)?;
    file.set_len(length)
}

/// Whether `error` is Windows' report that another program has the file open.
pub fn is_held_open(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

pub fn write_failure(path: &Path, error: io::Error) -> Error {
    let fix =
        if is_held_open(&error) { "if another program has it open, close it there" } else { "" };
    Error::writing(path, error).fix(fix)
}

/// Waits until the file is on the disk, if its file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    unless_unsupported(file.sync_data())
}

/// Treats an unsupported sync as success, since a network share may lack the call.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    #[cfg(unix)]
    let codes = [nix::errno::Errno::ENOTSUP as i32, nix::errno::Errno::ENOTTY as i32];
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    synced.or_else(|error| {
        let is_unsupported =
            matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
                || error.raw_os_error().is_some_and(|code| codes.contains(&code));
        if is_unsupported { Ok(()) } else { Err(error) }
    })
}

/// The file that `path` leads to, which need not exist yet.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// Removes the drafts that a killed writer left in `folder`. Errors are ignored, since a leftover
/// draft is harmless.
pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft = entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX);
        // An empty draft may be so new that its writer has not locked it yet.
        let is_abandoned = |draft: File| {
            draft.metadata().is_ok_and(|about| about.len() > 0) && draft.try_lock().is_ok()
        };
        if is_draft && File::open(entry.path()).is_ok_and(is_abandoned) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn two_writers_do_not_collide_and_leave_an_ordinary_file() {
        let folder = tempfile::tempdir().unwrap();
        let [path, plain, abandoned] =
            ["both", "plain", DRAFT_PREFIX].map(|name| folder.path().join(name));
        fs::write(&plain, "").and(fs::write(abandoned, "half")).unwrap();
        let interrupted = |draft: &mut File| {
            draft.write_all(b"first ")?;
            replace_file(&path, b"the other writer").unwrap();
            remove_abandoned_drafts(folder.path());
            draft.write_all(b"writer")
        };
        replace_with(&path, Box::new(interrupted)).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "first writer");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&path), permissions(&plain));
    }

    #[test]
    fn a_file_is_replaced_however_long_a_reader_on_windows_holds_it() {
        for refusals in [2, usize::MAX] {
            let folder = tempfile::tempdir().unwrap();
            let [draft, target] = ["draft", "target"].map(|name| folder.path().join(name));
            fs::write(&draft, "new").and(fs::write(&target, "old and longer")).unwrap();
            let tries = Cell::new(0);
            let rename = || match tries.replace(tries.get() + 1) < refusals {
                true => Err(ErrorKind::PermissionDenied.into()),
                false => fs::rename(&draft, &target),
            };
            let is_denied = |error: &io::Error| error.kind() == ErrorKind::PermissionDenied;
            put_in_place(&File::open(&draft).unwrap(), &target, rename, is_denied).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), "new");
            assert_eq!(draft.exists(), refusals == usize::MAX);
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_share_that_cannot_sync_is_no_fault_but_a_failing_disk_is() {
        use nix::errno::Errno;
        let answer =
            |code: Errno| unless_unsupported(Err(io::Error::from_raw_os_error(code as i32)));
        assert!(
            [Errno::ENOTSUP, Errno::EINVAL, Errno::ENOTTY].map(answer).iter().all(Result::is_ok)
        );
        assert!([Errno::EIO, Errno::ENOSPC].map(answer).iter().all(Result::is_err));
    }
}
