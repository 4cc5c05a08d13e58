//! Reads the rows of `moves.csv`, for one game or for all.

use super::RunFolder;
use super::log_table::{self, error_at_row};
use crate::agent::Choice;
use crate::arena::{GameRecord, Schedule};
use crate::base::error::{Error, Result};
use crate::files::TableReader;
use crate::store::logs::{LoggedMove, MOVE_LOG, MoveColumns};

pub struct MoveReader<'a> {
    table: TableReader<'static>,
    columns: MoveColumns,
    schedule: &'a Schedule,
}

impl<'a> MoveReader<'a> {
    pub fn open(RunFolder { folder, schedule, .. }: &'a RunFolder) -> Result<Self> {
        let table = log_table::open(folder, MOVE_LOG, schedule)?;
        let columns = MoveColumns::find(&table.header, schedule)
            .map_err(|error| error_at_row(&table, error))?;
        Ok(Self { table, columns, schedule })
    }

    /// Each move after the opening, with the nanoseconds that it took. Rows may be in any order.
    pub fn of_game(mut self, record: &GameRecord) -> Result<Vec<(Choice, u64)>> {
        let (number, opening) = (record.number(), usize::from(record.facts.opening_plies));
        let chosen = &record.moves[opening..];
        let mut log = vec![None; chosen.len()];
        while let Some(missing) = log.iter().position(Option::is_none) {
            if !self.table.advance()? {
                let ply = opening + missing + 1;
                let cause = format!("the file ends without ply {ply} of game {number}");
                return Err(error_at_row(&self.table, Error::input(cause)));
            }
            if self.columns.game.count(&self.table.row).is_ok_and(|game: u64| game != number) {
                continue;
            }
            let logged = self.read()?;
            let at = logged.ply.wrapping_sub(opening + 1);
            if chosen.get(at) != Some(&logged.cell) {
                let cause = format!("game {number} has no such move in games.csv");
                return Err(error_at_row(&self.table, Error::input(cause)));
            }
            log[at] = Some((logged.choice, logged.nanoseconds));
        }
        Ok(log.into_iter().flatten().collect())
    }

    fn read(&self) -> Result<LoggedMove> {
        let logged = self.columns.read(&self.table.row, self.schedule);
        logged.map_err(|error| error_at_row(&self.table, error))
    }
}

impl Iterator for MoveReader<'_> {
    type Item = Result<LoggedMove>;

    fn next(&mut self) -> Option<Self::Item> {
        self.table.advance().and_then(|more| more.then(|| self.read()).transpose()).transpose()
    }
}
