//! An agent's answer: a move with its search statistics, or a forfeit.

use crate::board::Move;
use crate::search::{SearchStats, Value};

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The winner made a line or, under `misere`, the loser did.
    Line,
    /// The board filled. That is a draw, except under `count`.
    Full,
    /// The loser chose an illegal move.
    Illegal,
    /// The loser ran out of time.
    Timeout,
    /// The loser's program failed.
    Crash,
}

impl Reason {
    pub(crate) fn word(self) -> &'static str {
        ["line", "full", "illegal", "timeout", "crash"][self as usize]
    }

    /// The reason with the detail of a forfeit, such as `crash: KeyError: 3 (line 12)`.
    pub(crate) fn with_detail(self, detail: &str) -> String {
        if detail.is_empty() { self.word().into() } else { format!("{}: {detail}", self.word()) }
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let all = [Self::Line, Self::Full, Self::Illegal, Self::Timeout, Self::Crash];
        all.into_iter().find(|reason| reason.word().eq_ignore_ascii_case(word))
    }

    pub(crate) fn is_forfeit(self) -> bool {
        !matches!(self, Self::Line | Self::Full)
    }
}

/// An agent's move, and what it can tell of how it was found. `cell.into()` makes a plain one.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The move, or why the agent forfeits.
    pub(crate) action: Result<Move, Reason>,
    pub(crate) nodes: Option<u64>,
    /// `None` unless a depth-limited search of ours chose the move, or an engine reports it.
    pub(crate) work: Option<SearchStats>,
    pub(crate) value: Option<f64>,
    pub(crate) depth: Option<u16>,
    pub(super) proof: Option<Value>,
    /// Whether `value` is a game result that the search reached on its best line but did not prove.
    pub(super) is_foreseen: bool,
    /// Whether another seed could have given another move. True unless the agent says otherwise.
    pub(super) is_by_chance: bool,
}

/// Compares only the fields that a run's log keeps, so that a choice equals itself read back.
impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        let logged = |choice: &Self| (choice.action, choice.nodes, choice.value, choice.depth);
        logged(self) == logged(other)
    }
}

impl From<Move> for Choice {
    #[inline]
    fn from(cell: Move) -> Self {
        Self::plain(Ok(cell))
    }
}

impl Choice {
    #[inline]
    fn plain(action: Result<Move, Reason>) -> Self {
        Self {
            action,
            nodes: None,
            work: None,
            value: None,
            depth: None,
            proof: None,
            is_foreseen: false,
            is_by_chance: true,
        }
    }

    /// Forfeits the game, for an agent that has no legal move to offer.
    #[doc(hidden)]
    pub fn forfeit(reason: Reason) -> Self {
        Self::plain(Err(reason))
    }

    /// Reports how many positions were visited.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Reports the move's value for the side that plays it.
    #[must_use]
    pub fn with_value(self, value: f64) -> Self {
        Self { value: value.is_finite().then_some(value), proof: None, is_foreseen: false, ..self }
    }

    /// The move, unless the agent forfeits.
    pub fn cell(&self) -> Option<Move> {
        self.action.ok()
    }

    /// The positions visited, if the agent counts them.
    pub fn nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// How often `ab`, `minimax` or `heuristic` computed e(p), for a leaf or to order moves.
    pub fn evals(&self) -> Option<u64> {
        self.work.map(|work| work.evals)
    }

    /// The nodes that `ab`, `minimax` or `heuristic` left with at least one move untried.
    pub fn cutoffs(&self) -> Option<u64> {
        self.work.map(|work| work.cutoffs)
    }

    /// The number of nodes whose value came from the search's transposition table.
    pub fn tt_hits(&self) -> Option<u64> {
        self.work.map(|work| work.tt_hits)
    }

    /// The move's value for the side that plays it. A proven win or loss has none.
    pub fn value(&self) -> Option<f64> {
        self.value
    }

    /// How the agent sees the game end after this move: 1, 0 or -1 for a win, a draw or a loss of
    /// the side that plays it. `None` if it sees no end.
    #[doc(hidden)]
    pub fn foreseen_result(&self) -> Option<i32> {
        if self.is_foreseen {
            return self.value.map(|value| value as i32);
        }
        match self.proof? {
            Value::Win(_) | Value::EventualWin => Some(1),
            Value::Loss(_) | Value::EventualLoss => Some(-1),
            Value::Draw(_) => Some(0),
            Value::Estimate(_) | Value::Unknown => None,
        }
    }

    /// The win, draw or loss that the agent has proven, if any.
    pub(crate) fn proof(&self) -> Option<Value> {
        self.proof
    }

    /// The proven value if there is one, and otherwise the estimate.
    pub(crate) fn worth(&self) -> Option<Value> {
        self.proof().or(self.value.map(Value::Estimate))
    }
}
