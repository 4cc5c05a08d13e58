//! Depth-limited search: minimax, and alpha-beta both as the textbook has it and tuned.

mod budget;
mod frontier;
mod order;
mod root;
mod score;
mod table;
mod textbook;
mod tree;
mod tuned;

pub use root::{Method, Request, Scope, Search, Settings, new_search};
pub use score::Value;
pub use table::default_table_bytes;
