//! Board features, and the formulas that combine them into an evaluation e(p).

mod columns;
mod counter;
mod evaluation;
mod feature;
mod file;
mod formula;
mod gains;
mod linear;
mod named;
mod parser;
mod patterns;
mod program;
mod standard;
mod tokens;
mod uses;

pub use columns::{ColumnGains, ThreatWorth, only_in};
pub use counter::Counter;
pub use evaluation::{Evaluation, Plan, Remainder, Score};
pub use feature::FEATURES;
pub use formula::Formula;
pub use gains::{Step, Steps};
pub use named::{BUILT_IN, DEFAULT_EVALUATION, Definitions};
pub use patterns::{Imprint, Patterns};
pub use standard::untuned;
pub use tokens::split_lists;
