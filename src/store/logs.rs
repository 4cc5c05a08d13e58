//! The rows of `games.csv`, `moves.csv` and `forfeits.csv`.
//!
//! They are put together from bytes, since a general CSV writer would take longer than a
//! random game does. Only names need quoting, and that is done once.

use super::folder::{FORFEITS, GAMES, MOVES};
use super::manifest::Manifest;
use crate::agent::Reason;
use crate::arena::{Batch, GameRecord, Schedule};
use crate::board::{Outcome, Side, write_moves};
use crate::sheet::Dialect;

pub const GAME_COLUMNS: &str = "game,pair,rules,x_agent,o_agent,result,winner,reason,plies,opening_plies,x_nodes,o_nodes,moves";
pub const MOVE_COLUMNS: &str = "game,ply,agent,move,value,depth,nodes";
const FORFEIT_COLUMNS: &str = "game,ply,agent,reason,detail";

/// In the order of writing, so that a game in `games.csv` has its other rows too.
pub const LOGS: [&str; 3] = [MOVES, FORFEITS, GAMES];
pub const MOVE_LOG: usize = 0;
pub const FORFEIT_LOG: usize = 1;
pub const GAME_LOG: usize = 2;

/// What is the same in every row.
pub struct Format {
    pub dialect: Dialect,
    rules: Vec<u8>,
    names: Vec<Vec<u8>>,
    timing: bool,
    log_moves: bool,
}

impl Format {
    pub fn new(schedule: &Schedule, manifest: &Manifest) -> Self {
        let dialect = manifest.dialect();
        Self {
            dialect,
            rules: dialect.field(&schedule.rules.to_string()),
            names: schedule.names.iter().map(|name| dialect.field(name)).collect(),
            timing: schedule.timing,
            log_moves: manifest.log_moves,
        }
    }

    /// Whether the log is written even with no rows.
    pub fn always_has(&self, log: usize) -> bool {
        log == GAME_LOG || log == MOVE_LOG && self.log_moves
    }

    pub fn header(&self, log: usize) -> Vec<u8> {
        let (columns, times): (_, &[&str]) = match log {
            GAME_LOG => (GAME_COLUMNS, &["x_ms", "o_ms"]),
            MOVE_LOG => (MOVE_COLUMNS, &["ms"]),
            _ => (FORFEIT_COLUMNS, &[]),
        };
        self.dialect.line(columns.split(',').chain(times.iter().copied().filter(|_| self.timing)))
    }

    /// X's, then O's.
    #[inline]
    fn names(&self, record: &GameRecord) -> [&[u8]; 2] {
        record.schedule.seats(&record.facts.fixture).map(|agent| self.names[agent].as_slice())
    }

    /// The fields from `rules` to `reason`.
    #[cold]
    fn account(&self, record: &GameRecord) -> Vec<u8> {
        let names = self.names(record);
        let (result, winner): (&[u8], &[u8]) = match record.outcome() {
            Outcome::Win(Side::X) => (b"x", names[0]),
            Outcome::Win(Side::O) => (b"o", names[1]),
            Outcome::Draw => (b"draw", b""),
        };
        let reason = record.reason().word().as_bytes();
        [&self.rules, names[0], names[1], result, winner, reason].join(&self.dialect.delimiter())
    }
}

/// The rows of some consecutive games.
pub struct Rows<'a> {
    format: &'a Format,
    games: Vec<u8>,
    moves: Vec<u8>,
    forfeits: Vec<u8>,
    /// The lengths of the three after each game.
    ends: Vec<[usize; 3]>,
    /// The last one for each seating and outcome.
    accounts: [[Option<Account>; 3]; 2],
}

/// Who played and how it ended, which most rows share with an earlier one.
struct Account {
    /// The pairing and the reason.
    about: (usize, Reason),
    fields: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(format: &'a Format) -> Self {
        Self {
            format,
            games: Vec::new(),
            moves: Vec::new(),
            forfeits: Vec::new(),
            ends: Vec::new(),
            accounts: Default::default(),
        }
    }

    /// In the order of [`LOGS`].
    pub fn logs(&self) -> [&[u8]; 3] {
        [&self.moves, &self.forfeits, &self.games]
    }

