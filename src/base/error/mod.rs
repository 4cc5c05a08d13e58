//! The one error type: what went wrong, and what to do about it.

mod message;
mod warning;

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub(crate) use message::{Message, Spelling, did_you_mean, message, quoted, set, setting};
pub use warning::{Warning, WarningKind};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request failed. Its text names the cause and, on a second line, the fix.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorDetails>);

/// An error's contents. They are boxed, so that every `?` passes on only a pointer.
#[derive(Clone, Debug)]
struct ErrorDetails {
    kind: ErrorKind,
    cause: Message,
    fix: Message,
    setting: Option<&'static str>,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request was refused before any work.
    BadInput,
    /// The work began and could not be finished.
    Failed,
    /// The work was stopped on request.
    Interrupted,
    /// The system refused the memory for a table of results.
    OutOfMemory,
    /// The output pipe was closed, as by `head`. Only the command-line program returns this.
    #[doc(hidden)]
    ClosedPipe,
}

impl Error {
    /// Creates an error from any message, so that a caller's row callback can abort a job.
    pub fn other(cause: impl Display) -> Self {
        Self::failed(cause)
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The setting of the request that is at fault, such as `games`, if it is just one.
    pub fn setting(&self) -> Option<&str> {
        self.0.setting
    }

    /// The error's cause, without the suggested fix.
    pub(crate) fn cause(&self) -> String {
        self.0.cause.spelled(Spelling::Key)
    }

    /// The cause and the suggested fix, with settings spelled as flags or as keys.
    pub(crate) fn spelled(&self, spelling: Spelling) -> String {
        let fix = self.0.fix.spelled(spelling);
        fix.lines().fold(self.0.cause.spelled(spelling), |text, line| format!("{text}\n  {line}"))
    }

    /// Fixes the spelling of the settings that pass `is_key` as keys, since they came from a file.
    pub(crate) fn with_keys(mut self, is_key: impl Fn(&str) -> bool) -> Self {
        self.0.cause.spell_keys(&is_key);
        self.0.fix.spell_keys(&is_key);
        self
    }

    // Errors are made in a thousand places. Kept out of line, each costs the build only a call.
    #[cold]
    #[inline(never)]
    fn new(kind: ErrorKind, cause: Message) -> Self {
        Self(Box::new(ErrorDetails { kind, cause, fix: Message::default(), setting: None }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn input(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::BadInput, cause.into())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn failed(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Failed, cause.into())
    }

    pub(crate) fn interrupted(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Interrupted, cause.into())
    }

    pub(crate) fn out_of_memory(cause: impl Into<Message>) -> Self {
        Self::new(ErrorKind::OutOfMemory, cause.into())
    }

    pub(crate) fn writing(path: &Path, error: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {error}", path.display()))
    }

    pub(crate) fn threads(count: usize, error: impl Display) -> Self {
        Self::failed(format!("cannot start {count} threads: {error}"))
            .fix(message!["lower ", setting("threads")])
    }

    pub(crate) fn printing(error: io::Error) -> Self {
        let closed = error.kind() == io::ErrorKind::BrokenPipe;
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Failed };
        Self::new(kind, format!("cannot write the output: {error}").into())
    }

    pub(crate) fn or_fix(self, fix: impl Into<Message>) -> Self {
        if self.0.fix.spelled(Spelling::Key).is_empty() { self.fix(fix) } else { self }
    }

    #[inline(never)]
    pub(crate) fn fix(mut self, fix: impl Into<Message>) -> Self {
        self.0.fix = fix.into();
        self
    }

    pub(crate) fn and_fix(mut self, more: impl Into<Message>) -> Self {
        let gap = if self.0.fix.is_empty() { "" } else { "\n" };
        self.0.fix = message![self.0.fix, gap, more.into()];
        self
    }

    /// Prefixes the cause with its location, such as a file and line.
    #[inline(never)]
    pub(crate) fn within(mut self, place: impl Into<Message>) -> Self {
        self.0.cause = message![place.into(), ": ", self.0.cause];
        self
    }

    /// Says which setting is at fault, so that an experiment can point to its line.
    pub(crate) fn about(mut self, setting: &'static str) -> Self {
        self.0.setting = Some(setting);
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.spelled(Spelling::Key))
    }
}

impl std::error::Error for Error {}
