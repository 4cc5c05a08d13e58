//! Questions that are answered by playing or solving many positions.

mod audit;
mod bench;
mod comparison;
pub mod cost;
pub mod grade;
pub mod tune;
mod verdict;

pub use audit::{Audit, DEFAULT_BUDGET, Finding};
pub use bench::bench;
pub use comparison::{Comparison, Effort};
pub use verdict::verdict;