    pub fn push_game(&mut self, record: &GameRecord) {
        let facts = &record.facts;
        let ending = if let Outcome::Win(side) = facts.outcome { side as usize } else { 2 };
        let kept = &mut self.accounts[usize::from(facts.fixture.swapped)][ending];
        let about = (facts.fixture.pairing, facts.reason);
        kept.take_if(|kept| kept.about != about);
        let account =
            kept.get_or_insert_with(|| Account { about, fields: self.format.account(record) });
        let mut line = Line { out: &mut self.games, dialect: self.format.dialect };
        line.count(Some(facts.fixture.number));
        line.count(Some(facts.fixture.pair));
        line.text(&account.fields);
        line.count(Some(facts.plies.into()));
        line.count(Some(facts.opening_plies.into()));
        line.count(facts.nodes[0]);
        line.count(facts.nodes[1]);
        write_moves(&record.moves, record.schedule.rules.rows(), line.out);
        line.close_field();
        if self.format.timing {
            facts.microseconds.into_iter().for_each(|time| line.milliseconds(time));
        }
        line.end();
    }

    #[cold]
    pub fn push_forfeit(&mut self, record: &GameRecord) {
        let (facts, names, dialect) =
            (&record.facts, self.format.names(record), self.format.dialect);
        let mut line = Line { out: &mut self.forfeits, dialect };
        line.count(Some(record.number()));
        line.count(Some(u64::from(facts.plies) + 1));
        line.text(names[usize::from(facts.plies) % 2]);
        line.text(facts.reason.word().as_bytes());
        line.text(&dialect.field(&record.forfeit_detail));
        line.end();
    }

    /// `ply` counts from 0, and comes after the opening.
    pub fn push_move(&mut self, record: &GameRecord, ply: usize) {
        let (choice, took) = &record.log[ply - usize::from(record.facts.opening_plies)];
        let mut line = Line { out: &mut self.moves, dialect: self.format.dialect };
        line.count(Some(record.number()));
        line.count(Some(ply as u64 + 1));
        line.text(self.format.names(record)[ply % 2]);
        write_moves(&record.moves[ply..=ply], record.schedule.rules.rows(), line.out);
        line.close_field();
        line.number(choice.value);
        line.count(choice.depth.map(u64::from));
        line.count(choice.nodes);
        if self.format.timing {
            line.milliseconds(*took);
        }
        line.end();
    }
}

impl Batch for Rows<'_> {
    fn push(&mut self, record: &GameRecord) {
        self.push_game(record);
        let opening = usize::from(record.facts.opening_plies);
        (opening..opening + record.log.len()).for_each(|ply| self.push_move(record, ply));
        if record.facts.reason.is_forfeit() {
            self.push_forfeit(record);
        }
        self.ends.push([self.games.len(), self.moves.len(), self.forfeits.len()]);
    }

    fn truncate(&mut self, games: usize) {
        self.ends.truncate(games);
        let [games_end, moves_end, forfeits_end] = self.ends.last().copied().unwrap_or_default();
        self.games.truncate(games_end);
        self.moves.truncate(moves_end);
        self.forfeits.truncate(forfeits_end);
    }

    fn bytes(&self) -> usize {
        self.games.len() + self.moves.len() + self.forfeits.len()
    }
}

struct Line<'a> {
    out: &'a mut Vec<u8>,
    dialect: Dialect,
}

impl Line<'_> {
    #[inline(always)]
    fn close_field(&mut self) {
        self.out.push(self.dialect.delimiter());
    }

    #[inline(always)]
    fn text(&mut self, text: &[u8]) {
        self.out.extend_from_slice(text);
        self.close_field();
    }

    #[inline(always)]
    fn count(&mut self, count: Option<u64>) {
        match count {
            None => {}
            Some(digit @ ..10) => self.out.push(b'0' + digit as u8),
            Some(two @ ..100) => self.out.extend([two as u8 / 10 + b'0', two as u8 % 10 + b'0']),
            Some(count) => self.out.extend_from_slice(itoa::Buffer::new().format(count).as_bytes()),
        }
        self.close_field();
    }

    fn number(&mut self, number: Option<f64>) {
        self.text(number.map(|number| self.dialect.number(number)).unwrap_or_default().as_bytes());
    }

    fn milliseconds(&mut self, microseconds: u64) {
        self.number(Some(microseconds as f64 / 1000.0));
    }

    #[inline(always)]
    fn end(self) {
        self.out.pop();
        self.out.push(b'\n');
    }
}
