//! What all jobs have in common: how one is asked for, and how it is run.

mod argument;
mod check_values;
mod job;
mod judge;
mod lineup;
mod names;
mod plies;
mod positions;
mod restated;
mod run;
mod settings;
mod solver;
mod study;

pub use argument::Argument;
pub(crate) use check_values::{FromText, bad_value, check_range, one_of};
pub use job::Job;
pub(crate) use job::{Request, Tabular, setters};
pub(crate) use judge::{Docket, JudgeSettings};
pub(crate) use lineup::{Lineup, lineup_setters};
pub(crate) use names::Names;
pub(crate) use plies::check_plies;
pub(crate) use positions::PositionStream;
pub use positions::Positions;
pub(crate) use restated::Restated;
pub(crate) use run::{RunRequest, run_setters};
pub(crate) use settings::{Form, HasSettings, Setting, Settings};
pub(crate) use solver::SolverSettings;
pub(crate) use study::{StudyJob, StudyKind, StudyParts, StudyPlan, StudyRows};
