//! `games.csv` as records, each checked against the schedule and the rules.

use std::sync::Arc;

use super::RunFolder;
use super::log_table::{self, error_at_row};
use crate::arena::{Fixture, GameRecord, Schedule};
use crate::base::error::{Error, Result};
use crate::board::Game;
use crate::files::TableReader;
use crate::store::logs::{GAME_LOG, GameColumns};

const CUT_SHORT: &str = "put back the file that the run wrote, or let `ttt-lab resume` complete it";

/// Iterates over a run's games in order, and ends after the first error.
pub struct GameReader {
    table: TableReader<'static>,
    columns: GameColumns,
    schedule: Arc<Schedule>,
    /// The number of games that the manifest counts. The log of a killed run has more.
    manifest_games: u64,
    /// Whether the log may end in half a row, because the run is still playing or was killed.
    may_be_torn: bool,
    read: u64,
    failed: bool,
    game: Game,
}

impl GameReader {
    pub(super) fn open(run: &RunFolder) -> Result<Self> {
        let table = log_table::open(&run.folder, GAME_LOG, &run.schedule)?;
        let columns = GameColumns::find(&table.header, &run.schedule);
        Ok(Self {
            columns: columns.map_err(|error| error_at_row(&table, error))?,
            table,
            schedule: run.schedule.clone(),
            manifest_games: run.manifest.games_played,
            may_be_torn: !run.manifest.complete,
            read: 0,
            failed: false,
            game: Game::new(run.rules()),
        })
    }

    /// Skips the games before `number`, or all if it is 0, checking only their numbers. Returns how
    /// many were skipped.
    pub(super) fn skip_before(&mut self, number: u64) -> Result<u64> {
        while self.read < self.schedule.total_games()
            && (number == 0 || self.schedule.fixture(self.read).number < number)
            && self.advance()?.is_some()
        {}
        Ok(self.read)
    }

    /// Goes to the next row, which must be the schedule's next game.
    fn advance(&mut self) -> Result<Option<Fixture>> {
        let (more, read) = (self.table.advance()?, self.read);
        let refuse =
            |cause: String, fix: &str| error_at_row(&self.table, Error::input(cause)).fix(fix);
        if !more {
            if read >= self.manifest_games {
                return Ok(None);
            }
            let cause =
                format!("the file ends after {read} of the run's {} games", self.manifest_games);
            return Err(refuse(cause, CUT_SHORT));
        }
        if read == self.schedule.total_games() {
            let fix = "delete this row and any below it, such as totals";
            return Err(refuse(format!("the run has only {read} games"), fix));
        }
        let (fixture, number) =
            (self.schedule.fixture(read), self.columns.game.count(&self.table.row));
        let number: u64 = number.map_err(|error| error_at_row(&self.table, error))?;
        if number != fixture.number {
            let cause = format!("game {number} is where game {} should be", fixture.number);
            let fix = "sort the rows by `game`, smallest first, with one row for every game";
            return Err(refuse(format!("{cause}: rows were sorted, removed or repeated"), fix));
        }
        self.read += 1;
        Ok(Some(fixture))
    }

    fn record(&mut self, fixture: Fixture) -> Result<GameRecord> {
        let (row, mut record) = (&self.table.row, GameRecord::blank(self.schedule.clone()));
        self.columns
            .check_agents(row, &fixture, &self.schedule)
            .and_then(|()| self.columns.read(row, fixture, &mut self.game, &mut record))
            .map_err(|error| error_at_row(&self.table, error))?;
        Ok(record)
    }
}

impl Iterator for GameReader {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let may_be_torn = self.may_be_torn && self.read >= self.manifest_games;
        let record = self.advance().transpose()?.and_then(|fixture| self.record(fixture));
        self.failed = record.is_err();
        let is_torn = self.failed && may_be_torn && self.table.advance().is_ok_and(|more| !more);
        (!is_torn).then_some(record)
    }
}
