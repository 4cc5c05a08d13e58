//! A way for X to win Connect Four against every defence, as far as the solver needs one.
//!
//! The solver's book holds scores for any early position. This follows X's chosen lines alone, and so
//! can go on until a glance is enough for the solver. `repertoire.bin` is a sorted list of 7-byte
//! big-endian keys, each of a position in which X has just moved and wins.

use crate::board::{Game, Move, Rules};
use crate::solver::book_key;

type Record = [u8; 7];

pub fn record(game: &Game) -> Record {
    let [_, record @ ..] = book_key(game).to_be_bytes();
    record
}

pub fn first_move_into(game: &Game, is_listed: impl Fn(&Record) -> bool) -> Option<Move> {
    game.moves_in_reading_order().into_iter().find(|&cell| is_listed(&record(&game.after(cell))))
}

/// A move that wins, if the repertoire has one.
pub fn winning_move(game: &Game) -> Option<Move> {
    let records: &[Record] = include_bytes!("repertoire.bin").as_chunks().0;
    if game.rules() != Rules::CONNECT_FOUR {
        return None;
    }
    first_move_into(game, |record| records.binary_search(record).is_ok())
}
