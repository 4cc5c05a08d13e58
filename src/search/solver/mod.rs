//! Exact values: who wins with perfect play, and how soon.

mod book;
mod book_builder;
mod breaker;
mod children;
mod driver;
mod follow_up;
mod free;
mod general;
mod gravity;
mod history;
mod pairing;
mod prover;
mod solution;
mod symmetry;
mod table;

pub use book::key as book_key;
pub use book_builder::BookBuilder;
pub use driver::{
    DEFAULT_TABLE_BYTES, LimitedSolver, Solver, SolverLimits, check_reach, comparable_empty_cells,
    is_in_reach,
};
pub use solution::Solution;
