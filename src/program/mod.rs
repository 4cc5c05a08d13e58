//! Runs other people's programs, within time limits, and leaves none of them behind.

mod archive;
mod assignment;
mod build;
mod class_folder;
mod clock;
mod failure;
mod file_versions;
mod folders;
mod group;
mod isolation;
mod launch;
mod location;
mod lone_script;
mod machine;
mod output_log;
mod own_files;
mod process;
mod program_files;
mod python;
mod python_code;
#[cfg_attr(not(target_os = "linux"), path = "sandbox/unsupported.rs")]
mod sandbox;
mod scratch;
mod snapshot;
mod source;
mod submission;
mod tasks;
mod toolchains;
mod websites;

use std::ffi::{OsStr, OsString};

pub use assignment::{Assignment, is_teacher_s_file};
pub use class_folder::{ClassFolder, is_class};
pub use clock::Deadline;
pub use failure::{Failure, FailureKind};
pub use file_versions::{FileVersions, changed_during_job, full_path};
pub use isolation::Isolation;
pub use launch::Program;
pub use location::{in_quotes, locate};
pub use machine::{confirmed_shortage, machine_error};
pub use output_log::{OutputLog, printable, traceback_of, tracebacks};
pub use own_files::own_files;
pub use process::{Process, split_command};
pub use program_files::ProgramFiles;
pub use python::interpreter;
pub use python_code::{PythonCode, check_readable, file_of_code, source_text};
pub use snapshot::unreadable;
pub use submission::{Submission, stem_of};

/// Runs as a cleanup watcher and never returns, if the argument `task` requests that.
pub fn keep_watch_if_asked(task: &OsStr) {
    scratch::watch_folder_if_asked(task);
    group::keep_watch_if_asked(task);
}

/// Records that ttt-lab runs as a module of the Python `interpreter`, which then runs users' files
/// too. `interpreter ARGUMENTS... X` must run ttt-lab's command line with the argument X.
pub fn live_in_python(interpreter: String, arguments: Vec<OsString>) {
    let _ = group::WATCHER.set([interpreter.clone().into()].into_iter().chain(arguments).collect());
    let _ = python::OWN_INTERPRETER.set(interpreter);
}
