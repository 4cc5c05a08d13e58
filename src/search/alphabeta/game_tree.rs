//! The traits through which the textbook and switched searches make moves and evaluate them.

use super::counters::SearchCounters;
use super::score::Scale;
use super::table::TranspositionTable;
use crate::base::cpu::Cpu;
use crate::board::{Bits, Move, Rules};
use crate::eval::Score;

/// The game tree below one root, to one depth, with an incremental evaluation.
///
/// A move is its cell's bit index, and `depth` is the plies left before it is made.
pub trait GameTree<'a> {
    type Set: Bits;
    /// The per-position state that the search passes down; the tree holds the rest.
    type Node;
    type Moves: Iterator<Item = u32>;

    fn counters(&mut self) -> &mut SearchCounters<'a>;
    fn table(&mut self) -> &mut TranspositionTable<Self::Set>;

    /// The bitboards of the side to move and of its opponent, in that order.
    fn stones(&self, node: &Self::Node) -> [Self::Set; 2];
    /// The moves to search, in reading order.
    fn moves(&self, node: &Self::Node) -> Self::Moves;
    fn is_win(&self, node: &Self::Node, cell: u32) -> bool;
    /// Whether the move itself ends the game as a loss, as a line does under `misere`.
    #[inline(always)]
    fn is_loss(&self, _node: &Self::Node, _cell: u32) -> bool {
        false
    }
    /// The score of a winning move, for the side that plays it.
    fn win_score(&self, depth: usize) -> Score;
    /// The score of any other move at the last ply, for the mover. Counts one evaluation.
    fn leaf(&mut self, cpu: Cpu, node: &Self::Node, cell: u32) -> Score;
    fn play(&mut self, node: &Self::Node, cell: u32, depth: usize) -> Self::Node;
    fn undo(&mut self, cell: u32, depth: usize);
}

/// The extra operations that the switched search needs. Each method counts its own evals.
pub trait GuidedTree<'a>: GameTree<'a> {
    fn scale(&self) -> Scale;
    /// The moves that win, and those after which the other side cannot win by a line at once.
    fn safe_moves(&self, node: &Self::Node) -> Self::Set;
    /// The static evaluation of the current, unfinished position, for the side to move.
    fn estimate(&mut self, cpu: Cpu, node: &Self::Node) -> f64;
    /// A cheap guess at how good `cell` is for the side to move.
    fn gain(&mut self, cell: u32, depth: usize) -> Score;

    /// The best score that the side to move can still reach, for mate distance pruning.
    #[inline(always)]
    fn ceiling(&self, _node: &Self::Node, _depth: usize) -> Option<Score> {
        None
    }

    /// Scores the leaves after `moves` in one batch, or returns false if batches are not used.
    fn score_batch(&mut self, _moves: &[u32]) -> bool {
        false
    }
}

/// The cells' bit indices in reading order. Empty under gravity, where bit order is reading order.
pub struct ReadingOrder(Vec<u32>);

impl ReadingOrder {
    pub fn new(rules: Rules) -> Self {
        Self(Move::all(rules).filter(|_| !rules.gravity()).map(|cell| cell.index(rules)).collect())
    }

    #[inline(always)]
    pub fn of<B>(&self, moves: B) -> InReadingOrder<'_, B> {
        InReadingOrder { left: moves, unread: self.0.iter() }
    }
}

pub struct InReadingOrder<'a, B> {
    left: B,
    unread: std::slice::Iter<'a, u32>,
}

impl<B: Bits> Iterator for InReadingOrder<'_, B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if !self.left.any() {
            return None;
        }
        let left = self.left;
        let cell = self.unread.find(|&&cell| left.has(cell)).map_or(left.lowest(), |&cell| cell);
        self.left = left ^ B::bit(cell);
        Some(cell)
    }
}
