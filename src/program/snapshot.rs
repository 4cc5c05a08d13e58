//! A submission's files as they were when a job began, in a temporary folder of their own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::archive::{self, MAX_UNPACKED_BYTES, Unpacked, is_archive, too_large};
use super::assignment::Assignment;
use super::file_versions::FileVersions;
use super::folders::{MAX_FILES, ending_of, file_name, is_python, walk};
use super::group::without_forks;
use super::location::{Found, Location, locate};
use super::lone_script::files_of_lone_script;
use super::machine::{is_shortage, machine_error};
use super::scratch::Scratch;
use super::websites::{uploads, without_attempt};
use crate::base::error::{Error, Result, quoted};
use crate::base::text::grouped;

/// How many archives may lie one within another.
const MAX_NESTING: usize = 3;
/// The most bytes of a submission with the teacher's files and what its build has made.
const MAX_BUILT_BYTES: u64 = (MAX_NESTING as u64 + 1) * MAX_UNPACKED_BYTES;

pub struct Snapshot {
    folder: Scratch,
    /// Keeps the class's archive unpacked, so that the other members need not unpack it again.
    _download: Vec<Arc<Unpacked>>,
}

impl Snapshot {
    /// Copies the named `files` of the working folder.
    pub fn of_files(files: &[String]) -> Result<Arc<Self>> {
        let snapshot = Self { folder: new_scratch()?, _download: Vec::new() };
        for name in files.iter().map(Path::new) {
            copy_file(name, &snapshot.path().join(name)).map_err(|e| unreadable(name, &e))?;
        }
        Ok(snapshot.into())
    }

    /// Copies all of `folder`, which untrusted code may have written.
    pub fn of_tree(folder: &Path) -> io::Result<Arc<Self>> {
        let snapshot = Self { folder: Scratch::new()?, _download: Vec::new() };
        copy_tree(folder, snapshot.path()).map(|()| snapshot.into())
    }

    /// Copies the submission at `path`, and unpacks it. Also gives where in it the work lies.
    pub fn of_submission(
        path: &Path,
        assignment: &Assignment,
        versions: &FileVersions,
    ) -> Result<(Arc<Self>, Location)> {
        let (failure, download) = (|error| unreadable(path, &error), archive::outer_archive(path));
        let folder = new_scratch()?;
        download.map_or(Ok(()), |archive| versions.check(archive))?;
        let (real, _download) = archive::resolve(path, false).map_err(failure)?;
        let snapshot = Self { folder, _download };
        let (files, lone_script) = if real.metadata().map_err(failure)?.is_dir() {
            let (files, folders) = files_of_folder(&real).map_err(failure)?;
            // Code may rely on an empty folder, such as `logs`.
            for name in folders {
                fs::create_dir_all(snapshot.path().join(name)).map_err(failure)?;
            }
            (files, None)
        } else {
            files_with(&real, assignment)
        };
        for (source, name) in &files {
            let copy = || copy_file(source, &snapshot.path().join(name)).map_err(failure);
            if download.is_some() { copy() } else { versions.read(source, copy) }?;
        }
        let location = match lone_script {
            Some(entry) => Location { root: String::new(), entry },
            None => snapshot.unpack_to_work(assignment).map_err(failure)?,
        };
        Ok((snapshot.into(), location))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn unpack_to_work(&self, assignment: &Assignment) -> io::Result<Location> {
        for _ in 0..=MAX_NESTING {
            let archive = match locate(self.path(), assignment).map_err(io::Error::other)? {
                Found::Work(location) => return Ok(location),
                Found::Archive(name) => self.path().join(name),
            };
            let aside = Scratch::new()?;
            let moved = aside.path().join("archive");
            fs::rename(&archive, &moved)?;
            archive::unpack_file(&moved, &archive.with_file_name(""))?;
        }
        Err(io::Error::other(format!("it has over {MAX_NESTING} archives, one within another")))
    }
}

/// A file to copy, and its name in the copy.
pub type Original = (PathBuf, String);

/// The files that go with the one at `path`, and the name to load if that is a lone script.
fn files_with(path: &Path, assignment: &Assignment) -> (Vec<Original>, Option<String>) {
    let (folder, name) = (path.with_file_name(""), file_name(path));
    let mut authors = uploads(&folder).into_iter().map(|(_, files)| files);
    if let Some(own) = authors.find(|files| files.iter().any(|(it, _)| file_name(it) == name)) {
        let mut files = Vec::new();
        // A student's only script gets the name of `entry=`, as it would with no website.
        let is_lone = own.iter().filter(|(_, name)| assignment.takes_file(name)).count() == 1;
        let entry = assignment.required_entry().filter(|entry| is_lone && is_python(entry));
        for (path, name) in &own {
            let first = entry.filter(|_| is_python(name)).map(str::to_owned);
            let first = first.or_else(|| without_attempt(name));
            let first = first.filter(|it| own.iter().all(|(_, other)| other != it));
            // Copy resubmitted code only without Canvas's `-1`; data gets both names, to be safe.
            if first.is_none() || !assignment.takes_file(name) {
                files.push((path.clone(), name.clone()));
            }
            files.extend(first.map(|first| (path.clone(), first)));
        }
        return (files, None);
    }
    if is_archive(&name) {
        return (vec![(path.to_owned(), name)], None);
    }
    let others = if is_python(&name) { files_of_lone_script(path, assignment) } else { Vec::new() };
    let mut files: Vec<Original> = others.into_iter().map(|it| (folder.join(&it), it)).collect();
    // A lone file is named after its author, and other code may expect the name of `entry=`.
    let entry = assignment.required_entry().filter(|entry| ending_of(entry) == ending_of(&name));
    let name = entry.map_or(name, str::to_owned);
    files.push((path.to_owned(), name.clone()));
    let is_loaded = assignment.supplied_entry().is_none()
        && (is_python(&name) || !assignment.takes_any_language());
    (files, is_loaded.then_some(name))
}

/// The files to copy from `folder`, and the names of its subfolders.
pub fn files_of_folder(folder: &Path) -> io::Result<(Vec<Original>, Vec<String>)> {
    let (top, (mut names, folders)) = (folder.canonicalize()?, walk(folder));
    // A hidden file may be data, though it is never a submission or the file to load.
    let hidden = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).filter(|p| p.is_file());
    let is_data =
        |name: &String| name.starts_with('.') && !name.starts_with("._") && name != ".DS_Store";
    names.extend(hidden.map(|path| file_name(&path)).filter(is_data));
    if names.len() + folders.len() > MAX_FILES {
        let most = grouped(MAX_FILES as u64);
        return Err(io::Error::other(format!("it holds {most} files and folders, or more")));
    }
    let mut files: Vec<Original> =
        names.into_iter().map(|name| (folder.join(&name), name)).collect();
    // Drop symbolic links that lead outside the submission, which could expose other files.
    files.retain(|(path, _)| path.canonicalize().is_ok_and(|real| real.starts_with(&top)));
    let sizes = files.iter().flat_map(|(path, _)| path.metadata()).map(|about| about.len());
    if sizes.sum::<u64>() > MAX_UNPACKED_BYTES {
        return Err(too_large("it holds over", MAX_UNPACKED_BYTES));
    }
    Ok((files, folders))
}

