//! Questions that are answered by playing or solving many positions.

mod comparison;
mod verdict;

pub use comparison::{Comparison, Effort};
pub use verdict::verdict;
