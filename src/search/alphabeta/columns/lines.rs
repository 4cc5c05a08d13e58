//! Alpha-beta below the root with [`LineTables`], for sums with patterns or `forks`.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::ColumnContext;
use super::position::{RootMoves, SubtreeSearch};
use crate::base::cpu::Cpu;
use crate::board::{Bits, Game, Layout, Move, PlainRules, Side};
use crate::eval::{
    FeatureCounter, LeafPlan, LineStates, LineStep, LineTables, Score, forks_of_four,
};
use crate::search::alphabeta::formula::FormulaNode;
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, INFINITY, Window};
use crate::search::alphabeta::table::{NO_SLOT, TranspositionTable};

#[derive(Clone, Copy)]
struct LineNode {
    states: LineStates,
    board: FormulaNode<u64>,
    /// [`LineStep::pairs`] of the last move.
    pairs: i64,
    /// Who is to move: 0 for the searching side, and 1 for its opponent.
    owner: usize,
}

pub struct LineSearch {
    cpu: Cpu,
    root: Option<LineNode>,
    tables: Arc<LineTables>,
    /// Whether a leaf's value is that of the tables alone.
    is_tabled: bool,
    counter: FeatureCounter<u64, 4>,
    table: TranspositionTable<u64>,
    /// By bit index, the cells of the same column, and how central that column is.
    columns: [u64; 64],
    centrality: [u8; 64],
    /// The column that last caused a cutoff with one ply left, and with two.
    killers: [u64; 2],
}

impl SubtreeSearch for LineSearch {
    fn forget(&mut self) {
        self.table.clear();
    }

    fn set_up(&mut self, plan: Option<&LeafPlan>, me: Side, game: &Game) -> RootMoves {
        // With no plan the tables only order the moves, so any will do.
        if let Some(tables) = plan.and_then(|plan| plan.lines(game.rules())) {
            self.tables = tables.clone();
        }
        let (tables, layout) = (&self.tables, &self.counter.layout);
        self.is_tabled =
            plan.is_some() && (tables.threat_weights, tables.fork_weights) == Default::default();
        let value = if me == Side::X { tables.empty_value } else { -tables.empty_value };
        let board = FormulaNode { mine: 0, theirs: 0, my_threats: 0, their_threats: 0, value };
        let mut node =
            LineNode { states: tables.empty, board, pairs: 0, owner: usize::from(me != Side::X) };
        for &cell in game.moves() {
            node =
                self.child(&node, layout.index(cell), self.step(&node, layout.index(cell)), true);
        }
        let playable = self.playable(&node.board);
        let safe = layout.safe_moves(playable, node.board.their_threats & !node.board.mine);
        let mut moves = RootMoves::NONE;
        let mut ranked = RankedMoves::NONE;
        self.rank(&node, playable, 0, &mut ranked);
        for place in 0..playable.count() as usize {
            let index = ranked.take_best().0;
            let cell = Move::of_index(index, layout.rules);
            moves.open |= 1 << cell.column();
            moves.wins |= u32::from(node.board.my_threats.has(index)) << cell.column();
            moves.safe |= u32::from(safe.has(index)) << cell.column();
            moves.ordered[place] = cell;
        }
        (self.root, self.killers) = (Some(node), [0; _]);
        moves
    }

    fn value_of_move(
        &mut self,
        context: &mut ColumnContext,
        column: usize,
        depth: usize,
        window: Window,
    ) -> Score {
        let (root, bottom) = (
            self.root.as_ref().expect("the root is set up"),
            column * self.counter.layout.stride as usize,
        );
        let cell = (self.playable(&root.board) & self.columns[bottom]).lowest();
        let child = self.child(root, cell, self.step(root, cell), true);
        -self.visit(self.cpu, context, &child, depth - 1, window.negated())
    }
}

/// The moves of a node, each with its step. A rank ends with the move's place here and its cell.
struct RankedMoves {
    ranks: [i64; 8],
    steps: [LineStep; 8],
}

impl RankedMoves {
    const NONE: Self = Self { ranks: [i64::MIN; _], steps: [LineStep::ZERO; _] };

    #[inline(always)]
    fn take_best(&mut self) -> (u32, LineStep) {
        let [a, b, c, d, e, f, g, _] = self.ranks;
        let max = |one: i64, other: i64| select_unpredictable(one > other, one, other);
        let best = max(max(max(a, b), max(c, d)), max(max(e, f), g));
        let at = (best >> 6 & 7) as usize;
        self.ranks[at] = i64::MIN;
        ((best & 63) as u32, self.steps[at])
    }
}

