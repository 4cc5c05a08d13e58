//! Shares out what one move may cost between the search and the solver.

use std::time::{Duration, Instant};

use crate::base::system::Stop;
use crate::search::budget::Budget;
use crate::search::solver::SolverLimits;

/// The most nodes that the search or the solver visits after its limit.
const OVERSHOOT: u64 = 2;
const SOLVER_OVERSHOOT: u64 = 64;

/// Whichever limit is reached first ends the move.
pub struct MoveBudget<'a> {
    nodes: u64,
    time: Option<Duration>,
    started: Instant,
    stop: &'a Stop,
    pub spent: u64,
}

impl<'a> MoveBudget<'a> {
    pub fn new(nodes: Option<u64>, ms: Option<u64>, stop: &'a Stop) -> Self {
        let (nodes, time) = (nodes.unwrap_or(u64::MAX), ms.map(Duration::from_millis));
        Self { nodes, time, started: Instant::now(), stop, spent: 0 }
    }

    /// One of so many equal parts of the whole, or what is left if that is less.
    fn part(&self, parts: u32) -> (u64, Option<Instant>) {
        let nodes = (self.nodes / u64::from(parts)).min(self.nodes.saturating_sub(self.spent));
        (nodes, self.time.map(|time| (Instant::now() + time / parts).min(self.started + time)))
    }

    pub fn for_search(&self, parts: u32) -> Budget<'a> {
        let (nodes, deadline) = self.part(parts);
        Budget::new(nodes, OVERSHOOT, deadline, self.stop)
    }

    /// `None` if the part is too small to begin with.
    pub fn for_solver(&self, parts: u32) -> Option<SolverLimits<'a>> {
        let (nodes, deadline) = self.part(parts);
        let nodes = Some(nodes.checked_sub(SOLVER_OVERSHOOT)?);
        Some(SolverLimits { nodes, deadline, stop: Some(self.stop), ..SolverLimits::default() })
    }
}
