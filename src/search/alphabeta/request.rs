//! What a depth-limited search is asked, whichever one answers.

use std::time::Instant;

use super::counters::{SearchCounters, Work};
use super::recorder::TreeRecorder;
use super::score::Value;
use super::switches::Switches;
use crate::base::system::Stop;
use crate::board::{Game, Move, Rules, Side};
use crate::eval::PreparedEvaluation;
use crate::search::budget::Budget;

#[derive(Clone)]
pub struct SearchSettings {
    pub rules: Rules,
    pub switches: Switches,
    pub evaluation: PreparedEvaluation,
    /// 0 for no table.
    pub table_bytes: u64,
    /// Search only cells this near a stone; 0 for all.
    pub near: usize,
    /// Under a budget of nodes every formula takes the general search, so that all pay alike.
    pub pays_for_nodes: bool,
}

/// Which moves need their exact value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The first best move in reading order; others that tie with it may be left out.
    FirstBest,
    /// The first best move in the order searched, and no other.
    FoundBest,
    AllBest,
    EveryMove,
}

#[derive(Clone, Copy)]
pub struct SearchRequest<'a> {
    /// The side that the formula calls `me`.
    pub me: Side,
    pub depth: usize,
    pub scope: Scope,
    pub node_limit: u64,
    pub deadline: Option<Instant>,
    /// It changes nothing that the search does.
    pub recorder: Option<&'a TreeRecorder>,
}

/// What a search cost.
#[derive(Clone, Copy, Default)]
pub struct Searched {
    pub nodes: u64,
    pub work: Work,
    pub is_finished: bool,
}

/// A search of any kernel. Dispatch is once a move, never once a node.
pub trait Search: Send {
    /// Forgets every earlier search. Searches between two calls must share their position.
    fn forget(&mut self);

    /// Searches a game that is not over.
    /// If it finishes, `found` holds the moves in the scope, in reading order; else it is untouched.
    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> Searched;
}

impl<'a> SearchRequest<'a> {
    /// The same, but no deeper than `game` can last.
    #[inline(always)]
    pub(crate) fn within(self, game: &Game) -> Self {
        Self { depth: self.depth.min(game.empty_cells()), ..self }
    }

    /// With the root counted.
    #[inline(always)]
    pub(crate) fn tally(&self, game: &Game, stop: &'a Stop) -> SearchCounters<'a> {
        let mut budget = Budget::new(self.node_limit, Self::margin(game), self.deadline, stop);
        budget.nodes = 1;
        SearchCounters { budget, work: Work::default(), recorder: self.recorder }
    }

    /// How far short of its limit a search may give up. Between two looks at the budget come at
    /// most one move, and each answer with a reply.
    #[inline(always)]
    pub fn margin(game: &Game) -> u64 {
        2 * game.legal_moves().len() as u64 + 1
    }
}
