//! Reads a run folder back, even after a spreadsheet has saved its files again.

mod games;
mod moves;
mod rows;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

pub use games::Games;

use super::folder::{Folder, GAMES, MANIFEST, MOVES};
use super::manifest::{Manifest, Versions};
use crate::arena::{GameRecord, Schedule};
use crate::error::{Error, Result};
use crate::input::read_text;
use crate::sheet::Cell;
use crate::units::{counted, grouped};

/// A run that is on disk, finished or not.
pub struct Run {
    pub folder: Folder,
    pub manifest: Manifest,
    pub schedule: Arc<Schedule>,
}

impl Run {
    /// `path` is the run's folder, or one of the files in it.
    pub fn open(path: &Path) -> Result<Self> {
        let path = path.parent().filter(|_| path.is_file()).unwrap_or(path);
        let folder = Folder { path: if path == "" { ".".into() } else { path.to_owned() } };
        let file = folder.file(MANIFEST);
        if !file.is_file() {
            let shown = folder.path.display();
            let cause = if folder.path.is_dir() {
                format!("{shown} holds no run: it has no {MANIFEST}")
            } else {
                format!("there is no folder {shown}")
            };
            return Err(Error::input(cause)
                .fix("name the folder that a run printed, such as `results/runs/tournament-001`"));
        }
        let placed = |error: Error| error.within(file.display());
        let manifest = Versions::read::<Manifest>(&read_text(&file)?).map_err(placed)?;
        let schedule = Arc::new(manifest.schedule().map_err(placed)?);
        Ok(Self { folder, manifest, schedule })
    }

    /// Every game in order, one in memory at a time, without the figures of `moves.csv`.
    pub fn games(&self) -> Result<Games> {
        Games::open(&self.folder.file(GAMES), self.schedule.clone(), self.manifest.games_played)
    }

    /// One game, with the figures of its moves if they were logged.
    pub fn game(&self, number: u64) -> Result<GameRecord> {
        let mut games = self.games()?;
        let passed = games.pass(number.checked_sub(1).unwrap_or(u64::MAX))?;
        let Some(mut record) = games.next().transpose()? else {
            let cause = format!("there is no game {}", grouped(number));
            let held = format!("{} holds {}", self.folder.path.display(), counted(passed, "game"));
            return Err(Error::input(cause).fix(format!("{held}, numbered from 1")));
        };
        if self.has_moves() {
            record.log = moves::read_log(&self.folder.file(MOVES), &record)?;
        }
        Ok(record)
    }

    pub fn has_moves(&self) -> bool {
        self.manifest.log_moves && self.folder.file(MOVES).exists()
    }

    /// The rows of `moves.csv` as typed cells, one in memory at a time.
    pub fn move_rows(&self) -> Result<impl Iterator<Item = Result<Vec<Cell>>>> {
        moves::typed_rows(&self.folder.file(MOVES), &self.schedule)
    }
}