/// One of `moves`, and if possible one of `preferred`.
#[inline(always)]
fn first_of(moves: u64, preferred: u64) -> u32 {
    if moves & preferred != 0 { moves & preferred } else { moves }.lowest()
}

impl LineSearch {
    pub fn new(rules: PlainRules, tables: Arc<LineTables>, table_bytes: u64, cpu: Cpu) -> Self {
        let (layout, mut columns, mut centrality) = (Layout::new(rules), [0; _], [0; _]);
        for cell in Move::all(*rules) {
            let (at, column) = (layout.index(cell) as usize, cell.column());
            columns[at] = layout.up_from(1 << (column as u32 * layout.stride));
            centrality[at] = (rules.columns() - (2 * column + 1).abs_diff(rules.columns())) as u8;
        }
        let (counter, table) = (FeatureCounter::new(layout), TranspositionTable::new(table_bytes));
        Self {
            cpu,
            root: None,
            tables,
            is_tabled: false,
            counter,
            table,
            columns,
            centrality,
            killers: [0; _],
        }
    }

    #[inline(always)]
    fn playable(&self, board: &FormulaNode<u64>) -> u64 {
        self.counter.layout.playable(board.mine | board.theirs)
    }

    #[inline(always)]
    fn step(&self, node: &LineNode, cell: u32) -> LineStep {
        self.tables.step(&node.states, node.pairs, node.owner, cell)
    }

    #[inline(always)]
    fn child(&self, node: &LineNode, cell: u32, step: LineStep, tracks_threats: bool) -> LineNode {
        let may_threaten = tracks_threats && step.threats() > 0;
        LineNode {
            states: self.tables.after(&node.states, node.owner, cell),
            board: node.board.after(&self.counter.layout, cell, step.gain(), may_threaten),
            pairs: step.pairs,
            owner: 1 - node.owner,
        }
    }

    /// After `first`, ranks moves by threats, since a forced reply makes a small tree, then by gain.
    /// It fills in `ranked`, since a copy of ranks that were just written would stall.
    #[inline(always)]
    fn rank(&self, node: &LineNode, moves: u64, first: u64, ranked: &mut RankedMoves) {
        for (at, cell) in moves.indices().enumerate() {
            let (step, centrality) = (self.step(node, cell), self.centrality[cell as usize % 64]);
            let urgency = step.threats().min(3) | i64::from(first.has(cell)) << 2;
            let rank = (urgency << 46) + step.gain();
            ranked.ranks[at % 8] =
                rank << 12 | i64::from(centrality) << 9 | (at as i64) << 6 | i64::from(cell);
            ranked.steps[at % 8] = step;
        }
    }

    /// Value of `node` for the side to move, who has no win in one; `depth` is 2 or more.
    #[inline(always)]
    fn visit(
        &mut self,
        cpu: Cpu,
        context: &mut ColumnContext,
        node: &LineNode,
        depth: usize,
        window: Window,
    ) -> Score {
        let (board, playable) = (&node.board, self.playable(&node.board));
        let moves = self.counter.layout.safe_moves(playable, board.their_threats & !board.mine);
        if let Some(value) = context.wins.settle(moves != 0, depth, window) {
            context.counters.count_cutoff_if(true);
            return value;
        }
        let key = [board.mine, board.theirs];
        let slot = match depth > context.max_table_depth {
            true => NO_SLOT,
            false => self.table.slot_below(key, context.max_slots.saturating_mul(2)),
        };
        let mut first = self.killers.get(depth - 1).copied().unwrap_or(0);
        if let Some(known) = self.table.probe(slot, key, depth) {
            if let Some(value) = known.cutoff(window) {
                context.counters.count_table_hit();
                return value;
            }
            first = 1 << known.best;
        }
        let state = (&mut *self, &mut *context);
        let (best, untried) = match (depth, state.0.is_tabled) {
            (2, true) => cpu.run(
                state,
                #[inline(always)]
                move |_, (search, context)| {
                    search.two_plies::<true>(context, node, [moves, first], window)
                },
            ),
            (2, false) => cpu.run(
                state,
                #[inline(always)]
                move |_, (search, context)| {
                    search.two_plies::<false>(context, node, [moves, first], window)
                },
            ),
            _ => cpu.run(
                state,
                #[inline(always)]
                move |cpu, (search, context)| {
                    search.try_moves(cpu, context, node, [moves, first], depth, window)
                },
            ),
        };
        context.counters.count_cutoff_if(untried != 0 || moves != playable);
        if let Some(killer) = self.killers.get_mut(depth - 1).filter(|_| best.value >= window.beta)
        {
            *killer = self.columns[best.cell as usize % 64];
        }
        self.table.store(slot, key, depth, window, best);
        best.value
    }

