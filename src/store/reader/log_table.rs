//! Opens a log as a table, and reads the details of forfeits.

use std::path::Path;

use crate::arena::Tally;
use crate::base::error::{Error, Result};
use crate::files::{Lines, TableHeader, TableReader};
use crate::program::printable;
use crate::store::folder::Folder;
use crate::store::logs::{FORFEIT_LOG, FORFEITS, column_names, forfeit_detail, forfeit_game};

const RESTORE: &str = "put back the file that the run wrote, or play the run again with its seed";

/// Opens a log. A line that names most of `columns` is the header, so that an error can say which
/// column is missing.
pub fn open(path: &Path, columns: &[String]) -> Result<TableReader<'static>> {
    let fits = |header: &TableHeader| {
        2 * columns.iter().filter_map(|name| header.column(name)).count() > columns.len()
    };
    let table = Lines::open_log(path).and_then(|lines| TableReader::find(lines, fits));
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
    let _ = read_details(folder, tally, &mut wanted);
    wanted.is_empty()
}

fn read_details(folder: &Folder, tally: &mut Tally, wanted: &mut Vec<u64>) -> Result<()> {
    let columns = column_names(FORFEIT_LOG, &tally.schedule);
    let mut table = open(&folder.file(FORFEITS), &columns)?;
    while !wanted.is_empty() && table.advance()? {
        let game = forfeit_game(&table.header, &table.row).ok();
        if let Some(at) = wanted.iter().position(|wanted| Some(*wanted) == game) {
            let detail = printable(&forfeit_detail(&table.header, &table.row)?);
            tally.explain_forfeit(wanted.swap_remove(at), detail.trim());
        }
    }
    Ok(())
}
