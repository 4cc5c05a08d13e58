//! Chance: seeded dice, and what match results say about strength in intervals, tests and ratings.
//!
//! Every transcendental comes from `libm`, so that a figure, and the game at which a sequential
//! test stops, are the same on every platform.

mod bisect;
mod counts;
mod design_effect;
mod dice;
mod distribution;
mod holm;
mod laplacian;
mod logistic;
mod normal;
mod rating_fit;
mod rating_interval;
mod ratings;
mod sprt;
mod student;
#[cfg(test)]
mod tests;

pub use counts::{Counts, wilson};
pub use design_effect::Clusters;
pub use dice::{Dice, DiceSource, Purpose, fresh_seed};
pub use holm::holm;
pub use logistic::elo;
pub use ratings::{Pairing, Rating, bradley_terry};
pub use sprt::{Hypothesis, Sprt};
pub use student::mean_interval;
