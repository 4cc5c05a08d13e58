//! A user's Python, in a file, a folder or an archive, and the host scripts that run it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::archive::{is_archive, outer_archive, read_whole};
use super::assignment::Assignment;
use super::build::Build;
use super::clock::Deadline;
use super::failure::{Failure, FailureKind};
use super::file_versions::FileVersions;
use super::folders::{MAIN, files_below, is_python};
use super::isolation::Isolation;
use super::launch::Program;
use super::location::{Found, locate};
use super::own_files::own_files;
use super::process::Process;
use super::program_files::ProgramFiles;
use super::python;
use super::snapshot::{Snapshot, unreadable};
use super::source::PythonSource;
use crate::base::error::Result;

/// Reads our modules and the user's code from one line of input, since Windows has no room for them
/// on the command line. `-c` puts the working folder on the path, where a student's `random.py`
/// would hide the real one.
const BOOT: &str = "import sys
sys.path[:] = filter(None, sys.path)
import json
modules, code = json.loads(sys.stdin.buffer.readline())
for name, source in modules:
    module = sys.modules[name] = type(sys)(name)
    exec(source, vars(module))
sys.modules['ttt_lab_host'].serve(module.Host, code)";
/// The name and the source of each module that every host needs. Each may import those before it.
const MODULES: [[&str; 2]; 5] = [
    ["ttt_lab_files", include_str!("ttt_lab_files.py")],
    ["ttt_lab_imports", include_str!("ttt_lab_imports.py")],
    ["ttt_lab_paths", include_str!("ttt_lab_paths.py")],
    ["ttt_lab_seeds", include_str!("ttt_lab_seeds.py")],
    ["ttt_lab_host", include_str!("ttt_lab_host.py")],
];
/// The prefix of each line from the host, to tell it from the interpreter's other output.
const FROM_HOST: &str = "ttt-lab ";

/// A user's Python code. The main file is read once, so editing it cannot affect a run. The host
/// reads other files on demand, and a request fails if one of those has changed.
#[derive(Default)]
pub struct PythonCode {
    /// The main file. If the code is isolated, the path is from the top of each private copy.
    file: PathBuf,
    source: Vec<u8>,
    /// An archive's CRC-32. Its bytes are not kept, since a class may bring a hundred large ones.
    archive_checksum: Option<[u8; 4]>,
    /// The files of an archive, or of isolated code.
    snapshot: Option<Arc<Snapshot>>,
    /// Whether the host reads the main file from its copy, where `with=` or a build may change it.
    is_read_by_host: bool,
    is_confined: bool,
    pub files: Arc<ProgramFiles>,
}

impl PythonCode {
    /// Reads the code at `path`, and gives the program that hosts it in the interpreter `words`.
    pub fn load(
        path: &Path,
        assignment: &Assignment,
        isolation: Option<Isolation>,
        mut words: Vec<String>,
        versions: &FileVersions,
    ) -> Result<(Self, Program)> {
        let Some(isolation) = isolation else {
            let code = Self::in_place(path, assignment, versions)?;
            let program = code.program(words);
            return Ok((code, program));
        };
        let (mut code, snapshot, root) = Self::copy(path, assignment, versions)?;
        code.is_confined = isolation.confined_memory.is_some();
        let runtime = python::resolve(&mut words, &isolation)?;
        let is_built = assignment.required_entry().is_some_and(|entry| assignment.is_built(entry));
        let product = is_built.then(|| code.file.to_string_lossy().into_owned());
        let build = (assignment.changes_files() || assignment.adapter.is_some())
            .then(|| Build::new(path, assignment, root, product, versions));
        let mut program = code.program(words);
        program.variables.push(("PYTHONUSERBASE", runtime.user_base));
        Ok((code, program.isolated(isolation, snapshot, runtime.paths, path, build)))
    }

    fn program(&self, mut words: Vec<String>) -> Program {
        // Unbuffered, so that prints survive a kill; and no `__pycache__` among the user's files.
        words.extend(["-u", "-B", "-c", BOOT].map(String::from));
        let crc = self.archive_checksum.map(u32::from_be_bytes);
        let crc = crc.unwrap_or_else(|| crc32fast::hash(&self.source));
        let mut program = Program::new(words, self.files.clone(), Some(crc));
        program.variables.push(("PYTHONIOENCODING", "utf-8:backslashreplace".into()));
        if std::env::var_os("PYTHONHASHSEED").is_none() {
            // The order of a set of strings would otherwise change from run to run.
            program.variables.push(("PYTHONHASHSEED", "0".into()));
        }
        program
    }

    /// Reads code that will run in its original folder, or in one snapshot if it is in an archive.
    fn in_place(path: &Path, assignment: &Assignment, versions: &FileVersions) -> Result<Self> {
        let is_packed = is_archive(&path.to_string_lossy()) || outer_archive(path).is_some();
        let has_main = assignment.entry.is_none() && assignment.adapter.is_none();
        let file = match path.is_dir() {
            true if has_main && path.join(MAIN).exists() => Some(path.join(MAIN)),
            true => match locate(path, assignment) {
                Ok(Found::Work(location)) => Some(path.join(location.entry)),
                Ok(Found::Archive(_)) => None,
                Err(why) => return Err(unreadable(path, &io::Error::other(why))),
            },
            false => Some(path.to_owned()),
        };
        let Some(file) = file.filter(|_| !is_packed) else {
            let (code, snapshot, _) = Self::copy(path, assignment, versions)?;
            return Ok(Self { file: snapshot.path().join(&code.file), ..code });
        };
        let source =
            versions.read(&file, || read_whole(&file).map_err(|e| unreadable(&file, &e)))?;
        let folder = if path.is_dir() { path.to_owned() } else { path.with_file_name("") };
        let files = ProgramFiles::new(&folder, own_files(path), versions.clone());
        let files = files.with_checksums(assignment.checksums(versions)).into();
        Ok(Self { file, source, files, ..Self::default() })
    }

