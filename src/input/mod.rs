//! Reading the user's files, as editors and spreadsheets save them.
//!
//! Bytes become `lines`, and lines become the rows of a `table`, or `positions`.

mod decoder;
mod lines;
mod pasted;
mod pipe;
mod positions;
mod table;

pub use decoder::{LARGEST_FILE, LONGEST_LINE, name_of};
pub use lines::{Lines, is_pipe, read_text};
pub use pasted::{retyped, tidied, without_titles};
pub use positions::{Format, MOST_POSITIONS, Position, PositionReader};
pub use table::{Header, Row, Table};
