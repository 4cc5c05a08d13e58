//! Writes the rows of the logs.
//!
//! Rows are assembled from bytes, since a general CSV writer would take longer than a random game
//! does. Only names need quoting, and that is done once.

use std::array;

use super::buffer::LogBuffer;
use super::columns::{
    FORFEIT_LOG, Fields, GAME_LOG, LogValue, LoggedMove, MOVE_LOG, column_names, put_forfeit,
    put_game, put_move, put_result,
};
use crate::agent::Reason;
use crate::arena::{Batch, GameRecord, Schedule};
use crate::base::cpu::MapInline;
use crate::board::{Outcome, room_for_moves, write_moves};
use crate::files::sheet::Dialect;

/// The parts of the logs that are encoded once for the whole run.
pub struct LogFormat {
    pub dialect: Dialect,
    /// Each log's first line.
    pub headers: [Vec<u8>; 3],
    rules: Vec<u8>,
    names: Vec<Vec<u8>>,
    board_rows: usize,
    log_moves: bool,
}

impl LogFormat {
    pub fn new(schedule: &Schedule) -> Self {
        let dialect = schedule.settings.dialect().of_first_revision(schedule.is_first_revision);
        Self {
            dialect,
            headers: array::from_fn(|log| dialect.line(column_names(log, schedule).iter())),
            rules: dialect.field(&schedule.settings.rules.to_string()),
            names: schedule.names.iter().map(|name| dialect.field(name)).collect(),
            board_rows: schedule.settings.rules.rows(),
            log_moves: schedule.settings.log_moves,
        }
    }

    /// Whether the log is written even with no rows.
    pub fn always_has(&self, log: usize) -> bool {
        log == GAME_LOG || log == MOVE_LOG && self.log_moves
    }
}

/// The rows of some consecutive games.
pub struct LogRows<'a> {
    format: &'a LogFormat,
    pub logs: [LogBuffer; 3],
    /// The lengths of the logs after each game.
    ends: Vec<[usize; 3]>,
    results: ResultCache,
}

/// The result fields that were last encoded, for each seating and outcome.
type ResultCache = [[Option<CachedResult>; 3]; 2];

struct CachedResult {
    pairing: usize,
    reason: Reason,
    fields: Vec<u8>,
}

impl<'a> LogRows<'a> {
    pub fn new(format: &'a LogFormat) -> Self {
        Self { format, logs: Default::default(), ends: Vec::new(), results: Default::default() }
    }

    pub fn push_game(&mut self, game: &GameRecord) {
        let mut row = self.start_row(GAME_LOG);
        put_game(&mut row, game);
        row.end();
    }

    /// Adds the row for `ply`, which counts from 0 and must come after the opening.
    pub fn push_move(&mut self, game: &GameRecord, ply: usize) {
        let mut row = self.start_row(MOVE_LOG);
        put_move(&mut row, &LoggedMove::of(game, ply), &game.schedule);
        row.end();
    }

    #[cold]
    pub fn push_forfeit(&mut self, game: &GameRecord) {
        let mut row = self.start_row(FORFEIT_LOG);
        put_forfeit(&mut row, game);
        row.end();
    }

    #[inline(always)]
    fn start_row(&mut self, log: usize) -> CsvRow<'_> {
        let (format, delimiter) = (self.format, self.format.dialect.delimiter());
        CsvRow { out: &mut self.logs[log], format, delimiter, results: &mut self.results }
    }
}

impl Batch for LogRows<'_> {
    fn push(&mut self, record: &GameRecord) {
        self.push_game(record);
        let opening = usize::from(record.facts.opening_plies);
        (opening..opening + record.log.len()).for_each(|ply| self.push_move(record, ply));
        if record.facts.reason.is_forfeit() {
            self.push_forfeit(record);
        }
        self.ends.push([0, 1, 2].map_inline(|log| self.logs[log].len()));
    }

    fn truncate(&mut self, games: usize) {
        self.ends.truncate(games);
        let ends = self.ends.last().copied().unwrap_or_default();
        self.logs.iter_mut().zip(ends).for_each(|(log, end)| log.truncate(end));
    }

    fn bytes(&self) -> usize {
        self.logs.iter().map(|log| log.len()).sum()
    }
}

struct CsvRow<'a> {
    out: &'a mut LogBuffer,
    format: &'a LogFormat,
    delimiter: u8,
    results: &'a mut ResultCache,
}

impl Fields for CsvRow<'_> {
    #[inline(always)]
    fn put(&mut self, value: LogValue) {
        let (out, format) = (&mut *self.out, self.format);
        match value {
            LogValue::Count(None) | LogValue::Number(None) | LogValue::Agent(None) => {}
            LogValue::Count(Some(count)) => out.push_count(count),
            LogValue::Number(Some(number)) => out.extend(format.dialect.number(number).as_bytes()),
            LogValue::Word(word) => out.extend(word.as_bytes()),
            LogValue::Text(text) => out.extend(&format.dialect.field(text)),
            LogValue::Rules => out.extend(&format.rules),
            LogValue::Agent(Some(agent)) => out.extend(&format.names[agent]),
            LogValue::Moves(moves) => {
                let length =
                    write_moves(moves, format.board_rows, out.room(room_for_moves(moves.len())));
                out.advance(length);
            }
        }
        out.push([self.delimiter], 1);
    }

    #[inline(always)]
    fn put_result(&mut self, game: &GameRecord) {
        let (fixture, reason) = (&game.facts.fixture, game.facts.reason);
        let ending = if let Outcome::Win(side) = game.facts.outcome { side as usize } else { 2 };
        let (seating, pairing) = (usize::from(fixture.swapped), fixture.pairing);
        match &self.results[seating][ending] {
            Some(kept) if kept.pairing == pairing && kept.reason == reason => {
                self.out.extend(&kept.fields)
            }
            _ => {
                let start = self.out.len();
                put_result(self, game);
                let fields = self.out[start..].to_vec();
                self.results[seating][ending] = Some(CachedResult { pairing, reason, fields });
            }
        }
    }
}

impl CsvRow<'_> {
    #[inline(always)]
    fn end(self) {
        self.out.truncate(self.out.len() - 1);
        self.out.push(*b"\n", 1);
    }
}
