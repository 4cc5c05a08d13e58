//! Run folders, and the rule for when any other output file may be overwritten.

mod agent_entry;
mod atomic_write;
mod checksum;
mod disk_space;
pub mod exact;
mod folder;
mod header;
mod job_inputs;
mod latecomers;
mod lock;
mod logs;
mod manifest;
mod merge;
mod model_file;
mod output_file;
mod output_set;
mod reader;
mod recording;
mod repeat;
mod run_writer;
mod seal;
mod stale_report;

pub use agent_entry::file_checksum;
pub use atomic_write::folder_of;
pub use checksum::Checksum;
pub use folder::{
    CHARTS, DEFAULT_PARENT, Destination, Folder, HANDOUTS, MANIFEST, OPENINGS, PAGE, PRINTED,
    WORKBOOK, resume_command, table_charts,
};
pub use header::{EXPERIMENT_COMMAND, MARK_COMMAND, ManifestHeader};
pub use job_inputs::JobInputs;
pub use logs::{
    FORFEITS, GAME_LOG, LOGS, MOVE_LOG, WORK_COLUMNS, column_names, game_cells, log_rows,
};
pub use manifest::Manifest;
pub use merge::Shards;
pub use model_file::ModelFile;
pub use output_file::{OutputFile, or_force};
pub use output_set::{IfEdited, OutputSet};
pub use reader::{RunFolder, explain_forfeits};
pub use recording::{Recording, printed_by, record, resume};
pub use seal::Seal;
pub use stale_report::{STALE_NOTICE, remove_stale_notice, retire_report};
