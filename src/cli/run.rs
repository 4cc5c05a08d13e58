//! `ttt-lab run`.

use std::path::PathBuf;

use clap::Args;

use super::flags::{Common, count};
use super::progress::{bar, stop_on_signal};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Job, Setup, report};
use crate::sheet::Sheet;
use crate::store::Destination;
use crate::units::counted;

/// Run an experiment file, and write its tables, charts and report
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab run experiments/nodes.toml
  ttt-lab run experiments/strength.toml --dry-run")]
pub struct Arguments {
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// Check the file and list its jobs, without running them
    #[arg(long)]
    dry_run: bool,
    /// For a quick trial, play at most N games a pairing and grade at most N positions
    #[arg(long, value_name = "N", value_parser = count)]
    at_most: Option<u64>,
    /// The run folder [default: a new one under results/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace a run that is already in the folder
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    if arguments.at_most.is_some_and(|most| !(1..=1 << 40).contains(&most)) {
        return Err(Error::input("`--at-most` is out of range").fix("try `--at-most 100`"));
    }
    let experiment = Experiment::read(&arguments.file)?;
    let setup = Setup {
        seed: common.seed_or(experiment.seed),
        threads: common.threads(),
        at_most: arguments.at_most,
    };
    let jobs = experiment.jobs(setup)?;
    if arguments.dry_run {
        return common.print_sheet(&Sheet::new(Job::PLAN_COLUMNS, jobs.iter().map(Job::plan)));
    }
    common.start_threads()?;
    let stop = stop_on_signal();
    let folder = experiment.claim(&Destination {
        path: arguments.out.as_deref(),
        command: "run",
        force: arguments.force,
    })?;
    let (total, shown) = (jobs.len() as u64, folder.path.display());
    let progress = bar(total, "jobs", common);
    let started = std::cell::Cell::new(0);
    let verdicts = experiment.run((jobs, setup), (&folder, common.dialect()), &stop, |job| {
        progress.set_position(started.replace(started.get() + 1));
        progress.set_message(format!("({})", job.trim()));
    });
    drop(progress);
    stop.check()
        .map_err(|error| error.fix(format!("{shown} holds the jobs that were finished")))?;
    let verdicts = verdicts?;
    let written = report(&folder.path)?;

    common.remark(&experiment.question)?;
    verdicts.iter().try_for_each(|verdict| common.remark(format!("\n{verdict}")))?;
    common.remark(format!(
        "\n{}, seed {}\nFiles in {shown}: a CSV file for each study, {}",
        counted(total, "job"),
        setup.seed,
        written.join(", ")
    ))
}
