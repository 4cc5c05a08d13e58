//! Experiments: a question and the studies that answer it, in one TOML file.

mod charts;
mod file;
mod folder;
mod job;
mod section;

pub use file::Experiment;
pub use folder::{is_experiment, report};
pub use job::{Job, Setup};
