//! What an agent does for one move, as far as that foretells how long it takes.

use crate::search::Switches;

#[derive(Clone, Copy)]
pub enum Workload {
    /// Next to nothing, as for `random` and `winblock`; or more than a spec can tell, as for
    /// `perfect` and agents that are not ours.
    Unknown,
    Search(Lookahead),
    Playouts {
        count: u64,
        /// Whether it stops early once the position is solved.
        solves: bool,
        most_ms: Option<u64>,
    },
    /// It spends its budget, of which it has at least one kind, until the result is proven.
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
    /// Only cells this near a stone are searched; 0 for all.
    pub near: usize,
    pub most_nodes: Option<u64>,
    pub most_ms: Option<u64>,
}
