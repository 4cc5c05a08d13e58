//! The search with a formula under any rules. It is compiled for two word sizes and no line length.

use std::sync::Arc;

use super::counters::SearchCounters;
use super::game_tree::{GameTree, GuidedTree, InReadingOrder, ReadingOrder};
use super::request::{Search, SearchCost, SearchRequest, SearchSettings};
use super::root::{RootTask, Symmetries};
use super::score::{Best, Scale, Value, WinScores};
use super::switched::SwitchedSearch;
use super::switches::WinPreference;
use super::table::TranspositionTable;
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Board, Game, Geometry, Goal, Move, Side, TrackedNode, WindowTracker};
use crate::eval::{Formula, GeneralPlan, GeneralPlans, Score};

pub fn new_search(
    formula: &Arc<Formula>,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    match settings.rules.bits() {
        ..=64 => GeneralSearch::<u64>::boxed(formula, settings, cpu, stop),
        _ => GeneralSearch::<Board>::boxed(formula, settings, cpu, stop),
    }
}

struct GeneralSearch<B> {
    formula: Arc<Formula>,
    settings: SearchSettings,
    reading_order: ReadingOrder,
    tracker: WindowTracker,
    table: TranspositionTable<B>,
    switched: SwitchedSearch,
    stop: Stop,
}

impl<B: Bits> GeneralSearch<B> {
    fn boxed(
        formula: &Arc<Formula>,
        settings: &SearchSettings,
        cpu: Cpu,
        stop: &Stop,
    ) -> Box<dyn Search> {
        Box::new(Self {
            formula: formula.clone(),
            settings: settings.clone(),
            reading_order: ReadingOrder::new(settings.rules),
            tracker: WindowTracker::new(Geometry::of(settings.rules)),
            table: TranspositionTable::new(settings.table_bytes),
            switched: SwitchedSearch::new(settings, cpu),
            stop: stop.clone(),
        })
    }
}

impl<B: Bits> Search for GeneralSearch<B> {
    fn forget(&mut self) {
        self.table.clear();
        self.switched.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let Self { formula, settings, reading_order, tracker, table, switched, stop } = self;
        let (request, plans) = (&request.within(game), formula.general_plans());
        let last_ply = game.moves().len() + request.depth;
        let (plan, tracked) =
            (plans.plan(request.me, Side::after(last_ply)), tracker.start::<B>(game));
        let node = GeneralNode { tracked, sum: plan.sum(tracker, tracked.widened()) };
        let symmetries = Symmetries::of(game, settings, plans.symmetry);
        let mut tree = GeneralTree {
            tracker,
            table,
            reading_order,
            counters: request.counters(game, stop),
            plans,
            plan,
            me: request.me,
            goal: settings.rules.goal(),
            near: settings.near,
            wins: WinScores::new(request.depth),
            prefers_sooner: settings.switches.wins == WinPreference::Soonest,
            is_tuned: settings.switches.is_tuned(),
            last_ply,
            fills_board: request.depth == game.empty_cells(),
            best_leaf: Best::NONE,
        };
        switched.search(&mut tree, &node, &RootTask { game, request, symmetries }, found)
    }
}

struct GeneralNode<B> {
    tracked: TrackedNode<B>,
    /// The incrementally updated part of the evaluation, for the searching side.
    sum: Score,
}

struct GeneralTree<'a, B> {
    tracker: &'a mut WindowTracker,
    table: &'a mut TranspositionTable<B>,
    reading_order: &'a ReadingOrder,
    counters: SearchCounters<'a>,
    plans: &'a GeneralPlans,
    /// The plan for the leaves.
    plan: &'a GeneralPlan,
    me: Side,
    goal: Goal,
    near: usize,
    wins: WinScores,
    prefers_sooner: bool,
    /// Whether the switches are those of the default search, which prunes by mate distance.
    is_tuned: bool,
    /// The stones on the board at the leaves.
    last_ply: usize,
    fills_board: bool,
    /// The best leaf of the latest node with one ply left. Its cell is the next one's killer move.
    best_leaf: Best,
}

impl<B: Bits> GeneralTree<'_, B> {
    #[inline]
    fn mover(&self, depth: usize) -> Side {
        Side::after(self.last_ply - depth)
    }

    /// Turns a score for the searching side into one for `side`.
    #[inline]
    fn for_side(&self, side: Side, score: Score) -> Score {
        if side == self.me { score } else { -score }
    }

    #[inline]
    fn playable(&self, node: &TrackedNode<B>) -> B {
        if self.near == 0 {
            return node.playable;
        }
        let occupied = (node.stones[0] | node.stones[1]).widen();
        B::narrow(&self.tracker.geometry.near(node.playable.widen(), occupied, self.near))
    }

    /// 1, 0 or -1 for `side`, if its stone on `cell` fills the board and ends no game by a line.
    fn result_of_filling(&mut self, cell: u32, side: Side) -> Score {
        if self.goal != Goal::MostWindows {
            return 0;
        }
        self.tracker.add(cell, side);
        let lead =
            self.tracker.windows_within(side, 0) - self.tracker.windows_within(side.other(), 0);
        self.tracker.remove(cell, side);
        lead.signum()
    }
}

