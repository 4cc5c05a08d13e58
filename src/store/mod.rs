//! Run folders: a manifest, the logs of games and moves, and the summaries.

mod agent_entry;
mod atomic_write;
mod checksum;
mod disk;
mod exact;
mod folder;
mod header;
mod held_file;
mod latecomers;
mod lock;
mod logs;
mod manifest;
mod merge;
mod model_file;
mod reader;
mod recorder;
mod recording;
mod repeat;

pub use agent_entry::file_checksum;
pub use atomic_write::{replace_file, replace_with};
pub use checksum::Checksum;
#[cfg(any(fuzzing, test))]
pub use exact::ExactLogs;
pub use folder::{
    CHARTS, Destination, FORFEITS, Folder, HANDOUTS, MANIFEST, OPENINGS, PAGE, PRINTED, WORKBOOK,
    resume_command, table_charts,
};
pub use header::{EXPERIMENT_COMMAND, Header};
pub use logs::{
    Fields, GAME_LOG, LOGS, MOVE_LOG, Value, WORK_COLUMNS, column_names, game_cells, log_rows,
    put_game,
};
pub use manifest::Manifest;
pub use merge::Shards;
pub use model_file::ModelFile;
pub use reader::{RunFolder, explain_forfeits};
pub use recording::{Recording, record, resume};
