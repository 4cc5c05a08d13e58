//! A user's Python: a file, or a folder or an archive that holds a `main.py`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::archive::{is_archive, unpack};
use super::process::{Deadline, Failure, Process};
use super::python::python_answer;
use super::scratch::Scratch;
use crate::error::{Error, Result, quoted};
use crate::input::LARGEST_FILE;
use crate::text::size_text;

pub const MAIN: &str = "main.py";

/// It is read once, so that an edit during a run changes nothing.
pub struct PythonCode {
    file: PathBuf,
    source: Vec<u8>,
    archive: Option<Archive>,
}

struct Archive {
    /// Its bytes are not kept, since a class may bring a hundred large ones.
    checksum: [u8; 4],
    _unpacked: Scratch,
}

impl PythonCode {
    pub fn read(path: &str) -> Result<Self> {
        let file = file_of_code(Path::new(path));
        let shown = file.to_string_lossy();
        let (verb, code) = match is_archive(&shown) {
            true => ("unpack", Self::from_archive(&file)),
            false => ("read", Self::from_file(file.clone())),
        };
        code.map_err(|error| Error::input(format!("cannot {verb} {}: {error}", quoted(&shown))))
    }

    fn from_file(file: PathBuf) -> io::Result<Self> {
        Ok(Self { source: read_whole(&file)?, file, archive: None })
    }

    fn from_archive(path: &Path) -> io::Result<Self> {
        let (bytes, folder) = (read_whole(path)?, Scratch::new()?);
        unpack(&bytes, folder.path())?;
        let code = Self::from_file(find_main(folder.path())?)?;
        let checksum = crc32fast::hash(&bytes).to_be_bytes();
        Ok(Self { archive: Some(Archive { checksum, _unpacked: folder }), ..code })
    }

    /// What tells one version from another: the Python file, or else the archive's checksum.
    pub fn source(&self) -> &[u8] {
        self.archive.as_ref().map_or(&self.source, |archive| &archive.checksum)
    }

    /// The CRC-32 of the whole archive, or else of the Python file.
    pub fn checksum(&self) -> u32 {
        let of_archive = self.archive.as_ref().map(|archive| u32::from_be_bytes(archive.checksum));
        of_archive.unwrap_or_else(|| crc32fast::hash(&self.source))
    }

    /// The first thing to say to a script that calls `serve`.
    pub fn hand_over(&self, process: &mut Process, deadline: Deadline) -> Result<(), Failure> {
        // A character for each byte, since Python works out the file's encoding itself.
        let source: String = self.source.iter().copied().map(char::from).collect();
        let (path, is_unpacked) = (self.file.to_string_lossy(), self.archive.is_some());
        let code = json!({ "path": path, "source": source, "is_unpacked": is_unpacked });
        process.send(&code.to_string());
        python_answer(process, deadline).map(drop)
    }
}

/// The file that `path` stands for: a folder's `main.py`, or else itself.
pub fn file_of_code(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MAIN) } else { path.to_owned() }
}

fn find_main(top: &Path) -> io::Result<PathBuf> {
    if top.join(MAIN).is_file() {
        return Ok(top.join(MAIN));
    }
    let below = fs::read_dir(top)?.flatten().map(|entry| entry.path().join(MAIN));
    match &below.filter(|main| main.is_file()).collect::<Vec<_>>()[..] {
        [main] => Ok(main.clone()),
        [] => Err(io::Error::other("it has no `main.py`, at the top or one folder down")),
        _ => Err(io::Error::other("several of its folders have a `main.py`")),
    }
}

fn read_whole(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match File::open(file)?.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)? {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(io::Error::other(format!("it is larger than {}", size_text(LARGEST_FILE as u64)))),
    }
}
