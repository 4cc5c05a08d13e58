//! What all jobs have in common: how one is asked for, and how it is run.

mod argument;
mod job;
pub mod judge;
mod lineup;
mod names;
mod positions;
mod run;
mod settings;
mod study;
mod values;

pub use argument::Argument;
pub use job::Job;
pub(crate) use job::{Command, Gives, Registered, Tabular, setters};
pub(crate) use judge::{JudgeSettings, JudgedWork, SolverSettings};
pub(crate) use lineup::{Lineup, lineup_setters};
pub(crate) use names::Names;
pub use positions::Positions;
pub(crate) use positions::{PositionStream, check_plies};
pub(crate) use run::{Restated, RunRequest, SIDES, default_openings_text, run_setters};
pub(crate) use settings::{Form, HasSettings, Setting, Settings, large_board};
pub(crate) use study::{StudyJob, StudyKind, StudyParts, StudyPlan, StudyRows};
pub(crate) use values::{FromText, bad_value, check_range, one_of, word_for};
