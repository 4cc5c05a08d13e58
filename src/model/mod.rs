//! What training makes: an n-tuple network or a table of values, and the file that keeps it.

mod file;
mod folding;
mod network;
mod settings;
mod shape;
mod table;
mod trained;
mod tuples;
mod values;
mod wiring;

pub use file::{Checkpoint, is_model_file};
#[cfg(any(fuzzing, test))]
pub use file::{decode, sealed};
pub use network::{Network, UNIT};
pub use settings::{LearningMethod, Opponent, Training};
pub use table::ValueTable;
pub use trained::{Learned, Model};
pub use values::Values;
