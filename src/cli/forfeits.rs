//! Warnings about agents that gave no legal move.

use super::output::warn;
use crate::agent::Entrant;
use crate::arena::Tally;
use crate::store::{FORFEITS, Folder, PRINTED};
use crate::units::counted;

/// For a run: who forfeited how often, and where the reasons are.
pub fn warn_of_run(tally: &Tally, folder: &Folder) {
    let summaries = tally.summaries();
    let count = |name: &String| {
        let own = summaries.iter().filter(|summary| summary.agent() == name);
        let games: u64 = own.map(|summary| summary.totals.efforts[0].forfeits).sum();
        (games > 0).then(|| format!("{name} forfeited {}", counted(games, "game")))
    };
    let mut lines: Vec<String> = tally.schedule.names.iter().filter_map(count).collect();
    if lines.is_empty() {
        return;
    }
    lines.push(format!("forfeits count as losses; {} says why", folder.file(FORFEITS).display()));
    if folder.contents().any(|name| name == PRINTED) {
        lines.push(format!("{} has what the programs printed", folder.file(PRINTED).display()));
    }
    warn(lines.join("\n  "));
}

/// For commands with no run folder: each outside program's first forfeit.
pub fn warn_of_programs(entrants: &[Entrant]) {
    for entrant in entrants {
        if let Some(why) = entrant.program().and_then(|program| program.first_forfeit()) {
            warn(format!("the first forfeit by {} was {why}", entrant.name));
        }
    }
}
