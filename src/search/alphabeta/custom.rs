//! The search with a user's [`Evaluator`]. It plays on a [`Game`], so one copy serves all boards.

use super::counters::SearchCounters;
use super::game_tree::{GameTree, GuidedTree, ReadingOrder};
use super::request::{Search, SearchRequest, SearchSettings, Searched};
use super::root::{RootTask, Symmetries};
use super::score::{Scale, Value, WIN, score_of};
use super::switched::Switched;
use super::switches::Wins;
use super::table::TranspositionTable;
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{Board, Game, Layout, MAX_BITS, Move, Side};
use crate::eval::{Custom, Evaluator, Score, Symmetry};

/// So many of a node's leaves are asked of a remote evaluator one by one. A cutoff seldom comes
/// later, so the rest are sent together.
const LEAVES_ALONE: usize = 2;

pub fn new_search(
    custom: &Custom,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    let rules = settings.rules;
    let space = CustomWorkspace {
        settings: settings.clone(),
        custom: custom.clone(),
        // The search decides when to stop, since depth 1 must always end with a move.
        evaluator: (custom.build)(&Stop::default()),
        layout: Layout::new(rules),
        reading_order: ReadingOrder::new(rules),
        batch: [0; _],
        table: TranspositionTable::new(settings.table_bytes),
    };
    Box::new(CustomSearch { space, switched: Switched::new(settings, cpu), stop: stop.clone() })
}

struct CustomSearch {
    space: CustomWorkspace,
    switched: Switched,
    stop: Stop,
}

/// What a search keeps from move to move.
struct CustomWorkspace {
    settings: SearchSettings,
    custom: Custom,
    evaluator: Box<dyn Evaluator>,
    layout: Layout<Board, 0>,
    reading_order: ReadingOrder,
    /// By the last move's bit index, what the leaves of the latest batch are worth to me.
    batch: [Score; MAX_BITS],
    table: TranspositionTable<Board>,
}

impl Search for CustomSearch {
    fn forget(&mut self) {
        self.space.table.clear();
        self.switched.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> Searched {
        let Self { space, switched, stop } = self;
        if space.custom.check().is_err() {
            return Searched::default();
        }
        let request = &request.within(game);
        let symmetry = if space.evaluator.is_symmetric() { Symmetry::Full } else { Symmetry::None };
        let symmetries = Symmetries::of(game, &space.settings, symmetry);
        space.evaluator.start(game, request.me);
        let mut tree = CustomTree {
            game: game.clone(),
            me: request.me,
            tally: request.tally(game, stop),
            last_win: WIN - 1 - request.depth as Score,
            in_batches: space.evaluator.prefers_batches(),
            is_remote: space.evaluator.remembers_values(),
            later_leaves: Vec::new(),
            may_stop: request.depth > 1,
            space,
        };
        switched.search(&mut tree, &(), &RootTask { game, request, symmetries }, found)
    }
}

struct CustomTree<'a> {
    space: &'a mut CustomWorkspace,
    game: Game,
    me: Side,
    tally: SearchCounters<'a>,
    /// The score of a win with no plies left.
    last_win: Score,
    in_batches: bool,
    is_remote: bool,
    /// The moves to the leaves that a remote evaluator gets together, if the first is reached.
    later_leaves: Vec<u32>,
    may_stop: bool,
}

impl CustomTree<'_> {
    fn cell(&self, index: u32) -> Move {
        Move::of_index(index, self.game.rules())
    }

    fn playable(&self) -> Board {
        let [mine, theirs] = self.stones(&());
        self.space.layout.playable_near(mine | theirs, self.space.settings.near)
    }

    /// What the tree's position is worth to me. A fault ends the search.
    fn value(&mut self) -> f64 {
        if self.in_batches || self.is_remote {
            let game = self.game.clone();
            return self.values(&[game]).first().copied().unwrap_or_default();
        }
        self.tally.work.evals += 1;
        let value = self.space.evaluator.value(&self.game, self.me);
        self.space.custom.checked(value, &self.game).unwrap_or_else(|_| {
            self.tally.budget.give_up();
            0.0
        })
    }

    /// What each of `games` is worth to me. A fault ends the search, and gives none.
    fn values(&mut self, games: &[Game]) -> Vec<f64> {
        self.tally.work.evals += games.len() as u64;
        self.ask(games)
    }

    fn ask(&mut self, games: &[Game]) -> Vec<f64> {
        if self.may_stop {
            // A batch can take as long as thousands of nodes.
            self.tally.budget.look_at_clock();
        }
        let CustomWorkspace { custom, evaluator, .. } = self.space;
        if custom.check().is_err() {
            self.tally.budget.give_up();
            return Vec::new();
        }
        let values = custom.batch(&mut **evaluator, &Vec::from_iter(games), self.me);
        evaluator.start(&self.game, self.me);
        values.unwrap_or_else(|_| {
            self.tally.budget.give_up();
            Vec::new()
        })
    }

    /// The positions after `moves` that are not over, each with its move.
    fn open_leaves(&self, moves: &[u32]) -> (Vec<u32>, Vec<Game>) {
        let leaves = moves.iter().map(|&index| (index, self.game.after(self.cell(index))));
        leaves.filter(|(_, game)| game.outcome().is_none()).unzip()
    }
}

