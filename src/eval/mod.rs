//! Board features, and the formulas that combine them into an evaluation e(p).

mod counter;
mod evaluation;
mod feature;
mod gains;
mod linear;
mod named;
mod patterns;
mod program;

pub use counter::Counter;
pub use evaluation::{Evaluation, Plan, Remainder, Score};
pub use gains::{Step, Steps};
pub use named::Definitions;
pub use patterns::{Imprint, Patterns};
