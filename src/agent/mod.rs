//! Agents: the trait, the specs that name them, and the built-in kinds.

mod entrant;
mod kinds;
mod options;
mod random;
mod searching;
mod spec;
mod thinker;
mod traits;

pub use entrant::{Entrant, prepare_all};
pub use kinds::{KINDS, OPTIONS};
pub use spec::AgentSpec;
pub use traits::{Agent, Choice, Reason};
