//! What a teacher says of every submission of a class: the file to load, an adapter, files to lay
//! over it, and the commands that build and run it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use same_file::is_same_file;

use super::archive::{inside, is_archive, read_whole};
use super::file_versions::FileVersions;
use super::folders::{MAIN, file_name, is_python};
use super::location::is_code;
use super::snapshot::{Original, files_of_folder, unreadable};
use super::source::PythonSource;
use crate::base::error::{Error, Result, quoted};

/// The start of the name under which a manifest records a file of the teacher's.
const ADAPTER_KEY: &str = "adapter=";
const OVERLAY_KEY: &str = "with=";
/// A larger file of the teacher's is data, and is not searched for the names of folders.
const LONGEST_CODE: u64 = 256 << 10;

/// The default is an assignment for Kaggle: Python, with a `main.py` or a file that defines an agent.
#[derive(Clone, Default)]
pub struct Assignment {
    /// The value of `entry=`, with `/` between its parts.
    pub(super) entry: Option<String>,
    pub adapter: Option<Arc<Adapter>>,
    pub(super) overlay: Option<Arc<Overlay>>,
    /// The value of `build=`: a line for the shell.
    pub(super) build: Option<String>,
    /// The words of an engine's `cmd=`. A Python agent has none.
    pub(super) command: Vec<String>,
}

/// The file of `adapter=`, which is read once.
pub struct Adapter {
    pub path: PathBuf,
    pub source: Vec<u8>,
    /// The names that the adapter takes from a submission, as in `submission.minimax`.
    used_names: Vec<String>,
    starts_programs: bool,
}

/// The folder of `with=`.
pub struct Overlay {
    pub folder: PathBuf,
    pub files: Vec<Original>,
    /// The files' names and code, which show where a student's files are expected.
    pub text: String,
}

impl Assignment {
    /// An assignment whose submissions are engines, each started by `command` in its own copy.
    pub fn of_engines(command: Vec<String>) -> Result<Self> {
        let program = &command[0];
        if !is_path(program) && which::which(program).is_err() {
            return Err(not_installed(program));
        }
        Ok(Self { command, ..Self::default() })
    }

    pub fn set_entry(&mut self, name: &str) -> Result<()> {
        let path =
            inside(name.replace('\\', "/").as_ref()).filter(|path| path.file_name().is_some());
        let path = path.ok_or_else(|| {
            Error::input(format!("bad value {} for `entry`", quoted(name)))
                .fix("name a file within each submission, as in `entry=player.py`")
        })?;
        self.entry = Some(path.to_string_lossy().replace('\\', "/"));
        Ok(())
    }

    pub fn read_adapter(&mut self, path: &Path, versions: &FileVersions) -> Result<()> {
        let fix = "`adapter=` names a Python file that defines \
                   `agent(submission, observation, configuration)`";
        let read = || read_whole(path).map_err(|error| unreadable(path, &error).or_fix(fix));
        let source = versions.read(path, read)?;
        let code = PythonSource::of(&source);
        self.adapter = Some(Arc::new(Adapter {
            path: path.to_owned(),
            used_names: code.names_taken_from_submission(),
            starts_programs: code.mentions("subprocess") || code.mentions("ctypes"),
            source,
        }));
        Ok(())
    }

    pub fn read_overlay(&mut self, folder: &Path) -> Result<()> {
        let fix = "`with=` names a folder, whose files are laid over each submission";
        let (files, _) = files_of_folder(folder).map_err(|e| unreadable(folder, &e).or_fix(fix))?;
        let mut text = String::new();
        for (path, name) in &files {
            let is_short = path.metadata().is_ok_and(|about| about.len() <= LONGEST_CODE);
            let code = is_short.then(|| read_whole(path).ok()).flatten().unwrap_or_default();
            text += &format!("{name}\n{}\n", String::from_utf8_lossy(&code));
        }
        self.overlay = Some(Arc::new(Overlay { folder: folder.to_owned(), files, text }));
        Ok(())
    }

    /// Refuses a compiler that is not installed, which would otherwise fail every student.
    pub fn set_build(&mut self, line: &str) -> Result<()> {
        let tool = shell_words(line).next().unwrap_or_default();
        let is_name = tool.chars().all(|c| c.is_alphanumeric() || "+-_.".contains(c));
        if cfg!(unix) && is_name && which::which(tool).is_err() && !is_shell_word(tool) {
            return Err(not_installed(tool));
        }
        self.build = Some(line.to_owned());
        Ok(())
    }

    pub(super) fn is_for_engines(&self) -> bool {
        !self.command.is_empty()
    }

    /// Whether a submission can run only in a copy of its files.
    pub fn needs_copy(&self) -> bool {
        self.changes_files() || self.takes_any_language()
    }

    /// Whether the files that run differ from those that were handed in.
    pub(super) fn changes_files(&self) -> bool {
        self.overlay.is_some() || self.build.is_some()
    }

    pub(super) fn entry_name(&self) -> &str {
        self.entry.as_deref().unwrap_or(MAIN)
    }

    /// The value of `entry=`, unless that file is the teacher's.
    pub(super) fn required_entry(&self) -> Option<&str> {
        self.entry.as_deref().filter(|entry| !self.supplies(entry))
    }

    /// Whether `with=` has a file of this name.
    pub(super) fn supplies(&self, name: &str) -> bool {
        self.overlay.iter().flat_map(|overlay| &overlay.files).any(|(_, own)| own == name)
    }

