//! How to build an agent from a spec's checked options, and what the agent will need.

use std::sync::Arc;

use super::interface::Agent;
use super::kinds::tree_search::TreeSearchPlan;
use super::outside::OutsideProgram;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::Game;
use crate::eval::PreparedEvaluation;
use crate::search::{SearchTree, Switches};

pub type BuildAgent = Arc<dyn Fn(&Stop) -> Box<dyn Agent> + Send + Sync>;
/// See [`Entrant::trace`](super::Entrant::trace).
pub type Trace = Arc<dyn Fn(&Game, &mut Dice, u64, &Stop) -> Result<SearchTree> + Send + Sync>;

#[derive(Clone)]
pub struct Recipe {
    pub build: BuildAgent,
    /// The memory of one built agent in bytes, ignoring small allocations.
    pub memory: u64,
    /// The bytes shared by all agents built from this recipe, for as long as the recipe exists.
    pub shared_memory: u64,
    pub workload: Workload,
    /// Whether the agent counts nodes, so that a move made with no search reports 0.
    pub counts_nodes: bool,
    pub is_random: bool,
    pub evaluation: Option<PreparedEvaluation>,
    pub program: Option<Arc<OutsideProgram>>,
    pub trace: Option<Trace>,
    pub tree_search: Option<Arc<TreeSearchPlan>>,
}

impl Recipe {
    /// The recipe of a built-in agent with no tables, evaluation or outside program.
    pub fn new<A: Agent + 'static>(build: impl Fn(&Stop) -> A + Send + Sync + 'static) -> Self {
        Self {
            build: Arc::new(move |stop| Box::new(build(stop))),
            memory: 0,
            shared_memory: 0,
            workload: Workload::Unknown,
            counts_nodes: true,
            is_random: false,
            evaluation: None,
            program: None,
            trace: None,
            tree_search: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Workload {
    /// The cost is negligible, as for `random` and `winblock`, or cannot be told from the spec, as
    /// for `perfect` and outside agents.
    Unknown,
    Search(Lookahead),
    Playouts {
        count: u64,
        /// Whether the search stops early once the position is solved.
        solves: bool,
        most_ms: Option<u64>,
    },
    /// The agent searches until its result is proven or a limit is reached. At least one is set.
    Budgeted {
        most_nodes: Option<u64>,
        most_ms: Option<u64>,
    },
}

#[derive(Clone, Copy)]
pub struct Lookahead {
    pub switches: Switches,
    pub depth: usize,
    pub has_table: bool,
    /// Only cells within this distance of a stone are searched; 0 means all cells.
    pub near: usize,
    pub most_nodes: Option<u64>,
    pub most_ms: Option<u64>,
}
