//! The search with a model, whose score is kept up move by move.

use std::sync::Arc;

use super::game_tree::{GameTree, GuidedTree, InReadingOrder, ReadingOrder};
use super::request::{Request, Search, Searched, Settings};
use super::root::Task;
use super::score::{Scale, Value, WIN};
use super::switched::Switched;
use super::switches::Wins;
use super::symmetry::Symmetries;
use super::table::TranspositionTable;
use super::tally::Tally;
use crate::board::{Bits, Board, Game, Layout, Move, Side};
use crate::cpu::Cpu;
use crate::eval::{Score, Symmetry};
use crate::model::{Learned, Model, Network, ValueTable, Values};
use crate::system::Stop;

pub fn new_search(
    model: &Arc<Model>,
    settings: &Settings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    let rules = settings.rules;
    let new = match ((rules.rows() + 1) * rules.columns(), rules.k()) {
        (..=64, 4) => ModelSearch::<u64, 4>::boxed,
        _ => ModelSearch::<Board, 0>::boxed,
    };
    new(model, settings, cpu, stop)
}

struct ModelSearch<B, const K: usize> {
    model: Arc<Model>,
    settings: Settings,
    layout: Layout<B, K>,
    reading_order: ReadingOrder,
    table: TranspositionTable<B>,
    switched: Switched,
    stop: Stop,
}

impl<B: Bits, const K: usize> ModelSearch<B, K> {
    fn boxed(model: &Arc<Model>, settings: &Settings, cpu: Cpu, stop: &Stop) -> Box<dyn Search> {
        Box::new(Self {
            model: model.clone(),
            settings: settings.clone(),
            layout: Layout::new(settings.rules),
            reading_order: ReadingOrder::new(settings.rules),
            table: TranspositionTable::new(settings.table_bytes),
            switched: Switched::new(settings, cpu),
            stop: stop.clone(),
        })
    }
}

impl<B: Bits, const K: usize> Search for ModelSearch<B, K> {
    fn forget(&mut self) {
        self.table.clear();
        self.switched.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: Request,
        found: &mut Vec<(Move, Value)>,
    ) -> Searched {
        let Self { model, settings, layout, reading_order, table, switched, stop } = self;
        let request = &request.within(game);
        let scorer = match &model.learned {
            Learned::Network(network) => Scorer::Network(network, network.cursor_at(game)),
            Learned::Table(table) => Scorer::Table(table, table.cursor_at(game)),
        };
        let mut tree = ModelTree {
            scorer,
            settings,
            layout,
            reading_order,
            table,
            tally: request.tally(game, stop),
            to_move: game.to_move(),
            root_depth: request.depth,
            ends_in_draw: request.depth == game.empty_cells(),
        };
        let root = tree.node(game.stones_from_mover());
        let symmetries = Symmetries::of(game, settings, Symmetry::Full);
        switched.search(&mut tree, &root, &Task { game, request, symmetries }, found)
    }
}

/// One search serves both kinds of model, since each copy of it lengthens the build.
enum Scorer<'a> {
    Network(&'a Network, <Network as Values>::Cursor),
    Table(&'a ValueTable, <ValueTable as Values>::Cursor),
}

/// Evaluates `$work` with the model and its cursor, whichever kind they are.
macro_rules! with_scorer {
    ($scorer:expr, |$values:ident, $cursor:ident| $work:expr) => {
        match $scorer {
            Scorer::Network($values, $cursor) => $work,
            Scorer::Table($values, $cursor) => $work,
        }
    };
}

struct ModelTree<'a, B, const K: usize> {
    scorer: Scorer<'a>,
    settings: &'a Settings,
    layout: &'a Layout<B, K>,
    reading_order: &'a ReadingOrder,
    table: &'a mut TranspositionTable<B>,
    tally: Tally<'a>,
    to_move: Side,
    root_depth: usize,
    /// Whether the last ply fills the board.
    ends_in_draw: bool,
}

struct ModelNode<B> {
    /// Those of the side to move, then of the other.
    stones: [B; 2],
    moves: B,
    wins: B,
}

impl<B: Bits, const K: usize> ModelTree<'_, B, K> {
    fn node(&self, stones @ [mine, theirs]: [B; 2]) -> ModelNode<B> {
        let moves = self.layout.playable_near(mine | theirs, self.settings.near);
        ModelNode { stones, moves, wins: moves & self.layout.completions(mine) }
    }

    /// For the side that makes the move.
    fn score_after(&mut self, cell: u32) -> Score {
        self.tally.work.evals += 1;
        let side = self.to_move;
        side.sign()
            * with_scorer!(&self.scorer, |values, cursor| values.score_after(cursor, cell, side))
    }
}

impl<'a, B: Bits, const K: usize> GameTree<'a> for ModelTree<'a, B, K> {
    type Set = B;
    type Node = ModelNode<B>;
    type Moves = InReadingOrder<'a, B>;

    fn tally(&mut self) -> &mut Tally<'a> {
        &mut self.tally
    }

    fn table(&mut self) -> &mut TranspositionTable<B> {
        self.table
    }

    fn stones(&self, node: &Self::Node) -> [B; 2] {
        node.stones
    }

    fn moves(&self, node: &Self::Node) -> Self::Moves {
        self.reading_order.of(node.moves)
    }

    fn is_win(&self, node: &Self::Node, cell: u32) -> bool {
        node.wins.has(cell)
    }

    fn win_score(&self, depth: usize) -> Score {
        let last_win = WIN - 1 - self.root_depth as Score;
        match self.settings.switches.wins {
            Wins::Soonest => last_win + depth as Score,
            Wins::Any => last_win,
        }
    }

    fn leaf(&mut self, _: Cpu, _: &Self::Node, cell: u32) -> Score {
        if self.ends_in_draw { 0 } else { self.score_after(cell) }
    }

    fn play(&mut self, node: &Self::Node, cell: u32, _: usize) -> Self::Node {
        let ([mine, theirs], side) = (node.stones, self.to_move);
        with_scorer!(&mut self.scorer, |values, cursor| values.play(cursor, cell, side));
        self.to_move = side.other();
        self.node([theirs, mine | B::bit(cell)])
    }

    fn undo(&mut self, cell: u32, _: usize) {
        let side = self.to_move.other();
        with_scorer!(&mut self.scorer, |values, cursor| values.undo(cursor, cell, side));
        self.to_move = side;
    }
}

impl<'a, B: Bits, const K: usize> GuidedTree<'a> for ModelTree<'a, B, K> {
    fn scale(&self) -> Scale {
        fn of<V: Values>(_: &V) -> Scale {
            Scale::Curve { to_number: V::to_value, to_score: V::to_score }
        }
        with_scorer!(&self.scorer, |values, _cursor| of(*values))
    }

    fn safe_moves(&self, node: &Self::Node) -> B {
        let [mine, theirs] = node.stones;
        node.wins | self.layout.safe_moves(node.moves, self.layout.completions(theirs) & !mine)
    }

    fn estimate(&mut self, _: Cpu, _: &Self::Node) -> f64 {
        self.tally.work.evals += 1;
        let side = self.to_move;
        let score = with_scorer!(&self.scorer, |values, cursor| values.score(cursor, side));
        self.scale().to_number(side.sign() * score)
    }

    /// A leaf's gain would cost as much as the leaf.
    fn gain(&mut self, cell: u32, depth: usize) -> Score {
        if depth == 1 { 0 } else { self.score_after(cell) }
    }
}
