//! `resume`: finishes an interrupted run or experiment.

use std::path::PathBuf;

use super::by_name::{Answer, read};
use super::experiment::{self, ExperimentResults, print_experiment};
use super::request::{Command, Gives, HasSettings, Job, Restated, Settings};
use super::terminal::Terminal;
use super::terminal::output::OutputFormat;
use super::tournament::results::{print_run, stored};
use crate::arena::{Results, Summary};
use crate::base::error::{Error, Result};
use crate::base::system::Context;
use crate::base::text::path_word;
use crate::eval::model::is_model_file;
use crate::store::{self, Folder, RunFolder};

/// Finishes a run or an experiment that was cancelled, killed or cut short by a full disk.
///
/// ```
/// use ttt_lab::{AgentSpec, Context, Job, Resume, Resumed, Rules, Tournament};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
///
/// let cancelled = Context::new();
/// cancelled.cancel();
/// let run = Tournament::new(Rules::default()).agents(AgentSpec::parse_list("ab:2,random")?);
/// let _ = run.out(folder).run_in(&cancelled);
/// let Resumed::Games(results) = Resume::new(folder).run_in(&Context::new())? else { panic!() };
/// assert_eq!(results.summaries()[0].games(), 1000);
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Resume {
    folder: PathBuf,
    restated: Restated,
}

/// What a [`Resume`] finished.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Resumed {
    /// A tournament or a comparison.
    Games(Results),
    /// An experiment; `None` if it was complete already.
    Experiment(Option<ExperimentResults>),
}

impl Resume {
    /// A request to finish the run or experiment in `folder`.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Finishes the run. If cancelled again, the results cover the games finished so far.
    fn finish(&self, context: &Context) -> Result<Resumed> {
        if is_model_file(&self.folder) {
            let (shown, word) = (self.folder.display(), path_word(&self.folder));
            return Err(Error::input(format!("{shown} is a model, not the folder of a run"))
                .fix(format!("to train it further: ttt-lab train --out {word} --resume")));
        }
        let folder = Folder::reopen(&self.folder)?;
        if folder.holds_experiment()? {
            return experiment::resume(folder, &self.restated, context).map(Resumed::Experiment);
        }
        let run = RunFolder::read(folder)?;
        self.restated.check(run.manifest.settings.seed, run.manifest.settings.decimal_comma)?;
        Ok(Resumed::Games(store::resume(&run, context)?.with_warnings(context)))
    }
}

impl Job for Resume {
    type Row = Summary;
    type Output = Resumed;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Resumed> {
        match self.finish(context)? {
            Resumed::Games(results) => results.hand_over(sink).map(Resumed::Games),
            experiment => Ok(experiment),
        }
    }
}

impl Command for Resume {
    const NAME: &str = "resume";
    const ABOUT: &str = "Finish a run that was interrupted, killed or cut short by a full disk";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --game 6x7 --agents ab:4,random --games 1000 --out long",
        "ttt-lab resume long",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        // With CSV output `--decimal-comma` applies to that output, so it need not match the run.
        self.restated.decimal_comma &= terminal.format != OutputFormat::Csv;
        match self.finish(&terminal.context)? {
            Resumed::Games(results) => print_run(&results, terminal),
            Resumed::Experiment(Some(results)) => print_experiment(&results, terminal),
            Resumed::Experiment(None) => terminal.print_deferred(""),
        }
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        match self.run_in(context)? {
            Resumed::Games(results) => stored(&results),
            Resumed::Experiment(_) => read(&self.folder, context),
        }
    }
}

impl HasSettings for Resume {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("folder", "DIR", |job| &mut job.folder)
            .help("The folder of a tournament, a comparison or an experiment")
            .operand()
            .required();
        settings.group(|job| &mut job.restated);
    }
}
