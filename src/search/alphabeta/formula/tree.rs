//! The game tree under a formula: making moves, and scoring leaves.

use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Bits, Game, Layout, MAX_BITS, Side, windows_by_index};
use crate::eval::{
    Counter, KeptGains, LeafPlan, Memo, Mixed, PatternGains, PatternStep, Patterns, Plans,
    Remainder, Score, Steps, Symmetry,
};
use crate::search::alphabeta::counters::SearchCounters;
use crate::search::alphabeta::game_tree::{GameTree, InReadingOrder, ReadingOrder};
use crate::search::alphabeta::request::{SearchRequest, SearchSettings};
use crate::search::alphabeta::score::WinScores;
use crate::search::alphabeta::switches::Wins;
use crate::search::alphabeta::table::TranspositionTable;

/// On smaller boards it is quicker to look up the few gains that a search asks for.
const KEPT_FROM_CELLS: usize = 30;

/// A position, from the view of the side to move.
#[derive(Clone, Copy)]
pub struct FormulaNode<B> {
    pub mine: B,
    pub theirs: B,
    /// Cells that complete a line, whether or not they are empty.
    pub my_threats: B,
    pub their_threats: B,
    /// The part of the evaluation that is kept up move by move.
    pub value: Score,
}

/// What a search keeps from move to move: facts about the board, and scratch memory.
pub struct FormulaWorkspace<B, const K: usize> {
    pub counter: Counter<B, K>,
    pub patterns: Patterns,
    /// By bit index, the windows through each cell.
    pub worth: [u8; MAX_BITS],
    /// By bit index, the cells that count as the same move in a sibling position.
    pub alike: [B; MAX_BITS],
    /// The moves that were best last time with two plies left, and with one.
    pub killers: [B; 2],
    near: usize,
    wins: Wins,
    pub table: TranspositionTable<B>,
    /// Whether to use [`Mixed`] sums. They order moves in another way, and so would change how
    /// deep a budget of nodes reaches.
    mixes: bool,
    memo: Memo,
    /// On a large free board, for the tuned search.
    pub kept: Option<KeptGains>,
}

impl<B: Bits, const K: usize> FormulaWorkspace<B, K> {
    pub fn new(layout: Layout<B, K>, settings: &SearchSettings) -> Self {
        let (rules, mut alike) = (layout.rules, [B::EMPTY; MAX_BITS]);
        for index in layout.cells.indices() {
            let bottom = B::bit(index - index % layout.stride);
            alike[index as usize] =
                if rules.gravity() { layout.up_from(bottom) } else { B::bit(index) };
        }
        let SearchSettings { switches, pays_for_nodes, near, .. } = *settings;
        let is_tuned = switches.is_tuned() && !pays_for_nodes;
        let is_open = !rules.gravity() && near == 0 && rules.cells() >= KEPT_FROM_CELLS;
        Self {
            mixes: is_tuned || switches.is_textbook(),
            memo: Memo::new(),
            kept: (is_tuned && is_open).then(|| KeptGains::new(rules)),
            counter: Counter::new(layout),
            patterns: Patterns::new(rules),
            worth: windows_by_index(rules),
            alike,
            killers: [B::EMPTY; 2],
            near,
            wins: switches.wins,
            table: TranspositionTable::new(settings.table_bytes),
        }
    }
}

/// How leaves are scored, from the view of the side that moved last.
#[derive(Clone, Copy)]
pub enum Leaves<'a> {
    /// `FormulaNode::value` is all there is.
    Tabled,
    /// Plus threats, with these weights for the last mover's and for the other side's.
    Threats([[Score; 3]; 2]),
    Mixed(&'a Mixed),
    /// The formula is run from scratch.
    Counted,
    /// The search reaches the full board, so each is a draw.
    Drawn,
}

/// The side that moves at odd depths, or the one that moves at even depths.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    /// 0 for me, 1 for opp.
    pub owner: usize,
    pub steps: &'a Steps,
    pub least_gain: Score,
}