impl<'a, B: Bits> GameTree<'a> for GeneralTree<'a, B> {
    type Set = B;
    type Node = GeneralNode<B>;
    type Moves = InReadingOrder<'a, B>;

    #[inline]
    fn counters(&mut self) -> &mut SearchCounters<'a> {
        &mut self.counters
    }

    #[inline]
    fn table(&mut self) -> &mut TranspositionTable<B> {
        self.table
    }

    #[inline]
    fn stones(&self, node: &Self::Node) -> [B; 2] {
        let [x, o] = node.tracked.stones;
        if node.tracked.mover == Side::X { [x, o] } else { [o, x] }
    }

    #[inline]
    fn moves(&self, node: &Self::Node) -> Self::Moves {
        self.reading_order.of(self.playable(&node.tracked))
    }

    #[inline]
    fn is_win(&self, GeneralNode { tracked, .. }: &Self::Node, cell: u32) -> bool {
        self.goal == Goal::MakeLine && tracked.threats[tracked.mover as usize].has(cell)
    }

    #[inline]
    fn is_loss(&self, GeneralNode { tracked, .. }: &Self::Node, cell: u32) -> bool {
        self.goal == Goal::AvoidLine && tracked.threats[tracked.mover as usize].has(cell)
    }

    #[inline]
    fn win_score(&self, depth: usize) -> Score {
        self.wins.at(if self.prefers_sooner { depth } else { 0 })
    }

    #[inline]
    fn leaf(&mut self, _: Cpu, GeneralNode { tracked, sum }: &Self::Node, cell: u32) -> Score {
        if self.fills_board {
            return self.result_of_filling(cell, tracked.mover) * self.win_score(1);
        }
        self.counters.work.evals += 1;
        let for_me = self.plan.score_after(self.tracker, tracked, *sum, cell);
        let value = self.for_side(tracked.mover, for_me);
        if value > self.best_leaf.value {
            self.best_leaf = Best { value, cell };
        }
        value
    }

    #[inline]
    fn play(
        &mut self,
        GeneralNode { tracked, sum }: &Self::Node,
        cell: u32,
        _: usize,
    ) -> Self::Node {
        let sum = sum + self.plan.gain(self.tracker, cell, tracked.mover);
        let child = GeneralNode { tracked: self.tracker.child(tracked, cell), sum };
        self.tracker.add(cell, tracked.mover);
        self.best_leaf.value = Best::NONE.value;
        child
    }

    #[inline]
    fn undo(&mut self, cell: u32, depth: usize) {
        self.tracker.remove(cell, self.mover(depth));
    }
}

impl<'a, B: Bits> GuidedTree<'a> for GeneralTree<'a, B> {
    fn scale(&self) -> Scale {
        Scale::Units(self.plan.scale)
    }

    #[inline]
    fn safe_moves(&self, GeneralNode { tracked, .. }: &Self::Node) -> B {
        let (moves, mover) = (self.playable(tracked), tracked.mover as usize);
        if self.goal != Goal::MakeLine {
            return moves;
        }
        let safe = self.tracker.geometry.safe_moves(moves, tracked.threats[1 - mover]);
        moves & tracked.threats[mover] | safe
    }

    #[inline]
    fn ceiling(&self, GeneralNode { tracked, .. }: &Self::Node, depth: usize) -> Option<Score> {
        let plies_before_win = match self.goal {
            Goal::MakeLine
                if (tracked.threats[tracked.mover as usize] & tracked.playable).any() =>
            {
                0
            }
            Goal::MakeLine => 2,
            Goal::AvoidLine => 1,
            // Only a full board decides the game.
            Goal::MostWindows => depth as Score - 1,
        };
        self.is_tuned.then(|| self.wins.at(depth) - plies_before_win)
    }

    fn estimate(&mut self, _: Cpu, GeneralNode { tracked, .. }: &Self::Node) -> f64 {
        self.counters.work.evals += 1;
        let plan = self.plans.plan(self.me, tracked.mover);
        let score = self.for_side(tracked.mover, plan.score(self.tracker, tracked.widened()));
        Scale::Units(plan.scale).to_number(score)
    }

    /// Ordering a leaf costs as much as evaluating it, so a free board only puts the killer first.
    #[inline]
    fn gain(&mut self, cell: u32, depth: usize) -> Score {
        if depth == 1 {
            return Score::from(
                cell == self.best_leaf.cell && !self.tracker.geometry.rules.gravity(),
            );
        }
        self.counters.work.evals += 1;
        let mover = self.mover(depth);
        self.for_side(mover, self.plan.gain(self.tracker, cell, mover))
    }
}
