//! Counts the nodes, evaluations, cutoffs and table hits of one search.

use std::ops::AddAssign;

use super::recorder::{TreeRecorder, Visit};
use crate::search::budget::Budget;

pub struct SearchCounters<'a> {
    /// The search's node count, and its limits on nodes and time.
    pub budget: Budget<'a>,
    pub work: SearchStats,
    pub recorder: Option<&'a TreeRecorder>,
}

impl SearchCounters<'_> {
    /// Passes a node to the recorder. Call it on leaving each node except the root.
    #[inline(always)]
    pub fn record(&self, visit: Visit) {
        if let Some(recorder) = self.recorder {
            // A copy made here keeps the writing of `visit` to memory out of the usual path.
            recorder.note(std::hint::black_box(visit));
        }
    }

    #[inline(always)]
    pub fn count_cutoff_if(&mut self, has_untried_move: bool) {
        self.work.cutoffs += u64::from(has_untried_move);
    }

    #[inline(always)]
    pub fn count_table_hit(&mut self) {
        self.work.tt_hits += 1;
        if let Some(recorder) = self.recorder {
            recorder.note_table_hit();
        }
    }
}

/// Search statistics. Each is counted as it happens, never estimated afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchStats {
    /// Calls of the evaluation, for a leaf or for move ordering.
    pub evals: u64,
    /// Nodes that were left with at least one move untried.
    pub cutoffs: u64,
    /// Nodes whose value came from the transposition table.
    pub tt_hits: u64,
}

impl AddAssign for SearchStats {
    #[inline(always)]
    fn add_assign(&mut self, more: Self) {
        self.evals += more.evals;
        self.cutoffs += more.cutoffs;
        self.tt_hits += more.tt_hits;
    }
}
