//! The solver's kernel for free placement.
//!
//! A test of the score asks whether one side, the attacker, can win by a certain ply. Only the
//! windows that can be filled by then matter. A cell in none of them is dead: playing it is a
//! pass, and in these games an extra stone never hurts, so it is not tried.
//!
//! A [`BreakerSearch`] can often prove far sooner that the attacker fails. Where it cannot, its
//! nodes are wasted, so it gets only a share of them.

use super::breaker::{BreakerSearch, BreakerTable, POTENTIAL_BITS};
use super::pairing::{Cells, MAX_CELLS};
use super::prover::{BusyPositions, Prover, TestHints};
use super::solution::win_with;
use super::symmetry::SymmetricKeys;
use super::table::{LockedTable, ScoreBounds};
use crate::base::cpu::{Cpu, MapInline};
use crate::base::sort::SharedSort;
use crate::board::{Bits, Board, Game, Geometry, MAX_BITS, RuleWord, Rules};
use crate::search::budget::Budget;

/// With at least this many plies to go, a node's moves are shared among threads.
const SHARED_FROM: i32 = 9;
/// With at least this many plies to go, a [`BreakerSearch`] is tried before a node's moves.
const BREAKER_FROM: i32 = 12;
/// The nodes of a [`BreakerSearch`]'s first turn at the root. The real search gets twice as many.
const FIRST_TURN: u64 = 256;
/// Below the root, each node earns one credit, and a node of a [`BreakerSearch`] costs this many if
/// the search fails. If it succeeds, the node earns as many.
const BREAKER_COST: u64 = 16;
/// With less credit, a [`BreakerSearch`] would seldom finish.
const LEAST_CREDIT: u64 = 200;

pub struct FreeProver<B> {
    cells: i32,
    windows: Vec<B>,
    keys: SymmetricKeys,
    table: LockedTable<B>,
}

impl<B: Bits> FreeProver<B> {
    /// `None` under gravity, and under any rule by which a stone may hurt its owner.
    pub fn boxed(rules: Rules, table_bytes: u64) -> Option<Box<dyn Prover>> {
        if rules.gravity() || !rules.has_only(&[RuleWord::Wrap, RuleWord::Torus, RuleWord::Blocked])
        {
            return None;
        }
        Some(Box::new(Self {
            cells: rules.playable_cells() as i32,
            windows: windows_by_line(rules).iter().map(B::narrow).collect(),
            keys: SymmetricKeys::new(rules),
            table: LockedTable::new(rules.playable_cells(), table_bytes),
        }))
    }
}

/// The windows, with those of one line adjacent unless the line crosses a joined edge.
fn windows_by_line(rules: Rules) -> Vec<Board> {
    let mut windows: Vec<_> = Geometry::of(rules).windows.iter().map(|it| it.cells).collect();
    windows.shared_sort_by_key(|cells| {
        let step = cells.without_lowest().lowest() - cells.lowest();
        (step, cells.lowest() % step)
    });
    windows
}

impl<B: Bits> Prover for FreeProver<B> {
    fn test(
        &self,
        game: &Game,
        alpha: i32,
        TestHints { busy, .. }: TestHints,
        budget: &mut Budget,
    ) -> i32 {
        let stones: [B; 2] = game.stones_from_mover();
        let mut run = FreeTest {
            prover: self,
            budget,
            busy,
            gaps: Vec::new(),
            moves: Vec::new(),
            urgency: [0; _],
            credit: 0,
        };
        let mut ends = [0; 3];
        for side in 0..2 {
            let open = self.windows.iter().filter(|&&window| !(window & stones[1 - side]).any());
            run.gaps.extend(open.map(|&window| window & !stones[side]));
            ends[side + 1] = run.gaps.len();
        }
        let node = FreeNode {
            stones,
            count: game.moves().len() as i32,
            gaps: [(0, ends[1]), (ends[1], ends[2])],
        };
        let settled = run.take_turns(&node, alpha);
        alpha + i32::from(settled.unwrap_or_else(|| run.beats(Cpu::detect(), &node, alpha)))
    }
}

struct FreeNode<B> {
    /// The stones of the side to move, then of the other.
    stones: [B; 2],
    count: i32,
    /// By side, the range of `FreeTest::gaps` that holds its live windows as of the previous move.
    gaps: [(usize, usize); 2],
}

struct FreeTest<'a, 'b, B> {
    prover: &'a FreeProver<B>,
    budget: &'a mut Budget<'b>,
    busy: Option<&'a BusyPositions>,
    /// A stack of the empty cells of each still winnable window, for each node on the path.
    gaps: Vec<B>,
    /// The moves of every node on the path, as `urgency << 9 | cell`, in rising order.
    moves: Vec<u64>,
    urgency: [u64; MAX_BITS],
    /// See [`BREAKER_COST`].
    credit: u64,
}

/// One side's windows that can still be filled in time.
struct LiveWindows<B> {
    gaps: (usize, usize),
    cells: B,
    /// Cells that complete a window.
    threats: B,
    /// The Erdős-Selfridge potential: the sum of 2^-(empty cells), in units of `2^-POTENTIAL_BITS`.
    potential: u64,
}

