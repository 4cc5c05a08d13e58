//! The report of a tournament or a comparison, from its run folder.

mod chart_data;
mod figures;

use super::document::Document;
use super::leaderboard::{Leaderboard, Losses};
use super::paper::PaperOptions;
use super::workbook::{MAX_ROWS, ReportWorkbook};
use crate::arena::verdict::{VerdictParagraph, brief_verdict, verdict};
use crate::arena::{RunSettings, Schedule, Tally, cautions, footnotes};
use crate::base::error::{Result, Warning, WarningKind, message};
use crate::base::system::{Context, Meter};
use crate::base::text::{counted, grouped};
use crate::store::{
    FORFEITS, GAME_LOG, HANDOUTS, MOVE_LOG, OPENINGS, PRINTED, RunFolder, column_names,
    explain_forfeits, game_cells,
};
use chart_data::ChartData;

pub use figures::main_chart;

/// With more agents in a round robin, the verdict's list of who beats whom is too long to read.
const MAX_AGENTS_LISTED: usize = 32;

/// Writes the report into the run's folder, and returns the names of its files.
pub fn report_run(run: &RunFolder, paper: &PaperOptions, context: &Context) -> Result<Vec<String>> {
    let mut chart_data = ChartData::new(run.schedule.clone(), run.manifest.has_submissions());
    let meter = context.meter("games read", run.manifest.games_played);
    for game in run.games()? {
        chart_data.add(&game?);
        meter.step(chart_data.tally.played())?;
    }
    drop(meter);
    if !explain_forfeits(&run.folder, &mut chart_data.tally) && chart_data.tally.is_complete() {
        let log = run.folder.file(FORFEITS);
        let words = format!("{} is gone or damaged, so some forfeits lack a cause", log.display());
        context.warn(Warning::new(WarningKind::Doubt, words));
    }
    let printed = std::fs::read(run.folder.file(PRINTED)).unwrap_or_default();
    Losses::explain(&mut chart_data.losses, &chart_data.tally, &String::from_utf8_lossy(&printed));
    if !chart_data.tally.is_complete() {
        let advice = run.manifest.how_to_finish("to finish it: ", &run.folder.path);
        let words = message!["the run is unfinished, so this covers only part of it\n  ", advice];
        context.warn(Warning::new(WarningKind::Doubt, words));
    }
    let tally = &chart_data.tally;
    let sheets = [("standings", tally.standings_sheet()), ("summary", tally.summary_sheet())];
    let sheets = sheets.map(|(name, sheet)| (name.to_owned(), sheet));
    let leaderboard = Leaderboard::new(tally, &chart_data.losses);
    let leaderboard = Some(&leaderboard).filter(|board| board.is_worth_showing());
    let mut attachments = Vec::new();
    if let Some(class) = leaderboard.filter(|_| run.manifest.has_submissions()) {
        attachments.push((HANDOUTS, class.handouts(&handout_notes(tally))?));
    }
    attachments.extend(run.manifest.openings_file().map(|text| (OPENINGS, text.into_bytes())));
    let mut figures = figures::all(&chart_data);
    figures.extend(figures::tables(&run.manifest));
    let document = Document {
        title: &title(&run.schedule),
        verdict: conclusion(tally),
        notes: notes(tally),
        leaderboard,
        figures,
        sheets: &sheets,
        command: &run.manifest.command_line(),
        attachments,
    };
    let meter = context.meter("rows written", rows_that_fit(run, &chart_data));
    let append = |book: &mut ReportWorkbook| append_logs(book, run, &chart_data, &meter);
    document.write(&run.folder.path, paper, context, &append)
}

fn rows_that_fit(run: &RunFolder, chart_data: &ChartData) -> u64 {
    let moves = if run.has_moves() { chart_data.chosen_moves } else { 0 };
    [chart_data.tally.played(), moves].into_iter().filter(|rows| *rows <= MAX_ROWS).sum()
}

