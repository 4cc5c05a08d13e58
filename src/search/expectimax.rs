//! Expectimax: the searching side maximises, and its opponent's moves are averaged.

use std::sync::Arc;

use super::alphabeta::{
    Bound, Scope, Search, SearchCost, SearchRequest, SearchStats, TreeNode, Value,
};
use super::budget::Budget;
use crate::base::system::Stop;
use crate::board::{Game, Move, Outcome, Side};
use crate::eval::{Custom, Evaluator, Formula, PreparedEvaluation};

/// Evaluations are clamped to this size, as in the other searches, so that a mean stays finite.
const LARGEST_VALUE: f64 = 1e38;
/// The rounding error that a mean may have, as a share of the size of its terms.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

pub struct Expectimax {
    /// The value of a win. A loss is worth minus that.
    win: f64,
    custom: Custom,
    evaluator: Box<dyn Evaluator>,
    stop: Stop,
}

struct FormulaEvaluator(Arc<Formula>);

impl Evaluator for FormulaEvaluator {
    fn value(&mut self, game: &Game, me: Side) -> f64 {
        self.0.value(game, me)
    }
}

impl PreparedEvaluation {
    /// Any evaluation as a maker of [`Evaluator`]s, for the searches that play on a [`Game`].
    pub(super) fn as_custom(&self) -> Custom {
        match self.clone() {
            Self::Formula(formula) => {
                let build = move |_: &_| Box::new(FormulaEvaluator(formula.clone())) as _;
                Custom::new("formula", Arc::new(build))
            }
            Self::Model(model) => Custom::of_model(&model),
            Self::Custom(custom) => custom,
        }
    }
}

impl Expectimax {
    pub fn new(evaluation: &PreparedEvaluation, win: f64, stop: &Stop) -> Self {
        let custom = evaluation.as_custom();
        // The evaluator gets a dummy stop flag, since depth 1 must always finish with a move.
        Self { win, evaluator: (custom.build)(&Stop::default()), custom, stop: stop.clone() }
    }
}

impl Search for Expectimax {
    fn forget(&mut self) {}

    /// A search from the opponent's turn does not finish, since no reply is the best one.
    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let Self { win, custom, evaluator, stop } = self;
        if game.to_move() != request.me || custom.check().is_err() {
            return SearchCost::default();
        }
        evaluator.start(game, request.me);
        let mut walk = ExpectimaxWalk {
            in_batches: evaluator.prefers_batches() || evaluator.remembers_values(),
            evaluator: &mut **evaluator,
            custom,
            win: *win,
            game: game.clone(),
            request,
            budget: request.counters(game, stop).budget,
            evals: 0,
        };
        let children = walk.children(request.depth);
        let children = children.filter(|_| !walk.budget.would_exceed(0));
        let work = SearchStats { evals: walk.evals, ..SearchStats::default() };
        let cost = SearchCost { nodes: walk.budget.nodes, work, is_finished: children.is_some() };
        let Some(children) = children else { return cost };

        let best = maximum(&children);
        let is_wanted =
            |child: &&Child| request.scope == Scope::EveryMove || child.mean.ties_with(best);
        let takes_one = matches!(request.scope, Scope::FirstBest | Scope::FoundBest);
        let wanted = children.iter().filter(is_wanted).take(if takes_one { 1 } else { usize::MAX });
        found.clear();
        found.extend(wanted.map(|child| (child.cell, Value::Estimate(child.mean.value))));
        if let Some(recorder) = request.recorder {
            recorder.set_root(tree_node(None, best, children));
        }
        cost
    }
}

/// An expected value for the searching side.
#[derive(Clone, Copy, Default)]
struct Mean {
    value: f64,
    /// The same mean over the leaves' absolute values, which bounds the rounding error of `value`.
    size: f64,
}

impl Mean {
    fn of_leaf(value: f64) -> Self {
        let value = value.clamp(-LARGEST_VALUE, LARGEST_VALUE);
        Self { value, size: value.abs() }
    }

    fn ties_with(self, other: Self) -> bool {
        (self.value - other.value).abs() <= ROUNDING * self.size.max(other.size)
    }
}

