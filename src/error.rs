//! The one error type: what went wrong, and what to do about it.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request failed. Its text names the cause and, on a second line, the fix.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Error {
    kind: ErrorKind,
    cause: String,
    fix: Option<String>,
}

/// The broad class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request was refused before any work.
    BadInput,
    /// The work began and could not be finished.
    Failed,
    /// The work was stopped on request. Only the program meets this and the next.
    #[doc(hidden)]
    Interrupted,
    /// The reader of the output went away.
    #[doc(hidden)]
    ClosedPipe,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The text without its fix.
    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn input(cause: impl Display) -> Self {
        Self { kind: ErrorKind::BadInput, cause: cause.to_string(), fix: None }
    }

    pub(crate) fn failed(cause: impl Display) -> Self {
        Self { kind: ErrorKind::Failed, ..Self::input(cause) }
    }

    pub(crate) fn interrupted(cause: impl Display) -> Self {
        Self { kind: ErrorKind::Interrupted, ..Self::input(cause) }
    }

    pub(crate) fn writing(path: &Path, error: impl Display) -> Self {
        Self::failed(format!("cannot write {}: {error}", path.display()))
    }

    pub(crate) fn threads(count: usize, error: impl Display) -> Self {
        Self::failed(format!("cannot start {count} threads: {error}")).fix("lower `--threads`")
    }

    pub(crate) fn printing(error: io::Error) -> Self {
        let closed = error.kind() == io::ErrorKind::BrokenPipe;
        let kind = if closed { ErrorKind::ClosedPipe } else { ErrorKind::Failed };
        Self { kind, ..Self::input(format!("cannot write the output: {error}")) }
    }

    pub(crate) fn fix(self, fix: impl Display) -> Self {
        Self { fix: Some(fix.to_string()), ..self }
    }

    /// Keeps any fix that it has, and adds a line.
    pub(crate) fn and_fix(self, more: impl Display) -> Self {
        let earlier = self.fix.as_ref().map(|fix| format!("{fix}\n")).unwrap_or_default();
        self.fix(format!("{earlier}{more}"))
    }

    /// Says where the fault is, such as a file and line.
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.cause)?;
        self.fix.iter().flat_map(|fix| fix.lines()).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// "did you mean `x`? " for the known name nearest to `typed`, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let distance = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    known
        .into_iter()
        .map(|name| (distance(name), name))
        .filter(|(edits, name)| {
            *edits <= name.len().div_ceil(3) || (typed.len() > 2 && name.starts_with(&typed))
        })
        .min_by_key(|(edits, _)| *edits)
        .map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "))
}

/// The user's text in backquotes, shortened and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{ellipsis}`")
}
