//! The root position of the column search, for one vector type.

use std::sync::Arc;

use super::ColumnContext;
use super::walk::{ColumnNode, ColumnStep, ColumnWalk};
use crate::base::cpu::{Lanes, MAX_WORDS, Vector, VectorKernel};
use crate::board::{Bits, Game, Move, Side};
use crate::eval::{
    ColumnAccumulator, ColumnCells, ColumnGains, ColumnScores, LeafPlan, Score, only_in,
};
use crate::search::alphabeta::request::SearchSettings;
use crate::search::alphabeta::score::Window;
use crate::search::alphabeta::table::TranspositionTable;

/// The search below the root. A trait object, so the root is not compiled for each vector type.
pub trait SubtreeSearch: Send {
    fn forget(&mut self);
    /// Makes `game` the root. With no `plan`, every leaf is a full board, and so a draw.
    fn set_up(&mut self, plan: Option<&LeafPlan>, me: Side, game: &Game) -> RootMoves;
    /// The value of a root move that is safe and does not win.
    fn value_of_move(
        &mut self,
        context: &mut ColumnContext,
        column: usize,
        depth: usize,
        window: Window,
    ) -> Score;
}

/// The root's legal, winning and safe moves, each as a mask with one bit for each column.
pub struct RootMoves {
    pub open: u32,
    pub wins: u32,
    pub safe: u32,
    /// The legal moves in the order of search. The places after them are not used.
    pub ordered: [Move; MAX_WORDS],
}

impl RootMoves {
    pub const NONE: Self = Self { open: 0, wins: 0, safe: 0, ordered: [Move::at(0, 0); _] };
}

/// Builds the [`SubtreeSearch`] whose vector is wide enough for the board.
pub struct SubtreeBuilder<'a> {
    pub settings: &'a SearchSettings,
    pub has_threats: bool,
    /// The gains of a search whose leaves are all draws.
    pub zero: Arc<ColumnGains>,
}

impl VectorKernel for SubtreeBuilder<'_> {
    type Output = Box<dyn SubtreeSearch>;

    fn run<S: Vector, L: Vector>(self, short: S, long: L) -> Self::Output {
        match (self.settings.rules.columns() <= S::WORDS, self.has_threats) {
            (true, false) => ColumnPosition::<_, u64, 0>::boxed(short, self),
            (true, true) => ColumnPosition::<_, u64, 2>::boxed(short, self),
            (false, false) => ColumnPosition::<_, u128, 0>::boxed(long, self),
            (false, true) => ColumnPosition::<_, u128, 2>::boxed(long, self),
        }
    }
}

/// State kept between column searches. A table key is two `B`, with 16 bits for each column.
pub struct ColumnWorkspace<B> {
    pub cells: ColumnCells,
    pub table: TranspositionTable<B>,
    /// By column, the low bits of a move's ordering rank: its centrality, then its column number.
    pub tie_breaks: Lanes,
    /// The killer move: the bit of the column that last caused a cutoff with three plies left.
    /// Trying it first saves no nodes, but lets the CPU start on it before the moves are ranked.
    pub killer: u32,
    /// The difference in bit index between a cell and its right-hand neighbour.
    pub stride: u32,
}

struct ColumnPosition<V, B, const SIDES: usize> {
    v: V,
    zero: Arc<ColumnGains>,
    workspace: ColumnWorkspace<B>,
    root: Option<ColumnRoot<V, B, SIDES>>,
    /// The moves that lead to `root`. The next search usually needs to apply only two more.
    moves: Vec<Move>,
}

struct ColumnRoot<V, B, const SIDES: usize> {
    gains: Arc<ColumnGains>,
    node: ColumnNode<V, B, SIDES>,
    move_effects: ColumnScores<V>,
}

