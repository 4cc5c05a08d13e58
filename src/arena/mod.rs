//! Tournaments: the schedule, the referee, the parallel run, and the results.

mod balance;
mod distinct;
mod openings;
mod record;
mod referee;
mod runner;
mod schedule;
mod shard;
mod standings;
mod summary;
mod tally;
mod tournament;

pub use distinct::EXACT_UP_TO;
pub use openings::Openings;
pub use record::{Facts, GameRecord, fingerprint};
pub use runner::{Batch, run, thread_pool};
pub use schedule::{Fixture, Schedule, Sides};
pub use shard::Shard;
pub use standings::{Standing, group_standings, standings};
pub use summary::{Results, Summary, score};
pub use tally::Tally;
pub use tournament::{Contest, MAX_THREADS, Tournament, all_cores};
