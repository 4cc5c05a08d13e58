//! The game tree under a formula: making moves, and scoring leaves.

use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Game, Layout, MAX_BITS, Side, windows_by_index};
use crate::eval::{
    FeatureCounter, IncrementalGains, LeafPlan, MixedSum, PatternGains, PatternStep, Patterns,
    Plans, Remainder, Score, ScoreCache, Steps, Symmetry,
};
use crate::search::alphabeta::counters::SearchCounters;
use crate::search::alphabeta::game_tree::{GameTree, InReadingOrder, ReadingOrder};
use crate::search::alphabeta::request::{SearchRequest, SearchSettings};
use crate::search::alphabeta::score::WinScores;
use crate::search::alphabeta::switches::WinPreference;
use crate::search::alphabeta::table::TranspositionTable;

/// The fewest cells for incremental gains. On smaller boards, looking up each gain is quicker.
const INCREMENTAL_FROM_CELLS: usize = 30;

/// A position, from the view of the side to move.
#[derive(Clone, Copy)]
pub struct FormulaNode<B> {
    pub mine: B,
    pub theirs: B,
    /// Cells that complete a line, whether or not they are empty.
    pub my_threats: B,
    pub their_threats: B,
    /// The incrementally updated part of the evaluation.
    pub value: Score,
}

impl<B: Bits> FormulaNode<B> {
    /// The position after playing `cell`. `may_threaten` is false only if that makes no new threat.
    #[inline(always)]
    pub fn after<const K: usize>(
        &self,
        layout: &Layout<B, K>,
        cell: u32,
        gain: Score,
        may_threaten: bool,
    ) -> Self {
        let stones = self.mine | B::bit(cell);
        Self {
            mine: self.theirs,
            theirs: stones,
            my_threats: self.their_threats,
            their_threats: if may_threaten { layout.completions(stones) } else { self.my_threats },
            value: -(self.value + gain),
        }
    }
}

/// State kept between searches: board tables and scratch memory.
pub struct FormulaWorkspace<B, const K: usize> {
    pub counter: FeatureCounter<B, K>,
    pub patterns: Patterns,
    /// The number of windows through each cell, by bit index.
    pub window_counts: [u8; MAX_BITS],
    /// By bit index, the cells that count as the same killer move: under gravity, the whole column.
    pub killer_cells: [B; MAX_BITS],
    /// The killer moves for nodes with two plies left, and with one ply left.
    pub killers: [B; 2],
    near: usize,
    wins: WinPreference,
    pub table: TranspositionTable<B>,
    /// Whether to evaluate through a [`MixedSum`]. That changes the move order, and so would change
    /// the depth that a node budget reaches.
    mixes: bool,
    memo: ScoreCache,
    /// Incremental gains, which only the tuned search on a large free board has.
    pub kept: Option<IncrementalGains>,
}

impl<B: Bits, const K: usize> FormulaWorkspace<B, K> {
    pub fn new(layout: Layout<B, K>, settings: &SearchSettings) -> Self {
        let (rules, mut killer_cells) = (layout.rules, [B::EMPTY; MAX_BITS]);
        for index in layout.cells.indices() {
            let bottom = B::bit(index - index % layout.stride);
            killer_cells[index as usize] =
                if rules.gravity() { layout.up_from(bottom) } else { B::bit(index) };
        }
        let SearchSettings { switches, has_node_budget, near, .. } = *settings;
        let is_tuned = switches.is_tuned() && !has_node_budget;
        let is_open = !rules.gravity() && near == 0 && rules.cells() >= INCREMENTAL_FROM_CELLS;
        Self {
            mixes: is_tuned || switches.is_textbook(),
            memo: ScoreCache::new(),
            kept: (is_tuned && is_open).then(|| IncrementalGains::new(rules)),
            counter: FeatureCounter::new(layout),
            patterns: Patterns::new(rules),
            window_counts: windows_by_index(rules),
            killer_cells,
            killers: [B::EMPTY; 2],
            near,
            wins: switches.wins,
            table: TranspositionTable::new(settings.table_bytes),
        }
    }
}

/// How leaves are scored, from the view of the side that moved last.
#[derive(Clone, Copy)]
pub enum LeafKind<'a> {
    /// `FormulaNode::value` is the whole evaluation.
    Tabled,
    /// `FormulaNode::value` plus threats, with weights for the last mover and for its opponent.
    Threats([[Score; 3]; 2]),
    MixedSum(&'a MixedSum),
    /// The formula is run from scratch.
    Counted,
    /// The search reaches the full board, so every leaf is a draw.
    Drawn,
}

/// The gain tables of one side.
#[derive(Clone, Copy)]
pub struct MoverGains<'a> {
    /// 0 for the searching side, and 1 for its opponent.
    pub owner: usize,
    pub steps: &'a Steps,
    pub least_gain: Score,
}

