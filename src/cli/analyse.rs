//! `ttt-lab analyse`.

use clap::Args;

use super::cost::{self, Task};
use super::flags::{Common, DefinitionFlags, GameFlag};
use super::forfeits::warn_of_programs;
use super::positions::{PositionFlags, print_rows};
use super::progress::{bar, stop_on_signal};
use super::tournament::parse_agents;
use crate::agent::{Analysis, Entrant, Inquiry, prepare_all};
use crate::board::{Game, moves_text};
use crate::error::Result;
use crate::input::Position;
use crate::search::Value;
use crate::sheet::{Sheet, row};

/// Show each agent's move, value, expected line and nodes in given positions
#[derive(Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:
  ttt-lab analyse --agents ab:9 --board ..O/.X./.X. --all-moves
  ttt-lab analyse --game 6x7 --agents minimax:1..8,ab:1..8
  ttt-lab analyse --game 6x7 --agents ab:nodes=100000 --positions mine.txt --format csv"
)]
pub struct Arguments {
    /// One or more agents, such as ab:6,heuristic (see `ttt-lab list agents`)
    #[arg(long, required = true, num_args = 1.., value_name = "SPEC,SPEC")]
    agents: Vec<String>,
    /// Give the value of every move, not only of the one chosen
    #[arg(long)]
    all_moves: bool,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    positions: PositionFlags,
    #[command(flatten)]
    definitions: DefinitionFlags,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let rules = arguments.game.rules()?;
    let definitions = arguments.definitions.load()?;
    let entrants = prepare_all(&parse_agents(&arguments.agents)?, rules, &definitions)?;
    let positions = arguments.positions.read(rules)?;
    let games: Vec<&Game> = positions.iter().map(|position| &position.game).collect();
    cost::check(&[Task::Moves(&entrants, &games)], common)?;
    let (all_moves, seed) = (arguments.all_moves, common.seed());
    common.start_threads()?;
    let progress = bar((games.len() * entrants.len()) as u64, "searches", common);
    let analyses = Inquiry { games: &games, entrants: &entrants, all_moves, seed }
        .run(&stop_on_signal(), || progress.inc(1))?;
    drop(progress);

    print_rows(sheet(&positions, &entrants, &analyses), &positions, common)?;
    warn_of_programs(&entrants);
    if analyses.iter().any(|analysis| analysis.is_by_chance) {
        common
            .remark(format!("\nSome moves were chosen by chance; `--seed {seed}` repeats them."))?;
    }
    Ok(())
}

fn sheet(positions: &[Position], entrants: &[Entrant], analyses: &[Analysis]) -> Sheet {
    let mut sheet =
        Sheet::new("position,agent,move,value,outcome,plies,nodes,depth,line,label", []);
    let pairs = positions.iter().flat_map(|at| entrants.iter().map(move |entrant| (at, entrant)));
    for ((position, entrant), analysis) in pairs.zip(analyses) {
        for candidate in &analysis.candidates {
            let (first, proven) = (candidate.line.first(), candidate.value.and_then(Value::proven));
            sheet.rows.push(row![
                position.text.as_str(),
                entrant.name.as_str(),
                first.map(ToString::to_string),
                candidate.value.and_then(Value::number),
                candidate.value.and_then(Value::outcome),
                proven.map(|(_, plies)| plies),
                analysis.nodes,
                analysis.depth,
                first.map(|_| moves_text(&candidate.line)),
                position.label_cell(),
            ]);
        }
    }
    sheet
}