/// One search to one depth.
pub struct FormulaTree<'a, B, const K: usize> {
    pub layout: Layout<B, K>,
    pub space: &'a mut FormulaWorkspace<B, K>,
    reading_order: &'a ReadingOrder,
    /// By `depth % 2`.
    pub movers: [Mover<'a>; 2],
    pub tally: SearchCounters<'a>,
    pub me: Side,
    pub plans: &'a Plans,
    /// The one for the leaves.
    pub plan: &'a LeafPlan,
    pub leaves: Leaves<'a>,
    /// The table of the workspace's kept gains, if this search keeps them.
    pub kept_table: Option<&'a PatternGains>,
    /// Only cells this near a stone are searched; 0 for all.
    near: usize,
    /// Below this count of nodes, the last two plies can take their tightest loop.
    pub plain_until: u64,
    pub wins: WinScores,
}

impl<'a, B: Bits, const K: usize> FormulaTree<'a, B, K> {
    /// The tree and its root. The depth is from 1 to the number of empty cells.
    #[inline(never)]
    pub fn new(
        space: &'a mut FormulaWorkspace<B, K>,
        reading_order: &'a ReadingOrder,
        plans: &'a Plans,
        game: &Game,
        request: &SearchRequest<'a>,
        stop: &'a Stop,
    ) -> (Self, FormulaNode<B>) {
        let (layout, near, &SearchRequest { me, depth, .. }) =
            (space.counter.layout, space.near, request);
        let tally = request.tally(game, stop);
        let last_mover = Side::after(game.moves().len() + depth - 1);
        let plan = plans.plan(me, last_mover.other());
        let is_drawn = depth == game.empty_cells();
        let mixed = plan.mixed.as_ref().filter(|_| space.mixes && !is_drawn);
        let gains = mixed.map_or(&plan.gains, |mixed| &mixed.gains);
        let leaves = match plan.remainder {
            _ if is_drawn => Leaves::Drawn,
            Remainder::Nothing => Leaves::Tabled,
            Remainder::Threats(weights) if last_mover == me => Leaves::Threats(weights),
            Remainder::Threats([me, opp]) => Leaves::Threats([opp, me].map(|w| w.map(|w| -w))),
            Remainder::Everything => mixed.map_or(Leaves::Counted, Leaves::Mixed),
        };
        let mover = |side: Side| {
            let owner = usize::from(side != me);
            Mover { owner, steps: &gains.steps[owner], least_gain: gains.least[owner] }
        };
        space.patterns.clear(gains.reach);
        let mut value = plan.at_start(mixed);
        for (ply, &cell) in game.moves().iter().enumerate() {
            let (mover, cell) = (mover(Side::after(ply)), layout.index(cell));
            value = -(value + space.patterns.step(mover.steps, [], cell).gain());
            space.patterns.toggle::<K>(mover.owner, cell);
        }
        let [mine, theirs] = game.stones_from_mover();
        let (my_threats, their_threats) = (layout.completions(mine), layout.completions(theirs));
        let movers = [mover(last_mover.other()), mover(last_mover)];
        let kept = space.kept.as_mut().filter(|_| depth > 2 && matches!(leaves, Leaves::Tabled));
        let kept_table = kept.and_then(|kept| {
            let table = gains.narrow()?;
            kept.start(depth, &space.patterns, [&gains.steps[0], &gains.steps[1]], game);
            Some(table)
        });
        let two_plies = (game.legal_moves().len() as u64 + 1).pow(2);
        let is_plain = matches!(leaves, Leaves::Tabled) && near == 0 && tally.recorder.is_none();
        let plain_until = if is_plain { tally.budget.limit.saturating_sub(two_plies) } else { 0 };
        let tree = Self {
            layout,
            space,
            reading_order,
            movers,
            tally,
            me,
            plans,
            plan,
            leaves,
            kept_table,
            near,
            plain_until,
            wins: WinScores::new(depth),
        };
        (tree, FormulaNode { mine, theirs, my_threats, their_threats, value })
    }

