//! Warns of a run whose logs may fill the disk.

use std::path::Path;

use crate::arena::Schedule;
use crate::base::error::{Warning, WarningKind, message, setting};
use crate::base::system::Context;

/// Logs below this size fit on any disk, so a small run skips the query for free space.
const SMALL_LOG_BYTES: f64 = 1e7;
/// Logs above this size get a warning even if they fit.
const HUGE_LOG_BYTES: f64 = 1e11;

pub fn warn_of_disk_space(schedule: &Schedule, folder: &Path, context: &Context) {
    let needed = likely_bytes(schedule);
    // Skip the check for a sequential test, which usually stops long before its game limit.
    if needed < SMALL_LOG_BYTES || schedule.settings.sprt.is_some() {
        return;
    }
    let free = fs4::available_space(folder).ok().map(|bytes| bytes as f64);
    if needed < free.unwrap_or(HUGE_LOG_BYTES).min(HUGE_LOG_BYTES) {
        return;
    }
    let free = free.map(|free| format!(", and {} is free", roughly(free))).unwrap_or_default();
    let cause = format!("the logs may take {} of disk space{free}\n  ", roughly(needed));
    let text = message![
        cause,
        "lower ",
        setting("games"),
        ", or put ",
        setting("out"),
        " on a larger disk"
    ];
    context.warn(Warning::new(WarningKind::LongJob, text));
}

/// Estimates the size of the logs, to within a factor of three or so, since the games' lengths are
/// unknown.
fn likely_bytes(schedule: &Schedule) -> f64 {
    let (settings, names) = (&schedule.settings, &schedule.names);
    let name = names.iter().map(String::len).sum::<usize>() / names.len().max(1);
    let plies = match settings.rules {
        rules if rules.is_counting() => rules.playable_cells(),
        rules if rules.is_misere() => rules.playable_cells() * 3 / 4,
        rules => (4 * rules.k()).min(rules.cells() * 3 / 4),
    };
    let moves_log = if settings.log_moves { plies * (30 + name) } else { 0 };
    schedule.total_games() as f64 * (45 + 3 * name + 3 * plies + moves_log) as f64
}

fn roughly(bytes: f64) -> String {
    match bytes {
        ..1e10 => format!("{:.0} MB", bytes / 1e6),
        ..1e13 => format!("{:.0} GB", bytes / 1e9),
        _ => format!("{:.0} TB", bytes / 1e12),
    }
}
