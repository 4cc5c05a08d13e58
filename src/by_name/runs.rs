//! The answers of the jobs that play games, and of experiments.

use std::path::Path;
use std::sync::Arc;

use super::answer::Answer;
use super::kept_games::KeptGames;
use super::table::Table;
use crate::arena::Results;
use crate::error::{Error, Result, Warning, WarningKind, message};
use crate::experiment::{self, PlannedJob};
use crate::jobs::{
    Add, Compare, Experiment, Merge, Resume, Resumed, STUDY_KINDS, Tournament, Tune,
};
use crate::report::{conclusion, main_chart, rules_line};
use crate::request::Job;
use crate::store::{Folder, LOGS, MOVE_LOG, RunFolder, column_names, log_rows};
use crate::study::tune::TUNED;
use crate::system::Context;
use crate::text::counted;

/// The answer of the run or the experiment in `folder`, as far as it was played. It writes nothing.
pub fn read(folder: impl AsRef<Path>, context: &Context) -> Result<Answer> {
    let folder = Folder::open(folder.as_ref())?;
    if folder.holds_experiment()? {
        return of_experiment(&folder, context);
    }
    let run = RunFolder::read(folder)?;
    let results = run.results_in(context)?;
    if let Some(folder) = results.folder().filter(|_| !results.is_complete()) {
        let words = message![
            "the run is unfinished\n  ",
            run.manifest.how_to_finish("to finish it: ", folder)
        ];
        context.warn(Warning::new(WarningKind::Doubt, words));
    }
    stored(&results)
}

pub fn tournament(mut job: Tournament, context: &Context) -> Result<Answer> {
    job.run.is_stored = job.run.destination.path.is_some();
    if job.run.is_stored {
        return stored(&job.run_in(context)?);
    }
    let mut kept = KeptGames::default();
    let results = job.play(context, |game| kept.push(game))?;
    results.check_complete()?;
    let (kept, schedule) = (Arc::new(kept), results.tally.schedule.clone());
    Ok(with_logs(&results, move |log, context| {
        let mut table = Table::new(column_names(log, &schedule));
        let (games, meter) = (kept.games(&schedule)?, context.meter("games read", None));
        for (game, done) in games.zip(0..) {
            meter.step(done)?;
            log_rows(&game, log).into_iter().try_for_each(|row| table.push(row))?;
        }
        Ok(table)
    }))
}

pub fn compare(job: Compare, context: &Context) -> Result<Answer> {
    tournament(job.tournament()?, context)
}

pub fn resume(job: Resume, context: &Context) -> Result<Answer> {
    match job.run_in(context)? {
        Resumed::Games(results) => stored(&results),
        Resumed::Experiment(_) => read(&job.folder, context),
    }
}

pub fn merge(job: Merge, context: &Context) -> Result<Answer> {
    stored(&job.run_in(context)?)
}

pub fn add(job: Add, context: &Context) -> Result<Answer> {
    stored(&job.run_in(context)?)
}

pub fn tune(job: Tune, context: &Context) -> Result<Answer> {
    let tuned = job.run_in(context)?;
    let heading = format!("{TUNED} = {}\n\nAgainst the original:\n\n", tuned.formula());
    Ok(totals(tuned.check(), tuned.seed(), heading).with_fact("formula", tuned.formula()))
}

pub fn experiment(job: Experiment, context: &Context) -> Result<Answer> {
    if job.is_dry_run {
        let (_, setup, jobs) = job.plan(context)?;
        let text =
            format!("Checked {}, which the table `jobs` lists", counted(jobs.len() as u64, "job"));
        let answer = Answer::default().with_fact("seed", setup.seed.to_string());
        let table = Table::of(PlannedJob::columns().sheet(&jobs));
        return Ok(answer.with_fact("text", text).with_table("jobs", table));
    }
    // Its report has given the warnings about its charts already.
    read(job.run_in(context)?.folder(), &context.inner())
}

fn of_experiment(folder: &Folder, context: &Context) -> Result<Answer> {
    let (page, seed) = experiment::read_page(folder, STUDY_KINDS, context)?;
    let verdict = page.verdict.join("\n\n");
    let mut answer = Answer::default()
        .with_fact("seed", seed.to_string())
        .with_fact("folder", &folder.path)
        .with_fact("text", format!("{}\n\n{verdict}", page.title).trim())
        .with_fact("verdict", verdict);
    answer.charts = page.drawings();
    let sheets = page.sheets.into_iter();
    Ok(sheets.fold(answer, |answer, (name, sheet)| answer.with_table(&name, Table::of(sheet))))
}

/// All that follows from the tally. `text` is the start of that fact.
fn totals(results: &Results, seed: u64, mut text: String) -> Answer {
    let (tally, settings) = (&results.tally, &results.tally.schedule.settings);
    let (verdict, games) = (conclusion(tally).join("\n\n"), counted(tally.played(), "game"));
    text += &format!("{}\n\n{results}\n\n{games}, seed {seed}", rules_line(settings.rules));
    if settings.has_verdict() {
        text += &format!("\n\nVerdict: {verdict}");
    }
    let mut answer = Answer::default()
        .with_table("summary", Table::of(tally.summary_sheet()))
        .with_table("standings", Table::of(tally.standings_sheet()))
        .with_table("excluded", Table::of(tally.excluded_sheet()))
        .with_fact("seed", seed.to_string())
        .with_fact("game", settings.rules.to_string())
        .with_fact("text", text)
        .with_fact("verdict", verdict);
    answer.charts.extend(main_chart(tally));
    answer
}

/// `make` gives the log with that number.
fn with_logs(
    results: &Results,
    make: impl Fn(usize, &Context) -> Result<Table> + Clone + Send + Sync + 'static,
) -> Answer {
    let settings = &results.tally.schedule.settings;
    let logs = LOGS.into_iter().enumerate().rev();
    logs.filter(|(log, _)| *log != MOVE_LOG || settings.log_moves).fold(
        totals(results, settings.seed, String::new()),
        |answer, (log, file)| {
            let make = make.clone();
            answer
                .with_later_table(file.trim_end_matches(".csv"), move |context| make(log, context))
        },
    )
}

fn stored(results: &Results) -> Result<Answer> {
    let folder = results.folder().expect("the run is stored");
    // The working folder may have changed by the time that a log is read.
    let path = std::path::absolute(folder).unwrap_or(folder.into());
    let (manifest, played) = (Arc::new(RunFolder::open(&path)?.manifest), results.tally.played());
    let answer = with_logs(results, move |log, context| {
        let run = RunFolder::open(&path)?;
        if manifest.first_difference(&run.manifest).is_some() {
            return Err(Error::input(format!("the run in {} has changed since", path.display()))
                .fix("read the folder again"));
        }
        let mut table = Ok(Table::new(column_names(log, &run.schedule)));
        run.read_log(log, played, context, &mut |row| {
            if let Ok(Err(error)) = table.as_mut().map(|table| table.push(row)) {
                table = Err(error);
            }
        })?;
        table
    });
    Ok(answer.with_fact("folder", folder))
}
