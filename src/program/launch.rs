//! An outside program, with all that it takes to start a process of it.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use super::assignment::{Assignment, checksum_of_names, is_path};
use super::build::Build;
use super::failure::{Failure, FailureKind};
use super::file_versions::{FileVersions, full_path};
use super::folders::{files_below, is_python};
use super::isolation::Isolation;
use super::lone_script::files_of_lone_script;
use super::machine::is_shortage;
use super::output_log::OutputLog;
use super::process::Process;
use super::program_files::ProgramFiles;
use super::snapshot::Snapshot;
use super::toolchains::runtime_of;
use crate::base::error::{Result, quoted};
use crate::base::system::Stop;

pub struct Program {
    /// The executable, then its arguments.
    words: Vec<String>,
    pub variables: Vec<(&'static str, String)>,
    pub files: Arc<ProgramFiles>,
    /// The CRC-32 of code that we load or copy ourselves, which checks each file as it is read.
    /// With none, all of the files must be checked at every move.
    pub checksum: Option<u32>,
    /// `None` if the program runs in place, with the user's rights.
    isolated: Option<Isolated>,
}

struct Isolated {
    isolation: Isolation,
    /// The files as they were handed in.
    snapshot: Arc<Snapshot>,
    build: Option<Build>,
    /// The files that the build gave, once it has run.
    built: OnceLock<Arc<Snapshot>>,
}

impl Program {
    pub(super) fn new(words: Vec<String>, files: Arc<ProgramFiles>, checksum: Option<u32>) -> Self {
        Self { words, variables: Vec::new(), files, checksum, isolated: None }
    }

    /// The user's own engine. If it is isolated, the files that its words or its `NAME=VALUE`
    /// settings name are copied if they are below the working folder, and else readable in place.
    pub fn of_command(
        mut words: Vec<String>,
        settings: &[String],
        isolation: Option<Isolation>,
        versions: FileVersions,
    ) -> Result<Self> {
        let arguments = [&words[1..], settings].concat();
        let files = ProgramFiles::of_command(&words[0], &arguments, versions).into();
        let Some(isolation) = isolation else { return Ok(Self::new(words, files, None)) };
        let mut named = Vec::new();
        let names = words.iter().chain(settings).filter_map(|word| word.rsplit('=').next());
        for name in names.filter(|name| Path::new(name).is_file()) {
            named.push(name.to_owned());
            if is_python(name) {
                let others = files_of_lone_script(name.as_ref(), &Assignment::default());
                let beside = |other| Path::new(name).with_file_name(other).display().to_string();
                named.extend(others.into_iter().map(beside));
            }
        }
        let is_below = |name: &String| {
            let mut parts = Path::new(name).components();
            parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        };
        let (copied, outside): (Vec<String>, Vec<String>) = named.into_iter().partition(is_below);
        for word in words.iter_mut().filter(|word| outside.contains(word)) {
            *word = full_path(word.as_ref()).display().to_string();
        }
        let mut runtime = runtime_of(&mut words, &isolation)?;
        runtime.extend(outside.iter().map(PathBuf::from).chain(which::which(&words[0])));
        let (program, snapshot) = (Self::new(words, files, None), Snapshot::of_files(&copied)?);
        Ok(program.isolated(isolation, snapshot, runtime, ".".as_ref(), None))
    }

    /// The engine submitted at `path`, which the assignment's command runs in a private copy.
    pub fn of_submission(
        path: &Path,
        assignment: &Assignment,
        isolation: Isolation,
        versions: &FileVersions,
    ) -> Result<Self> {
        let mut words = assignment.command.clone();
        let runtime = runtime_of(&mut words, &isolation)?;
        let (snapshot, location) = Snapshot::of_submission(path, assignment, versions)?;
        let names = files_below(snapshot.path());
        let checksum = checksum_of_names(names.clone());
        let files = ProgramFiles::new(snapshot.path(), names, FileVersions::default());
        let files = files.with_checksums(assignment.checksums(versions));
        let own = super::archive::inside(words[0].as_ref()).filter(|_| is_path(&words[0]));
        let product = own.map(|own| format!("{}{}", location.root, own.display()));
        let build = Build::new(path, assignment, location.root, product, versions);
        let program = Self::new(words, files.into(), Some(checksum));
        Ok(program.isolated(isolation, snapshot, runtime, path, Some(build)))
    }

    /// Gives each process a copy of `snapshot`, the code from `origin`, and lets it read `runtime`.
    pub(super) fn isolated(
        self,
        mut isolation: Isolation,
        snapshot: Arc<Snapshot>,
        runtime: Vec<PathBuf>,
        origin: &Path,
        build: Option<Build>,
    ) -> Self {
        isolation.allow(runtime, origin, build.as_ref().map(|build| &build.assignment));
        let isolated = Some(Isolated { isolation, snapshot, build, built: OnceLock::new() });
        Self { isolated, ..self }
    }

    /// Lays the teacher's files over the program's and builds them, if its assignment says so.
    pub fn build(&self, startup_ms: u64, stop: &Stop) -> Result<(), Failure> {
        if let Some(Isolated { isolation, snapshot, build: Some(build), built }) = &self.isolated {
            let checksums = format!("{:?}", (self.checksum, self.files.checksums()));
            let files = build.run(snapshot, &checksums, isolation, startup_ms, stop)?;
            built.get_or_init(|| files);
        }
        Ok(())
    }

    pub fn start(&self, output_log: &OutputLog, stop: &Stop) -> Result<Process, Failure> {
        let build = self.isolated.as_ref().and_then(|isolated| isolated.build.as_ref());
        let engine = build.filter(|build| build.assignment.is_for_engines());
        let mut command = Command::new(&self.words[0]);
        let workspace = self.isolated.as_ref().map(|it| {
            let files = it.built.get().unwrap_or(&it.snapshot);
            it.isolation.prepare(&mut command, files, engine.map_or("", |build| &build.root))
        });
        command.args(&self.words[1..]).envs(self.variables.clone());
        let start = |workspace| Process::start(command, workspace, output_log, stop);
        workspace.transpose().and_then(start).map_err(|error| {
            let name = quoted(&self.words[0]);
            if engine.is_some_and(|build| build.product.is_some()) && !is_shortage(&error) {
                let detail = format!("{name} does not run on this system: {error}");
                return FailureKind::Crash.because(detail);
            }
            let kind = match error.kind() {
                ErrorKind::NotFound | ErrorKind::PermissionDenied => FailureKind::NotInstalled,
                _ => FailureKind::Machine,
            };
            kind.because(format!("cannot start {name}: {error}"))
        })
    }
}
