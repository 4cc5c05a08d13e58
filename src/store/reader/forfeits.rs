//! What `forfeits.csv` adds to a run's totals.

use super::log_table;
use crate::arena::Tally;
use crate::error::Result;
use crate::program::printable;
use crate::store::folder::{FORFEITS, Folder};
use crate::store::logs::{FORFEIT_LOG, column_names, forfeit_detail, forfeit_game};

/// Gives each agent's first forfeit its detail, and says whether all were found. If the log is gone
/// or damaged, a forfeit keeps the bare reason that `games.csv` gave it.
pub fn explain_forfeits(folder: &Folder, tally: &mut Tally) -> bool {
    let mut wanted: Vec<u64> = tally.first_forfeits.iter().flatten().map(|at| at.game).collect();
    let _ = read_details(folder, tally, &mut wanted);
    wanted.is_empty()
}

fn read_details(folder: &Folder, tally: &mut Tally, wanted: &mut Vec<u64>) -> Result<()> {
    let columns = column_names(FORFEIT_LOG, &tally.schedule);
    let mut table = log_table::open(&folder.file(FORFEITS), &columns)?;
    while !wanted.is_empty() && table.advance()? {
        let game = forfeit_game(&table.header, &table.row).ok();
        if let Some(at) = wanted.iter().position(|wanted| Some(*wanted) == game) {
            let detail = printable(&forfeit_detail(&table.header, &table.row)?);
            tally.explain_forfeit(wanted.swap_remove(at), detail.trim());
        }
    }
    Ok(())
}
