//! The solver's kernel for boards with gravity.
//!
//! The ideas come from three solvers. From Pascal Pons's: null windows, only moves that do not
//! lose at once, and ordering by threats. From Christophe Steininger's: forced moves collapsed,
//! a parity bound, mirrored keys, and children's entries probed. From BitBully: double threats
//! seen a ply early, and no table near the leaves.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::book::{BOOK_PLIES, Book};
use super::children::{Children, GravityNode, MoveGen};
use super::history::CutoffHistory;
use super::prover::{BusyPositions, Prover, TestHints};
use super::solution::win_with;
use super::table::{GravityTable, PackedTable, ScoreBounds};
use crate::base::cpu::Cpu;
use crate::base::error::Result;
use crate::base::system::lock;
use crate::board::{Bits, Game, Layout};
use crate::search::budget::Budget;

/// Keys are reduced by mirroring up to this many stones; later, mirror images are rare.
const MIRRORED_UP_TO: i32 = BOOK_PLIES as i32 + 2;
/// A node with at most this many plies to go skips the table: searching it again is faster.
const UNSTORED_UP_TO: i32 = 4;
/// With at least this many plies to go, probe all children first (enhanced transposition cutoff).
const CHILDREN_PROBED_FROM: i32 = 9;
/// With at least this many plies to go, a node's moves are shared among threads.
const SHARED_FROM: i32 = 16;
/// The follow-up (claimeven) strategy seldom proves a score above this, so is not tried for one.
const MAX_FOLLOW_UP_SCORE: i32 = 3;
/// A node with at most this many plies to go uses the [`CutoffHistory`]. Nearer the root it misleads.
const HISTORY_UP_TO: i32 = 18;
/// What a cutoff teaches the [`CutoffHistory`], for each ply to go.
const HISTORY_STEP: i32 = 40;

/// The size of a thread's own table, which fits in its cache. Waiting for the shared table would
/// take two fifths of the time.
const LOCAL_BYTES: u64 = 1 << 20;
/// A node with at most this many plies to go uses the thread's own table.
const LOCAL_UP_TO: i32 = 14;
/// So do all of a solver's first nodes. The system clears a large table's pages on first use, which
/// takes longer than an easy solve.
const LOCAL_NODES: u64 = 1 << 20;

/// The solver for gravity. `LANES` bounds the columns; `ROWS` is the height, or 0 if not constant.
pub struct GravityProver<B, const K: usize, const LANES: usize, const ROWS: usize> {
    generator: MoveGen<B, K, LANES, ROWS>,
    cells: i32,
    table: GravityTable<B>,
    /// The threads' own tables that no test is using; `None` if they would not pay.
    local_tables: Option<Mutex<Vec<GravityTable<B>>>>,
    /// The nodes of all finished tests.
    nodes: AtomicU64,
}

impl<B: Bits, const K: usize, const LANES: usize, const ROWS: usize>
    GravityProver<B, K, LANES, ROWS>
{
    pub fn new(layout: Layout<B, K>, table_bytes: u64) -> Result<Self> {
        let (key_bits, cells) = (layout.rules.bits() as u32, layout.rules.cells());
        let has_local = table_bytes >= 8 * LOCAL_BYTES && PackedTable::fits(key_bits, LOCAL_BYTES);
        Ok(Self {
            generator: MoveGen::new(layout),
            cells: cells as i32,
            table: GravityTable::new(key_bits, cells, table_bytes)?,
            local_tables: has_local.then(Mutex::default),
            nodes: AtomicU64::new(0),
        })
    }

    fn take_local_table(&self) -> Option<GravityTable<B>> {
        let (idle, rules) =
            (lock(self.local_tables.as_ref()?).pop(), self.generator.layout().rules);
        idle.or_else(|| GravityTable::new(rules.bits() as u32, rules.cells(), LOCAL_BYTES).ok())
    }

    #[inline(always)]
    fn key(&self, [mine, theirs]: [B; 2], stones: i32) -> B {
        let key = self.generator.layout().key(mine, mine | theirs);
        if stones > MIRRORED_UP_TO { key } else { self.generator.unmirrored(key) }
    }
}

