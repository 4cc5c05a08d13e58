//! `games.csv` as records, each checked against the schedule and the rules.

use std::path::Path;
use std::sync::Arc;

use super::rows::{Column, RowReader};
use crate::agent::Reason;
use crate::arena::{Facts, Fixture, GameRecord, Schedule, fingerprint};
use crate::board::{Game, Outcome, Side};
use crate::error::{Result, quoted};
use crate::store::manifest::Manifest;

const CUT_SHORT: &str = "put back the file that the run wrote, or let `ttt-lab resume` complete it";

/// The games of a run, in order. It ends after its first error.
pub struct Games {
    rows: RowReader,
    columns: Columns,
    schedule: Arc<Schedule>,
    /// What the manifest counts. A run that was killed has more.
    promised: u64,
    /// Whether the run may be playing still, or was killed, and so ends in half a row.
    may_be_torn: bool,
    read: u64,
    failed: bool,
    game: Game,
}

/// Arrays hold X's column, then O's.
struct Columns {
    game: Column,
    agents: [Column; 2],
    result: Column,
    reason: Column,
    plies: Column,
    opening_plies: Column,
    nodes: [Column; 2],
    moves: Column,
    times: [Option<Column>; 2],
}

impl Games {
    pub(super) fn open(path: &Path, schedule: Arc<Schedule>, manifest: &Manifest) -> Result<Self> {
        let rows = RowReader::open(path)?;
        let time = |name| schedule.timing.then(|| rows.column(name)).transpose();
        let columns = Columns {
            game: rows.column("game")?,
            agents: [rows.column("x_agent")?, rows.column("o_agent")?],
            result: rows.column("result")?,
            reason: rows.column("reason")?,
            plies: rows.column("plies")?,
            opening_plies: rows.column("opening_plies")?,
            nodes: [rows.column("x_nodes")?, rows.column("o_nodes")?],
            moves: rows.column("moves")?,
            times: [time("x_ms")?, time("o_ms")?],
        };
        let game = Game::new(schedule.rules);
        let (promised, may_be_torn) = (manifest.games_played, !manifest.complete);
        Ok(Self { rows, columns, schedule, promised, may_be_torn, read: 0, failed: false, game })
    }

    /// Passes over the games before `number`, or all if it is 0, checking only their numbers.
    /// Returns how many there were.
    pub(super) fn pass_before(&mut self, number: u64) -> Result<u64> {
        while self.read < self.schedule.total_games()
            && (number == 0 || self.schedule.fixture(self.read).number < number)
            && self.advance()?.is_some()
        {}
        Ok(self.read)
    }

    /// Goes to the next row, which must be the schedule's next game.
    fn advance(&mut self) -> Result<Option<Fixture>> {
        let (rows, read) = (&mut self.rows, self.read);
        if !rows.advance()? {
            if read >= self.promised {
                return Ok(None);
            }
            let cause = format!("the file ends after {read} of the run's {} games", self.promised);
            return Err(rows.fault(cause).fix(CUT_SHORT));
        }
        if read == self.schedule.total_games() {
            return Err(rows
                .fault(format!("the run has only {read} games"))
                .fix("delete this row and any below it, such as totals"));
        }
        let fixture = self.schedule.fixture(read);
        let (number, due): (u64, _) = (rows.count(self.columns.game)?, fixture.number);
        if number != due {
            let cause = format!("game {number} is where game {due} should be");
            return Err(rows
                .fault(format!("{cause}: rows were sorted, removed or repeated"))
                .fix("sort the rows by `game`, smallest first, with one row for every game"));
        }
        self.read += 1;
        Ok(Some(fixture))
    }

    fn record(&mut self, fixture: Fixture) -> Result<GameRecord> {
        self.check_agents(&fixture)?;
        let Self { rows, columns, game, .. } = self;
        let outcome = rows.parse(columns.result, "`x`, `o` or `draw`", |word| match word {
            "x" | "X" => Some(Outcome::Win(Side::X)),
            "o" | "O" => Some(Outcome::Win(Side::O)),
            _ => word.eq_ignore_ascii_case("draw").then_some(Outcome::Draw),
        })?;
        let reason = rows.parse(columns.reason, "a way for a game to end", Reason::from_word)?;
        let plies: u16 = rows.count(columns.plies)?;
        let opening_plies: u16 = rows.count(columns.opening_plies)?;

        let moves = rows.text(columns.moves);
        let listed = moves.split_ascii_whitespace().count();
        if listed != usize::from(plies) {
            let cause = format!("`plies` is {plies} and `moves` has {listed}");
            return Err(rows.fault(format!("{cause}: the row was cut short or changed")));
        }
        if opening_plies > plies {
            return Err(rows.fault("`opening_plies` is more than `plies`"));
        }
        game.restart();
        for word in moves.split_ascii_whitespace() {
            game.parse_move(word).and_then(|cell| game.play(cell)).map_err(|_| {
                rows.fault(format!(
                    "{} is not a legal move there; the row was cut short or changed",
                    quoted(word)
                ))
            })?;
        }
        let is_consistent = match game.outcome() {
            None => reason.is_forfeit() && outcome == Outcome::Win(game.to_move().other()),
            Some(Outcome::Draw) => (outcome, reason) == (Outcome::Draw, Reason::Full),
            Some(win) => (outcome, reason) == (win, Reason::Line),
        };
        if !is_consistent {
            return Err(rows.fault("`result` and `reason` are not what the moves lead to"));
        }

        let [x_nodes, o_nodes] =
            columns.nodes.map(|column| rows.optional(column, RowReader::count));
        let [x_time, o_time] = columns.times.map(|column| rows.microseconds(column));
        let facts = Facts {
            fixture,
            outcome,
            reason,
            plies,
            opening_plies,
            nodes: [x_nodes?, o_nodes?],
            microseconds: [x_time?, o_time?],
            fingerprint: fingerprint(game.moves(), fixture.swapped),
        };
        let (schedule, moves) = (self.schedule.clone(), game.moves().to_vec());
        Ok(GameRecord { schedule, facts, moves, log: Vec::new(), forfeit_detail: String::new() })
    }

    /// Catches a `games.csv` from another run.
    fn check_agents(&self, fixture: &Fixture) -> Result<()> {
        for (column, agent) in self.columns.agents.into_iter().zip(self.schedule.seats(fixture)) {
            let name = &self.schedule.names[agent];
            let is_same = |found: &str| found == name || lasting(found).eq(lasting(name));
            if !is_same(&self.rows.text(column)) {
                let expected = format!("the manifest's {}", quoted(name));
                return self.rows.parse(column, &expected, |_| None);
            }
        }
        Ok(())
    }
}

/// What is left of a name whatever a spreadsheet does. It may keep or drop the apostrophe that
/// guards one, and writes `?` for a letter that its encoding lacks.
fn lasting(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
}

impl Iterator for Games {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let may_be_torn = self.may_be_torn && self.read >= self.promised;
        let record = self.advance().transpose()?.and_then(|fixture| self.record(fixture));
        self.failed = record.is_err();
        let is_torn = self.failed && may_be_torn && self.rows.advance().is_ok_and(|more| !more);
        (!is_torn).then_some(record)
    }
}
