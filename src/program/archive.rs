//! Unpacks a submission, within limits, and only into the folder that is given.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use flate2::read::MultiGzDecoder;
use tar::EntryType;

use super::file_versions::full_path;
use super::scratch::Scratch;
use crate::base::error::quoted;
use crate::base::system::lock;
use crate::base::text::{grouped, size_text};
use crate::files::LARGEST_FILE;

pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
const MAX_ENTRIES: u64 = 10_000;
/// Room for the header, the name and the padding of each entry of a tar file.
const TAR_OVERHEAD: u64 = 8192 * MAX_ENTRIES;
const LONGEST_LINK: u64 = 4096;
/// Folders that are not unpacked, since one student's `.venv` can exceed a whole class's limits.
const TOOL_FOLDERS: [&str; 5] = [".git", ".venv", "venv", "node_modules", "__MACOSX"];
pub const ARCHIVE_ENDINGS: [&str; 4] = [".tar.gz", ".tgz", ".tar", ".zip"];

pub fn is_archive(path: &str) -> bool {
    let path = path.to_lowercase();
    ARCHIVE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// An archive's files, in a temporary folder.
pub struct Unpacked {
    folder: Scratch,
    /// The archive's full path, size and modification time, and the id of the unpacking process.
    origin: (PathBuf, u64, Option<SystemTime>, u32),
}

impl Unpacked {
    /// Unpacks the archive, or shares an unpacked copy that is still in use.
    fn of(archive: &Path) -> io::Result<Arc<Self>> {
        static HELD: Mutex<Vec<Weak<Unpacked>>> = Mutex::new(Vec::new());

        let (about, mut held) = (archive.metadata()?, lock(&HELD));
        let origin = (full_path(archive), about.len(), about.modified().ok(), std::process::id());
        held.retain(|other| other.strong_count() > 0);
        if let Some(same) =
            held.iter().filter_map(Weak::upgrade).find(|other| other.origin == origin)
        {
            return Ok(same);
        }
        let unpacked = Arc::new(Self { folder: Scratch::new()?, origin });
        unpack_file(archive, unpacked.folder.path())?;
        held.push(Arc::downgrade(&unpacked));
        Ok(unpacked)
    }
}

fn is_archive_file(path: &Path) -> bool {
    is_archive(&path.to_string_lossy()) && path.is_file()
}

/// The archive that a path such as `download.zip/ann.py` leads through.
pub fn outer_archive(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|above| is_archive_file(above))
}

/// The real location of `path` after unpacking the archives along it, and with `opens_last` its
/// last component too. The location exists until the returned list is dropped.
pub fn resolve(path: &Path, opens_last: bool) -> io::Result<(PathBuf, Vec<Arc<Unpacked>>)> {
    let (mut real, mut held, mut parts) =
        (PathBuf::new(), Vec::new(), path.components().peekable());
    while let Some(part) = parts.next() {
        real.push(part);
        if (opens_last || parts.peek().is_some()) && is_archive_file(&real) {
            let unpacked = Unpacked::of(&real)?;
            real = unpacked.folder.path().to_owned();
            held.push(unpacked);
        }
    }
    Ok((real, held))
}

pub fn read_whole(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(file)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)? {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(too_large("it is larger than", LARGEST_FILE as u64)),
    }
}

/// Unpacks by the magic bytes, since browsers and `tar -cf x.tar.gz` leave wrong extensions.
pub fn unpack_file(path: &Path, folder: &Path) -> io::Result<()> {
    let archive = &read_whole(path)?[..];
    let mut unpacker = Unpacker { folder, entries: 0, bytes: 0, links: Vec::new() };
    match archive {
        [b'P', b'K', 3 | 5, ..] => unpacker.zip(archive),
        [0x1f, 0x8b, ..] => unpacker.tar(&mut MultiGzDecoder::new(archive)),
        _ => unpacker.tar(&mut &*archive),
    }?;
    unpacker.make_links()
}

enum EntryContent<'a> {
    Folder,
    /// The bytes, and the Unix mode.
    File(&'a mut dyn Read, u32),
    /// The link's target, as a path from the top of the archive.
    Link(PathBuf),
}

