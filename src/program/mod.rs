//! Runs other people's programs, within time limits, and leaves none of them behind.

mod archive;
mod class_folder;
mod command;
mod file_versions;
mod group;
mod journal;
mod own_files;
mod process;
mod program_files;
mod python;
mod python_code;
mod scratch;
mod source;

use std::ffi::{OsStr, OsString};

pub use class_folder::{ClassFolder, Submission, is_class};
pub use command::split_command;
pub use file_versions::{FileVersions, changed_during_job, full_path};
pub use journal::{Journal, printable};
pub use own_files::{hides_a_class, own_files};
pub use process::{Deadline, Failure, Process};
pub use program_files::ProgramFiles;
pub use python::Interpreter;
pub use python_code::{PythonCode, file_of_code};

/// Never returns in a copy of this program that was started to clear up after it.
pub fn keep_watch_if_asked(task: &OsStr) {
    scratch::sweep_if_asked(task);
    group::keep_watch_if_asked(task);
}

/// Says that this program is a module in the Python `interpreter`, which then runs users' files
/// too. With these `arguments` and one more, the interpreter runs the command line on that one.
pub fn live_in_python(interpreter: String, arguments: Vec<OsString>) {
    let _ = group::WATCHER.set([interpreter.clone().into()].into_iter().chain(arguments).collect());
    let _ = python::OWN_INTERPRETER.set(interpreter);
}