/// Streams `games.csv` and `moves.csv` into sheets.
fn append_logs(
    book: &mut ReportWorkbook,
    run: &RunFolder,
    chart_data: &ChartData,
    meter: &Meter,
) -> Result<()> {
    // The run may still be playing, so take only the rows that the charts have counted.
    let (games, moves, schedule) =
        (chart_data.tally.played(), chart_data.chosen_moves, &run.schedule);
    let rows = run.games()?.take(games as usize).zip(1..);
    let rows =
        &mut rows.map(|(game, done)| meter.step(done).and(game).map(|game| game_cells(&game)));
    book.table("games", &column_names(GAME_LOG, schedule), games, rows)?;
    if run.has_moves() {
        let rows = run.move_rows()?.take(moves as usize).zip(games..);
        let rows = &mut rows.map(|(row, done)| meter.step(done).and(row));
        book.table("moves", &column_names(MOVE_LOG, schedule), moves, rows)?;
    }
    Ok(())
}

/// The run's description, then its warnings and footnotes.
fn notes(tally: &Tally) -> Vec<String> {
    let schedule = &tally.schedule;
    let mut notes = vec![description(tally)];
    notes.extend(
        cautions(tally)
            .iter()
            .map(|caution| format!("Warning: {}.", caution.with_flags().replace("\n  ", "; "))),
    );
    notes.extend(footnotes(tally).iter().map(|note| note.replace('\n', " ")));
    if schedule.is_first_revision && schedule.settings.rules.gravity() {
        notes.push(
            "An earlier engine played this run. Under gravity it counted too few nodes for `ab`."
                .into(),
        );
    }
    if !schedule.shares_randomness && schedule.pairings.len() > 1 {
        let words = "An earlier engine played this run, with other openings and dice in each \
                     pairing. Today its command gives every pairing those of the first.";
        notes.push(words.into());
    }
    notes
}

fn description(tally: &Tally) -> String {
    let RunSettings { rules, seed, .. } = tally.schedule.settings;
    let (in_words, games) = (rules.in_words(), counted(tally.played(), "game"));
    format!("{rules}: {in_words}. {games} with seed {seed}. Intervals are 95%.")
}

fn handout_notes(tally: &Tally) -> Vec<String> {
    let is_partial = !tally.is_complete() || tally.schedule.settings.shard.is_some();
    let partial = is_partial.then(|| "This covers only part of the run.".to_owned());
    let terms = "A score is the share of the points, with a draw as a half and a forfeit as a loss. \
                 A ply is one move by one side. An Elo with a * rests on games that begin alike.";
    partial.into_iter().chain([description(tally), terms.to_owned()]).collect()
}

fn title(schedule: &Schedule) -> String {
    match &schedule.names[..] {
        [first, second] => format!("{first} against {second}"),
        names if schedule.is_gauntlet() => {
            let opponents = schedule.opponents().len();
            let agents = counted((names.len() - opponents) as u64, "agent");
            format!("A gauntlet of {agents} against {}", counted(opponents as u64, "opponent"))
        }
        names if schedule.settings.levels.is_empty() => {
            format!("A tournament of {} agents", names.len())
        }
        names => {
            format!("A comparison of {} evaluations", names.len() / schedule.settings.levels.len())
        }
    }
}

pub fn conclusion(tally: &Tally) -> Vec<VerdictParagraph> {
    let schedule = &tally.schedule;
    if !tally.is_complete() {
        let details = format!(
            "This report covers the first {} of {}. \
             Pairings are played in turn, so agents may have met different opponents.",
            grouped(tally.played()),
            counted(schedule.total_games(), "game")
        );
        return vec![VerdictParagraph::new("No verdict: the run is unfinished.", details)];
    }
    if let Some(shard) = schedule.settings.shard {
        return vec![VerdictParagraph::new(
            format!("No verdict: this is shard {shard} alone."),
            "Join the shards with `ttt-lab merge`, and report that.",
        )];
    }
    let is_large = schedule.groups().any(|group| group.len() > MAX_AGENTS_LISTED);
    let headline_alone = |part: VerdictParagraph| VerdictParagraph::new(part.headline, "");
    match (is_large, schedule.settings.levels.is_empty()) {
        (false, _) => verdict(tally),
        (true, true) => brief_verdict(tally),
        (true, false) => verdict(tally).into_iter().map(headline_alone).collect(),
    }
}
