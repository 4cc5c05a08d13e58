//! Prints the runs: `tournament`, `compare`, `resume`, `merge`, `add`, `tune`, `run` and `report`.

use std::path::Path;

use super::output::{Format, print, tell};
use super::terminal::{Terminal, print_notes};
use crate::arena::{Pace, Results, footnotes};
use crate::error::Result;
use crate::experiment::{ExperimentResults, PlannedJob};
use crate::jobs::{Add, Compare, Experiment, Merge, Report, Resume, Resumed, Tournament, Tune};
use crate::request::Job;
use crate::store::{Folder, STALE_NOTICE};
use crate::study::tune::TUNED;
use crate::text::{counted, grouped, path_word};

pub fn tournament(mut job: Tournament, terminal: &Terminal) -> Result<()> {
    job.run.is_stored = true;
    print_run(&job.play(&terminal.context, |_| {})?, terminal)
}

pub fn compare(job: Compare, terminal: &Terminal) -> Result<()> {
    tournament(job.tournament()?, terminal)
}

pub fn resume(mut job: Resume, terminal: &Terminal) -> Result<()> {
    // With CSV output the flag has a use even if the run's files keep their form.
    job.restated.decimal_comma &= terminal.format != Format::Csv;
    match job.finish(&terminal.context)? {
        Resumed::Games(results) => print_run(&results, terminal),
        Resumed::Experiment(Some(results)) => print_experiment(&results, terminal),
        Resumed::Experiment(None) => terminal.say_what_waits(""),
    }
}

pub fn merge(mut job: Merge, terminal: &Terminal) -> Result<()> {
    job.restated.decimal_comma &= terminal.format != Format::Csv;
    print_run(&job.join(&terminal.context)?, terminal)
}

pub fn add(mut job: Add, terminal: &Terminal) -> Result<()> {
    job.restated.decimal_comma &= terminal.format != Format::Csv;
    print_run(&job.play(&terminal.context)?, terminal)
}

pub fn tune(mut job: Tune, terminal: &Terminal) -> Result<()> {
    let out = job.out.get_or_insert("tuned.toml".into()).clone();
    let tuned = job.run_in(&terminal.context)?;
    terminal.state_rules(tuned.check().tally.schedule.settings.rules)?;
    terminal.remark(format!(
        "{TUNED} = {}\n\nAgainst the original, on games that the fit never saw:\n",
        tuned.formula()
    ))?;
    print_tables(tuned.check(), terminal)?;
    let (out, verdict) = (out.display(), tuned.check().verdict());
    terminal.remark(format!(
        "\nWrote {out}, for `--evals`; seed {}\n\nVerdict: {verdict}",
        tuned.seed()
    ))
}

pub fn experiment(job: Experiment, terminal: &Terminal) -> Result<()> {
    if job.is_dry_run {
        let (.., jobs) = job.plan(&terminal.context)?;
        return terminal.print_sheet(&PlannedJob::columns().sheet(&jobs));
    }
    print_experiment(&job.run_in(&terminal.context)?, terminal)
}

pub fn report(mut job: Report, terminal: &Terminal) -> Result<()> {
    job.paper.has_latex |= terminal.format == Format::Latex;
    print_notes(job, terminal)
}

fn print_experiment(results: &ExperimentResults, terminal: &Terminal) -> Result<()> {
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

fn print_tables(results: &Results, terminal: &Terminal) -> Result<()> {
    if terminal.is_table() {
        print(results)
    } else {
        terminal.print_sheet(&results.tally.summary_sheet())?;
        footnotes(&results.tally).into_iter().try_for_each(|note| terminal.remark(note))
    }
}

/// Prints the results and where the files are. An unfinished run ends in an error.
fn print_run(results: &Results, terminal: &Terminal) -> Result<()> {
    let (settings, path) =
        (&results.tally.schedule.settings, results.folder().unwrap_or(Path::new(".")));
    if path.join(STALE_NOTICE).exists() {
        tell(format!(
            "warning: the report is out of date, as {} says\n  to make it again: ttt-lab report {}",
            path.join(STALE_NOTICE).display(),
            path_word(path)
        ));
    }
    let printed = || {
        terminal.state_rules(settings.rules)?;
        print_tables(results, terminal)?;
        terminal.screen.say_warnings();
        let files = Folder::open(path)?.contents().collect::<Vec<_>>().join(", ");
        terminal.remark(format!(
            "\n{}, seed {}\nFiles in {}: {files}\nFor charts and a workbook: ttt-lab report {}",
            pace(results),
            settings.seed,
            path.display(),
            path_word(path)
        ))
    };
    // Ctrl-C also ends the reader of a pipe, and must not pass for success.
    results.check_complete().and(printed())?;
    match settings.shard {
        Some(shard) => terminal.remark(format!(
            "This is shard {shard} alone. Once all have ended, join them: \
             ttt-lab merge DIR... --out DIR"
        )),
        None if settings.has_verdict() => {
            terminal.remark(format!("\nVerdict: {}", results.verdict()))
        }
        None => Ok(()),
    }
}

fn pace(results: &Results) -> String {
    let (played, all) = (results.tally.played(), counted(results.tally.played(), "game"));
    let Some(Pace { games, time }) = results.pace.filter(|pace| pace.games > 0) else { return all };
    let (seconds, rate) = (time.as_secs_f64(), games as f64 / time.as_secs_f64());
    let rate = if rate < 100.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
    let part =
        if games < played { format!(", the last {}", grouped(games)) } else { String::new() };
    format!("{all}{part} in {seconds:.2} s ({rate} games a second)")
}
