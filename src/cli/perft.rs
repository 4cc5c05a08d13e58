//! `ttt-lab perft`.

use clap::Args;

use super::flags::{Common, GameFlag};
use crate::board::{Game, count_positions};
use crate::error::Result;
use crate::sheet::{Sheet, row};

/// Count the move sequences at each depth, to check against published figures
#[derive(Args)]
#[command(after_help = "Example:\n  ttt-lab perft --game 6x7 --depth 8 --distinct")]
pub struct Arguments {
    /// The last depth to count
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u16).range(..=361))]
    depth: u16,
    /// Also count the distinct positions
    #[arg(long)]
    distinct: bool,
    #[command(flatten)]
    game: GameFlag,
    /// Start after these moves
    #[arg(long, default_value = "")]
    moves: String,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let game = Game::from_moves(arguments.game.rules()?, &arguments.moves)?;
    let depth = usize::from(arguments.depth);
    common.start_threads()?;
    let positions = arguments.distinct.then(|| count_positions(&game, depth)).transpose()?;
    let rows = (0..=depth).map(|depth| {
        let mut cells = row![depth, game.perft(depth)];
        cells.extend(positions.as_ref().map(|counts| counts[depth].into()));
        cells
    });
    let columns = if arguments.distinct { "depth,sequences,positions" } else { "depth,sequences" };
    common.state_rules(game.rules())?;
    common.print_sheet(&Sheet::new(columns, rows))
}
