//! The results of a job: its tables, facts and charts.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::sync::Arc;

use super::table::Table;
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::base::system::Context;
use crate::commands::request::Tabular;
use crate::eval::Evaluation;
use crate::files::sheet::Sheet;

type MakeTable = Box<dyn Fn(&Context) -> Result<Arc<Table>> + Send + Sync>;

/// The results of a [`Call`](super::Call). Warnings and notes go to the call's [`Context`].
#[derive(Default)]
pub struct Answer {
    tables: Vec<(String, MakeTable)>,
    facts: Vec<(&'static str, OsString)>,
    pub(crate) charts: Vec<String>,
    pub(crate) evaluation: Option<Evaluation>,
}

impl Answer {
    /// A run has `summary`, `standings`, `games` and others, named as its files are. Any other
    /// job has `rows` first, which is what its command prints as CSV.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|(name, _)| name.as_str())
    }

    /// The table called `name`. A run's logs are made or read on demand, under `context`.
    pub fn table(&self, name: &str, context: &Context) -> Result<Arc<Table>> {
        let (_, make) = self.tables.iter().find(|(known, _)| known == name).ok_or_else(|| {
            let (guess, all) =
                (did_you_mean(name, self.table_names()), Vec::from_iter(self.table_names()));
            Error::input(format!("there is no table {}", quoted(name)))
                .fix(format!("{guess}the tables are {}", all.join(", ")))
        })?;
        make(context)
    }

    /// Named values, where the job has them: `seed`, `game`, `folder`, `file`, `formula`,
    /// `verdict`, and `text`, which is the results as the command prints them.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &OsStr)> {
        self.facts.iter().map(|(name, fact)| (*name, fact.as_os_str()))
    }

    /// The main chart of a run, or all charts of an experiment, as SVG.
    pub fn charts(&self) -> &[String] {
        &self.charts
    }

    /// The model that `train` made.
    pub fn evaluation(&self) -> Option<&Evaluation> {
        self.evaluation.as_ref()
    }

    pub(crate) fn of_sheet(sheet: Sheet) -> Self {
        Self::default().with_table("rows", Table::of(sheet))
    }

    pub(crate) fn with_table(mut self, name: &str, table: Table) -> Self {
        let table = Arc::new(table);
        self.tables.push((name.to_owned(), Box::new(move |_| Ok(table.clone()))));
        self
    }

    pub(crate) fn with_later_table(
        mut self,
        name: &str,
        make: impl Fn(&Context) -> Result<Table> + Send + Sync + 'static,
    ) -> Self {
        self.tables.push((name.to_owned(), Box::new(move |context| make(context).map(Arc::new))));
        self
    }

    pub(crate) fn with_fact(mut self, name: &'static str, fact: impl Into<OsString>) -> Self {
        self.facts.retain(|(known, _)| *known != name);
        self.facts.push((name, fact.into()));
        self
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tables = Vec::from_iter(self.table_names());
        f.debug_struct("Answer").field("tables", &tables).finish_non_exhaustive()
    }
}

/// Runs a job that makes one table, and gives that table as `rows`.
pub(crate) fn rows_answer<J: Tabular>(job: &J, context: &Context) -> Result<Answer> {
    rows_and_output(job, context).map(|(answer, _)| answer)
}

pub(crate) fn rows_and_output<J: Tabular>(
    job: &J,
    context: &Context,
) -> Result<(Answer, J::Output)> {
    let columns = job.columns();
    let mut table = Table::new(columns.names());
    let output = job.stream(context, &mut |row| table.push(columns.cells(&row)))?;
    Ok((Answer::default().with_table("rows", table), output))
}