impl<'a> GameTree<'a> for CustomTree<'a> {
    type Set = Board;
    type Node = ();
    type Moves = std::vec::IntoIter<u32>;

    fn tally(&mut self) -> &mut SearchCounters<'a> {
        &mut self.tally
    }

    fn table(&mut self) -> &mut TranspositionTable<Board> {
        &mut self.space.table
    }

    fn stones(&self, (): &()) -> [Board; 2] {
        self.game.stones_from_mover()
    }

    fn moves(&self, (): &()) -> Self::Moves {
        let mut moves = Vec::with_capacity(self.game.legal_moves().len());
        moves.extend(self.space.reading_order.of(self.playable()));
        moves.into_iter()
    }

    fn is_win(&self, (): &(), cell: u32) -> bool {
        self.game.would_win(self.cell(cell))
    }

    fn win_score(&self, depth: usize) -> Score {
        match self.space.settings.switches.wins {
            Wins::Soonest => self.last_win + depth as Score,
            Wins::Any => self.last_win,
        }
    }

    fn leaf(&mut self, _: Cpu, (): &(), cell: u32) -> Score {
        let for_me = match self.in_batches {
            _ if self.game.empty_cells() == 1 => 0,
            true => self.space.batch[cell as usize],
            false => {
                if self.later_leaves.first() == Some(&cell) {
                    // The evaluator remembers them, and each counts once the search needs it.
                    let (_, games) = self.open_leaves(&self.later_leaves);
                    self.ask(&games);
                }
                self.play(&(), cell, 1);
                let value = self.value();
                self.undo(cell, 1);
                score_of(value)
            }
        };
        if self.game.to_move() == self.me { for_me } else { -for_me }
    }

    fn play(&mut self, (): &(), cell: u32, _: usize) {
        let cell = self.cell(cell);
        self.game.play_all(&[cell]);
        self.space.evaluator.played(&self.game, cell);
    }

    fn undo(&mut self, _: u32, _: usize) {
        if let Some(cell) = self.game.undo() {
            self.space.evaluator.undone(&self.game, cell);
        }
    }
}

impl<'a> GuidedTree<'a> for CustomTree<'a> {
    fn scale(&self) -> Scale {
        Scale::Bits
    }

    fn safe_moves(&self, (): &()) -> Board {
        let ([mine, theirs], moves, layout) =
            (self.stones(&()), self.playable(), &self.space.layout);
        let wins = moves & layout.completions(mine);
        wins | layout.safe_moves(moves, layout.completions(theirs) & !mine)
    }

    fn estimate(&mut self, _: Cpu, (): &()) -> f64 {
        if self.game.to_move() == self.me { self.value() } else { -self.value() }
    }

    /// The evaluator's own guess, which is not e(p) and so is no eval.
    fn gain(&mut self, cell: u32, _: usize) -> Score {
        let cell = self.cell(cell);
        score_of(self.space.evaluator.gain(&self.game, cell))
    }

    fn score_together(&mut self, moves: &[u32]) -> bool {
        if self.in_batches {
            let (cells, games) = self.open_leaves(moves);
            for (cell, value) in cells.into_iter().zip(self.values(&games)) {
                self.space.batch[cell as usize] = score_of(value);
            }
        } else if self.is_remote {
            self.later_leaves = moves.iter().copied().skip(LEAVES_ALONE).collect();
        }
        self.in_batches
    }
}
