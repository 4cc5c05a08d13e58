//! `merge`: joins the shards of a run.

use std::path::PathBuf;

use super::by_name::Answer;
use super::request::{Command, FromText, Gives, HasSettings, Job, Restated, Settings, setters};
use super::terminal::Terminal;
use super::terminal::output::OutputFormat;
use super::tournament::results::{print_run, stored};
use crate::arena::{Results, Summary};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::store::{Destination, Shards};

/// Joins the shards of a run into the folder that one machine would have written.
///
/// ```
/// use ttt_lab::{AgentSpec, Context, Job, Merge, Rules, Tournament};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let [first, second, whole] = ["1", "2", "whole"].map(|name| scratch.path().join(name));
///
/// let agents = AgentSpec::parse_list("ab:2,random")?;
/// let run = Tournament::new(Rules::default()).agents(agents).seed(1);
/// run.clone().shard(1, 2)?.run_into(&first)?;
/// run.clone().shard(2, 2)?.run_into(&second)?;
/// let merged = Merge::new([first, second]).out(whole).run_in(&Context::new())?;
/// assert_eq!(merged.to_string(), run.run()?.to_string());
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Merge {
    shards: Vec<PathBuf>,
    destination: Destination,
    restated: Restated,
}

impl Merge {
    /// A request to merge the shards in these folders, which may be in any order.
    pub fn new(shards: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { shards: shards.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Sets the folder to write; by default a new one under `results/runs`.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.destination.path = Some(folder.into());
        self
    }

    setters! {
        /// Replaces a run that is already in the folder.
        force: bool => destination.force;
    }

    /// Merges the shards. If cancelled, the results cover the games merged so far.
    fn join(&self, context: &Context) -> Result<Results> {
        let shards = Shards::open(&self.shards)?;
        let settings = &shards.manifest.settings;
        self.restated.check(settings.seed, settings.decimal_comma)?;
        Ok(shards.merge(&self.destination, context)?.with_warnings(context))
    }
}

impl Job for Merge {
    type Row = Summary;
    type Output = Results;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(Summary) -> Result<()>,
    ) -> Result<Results> {
        self.join(context)?.hand_over(sink)
    }
}

impl Command for Merge {
    const NAME: &str = "merge";
    const ABOUT: &str =
        "Join the shards of a run into the folder that one machine would have written";
    const EXAMPLES: &[&str] = &[
        "ttt-lab tournament --agents ab:6,random --games 1000 --seed 1 --shard 1/2 --out part1",
        "ttt-lab tournament --agents ab:6,random --games 1000 --seed 1 --shard 2/2 --out part2",
        "ttt-lab merge part1 part2 --out whole",
    ];
    const GIVES: Option<Gives> = Some(Gives::Run);

    fn print(mut self, terminal: &Terminal) -> Result<()> {
        self.restated.decimal_comma &= terminal.format != OutputFormat::Csv;
        print_run(&self.join(&terminal.context)?, terminal)
    }

    fn answer(self, context: &Context) -> Result<Answer> {
        stored(&self.run_in(context)?)
    }
}

impl HasSettings for Merge {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .list_of("shards", "DIR", |job, paths| {
                let paths = paths.iter().map(|path| PathBuf::from_os_text(path, "shards"));
                paths.collect::<Result<_>>().map(|paths| job.shards = paths)
            })
            .help("The folder of every shard, in any order")
            .operand()
            .required();
        settings.group(|job| &mut job.destination);
        settings.group(|job| &mut job.restated);
    }
}
