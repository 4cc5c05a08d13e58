//! What a network and a table have in common: the values of positions, kept up move by move.

use crate::board::{Game, Side};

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

    fn cursor_at(&self, game: &Game) -> Self::Cursor {
        let mut cursor = self.cursor();
        for (ply, cell) in game.moves().iter().enumerate() {
            self.play(&mut cursor, cell.index(game.rules()), Side::after(ply));
        }
        cursor
    }

    /// Of a game that is not over, from scratch.
    fn value_of(&self, game: &Game) -> f64 {
        Self::to_value(self.score(&self.cursor_at(game), game.to_move()))
    }
}