impl<B: Bits> FreeTest<'_, '_, B> {
    /// Runs [`beats`](Self::beats) and a [`BreakerSearch`] at the `root` in turns of doubling
    /// length, since either may be far the quicker. The table carries their work from turn to turn.
    /// Returns the answer of `beats`, or `None` if only `beats` can still give one.
    fn take_turns(&mut self, root: &FreeNode<B>, alpha: i32) -> Option<bool> {
        let (limit, mut turn) = (self.budget.limit, FIRST_TURN);
        loop {
            self.budget.limit = limit.min(self.budget.nodes + 2 * turn);
            self.budget.force_poll();
            let beats = self.beats(Cpu::detect(), root, alpha);
            self.budget.limit = limit;
            // Only the turn is over, unless a new poll finds that the whole budget is spent.
            if !std::mem::take(&mut self.budget.ran_out) || self.budget.poll() {
                return Some(beats);
            }
            if let Some(holds) = self.breaker_holds(root, alpha, turn) {
                return holds.then_some(alpha < 0);
            }
            turn *= 2;
        }
    }

    /// The plies within which the attacker must win to decide the test against `alpha`.
    #[inline(always)]
    fn plies_left(&self, node: &FreeNode<B>, alpha: i32) -> i32 {
        self.prover.cells - 2 * alpha.max(-alpha - 1) - node.count
    }

    /// The null-window test: whether the score of `node` is above `alpha`.
    #[inline(always)]
    fn beats(&mut self, cpu: Cpu, node: &FreeNode<B>, alpha: i32) -> bool {
        let (gaps, moves) = (self.gaps.len(), self.moves.len());
        let answer = cpu.run(
            &mut *self,
            #[inline(always)]
            move |cpu, run| run.decide(cpu, node, alpha),
        );
        self.gaps.truncate(gaps);
        self.moves.truncate(moves);
        answer
    }

    #[inline(always)]
    fn decide(&mut self, cpu: Cpu, node: &FreeNode<B>, alpha: i32) -> bool {
        self.budget.nodes += 1;
        self.credit += 1;
        let cells = self.prover.cells;
        let attacks = alpha >= 0;
        let plies_left = self.plies_left(node, alpha);
        debug_assert!(
            plies_left <= 0 || win_with(node.count + plies_left, cells) > alpha.max(-alpha - 1)
        );
        let mine = self.live_windows(node, 0, (plies_left + 1) / 2);
        let theirs = self.live_windows(node, 1, plies_left / 2);
        if mine.threats.any() {
            return true;
        }
        if theirs.threats.without_lowest().any() {
            return false;
        }
        // Erdős-Selfridge: a defender who moves first blocks all windows of total potential < 1.
        if if attacks { 2 * mine.potential } else { theirs.potential } < 1 << POTENTIAL_BITS {
            return !attacks;
        }
        let child = |cell| FreeNode {
            stones: [node.stones[1], node.stones[0] | B::bit(cell)],
            count: node.count + 1,
            gaps: [theirs.gaps, mine.gaps],
        };
        let (key, mut known) = (self.prover.keys.key(node.stones, node.count), None);
        let first_move = self.moves.len();
        if theirs.threats.any() {
            self.moves.push(theirs.threats.lowest().into());
        } else {
            if let Some(bound) = known.insert(self.prover.table.probe(key)).settles(alpha) {
                return bound > alpha;
            }
            self.push_moves(&mine, &theirs);
        }

        let nodes_before = self.budget.nodes;
        let mut wins = false;
        let mut asks_breaker = plies_left >= BREAKER_FROM && known.is_some();
        // The node's answer, if the move or a `BreakerSearch` before it gives one.
        let mut try_move = |run: &mut Self, cell| {
            if asks_breaker && run.credit >= LEAST_CREDIT {
                match run.breaker_holds_on_credit(node, alpha) {
                    Some(true) => return Some(!attacks),
                    holds => asks_breaker = holds.is_none(),
                }
            }
            (!run.beats(cpu, &child(cell), -alpha - 1)).then_some(true)
        };
        if let Some(busy) = self.busy.filter(|_| plies_left >= SHARED_FROM) {
            let cells: Vec<u32> =
                self.moves[first_move..].iter().rev().map(|&key| key as u32 % 512).collect();
            busy.try_moves(cells.into_iter().map(|cell| (cell, child(cell).stones)), |cell| {
                let settled = self.prover.table.probe(key).settles(alpha);
                let settled = settled.map(|bound| bound > alpha).or_else(|| try_move(self, cell));
                wins = settled == Some(true);
                settled.is_some() || self.budget.is_spent()
            });
        } else {
            let mut is_settled = false;
            for at in (first_move..self.moves.len()).rev() {
                if self.budget.is_spent() || is_settled {
                    break;
                }
                let settled = try_move(self, self.moves[at] as u32 % 512);
                (wins, is_settled) = (settled == Some(true), settled.is_some());
            }
        }
        if let Some(known) = known.filter(|_| !self.budget.ran_out) {
            let found = alpha + i32::from(wins);
            self.prover
                .table
                .store(key, known.with_result(alpha, found, self.budget.nodes - nodes_before));
        }
        wins
    }