/// Copies the files and folders below `source` into `target`. A link that leads out of `source`
/// is left out, since it could expose another file.
pub fn copy_tree(source: &Path, target: &Path) -> io::Result<()> {
    let (top, mut bytes) = (source.canonicalize()?, 0);
    let mut folders = vec![(source.to_owned(), target.to_owned())];
    while let Some((from, to)) = folders.pop() {
        fs::create_dir_all(&to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            let (from, to, kind) = (entry.path(), to.join(entry.file_name()), entry.file_type()?);
            let is_within = |real: PathBuf| real.starts_with(&top) && real.is_file();
            if kind.is_dir() {
                folders.push((from, to));
            } else if kind.is_file() || from.canonicalize().is_ok_and(is_within) {
                bytes += from.metadata()?.len();
                if bytes > MAX_BUILT_BYTES {
                    return Err(too_large("they are over", MAX_BUILT_BYTES));
                }
                copy_file(&from, &to)?;
            }
        }
    }
    Ok(())
}

/// Copies a file with its time, which a build goes by. The copy is writable, whatever the original.
pub fn copy_file(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target.with_file_name(""))?;
    let mut original = fs::File::open(source)?;
    let about = original.metadata()?;
    #[cfg(unix)]
    let mode = std::os::unix::fs::MetadataExt::mode(&about);
    #[cfg(not(unix))]
    let mode = 0;
    let mut write = || {
        let mut copy = fs::File::create(target)?;
        io::copy(&mut original, &mut copy)?;
        archive::keep_executable(&copy, mode)?;
        copy.set_modified(about.modified()?)
    };
    if mode & 0o100 == 0 { write() } else { without_forks(write) }
}

fn new_scratch() -> Result<Scratch> {
    Scratch::new()
        .map_err(|error| machine_error(format!("cannot make a temporary folder: {error}")))
}

/// The error for a failed read: the machine's if a resource ran out, else the submission's.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    let shown = path.to_string_lossy();
    match (is_shortage(error), is_archive(&shown)) {
        (true, _) => machine_error(format!("cannot copy {}: {error}", quoted(&shown))),
        (_, true) => Error::input(format!("cannot unpack {}: {error}", quoted(&shown))),
        (_, false) => Error::input(format!("cannot read {}: {error}", quoted(&shown))),
    }
}
