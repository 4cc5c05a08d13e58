//! The default search with a network. Each shortcut keeps minimax's value.
//!
//! All leaves of one search have the same side to move, so only that side's sum is kept. A move
//! reaches the network only if threats and the table leave its position unsettled.

use std::cmp::Reverse;
use std::sync::Arc;

use super::counters::SearchCounters;
use super::recorder::Visit;
use super::request::{Scope, Search, SearchCost, SearchRequest, SearchSettings};
use super::root::{RootSearch, RootTask, Symmetries};
use super::score::{Best, Value, WinScores, Window};
use super::table::TranspositionTable;
use crate::base::system::Stop;
use crate::board::{
    Bits, Board, Board19, Game, Layout, MAX_BITS, MAX_BOARD19_BITS, Move, PlainRules, Side,
};
use crate::eval::model::{Model, ModelValues, Network};
use crate::eval::{Score, Symmetry};

type NetworkCursor = <Network as ModelValues>::Cursor;

/// The ordering score of a move that has not been evaluated yet, so high that it is tried first.
const UNKNOWN_GAIN: i32 = i32::MAX - 1;

/// Builds the tuned search for `model`, which must be an n-tuple network.
pub fn new_search(
    rules: PlainRules,
    model: &Arc<Model>,
    settings: &SearchSettings,
    stop: &Stop,
) -> Box<dyn Search> {
    let new = match (rules.bits(), rules.k()) {
        (..=64, 4) => NetworkSearch::<u64, 4>::boxed,
        (..=128, 4) => NetworkSearch::<u128, 4>::boxed,
        (..=MAX_BOARD19_BITS, _) => NetworkSearch::<Board19, 0>::boxed,
        _ => NetworkSearch::<Board, 0>::boxed,
    };
    new(rules, model, settings, stop)
}

fn network_of(model: &Model) -> &Network {
    model.network().expect("the model is a network")
}

struct NetworkSearch<B, const K: usize> {
    model: Arc<Model>,
    /// The network's incremental state after `cursor_moves`, kept between searches.
    cursor: NetworkCursor,
    cursor_moves: Vec<Move>,
    settings: SearchSettings,
    layout: Layout<B, K>,
    table: TranspositionTable<B>,
    root: RootSearch,
    ranked: Vec<(i32, u32)>,
    stop: Stop,
}

impl<B: Bits, const K: usize> NetworkSearch<B, K> {
    fn boxed(
        rules: PlainRules,
        model: &Arc<Model>,
        settings: &SearchSettings,
        stop: &Stop,
    ) -> Box<dyn Search> {
        Box::new(Self {
            model: model.clone(),
            cursor: network_of(model).cursor(),
            cursor_moves: Vec::new(),
            settings: settings.clone(),
            layout: Layout::new(rules),
            table: TranspositionTable::new(settings.table_bytes),
            root: RootSearch::new(settings),
            ranked: Vec::new(),
            stop: stop.clone(),
        })
    }
}

impl<B: Bits, const K: usize> Search for NetworkSearch<B, K> {
    fn forget(&mut self) {
        self.table.clear();
        self.root.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let request = &request.within(game);
        let (depth, network) = (request.depth, network_of(&self.model));
        network.follow(&mut self.cursor, &self.cursor_moves, game);
        game.moves().clone_into(&mut self.cursor_moves);
        let at_leaves = Side::after(game.moves().len() + depth);
        let node = NetworkNode {
            stones: game.stones_from_mover(),
            mover: game.to_move(),
            sum: network.score(&self.cursor, at_leaves),
        };
        let mut walk = NetworkWalk {
            network,
            cursor: &mut self.cursor,
            layout: &self.layout,
            near: self.settings.near,
            table: &mut self.table,
            ranked: &mut self.ranked,
            counters: request.counters(game, &self.stop),
            wins: WinScores::new(depth),
            at_leaves,
            ends_in_draw: depth == game.empty_cells(),
            gains: [[UNKNOWN_GAIN; 2]; _],
        };
        let playable = walk.playable(node.stones);
        let wins = playable & self.layout.completions(node.stones[0]);
        let moves = if wins.any() && request.scope != Scope::EveryMove { wins } else { playable };
        walk.counters.count_cutoff_if(moves != playable);
        walk.rank(&node, moves, self.root.earlier_best(), depth);
        let order = std::mem::take(walk.ranked);
        let symmetries = Symmetries::of(game, &self.settings, Symmetry::Full);
        let task = RootTask { game, request, symmetries };
        self.root.score_moves_in::<B, _>(
            &mut walk,
            |walk| &mut walk.counters,
            order.iter().map(|&(_, cell)| cell),
            &task,
            Window::FULL,
            |walk, cell, window| walk.root_move(&node, wins, cell, depth, window),
        );
        self.root.report(&task, &walk.counters, &Network::to_value, found)
    }
}