    /// The turns and flips that leave the value of every leaf as it is.
    pub fn symmetry(&self) -> Symmetry {
        if matches!(self.leaves, Leaves::Drawn) { Symmetry::Full } else { self.plan.symmetry }
    }

    /// Counts the evals of so many leaves that are no wins. A full board needs none.
    #[inline(always)]
    pub fn count_leaves(&mut self, leaves: u64) {
        self.tally.work.evals += if matches!(self.leaves, Leaves::Drawn) { 0 } else { leaves };
    }

    #[inline(always)]
    pub fn playable(&self, occupied: B) -> B {
        self.layout.playable_near(occupied, self.near)
    }

    #[inline(always)]
    pub fn step(&self, depth: usize, cell: u32) -> PatternStep {
        self.space.patterns.step(self.movers[depth % 2].steps, [], cell)
    }

    /// Writes the move made at `depth` into the patterns, or takes it back.
    #[inline(always)]
    pub fn toggle(&mut self, depth: usize, cell: u32) {
        self.space.patterns.toggle::<K>(self.movers[depth % 2].owner, cell);
    }

    /// The position after `cell`. It does not touch the patterns.
    #[inline(always)]
    pub fn child(&self, node: &FormulaNode<B>, cell: u32, step: PatternStep) -> FormulaNode<B> {
        let stones = node.mine | B::bit(cell);
        FormulaNode {
            mine: node.theirs,
            theirs: stones,
            my_threats: node.their_threats,
            their_threats: match step.may_threaten() {
                true => self.layout.completions(stones),
                false => node.my_threats,
            },
            value: -(node.value + step.gain()),
        }
    }

    /// The value, to its maker, of a last move that does not win.
    #[inline(always)]
    pub fn leaf_after(
        &self,
        cpu: Cpu,
        node: &FormulaNode<B>,
        cell: u32,
        step: PatternStep,
    ) -> Score {
        match &self.leaves {
            Leaves::Tabled => node.value + step.gain(),
            // The default evaluation weighs threats only with lines of four. Others take a call.
            Leaves::Threats(weights) => {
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
            Leaves::Mixed(mixed) => self.mixed_value(cpu, mixed, node, 1, cell, step),
            Leaves::Counted => self.counted_leaf(cpu, node.mine | B::bit(cell), node.theirs),
            Leaves::Drawn => 0,
        }
    }

    /// The value, to its maker, of the position after a move made at `depth`.
    #[inline(always)]
    pub fn mixed_value(
        &self,
        cpu: Cpu,
        mixed: &Mixed,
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
            sum += rest.score(cpu, &self.space.counter, stones, self.me == Side::X);
        }
        sign * mixed.parts.as_ref().map_or(sum, |parts| self.space.memo.score(parts, sum))
    }

    /// The value of a leaf to the last mover, from the stones alone.
    #[inline(always)]
    fn counted_leaf(&self, cpu: Cpu, mover: B, other: B) -> Score {
        match self.movers[1].owner {
            0 => self.plan.score(cpu, &self.space.counter, [mover, other]),
            _ => -self.plan.score(cpu, &self.space.counter, [other, mover]),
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
        let odd = self.space.counter.odd_rows;
        let kinds = [odd & !occupied, !odd & !occupied, self.layout.playable(occupied)];
        let mut sum = 0;
        for side in 0..2 {
            for kind in 0..3 {
                sum += weights[side][kind] * Score::from((threats[side] & kinds[kind]).count());
            }
        }
        sum
    }
}

impl<'a, B: Bits, const K: usize> GameTree<'a> for FormulaTree<'a, B, K> {
    type Set = B;
    type Node = FormulaNode<B>;
    type Moves = InReadingOrder<'a, B>;

    #[inline(always)]
    fn tally(&mut self) -> &mut SearchCounters<'a> {
        &mut self.tally
    }

    #[inline(always)]
    fn table(&mut self) -> &mut TranspositionTable<B> {
        &mut self.space.table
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
        self.wins.at(if self.space.wins == Wins::Any { 0 } else { depth })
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
