//! `run`: runs an experiment file.

mod charts;
mod file;
mod inputs;
mod jobs;
mod manifest;
mod report;
mod run;
mod study;
mod study_csv;
mod sweep;
mod syntax;

use std::path::PathBuf;

use super::by_name::{Answer, Table, read};
use super::mark::print_marks;
use super::request::{Command, Gives, HasSettings, Job, Settings, check_range, setters};
use super::terminal::Terminal;
use crate::base::dice::fresh_seed;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::counted;
use crate::store::{Destination, EXPERIMENT_COMMAND};

pub use charts::TEXT_COLUMNS;
pub use file::ExperimentFile;
pub use jobs::PlannedJob;
pub use manifest::{COPY, ExperimentManifest, ExperimentSetup};
pub use report::{ExperimentResults, of_experiment, report};
pub use run::{StudyRow, claim, resumable, resume};
pub use study::Study;

/// Runs an experiment file, and writes its tables, charts and report into a folder.
///
/// ```
/// use ttt_lab::{Context, Experiment, Job};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let [file, folder] = ["nodes.toml", "run"].map(|name| scratch.path().join(name));
///
/// std::fs::write(&file, "[[study]]\nkind = 'nodes'\nagents = 'minimax:1..2'").unwrap();
/// let rows = Experiment::new(file).out(folder).rows(&Context::new())?;
/// assert_eq!(rows[1].number("nodes"), Some(1.0 + 9.0 + 9.0 * 8.0));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Experiment {
    file: PathBuf,
    is_dry_run: bool,
    at_most: Option<u64>,
    seed: Option<u64>,
    decimal_comma: bool,
    destination: Destination,
}

impl Experiment {
    /// A request to run the experiment in this TOML file.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// Sets the folder to write; by default a new one under `results/runs`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.destination.path = Some(folder.into());
        self
    }

    setters! {
        /// For a quick trial, caps the games of a pairing and the positions of a sample.
        at_most: u64 => at_most;
        /// Fixes every random choice, in place of the file's seed.
        seed: u64 => seed;
        /// Writes CSV with semicolons and decimal commas.
        decimal_comma: bool => decimal_comma;
        /// Replaces a run that is already in the folder.
        force: bool => destination.force;
    }

    /// Checks the file and every job in it, and runs none.
    pub fn check(&self, context: &Context) -> Result<()> {
        self.plan(context).map(drop)
    }

    fn plan(
        &self,
        context: &Context,
    ) -> Result<(ExperimentFile, ExperimentSetup, Vec<PlannedJob>)> {
        let at_most =
            self.at_most.map(|most| check_range(most, "at_most", 1..=1 << 40)).transpose()?;
        let file = ExperimentFile::read(&self.file)?;
        let seed = self.seed.or(file.seed).unwrap_or_else(fresh_seed);
        let setup = ExperimentSetup { seed, at_most, decimal_comma: self.decimal_comma };
        let jobs = file.jobs(setup, context)?;
        Ok((file, setup, jobs))
    }
}

impl Job for Experiment {
    type Row = StudyRow;
    type Output = ExperimentResults;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(StudyRow) -> Result<()>,
    ) -> Result<ExperimentResults> {
        run::start(self.plan(context)?, &self.destination, context, sink)
    }
}

impl Command for Experiment {
    const NAME: &str = EXPERIMENT_COMMAND;
    const ABOUT: &str = "Run an experiment file, and write its tables, charts and report";
    const EXAMPLES: &[&str] =
        &["ttt-lab run experiments/nodes.toml", "ttt-lab run experiments/strength.toml --dry-run"];
    const GIVES: Option<Gives> = Some(Gives::Run);

    fn print(self, terminal: &Terminal) -> Result<()> {
        if self.is_dry_run {
            let (.., jobs) = self.plan(&terminal.context)?;
            return terminal.print_sheet(&PlannedJob::columns().sheet(&jobs));
        }
        print_experiment(&self.run_in(&terminal.context)?, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        if self.is_dry_run {
            let (_, setup, jobs) = self.plan(context)?;
            let count = counted(jobs.len() as u64, "job");
            let text = format!("Checked {count}, which the table `jobs` lists");
            let answer = Answer::default().with_fact("seed", setup.seed.to_string());
            let table = Table::of(PlannedJob::columns().sheet(&jobs));
            return Ok(answer.with_fact("text", text).with_table("jobs", table));
        }
        // Writing the report has already warned about the charts, so those warnings are dropped.
        read(self.run_in(context)?.folder(), &context.inner())
    }
}

impl HasSettings for Experiment {
    fn declare(settings: &mut Settings<Self>) {
        settings.value("file", "FILE.toml", |job| &mut job.file).operand().required();
        settings
            .switch("dry_run", |job| &mut job.is_dry_run)
            .help("Check the file and list its jobs, without running them");
        settings.value("at_most", "N", |job| &mut job.at_most).help(
            "For a quick trial, play at most N games a pairing and grade at most N positions",
        );
        settings.group(|job| &mut job.destination);
        settings.seed(|job| &mut job.seed);
        settings.switch("decimal_comma", |job| &mut job.decimal_comma);
    }
}

pub(super) fn print_experiment(results: &ExperimentResults, terminal: &Terminal) -> Result<()> {
    if !results.handouts.is_empty() {
        return print_marks(results, terminal);
    }
    terminal.screen.say_warnings();
    terminal.remark(results.question())?;
    results.verdicts().iter().try_for_each(|verdict| terminal.remark(format!("\n{verdict}")))?;
    let (jobs, folder, files) =
        (counted(results.jobs as u64, "job"), results.folder().display(), results.files.join(", "));
    terminal.remark(format!(
        "\n{jobs}, seed {}\nFiles in {folder}: a CSV file for each study, {files}",
        results.seed()
    ))
}