struct NetworkNode<B> {
    /// The bitboards of the side to move and of its opponent, in that order.
    stones: [B; 2],
    mover: Side,
    /// The network's output for X, with the weights of the side to move at the leaves.
    sum: Score,
}

/// The state of one search with a network. `depth` is always the plies left before a move.
struct NetworkWalk<'a, B, const K: usize> {
    network: &'a Network,
    cursor: &'a mut NetworkCursor,
    layout: &'a Layout<B, K>,
    near: usize,
    table: &'a mut TranspositionTable<B>,
    /// A stack of the gains and moves of each node on the current path.
    ranked: &'a mut Vec<(i32, u32)>,
    counters: SearchCounters<'a>,
    wins: WinScores,
    at_leaves: Side,
    /// Whether the last ply fills the board.
    ends_in_draw: bool,
    /// By cell and side, that move's latest gain, reused for free move ordering near the leaves.
    gains: [[i32; 2]; MAX_BITS],
}

impl<B: Bits, const K: usize> NetworkWalk<'_, B, K> {
    #[inline(always)]
    fn playable(&self, [mine, theirs]: [B; 2]) -> B {
        self.layout.playable_near(mine | theirs, self.near)
    }

    #[inline(always)]
    fn safe_moves(&self, playable: B, [mine, theirs]: [B; 2]) -> B {
        self.layout.safe_moves(playable, self.layout.completions(theirs) & !mine)
    }

    #[inline(always)]
    fn gain(&mut self, cell: u32, side: Side) -> &mut i32 {
        &mut self.gains[cell as usize % MAX_BITS][side as usize]
    }

    /// The network's output after playing `cell`, computed without making the move.
    #[inline(always)]
    fn sum_after(&mut self, node: &NetworkNode<B>, cell: u32) -> Score {
        let change = self.network.change(self.cursor, cell, node.mover, self.at_leaves);
        self.record_gain(node, cell, change)
    }

    /// Stores a move's gain for move ordering, and returns the network's output after the move.
    #[inline(always)]
    fn record_gain(&mut self, node: &NetworkNode<B>, cell: u32, change: Score) -> Score {
        *self.gain(cell, node.mover) = (node.mover.sign() * change) as i32;
        node.sum + change
    }

    /// Appends `moves` to `ranked`, the most promising first.
    fn rank(&mut self, node: &NetworkNode<B>, moves: B, first: Option<u32>, depth: usize) {
        let start = self.ranked.len();
        for cell in moves.indices() {
            let is_stale = depth > 2 || *self.gain(cell, node.mover) == UNKNOWN_GAIN;
            if is_stale && depth > 1 && moves.without_lowest().any() {
                self.counters.work.evals += 1;
                self.sum_after(node, cell);
            }
            let gain = if Some(cell) == first { i32::MAX } else { *self.gain(cell, node.mover) };
            self.ranked.push((gain, cell));
        }
        self.ranked[start..].sort_by_key(|&(gain, _)| Reverse(gain));
    }

    fn root_move(
        &mut self,
        node: &NetworkNode<B>,
        wins: B,
        cell: u32,
        depth: usize,
        window: Window,
    ) -> Score {
        self.counters.budget.nodes += 1;
        let [mine, theirs] = node.stones;
        let replies = self.playable([mine | B::bit(cell), theirs]);
        let value = if wins.has(cell) {
            self.wins.at(depth)
        } else if depth > 1 && (replies & self.layout.completions(theirs)).any() {
            self.counters.count_cutoff_if(true);
            -self.wins.at(depth - 1)
        } else if depth > 1 {
            -self.visit(node, cell, depth - 1, window.negated())
        } else {
            self.leaf(node, cell)
        };
        self.counters.record(Visit { cell, depth, window, value });
        value
    }

    #[inline(always)]
    fn leaf(&mut self, node: &NetworkNode<B>, cell: u32) -> Score {
        if self.ends_in_draw {
            return 0;
        }
        self.counters.work.evals += 1;
        node.mover.sign() * self.sum_after(node, cell)
    }

    /// The value after `last` for the side to move, who must have no win in one.
    fn visit(&mut self, parent: &NetworkNode<B>, last: u32, depth: usize, window: Window) -> Score {
        let stones = [parent.stones[1], parent.stones[0] | B::bit(last)];
        let playable = self.playable(stones);
        // With one ply left, unsafe moves are searched too: their loss is beyond the horizon.
        let moves = if depth > 1 { self.safe_moves(playable, stones) } else { playable };
        if depth > 1
            && let Some(value) = self.wins.settle(moves.any(), depth, window)
        {
            self.counters.count_cutoff_if(true);
            return value;
        }
        let slot = self.table.slot(stones);
        let known = self.table.probe(slot, stones, depth);
        if let Some(value) = known.as_ref().and_then(|known| known.cutoff(window)) {
            self.counters.count_table_hit();
            return value;
        }
        let change = self.network.shift(self.cursor, last, parent.mover, self.at_leaves);
        let node = NetworkNode {
            stones,
            mover: parent.mover.other(),
            sum: self.record_gain(parent, last, change),
        };
        let (best, untried) = match depth {
            1 => self.try_leaves(&node, moves, window),
            _ => self.try_moves(&node, moves, known.map(|known| known.best), depth, window),
        };
        self.network.shift_back(self.cursor, last, parent.mover);
        self.counters.count_cutoff_if(untried.any() || moves != playable);
        self.table.store(slot, stones, depth, window, best);
        best.value
    }

    /// Searches the moves in order of gain. Returns the best, and the moves that were cut off.
    #[inline(always)]
    fn try_moves(
        &mut self,
        node: &NetworkNode<B>,
        mut untried: B,
        first: Option<u32>,
        depth: usize,
        window: Window,
    ) -> (Best, B) {
        let (start, mut best) = (self.ranked.len(), Best::NONE);
        self.rank(node, untried, first, depth);
        for at in start..self.ranked.len() {
            if best.value >= window.beta || self.counters.budget.is_spent() {
                break;
            }
            let (cell, window) = (self.ranked[at].1, window.above(best.value));
            self.counters.budget.nodes += 1;
            let value = -self.visit(node, cell, depth - 1, window.negated());
            self.counters.record(Visit { cell, depth, window, value });
            untried = untried ^ B::bit(cell);
            if value > best.value {
                best = Best { value, cell };
            }
        }
        self.ranked.truncate(start);
        (best, untried)
    }

    /// Tries the likeliest leaf first and the rest unsorted: a later leaf seldom causes a cutoff.
    #[inline(always)]
    fn try_leaves(&mut self, node: &NetworkNode<B>, mut untried: B, window: Window) -> (Best, B) {
        let rank = |cell| i64::from(*self.gain(cell, node.mover)) << 32 | i64::from(cell);
        let (mut cell, mut best) =
            (untried.indices().map(rank).fold(i64::MIN, i64::max) as u32, Best::NONE);
        loop {
            let (value, window) = (self.leaf(node, cell), window.above(best.value));
            self.counters.budget.nodes += 1;
            self.counters.record(Visit { cell, depth: 1, window, value });
            untried = untried ^ B::bit(cell);
            if value > best.value {
                best = Best { value, cell };
            }
            if value >= window.beta || !untried.any() {
                return (best, untried);
            }
            cell = untried.lowest();
        }
    }
}
