//! The methods behind the jobs that play or solve many positions.

pub mod audit;
pub mod comparison;
pub mod cost;
pub mod dataset;
pub mod grade;
pub mod judge;
pub mod learn;
pub mod review;
pub mod tune;
mod verdict;

pub use verdict::{brief_verdict, verdict};
