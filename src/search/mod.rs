//! Searches: minimax, alpha-beta both as the textbook has it and tuned, and Monte Carlo.

mod budget;
mod columns;
mod frontier;
pub mod mcts;
mod order;
mod root;
mod score;
mod symmetry;
mod table;
mod textbook;
mod tree;
mod tuned;

pub use budget::Budget;
pub use root::{Method, Request, Scope, Search, Settings, new_search};
pub use score::Value;
pub use table::default_table_bytes;
