//! Agents: the one trait, the specs that name them, and the built-in kinds.
//!
//! An [`AgentSpec`] is checked against the rules and becomes an [`Entrant`], which builds an
//! [`Agent`] for each thread. The agents themselves are in `kinds/`.

mod analysis;
mod choice;
mod class;
mod entrant;
mod given;
mod interface;
mod kinds;
mod options;
pub mod outside;
mod policy;
mod recipe;
mod roster;
mod spec;
mod spec_syntax;
mod tie_break;
mod wrapper;

pub use analysis::{Analysis, analyse};
pub use choice::{Choice, Reason};
pub use class::{AgentLoader, Applicant, as_latecomer};
pub use entrant::{Entrant, check_faults, check_shared_tables, check_tables, warn_of_setups};
pub use interface::{Agent, MoveLimits};
pub use kinds::tree_search::TreeSearchPlan;
pub use kinds::{KINDS, every_option};
pub use policy::Policy;
pub use recipe::{Lookahead, Workload};
pub use roster::{Exclusion, Roster};
pub use spec::{AgentSpec, Effort, plays_randomly};
pub use spec_syntax::MAX_AGENTS;
pub use wrapper::plays_random_move;
