//! Experiments: a question and the studies that answer it, in one TOML file.

mod charts;
mod file;
mod folder;
mod inputs;
mod job;
mod manifest;
mod report;
mod section;
mod settings;
mod sweep;
mod syntax;
mod table;

pub use file::Experiment;
pub use folder::ExperimentFolder;
pub use job::Job;
pub use manifest::is_experiment;
pub use report::report;
pub use settings::Setup;
