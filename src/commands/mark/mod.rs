//! The `mark` command: holds each entrant to a rubric, and writes the marks and the handouts.

mod adapter;
mod checks;
mod class;
mod condition;
mod examples;
mod folder;
mod rubric;
mod run;
mod tables;
mod watched;

use std::path::PathBuf;

use super::by_name::Answer;
use super::experiment::{ExperimentResults, ExperimentSetup, PlannedJob};
use super::request::{Command, HasSettings, Job, Settings, setters};
use super::terminal::Terminal;
use crate::agent::AgentSpec;
use crate::base::error::Result;
use crate::base::system::Context;
use crate::files::sheet::Sheet;
use crate::report::{Handout, StudyMark};
use crate::store::{Destination, Folder, MARK_COMMAND};
use class::Examinee;
use folder::MarkFolder;
use rubric::Rubric;

pub use examples::{ExplainedRow, explained_games, game_example};
pub use folder::MarkedClass;
pub use run::resume;
pub use tables::{Marks, print_marks};
pub use watched::{checked_choice, fresh_choice, placeholder};

/// The seed of a rubric that has none. It is fixed, so that a student who tries the rubric and a
/// latecomer get the games that the class got.
const DEFAULT_SEED: u64 = 1;

/// Marks agents by a rubric, and writes the marks and a handout for each agent into a folder.
///
/// ```
/// use ttt_lab::{AgentSpec, Context, Job, Mark};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let [rubric, folder] = ["rubric.toml", "marks"].map(|name| scratch.path().join(name));
///
/// std::fs::write(&rubric, "[[study]]\nkind = 'audit'\npoints = 4\npass = 'p_loss == 0'").unwrap();
/// let agents = AgentSpec::parse_list("ab:9,ab:2:eval=nilsson")?;
/// let marks = Mark::new(rubric).agents(agents).out(folder).rows(&Context::new())?;
/// assert_eq!([marks[0].total(), marks[1].total()], [4.0, 2.0]);
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Mark {
    rubric: PathBuf,
    agents: Vec<AgentSpec>,
    is_dry_run: bool,
    seed: Option<u64>,
    decimal_comma: bool,
    destination: Destination,
}

/// One entrant's points: a row of [`Mark`].
#[derive(Clone, Debug)]
pub struct AgentMark(Handout);

impl AgentMark {
    /// The entrant's name.
    pub fn agent(&self) -> &str {
        &self.0.agent
    }

    /// The points that the entrant earned; 0 if it was left out.
    pub fn total(&self) -> f64 {
        self.0.total()
    }

    /// The points of the whole rubric.
    pub fn most(&self) -> f64 {
        self.0.most()
    }

    /// The points earned in the study with this name, if there is one.
    pub fn points(&self, study: &str) -> Option<f64> {
        self.0.studies.iter().find(|own| own.name == study).map(StudyMark::earned)
    }

    /// The entrant's handout as plain text.
    pub fn feedback(&self) -> String {
        self.0.text()
    }
}

impl Mark {
    /// A request to mark by the rubric in this TOML file, with no agents yet.
    pub fn new(rubric: impl Into<PathBuf>) -> Self {
        Self { rubric: rubric.into(), ..Self::default() }
    }

    /// Adds agents to be marked. `python:FOLDER` adds every student's submission in that folder.
    pub fn agents(mut self, specs: impl IntoIterator<Item = AgentSpec>) -> Self {
        self.agents.extend(specs);
        self
    }

    /// Sets the folder to write; by default a new one under `results/runs`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.destination.path = Some(folder.into());
        self
    }

    setters! {
        /// Fixes every random choice, in place of the rubric's seed.
        seed: u64 => seed;
        /// Writes CSV with semicolons and decimal commas.
        decimal_comma: bool => decimal_comma;
        /// Replaces a run that is already in the folder.
        force: bool => destination.force;
    }

    /// Checks the rubric and every job in it, before any student's code runs.
    fn plan(&self, context: &Context) -> Result<(Rubric, ExperimentSetup, Vec<PlannedJob>)> {
        let rubric = Rubric::read(&self.rubric)?;
        let seed = self.seed.or(rubric.file.seed).unwrap_or(DEFAULT_SEED);
        let setup = ExperimentSetup { seed, at_most: None, decimal_comma: self.decimal_comma };
        let jobs = rubric.jobs(setup, context)?;
        Ok((rubric, setup, jobs))
    }

    /// Checks the rubric and loads the agents, and lists the jobs that each would get.
    fn dry_run(&self, context: &Context) -> Result<Sheet> {
        let (.., jobs) = self.plan(context)?;
        Examinee::load(&self.agents, &jobs, context)?;
        Ok(PlannedJob::columns().sheet(&jobs))
    }
}

impl Job for Mark {
    type Row = AgentMark;
    type Output = ExperimentResults;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(AgentMark) -> Result<()>,
    ) -> Result<ExperimentResults> {
        let (rubric, setup, jobs) = self.plan(context)?;
        self.destination.check()?;
        let examinees = Examinee::load(&self.agents, &jobs, context)?;
        let mut folder =
            MarkFolder::start(rubric, setup, &jobs, &self.agents, &examinees, &self.destination)?;
        let results = run::finish(&examinees, &mut folder, context)?;
        results.handouts.iter().cloned().map(AgentMark).try_for_each(sink).map(|()| results)
    }
}

impl Command for Mark {
    const NAME: &str = MARK_COMMAND;
    const ABOUT: &str =
        "Mark a class by a rubric, and write the marks and a handout for each student";
    const EXAMPLES: &[&str] = &[
        "ttt-lab mark examples/rubric.toml --agents python:submissions --out marks",
        "ttt-lab mark examples/rubric.toml --agents python:mine.py",
    ];

    fn print(self, terminal: &Terminal) -> Result<()> {
        if self.is_dry_run {
            return terminal.print_sheet(&self.dry_run(&terminal.context)?);
        }
        print_marks(&self.run_in(&terminal.context)?, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        if self.is_dry_run {
            return self.dry_run(context).map(Answer::of_sheet);
        }
        let results = self.run_in(context)?;
        context.note(tables::files_text(&results));
        let answer = Marks::read(&Folder::open(results.folder())?)?.into_answer();
        Ok(answer.with_fact("folder", results.folder()))
    }
}

impl HasSettings for Mark {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("rubric", "FILE.toml", |job| &mut job.rubric)
            .help("An experiment file whose studies have `points` and `pass`, and no `agents`")
            .operand()
            .required();
        settings
            .agents(|job| &mut job.agents)
            .help("A class as python:FOLDER, or any agents (see `ttt-lab list agents`)")
            .required();
        settings
            .switch("dry_run", |job| &mut job.is_dry_run)
            .help("Check the rubric, load the agents and list the jobs, without running them");
        settings.group(|job| &mut job.destination);
        settings.seed(|job| &mut job.seed);
        settings.switch("decimal_comma", |job| &mut job.decimal_comma);
    }
}
