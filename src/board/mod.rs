//! Rules, bitboards, moves, wins and notation.

mod actions;
mod bits;
mod blocked;
mod drawing;
mod game;
mod geometry;
mod history;
mod layout;
mod lines;
mod moves;
mod notation;
pub mod pasted;
mod perft;
mod random_game;
pub mod rules;
mod rules_text;
mod tactics;
mod tracker;
mod variant;

pub use bits::{Bits, Board, Board19, MAX_BITS, MAX_BOARD19_BITS, hash_below};
pub use game::{Game, Outcome, Side};
pub use geometry::{CellRun, Geometry, LONGEST_RUN, window_from};
pub use layout::{DIRECTIONS, Kernel, Layout, windows_by_index, windows_through, with_kernel};
pub use lines::WordLines;
pub use moves::{Move, packed_moves};
pub use notation::{Notation, moves_text, room_for_moves, write_moves};
pub use perft::{count_positions, count_sequences};
pub use random_game::RandomGame;
pub use rules::{MAX_DEPTH, MAX_SIDE, Rules};
pub use rules_text::stored_rules;
pub use tracker::{TrackedNode, WindowTracker};
pub use variant::{Goal, PlainRules, RULE_WORDS, RuleWord};
