//! Why a program gave no move, or why a submission cannot play.

#[derive(Clone)]
pub struct Failure {
    pub kind: FailureKind,
    pub detail: String,
    /// For the author: a compiler's errors, Python's traceback or an engine's last lines.
    pub printed: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FailureKind {
    Timeout,
    Crash,
    Illegal,
    Build,
    Unreadable,
    /// The submission holds nothing to run.
    Format,
    /// The file is a module of another submission.
    Helper,
    /// No spec can hold the file's name.
    Name,
    // The rest are not the author's fault: they stop the job, and nobody forfeits.
    /// The machine lacks a resource.
    Machine,
    /// An interpreter or a command of the user's own cannot be started.
    NotInstalled,
    /// The teacher's adapter failed before any student's code ran.
    Adapter,
}

impl FailureKind {
    pub fn because(self, detail: impl Into<String>) -> Failure {
        Failure { kind: self, detail: detail.into(), printed: String::new() }
    }

    /// The value of the `reason` column in `excluded.csv`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Crash | Self::Machine | Self::NotInstalled | Self::Adapter => "crash",
            Self::Illegal => "illegal",
            Self::Build => "build",
            Self::Unreadable => "unreadable",
            Self::Format => "format",
            Self::Helper => "helper",
            Self::Name => "name",
        }
    }
}
