//! `add`: enters latecomers in a finished tournament.

use std::path::PathBuf;

use super::by_name::Answer;
use super::request::{Command, Gives, HasSettings, Job, Restated, Settings};
use super::terminal::Terminal;
use super::terminal::output::OutputFormat;
use super::tournament::results::{print_run, stored};
use crate::agent::{AgentSpec, Roster, as_latecomer};
use crate::arena::cost::{CostedWork, check_cost};
use crate::arena::{Contest, Results, Summary, try_out};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::store::{Folder, Recording, RunFolder};

/// Enters latecomers in a finished tournament. In a gauntlet they play its opponents, and in a
/// round robin everybody. The games that were there stay as they are. A latecomer to a class gets
/// the class's options.
///
/// ```
/// use ttt_lab::{Add, AgentSpec, Context, Job, Rules, Tournament};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
///
/// let agents = AgentSpec::parse_list("ab:1,random")?;
/// Tournament::new(Rules::default()).agents(agents).games(100).seed(1).run_into(folder)?;
/// let results = Add::new(folder).agents(["ab:9".parse()?]).run_in(&Context::new())?;
/// assert_eq!(results.standings()[0].agent(), "ab:9");
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Add {
    folder: PathBuf,
    agents: Vec<AgentSpec>,
    restated: Restated,
}

impl Add {
    /// A request to add agents to the finished tournament in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Adds agents. Members of a class of submissions who are already in the run are skipped.
    pub fn agents(mut self, specs: impl IntoIterator<Item = AgentSpec>) -> Self {
        self.agents.extend(specs);
        self
    }

    /// Plays the new agents' games. If cancelled, the results cover the games finished so far.
    fn play(&self, context: &Context) -> Result<Results> {
        context.check_threads()?;
        let run = RunFolder::read(Folder::reopen(&self.folder)?)?;
        let (settings, mut definitions) = (&run.manifest.settings, run.manifest.names()?);
        self.restated.check(settings.seed, settings.decimal_comma)?;
        run.check_takes_latecomers()?;
        let mut recording = Recording::read(&run, context)?;
        let late = self.agents.iter().map(|spec| as_latecomer(spec, &run.schedule.classes));
        let roster = (late.collect::<Result<Vec<_>>>())
            .and_then(|late| try_out(&late, settings.rules, &mut definitions, context))
            .and_then(|applicants| run.newcomers(applicants, context))
            .and_then(|newcomers| Roster::new(newcomers, &run.schedule.names, context))
            .map_err(|error| error.about("agents"))?;
        let played = recording.played();
        if let Some(contest) = recording.enter_latecomers(&run, roster, &definitions, context)? {
            let rest =
                Contest { schedule: contest.schedule.after(played).into(), ..contest.clone() };
            check_cost(&[CostedWork::Games(rest)], context)?;
        }
        Ok(recording.play(&run.folder, context)?.with_warnings(context))
    }
}

impl Job for Add {
    type Row = Summary;
    type Output = Results;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Results> {
        self.play(context)?.hand_over(sink)
    }
}

impl Command for Add {
    const NAME: &str = "add";
    const ABOUT: &str = "Enter latecomers in a finished tournament, and keep the games that it has";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --agents ab:1,ab:2 --against random,winblock --games 100 --out class",
        "ttt-lab add class --agents ab:3",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        self.restated.decimal_comma &= terminal.format != OutputFormat::Csv;
        print_run(&self.play(&terminal.context)?, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        stored(&self.run_in(context)?)
    }
}

impl HasSettings for Add {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("folder", "DIR", |job| &mut job.folder)
            .help("The folder of a finished tournament")
            .operand()
            .required();
        settings
            .agents(|job| &mut job.agents)
            .help("The latecomers, such as python:late/ann.py, or a folder of them")
            .required();
        settings.group(|job| &mut job.restated);
    }
}
