//! Statistics of match results: intervals, tests and ratings.
//!
//! Every transcendental comes from `libm`, so that a figure, and the game at which a sequential
//! test stops, are the same on every platform.

mod counts;
mod design_effect;
mod distribution;
mod functions;
mod laplacian;
mod paired;
mod rating_fit;
mod rating_interval;
mod ratings;
mod sprt;
#[cfg(test)]
mod tests;

pub use counts::{Counts, Interval, holm, mean_interval, wilson};
pub use design_effect::Clusters;
pub use functions::elo;
pub use paired::PairedMarks;
pub use ratings::{Pairing, Rating, bradley_terry};
pub use sprt::{Hypothesis, Sprt};
