//! The `tournament` command: a round robin or a gauntlet between agents.

mod kept_games;
pub mod results;

use std::path::Path;
use std::sync::Arc;

use super::by_name::Answer;
use super::mark::{ExplainedRow, explained_games};
use super::request::{
    Command, Gives, HasSettings, Job, RunRequest, Settings, StudyJob, StudyKind, StudyParts,
    StudyPlan, StudyRows, run_setters,
};
use super::terminal::Terminal;
use crate::agent::{AgentSpec, Effort};
use crate::arena::cost::{CostedWork, check_cost};
use crate::arena::{
    Contest, GameRecord, Level, Openings, Results, Standing, Summary, balanced_openings,
    constant_evaluation_note, has_constant_evaluation,
};
use crate::base::error::{Error, Result, Warning, WarningKind, message, set};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::Rules;
use crate::files::sheet::{Cell, Columns};
use crate::store::{JobInputs, RunFolder, log_rows, record};
use kept_games::KeptGames;
use results::{ReadLog, print_run, stored, warn_of_programs, with_logs};

/// A round robin, or a [gauntlet](Self::against). One seed gives the same games on any number of
/// threads.
///
/// ```
/// use ttt_lab::{Rules, Tournament};
///
/// let results = Tournament::new(Rules::default())
///     .agent("ab:9".parse()?)
///     .agent("random".parse()?)
///     .games(100)
///     .run()?;
/// let first = &results.summaries()[0];
/// assert_eq!((first.agent(), first.losses()), ("ab:9", 0));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Tournament {
    pub(super) agents: Vec<AgentSpec>,
    pub(super) opponents: Vec<AgentSpec>,
    pub(crate) run: RunRequest,
    pub(super) threads: Option<usize>,
}

impl Tournament {
    /// A tournament with no agents yet, 1,000 games a pairing, a fresh seed, and all cores.
    pub fn new(rules: Rules) -> Self {
        Self { run: RunRequest::new(rules), ..Self::default() }
    }

    /// Enters an agent.
    pub fn agent(self, spec: AgentSpec) -> Self {
        self.agents([spec])
    }

    /// Adds several agents. `python:FOLDER` adds every student's submission in that folder.
    pub fn agents(mut self, specs: impl IntoIterator<Item = AgentSpec>) -> Self {
        self.agents.extend(specs);
        self
    }

    /// Makes it a gauntlet: each agent plays these opponents, and not the other agents.
    ///
    /// ```
    /// use ttt_lab::{AgentSpec, Rules, Tournament};
    ///
    /// let results = Tournament::new(Rules::default())
    ///     .agents(AgentSpec::parse_list("ab:1..3")?)
    ///     .against(AgentSpec::parse_list("random,winblock")?)
    ///     .games(10)
    ///     .run()?;
    /// assert_eq!(results.summaries().len(), 2 * 3 * 2);
    /// # Ok::<(), ttt_lab::Error>(())
    /// ```
    pub fn against(mut self, specs: impl IntoIterator<Item = AgentSpec>) -> Self {
        self.opponents.extend(specs);
        self
    }

    run_setters!();

    /// Sets the worker threads of [`run`](Self::run), [`run_with`](Self::run_with) and
    /// [`run_into`](Self::run_into). As a [`Job`] it uses the threads of its [`Context`].
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Plays every game. A panic in an agent of your own ends the run and is passed on.
    pub fn run(&self) -> Result<Results> {
        self.run_in(&self.own_context())
    }

    /// Like [`run`](Self::run), and shows `watch` each game, in order.
    pub fn run_with(&self, mut watch: impl FnMut(&GameRecord)) -> Result<Results> {
        let context = self.own_context();
        if !self.run.is_stored {
            return self.play(&context, watch);
        }
        // A stored run's games go straight to disk, so they are read back for `watch`.
        let results = self.play(&context, |_| {})?;
        if let Some(folder) = results.folder() {
            RunFolder::open(folder)?.games()?.try_for_each(|game| game.map(|game| watch(&game)))?;
        }
        Ok(results)
    }

    /// Like [`run`](Self::run), and writes the same files as the `tournament` command.
    /// `folder` is created if need be, and must not hold a run.
    pub fn run_into(&self, folder: impl AsRef<Path>) -> Result<Results> {
        self.clone().out(folder.as_ref()).run()
    }

    /// Plays the games. If the job is cancelled, the results cover the games finished so far.
    pub(crate) fn play(
        &self,
        context: &Context,
        watch: impl FnMut(&GameRecord),
    ) -> Result<Results> {
        let mut contest = self.contest(context)?;
        check_cost(&[CostedWork::Games(contest.clone())], context)?;
        if let Some(Openings::File(path, _)) = &self.run.openings {
            self.run.destination.check_spares(&JobInputs::default().files([path]))?;
        }
        self.note_constant_evaluations(&mut contest, context);
        if contest.schedule.settings.balanced {
            self.run.destination.check()?;
            let openings = balanced_openings(&contest.schedule, context)?;
            Arc::make_mut(&mut contest.schedule).settings.openings = openings;
        }
        if self.run.is_stored {
            let command = if self.run.settings.levels.is_empty() { Self::NAME } else { "compare" };
            let results = record(contest, command, &self.run.destination, context)?;
            return Ok(results.with_warnings(context));
        }
        let results = Results::new(contest.tally(context, watch)?, None).with_warnings(context);
        warn_of_programs(&contest.entrants, context);
        Ok(results)
    }

