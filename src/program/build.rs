//! Lays the teacher's files over a copy of a submission, and builds it there, once in a job.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::assignment::Assignment;
use super::clock::Deadline;
use super::failure::Failure;
use super::failure::FailureKind::{self, Machine};
use super::file_versions::{FileVersions, full_path};
use super::folders::files_below;
use super::isolation::Isolation;
use super::location::is_product;
use super::machine::{confirmed_shortage, is_shortage};
use super::output_log::{OutputLog, printable};
use super::process::Process;
use super::snapshot::{Snapshot, copy_file};
use crate::base::error::quoted;
use crate::base::system::{Stop, lock};
use crate::files::read_text;

/// The time for a build, unless `startup=` is longer.
const BUILD_MS: u64 = 120_000;
/// A compiler's first errors are the true ones, so the start of its output is kept.
const LINES_KEPT: usize = 80;

/// How a submission becomes the files that run.
pub struct Build {
    origin: PathBuf,
    pub assignment: Assignment,
    /// The folder of the work within the submission: empty, or ending in `/`.
    pub root: String,
    /// The file that must exist afterwards, as a path from the top.
    pub product: Option<String>,
    versions: FileVersions,
}

pub type Built = Result<Arc<Snapshot>, Failure>;

impl Build {
    pub fn new(
        path: &Path,
        assignment: &Assignment,
        root: String,
        product: Option<String>,
        versions: &FileVersions,
    ) -> Self {
        let (assignment, versions) = (assignment.clone(), versions.clone());
        Self { origin: full_path(path), assignment, root, product, versions }
    }

    /// Builds `files` under the program's own `isolation`. `checksums` cover the teacher's files too.
    pub fn run(
        &self,
        files: &Arc<Snapshot>,
        checksums: &str,
        isolation: &Isolation,
        startup_ms: u64,
        stop: &Stop,
    ) -> Built {
        let (limit_ms, Self { origin, assignment, root, product, versions }) =
            (startup_ms.max(BUILD_MS), self);
        let limits = (limit_ms, &isolation.variables, isolation.confined_memory);
        let key = (origin, root, product, &assignment.build, checksums, limits);
        let key = format!("{key:?}");
        if let Some((_, built)) = lock(&versions.builds).iter().find(|(known, _)| *known == key) {
            return built.clone();
        }
        let built = self.make(files.clone(), isolation, limit_ms, stop);
        if !stop.is_requested() && !matches!(built, Err(Failure { kind: Machine, .. })) {
            lock(&versions.builds).push((key, built.clone()));
        }
        built
    }

    fn make(&self, mut files: Arc<Snapshot>, isolation: &Isolation, ms: u64, stop: &Stop) -> Built {
        if self.assignment.changes_files() {
            files = self.with_overlay(&files)?;
        }
        if let Some(line) = &self.assignment.build {
            files = compile(line, &files, &self.root, isolation, ms, stop)?;
        }
        let Some(product) = &self.product else { return Ok(files) };
        let (path, name) = (files.path().join(product), quoted(&product[self.root.len()..]));
        if !path.is_file() && !path.with_extension(std::env::consts::EXE_EXTENSION).is_file() {
            return Err(match self.assignment.build {
                Some(_) => FailureKind::Build.because(format!("the build made no {name}")),
                None => FailureKind::Format.because(format!("it has no {name}")),
            });
        }
        // An archive from Windows, or a download, does not say which files are programs.
        #[cfg(unix)]
        File::open(path)
            .and_then(|file| super::archive::keep_executable(&file, 0o100))
            .map_err(copy_failure)?;
        Ok(files)
    }

