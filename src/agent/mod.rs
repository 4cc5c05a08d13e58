//! Agents: the trait, the specs that name them, and the built-in kinds.

mod analysis;
mod deepening;
mod entrant;
mod explained;
mod kinds;
mod mcts;
mod options;
mod outside;
mod perfect;
mod policy;
mod random;
mod searching;
mod spec;
mod thinker;
mod traits;
mod workload;

pub use analysis::{Analysis, Inquiry};
pub use entrant::{Entrant, check_programs, check_tables, prepare_all};
pub use explained::Explained;
pub use kinds::{KINDS, OPTIONS};
pub use outside::keep_watch_if_asked;
#[cfg(any(fuzzing, test))]
pub use outside::{Replies, Reply};
pub use policy::Policy;
pub use spec::{AgentSpec, MAX_AGENTS};
pub use traits::{Agent, Choice, Reason};
pub use workload::{Lookahead, Workload};
