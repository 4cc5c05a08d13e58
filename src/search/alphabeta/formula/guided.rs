//! `SwitchedSearch` with a formula. It is compiled for only four kernels, to keep builds short.

use std::sync::Arc;

use super::tree::{FormulaTree, FormulaWorkspace};
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Board, Board19, Game, Layout, MAX_BOARD19_BITS, Move, PlainRules, Side};
use crate::eval::{Formula, Score};
use crate::search::alphabeta::game_tree::{GuidedTree, ReadingOrder};
use crate::search::alphabeta::request::{Search, SearchCost, SearchRequest, SearchSettings};
use crate::search::alphabeta::root::{RootTask, Symmetries};
use crate::search::alphabeta::score::{Scale, Value};
use crate::search::alphabeta::switched::SwitchedSearch;

pub fn new_search(
    rules: PlainRules,
    formula: &Arc<Formula>,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    let new = match (rules.bits(), rules.k()) {
        (..=64, 3) => GuidedSearch::<u64, 3>::boxed,
        (..=64, 4) => GuidedSearch::<u64, 4>::boxed,
        (..=MAX_BOARD19_BITS, _) => GuidedSearch::<Board19, 0>::boxed,
        _ => GuidedSearch::<Board, 0>::boxed,
    };
    new(rules, formula, settings, cpu, stop)
}

struct GuidedSearch<B, const K: usize> {
    rules: PlainRules,
    formula: Arc<Formula>,
    settings: SearchSettings,
    reading_order: ReadingOrder,
    workspace: Box<FormulaWorkspace<B, K>>,
    switched: SwitchedSearch,
    stop: Stop,
}

impl<B: Bits, const K: usize> GuidedSearch<B, K> {
    fn boxed(
        rules: PlainRules,
        formula: &Arc<Formula>,
        settings: &SearchSettings,
        cpu: Cpu,
        stop: &Stop,
    ) -> Box<dyn Search> {
        Box::new(Self {
            rules,
            formula: formula.clone(),
            settings: settings.clone(),
            reading_order: ReadingOrder::new(settings.rules),
            workspace: Box::new(FormulaWorkspace::new(Layout::new(rules), settings)),
            switched: SwitchedSearch::new(settings, cpu),
            stop: stop.clone(),
        })
    }
}

impl<B: Bits, const K: usize> Search for GuidedSearch<B, K> {
    fn forget(&mut self) {
        self.workspace.table.clear();
        self.switched.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let Self { rules, formula, settings, reading_order, workspace, switched, stop } = self;
        let request = &request.within(game);
        let (mut tree, node) =
            FormulaTree::new(workspace, reading_order, formula.plans(*rules), game, request, stop);
        let symmetries = Symmetries::of(game, settings, tree.symmetry());
        switched.search(&mut tree, &node, &RootTask { game, request, symmetries }, found)
    }
}

impl<'a, B: Bits, const K: usize> GuidedTree<'a> for FormulaTree<'a, B, K> {
    fn scale(&self) -> Scale {
        Scale::Units(self.plan.scale())
    }

    fn safe_moves(&self, node: &Self::Node) -> B {
        let moves = self.playable(node.mine | node.theirs);
        moves & node.my_threats | self.layout.safe_moves(moves, node.their_threats & !node.mine)
    }

    /// Evaluates from scratch, since the incremental tables hold only for the leaves' side to move.
    fn estimate(&mut self, cpu: Cpu, node: &Self::Node) -> f64 {
        self.counters.work.evals += 1;
        let to_move = Side::after((node.mine | node.theirs).count() as usize);
        let (plan, counter) = (self.plans.plan(self.me, to_move), &self.workspace.counter);
        plan.to_number(match to_move == self.me {
            true => plan.score(cpu, counter, [node.mine, node.theirs]),
            false => -plan.score(cpu, counter, [node.theirs, node.mine]),
        })
    }

    /// The move-ordering score. Leaves get 0, since ordering a leaf costs as much as evaluating it.
    fn gain(&mut self, cell: u32, depth: usize) -> Score {
        if depth == 1 {
            return 0;
        }
        self.counters.work.evals += 1;
        self.step(depth, cell).gain()
    }
}
