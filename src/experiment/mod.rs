//! Experiments: a question and the studies that answer it, in one TOML file.

mod charts;
mod file;
mod inputs;
mod job;
mod manifest;
mod recording;
mod report;
mod section;
mod settings;
mod sweep;
mod syntax;
mod table;

pub use file::Experiment;
pub use job::Job;
pub use manifest::is_experiment;
pub use recording::Recording;
pub use report::report;
pub use settings::Setup;
