//! Run folders: a manifest, the logs of games and moves, and the summaries.

mod checksum;
mod folder;
mod intact;
mod lock;
mod logs;
mod manifest;
mod merge;
mod reader;
mod recorder;
mod recording;
mod sheets;

pub use checksum::Checksum;
pub use folder::{
    CHARTS, Destination, FORFEITS, Folder, MANIFEST, OPENINGS, PAGE, PRINTED, WORKBOOK,
    replace_file, replace_with,
};
#[cfg(any(fuzzing, test))]
pub use intact::Intact;
pub use logs::{GAME_COLUMNS, MOVE_COLUMNS};
pub use manifest::{Seed, Versions};
pub use merge::Shards;
pub use reader::Run;
pub use recording::Recording;
pub use sheets::{SUMMARY_COLUMNS, standings_sheet, summary_sheet};
