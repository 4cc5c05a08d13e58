//! Reads a run's logs as far as they are whole, and only if they are exactly as we wrote them.
//!
//! Each game is replayed, written out again and compared with its rows. The manifest's checksums
//! catch the edits that still make sense, such as another node count.

mod lines;

use super::checksum::Checksum;
use super::logs::{
    FORFEIT_LOG, GAME_LOG, GameColumns, LOGS, LogRows, MOVE_LOG, MoveColumns, column_names,
    forfeit_detail,
};
use super::reader::RunFolder;
use crate::arena::{Batch, GameFacts, GameRecord};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::board::Game;
use crate::files::{Row, TableHeader};
use lines::{ExactLines, changed};

/// Reads the three logs in step, a game at a time. Arrays are in the order of [`LOGS`].
pub struct ExactLogs<'a> {
    run: &'a RunFolder,
    logs: [ExactLines; 3],
    has_header: [bool; 3],
    /// The number of games read. `kept` has the length and checksum of their rows in each log.
    pub read: u64,
    pub kept: [Checksum; 3],
    game_columns: GameColumns,
    move_columns: MoveColumns,
    /// The fields of the last line.
    row: Row,
    game: Game,
    record: GameRecord,
    rows: LogRows<'a>,
}

impl<'a> ExactLogs<'a> {
    pub fn open(run: &'a RunFolder) -> Result<Self> {
        let mut logs = LOGS.map(|name| ExactLines::new(run.folder.file(name)));
        let mut has_header = [false; 3];
        for (log, lines) in logs.iter_mut().enumerate() {
            has_header[log] = lines.skip_header(&run.format.headers[log])?;
        }
        Ok(Self {
            run,
            logs,
            has_header,
            read: 0,
            kept: Default::default(),
            game_columns: GameColumns::find(&header_of(run, GAME_LOG), &run.schedule)?,
            move_columns: MoveColumns::find(&header_of(run, MOVE_LOG), &run.schedule)?,
            row: Row::read("", run.format.dialect.delimiter()),
            game: Game::new(run.schedule.settings.rules),
            record: GameRecord::blank(run.schedule.clone()),
            rows: LogRows::new(&run.format),
        })
    }

    /// The schedule's next game, unless one of the logs ends before all of its rows.
    pub fn next(&mut self) -> Result<Option<&GameRecord>> {
        if !self.advance(GAME_LOG)? {
            return self.check_unended_row().map(|()| None);
        }
        self.read_game().ok_or_else(|| self.logs[GAME_LOG].changed())?;
        self.record.log.clear();
        self.rows.truncate(0);
        self.rows.push_game(&self.record);
        self.expect(GAME_LOG, 0)?;
        let GameFacts { plies, opening_plies, reason, .. } = self.record.facts;
        for ply in (opening_plies..plies).filter(|_| self.run.manifest.settings.log_moves) {
            if !self.advance(MOVE_LOG)? {
                return Ok(None);
            }
            self.read_move(ply.into()).ok_or_else(|| self.logs[MOVE_LOG].changed())?;
            let start = self.rows.logs[MOVE_LOG].len();
            self.rows.push_move(&self.record, ply.into());
            self.expect(MOVE_LOG, start)?;
        }
        if reason.is_forfeit() {
            if !self.advance(FORFEIT_LOG)? {
                return Ok(None);
            }
            self.read_forfeit().ok_or_else(|| self.logs[FORFEIT_LOG].changed())?;
            self.rows.push_forfeit(&self.record);
            self.expect(FORFEIT_LOG, 0)?;
        }
        for log in 0..LOGS.len() {
            self.kept[log] = self.checksum_with_rows(log)?;
        }
        self.read += 1;
        Ok(Some(&self.record))
    }

    /// Adds the rows of the game that was just read to `rows`.
    pub fn copy_rows(&self, rows: &mut LogRows) {
        rows.logs.iter_mut().zip(&self.rows.logs).for_each(|(log, own)| log.extend(own));
    }

    /// After the run's last game: refuses rows that someone added.
    pub fn check_end(&mut self) -> Result<()> {
        for lines in &mut self.logs {
            if lines.advance()? {
                return Err(lines.changed());
            }
        }
        Ok(())
    }

    fn advance(&mut self, log: usize) -> Result<bool> {
        Ok(self.has_header[log] && self.logs[log].advance()?)
    }

    /// Checks that the log's current line equals the row just encoded in `rows`, from `start` on.
    fn expect(&self, log: usize, start: usize) -> Result<()> {
        let is_same = self.logs[log].line == self.rows.logs[log][start..];
        if is_same { Ok(()) } else { Err(self.logs[log].changed()) }
    }

    /// The checksum of a log through the next game's rows. Fails if it contradicts the manifest.
    #[inline]
    fn checksum_with_rows(&self, log: usize) -> Result<Checksum> {
        let (mut checksum, bytes, games) = (self.kept[log], &self.rows.logs[log], self.read + 1);
        if checksum.bytes == 0 && (!bytes.is_empty() || self.run.format.always_has(log)) {
            checksum.add(&self.run.format.headers[log]);
        }
        checksum.add(bytes);
        if self.run.manifest.agrees_with(games, LOGS[log], checksum) {
            return Ok(checksum);
        }
        let how = format!(": a value has changed in its first {}", counted(games, "game"));
        Err(changed(self.logs[log].path(), &how))
    }

    /// Checks a last row that lacks its line break, so that an editor which drops the break cannot
    /// hide an edit. Timed runs are skipped, since a time at the end of a row may have lost digits.
    fn check_unended_row(&mut self) -> Result<()> {
        if self.run.schedule.settings.timing || self.read_game().is_none() {
            return Ok(());
        }
        self.rows.truncate(0);
        self.rows.push_game(&self.record);
        match self.rows.logs[GAME_LOG].trim_ascii_end() == self.logs[GAME_LOG].line {
            true => self.checksum_with_rows(GAME_LOG).map(drop),
            false => Ok(()),
        }
    }

    fn read_game(&mut self) -> Option<()> {
        self.row.split(self.logs[GAME_LOG].text()?);
        let fixture = self.run.schedule.fixture(self.read);
        self.game_columns.read(&self.row, fixture, &mut self.game, &mut self.record).ok()
    }

    fn read_move(&mut self, ply: usize) -> Option<()> {
        self.row.split(self.logs[MOVE_LOG].text()?);
        let logged = self.move_columns.read_search_stats(&self.row, self.record.moves[ply]).ok()?;
        self.record.log.push(logged);
        Some(())
    }

    fn read_forfeit(&mut self) -> Option<()> {
        self.row.split(self.logs[FORFEIT_LOG].text()?);
        let header = header_of(self.run, FORFEIT_LOG);
        self.record.forfeit_detail = forfeit_detail(&header, &self.row).ok()?;
        Some(())
    }
}

fn header_of(run: &RunFolder, log: usize) -> TableHeader {
    let delimiter = run.format.dialect.delimiter();
    TableHeader { delimiter, names: column_names(log, &run.schedule) }
}
