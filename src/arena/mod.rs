//! Playing games: the settings, the schedule, the referee, the parallel run, and the results.

mod balance;
mod cautions;
mod constant;
mod contest;
pub mod cost;
mod distinct;
mod openings;
mod record;
mod referee;
mod results;
mod runner;
mod schedule;
mod settings;
mod shard;
mod standings;
pub mod stats;
mod steps;
mod summary;
mod tally;
pub mod verdict;

pub use balance::balanced_openings;
pub use cautions::{cautions, constant_evaluation_note, footnote_mark, footnotes, forfeit_counts};
pub use constant::has_constant_evaluation;
pub use contest::{Contest, try_out};
pub use openings::Openings;
pub use record::{GameFacts, GameRecord, fingerprint, reason_of};
pub use referee::forfeit_detail;
pub use results::{Results, Throughput};
pub use runner::{Batch, play_games};
pub use schedule::{Fixture, Role, Schedule};
pub use settings::{Level, RunSettings, Sides, stored_seed};
pub use shard::Shard;
pub use standings::{Standing, group_standings, standings};
pub use steps::Step;
pub use summary::{DEPTH, Summary, score};
pub use tally::{Forfeit, ResourceUsage, Tally};
