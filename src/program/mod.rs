//! Runs other people's programs, within time limits, and leaves none of them behind.

mod archive;
mod class_folder;
mod command;
mod group;
mod journal;
mod own_files;
mod process;
mod python;
mod python_code;
mod scratch;
mod source;

pub use class_folder::{ClassFolder, Submission, is_class};
pub use command::split_command;
pub use journal::{Journal, printable};
pub use own_files::{hides_a_class, own_files};
pub use process::{Deadline, Failure, Process};
pub use python::{Interpreter, python_answer};
pub use python_code::{PythonCode, file_of_code};

/// Never returns in a copy of this program that was started to clear up after it.
pub fn keep_watch_if_asked() {
    scratch::sweep_if_asked();
    group::keep_watch_if_asked();
}