impl<B: Bits, const K: usize, const LANES: usize, const ROWS: usize> Prover
    for GravityProver<B, K, LANES, ROWS>
{
    fn test(&self, game: &Game, alpha: i32, hints: TestHints, budget: &mut Budget) -> i32 {
        let node = self.generator.root(game);
        if !node.moves.any() {
            budget.nodes += 1;
            return -win_with(node.stones + 2, self.cells);
        }
        let book = Book::embedded(game.rules()).filter(|_| hints.use_book);
        let (local, nodes_before) = (self.take_local_table(), budget.nodes);
        // Threads that share a test can help each other only through the shared table.
        let local_nodes = if hints.busy.is_some() { 0 } else { LOCAL_NODES };
        let mut run = GravityTest {
            prover: self,
            budget,
            book,
            busy: hints.busy,
            local: local.as_ref().unwrap_or(&self.table),
            shared_from: nodes_before + local_nodes.saturating_sub(self.nodes.load(Relaxed)),
            history: &mut CutoffHistory::new(),
        };
        let bound = run.test(Cpu::detect(), &node, alpha);
        self.nodes.fetch_add(budget.nodes - nodes_before, Relaxed);
        if let (Some(idle), Some(local)) = (&self.local_tables, local) {
            lock(idle).push(local);
        }
        bound
    }
}

struct GravityTest<'a, 'b, P, B> {
    prover: &'a P,
    budget: &'a mut Budget<'b>,
    book: Option<Book<'static>>,
    busy: Option<&'a BusyPositions>,
    /// This thread's own table, or the shared one if it has none.
    local: &'a GravityTable<B>,
    /// The node count from which the shared table is used.
    shared_from: u64,
    history: &'a mut CutoffHistory,
}

