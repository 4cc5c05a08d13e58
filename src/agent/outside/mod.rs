//! Agents that are other programs: Kaggle's Python files, and engines that speak UGI.

mod command;
mod group;
mod journal;
mod process;
mod program;
mod python;
mod replies;
mod ugi;

pub use group::keep_watch_if_asked;
pub use program::Program;
pub use python::PYTHON;
#[cfg(any(fuzzing, test))]
pub use replies::{Replies, Reply};
pub use ugi::UGI;
