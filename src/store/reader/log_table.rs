//! Opens a log as a table, and reads the details of forfeits.

use crate::arena::{Schedule, Tally};
use crate::base::error::{Error, Result};
use crate::files::{Lines, TableHeader, TableReader};
use crate::program::printable;
use crate::store::folder::Folder;
use crate::store::logs::{FORFEIT_LOG, LOGS, column_names, forfeit_detail, forfeit_game};

const RESTORE: &str = "put back the file that the run wrote, or play the run again with its seed";

/// Opens a log. A line that names most of its columns is the header, so that an error can say which
/// column is missing.
pub fn open(folder: &Folder, log: usize, schedule: &Schedule) -> Result<TableReader<'static>> {
    let (path, columns) = (folder.file(LOGS[log]), column_names(log, schedule));
    let fits = |header: &TableHeader| {
        2 * columns.iter().filter_map(|name| header.column(name)).count() > columns.len()
    };
    let table = Lines::open_log(&path).and_then(|lines| TableReader::find(lines, fits));
    table.map_err(|error| error.fix(RESTORE))?.ok_or_else(|| {
        let cause = format!("no line names the columns {}", columns.join(", "));
        Error::input(cause).fix(RESTORE).within(path.display())
    })
}

/// Adds the place of the last row read, and a fix, to `error`.
pub fn error_at_row(table: &TableReader, error: Error) -> Error {
    error.within(table.place()).fix(RESTORE)
}

/// Gives each agent's first forfeit its detail, and says whether all were found. If the log is gone
/// or damaged, a forfeit keeps the bare reason that `games.csv` gave it.
pub fn explain_forfeits(folder: &Folder, tally: &mut Tally) -> bool {
    let mut wanted: Vec<u64> = tally.first_forfeits.iter().flatten().map(|at| at.game).collect();
    let Ok(mut table) = open(folder, FORFEIT_LOG, &tally.schedule) else {
        return wanted.is_empty();
    };
    while !wanted.is_empty()
        && let Ok(Some((game, detail))) = next_forfeit(&mut table)
    {
        if let Some(at) = wanted.iter().position(|wanted| *wanted == game) {
            tally.explain_forfeit(wanted.swap_remove(at), printable(&detail).trim());
        }
    }
    wanted.is_empty()
}

/// The game number and the detail in the next row of `forfeits.csv` that has a number.
pub fn next_forfeit(table: &mut TableReader) -> Result<Option<(u64, String)>> {
    while table.advance()? {
        let detail =
            forfeit_detail(&table.header, &table.row).map_err(|it| error_at_row(table, it))?;
        if let Ok(game) = forfeit_game(&table.header, &table.row) {
            return Ok(Some((game, detail)));
        }
    }
    Ok(None)
}