    fn note_constant_evaluations(&self, contest: &mut Contest, context: &Context) {
        let Contest { schedule, definitions, .. } = contest;
        let rules = schedule.settings.rules;
        let constant = (self.agents.iter().chain(&self.opponents))
            .filter(|spec| has_constant_evaluation(spec, rules, definitions, &context.stop));
        Arc::make_mut(schedule).constant_evaluations =
            constant.map(|spec| spec.name().to_owned()).collect();
        if let Some(note) = constant_evaluation_note(schedule) {
            context.warn(Warning::new(WarningKind::Setup, note.to_string().replace('\n', "\n  ")));
        }
    }

    fn own_context(&self) -> Context {
        self.threads.into_iter().fold(Context::new().insist(true), Context::threads)
    }

    fn contest(&self, context: &Context) -> Result<Contest> {
        let settings = self.run.final_settings();
        if settings.shard.is_some() && self.run.seed.is_none() {
            let fix = message!["give every shard the same one, as in ", set("seed", 1)];
            return Err(Error::input("shards must share a seed, and none is given").fix(fix));
        }
        let definitions = self.run.names.checked()?;
        Contest::against(settings, &self.agents, &self.opponents, definitions, context)
    }

    /// A study's columns. A comparison has `depth` even with one depth, since a sweep may give some
    /// jobs one and others several. With an anchor the ratings follow, for want of standings.
    fn study_columns(&self) -> (Columns<Summary>, Columns<Standing>) {
        let settings = &self.run.settings;
        let is_by_depth = matches!(settings.levels[..], [Level(Effort::Depth(_)), ..]);
        let summary =
            Summary::columns(settings.timing).and_if(is_by_depth, Summary::depth_column());
        (summary, Standing::rating_columns(settings.anchor.is_some()))
    }

    pub(super) fn summary_rows(&self, results: &Results) -> Vec<Vec<Cell>> {
        let ((columns, ratings), standings) = (self.study_columns(), results.standings());
        let row = |summary: &Summary| {
            let own = standings.iter().find(|standing| standing.agent == summary.indices[0]);
            [columns.cells(summary), ratings.cells(own.expect("each agent has a standing"))]
                .concat()
        };
        results.summaries().iter().map(row).collect()
    }
}

impl Job for Tournament {
    type Row = Summary;
    type Output = Results;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Results> {
        self.play(context, |_| {})?.hand_over(sink)
    }
}

impl Command for Tournament {
    const NAME: &str = "tournament";
    const ABOUT: &str =
        "Play a round robin or a gauntlet, and write its games and summaries as CSV";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --agents ab:6,random --games 10000",
        "ttt-lab tournament --game 6x7 --agents ab:1..4,random --games 200 --seed 1",
        "ttt-lab tournament --game 6x7 --agents ab:1..4 --against random,winblock --games 100",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);
    const STUDY: Option<StudyKind> = Some(StudyKind::of::<Self>("tournament", "score"));

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        self.run.is_stored = true;
        print_run(&self.play(&terminal.context, |_| {})?, terminal)
    }

    fn answer(mut self, context: &Context) -> Result<Answer> {
        self.run.is_stored = self.run.destination.path.is_some();
        if self.run.is_stored {
            return stored(&self.run_in(context)?);
        }
        let mut kept = KeptGames::default();
        let results = self.play(context, |game| kept.push(game))?;
        results.check_complete()?;
        let schedule = results.tally.schedule.clone();
        let read: Arc<ReadLog> = Arc::new(move |log, context, sink| {
            let (games, meter) = (kept.games(&schedule)?, context.meter("games read", None));
            games.zip(0..).try_for_each(|(game, done)| {
                meter.step(done)?;
                log_rows(&game, log).into_iter().try_for_each(&mut *sink)
            })
        });
        Ok(with_logs(&results, read))
    }
}

impl HasSettings for Tournament {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .agents(|job| &mut job.agents)
            .help("Agents such as ab:6,random, or a class as python:FOLDER (see `ttt-lab list agents`)")
            .required();
        settings
            .specs("against", |job| &mut job.opponents)
            .help("Fixed opponents: each of the agents plays these, and not the other agents");
        settings.group(|job| &mut job.run);
    }
}

impl StudyJob for Tournament {
    fn parts(&mut self) -> StudyParts<'_> {
        StudyParts { agents: &mut self.agents, opponents: &mut self.opponents, ..self.run.parts() }
    }

    fn cap(&mut self, most: u64) {
        self.run.cap(most);
    }

    fn plan(&self, context: &Context) -> Result<StudyPlan> {
        let contest = self.contest(context)?;
        let (rules, agents) = (contest.schedule.settings.rules, contest.schedule.names.clone());
        let size = counted(contest.schedule.total_games(), "game");
        Ok(StudyPlan { rules, agents, reference: None, size, task: CostedWork::Games(contest) })
    }

    fn settle(&mut self, context: &Context) -> Result<()> {
        if self.run.settings.balanced {
            self.run.openings = Some(balanced_openings(&self.contest(context)?.schedule, context)?);
            self.run.settings.balanced = false;
        }
        Ok(())
    }

    fn column_names(&self) -> Vec<String> {
        let (summary, ratings) = self.study_columns();
        [summary.names(), ratings.names()].concat()
    }

    fn study_rows(&self, context: &Context) -> Result<StudyRows> {
        let (results, settings) = (self.run_in(context)?, &self.run.settings);
        let verdict = settings.has_verdict().then(|| results.verdict().replace("\n\n", "\n"));
        Ok(StudyRows { rows: self.summary_rows(&results), verdict })
    }

    fn explained_rows(&self, context: &Context) -> Result<Vec<ExplainedRow>> {
        explained_games(self, context)
    }
}
