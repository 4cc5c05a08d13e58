//! The search with a user's [`Evaluator`]. It plays on a [`Game`], and so under any rules.

use super::counters::SearchCounters;
use super::game_tree::{GameTree, GuidedTree, ReadingOrder};
use super::request::{Search, SearchCost, SearchRequest, SearchSettings};
use super::root::{RootTask, Symmetries};
use super::score::{Scale, Value, WIN, score_of};
use super::switched::SwitchedSearch;
use super::switches::WinPreference;
use super::table::TranspositionTable;
use crate::base::cpu::Cpu;
use crate::base::system::Stop;
use crate::board::{
    Bits, Board, Board19, Game, Geometry, Goal, Layout, MAX_BITS, MAX_BOARD19_BITS, Move, Outcome,
    Side,
};
use crate::eval::{Custom, Evaluator, Score, Symmetry};

/// How many sibling leaves a slow, caching evaluator gets one at a time. A cutoff seldom comes
/// later, so the remaining leaves are sent as a batch.
const UNBATCHED_LEAVES: usize = 2;

pub fn new_search(
    custom: &Custom,
    settings: &SearchSettings,
    cpu: Cpu,
    stop: &Stop,
) -> Box<dyn Search> {
    match settings.rules.plain() {
        Some(rules) if rules.bits() <= MAX_BOARD19_BITS => {
            CustomSearch::<Board19>::boxed(Some(Layout::new(rules)), custom, settings, cpu, stop)
        }
        plain => CustomSearch::<Board>::boxed(plain.map(Layout::new), custom, settings, cpu, stop),
    }
}

struct CustomSearch<B> {
    workspace: CustomWorkspace<B>,
    switched: SwitchedSearch,
    stop: Stop,
}

/// State kept between searches.
struct CustomWorkspace<B> {
    settings: SearchSettings,
    custom: Custom,
    evaluator: Box<dyn Evaluator>,
    /// The quicker way to find moves and threats, if the rules are plain.
    layout: Option<Layout<B, 0>>,
    reading_order: ReadingOrder,
    /// The scores for `me` of the latest batch of leaves, by the bit index of the last move.
    batch: [Score; MAX_BITS],
    table: TranspositionTable<B>,
}

impl<B: Bits> CustomSearch<B> {
    fn boxed(
        layout: Option<Layout<B, 0>>,
        custom: &Custom,
        settings: &SearchSettings,
        cpu: Cpu,
        stop: &Stop,
    ) -> Box<dyn Search> {
        let workspace = CustomWorkspace {
            settings: settings.clone(),
            custom: custom.clone(),
            // The evaluator gets a dummy stop flag, since depth 1 must always finish with a move.
            evaluator: (custom.build)(&Stop::default()),
            layout,
            reading_order: ReadingOrder::new(settings.rules),
            batch: [0; _],
            table: TranspositionTable::new(settings.table_bytes),
        };
        Box::new(Self {
            workspace,
            switched: SwitchedSearch::new(settings, cpu),
            stop: stop.clone(),
        })
    }
}

impl<B: Bits> Search for CustomSearch<B> {
    fn forget(&mut self) {
        self.workspace.table.clear();
        self.switched.forget();
    }

    fn search(
        &mut self,
        game: &Game,
        request: SearchRequest,
        found: &mut Vec<(Move, Value)>,
    ) -> SearchCost {
        let Self { workspace, switched, stop } = self;
        if workspace.custom.check().is_err() {
            return SearchCost::default();
        }
        let request = &request.within(game);
        let symmetry =
            if workspace.evaluator.is_symmetric() { Symmetry::Full } else { Symmetry::None };
        let symmetries = Symmetries::of(game, &workspace.settings, symmetry);
        workspace.evaluator.start(game, request.me);
        let mut tree = CustomTree {
            game: game.clone(),
            me: request.me,
            counters: request.counters(game, stop),
            last_win: WIN - 1 - request.depth as Score,
            in_batches: workspace.evaluator.prefers_batches(),
            is_slow: workspace.evaluator.remembers_values(),
            later_leaves: Vec::new(),
            may_stop: request.depth > 1,
            workspace,
        };
        switched.search(&mut tree, &(), &RootTask { game, request, symmetries }, found)
    }
}

struct CustomTree<'a, B> {
    workspace: &'a mut CustomWorkspace<B>,
    game: Game,
    me: Side,
    counters: SearchCounters<'a>,
    /// The score of a win with no plies left.
    last_win: Score,
    in_batches: bool,
    is_slow: bool,
    /// Moves whose leaves a slow evaluator gets as one batch, if no cutoff comes before them.
    later_leaves: Vec<u32>,
    may_stop: bool,
}

