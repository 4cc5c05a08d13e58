//! What a run of games shows when it ends: its warnings, its text, and its tables for Python.

use std::path::Path;
use std::sync::Arc;

use crate::agent::Entrant;
use crate::arena::{Results, Summary, Throughput, cautions, footnotes, forfeit_counts};
use crate::base::error::{Error, Result, Warning, WarningKind, message, setting};
use crate::base::system::Context;
use crate::base::text::{counted, grouped, path_word};
use crate::commands::by_name::{Answer, Table};
use crate::commands::terminal::Terminal;
use crate::commands::terminal::output::{print, tell};
use crate::files::sheet::Cell;
use crate::report::{conclusion, main_chart, rules_line};
use crate::store::{
    FORFEITS, Folder, LOGS, MOVE_LOG, PRINTED, RunFolder, STALE_NOTICE, column_names,
};

const MAX_FORFEITERS_NAMED: usize = 8;

/// Warns of each outside program's first forfeit, for a job that keeps no log of forfeits.
pub fn warn_of_programs(entrants: &[Entrant], context: &Context) {
    for entrant in entrants {
        if let Some(why) = entrant.program().and_then(|program| program.first_forfeit()) {
            let words = format!("the first forfeit by {} was {why}", entrant.name);
            context.warn(Warning::new(WarningKind::FirstFault, words));
        }
    }
}

impl Results {
    /// Emits the run's warnings, including who forfeited and which file has the reasons.
    pub(crate) fn with_warnings(self, context: &Context) -> Self {
        cautions(&self.tally).into_iter().for_each(|caution| context.warn(caution));
        let warn = |words: String| context.warn(Warning::new(WarningKind::Forfeit, words));
        let counts = forfeit_counts(&self.tally);
        let Some(folder) = self.folder().filter(|_| !counts.is_empty()) else {
            counts.into_iter().for_each(|count| warn(count + "; forfeits count as losses"));
            return self;
        };
        let mut words = match counts.len() {
            ..=MAX_FORFEITERS_NAMED => counts.join("\n  "),
            agents => format!("{agents} agents forfeited games"),
        };
        let [log, printed] = [FORFEITS, PRINTED].map(|name| folder.join(name));
        words += &format!("\n  forfeits count as losses; {} says why", log.display());
        if printed.exists() {
            words += &format!("\n  {} has what the programs printed", printed.display());
        }
        warn(words);
        self
    }

    /// Passes the summaries to a job's `sink`, unless the run was cancelled.
    pub(crate) fn hand_over(self, sink: &mut dyn FnMut(Summary) -> Result<()>) -> Result<Self> {
        self.check_complete()?;
        self.summaries().iter().cloned().try_for_each(sink).map(|()| self)
    }

    /// Fails if the run was cancelled before its last game.
    pub(crate) fn check_complete(&self) -> Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        let Some(folder) = self.folder() else { return Err(Error::interrupted("interrupted")) };
        let (played, total) =
            (grouped(self.tally.played()), counted(self.tally.schedule.total_games(), "game"));
        // Only a merge writes a folder without playing, and so without a pace.
        let fix = match self.pace {
            Some(_) => {
                RunFolder::open(folder)?.manifest.how_to_finish("to finish the run: ", folder)
            }
            None => message!["merge again with ", setting("force")],
        };
        let cause = format!("interrupted: the files hold the first {played} of {total}");
        Err(Error::interrupted(cause).fix(fix))
    }
}

pub fn print_tables(results: &Results, terminal: &Terminal) -> Result<()> {
    if terminal.is_table() {
        print(results)
    } else {
        terminal.print_sheet(&results.tally.summary_sheet())?;
        footnotes(&results.tally).into_iter().try_for_each(|note| terminal.remark(note))
    }
}

/// Prints the results and where the files are. An unfinished run ends in an error.
pub fn print_run(results: &Results, terminal: &Terminal) -> Result<()> {
    let (settings, path) =
        (&results.tally.schedule.settings, results.folder().unwrap_or(Path::new(".")));
    let (notice, report) = (path.join(STALE_NOTICE), format!("ttt-lab report {}", path_word(path)));
    if notice.exists() {
        let notice = notice.display();
        tell(format!(
            "warning: the report is out of date, as {notice} says\n  to make it again: {report}"
        ));
    }
    let printed = || {
        terminal.state_rules(settings.rules)?;
        print_tables(results, terminal)?;
        terminal.screen.say_warnings();
        let files = Folder::open(path)?.contents().collect::<Vec<_>>().join(", ");
        let (pace, seed, shown) = (pace(results), settings.seed, path.display());
        terminal.remark(format!(
            "\n{pace}, seed {seed}\nFiles in {shown}: {files}\nFor charts and a workbook: {report}"
        ))
    };
    // Report an interruption first: Ctrl-C also closes a pipe, which would count as success.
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
    let Some(Throughput { games, time }) = results.pace.filter(|pace| pace.games > 0) else {
        return all;
    };
    let (seconds, rate) = (time.as_secs_f64(), games as f64 / time.as_secs_f64());
    let rate = if rate < 100.0 { format!("{rate:.2}") } else { grouped(rate as u64) };
    let part =
        if games < played { format!(", the last {}", grouped(games)) } else { String::new() };
    format!("{all}{part} in {seconds:.2} s ({rate} games a second)")
}

/// Builds the tables, facts and chart that Python gets for a run. `text` is put before the printed
/// summary.
pub fn totals(results: &Results, seed: u64, mut text: String) -> Answer {
    let (tally, settings) = (&results.tally, &results.tally.schedule.settings);
    let paragraphs: Vec<String> = conclusion(tally).iter().map(ToString::to_string).collect();
    let (verdict, games) = (paragraphs.join("\n\n"), counted(tally.played(), "game"));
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

/// Passes the rows of the log with a given number to a sink.
pub type ReadLog =
    dyn Fn(usize, &Context, &mut dyn FnMut(Vec<Cell>) -> Result<()>) -> Result<()> + Send + Sync;

/// The answer for Python, with the run's logs, each of which is `read` when it is asked for.
pub fn with_logs(results: &Results, read: Arc<ReadLog>) -> Answer {
    let (mut answer, schedule) =
        (totals(results, results.seed(), String::new()), &results.tally.schedule);
    for log in (0..LOGS.len()).rev().filter(|&log| log != MOVE_LOG || schedule.settings.log_moves) {
        let (read, columns) = (read.clone(), column_names(log, schedule));
        answer = answer.with_later_table(LOGS[log].trim_end_matches(".csv"), move |context| {
            let mut table = Table::new(columns.clone());
            read(log, context, &mut |row| table.push(row)).map(|()| table)
        });
    }
    answer
}

/// The answer for Python of a run that has a folder.
pub fn stored(results: &Results) -> Result<Answer> {
    let folder = results.folder().expect("the run is stored");
    // Keep an absolute path: logs are read lazily, and the working directory may change first.
    let path = std::path::absolute(folder).unwrap_or(folder.into());
    let (manifest, played) = (RunFolder::open(&path)?.manifest, results.tally.played());
    let read: Arc<ReadLog> = Arc::new(move |log, context, sink| {
        let run = RunFolder::open(&path)?;
        if manifest.first_difference(&run.manifest).is_some() {
            return Err(Error::input(format!("the run in {} has changed since", path.display()))
                .fix("read the folder again"));
        }
        run.read_log(log, played, context, sink)
    });
    Ok(with_logs(results, read).with_fact("folder", folder))
}
