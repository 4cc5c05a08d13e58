//! Plays a contest into a run folder, from the start or from where it stopped.

use std::time::Instant;

use super::checksum::Checksum;
use super::disk_space::warn_of_disk_space;
use super::exact::ExactLogs;
use super::folder::{Destination, Folder, MANIFEST};
use super::logs::{LogFormat, LogRows};
use super::manifest::Manifest;
use super::reader::RunFolder;
use super::run_writer::RunWriter;
use crate::agent::{Entrant, Roster};
use crate::arena::{Contest, Results, Tally, Throughput, play_games};
use crate::base::error::{Error, ErrorKind, Result, Warning, WarningKind};
use crate::base::system::Context;
use crate::base::text::{counted, grouped};
use crate::eval::Definitions;

/// Plays into a new folder. If the job is cancelled, the results are those of the first games.
pub fn record(
    contest: Contest,
    command: &str,
    destination: &Destination,
    context: &Context,
) -> Result<Results> {
    context.check_threads()?;
    let (manifest, tally) =
        (Manifest::new(command, &contest), Tally::new(contest.schedule.clone()));
    let recording = Recording { manifest, contest: Some(contest), tally, kept: Default::default() };
    let folder = Folder::claim(destination, command, &[])?;
    warn_of_disk_space(&recording.tally.schedule, &folder.path, context);
    recording.play(&folder, context)
}

/// Like [`record`], but continues `run` after its last intact game. Nothing is written until all of
/// its logs are checked.
pub fn resume(run: &RunFolder, context: &Context) -> Result<Results> {
    let mut recording = Recording::read(run, context)?;
    let (shown, total) = (run.folder.path.display(), counted(run.schedule.total_games(), "game"));
    let state = match recording.load_agents(&run.folder, Vec::new(), context)? {
        None => format!("{shown} is complete: no game is left to play"),
        Some(_) => format!("{shown} holds {} of {total}", grouped(recording.played())),
    };
    context.warn(Warning::new(WarningKind::Resuming, state));
    recording.play(&run.folder, context)
}

/// A run that is about to be played into its folder.
pub struct Recording {
    manifest: Manifest,
    /// The agents and the schedule; `None` if no game is left.
    contest: Option<Contest>,
    /// The games that the folder holds already. `kept` has the length and checksum of their rows in
    /// each log.
    tally: Tally,
    kept: [Checksum; 3],
}

impl Recording {
    /// Reads the intact games of `run`, without loading its agents.
    pub fn read(run: &RunFolder, context: &Context) -> Result<Self> {
        run.check_settings()?;
        let (mut tally, mut games) = (Tally::new(run.schedule.clone()), ExactLogs::open(run)?);
        let meter = context.meter("games checked", run.manifest.games_played);
        while !tally.is_complete()
            && let Some(game) = games.next()?
        {
            tally.count(&[game.facts]);
            meter.step(tally.played())?;
        }
        if tally.is_complete() {
            games.check_end()?;
        }
        Ok(Self { manifest: run.manifest.clone(), contest: None, tally, kept: games.kept })
    }

    pub fn played(&self) -> u64 {
        self.tally.played()
    }

    /// Enters the latecomers, and loads the agents if a game is left. The new manifest replaces the
    /// old one atomically before any row is written, so an interrupted `add` can be resumed.
    pub fn enter_latecomers(
        &mut self,
        run: &RunFolder,
        late: Roster,
        definitions: &Definitions,
        context: &Context,
    ) -> Result<Option<&Contest>> {
        if !late.entrants.is_empty() && !self.tally.is_complete() {
            let path = &run.folder.path;
            return Err(Error::input(format!(
                "cannot add to {}: it is unfinished",
                path.display()
            ))
            .fix(self.manifest.how_to_finish("finish it first: ", path)));
        }
        self.manifest.enter(&late, definitions);
        self.tally.extend(self.manifest.schedule()?.into());
        self.load_agents(&run.folder, late.entrants, context)
    }

    /// Loads the agents, unless no game is left. `ready` are the run's last agents, if they are
    /// loaded already.
    fn load_agents(
        &mut self,
        folder: &Folder,
        ready: Vec<Entrant>,
        context: &Context,
    ) -> Result<Option<&Contest>> {
        if !self.tally.is_complete() {
            let contest = self.manifest.contest(self.played(), ready, context);
            self.contest = Some(contest.map_err(|e| e.within(folder.file(MANIFEST).display()))?);
        }
        Ok(self.contest.as_ref())
    }

    pub fn play(self, folder: &Folder, context: &Context) -> Result<Results> {
        let (before, started) = (self.tally.played(), Instant::now());
        let entrants = self.contest.as_ref().map(|contest| contest.entrants.clone());
        // A run whose evaluation failed cannot be resumed, since the corrected evaluation is a
        // different one.
        let can_go_on = || {
            let has_failed =
                |entrant: &Entrant| entrant.program().is_none() && entrant.check_fault().is_err();
            !entrants.iter().flat_map(|all| all.iter()).any(has_failed) && folder.keeps_run()
        };
        let lead = "the games in the folder are kept; once that is put right, run: ";
        let advice = self.manifest.how_to_finish(lead, &folder.path);
        let tally = self.write_games(folder, context).map_err(|error| match error.kind() {
            ErrorKind::Failed if can_go_on() => error.and_fix(advice),
            _ => error,
        })?;
        let pace = Throughput { games: tally.played() - before, time: started.elapsed() };
        let mut results = Results::new(tally, Some(folder.path.clone()));
        results.pace = Some(pace);
        Ok(results)
    }

    fn write_games(self, folder: &Folder, context: &Context) -> Result<Tally> {
        let Self { manifest, contest, mut tally, kept } = self;
        let (format, before) = (LogFormat::new(&tally.schedule), tally.played());
        let meter = context.meter("games", tally.schedule.total_games() - before);
        let mut writer = RunWriter::open(folder, manifest, &format, &tally, kept)?;
        if let Some(contest) = &contest {
            let commit = |rows: &LogRows, tally: &mut Tally| {
                meter.set(tally.played() - before);
                writer.append(rows, tally)
            };
            play_games(contest, &mut tally, context, || LogRows::new(&format), commit)?;
        }
        writer.finish(&mut tally, contest.as_ref().map(printed).unwrap_or_default().as_bytes())?;
        Ok(tally)
    }
}

/// What the outside programs printed, each under its name.
fn printed(contest: &Contest) -> String {
    let sections = contest.entrants.iter().filter_map(|entrant| {
        let text = Some(entrant.program()?.printed()).filter(|text| !text.is_empty())?;
        // Indent lines that look like headings, so that a program cannot forge another's section.
        let text = format!("\n{}", text.trim_end()).replace("\n==> ", "\n ==> ");
        Some(format!("==> {} <=={text}\n", entrant.name))
    });
    sections.collect()
}

/// The sections of a run's `stderr.log` that the agent with this `name` printed.
pub fn printed_by<'a>(log: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let heading = format!("{name} <==\n");
    let sections = log.strip_prefix("==> ").unwrap_or(log).split("\n==> ");
    sections.filter_map(move |section| section.strip_prefix(&heading))
}