impl<B: Bits> CustomTree<'_, B> {
    fn cell(&self, index: u32) -> Move {
        Move::of_index(index, self.game.rules())
    }

    fn playable(&self) -> B {
        let ([mine, theirs], near) = (self.stones(&()), self.workspace.settings.near);
        match &self.workspace.layout {
            Some(layout) => layout.playable_near(mine | theirs, near),
            None => B::narrow(&self.game.moves_near(near)),
        }
    }

    /// [`safe_moves`](GuidedTree::safe_moves) among `moves`, under any rules.
    fn safe_by_walking(&self, moves: Board) -> Board {
        let (game, rules) = (&self.game, self.game.rules());
        if rules.goal() != Goal::MakeLine {
            return moves;
        }
        let cells = moves.members().map(|index| self.cell(index));
        let above =
            cells.clone().filter(|_| rules.gravity()).filter_map(|it| it.above().landing(rules));
        let is_threat = |&cell: &Move| game.completes_line(game.to_move().other(), cell);
        let threats = Board::of_cells(cells.clone().chain(above).filter(is_threat), rules);
        let wins = Board::of_cells(cells.filter(|&cell| game.would_win(cell)), rules);
        wins | Geometry::of(rules).safe_moves(moves, threats)
    }

    /// The current position's value for `me`. An evaluator error aborts the search.
    fn value(&mut self) -> f64 {
        if self.in_batches || self.is_slow {
            let game = self.game.clone();
            return self.values(&[game]).first().copied().unwrap_or_default();
        }
        self.counters.work.evals += 1;
        let value = self.workspace.evaluator.value(&self.game, self.me);
        self.workspace.custom.checked(value, &self.game).unwrap_or_else(|_| {
            self.counters.budget.abort();
            0.0
        })
    }

    /// The values of `games` for `me`. An evaluator error aborts the search and gives none.
    fn values(&mut self, games: &[Game]) -> Vec<f64> {
        self.counters.work.evals += games.len() as u64;
        self.evaluate_batch(games)
    }

    fn evaluate_batch(&mut self, games: &[Game]) -> Vec<f64> {
        if self.may_stop {
            // Poll the limits now, since a batch can take as long as thousands of nodes.
            self.counters.budget.force_poll();
        }
        let CustomWorkspace { custom, evaluator, .. } = self.workspace;
        if custom.check().is_err() {
            self.counters.budget.abort();
            return Vec::new();
        }
        let values = custom.batch(&mut **evaluator, &Vec::from_iter(games), self.me);
        evaluator.start(&self.game, self.me);
        values.unwrap_or_else(|_| {
            self.counters.budget.abort();
            Vec::new()
        })
    }

    /// The `moves` that do not end the game, and the position after each.
    fn open_leaves(&self, moves: &[u32]) -> (Vec<u32>, Vec<Game>) {
        let leaves = moves.iter().map(|&index| (index, self.game.after(self.cell(index))));
        leaves.filter(|(_, game)| game.outcome().is_none()).unzip()
    }
}

impl<'a, B: Bits> GameTree<'a> for CustomTree<'a, B> {
    type Set = B;
    type Node = ();
    type Moves = std::vec::IntoIter<u32>;

    fn counters(&mut self) -> &mut SearchCounters<'a> {
        &mut self.counters
    }

    fn table(&mut self) -> &mut TranspositionTable<B> {
        &mut self.workspace.table
    }

    fn stones(&self, (): &()) -> [B; 2] {
        self.game.stones_from_mover()
    }

    fn moves(&self, (): &()) -> Self::Moves {
        let mut moves = Vec::with_capacity(self.game.legal_moves().len());
        moves.extend(self.workspace.reading_order.of(self.playable()));
        moves.into_iter()
    }

    fn is_win(&self, (): &(), cell: u32) -> bool {
        self.game.would_win(self.cell(cell))
    }

    fn is_loss(&self, (): &(), cell: u32) -> bool {
        let game = &self.game;
        game.rules().goal() != Goal::MakeLine
            && game.outcome_after(self.cell(cell)) == Some(Outcome::Win(game.to_move().other()))
    }

    fn win_score(&self, depth: usize) -> Score {
        match self.workspace.settings.switches.wins {
            WinPreference::Soonest => self.last_win + depth as Score,
            WinPreference::Any => self.last_win,
        }
    }

    fn leaf(&mut self, _: Cpu, (): &(), cell: u32) -> Score {
        let for_me = match self.in_batches {
            _ if self.game.empty_cells() == 1 => 0,
            true => self.workspace.batch[cell as usize],
            false => {
                if self.later_leaves.first() == Some(&cell) {
                    // Only warms the evaluator's cache; a leaf counts as an eval when used.
                    let (_, games) = self.open_leaves(&self.later_leaves);
                    self.evaluate_batch(&games);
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
        self.workspace.evaluator.played(&self.game, cell);
    }

    fn undo(&mut self, _: u32, _: usize) {
        if let Some(cell) = self.game.undo() {
            self.workspace.evaluator.undone(&self.game, cell);
        }
    }
}

impl<'a, B: Bits> GuidedTree<'a> for CustomTree<'a, B> {
    fn scale(&self) -> Scale {
        Scale::Bits
    }

    fn safe_moves(&self, (): &()) -> B {
        let ([mine, theirs], moves) = (self.stones(&()), self.playable());
        let Some(layout) = &self.workspace.layout else {
            return B::narrow(&self.safe_by_walking(moves.widen()));
        };
        let wins = moves & layout.completions(mine);
        wins | layout.safe_moves(moves, layout.completions(theirs) & !mine)
    }

    fn estimate(&mut self, _: Cpu, (): &()) -> f64 {
        if self.game.to_move() == self.me { self.value() } else { -self.value() }
    }

    /// The evaluator's move-ordering hint. It is not e(p), so it does not count as an eval.
    fn gain(&mut self, cell: u32, _: usize) -> Score {
        let cell = self.cell(cell);
        score_of(self.workspace.evaluator.gain(&self.game, cell))
    }

    fn score_batch(&mut self, moves: &[u32]) -> bool {
        if self.in_batches {
            let (cells, games) = self.open_leaves(moves);
            for (cell, value) in cells.into_iter().zip(self.values(&games)) {
                self.workspace.batch[cell as usize] = score_of(value);
            }
        } else if self.is_slow {
            self.later_leaves = moves.iter().copied().skip(UNBATCHED_LEAVES).collect();
        }
        self.in_batches
    }
}
