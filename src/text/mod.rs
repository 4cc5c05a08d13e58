//! Text at the edge of the program: files as text, and numbers and commands as people write them.

mod places;
mod shell;
mod table;
mod units;

pub use places::Places;
pub use shell::{path_word, shell_word};
pub use table::table;
pub use units::{counted, decimal, grouped, listed, parse_size, size_text};