    /// The file to load, if it is the teacher's and so the same for everybody.
    pub(super) fn supplied_entry(&self) -> Option<&str> {
        Some(self.entry_name()).filter(|entry| !self.is_for_engines() && self.supplies(entry))
    }

    /// The file to load, if it is the teacher's though the adapter is meant to call the students' code.
    pub fn overlaid_entry(&self) -> Option<&str> {
        self.supplied_entry().filter(|_| self.adapter.is_some())
    }

    /// Whether a submission may have no Python file.
    pub(super) fn takes_any_language(&self) -> bool {
        let runs_programs = |adapter: &Adapter| {
            adapter.used_names.is_empty() && (adapter.starts_programs || self.build.is_some())
        };
        self.is_for_engines()
            || self.supplied_entry().is_some()
            || match &self.entry {
                Some(entry) => !is_python(entry) || self.is_built(entry),
                None => self.adapter.as_deref().is_some_and(runs_programs),
            }
    }

    /// Whether a file of this name, handed in by itself, may hold the work.
    pub(super) fn takes_file(&self, name: &str) -> bool {
        is_python(name) || is_archive(name) || self.takes_any_language() && is_code(name)
    }

    /// Whether the build may make the file, since its command or one of the teacher's files names it.
    pub(super) fn is_built(&self, file: &str) -> bool {
        let is_named = |build: &String| {
            build.contains(file) || self.overlay.iter().any(|overlay| overlay.text.contains(file))
        };
        is_python(file) && self.build.as_ref().is_some_and(is_named)
    }

    /// Whether the code defines what the adapter uses or, with no adapter, an agent for Kaggle.
    pub(super) fn is_met_by(&self, code: &PythonSource) -> bool {
        self.count_met_by(code) > 0
    }

    /// Like [`is_met_by`](Self::is_met_by), but any sign of an agent is enough.
    pub(super) fn may_be_met_by(&self, code: &PythonSource) -> bool {
        code.may_define_an_agent() || self.is_met_by(code)
    }

    /// Whether the code imports something that the adapter uses.
    pub(super) fn is_imported_by(&self, code: &PythonSource) -> bool {
        self.adapter.iter().flat_map(|adapter| &adapter.used_names).any(|it| code.imports_name(it))
    }

    /// How many of the names that the assignment asks for are defined in the code.
    pub(super) fn count_met_by(&self, code: &PythonSource) -> usize {
        match self.adapter.as_deref().filter(|adapter| !adapter.used_names.is_empty()) {
            Some(adapter) => adapter.used_names.iter().filter(|name| code.defines(name)).count(),
            None => code.defines_an_agent().into(),
        }
    }

    /// Whether `path` is the adapter or the folder of `with=`, which may lie among the submissions.
    pub(super) fn owns(&self, path: &Path) -> bool {
        let adapter = self.adapter.iter().map(|adapter| &adapter.path);
        let own = adapter.chain(self.overlay.iter().map(|overlay| &overlay.folder));
        let mut namesakes = own.filter(|own| file_name(own) == file_name(path));
        namesakes.any(|own| is_same_file(own, path).unwrap_or(false))
    }

    /// The words of `build=` and of `cmd=`.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        let build = self.build.iter().flat_map(|line| shell_words(line));
        build.chain(self.command.iter().map(String::as_str))
    }

    /// The CRC-32 of each of the teacher's files, by the name under which a manifest records it.
    pub(super) fn checksums(&self, versions: &FileVersions) -> BTreeMap<String, u32> {
        let mut checksums = BTreeMap::new();
        if let Some(Adapter { path, source, .. }) = self.adapter.as_deref() {
            checksums.insert(format!("{ADAPTER_KEY}{}", path.display()), crc32fast::hash(source));
        }
        if let Some(Overlay { folder, files, .. }) = self.overlay.as_deref() {
            let key = |name: &str| format!("{OVERLAY_KEY}{}", folder.join(name).display());
            let names = files.iter().map(|(_, name)| name.clone()).collect();
            checksums.insert(key(""), checksum_of_names(names));
            for (path, name) in files {
                checksums.extend(versions.first_checksum(path).map(|crc| (key(name), crc)));
            }
        }
        checksums
    }
}

/// Whether a manifest's name for a file is that of an adapter, or of a file of `with=`.
pub fn is_teacher_s_file(name: &str) -> bool {
    name.starts_with(ADAPTER_KEY) || name.starts_with(OVERLAY_KEY)
}

/// A checksum that changes when a file is added or removed.
pub(super) fn checksum_of_names(mut names: Vec<String>) -> u32 {
    names.sort();
    crc32fast::hash(names.join("\n").as_bytes())
}

/// Whether a command names its program by a path, so that `PATH` is not searched.
pub(super) fn is_path(program: &str) -> bool {
    program.contains(std::path::is_separator)
}

fn not_installed(program: &str) -> Error {
    Error::input(format!("cannot find the program {}", quoted(program)))
        .fix(format!("install it, or write `./{program}` if each submission has it"))
}

fn shell_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ";&|()<>\"'".contains(c)).filter(|w| !w.is_empty())
}

/// Whether the shell itself knows the word, as it does `cd` and `for`.
fn is_shell_word(word: &str) -> bool {
    let mut shell = Command::new("sh");
    shell.args(["-c", "command -v \"$0\"", word]).stdin(Stdio::null());
    // If the shell cannot be asked, the build will say why.
    shell.output().map_or(true, |output| output.status.success())
}
