//! Q-learning. The value of a move is kept as that of the position which it leads to.

use super::episode::Episode;
use crate::board::Side;
use crate::model::{ValueTable, Values};

/// Moves the value of each position of the game towards its target.
pub fn learn(table: &mut ValueTable, episode: &Episode, rate: f64) {
    let (game, mut cursor) = (&episode.game, table.cursor());
    for (ply, (cell, error)) in game.moves().iter().zip(&episode.errors).enumerate() {
        table.adjust(&cursor, rate * error);
        table.play(&mut cursor, cell.index(game.rules()), Side::after(ply));
    }
}