struct Unpacker<'a> {
    folder: &'a Path,
    entries: u64,
    bytes: u64,
    /// Each link's name and target. They are created last, as hard links to files, so that no
    /// unpacked path passes through one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl Unpacker<'_> {
    fn zip(&mut self, archive: &[u8]) -> io::Result<()> {
        let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
        for index in 0..archive.len() {
            let mut entry = archive.by_index(index)?;
            // Some Windows programs write backslashes.
            let name = entry.name()?.replace('\\', "/");
            let content = if name.ends_with('/') {
                EntryContent::Folder
            } else if entry.is_symlink() {
                let target = io::read_to_string(entry.by_ref().take(LONGEST_LINK))?;
                EntryContent::Link(Path::new(&name).with_file_name(target))
            } else {
                let mode = entry.unix_mode().unwrap_or(0);
                EntryContent::File(&mut entry, mode)
            };
            self.add(Path::new(&name), content)?;
        }
        Ok(())
    }

    fn tar(&mut self, archive: &mut dyn Read) -> io::Result<()> {
        let mut archive = tar::Archive::new(Read::take(archive, MAX_UNPACKED_BYTES + TAR_OVERHEAD));
        for entry in archive.entries()? {
            // Replace the `tar` crate's message, which would quote the unreadable bytes.
            let mut entry = entry.map_err(|_| io::Error::other("it is damaged, or no archive"))?;
            let name = entry.path()?.into_owned();
            let target = entry.link_name()?.unwrap_or_default().into_owned();
            let content = match entry.header().entry_type() {
                EntryType::XGlobalHeader => continue,
                EntryType::Directory => EntryContent::Folder,
                EntryType::Symlink => EntryContent::Link(name.with_file_name(target)),
                EntryType::Link => EntryContent::Link(target),
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    self.check_room(entry.size())?;
                    let mode = entry.header().mode()?;
                    EntryContent::File(&mut entry, mode)
                }
                _ => return Err(refusal(&name, "is neither a file nor a folder")),
            };
            self.add(&name, content)?;
        }
        // Read to the end, so that a compressed archive's trailing checksum is verified.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop)
    }

    fn add(&mut self, name: &Path, content: EntryContent) -> io::Result<()> {
        if name.iter().any(|part| TOOL_FOLDERS.iter().any(|tool| part == *tool)) {
            return Ok(());
        }
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            let most = grouped(MAX_ENTRIES);
            return Err(io::Error::other(format!(
                "it holds over {most} files and folders; if it holds a class, unpack it and name the folder"
            )));
        }
        let name = inside(name).ok_or_else(|| refusal(name, "lies outside the archive"))?;
        let path = self.folder.join(&name);
        match content {
            EntryContent::Folder => fs::create_dir_all(path),
            EntryContent::File(bytes, mode) => {
                fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
                let mut file = File::create(path)?;
                self.bytes +=
                    io::copy(&mut bytes.take(MAX_UNPACKED_BYTES - self.bytes + 1), &mut file)?;
                self.check_room(0)?;
                keep_executable(&file, mode)
            }
            EntryContent::Link(target) => {
                let Some(target) = inside(&target) else {
                    return refuse_link(&name, "leads out of the archive");
                };
                self.links.push((name, target));
                Ok(())
            }
        }
    }

    fn check_room(&self, bytes: u64) -> io::Result<()> {
        match self.bytes.saturating_add(bytes) {
            ..=MAX_UNPACKED_BYTES => Ok(()),
            _ => Err(too_large("it unpacks to over", MAX_UNPACKED_BYTES)),
        }
    }

    fn make_links(&self) -> io::Result<()> {
        // `tar` stores a file that is listed twice as a link to itself.
        for (name, target) in self.links.iter().filter(|(name, target)| name != target) {
            let (path, target) = (self.folder.join(name), self.folder.join(target));
            if !target.is_file() {
                refuse_link(name, "is a link, but not to a file of the archive")?;
                continue;
            }
            fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
            fs::hard_link(target, path)?;
        }
        Ok(())
    }
}

/// `path` without `.` and `..`, unless it is absolute or climbs above its start.
pub fn inside(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            // Accept only a plain name: on Windows, pushing `C:x` would replace the whole path.
            Component::Normal(name) if Path::new(name).file_name() == Some(name) => {
                plain.push(name)
            }
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// Fails on a bad top-level link. One in a subfolder may be a single student's, so is skipped.
fn refuse_link(name: &Path, fault: &str) -> io::Result<()> {
    if name.iter().count() > 1 { Ok(()) } else { Err(refusal(name, fault)) }
}

pub fn too_large(words: &str, limit: u64) -> io::Error {
    io::Error::other(format!("{words} {}", size_text(limit)))
}

fn refusal(name: &Path, fault: &str) -> io::Error {
    io::Error::other(format!("{} {fault}", quoted(&name.to_string_lossy())))
}

#[cfg(unix)]
pub fn keep_executable(file: &File, mode: u32) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    file.set_permissions(fs::Permissions::from_mode(0o600 | mode & 0o100))
}

#[cfg(not(unix))]
pub fn keep_executable(_: &File, _: u32) -> io::Result<()> {
    Ok(())
}
