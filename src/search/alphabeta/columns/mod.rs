//! The tuned search for a weighted sum on gravity boards with lines of four.
//!
//! Below the root, each SIMD lane holds one column if the sum allows it. Sums with `forks`, or with
//! patterns that gain tables cannot hold, have a search of their own in `lines`.

mod lines;
mod position;
mod walk;

use std::sync::Arc;

use super::counters::SearchCounters;
use super::formula;
use super::recorder::Visit;
use super::request::{Scope, Search, SearchCost, SearchRequest, SearchSettings};
use super::root::{RootSearch, RootTask, Symmetries};
use super::score::{Value, WinScores, Window};
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Board19, Game, Move, PlainRules, Side};
use crate::eval::{ColumnGains, Formula, Remainder, Score, Symmetry};
use lines::LineSearch;
use position::{RootMoves, SubtreeBuilder, SubtreeSearch};

/// A search up to this depth stores under a hundred positions, so it uses few enough table slots to
/// stay in the L1 cache.
const SHALLOW_PLIES: usize = 6;
const SHALLOW_SLOTS: usize = 256;

/// Builds the column search, or `None` if the board, the formula or the switches rule it out.
pub fn new_search(
    rules: PlainRules,
    formula: &Arc<Formula>,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Option<Box<dyn Search>> {
    if !settings.switches.is_tuned() || settings.has_node_budget {
        return None;
    }
    let plans = formula.plans(rules).all();
    let subtree = if plans.iter().all(|plan| plan.columns.is_some()) {
        let has_threats = plans.iter().any(|plan| plan.remainder != Remainder::Nothing);
        let zero = Arc::new(ColumnGains::zero(rules)?);
        cpu.with_vector(SubtreeBuilder { settings, has_threats, zero })
    } else if plans.iter().any(|plan| plan.remainder == Remainder::Everything)
        && plans.iter().all(|plan| plan.lines(*rules).is_some())
    {
        Box::new(LineSearch::new(rules, plans[0].lines(*rules)?.clone(), settings.table_bytes, cpu))
    } else {
        return None;
    };
    let without_table = SearchSettings { table_bytes: 0, ..settings.clone() };
    Some(Box::new(ColumnSearch {
        rules,
        formula: formula.clone(),
        settings: settings.clone(),
        shallow: formula::new_search(rules, formula, &without_table, cpu, stop),
        subtree,
        root: RootSearch::new(settings),
        stop: stop.clone(),
    }))
}

struct ColumnSearch {
    rules: PlainRules,
    formula: Arc<Formula>,
    settings: SearchSettings,
    /// The search for depths 1 and 2, where vectors would score too many extra leaves to be faster.
    shallow: Box<dyn Search>,
    subtree: Box<dyn SubtreeSearch>,
    root: RootSearch,
    stop: Stop,
}

/// The counters and limits that all nodes of one search share.
pub struct ColumnContext<'a> {
    counters: SearchCounters<'a>,
    wins: WinScores,
    /// Whether the leaves are full boards, and so draws that need no evaluation.
    is_drawn: bool,
    /// The leaves so far. They are added to the evaluations once, at the end.
    leaves: u64,
    /// Nodes with more plies left than this skip the transposition table.
    max_table_depth: usize,
    /// The number of table slots that the search may use.
    max_slots: usize,
}

impl Search for ColumnSearch {
    fn forget(&mut self) {
        self.shallow.forget();
        self.subtree.forget();
        self.root.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let request = &request.within(game);
        let (rules, &SearchRequest { me, depth, scope, .. }) = (game.rules(), request);
        if depth <= 2 {
            return self.shallow.search(game, *request, found);
        }
        let Self { formula, settings, subtree, root, stop, .. } = self;
        let plan = formula.plans(self.rules).plan(me, Side::after(game.moves().len() + depth));
        let is_drawn = depth == game.empty_cells();
        let symmetry = if is_drawn { Symmetry::Full } else { plan.symmetry };
        let RootMoves { open, wins, safe, mut ordered } =
            subtree.set_up((!is_drawn).then_some(plan), me, game);
        let mut context = ColumnContext {
            counters: request.counters(game, stop),
            wins: WinScores::new(depth),
            is_drawn,
            leaves: 0,
            // Two plies cannot transpose, so near the root only an earlier iteration gives hits.
            max_table_depth: if root.earlier_best().is_some() { depth } else { depth - 3 },
            max_slots: if depth <= SHALLOW_PLIES { SHALLOW_SLOTS } else { usize::MAX },
        };
        let wanted = if wins != 0 && scope != Scope::EveryMove { wins } else { open };
        context.counters.count_cutoff_if(wanted != open);
        context.counters.work.evals += u64::from(open.count_ones());
        let moves = &mut ordered[..open.count_ones() as usize];
        if let Some(best) = root.earlier_best().map(|cell| Move::of_index(cell, rules))
            && let Some(place) = moves.iter().position(|&cell| cell == best)
        {
            moves.copy_within(..place, 1);
            moves[0] = best;
        }
        let moves = moves.iter().filter(|cell| wanted >> cell.column() & 1 == 1);
        let value_of = |context: &mut ColumnContext, cell, window: Window| -> Score {
            let column = Move::of_index(cell, rules).column();
            let value = if wins >> column & 1 == 1 {
                context.wins.at(depth)
            } else if safe >> column & 1 == 0 {
                context.counters.count_cutoff_if(true);
                -context.wins.at(depth - 1)
            } else {
                subtree.value_of_move(context, column, depth, window)
            };
            context.counters.budget.nodes += 1;
            context.counters.record(Visit { cell, depth, window, value });
            value
        };
        let task = RootTask { game, request, symmetries: Symmetries::of(game, settings, symmetry) };
        root.score_moves_in::<Board19, _>(
            &mut context,
            |context| &mut context.counters,
            moves.map(|cell| cell.index(rules)),
            &task,
            Window::FULL,
            value_of,
        );
        context.counters.work.evals += if is_drawn { 0 } else { context.leaves };
        root.report(&task, &context.counters, &|score| plan.to_number(score), found)
    }
}