/// The state of one fixed-depth search with a formula.
pub struct FormulaTree<'a, B, const K: usize> {
    pub layout: Layout<B, K>,
    pub workspace: &'a mut FormulaWorkspace<B, K>,
    reading_order: &'a ReadingOrder,
    /// Each side's gain tables, indexed by `depth % 2`.
    pub movers: [MoverGains<'a>; 2],
    pub counters: SearchCounters<'a>,
    pub me: Side,
    pub plans: &'a Plans,
    pub plan: &'a LeafPlan,
    pub leaves: LeafKind<'a>,
    /// The table behind the workspace's incremental gains, if this search uses them.
    pub gain_table: Option<&'a PatternGains>,
    /// Only cells within this distance of a stone are searched; 0 means no limit.
    near: usize,
    /// Below this node count the budget cannot run out, so the fast `PLAIN` loop may be used.
    pub plain_until: u64,
    pub wins: WinScores,
}

impl<'a, B: Bits, const K: usize> FormulaTree<'a, B, K> {
    /// Builds the tree and its root node. The depth must be from 1 to the number of empty cells.
    #[inline(never)]
    pub fn new(
        workspace: &'a mut FormulaWorkspace<B, K>,
        reading_order: &'a ReadingOrder,
        plans: &'a Plans,
        game: &Game,
        request: &SearchRequest<'a>,
        stop: &'a Stop,
    ) -> (Self, FormulaNode<B>) {
        let (layout, near, &SearchRequest { me, depth, .. }) =
            (workspace.counter.layout, workspace.near, request);
        let counters = request.counters(game, stop);
        let last_mover = Side::after(game.moves().len() + depth - 1);
        let plan = plans.plan(me, last_mover.other());
        let is_drawn = depth == game.empty_cells();
        let mixed = plan.mixed.as_ref().filter(|_| workspace.mixes && !is_drawn);
        let gains = mixed.map_or(&plan.gains, |mixed| &mixed.gains);
        let leaves = match plan.remainder {
            _ if is_drawn => LeafKind::Drawn,
            Remainder::Nothing => LeafKind::Tabled,
            Remainder::Threats(weights) if last_mover == me => LeafKind::Threats(weights),
            Remainder::Threats([me, opp]) => LeafKind::Threats([opp, me].map(|w| w.map(|w| -w))),
            Remainder::Everything => mixed.map_or(LeafKind::Counted, LeafKind::MixedSum),
        };
        let mover = |side: Side| {
            let owner = usize::from(side != me);
            MoverGains { owner, steps: &gains.steps[owner], least_gain: gains.least[owner] }
        };
        workspace.patterns.clear(gains.reach);
        let mut value = plan.at_start(mixed);
        for (ply, &cell) in game.moves().iter().enumerate() {
            let (mover, cell) = (mover(Side::after(ply)), layout.index(cell));
            value = -(value + workspace.patterns.step(mover.steps, [], cell).gain());
            workspace.patterns.toggle::<K>(mover.owner, cell);
        }
        let [mine, theirs] = game.stones_from_mover();
        let (my_threats, their_threats) = (layout.completions(mine), layout.completions(theirs));
        let movers = [mover(last_mover.other()), mover(last_mover)];
        let kept =
            workspace.kept.as_mut().filter(|_| depth > 2 && matches!(leaves, LeafKind::Tabled));
        let gain_table = kept.and_then(|kept| {
            let table = gains.narrow()?;
            kept.start(depth, &workspace.patterns, [&gains.steps[0], &gains.steps[1]], game);
            Some(table)
        });
        let two_plies = (game.legal_moves().len() as u64 + 1).pow(2);
        let is_plain =
            matches!(leaves, LeafKind::Tabled) && near == 0 && counters.recorder.is_none();
        let plain_until =
            if is_plain { counters.budget.limit.saturating_sub(two_plies) } else { 0 };
        let tree = Self {
            layout,
            workspace,
            reading_order,
            movers,
            counters,
            me,
            plans,
            plan,
            leaves,
            gain_table,
            near,
            plain_until,
            wins: WinScores::new(depth),
        };
        (tree, FormulaNode { mine, theirs, my_threats, their_threats, value })
    }

    /// The rotations and reflections that keep the value of every leaf.
    pub fn symmetry(&self) -> Symmetry {
        if matches!(self.leaves, LeafKind::Drawn) { Symmetry::Full } else { self.plan.symmetry }
    }

    /// Adds `leaves` to the count of evaluations, unless the leaves are full boards, and so draws.
    #[inline(always)]
    pub fn count_leaves(&mut self, leaves: u64) {
        self.counters.work.evals += if matches!(self.leaves, LeafKind::Drawn) { 0 } else { leaves };
    }

    #[inline(always)]
    pub fn playable(&self, occupied: B) -> B {
        self.layout.playable_near(occupied, self.near)
    }

    #[inline(always)]
    pub fn step(&self, depth: usize, cell: u32) -> PatternStep {
        self.workspace.patterns.step(self.movers[depth % 2].steps, [], cell)
    }

    /// Writes the move made at `depth` into the patterns, or takes it back.
    #[inline(always)]
    pub fn toggle(&mut self, depth: usize, cell: u32) {
        self.workspace.patterns.toggle::<K>(self.movers[depth % 2].owner, cell);
    }

