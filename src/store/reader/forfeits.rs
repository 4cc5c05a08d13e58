//! What `forfeits.csv` adds to a run's totals.

use super::log_table;
use crate::arena::Tally;
use crate::error::Result;
use crate::program::printable;
use crate::store::folder::{FORFEITS, Folder};
use crate::store::logs::{FORFEIT_LOG, column_names, forfeit_detail, forfeit_game};

/// Gives each agent's first forfeit its detail. If the log is gone or damaged, the forfeit keeps
/// the bare reason that `games.csv` gave it.
pub fn explain_forfeits(folder: &Folder, tally: &mut Tally) {
    let _ = read_details(folder, tally);
}

fn read_details(folder: &Folder, tally: &mut Tally) -> Result<()> {
    let mut unexplained = tally.first_forfeits.iter().flatten().count();
    let columns = column_names(FORFEIT_LOG, &tally.schedule);
    let mut table = log_table::open(&folder.file(FORFEITS), &columns)?;
    while unexplained > 0 && table.advance()? {
        let game = forfeit_game(&table.header, &table.row)?;
        if tally.is_first_forfeit(game) {
            tally.explain_forfeit(game, &printable(&forfeit_detail(&table.header, &table.row)?));
            unexplained -= 1;
        }
    }
    Ok(())
}
