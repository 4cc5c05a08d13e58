//! Run folders: a manifest, the logs of games and moves, and the summaries.

mod folder;
mod logs;
mod manifest;
mod reader;
mod recording;
mod sheets;

pub use folder::{
    Destination, FORFEITS, Folder, PAGE, PRINTED, WORKBOOK, replace_file, replace_with,
};
pub use reader::Run;
pub use recording::record;
pub use sheets::summary_sheet;