struct Child {
    cell: Move,
    mean: Mean,
    /// The child's own children. They are kept only if the tree is recorded.
    below: Vec<Child>,
}

fn maximum(children: &[Child]) -> Mean {
    let means = children.iter().map(|child| child.mean);
    means.max_by(|a, b| a.value.total_cmp(&b.value)).unwrap_or_default()
}

fn average(children: &[Child]) -> Mean {
    // The terms are added in order of value, so that mirrored positions round alike.
    let mut means: Vec<Mean> = children.iter().map(|child| child.mean).collect();
    means.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    let of = |part: fn(&Mean) -> f64| means.iter().map(part).sum::<f64>() / means.len() as f64;
    Mean { value: of(|mean| mean.value), size: of(|mean| mean.size) }
}

fn tree_node(cell: Option<Move>, mean: Mean, children: Vec<Child>) -> TreeNode {
    let node = |child: Child| tree_node(Some(child.cell), child.mean, child.below);
    TreeNode {
        cell,
        value: Value::Estimate(mean.value),
        bound: Bound::Mean,
        alpha: None,
        beta: None,
        is_from_table: false,
        visits: None,
        children: children.into_iter().map(node).collect(),
        pruned: Vec::new(),
    }
}

/// The state of one search.
struct ExpectimaxWalk<'a> {
    evaluator: &'a mut dyn Evaluator,
    custom: &'a Custom,
    /// Whether sibling leaves go to the evaluator in one call.
    in_batches: bool,
    win: f64,
    game: Game,
    request: SearchRequest<'a>,
    budget: Budget<'a>,
    evals: u64,
}

impl ExpectimaxWalk<'_> {
    /// The value of each legal move with `depth` plies left, in reading order. `None` if the budget
    /// ran out or the evaluation failed.
    fn children(&mut self, depth: usize) -> Option<Vec<Child>> {
        let (me, moves) = (self.request.me, self.game.moves_in_reading_order());
        let mut children = Vec::with_capacity(moves.len());
        let mut batch: Vec<(usize, Game)> = Vec::new();
        for cell in moves {
            if self.request.depth > 1 && self.budget.is_spent() {
                return None;
            }
            self.budget.nodes += 1;
            self.game.play_all(&[cell]);
            let mut child = Child { cell, mean: Mean::default(), below: Vec::new() };
            let mut is_followed = false;
            match self.game.outcome() {
                Some(Outcome::Draw) => {}
                Some(Outcome::Win(side)) => {
                    child.mean = Mean::of_leaf(if side == me { self.win } else { -self.win });
                }
                None if depth == 1 && self.in_batches => {
                    batch.push((children.len(), self.game.clone()));
                }
                None => {
                    is_followed = true;
                    self.evaluator.played(&self.game, cell);
                    self.search_below(&mut child, depth - 1)?;
                }
            }
            self.game.undo();
            if is_followed {
                self.evaluator.undone(&self.game, cell);
            }
            children.push(child);
        }
        if !batch.is_empty() {
            let games: Vec<&Game> = batch.iter().map(|(_, game)| game).collect();
            self.evals += games.len() as u64;
            let values = self.custom.batch(self.evaluator, &games, me).ok()?;
            for (&(at, _), value) in batch.iter().zip(values) {
                children[at].mean = Mean::of_leaf(value);
            }
            self.evaluator.start(&self.game, me);
            // Poll the limits next, since a batch can take as long as thousands of nodes.
            self.budget.force_poll();
        }
        Some(children)
    }

    /// Fills in `child`, whose unfinished position is the current one and has `depth` plies left.
    fn search_below(&mut self, child: &mut Child, depth: usize) -> Option<()> {
        let me = self.request.me;
        if depth == 0 {
            self.evals += 1;
            let value = self.evaluator.value(&self.game, me);
            child.mean = Mean::of_leaf(self.custom.checked(value, &self.game).ok()?);
            return Some(());
        }
        let below = self.children(depth)?;
        child.mean = if self.game.to_move() == me { maximum(&below) } else { average(&below) };
        if self.request.recorder.is_some() {
            child.below = below;
        }
        Some(())
    }
}
