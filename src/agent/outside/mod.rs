//! Agents that are other programs: Kaggle's Python files, and engines that speak UGI.

mod command;
mod group;
mod journal;
mod process;
mod program;
mod python;
mod ugi;

pub use group::keep_watch_if_asked;
pub use program::Program;
pub use python::PYTHON;
pub use ugi::UGI;