impl<V: Vector, B: Bits, const SIDES: usize> ColumnPosition<V, B, SIDES> {
    fn boxed(
        v: V,
        SubtreeBuilder { settings, zero, .. }: SubtreeBuilder,
    ) -> Box<dyn SubtreeSearch> {
        let width = settings.rules.columns();
        let tie_break = |column: usize| (15 - (2 * column + 1).abs_diff(width) / 2) << 4 | column;
        let workspace = ColumnWorkspace {
            cells: ColumnCells::new(),
            table: TranspositionTable::new(settings.table_bytes),
            tie_breaks: Lanes(std::array::from_fn(|column| tie_break(column) as i32)),
            killer: 0,
            stride: settings.rules.rows() as u32 + 1,
        };
        Box::new(Self { v, zero, workspace, root: None, moves: Vec::new() })
    }
}

impl<V: Vector, B: Bits, const SIDES: usize> SubtreeSearch for ColumnPosition<V, B, SIDES> {
    fn forget(&mut self) {
        self.workspace.table.clear();
    }

    fn set_up(&mut self, plan: Option<&LeafPlan>, _: Side, game: &Game) -> RootMoves {
        let Self { v, zero, workspace, root, moves } = self;
        let gains = plan.and_then(|plan| plan.columns.as_ref()).unwrap_or(zero);
        let root = match root {
            Some(root) if Arc::ptr_eq(&root.gains, gains) && game.moves().starts_with(moves) => {
                root
            }
            _ => {
                workspace.cells.restart(&gains.empty);
                moves.clear();
                let node = ColumnNode {
                    accumulator: ColumnAccumulator::empty(*v, gains),
                    key: [B::EMPTY; 2],
                    value: plan.map_or(0, |plan| plan.at_start(None)),
                };
                root.insert(ColumnRoot {
                    gains: gains.clone(),
                    move_effects: node.move_effects(gains),
                    node,
                })
            }
        };
        let ColumnRoot { node, move_effects, .. } = root;
        for &cell in &game.moves()[moves.len()..] {
            *node = node.child(&mut workspace.cells, ColumnStep::of(move_effects, cell.column()));
            *move_effects = node.move_effects(gains);
            node.accumulator.settle(&mut workspace.cells);
            moves.push(cell);
        }
        workspace.killer = 0;
        // Filled in place: returning it would use 512-bit copies, which throttle some processors.
        let mut root_moves = RootMoves::NONE;
        v.run(
            (&node.accumulator, &*move_effects, &mut root_moves),
            #[inline(always)]
            |(accumulator, move_effects, root)| {
                (root.open, root.wins, root.safe) =
                    (accumulator.open(), accumulator.wins(), accumulator.safe_moves());
                let mut ranked = workspace.rank(move_effects, root.open);
                for place in 0..root.open.count_ones() as usize {
                    let column = ranked.take_best();
                    root.ordered[place] = Move::at(column, accumulator.height(column));
                }
            },
        );
        root_moves
    }

    fn value_of_move(
        &mut self,
        context: &mut ColumnContext,
        column: usize,
        depth: usize,
        window: Window,
    ) -> Score {
        let ColumnRoot { gains, node, move_effects, .. } =
            self.root.as_ref().expect("the root is set up");
        let mut walk = ColumnWalk { context, workspace: &mut self.workspace, gains };
        -walk.value_after(node, ColumnStep::of(move_effects, column), depth - 1, window.negated())
    }
}

impl<B> ColumnWorkspace<B> {
    /// Ranks the moves in the set of `columns`.
    #[inline(always)]
    pub fn rank<V: Vector>(&self, effects: &ColumnScores<V>, columns: u32) -> RankedColumns<V> {
        let scores = effects.move_scores;
        RankedColumns(only_in(
            columns,
            scores.shifted_left(8).or(scores.of(&self.tie_breaks)),
            UNRANKED,
        ))
    }
}

const UNRANKED: i32 = i32::MIN;

/// The move-ordering rank of each column, with the column's number in the lowest four bits.
pub struct RankedColumns<V>(V);

impl<V: Vector> RankedColumns<V> {
    /// Removes the column of the highest rank, and returns it; 0 if none is left.
    #[inline(always)]
    pub fn take_best(&mut self) -> usize {
        let highest = self.0.largest();
        self.0 = self.0.equal(highest).select(highest.splat(UNRANKED), self.0);
        highest.words()[0] as usize % MAX_WORDS
    }
}