    /// Takes a snapshot of the code. Also gives the folder of the work within it.
    fn copy(
        path: &Path,
        assignment: &Assignment,
        versions: &FileVersions,
    ) -> Result<(Self, Arc<Snapshot>, String)> {
        let (snapshot, location) = Snapshot::of_submission(path, assignment, versions)?;
        let file = snapshot.path().join(&location.entry);
        let source = match assignment.takes_any_language() && !file.is_file() {
            true => Vec::new(),
            false => read_whole(&file).map_err(|error| unreadable(path, &error))?,
        };
        let is_packed = is_archive(&path.to_string_lossy());
        let archive_checksum = is_packed.then(|| versions.first_checksum(path)).flatten();
        let mut others = files_below(snapshot.path());
        others.retain(|other| *other != location.entry && archive_checksum.is_none());
        let files = ProgramFiles::new(snapshot.path(), others, FileVersions::default());
        let code = Self {
            is_read_by_host: assignment.changes_files()
                || assignment.takes_any_language() && !is_python(&location.entry),
            is_confined: false,
            file: location.entry.into(),
            source,
            archive_checksum: archive_checksum.map(u32::to_be_bytes),
            files: files.with_checksums(assignment.checksums(versions)).into(),
            snapshot: Some(snapshot.clone()),
        };
        Ok((code, snapshot, location.root))
    }

    /// The bytes that identify the code's version: the Python source, or the archive's checksum.
    pub fn source(&self) -> &[u8] {
        self.archive_checksum.as_ref().map_or(&self.source, |checksum| checksum)
    }

    /// Sends a new process the user's code and more `modules`, the last of which defines a `Host`.
    pub fn hand_over(
        &self,
        process: &mut Process,
        modules: &[[&str; 2]],
        deadline: Deadline,
    ) -> Result<(), Failure> {
        let root = self.snapshot.as_ref().map(|snapshot| match self.file.is_relative() {
            true => ".".into(),
            false => snapshot.path().to_string_lossy(),
        });
        let code = json!({
            "path": self.file.to_string_lossy(),
            "source": (!self.is_read_by_host).then(|| source_text(&self.source)),
            "copy": root,
            "is_confined": self.is_confined,
        });
        let modules = [&MODULES, modules].concat();
        self.ask(process, &json!([modules, code]), deadline)?;
        self.files.check_none_removed()
    }

    /// Sends a request, which names a `method` of the `Host`, and returns the answer.
    pub fn ask(
        &self,
        process: &mut Process,
        request: &Value,
        deadline: Deadline,
    ) -> Result<String, Failure> {
        process.send(&request.to_string());
        self.answer(process, deadline, false)
    }

    /// Waits for the host's next answer. With `adds_inputs`, the modules and the data that the code
    /// reads on the way are counted among its files.
    pub fn answer(
        &self,
        process: &mut Process,
        mut deadline: Deadline,
        adds_inputs: bool,
    ) -> Result<String, Failure> {
        let (mut modules, mut data) = (Vec::new(), Vec::new());
        let answer = loop {
            let line = match process.receive(&mut deadline) {
                Ok(line) => line,
                Err(failure) => break Err(failure),
            };
            let rest = line.strip_prefix(FROM_HOST).unwrap_or_default();
            let (verb, text) = rest.split_once(' ').unwrap_or((rest, ""));
            // Code in a snapshot sends no file notices, so ignore any: they could name any file.
            let path =
                || serde_json::from_str::<PathBuf>(text).ok().filter(|_| self.snapshot.is_none());
            match verb {
                "ok" => break Ok(text.to_owned()),
                "error" => break Err(FailureKind::Crash.because(text)),
                "imports" => modules.extend(path()),
                "reads" => data.extend(path()),
                "writes" => path().iter().for_each(|path| self.files.versions.note_output(path)),
                _ => process.note(&line),
            }
        };
        // Check files only after the answer: a notice precedes its read, so a change could follow.
        modules.iter().chain(&data).try_for_each(|path| self.files.check_read(path))?;
        if answer.is_err() {
            self.files.check_none_removed()?;
        } else if adds_inputs {
            let source = PythonSource::read(&self.file);
            data.retain(|path| !self.files.is_log(path) && !source.may_write(path));
            modules.iter().chain(&data).for_each(|path| self.files.add_input(path));
        }
        answer
    }
}

/// Fails if a submission, in any language, cannot be copied or has no file to load.
pub fn check_readable(path: &Path, assignment: &Assignment) -> Result<()> {
    PythonCode::copy(path, assignment, &FileVersions::default()).map(drop)
}

/// Python's source with each byte as one character, since Python detects the encoding itself.
pub fn source_text(source: &[u8]) -> String {
    source.iter().copied().map(char::from).collect()
}

/// The file that `path` stands for: a folder's `main.py`, or else itself.
pub fn file_of_code(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(MAIN) } else { path.to_owned() }
}