    #[inline(never)]
    fn breaker_holds_on_credit(&mut self, node: &FreeNode<B>, alpha: i32) -> Option<bool> {
        let nodes_before = self.budget.nodes;
        let holds = self.breaker_holds(node, alpha, self.credit / BREAKER_COST);
        let price = (self.budget.nodes - nodes_before + 1) * BREAKER_COST;
        self.credit = match holds {
            Some(true) => self.credit + price,
            _ => self.credit.saturating_sub(price),
        };
        holds
    }

    /// [`BreakerSearch::holds`] against the attacker at `node`, within about this many `nodes`.
    #[inline(never)]
    fn breaker_holds(&mut self, node: &FreeNode<B>, alpha: i32, nodes: u64) -> Option<bool> {
        let maker = usize::from(alpha < 0);
        let moves = (self.plies_left(node, alpha) + 1 - maker as i32) / 2;
        let live = self.live_windows(node, maker, moves);
        if live.cells.count() as usize > MAX_CELLS {
            self.gaps.truncate(live.gaps.0);
            return Some(false);
        }
        let (stones, count) = (node.stones[maker], node.count);
        let mut table = RenumberedTable { prover: self.prover, stones, count, cells: [0; _] };
        let mut renumbered: [Cells; MAX_BITS] = [0; _];
        for (number, cell) in live.cells.indices().enumerate() {
            (table.cells[number], renumbered[cell as usize]) = (cell, 1 << number);
        }
        let mut gaps = Vec::with_capacity(live.gaps.1 - live.gaps.0);
        for gap in &self.gaps[live.gaps.0..] {
            gaps.push(gap.indices().fold(0, |set, cell| set | renumbered[cell as usize]));
        }
        self.gaps.truncate(live.gaps.0);
        BreakerSearch::new(&table, self.budget, nodes).holds(&gaps, moves, maker == 0)
    }

    #[inline(always)]
    fn live_windows(&mut self, node: &FreeNode<B>, side: usize, moves_left: i32) -> LiveWindows<B> {
        let start = self.gaps.len();
        let (mut cells, mut threats, mut potential) = (B::EMPTY, B::EMPTY, 0);
        for at in node.gaps[side].0..node.gaps[side].1 {
            let gap = self.gaps[at] & !node.stones[side];
            let missing = gap.count();
            if !(gap & node.stones[1 - side]).any() && missing as i32 <= moves_left {
                self.gaps.push(gap);
                cells = cells | gap;
                threats = threats | if missing == 1 { gap } else { B::EMPTY };
                potential += 1 << (POTENTIAL_BITS - missing);
            }
        }
        LiveWindows { gaps: (start, self.gaps.len()), cells, threats, potential }
    }

    /// Pushes the live cells as moves, sorted by the potential of the windows through them.
    #[inline(always)]
    fn push_moves(&mut self, mine: &LiveWindows<B>, theirs: &LiveWindows<B>) {
        for &gap in &self.gaps[mine.gaps.0..theirs.gaps.1] {
            let weight = 1 << (POTENTIAL_BITS - gap.count());
            gap.indices().for_each(|cell| self.urgency[cell as usize % MAX_BITS] += weight);
        }
        let start = self.moves.len();
        for cell in (mine.cells | theirs.cells).indices() {
            self.moves.push(
                std::mem::take(&mut self.urgency[cell as usize % MAX_BITS]) << 9 | u64::from(cell),
            );
        }
        self.moves[start..].sort_unstable();
    }
}

/// The prover's table, as one [`BreakerSearch`] sees it.
struct RenumberedTable<'a, B> {
    prover: &'a FreeProver<B>,
    /// Maker's stones where the search starts, and the count of both sides' stones.
    stones: B,
    count: i32,
    /// The bit index of each of the search's [`Cells`].
    cells: [u32; MAX_CELLS],
}

impl<B: Bits> RenumberedTable<'_, B> {
    /// The empty cells of the live windows, and all their cells. These two sets overlap, so they
    /// are never a key of the real game. Stones that no longer matter are in neither.
    #[inline(never)]
    fn key(&self, key: [Cells; 2]) -> [B; 2] {
        let [empty, played] = key.map_inline(|set| {
            set.indices().fold(B::EMPTY, |all, at| all | B::bit(self.cells[at as usize]))
        });
        let (closed, mut live) = (!(empty | played | self.stones), empty);
        for &window in &self.prover.windows {
            live = live | if (window & closed).any() { B::EMPTY } else { window };
        }
        self.prover.keys.key([empty, live], self.count + 2 * key[1].count() as i32)
    }
}

impl<B: Bits> BreakerTable for RenumberedTable<'_, B> {
    fn probe(&self, key: [Cells; 2]) -> ScoreBounds {
        self.prover.table.probe(self.key(key))
    }

    fn store(&self, key: [Cells; 2], known: ScoreBounds) {
        self.prover.table.store(self.key(key), known);
    }
}
