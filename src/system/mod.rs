//! What a job gets from the machine: memory, threads, a way to be stopped, and one to report.

mod context;
mod in_order;
mod lock;
mod memory;
mod progress;
mod stop;

pub use context::{Context, MAX_THREADS};
pub use lock::{lock, unpoisoned};
pub use memory::{STACK_BYTES, check_memory};
pub use progress::{Meter, Progress};
pub use stop::Stop;
