//! The flags that give a command its positions.

use std::path::PathBuf;

use clap::Args;

use crate::error::Result;
use crate::input::{Position, read_positions};
use crate::rules::Rules;

/// One position, by default the empty board.
#[derive(Args)]
pub struct StartFlags {
    /// The position after these moves: cells such as "b2 a1", or under gravity columns such as 4453
    #[arg(long, conflicts_with = "board")]
    moves: Option<String>,
    /// The position with these rows, from the top, such as ..O/.X./.X.
    #[arg(long, value_name = "ROWS", allow_hyphen_values = true)]
    board: Option<String>,
}

impl StartFlags {
    pub fn read(&self, rules: Rules) -> Result<Position> {
        match &self.board {
            Some(board) => Position::from_board(rules, board),
            None => Position::from_moves(rules, self.moves.as_deref().unwrap_or_default()),
        }
    }
}

/// One position, or a file of them.
#[derive(Args)]
pub struct PositionFlags {
    #[command(flatten)]
    start: StartFlags,
    /// A file with one position a line, or a CSV of them; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moves", "board"])]
    positions: Option<PathBuf>,
}

impl PositionFlags {
    /// There is at least one.
    pub fn read(&self, rules: Rules) -> Result<Vec<Position>> {
        match &self.positions {
            Some(path) => read_positions(path, rules),
            None => Ok(vec![self.start.read(rules)?]),
        }
    }
}
