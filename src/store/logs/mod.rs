//! The rows of `games.csv`, `moves.csv` and `forfeits.csv`: what they hold, and how one is written
//! and read.

mod buffer;
mod columns;
mod row_reader;
mod row_writer;

pub use columns::{
    FORFEIT_LOG, FORFEITS, GAME_LOG, GAMES, LOGS, LoggedMove, MOVE_LOG, MOVES, WORK_COLUMNS,
    column_names, game_cells, log_rows, move_cells,
};
pub use row_reader::{GameColumns, MoveColumns, forfeit_detail, forfeit_game};
pub use row_writer::{LogFormat, LogRows};