    /// The best of `moves`, and those left untried. One in `first` is tried first.
    #[inline(always)]
    fn try_moves(
        &mut self,
        cpu: Cpu,
        context: &mut ColumnContext,
        node: &LineNode,
        [moves, first]: [u64; 2],
        depth: usize,
        window: Window,
    ) -> (Best, u64) {
        let window = window.below(context.wins.soonest(depth));
        let (mut ranked, mut best, mut untried) = (RankedMoves::NONE, Best::NONE, moves);
        self.rank(node, moves, first, &mut ranked);
        context.counters.work.evals += u64::from(moves.count());
        while untried != 0 && best.value < window.beta && !context.counters.budget.is_spent() {
            let ((cell, step), window) = (ranked.take_best(), window.above(best.value));
            untried ^= 1 << cell;
            context.counters.budget.nodes += 1;
            let child = self.child(node, cell, step, true);
            let value = -self.visit(cpu, context, &child, depth - 1, window.negated());
            context.counters.record(Visit { cell, depth, window, value });
            best = if value > best.value { Best { value, cell } } else { best };
        }
        (best, untried)
    }

    /// [`try_moves`](Self::try_moves) with two plies left, where ranking would cost too much.
    #[inline(always)]
    fn two_plies<const IS_TABLED: bool>(
        &mut self,
        context: &mut ColumnContext,
        node: &LineNode,
        [mut untried, first]: [u64; 2],
        window: Window,
    ) -> (Best, u64) {
        let (mut best, mut cell) = (Best::NONE, first_of(untried, first));
        loop {
            untried ^= 1 << cell;
            context.counters.budget.nodes += 1;
            let (child, window) = (
                self.child(node, cell, self.step(node, cell), !IS_TABLED),
                window.above(best.value),
            );
            let value = -self.last_ply::<IS_TABLED>(context, &child, window.negated());
            context.counters.record(Visit { cell, depth: 2, window, value });
            best = if value > best.value { Best { value, cell } } else { best };
            if value >= window.beta || untried == 0 {
                return (best, untried);
            }
            cell = untried.lowest();
        }
    }

    /// Value of `node` with one ply left, where no move wins; a lower bound if it reaches beta.
    #[inline(always)]
    fn last_ply<const IS_TABLED: bool>(
        &mut self,
        context: &mut ColumnContext,
        node: &LineNode,
        window: Window,
    ) -> Score {
        let moves = self.playable(&node.board);
        let (mut best, mut cell) = (-INFINITY, first_of(moves, self.killers[0]));
        let mut untried = moves ^ 1 << cell;
        loop {
            let step = self.step(node, cell);
            let mut value = node.board.value + step.gain();
            if !IS_TABLED {
                let leaf = node.board.after(&self.counter.layout, cell, 0, step.threats() > 0);
                value += self.threat_value(
                    node.owner,
                    [leaf.theirs, leaf.mine],
                    leaf.their_threats,
                    step,
                ) - self.threat_value(
                    1 - node.owner,
                    [leaf.mine, leaf.theirs],
                    leaf.my_threats,
                    step,
                );
                value *= Score::from(!context.is_drawn);
            }
            context.counters.record(Visit { cell, depth: 1, window: window.above(best), value });
            best = best.max(value);
            if value >= window.beta {
                self.killers[0] = self.columns[cell as usize % 64];
            }
            if value >= window.beta || untried == 0 {
                break;
            }
            (cell, untried) = (untried.lowest(), untried.without_lowest());
        }
        let leaves = u64::from((moves ^ untried).count());
        context.counters.budget.nodes += leaves;
        context.leaves += leaves;
        context.counters.count_cutoff_if(untried != 0);
        best
    }

    /// What its `threats` and its forks are worth to `owner`, after the move of `step`.
    #[inline(always)]
    fn threat_value(
        &self,
        owner: usize,
        [own, other]: [u64; 2],
        threats: u64,
        step: LineStep,
    ) -> Score {
        let (weights, per_fork) =
            (&self.tables.threat_weights[owner % 2], self.tables.fork_weights[owner % 2]);
        let (counter, occupied, mut value) = (&self.counter, own | other, 0);
        if weights[0] | weights[1] | weights[2] != 0 {
            value += counter.threat_value(weights, threats, occupied);
        }
        if per_fork != 0 {
            value += per_fork
                * forks_of_four(&counter.layout, own, threats, occupied, step.pairs_of(owner));
        }
        value
    }
}
