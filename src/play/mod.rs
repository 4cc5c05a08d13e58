//! Games with people in them: typed moves, the score, undo and hints. Nothing here prints.

mod computer;
mod series;
mod typed;

pub use computer::{Decision, PATIENCE_SECONDS, STRONGEST, looking_ahead, tries_patience};
pub use series::Series;
pub use typed::{Command, both_names, help, introduction};
