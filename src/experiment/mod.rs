//! Experiments: a question, and the requests that answer it, in one TOML file.

mod charts;
mod entry;
mod file;
mod folder;
mod inputs;
mod jobs;
mod manifest;
mod report;
mod run;
mod study;
mod study_csv;
mod sweep;
mod syntax;

pub use file::ExperimentFile;
pub use jobs::PlannedJob;
pub use manifest::Setup;
pub use report::{ExperimentResults, read_page, report};
pub use run::{StudyRow, resume, start};
