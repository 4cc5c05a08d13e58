//! A model in the switched search, which serves tables, and networks with other than the usual switches.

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
use crate::board::{Bits, Board, Game, Layout, MAX_BITS, Move, Side};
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

/// One search serves both kinds of model, since each copy of it lengthens the build.
enum Scorer<'a> {
    Network(&'a Network, &'a mut <Network as Values>::Cursor),
    Table(&'a ValueTable, &'a mut <ValueTable as Values>::Cursor),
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

struct ModelSearch<B, const K: usize> {
    model: Arc<Model>,
    /// A network's cursor is kept from one search to the next, and stands after these moves.
    cursor: Option<<Network as Values>::Cursor>,
    cursor_moves: Vec<Move>,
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
            cursor: None,
            cursor_moves: Vec::new(),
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
        let Self {
            model,
            cursor,
            cursor_moves,
            settings,
            layout,
            reading_order,
            table,
            switched,
            stop,
        } = self;
        let request = &request.within(game);
        let mut keys = [0; _];
        let mut scorer = match &model.learned {
            Learned::Network(network) => {
                Scorer::Network(network, cursor.get_or_insert_with(|| network.cursor()))
            }
            Learned::Table(table) => {
                cursor_moves.clear();
                Scorer::Table(table, &mut keys)
            }
        };
        with_scorer!(&mut scorer, |values, cursor| values.follow(cursor, cursor_moves, game));
        game.moves().clone_into(cursor_moves);
        let mut tree = ModelTree {
            scorer,
            settings,
            layout,
            reading_order,
            table,
            tally: request.tally(game, stop),
            to_move: game.to_move(),
            root_depth: request.depth,
            last_gains: [[None; 2]; _],
            ends_in_draw: request.depth == game.empty_cells(),
        };
        let root = tree.node(game.stones_from_mover());
        let symmetries = Symmetries::of(game, settings, Symmetry::Full);
        switched.search(&mut tree, &root, &Task { game, request, symmetries }, found)
    }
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
    /// By cell and side, how much that stone last raised the score for its maker.
    last_gains: [[Option<i32>; 2]; MAX_BITS],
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

    /// The score after a move for the side that makes it, and how much of that the move added.
    fn score_after(&mut self, cell: u32) -> (Score, i32) {
        self.tally.work.evals += 1;
        let side = self.to_move;
        let [before, after] = with_scorer!(&self.scorer, |values, cursor| {
            [values.score(cursor, side.other()), values.score_after(cursor, cell, side)]
        });
        let gain = (side.sign() * (after - before)) as i32;
        self.last_gains[cell as usize][side as usize] = Some(gain);
        (side.sign() * after, gain)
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
        if self.ends_in_draw { 0 } else { self.score_after(cell).0 }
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

    /// Near the leaves, what the move gained in a position close by is a good guess, and is free.
    fn gain(&mut self, cell: u32, depth: usize) -> Score {
        let gain = match self.last_gains[cell as usize][self.to_move as usize] {
            Some(gain) if depth <= 2 => gain,
            None if depth == 1 => i32::MAX,
            _ => self.score_after(cell).1,
        };
        gain.into()
    }
}
