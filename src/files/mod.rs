//! Reads and writes tables and users' text files, and reads files of positions.

mod decoder;
mod lines;
mod pasted;
mod positions;
mod records;
pub mod sheet;
mod table;

pub use decoder::{LARGEST_FILE, LONGEST_LINE, LineSplitter, name_of};
pub use lines::{Lines, is_pipe, read_text};
pub use pasted::{tidied, with_plain_punctuation, without_titles};
pub use positions::{MAX_POSITIONS, Position, PositionFormat, PositionReader};
pub use records::{SavedGame, saved_games};
pub use table::{Row, TableHeader, TableReader};
