//! What a network and a table have in common: the values of positions, kept up move by move.

use crate::board::{Game, Move, Side};

/// Scores are whole numbers, so that a position has one score whatever moves led to it. They are
/// for X. A move is its cell's bit index, and `side` is who makes it.
pub trait Values: Send + Sync + 'static {
    /// Stands at one position.
    type Cursor: Clone + Send;

    /// One that stands at the empty board.
    fn cursor(&self) -> Self::Cursor;
    fn play(&self, cursor: &mut Self::Cursor, cell: u32, side: Side);
    fn undo(&self, cursor: &mut Self::Cursor, cell: u32, side: Side);

    fn score(&self, cursor: &Self::Cursor, to_move: Side) -> i64;
    /// The score that [`play`](Self::play) would lead to, for less work.
    fn score_after(&self, cursor: &Self::Cursor, cell: u32, side: Side) -> i64;

    /// The result that a score predicts: from -1 for a win of O to 1 for a win of X.
    fn to_value(score: i64) -> f64;
    /// The inverse of [`to_value`](Self::to_value), to the nearest score.
    fn to_score(value: f64) -> i64;

    /// Takes `cursor` from the position after the moves `at` to that of `game`, by the shortest way.
    fn follow(&self, cursor: &mut Self::Cursor, at: &[Move], game: &Game) {
        let (rules, moves) = (game.rules(), game.moves());
        let shared = at.iter().zip(moves).take_while(|(one, other)| one == other).count();
        for (ply, cell) in at.iter().enumerate().skip(shared).rev() {
            self.undo(cursor, cell.index(rules), Side::after(ply));
        }
        for (ply, cell) in moves.iter().enumerate().skip(shared) {
            self.play(cursor, cell.index(rules), Side::after(ply));
        }
    }

    /// Of a game that is not over, from scratch.
    fn value_of(&self, game: &Game) -> f64 {
        let mut cursor = self.cursor();
        self.follow(&mut cursor, &[], game);
        Self::to_value(self.score(&cursor, game.to_move()))
    }
}
