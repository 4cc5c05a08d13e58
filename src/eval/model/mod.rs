//! What training makes: an n-tuple network or a table of values, and the file that keeps it.

pub mod file;
mod folding;
mod indexer;
mod network;
mod settings;
mod shape;
mod table;
mod trained;
mod tuples;

pub use file::{Checkpoint, decode, is_model_file};
pub use network::{Network, UNIT};
pub use settings::{LearningMethod, Opponent, Training};
pub use table::ValueTable;
pub use trained::{Learned, Model, ModelValues};
