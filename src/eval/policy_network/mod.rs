//! A user's network, which gives a policy and a value for each of a batch of boards.

mod boards;
mod file;

use std::sync::{Arc, OnceLock};

use super::evaluation::FileForm;
use super::python::PythonPool;
use crate::base::error::{Error, Result, quoted};
use crate::base::system::Stop;
use crate::board::Rules;
use crate::program::{FileVersions, Program};

pub use boards::{Boards, Predictions};
pub use file::NETWORK_HOST;

type Predict = Arc<dyn Fn(&Boards, &Stop) -> Result<Predictions> + Send + Sync>;

/// The `net=` of an agent, as its user gave it: `python:FILE`, or a function.
#[derive(Clone)]
pub struct PolicyNetwork {
    name: String,
    /// With neither, the text names no network, and is refused when the agent is checked.
    file: Option<String>,
    function: Option<Predict>,
}

impl PolicyNetwork {
    /// A network that `predict` runs, on any of a job's threads.
    pub fn custom(
        name: String,
        predict: impl Fn(&Boards) -> Result<Predictions> + Send + Sync + 'static,
    ) -> Self {
        Self { name, file: None, function: Some(Arc::new(move |boards, _| predict(boards))) }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_function(&self) -> bool {
        self.function.is_some()
    }

    /// The path of the network's file. Changing the path does not change the name.
    pub(crate) fn file_mut(&mut self) -> Option<&mut String> {
        self.file.as_mut()
    }

    pub(crate) fn prepare(&self, rules: Rules, versions: FileVersions) -> Result<PreparedNetwork> {
        let Some(path) = &self.file else {
            let predict = self.function.clone().ok_or_else(|| self.refusal())?;
            return Ok(PreparedNetwork { predict, pool: None, fault: Arc::default() });
        };
        let pool = PythonPool::load(&file::SCRIPT, path, rules, versions)?;
        let (own, name) = (pool.clone(), self.name.clone());
        let predict: Predict =
            Arc::new(move |boards, stop| file::predict(&own, &name, boards, stop));
        Ok(PreparedNetwork { predict, pool: Some(pool), fault: Arc::default() })
    }

    fn refusal(&self) -> Error {
        let name = &self.name;
        let fix = match (FileForm::of(name), FileForm::likely_for(name)) {
            (Some(_), _) => format!("for a model of `train`, write `eval=({name})`"),
            (_, Some(FileForm::Model)) => format!("write `eval=(model:{name})`"),
            (_, Some(FileForm::Python)) => format!("write `net=(python:{name})`"),
            (None, None) => {
                "write `net=(python:FILE)`, for a file that defines `network(boards)`".to_owned()
            }
        };
        Error::input(format!("{} is no network", quoted(name))).fix(fix)
    }
}

impl From<&str> for PolicyNetwork {
    fn from(text: &str) -> Self {
        let file = FileForm::of(text).filter(|(form, _)| *form == FileForm::Python);
        Self { name: text.to_owned(), file: file.map(|(_, file)| file.to_owned()), function: None }
    }
}

/// A [`PolicyNetwork`] that is ready for one board. Clones share its first error.
#[derive(Clone)]
pub struct PreparedNetwork {
    predict: Predict,
    pool: Option<Arc<PythonPool>>,
    fault: Arc<OnceLock<Error>>,
}

impl PreparedNetwork {
    /// Runs the network. Once it has failed, it is not run again.
    pub fn predict(&self, boards: &Boards, stop: &Stop) -> Result<Predictions> {
        self.check()?;
        (self.predict)(boards, stop).or_else(|error| {
            // A cancelled search is not the network's fault.
            stop.check()?;
            let change = self.program().and_then(|program| program.files.check().err());
            Err(self.fault.get_or_init(|| change.unwrap_or(error)).clone())
        })
    }

    /// Returns the network's first error.
    pub fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    pub fn program(&self) -> Option<&Program> {
        Some(&self.pool.as_ref()?.program)
    }
}
