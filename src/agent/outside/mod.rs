//! Other programs as agents: what is said to them, and when they forfeit.

mod fault;
mod isolation;
mod program;
mod protocol;
mod replies;
mod settings;

pub use fault::Fault;
pub use isolation::{CONFINE, COPY, ENV, MEMORY, read_isolation};
pub use program::{FailedTrial, Program};
pub use protocol::{Protocol, STARTUP, TIMEOUT, Timeouts, USUAL_TIMEOUT_MS};
pub use replies::{Replies, Reply};
pub use settings::Setting;
