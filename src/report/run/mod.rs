//! The report of a tournament or a comparison, from its run folder.

mod digest;
mod figures;
mod logs;

use super::document::Document;
use super::paper::Paper;
use crate::arena::{Schedule, Tally, cautions, footnotes};
use crate::error::{Result, Warning, WarningKind};
use crate::store::{OPENINGS, RunFolder, resume_command};
use crate::study::verdict;
use crate::system::Context;
use crate::text::{counted, grouped};
use digest::Digest;

/// With more agents in a round robin, the verdict's list of who beats whom is past reading.
const MOST_AGENTS_LISTED: usize = 32;

/// Writes the report into the run's folder, and returns the names of its files.
pub fn report_run(run: &RunFolder, paper: &Paper, context: &Context) -> Result<Vec<String>> {
    let (mut digest, meter) =
        (Digest::new(run.schedule.clone()), context.meter("games read", run.manifest.games_played));
    for game in run.games()? {
        digest.add(&game?);
        meter.step(digest.tally.played())?;
    }
    drop(meter);
    if !digest.tally.is_complete() {
        let command = resume_command(&run.folder.path);
        let words = format!(
            "the run is unfinished, so this covers only part of it\n  to finish it: {command}"
        );
        context.warn(Warning::new(WarningKind::Doubt, words));
    }
    let (tally, schedule, openings) = (&digest.tally, &run.schedule, run.manifest.openings_file());
    let mut notes = vec![format!(
        "{}: {}. {} with seed {}. Intervals are 95%.",
        schedule.settings.rules,
        schedule.settings.rules.in_words(),
        counted(tally.played(), "game"),
        schedule.settings.seed
    )];
    notes.extend(
        cautions(tally)
            .iter()
            .map(|caution| format!("Warning: {}.", caution.with_flags().replace("\n  ", "; "))),
    );
    notes.extend(footnotes(tally).iter().map(|note| note.replace('\n', " ")));
    if !schedule.logs_work && schedule.settings.rules.gravity() {
        notes.push(
            "An earlier engine played this run. Under gravity it counted too few nodes for `ab`."
                .into(),
        );
    }
    let sheets = [("standings", tally.standings_sheet()), ("summary", tally.summary_sheet())];
    let sheets = sheets.map(|(name, sheet)| (name.to_owned(), sheet));
    let tables = paper.write_tables(&run.folder.path, &sheets)?;
    let document = Document {
        title: &title(schedule),
        verdict: &conclusion(tally),
        notes,
        figures: figures::all(&digest).into_iter().chain(figures::tables(&run.manifest)).collect(),
        sheets: &sheets,
        command: &run.manifest.command_line(),
    };
    let meter = context.meter("rows written", logs::rows_that_fit(run, &digest));
    let mut names = document
        .write(&run.folder.path, paper, context, |book| logs::append(book, run, &digest, &meter))?;
    names.extend(tables);
    if let Some(text) = openings {
        run.folder.replace(OPENINGS, text.as_bytes())?;
        names.push(OPENINGS.to_owned());
    }
    Ok(names)
}

fn title(schedule: &Schedule) -> String {
    match &schedule.names[..] {
        [first, second] => format!("{first} against {second}"),
        names if schedule.settings.levels.is_empty() => {
            format!("A tournament of {} agents", names.len())
        }
        names => {
            format!("A comparison of {} evaluations", names.len() / schedule.settings.levels.len())
        }
    }
}

fn conclusion(tally: &Tally) -> Vec<String> {
    let schedule = &tally.schedule;
    if !tally.is_complete() {
        return vec![format!(
            "No verdict: the run is unfinished.\nThis report covers the first {} of {}. \
                 Pairings are played in turn, so agents may have met different opponents.",
            grouped(tally.played()),
            counted(schedule.total_games(), "game")
        )];
    }
    if let Some(shard) = schedule.settings.shard {
        return vec![format!(
            "No verdict: this is shard {shard} alone.\nJoin the shards with `ttt-lab merge`, and report that."
        )];
    }
    let mut paragraphs = verdict(tally);
    if schedule.groups().any(|group| group.len() > MOST_AGENTS_LISTED) {
        for paragraph in &mut paragraphs {
            paragraph.truncate(paragraph.find('\n').unwrap_or(paragraph.len()));
        }
    }
    paragraphs
}
