//! Every move of a game, set against the best that there was.

mod appraisal;
mod appraiser;
mod counts;
mod memory;
mod moves;

pub use appraiser::{Appraiser, Method};
pub use counts::{BlunderCount, BlunderCounts};
pub use moves::{MoveVerdict, PlayedGame, ReviewedMove};
