//! A user's [`Evaluator`], with its answers checked.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::evaluator::Evaluator;
use crate::base::error::{Error, Result, quoted};
use crate::base::system::Stop;
use crate::base::text::counted;
use crate::board::{Game, Side, moves_text};
use crate::program::ProgramFiles;

pub type BuildEvaluator = Arc<dyn Fn(&Stop) -> Box<dyn Evaluator> + Send + Sync>;

/// Why one of this crate's evaluators returned no values for a batch.
#[derive(Debug)]
pub enum BatchFault {
    /// The index of the failing position in the batch, and the cause.
    At(usize, String),
    Somewhere(String),
    /// The job was cancelled. The evaluation is not at fault, and may be used again.
    Stopped,
}

impl fmt::Display for BatchFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(_, why) | Self::Somewhere(why) => f.write_str(why),
            Self::Stopped => f.write_str("interrupted"),
        }
    }
}

impl std::error::Error for BatchFault {}

/// Builds an evaluator for each thread. Clones share the first error of any of the evaluators.
#[derive(Clone)]
pub struct Custom {
    name: String,
    pub build: BuildEvaluator,
    /// The source code, if the evaluation comes from a file.
    pub source: Option<Arc<[u8]>>,
    pub other_files: Option<Arc<ProgramFiles>>,
    fault: Arc<OnceLock<Error>>,
}

impl Custom {
    pub fn new(name: &str, build: BuildEvaluator) -> Self {
        Self {
            name: name.to_owned(),
            build,
            source: None,
            other_files: None,
            fault: Arc::default(),
        }
    }

    pub fn of_file(self, source: Arc<[u8]>, other_files: Arc<ProgramFiles>) -> Self {
        Self { source: Some(source), other_files: Some(other_files), ..self }
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Returns `value`, or records an error that names `game` if the value is NaN.
    pub fn checked(&self, value: f64, game: &Game) -> Result<f64> {
        if value.is_nan() { Err(self.fail("gave NaN for", game, "")) } else { Ok(value) }
    }

    /// Evaluates `games`, and checks that there is one number for each.
    pub fn batch(
        &self,
        evaluator: &mut dyn Evaluator,
        games: &[&Game],
        me: Side,
    ) -> Result<Vec<f64>> {
        let Some(first) = games.first() else { return Ok(Vec::new()) };
        let fail = |why: String| self.fail("failed on a batch that starts with", first, &why);
        let values = evaluator.values(games, me).map_err(|error| match error.downcast_ref() {
            Some(BatchFault::At(at, why)) => {
                self.fail("failed on", games[*at], &format!(": {why}"))
            }
            Some(BatchFault::Stopped) => Error::interrupted(error.to_string()),
            _ => fail(format!(": {error}")),
        })?;
        if values.len() != games.len() {
            return Err(fail(format!(
                ": it gave {} for {}",
                counted(values.len() as u64, "value"),
                counted(games.len() as u64, "position")
            )));
        }
        values.into_iter().zip(games).map(|(value, game)| self.checked(value, game)).collect()
    }

    #[cold]
    fn fail(&self, what: &str, game: &Game, why: &str) -> Error {
        let position = match game.moves() {
            [] => "the empty board".to_owned(),
            moves => format!("the position after `{}`", moves_text(moves)),
        };
        let error =
            Error::failed(format!("evaluation {} {what} {position}{why}", quoted(&self.name)))
                .fix("it must give a number for every position");
        let change = self.other_files.as_ref().and_then(|files| files.check().err());
        self.fault.get_or_init(|| change.unwrap_or(error)).clone()
    }
}
