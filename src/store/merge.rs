//! Joins the shards of a run into the folder that one machine would have written.

use std::fs;
use std::path::PathBuf;

use same_file::is_same_file;

use super::exact::ExactLogs;
use super::folder::{Destination, Folder, PRINTED};
use super::logs::LogRows;
use super::manifest::Manifest;
use super::reader::RunFolder;
use super::run_writer::RunWriter;
use crate::arena::{Batch, Results, Shard, Tally};
use crate::base::error::{Error, Result, message, set, setting};
use crate::base::system::Context;
use crate::base::text::{counted, grouped};

const BATCH_BYTES: usize = 256 << 10;
const MAX_MISSING_NAMED: usize = 20;

/// Every shard of one run, once, in order.
pub struct Shards {
    runs: Vec<RunFolder>,
    /// The manifest of the whole run, not of one shard.
    pub manifest: Manifest,
}

impl Shards {
    /// Refuses a shard that is missing, repeated, unfinished or from another run.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut runs: Vec<RunFolder> = Vec::new();
        for path in paths {
            let run = RunFolder::open(path)?;
            let shown = run.folder.path.display();
            let Some(shard) = run.schedule.settings.shard else {
                return Err(Error::input(format!("{shown} is a whole run, not a shard"))
                    .fix(message!["name only the folders of runs with ", setting("shard")]));
            };
            runs.first().map_or(Ok(()), |first| check_same_run(&run, first))?;
            let at = runs.partition_point(|other| shard_of(other).index < shard.index);
            if let Some(other) = runs.get(at).filter(|other| shard_of(other).index == shard.index) {
                let cause = format!(
                    "shard {shard} is repeated: {} and {shown}",
                    other.folder.path.display()
                );
                return Err(Error::input(cause).fix("name each shard once"));
            }
            if !run.manifest.complete {
                return Err(unfinished(&run, run.manifest.games_played));
            }
            runs.insert(at, run);
        }
        let first = runs.first().ok_or_else(|| Error::input("there is no shard to merge"))?;
        check_none_missing(&runs, shard_of(first).count)?;
        Ok(Self { manifest: first.manifest.whole(), runs })
    }

    /// Writes the merged run. If the job is cancelled, the new folder holds the run's first games.
    pub fn merge(&self, destination: &Destination, context: &Context) -> Result<Results> {
        let is_shard = |out: &&PathBuf| {
            self.runs.iter().any(|run| is_same_file(&run.folder.path, out).unwrap_or(false))
        };
        if let Some(out) = destination.path.as_ref().filter(is_shard) {
            return Err(Error::input(format!("{} is one of the shards", out.display()))
                .fix(message!["give ", setting("out"), " a folder of its own"]));
        }
        destination.check()?;
        self.runs.iter().try_for_each(|run| check_games(run, context))?;
        let folder = Folder::claim(destination, "merge", &[])?;
        Ok(Results::new(self.write_games(&folder, context)?, Some(folder.path.clone())))
    }

    fn write_games(&self, folder: &Folder, context: &Context) -> Result<Tally> {
        let (mut tally, format) =
            (Tally::new(self.manifest.schedule()?.into()), &self.runs[0].format);
        let meter = context.meter("games merged", tally.schedule.total_games());
        let mut writer =
            RunWriter::open(folder, self.manifest.clone(), format, &tally, Default::default())?;
        let mut shards = self.runs.iter().map(ExactLogs::open).collect::<Result<Vec<_>>>()?;
        let mut rows = LogRows::new(format);
        while !tally.is_complete() && !context.stop.is_requested() {
            while !tally.is_complete() && rows.bytes() < BATCH_BYTES {
                let pair = tally.schedule.fixture(tally.played()).pair;
                let at = ((pair - 1) % shards.len() as u64) as usize;
                let (run, read) = (&self.runs[at], shards[at].read);
                let game = shards[at].next()?.ok_or_else(|| unfinished(run, read))?;
                tally.count(&[game.facts]);
                shards[at].copy_rows(&mut rows);
            }
            writer.append(&rows, &tally)?;
            rows.truncate(0);
            meter.set(tally.played());
        }
        let printed = self.runs.iter().flat_map(|run| fs::read(run.folder.file(PRINTED)));
        writer.finish(&mut tally, &printed.flatten().collect::<Vec<_>>())?;
        Ok(tally)
    }
}

/// Refuses a shard that was truncated or edited, before any game is written. Replaying games is
/// slow, so that is done only to find the line at fault in a log that fails its checksum.
fn check_games(run: &RunFolder, context: &Context) -> Result<()> {
    run.check_settings()?;
    let total = run.schedule.total_games();
    if run.manifest.games_played == total && run.manifest.matches_logs(&run.folder) {
        return context.check();
    }
    let (meter, mut games) = (context.meter("games checked", total), ExactLogs::open(run)?);
    for read in 0..total {
        games.next()?.ok_or_else(|| unfinished(run, read))?;
        meter.step(read)?;
    }
    games.check_end()
}

fn shard_of(run: &RunFolder) -> Shard {
    run.schedule.settings.shard.unwrap_or(Shard::WHOLE)
}

fn check_same_run(run: &RunFolder, other: &RunFolder) -> Result<()> {
    let counts = [run, other].map(|run| shard_of(run).count);
    let difference = match run.manifest.first_difference(&other.manifest) {
        Some(key) => (run.manifest.different_file(&other.manifest))
            .unwrap_or_else(|| format!("their manifests differ in `{key}`")),
        None if counts[0] != counts[1] => {
            format!("it is one of {} shards, not {}", counts[0], counts[1])
        }
        None => return Ok(()),
    };
    let [shown, other] = [run, other].map(|run| run.folder.path.display());
    Err(Error::input(format!("{shown} is from another run than {other}: {difference}"))
        .fix("play every shard with the same version, flags, files and seed"))
}

fn check_none_missing(found: &[RunFolder], count: u64) -> Result<()> {
    let missing = (0..count)
        .filter(|index| found.binary_search_by_key(index, |run| shard_of(run).index).is_err());
    let named: Vec<String> =
        missing.take(MAX_MISSING_NAMED).map(|index| Shard { index, count }.to_string()).collect();
    let cause = match (&named[..], count - found.len() as u64) {
        ([], _) => return Ok(()),
        ([one], _) => format!("shard {one} is missing"),
        (_, all) if all == named.len() as u64 => format!("shards {} are missing", named.join(", ")),
        (_, all) => {
            format!("{} shards are missing, starting with {}", grouped(all), named.join(", "))
        }
    };
    let fix = message![format!("name all {count} folders, or play "), set("shard", &named[0])];
    Err(Error::input(cause).fix(fix))
}

fn unfinished(run: &RunFolder, games: u64) -> Error {
    let (shard, path) = (shard_of(run), &run.folder.path);
    let share = format!("{} of {}", grouped(games), counted(run.schedule.total_games(), "game"));
    Error::input(format!("shard {shard} in {} is unfinished, with {share}", path.display()))
        .fix(run.manifest.how_to_finish("let it end, or finish it with: ", path))
}
