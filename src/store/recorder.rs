//! Writes a run's files so that it can be cut off at any moment and resumed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::checksum::Checksum;
use super::folder::{EXCLUDED, Folder, MANIFEST, PRINTED, STANDINGS, SUMMARY};
use super::held_file::HeldFile;
use super::logs::{Format, LOGS, Rows};
use super::manifest::Manifest;
use super::reader::explain_forfeits;
use crate::arena::{Role, Tally};
use crate::error::{Error, Result};

/// The manifest is brought up to date after a tenth of the time so far, within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Arrays are in the order of [`LOGS`].
pub struct Recorder<'a> {
    folder: &'a Folder,
    manifest: Manifest,
    format: &'a Format,
    files: [Option<HeldFile>; 3],
    written: [Checksum; 3],
    started: Instant,
    next_save: Instant,
}

impl<'a> Recorder<'a> {
    /// Cuts the logs down to what is `kept`, which holds the games of `tally`.
    pub fn open(
        folder: &'a Folder,
        manifest: Manifest,
        format: &'a Format,
        tally: &Tally,
        kept: [Checksum; 3],
    ) -> Result<Self> {
        let (files, started) = (Default::default(), Instant::now());
        let next_save = started + SHORTEST_WAIT;
        let mut recorder =
            Self { folder, manifest, format, files, written: kept, started, next_save };
        recorder.save_manifest(tally, false)?;
        for (log, name) in LOGS.into_iter().enumerate() {
            if kept[log].bytes > 0 || format.always_has(log) {
                recorder.write(log, &[])?;
            } else {
                folder.remove(name)?;
            }
        }
        let schedule = &tally.schedule;
        if !schedule.excluded.is_empty() {
            folder.replace(EXCLUDED, &tally.excluded_sheet().to_csv(format.dialect))?;
        } else if schedule.roles.contains(&Role::Latecomer) {
            // The last of those that were left out may have come back.
            folder.remove(EXCLUDED)?;
        }
        Ok(recorder)
    }

    /// Appends the last games that `tally` has counted.
    pub fn append(&mut self, rows: &Rows, tally: &Tally) -> Result<()> {
        for (log, bytes) in rows.logs.iter().enumerate() {
            if !bytes.is_empty() {
                self.write(log, bytes)?;
            }
        }
        if Instant::now() >= self.next_save {
            self.save_manifest(tally, false)?;
            let wait = (self.started.elapsed() / 10).clamp(SHORTEST_WAIT, LONGEST_WAIT);
            self.next_save = Instant::now() + wait;
        }
        Ok(())
    }

    /// Writes the summaries of as many games as were played, and adds to what programs `printed`.
    /// `tally` learns the causes of the first forfeits.
    pub fn finish(mut self, tally: &mut Tally, printed: &[u8]) -> Result<()> {
        self.check_logs()?;
        let (folder, dialect) = (self.folder, self.format.dialect);
        explain_forfeits(folder, tally);
        if !printed.is_empty() {
            let earlier = fs::read(folder.file(PRINTED)).unwrap_or_default();
            folder.replace(PRINTED, &[&earlier, printed].concat())?;
        }
        folder.replace(SUMMARY, &tally.summary_sheet().to_csv(dialect))?;
        folder.replace(STANDINGS, &tally.standings_sheet().to_csv(dialect))?;
        self.save_manifest(tally, tally.is_complete())
    }

    fn write(&mut self, log: usize, bytes: &[u8]) -> Result<()> {
        if self.files[log].is_none() {
            self.folder.check_still_ours(LOGS[log])?;
        }
        self.try_write(log, bytes)
            .map_err(|error| Error::writing(&self.folder.file(LOGS[log]), error))
    }

    fn try_write(&mut self, log: usize, bytes: &[u8]) -> io::Result<()> {
        let written = &mut self.written[log];
        let held = match &mut self.files[log] {
            Some(held) => held,
            closed => {
                let path = self.folder.file(LOGS[log]);
                let kept = File::options().write(true).create(true).truncate(false).open(&path)?;
                kept.set_len(written.bytes)?;
                // Writes go to the end, so that the length gives away an edit in place.
                let mut file = File::options().append(true).open(&path)?;
                if written.bytes == 0 {
                    let header = &self.format.headers[log];
                    file.write_all(header)?;
                    written.add(header);
                }
                closed.insert(HeldFile::new(file, path)?)
            }
        };
        held.file().write_all(bytes).map(|()| written.add(bytes))
    }

    /// A write to a file that was removed or replaced succeeds, and its rows are lost.
    fn check_logs(&self) -> Result<()> {
        for (log, held) in self.files.iter().enumerate() {
            let Some(held) = held else { continue };
            self.folder.check_still_ours(LOGS[log])?;
            let length = held.file().metadata().map(|file| file.len());
            let what = match (held.is_in_place(), length) {
                (false, _) if held.path().exists() => "replaced",
                (false, _) => "removed",
                (true, Ok(length)) if length != self.written[log].bytes => "changed",
                _ => continue,
            };
            let cause = format!("{} was {what} during the run", held.path().display());
            return Err(Error::failed(cause).fix("to look at a run in progress, open a copy"));
        }
        Ok(())
    }

    fn save_manifest(&mut self, tally: &Tally, complete: bool) -> Result<()> {
        self.check_logs()?;
        self.manifest.note_progress(tally.played(), complete, self.written);
        self.folder.replace(MANIFEST, self.manifest.to_toml().as_bytes())
    }
}
