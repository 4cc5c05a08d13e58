//! Reads a run folder back, even after a spreadsheet has saved its files again.

mod games;
mod log_table;
mod moves;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::folder::{Folder, MANIFEST};
use super::logs::{FORFEIT_LOG, FORFEITS, GAMES, LogFormat, MOVE_LOG, MOVES, log_rows, move_cells};
use super::manifest::Manifest;
use crate::arena::{GameRecord, Results, Schedule, Tally};
use crate::base::error::{Error, Result};
use crate::base::system::Context;
use crate::base::text::{counted, grouped};
use crate::board::Rules;
use crate::files::read_text;
use crate::files::sheet::Cell;
use games::GameReader;
use moves::MoveReader;

pub use log_table::explain_forfeits;

/// A tournament or a comparison that is on disk, finished or not.
///
/// ```
/// use ttt_lab::{AgentSpec, Rules, RunFolder, Tournament};
/// # let scratch = tempfile::tempdir().unwrap();
/// # let folder = scratch.path();
///
/// let agents = AgentSpec::parse_list("ab:2,random")?;
/// Tournament::new(Rules::default()).agents(agents).games(10).run_into(folder)?;
/// let run = RunFolder::open(folder)?;
/// assert_eq!(run.results()?.standings().len(), 2);
/// assert_eq!(run.games()?.last().unwrap()?.moves(), run.game(10)?.moves());
/// # Ok::<(), ttt_lab::Error>(())
/// ```
pub struct RunFolder {
    pub(crate) folder: Folder,
    pub(crate) manifest: Manifest,
    pub(crate) schedule: Arc<Schedule>,
    pub(super) format: LogFormat,
}

impl fmt::Debug for RunFolder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("RunFolder").field(&self.folder.path).finish()
    }
}

impl RunFolder {
    /// Refuses to add to a run whose manifest was edited, which would pool two kinds of game.
    pub(crate) fn check_settings(&self) -> Result<()> {
        if !self.manifest.was_edited {
            return Ok(());
        }
        let path = self.folder.file(MANIFEST);
        let cause = format!("the settings in {} were edited after the run began", path.display());
        Err(Error::input(cause).fix("undo the edit, or start a new run with the new settings"))
    }

    /// Opens a run for reading. `path` is the run's folder, or one of the files in it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(Folder::open(path.as_ref())?)
    }

    pub(crate) fn read(folder: Folder) -> Result<Self> {
        let file = folder.file(MANIFEST);
        let placed = |error: Error| error.within(file.display());
        let manifest = Manifest::read(&read_text(&file)?).map_err(placed)?;
        let schedule = Arc::new(manifest.schedule().map_err(placed)?);
        let format = LogFormat::new(&schedule);
        Ok(Self { folder, format, manifest, schedule })
    }

    /// The rules that the run was played by.
    pub fn rules(&self) -> Rules {
        self.schedule.settings.rules
    }

    /// Recomputes the run's results from the games played so far.
    pub fn results(&self) -> Result<Results> {
        self.results_in(&Context::new())
    }

    pub(crate) fn results_in(&self, context: &Context) -> Result<Results> {
        let mut tally = Tally::new(self.schedule.clone());
        let meter = context.meter("games read", self.manifest.games_played);
        for game in self.games()? {
            tally.count(&[game?.facts]);
            meter.step(tally.played())?;
        }
        explain_forfeits(&self.folder, &mut tally);
        Ok(Results::new(tally, Some(self.folder.path.clone())))
    }

    /// Every game in order, one in memory at a time. The iterator ends after its first error.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<GameRecord>> + use<>> {
        GameReader::open(self)
    }

    /// The game with this number, from 1.
    pub fn game(&self, number: u64) -> Result<GameRecord> {
        let mut games = GameReader::open(self)?;
        let passed = games.skip_before(number)?;
        let Some(mut record) = games.next().transpose()?.filter(|game| game.number() == number)
        else {
            let shown = self.folder.path.display();
            let fix = match self.schedule.settings.shard {
                Some(shard) => format!("{shown} holds shard {shard}: its {GAMES} lists its games"),
                None => format!("{shown} holds {}, numbered from 1", counted(passed, "game")),
            };
            return Err(Error::input(format!("there is no game {}", grouped(number))).fix(fix));
        };
        if self.has_moves() {
            record.log = MoveReader::open(self)?.of_game(&record)?;
        }
        Ok(record)
    }

    /// Passes to `sink` the rows of `log` that belong to the first `games` games.
    pub(crate) fn read_log(
        &self,
        log: usize,
        games: u64,
        context: &Context,
        sink: &mut dyn FnMut(Vec<Cell>) -> Result<()>,
    ) -> Result<()> {
        let meter = context.meter("games read", games);
        let mut moves = (log == MOVE_LOG).then(|| self.move_rows()).transpose()?;
        let mut details = BTreeMap::new();
        // A run with no forfeit has no log of them.
        if log == FORFEIT_LOG && self.folder.file(FORFEITS).exists() {
            let mut table = log_table::open(&self.folder, log, &self.schedule)?;
            while let Some((game, detail)) = log_table::next_forfeit(&mut table)? {
                details.insert(game, detail);
            }
        }
        for (game, done) in self.games()?.zip(0..games) {
            let mut game = meter.step(done).and(game)?;
            if let Some(moves) = &mut moves {
                let chosen = usize::from(game.facts.plies - game.facts.opening_plies);
                moves.take(chosen).try_for_each(|row| sink(row?))?;
            } else {
                game.forfeit_detail = details.remove(&game.number()).unwrap_or_default();
                log_rows(&game, log).into_iter().try_for_each(&mut *sink)?;
            }
        }
        Ok(())
    }

    pub(crate) fn has_moves(&self) -> bool {
        self.manifest.settings.log_moves && self.folder.file(MOVES).exists()
    }

    /// The rows of `moves.csv` as typed cells, one in memory at a time. In a complete run, to
    /// ask for more than there are is an error.
    pub(crate) fn move_rows(&self) -> Result<impl Iterator<Item = Result<Vec<Cell>>>> {
        let path = self.folder.file(MOVES);
        let short = Error::input(format!("{} lacks some of the run's moves", path.display()))
            .fix("put back the file that the run wrote, or move it away to report without it");
        let past_the_end = self.manifest.complete.then_some(Err(short));
        let moves = MoveReader::open(self)?;
        Ok(moves.map(|logged| Ok(move_cells(&logged?, &self.schedule))).chain(past_the_end))
    }
}
