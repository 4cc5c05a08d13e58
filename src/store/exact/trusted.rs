//! Reads logs that are known to be exactly as we wrote them, and so replays no game.

use super::lines::ExactLines;
use crate::agent::Reason;
use crate::arena::{Facts, GameRecord, fingerprint};
use crate::board::{Outcome, Side};
use crate::error::Result;
use crate::store::checksum::Checksum;
use crate::store::logs::{FORFEIT_LOG, GAME_LOG, LOGS, MOVE_LOG, Rows, cell_named};
use crate::store::reader::RunFolder;

/// Arrays are in the order of [`LOGS`].
pub struct TrustedLogs<'a> {
    run: &'a RunFolder,
    logs: [ExactLines; 3],
    read: u64,
    record: GameRecord,
}

impl RunFolder {
    /// Those of its logs as they are now. One that cannot be read counts as empty.
    pub(in crate::store) fn checksums(&self) -> [Checksum; 3] {
        LOGS.map(|name| Checksum::of_file(&self.folder.file(name)).unwrap_or_default())
    }
}

impl<'a> TrustedLogs<'a> {
    pub fn open(run: &'a RunFolder) -> Result<Self> {
        let mut logs = LOGS.map(|name| ExactLines::new(run.folder.file(name)));
        for (log, lines) in logs.iter_mut().enumerate() {
            lines.pass_header(&run.format.headers[log])?;
        }
        Ok(Self { run, logs, read: 0, record: GameRecord::blank(run.schedule.clone()) })
    }

    /// The schedule's next game, with its facts and its moves.
    pub fn next(&mut self) -> Result<&GameRecord> {
        self.advance(GAME_LOG)?;
        self.read_game().ok_or_else(|| self.logs[GAME_LOG].changed())?;
        self.read += 1;
        Ok(&self.record)
    }

    /// Adds the next game's rows to `rows`, as they stand.
    pub fn copy_next(&mut self, rows: &mut Rows) -> Result<Facts> {
        let facts = self.next()?.facts;
        rows.logs[GAME_LOG].extend(&self.logs[GAME_LOG].line);
        let moves = if self.run.manifest.settings.log_moves {
            facts.plies - facts.opening_plies
        } else {
            0
        };
        for (log, lines) in [(MOVE_LOG, moves), (FORFEIT_LOG, facts.reason.is_forfeit().into())] {
            for _ in 0..lines {
                self.advance(log)?;
                rows.logs[log].extend(&self.logs[log].line);
            }
        }
        Ok(facts)
    }

    fn advance(&mut self, log: usize) -> Result<()> {
        if self.logs[log].advance()? { Ok(()) } else { Err(self.logs[log].changed()) }
    }

    /// From the right, since only the names, which are further left, can be in quotes.
    fn read_game(&mut self) -> Option<()> {
        let (schedule, delimiter) = (&self.run.schedule, self.run.format.dialect.delimiter());
        let mut line = self.logs[GAME_LOG].line.strip_suffix(b"\n")?;
        let mut nanoseconds = [0; 2];
        for time in nanoseconds.iter_mut().rev().filter(|_| schedule.settings.timing) {
            let (before, field) = split_last(line, delimiter)?;
            let ms: f64 = str::from_utf8(field).ok()?.replace(',', ".").parse().ok()?;
            (line, *time) = (before, (ms * 1e6).round() as u64);
        }
        let (line, words) = split_last(line, delimiter)?;
        let mut fields = line.rsplit(|&byte| byte == delimiter);
        let [o_nodes, x_nodes] = [whole(fields.next()?)?, whole(fields.next()?)?];
        let opening_plies = u16::try_from(whole(fields.next()?)??).ok()?;
        let reason = Reason::from_word(str::from_utf8(fields.nth(1)?).ok()?)?;

        let (rules, moves) = (schedule.settings.rules, &mut self.record.moves);
        moves.clear();
        let mut add = |word| {
            let cell = cell_named(word)?;
            (cell.column() < rules.columns() && cell.row() < rules.rows()).then(|| moves.push(cell))
        };
        match rules.rows() <= 9 || words.is_empty() {
            true => words.chunks(3).try_for_each(|word| add(word.get(..2)?))?,
            false => words.split(|&byte| byte == b' ').try_for_each(add)?,
        }
        if !(opening_plies.into()..=rules.cells()).contains(&moves.len()) {
            return None;
        }
        let fixture = schedule.fixture(self.read);
        self.record.facts = Facts {
            fixture,
            // The side to move has lost, whether to a line or by a forfeit.
            outcome: match reason {
                Reason::Full => Outcome::Draw,
                _ => Outcome::Win(Side::after(moves.len()).other()),
            },
            reason,
            plies: moves.len() as u16,
            opening_plies,
            nodes: [x_nodes, o_nodes],
            nanoseconds,
            fingerprint: fingerprint(moves, fixture.swapped),
        };
        Some(())
    }
}

/// All but the last field, and that one.
fn split_last(line: &[u8], delimiter: u8) -> Option<(&[u8], &[u8])> {
    memchr::memrchr(delimiter, line).map(|at| (&line[..at], &line[at + 1..]))
}

/// The number in a field, if it is not empty; `None` if it holds something else.
fn whole(digits: &[u8]) -> Option<Option<u64>> {
    let number = digits.iter().try_fold(0_u64, |number, &digit| {
        number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
    })?;
    Some((!digits.is_empty()).then_some(number))
}