    /// The child node after playing `cell`. The patterns are not updated; `toggle` does that.
    #[inline(always)]
    pub fn child(&self, node: &FormulaNode<B>, cell: u32, step: PatternStep) -> FormulaNode<B> {
        node.after(&self.layout, cell, step.gain(), step.may_threaten())
    }

    /// The value of a last move that does not win, for the side that plays it.
    #[inline(always)]
    pub fn leaf_after(
        &self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        cell: u32,
        step: PatternStep,
    ) -> Score {
        match &self.leaves {
            LeafKind::Tabled => node.value + step.gain(),
            // Inlined only for k = 4, the only length whose default evaluation uses threats.
            LeafKind::Threats(weights) => {
                if const { K == 4 } {
                    self.leaf_with_threats(weights, node, cell, step)
                } else {
                    cpu.run(
                        self,
                        #[inline(always)]
                        move |_, tree| tree.leaf_with_threats(weights, node, cell, step),
                    )
                }
            }
            LeafKind::MixedSum(mixed) => self.mixed_value(cpu, mixed, node, 1, cell, step),
            LeafKind::Counted => self.counted_leaf(cpu, node.mine | B::bit(cell), node.theirs),
            LeafKind::Drawn => 0,
        }
    }

    /// The `MixedSum` evaluation after playing `cell` with `depth` plies left, for the mover.
    #[inline(always)]
    pub fn mixed_value(
        &self,
        cpu: Cpu,
        mixed: &MixedSum,
        node: &FormulaNode<B>,
        depth: usize,
        cell: u32,
        step: PatternStep,
    ) -> Score {
        let is_mine = self.movers[depth % 2].owner == 0;
        let sign = if is_mine { 1 } else { -1 };
        let mut sum = sign * (node.value + step.gain());
        let (mover, other) = (node.mine | B::bit(cell), node.theirs);
        let stones = if is_mine { [mover, other] } else { [other, mover] };
        if let Some(shapes) = &mixed.shapes {
            sum += shapes.score(cpu, stones[0].first_word(), stones[1].first_word());
        }
        if let Some(rest) = &mixed.rest {
            sum += rest.score(cpu, &self.workspace.counter, stones, self.me == Side::X);
        }
        sign * mixed.parts.as_ref().map_or(sum, |parts| self.workspace.memo.score(parts, sum))
    }

    /// Evaluates a leaf from scratch, for the side that moved last.
    #[inline(always)]
    fn counted_leaf(&self, cpu: Cpu, mover: B, other: B) -> Score {
        match self.movers[1].owner {
            0 => self.plan.score(cpu, &self.workspace.counter, [mover, other]),
            _ => -self.plan.score(cpu, &self.workspace.counter, [other, mover]),
        }
    }

    #[inline(always)]
    fn leaf_with_threats(
        &self,
        weights: &[[Score; 3]; 2],
        node: &FormulaNode<B>,
        cell: u32,
        step: PatternStep,
    ) -> Score {
        let leaf = self.child(node, cell, step);
        let threats = [leaf.their_threats, leaf.my_threats];
        self.threat_value(weights, threats, leaf.mine | leaf.theirs) - leaf.value
    }

    #[inline(always)]
    pub fn threat_value(&self, weights: &[[Score; 3]; 2], threats: [B; 2], occupied: B) -> Score {
        let counter = &self.workspace.counter;
        counter.threat_value(&weights[0], threats[0], occupied)
            + counter.threat_value(&weights[1], threats[1], occupied)
    }
}

impl<'a, B: Bits, const K: usize> GameTree<'a> for FormulaTree<'a, B, K> {
    type Set = B;
    type Node = FormulaNode<B>;
    type Moves = InReadingOrder<'a, B>;

    #[inline(always)]
    fn counters(&mut self) -> &mut SearchCounters<'a> {
        &mut self.counters
    }

    #[inline(always)]
    fn table(&mut self) -> &mut TranspositionTable<B> {
        &mut self.workspace.table
    }

    #[inline(always)]
    fn stones(&self, node: &Self::Node) -> [B; 2] {
        [node.mine, node.theirs]
    }

    #[inline(always)]
    fn moves(&self, node: &Self::Node) -> Self::Moves {
        self.reading_order.of(self.playable(node.mine | node.theirs))
    }

    #[inline(always)]
    fn is_win(&self, node: &Self::Node, cell: u32) -> bool {
        node.my_threats.has(cell)
    }

    #[inline(always)]
    fn win_score(&self, depth: usize) -> Score {
        self.wins.at(if self.workspace.wins == WinPreference::Any { 0 } else { depth })
    }

    #[inline(always)]
    fn leaf(&mut self, cpu: Cpu, node: &Self::Node, cell: u32) -> Score {
        self.count_leaves(1);
        self.leaf_after(cpu, node, cell, self.step(1, cell))
    }

    #[inline(always)]
    fn play(&mut self, node: &Self::Node, cell: u32, depth: usize) -> Self::Node {
        let child = self.child(node, cell, self.step(depth, cell));
        self.toggle(depth, cell);
        child
    }

    #[inline(always)]
    fn undo(&mut self, cell: u32, depth: usize) {
        self.toggle(depth, cell);
    }
}
