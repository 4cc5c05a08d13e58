//! Keeps the run that `force` replaces, until the new one is complete.

use std::fs;
use std::io;
use std::path::Path;

use super::folder::MANIFEST;

/// A folder within the run's.
const REPLACED: &str = ".ttt-lab-replaced";

/// Moves the files `names`, of which the manifest is the first, out of the new run's way. If the
/// run before them is still kept, they are its unfinished successor's, and are removed: then it
/// returns false.
pub fn set_aside(folder: &Path, names: &[String]) -> io::Result<bool> {
    // The manifest goes last, since it is what marks the others as ours.
    let (kept, mut names) = (folder.join(REPLACED), names.iter().rev());
    if kept.join(MANIFEST).exists() {
        return names.try_for_each(|name| fs::remove_file(folder.join(name))).map(|()| false);
    }
    fs::create_dir_all(&kept)?;
    let moved = names.try_for_each(|name| fs::rename(folder.join(name), kept.join(name)));
    if moved.is_err() {
        put_back(folder)?;
    }
    moved.map(|()| true)
}

pub fn put_back(folder: &Path) -> io::Result<()> {
    let kept = folder.join(REPLACED);
    for entry in fs::read_dir(&kept)?.collect::<io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), folder.join(entry.file_name()))?;
    }
    fs::remove_dir(kept)
}

/// What stays takes room, and does no other harm.
pub fn discard(folder: &Path) {
    let _ = fs::remove_dir_all(folder.join(REPLACED));
}