    fn with_overlay(&self, submission: &Snapshot) -> Built {
        let copy = Snapshot::of_tree(submission.path()).map_err(copy_failure)?;
        for (source, name) in self.assignment.overlay.iter().flat_map(|overlay| &overlay.files) {
            let target = copy.path().join(&self.root).join(name);
            let copied = self.versions.read(source, || Ok(copy_file(source, &target)));
            copied.map_err(|error| Machine.because(error.cause()))?.map_err(copy_failure)?;
        }
        let (now, has_encoding) =
            (SystemTime::now(), self.assignment.words().any(|word| word == "-encoding"));
        for name in files_below(copy.path()) {
            let path = copy.path().join(&name);
            // `javac` refuses what editors on Windows save, even for one accent in a comment.
            if name.ends_with(".java")
                && !has_encoding
                && let Ok(text) = read_text(&path)
            {
                std::fs::write(&path, text).map_err(copy_failure)?;
            }
            // Products that were handed in must look stale, or `make` and `javac` would keep them.
            let age = Duration::from_secs(if is_product(&name) { 7200 } else { 3600 });
            let file = File::options().write(true).open(path);
            file.and_then(|file| file.set_modified(now - age)).map_err(copy_failure)?;
        }
        Ok(copy)
    }
}

/// Runs the shell's `line` in the folder `root` of a private copy of `files`.
fn compile(
    line: &str,
    files: &Snapshot,
    root: &str,
    isolation: &Isolation,
    limit_ms: u64,
    stop: &Stop,
) -> Built {
    let no_start = |error| Machine.because(format!("cannot start a build: {error}"));
    let (mut command, log) = (shell(line), OutputLog::default());
    let workspace = isolation.prepare(&mut command, files, root).map_err(no_start)?;
    let copy = workspace.private_copy();
    let mut process = Process::start(command, Some(workspace), &log, stop).map_err(no_start)?;
    let ended = process.finish(Deadline::new(limit_ms, "end to the build"));
    let printed = without_temporary_names(&log.text(), &copy, root);
    let detail = match ended {
        Ok(status) if status.success() => return Snapshot::of_tree(&copy).map_err(copy_failure),
        Ok(status) => match first_error(&printed) {
            Some(error) => printable(&format!("the build failed ({status}): {error}")),
            None => format!("the build failed ({status})"),
        },
        Err(failure) if failure.kind == Machine => return Err(failure),
        Err(failure) => format!("the build failed: {}", failure.detail),
    };
    if let Some(lack) = confirmed_shortage(&printed) {
        return Err(Machine.because(format!("a build failed because {lack}")));
    }
    let shown = |line: &str| printable(&line.replace('\t', " "));
    let mut lines: Vec<String> = printed.trim_end().lines().map(shown).collect();
    if lines.len() > LINES_KEPT {
        lines.truncate(LINES_KEPT);
        lines.push("[the rest is left out]".to_owned());
    }
    Err(Failure { kind: FailureKind::Build, detail, printed: lines.join("\n") })
}

fn copy_failure(error: io::Error) -> Failure {
    let kind = if is_shortage(&error) { Machine } else { FailureKind::Build };
    kind.because(format!("cannot copy its files: {error}"))
}

/// Runs `line` with all of its output on one stream, which keeps the messages in order.
fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/C ({line}) 1>&2"));
    #[cfg(not(windows))]
    command.args(["-c", &format!("exec >&2; {line}")]);
    command
}

/// The line of a compiler's output that best says what is wrong.
fn first_error(printed: &str) -> Option<&str> {
    let lines = || printed.lines().map(str::trim).filter(|line| !line.is_empty());
    let signs = ["error:", "error[", "undefined reference", "multiple definition", "***"];
    let is_error = |line: &&str| signs.iter().any(|sign| line.to_lowercase().contains(sign));
    lines().find(is_error).or_else(|| lines().next_back())
}

/// Removes the names of the private `copy` and of the compiler's temporary files, which differ
/// from run to run.
fn without_temporary_names(printed: &str, copy: &Path, root: &str) -> String {
    let work = copy.join(root).display().to_string();
    let work = work.trim_end_matches(std::path::is_separator);
    let printed = printed.replace(&format!("{work}/"), "").replace(work, ".");
    let private = copy.with_file_name("").display().to_string();
    let mut pieces = printed.split(&private);
    let start = pieces.next().unwrap_or_default().to_owned();
    let is_in_path = |c: char| c.is_alphanumeric() || "/\\._-".contains(c);
    pieces
        .fold(start, |text, piece| text + "(temporary file)" + piece.trim_start_matches(is_in_path))
}
