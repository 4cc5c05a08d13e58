//! Why a program forfeits.

use crate::agent::choice::Reason;
use crate::program::Failure;

pub struct Fault {
    pub reason: Reason,
    pub detail: String,
    /// Whether the machine is to blame, so that the job stops and nobody forfeits.
    pub is_machine: bool,
}

impl Fault {
    pub fn illegal(detail: String) -> Self {
        Self { reason: Reason::Illegal, detail, is_machine: false }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        let is_machine = matches!(failure, Failure::Machine(_));
        let is_timeout = matches!(failure, Failure::Timeout(_));
        let reason = if is_timeout { Reason::Timeout } else { Reason::Crash };
        Self { reason, detail: failure.words(), is_machine }
    }
}
