//! The work that an audit may do. Nothing is timed, so that an audit repeats exactly.

use crate::base::system::Meter;
use crate::board::Game;

/// Searching this many nodes takes about as long as storing one position.
pub const NODES_PER_POSITION: u64 = 100;
/// The nodes charged to the budget for a move that reports none, since it may come from an outside
/// program and take milliseconds.
pub const UNCOUNTED_MOVE_NODES: u64 = 20_000;

/// A budget of positions. Searched nodes are charged too, or a deep agent would take a thousand
/// times as long as `random`.
pub struct AuditBudget<'a> {
    nodes_left: u64,
    /// Advances as the budget is spent.
    pub meter: &'a Meter<'a>,
}

impl<'a> AuditBudget<'a> {
    pub fn new(positions: u64, meter: &'a Meter) -> Self {
        Self { nodes_left: positions.saturating_mul(NODES_PER_POSITION), meter }
    }

    /// Charges `positions` to the budget, and returns whether the work may go on.
    pub fn charge_positions(&mut self, positions: u64) -> bool {
        self.charge_nodes(positions * NODES_PER_POSITION)
    }

    /// Charges `nodes` to the budget, and returns whether the work may go on.
    pub fn charge_nodes(&mut self, nodes: u64) -> bool {
        let before = self.nodes_left;
        self.nodes_left = before.saturating_sub(nodes);
        self.meter.add(before / NODES_PER_POSITION - self.nodes_left / NODES_PER_POSITION);
        nodes <= before && !self.meter.stop.is_requested()
    }
}

/// Releases what is left, so that the progress meter reaches its total.
impl Drop for AuditBudget<'_> {
    fn drop(&mut self) {
        self.charge_nodes(self.nodes_left);
    }
}

/// The charge for a move whose nodes are not reported, as those of `perfect` are not.
/// The charge doubles with each empty cell, roughly as the work of solving does, up to a limit.
pub fn solving_nodes(game: &Game) -> u64 {
    1 << game.empty_cells().saturating_sub(12).min(20)
}
