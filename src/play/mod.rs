//! Games with people in them: typed moves, the score, undo and hints. Nothing here prints.

mod computer;
mod series;
mod typed;

pub use computer::{Decision, PATIENCE_SECONDS, smart_opponent, usual_depth};
pub use series::Series;
pub use typed::{Command, both_names, help, introduction};
