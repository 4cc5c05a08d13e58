//! Distinct unfinished positions, made one at a time: all that there are, or a sample.

mod distinct;
mod every;
mod sample;

pub use distinct::Selection;
pub use every::{EveryPosition, most_positions};
pub use sample::Sample;
