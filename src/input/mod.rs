//! Reading the user's files, as editors and spreadsheets save them.

mod columns;
mod lines;
mod position;
mod stream;
mod text;
mod uci;

use std::path::Path;

pub use position::Position;
pub use stream::TextStream;
pub use text::{read_text, utf8_or_western};

use crate::error::{Error, Result};
use crate::rules::Rules;

/// The positions in a file, in its order; there is at least one. `-` is standard input.
pub fn read_positions(path: &Path, rules: Rules) -> Result<Vec<Position>> {
    let (text, name) = (read_text(path)?, text::name_of(path));
    let positions = match columns::find_header(&text, rules) {
        Some(header) => header.read_rows(&text, rules),
        None => lines::read_lines(&text, rules),
    };
    match positions {
        Err((line, error)) => Err(error.within(format!("{name}, line {line}"))),
        Ok(positions) if positions.is_empty() => {
            Err(Error::input(format!("{name} holds no positions"))
                .fix("write one a line, such as `b2 a1` or `..O/.X./.X.`"))
        }
        Ok(positions) => Ok(positions),
    }
}

/// Positions, or the first fault and its line.
type Reading = Result<Vec<Position>, (usize, Error)>;

/// What separates the fields of a row.
pub const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// A field without spaces and quotes around it.
fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"')
}
