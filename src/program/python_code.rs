//! A user's Python: a file, or a folder or an archive that holds a `main.py`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::archive::{is_archive, unpack};
use super::file_versions::FileVersions;
use super::own_files::own_files;
use super::process::{Deadline, Failure, Process};
use super::program_files::ProgramFiles;
use super::scratch::Scratch;
use crate::error::{Error, Result, quoted};
use crate::input::LARGEST_FILE;
use crate::text::size_text;

pub const MAIN: &str = "main.py";
/// Starts each line from the host, since the interpreter may print before the host runs.
const FROM_HOST: &str = "ttt-lab ";

/// The main file is read once, so that an edit during a run changes nothing. The host reads the
/// others when the code asks for them, and an answer fails if one of those had changed.
pub struct PythonCode {
    file: PathBuf,
    source: Vec<u8>,
    archive: Option<Archive>,
    pub files: Arc<ProgramFiles>,
}

struct Archive {
    /// Its bytes are not kept, since a class may bring a hundred large ones.
    checksum: [u8; 4],
    _unpacked: Scratch,
}

impl PythonCode {
    /// `fix` is the advice for a file that cannot be read.
    pub fn read(path: &str, versions: FileVersions, fix: &str) -> Result<Self> {
        let main = file_of_code(Path::new(path));
        let shown = main.to_string_lossy();
        let (file, source, archive) = versions.read(&main, || {
            let (verb, read) = match is_archive(&shown) {
                true => ("unpack", read_archive(&main)),
                false => ("read", read_whole(&main).map(|source| (main.clone(), source, None))),
            };
            read.map_err(|error| {
                Error::input(format!("cannot {verb} {}: {error}", quoted(&shown))).fix(fix)
            })
        })?;
        let files = ProgramFiles::new(&main.with_file_name(""), own_files(path.as_ref()), versions);
        Ok(Self { file, source, archive, files: files.into() })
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
        self.answer(process, deadline)?;
        self.files.check_none_removed()
    }

    /// What follows the host's next `ok`.
    pub fn answer(&self, process: &mut Process, deadline: Deadline) -> Result<String, Failure> {
        self.answer_and_modules(process, deadline).map(|(answer, _)| answer)
    }

    /// Waits for the code to load, and counts the modules that it imports among its files.
    pub fn await_loading(&self, process: &mut Process, deadline: Deadline) -> Result<(), Failure> {
        let (_, modules) = self.answer_and_modules(process, deadline)?;
        modules.iter().for_each(|module| self.files.add_module(module));
        Ok(())
    }

    fn answer_and_modules(
        &self,
        process: &mut Process,
        mut deadline: Deadline,
    ) -> Result<(String, Vec<PathBuf>), Failure> {
        let (mut modules, mut data) = (Vec::new(), Vec::new());
        let answer = loop {
            let line = match process.receive(&mut deadline) {
                Ok(line) => line,
                Err(failure) => break Err(failure),
            };
            let rest = line.strip_prefix(FROM_HOST).unwrap_or_default();
            let (verb, text) = rest.split_once(' ').unwrap_or((rest, ""));
            let path = || serde_json::from_str::<PathBuf>(text).ok();
            match verb {
                "ok" => break Ok(text.to_owned()),
                "error" => break Err(Failure::Crash(text.to_owned())),
                "imports" => modules.extend(path()),
                "reads" => data.extend(path()),
                "writes" => path().iter().for_each(|path| self.files.note_output(path)),
                _ => process.note(&line),
            }
        };
        // A notice comes before its file is read, so an earlier check could miss a change.
        modules.iter().chain(&data).try_for_each(|path| self.files.check_read(path))?;
        if answer.is_err() {
            self.files.check_none_removed()?;
        }
        Ok((answer?, modules))
    }
}

/// The path and the bytes of its `main.py`, once it is unpacked.
fn read_archive(path: &Path) -> io::Result<(PathBuf, Vec<u8>, Option<Archive>)> {
    let (bytes, folder) = (read_whole(path)?, Scratch::new()?);
    unpack(&bytes, folder.path())?;
    let main = find_main(folder.path())?;
    let (source, checksum) = (read_whole(&main)?, crc32fast::hash(&bytes).to_be_bytes());
    Ok((main, source, Some(Archive { checksum, _unpacked: folder })))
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
