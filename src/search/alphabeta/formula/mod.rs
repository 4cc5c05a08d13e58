//! Alpha-beta with a formula, on bitboards, compiled for each word size and line length.

mod frontier;
mod guided;
mod incremental_frontier;
mod order;
mod tree;
mod tuned;

use std::sync::Arc;

use super::game_tree::ReadingOrder;
use super::request::{Scope, Search, SearchCost, SearchRequest, SearchSettings};
use super::root::{RootSearch, RootTask, Symmetries};
use super::score::{Value, Window};
use super::textbook::value_of_move;
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Game, Kernel, Layout, Move, PlainRules, with_kernel};
use crate::eval::Formula;
use order::Candidates;
use tree::{FormulaTree, FormulaWorkspace};

pub use tree::FormulaNode;

pub fn new_search(
    rules: PlainRules,
    formula: &Arc<Formula>,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    if !settings.switches.is_textbook() && !settings.switches.is_tuned() {
        return guided::new_search(rules, formula, settings, cpu, stop);
    }
    let shared = SharedState {
        rules,
        formula: formula.clone(),
        settings: settings.clone(),
        reading_order: ReadingOrder::new(settings.rules),
        root: RootSearch::new(settings),
        cpu,
        stop: stop.clone(),
    };
    with_kernel(rules, shared)
}

/// The part of a search that is the same for every kernel.
struct SharedState {
    rules: PlainRules,
    formula: Arc<Formula>,
    settings: SearchSettings,
    reading_order: ReadingOrder,
    root: RootSearch,
    cpu: Cpu,
    stop: Stop,
}

impl Kernel for SharedState {
    type Output = Box<dyn Search>;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> Self::Output {
        let workspace = Box::new(FormulaWorkspace::new(layout, &self.settings));
        Box::new(FormulaSearch { shared: self, workspace })
    }
}

struct FormulaSearch<B, const K: usize> {
    shared: SharedState,
    workspace: Box<FormulaWorkspace<B, K>>,
}

impl<B: Bits, const K: usize> Search for FormulaSearch<B, K> {
    fn forget(&mut self) {
        self.workspace.table.clear();
        self.workspace.killers = [B::EMPTY; 2];
        self.shared.root.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let request = request.within(game);
        self.shared.cpu.run(
            self,
            #[inline(always)]
            |cpu, search| search.search_root(cpu, game, &request, found),
        )
    }
}

impl<B: Bits, const K: usize> FormulaSearch<B, K> {
    #[inline(always)]
    fn search_root(
        &mut self,
        cpu: Cpu,
        game: &Game,
        request: &SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let SharedState { rules, formula, settings, reading_order, root, stop, .. } =
            &mut self.shared;
        let (depth, is_tuned) = (request.depth, settings.switches.is_tuned());
        let (mut tree, node) = FormulaTree::new(
            &mut self.workspace,
            reading_order,
            formula.plans(*rules),
            game,
            request,
            stop,
        );
        let playable = tree.playable(node.mine | node.theirs);
        let wins = playable & node.my_threats;
        let takes_win = is_tuned && wins.any() && request.scope != Scope::EveryMove;
        let moves = if takes_win { wins } else { playable };
        tree.counters.count_cutoff_if(moves != playable);
        let mut in_reading_order = reading_order.of(moves);
        let mut by_gain = None;
        // At depth 1 ordering saves no nodes, but picks the move that a budget deepens first.
        if is_tuned && (depth > 1 || settings.has_node_budget) {
            let first = root.earlier_best().map_or(B::EMPTY, B::bit);
            by_gain =
                Some(tree.order(cpu, &node, Candidates { moves, first, skips_some: false }, depth));
        }
        let moves = std::iter::from_fn(
            #[inline(always)]
            || match &mut by_gain {
                Some(order) => order.next(),
                None => in_reading_order.next(),
            },
        );
        let symmetries = Symmetries::of(game, settings, tree.symmetry());
        let (task, prunes) = (RootTask { game, request, symmetries }, settings.switches.prunes);
        root.score_moves(
            &mut tree,
            moves,
            &task,
            Window::FULL,
            #[inline(always)]
            |tree, cell, window| match is_tuned && depth > 1 {
                true => tree.tuned_move(cpu, &node, cell, depth, window),
                false => value_of_move(cpu, tree, &node, cell, depth, prunes.then_some(window)),
            },
        );
        root.report(&task, &tree.counters, &|score| tree.plan.to_number(score), found)
    }
}
