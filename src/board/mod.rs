//! Bitboards, moves, wins and notation.

mod actions;
mod bits;
mod drawing;
mod game;
mod history;
mod layout;
mod moves;
mod notation;
pub mod pasted;
mod perft;
pub mod rules;

pub use bits::{Bits, Board, MAX_BITS, hash_below};
pub use game::{Game, Outcome, Side};
pub use layout::{DIRECTIONS, Kernel, Layout, windows_by_index, windows_through, with_kernel};
pub use moves::Move;
pub use notation::{Notation, moves_text, write_moves};
pub use perft::{count_positions, count_sequences};
pub use rules::{MAX_DEPTH, MAX_SIDE, Rules, stored_rules};
