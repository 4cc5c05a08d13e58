//! Run folders: a manifest, the logs of games and moves, and the summaries.

mod folder;
mod logs;
mod manifest;
mod reader;
mod recording;
mod sheets;

pub use folder::{
    CHARTS, Destination, FORFEITS, Folder, MANIFEST, OPENINGS, PAGE, PRINTED, WORKBOOK,
    replace_file, replace_with,
};
pub use logs::{GAME_COLUMNS, MOVE_COLUMNS};
pub use manifest::{Seed, Versions};
pub use reader::Run;
pub use recording::record;
pub use sheets::{SUMMARY_COLUMNS, standings_sheet, summary_sheet};