impl<'a, B: Bits, const K: usize, const LANES: usize, const ROWS: usize>
    GravityTest<'a, '_, GravityProver<B, K, LANES, ROWS>, B>
{
    /// The table for a node with `horizon` plies to go.
    #[inline(always)]
    fn table(&self, horizon: i32) -> &'a GravityTable<B> {
        let is_local = horizon <= LOCAL_UP_TO || self.budget.nodes < self.shared_from;
        if is_local { self.local } else { &self.prover.table }
    }

    /// Like [`Prover::test`], for a node with at least one move that does not lose at once.
    #[inline(always)]
    fn test(&mut self, cpu: Cpu, node: &GravityNode<B>, alpha: i32) -> i32 {
        if const { K == 0 } {
            return self.test_on_any_cpu(node, alpha);
        }
        cpu.run(
            self,
            #[inline(always)]
            move |cpu, run| run.test_after_forced_moves(cpu, *node, alpha),
        )
    }

    /// Line lengths other than four are seldom solved, so they get only this portable copy.
    #[inline(never)]
    fn test_on_any_cpu(&mut self, node: &GravityNode<B>, alpha: i32) -> i32 {
        self.test_after_forced_moves(Cpu::PORTABLE, *node, alpha)
    }

    #[inline(always)]
    fn test_after_forced_moves(
        &mut self,
        cpu: Cpu,
        mut node: GravityNode<B>,
        mut alpha: i32,
    ) -> i32 {
        let (generator, cells) = (&self.prover.generator, self.prover.cells);
        let mut sign = 1;
        loop {
            self.budget.nodes += 1;
            // Mate distance bounds: neither side can win with its next move.
            let (floor, ceiling) =
                (-win_with(node.stones + 4, cells), win_with(node.stones + 3, cells));
            if floor > alpha || ceiling <= alpha {
                return sign * if floor > alpha { floor } else { ceiling };
            }
            if node.moves.without_lowest().any() {
                return sign * self.test_choice(cpu, &node, alpha);
            }
            node = generator.child(&node, node.moves);
            if !node.moves.any() {
                return sign * ceiling;
            }
            (alpha, sign) = (-alpha - 1, -sign);
            if alpha >= -MAX_FOLLOW_UP_SCORE {
                let ceiling = generator.follow_up_ceiling(&node);
                if ceiling <= alpha {
                    return sign * ceiling;
                }
            }
        }
    }

    #[inline(always)]
    fn test_choice(&mut self, cpu: Cpu, node: &GravityNode<B>, alpha: i32) -> i32 {
        let prover = self.prover;
        // Only a win within this many plies can decide the test against `alpha`.
        let horizon = prover.cells - node.stones - 2 * alpha.max(-alpha - 1);
        let key = prover.key([node.mine, node.theirs], node.stones);
        let uses_table = horizon > UNSTORED_UP_TO;
        let known = if uses_table { self.table(horizon).probe(key) } else { ScoreBounds::NONE };
        if let Some(bound) = known.settles(alpha) {
            return bound;
        }
        if let Some(score) = self.book.and_then(|book| book.score(key.fold(), node.stones)) {
            return score;
        }
        if horizon > UNSTORED_UP_TO + 1 {
            let table = self.table(horizon - 1);
            for cell in node.moves.indices() {
                table.prefetch(self.child_key(node, cell));
            }
        }
        let children = prover.generator.children(node);
        if children.any_wins {
            return win_with(node.stones + 3, prover.cells);
        }
        let ceiling = win_with(node.stones + 5, prover.cells);
        if ceiling <= alpha {
            return ceiling;
        }
        if alpha < MAX_FOLLOW_UP_SCORE {
            let floor = prover.generator.follow_up_floor(node, &children);
            if floor > alpha {
                return floor;
            }
        }
        if self.budget.is_spent() {
            return 0;
        }
        let nodes_before = self.budget.nodes;
        let bound = self.test_children(cpu, node, &children, alpha, horizon);
        if uses_table && !self.budget.ran_out {
            self.table(horizon)
                .store(key, known.with_result(alpha, bound, self.budget.nodes - nodes_before));
        }
        bound
    }

    #[inline(always)]
    fn child_key(&self, node: &GravityNode<B>, cell: u32) -> B {
        self.prover.key([node.theirs, node.mine | B::bit(cell)], node.stones + 1)
    }

    #[inline(always)]
    fn test_children(
        &mut self,
        cpu: Cpu,
        node: &GravityNode<B>,
        children: &Children<B, LANES>,
        alpha: i32,
        horizon: i32,
    ) -> i32 {
        let generator = &self.prover.generator;
        let (mut best, mut moves) = (ScoreBounds::NONE.lower, node.moves);
        let uses_history = horizon <= HISTORY_UP_TO;
        let keys = &mut [0; LANES];
        let mut order = generator.order(node, children, uses_history.then_some(self.history), keys);
        if horizon >= CHILDREN_PROBED_FROM {
            let table = self.table(horizon - 1);
            for cell in node.moves.indices() {
                let child = table.probe(self.child_key(node, cell));
                if -child.upper > alpha {
                    return -child.upper;
                }
                let is_no_good = -child.lower <= alpha;
                best = if is_no_good { best.max(-child.lower) } else { best };
                moves = moves ^ if is_no_good { B::bit(cell) } else { B::EMPTY };
            }
        }
        if let Some(busy) = self.busy.filter(|_| horizon >= SHARED_FROM) {
            // Lending a copy lets `node` stay in registers on the usual path.
            let node = &{ *node };
            let ranked = (0..node.moves.count()).map(move |_| {
                let column = order.first();
                order.advance();
                (column, moves & generator.columns[column])
            });
            let ranked = ranked.filter(|(_, stone)| stone.any());
            let ranked = ranked.map(|(column, stone)| children.node(node, column, stone));
            return self.test_in_parallel(cpu, busy, node, ranked, alpha, best);
        }
        let mut failed = B::EMPTY;
        while failed != moves {
            let column = order.first();
            let stone = moves & generator.columns[column];
            if !stone.any() {
                order.advance();
                continue;
            }
            best = best.max(-self.test(cpu, &children.node(node, column, stone), -alpha - 1));
            if best > alpha {
                let step = HISTORY_STEP * horizon;
                for cell in if uses_history { failed } else { B::EMPTY }.indices() {
                    self.history.learn(node.stones, node.last, stone.lowest(), step);
                    self.history.learn(node.stones, node.last, cell, -step);
                }
                break;
            }
            failed = failed | stone;
            order.advance();
        }
        best
    }

    /// Searches `children` with ABDADA. `best` is the bound from the moves that the table excluded.
    #[inline(never)]
    fn test_in_parallel(
        &mut self,
        cpu: Cpu,
        busy: &BusyPositions,
        node: &GravityNode<B>,
        children: impl Iterator<Item = GravityNode<B>>,
        alpha: i32,
        mut best: i32,
    ) -> i32 {
        let key = self.prover.key([node.mine, node.theirs], node.stones);
        busy.try_moves(children.map(|child| (child, [child.mine, child.theirs])), |child| {
            if let Some(bound) = self.prover.table.probe(key).settles(alpha) {
                best = bound;
                return true;
            }
            best = best.max(-self.test(cpu, &child, -alpha - 1));
            best > alpha
        });
        best
    }
}
