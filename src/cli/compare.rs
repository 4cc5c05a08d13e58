//! `ttt-lab compare`.

use clap::Args;

use super::flags::{Common, DefinitionFlags, GameFlag, count, split_lists};
use super::matches::MatchFlags;
use crate::error::Result;
use crate::study::{Comparison, Effort};

/// Find out which evaluation plays better, in a fair match with a verdict
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab compare nilsson mine --define \"mine=line2 + 8*line3 + 2*centre\" --game 6x7 --depth 6
  ttt-lab compare nilsson cells allis --game 6x7 --depth 2,4 --games 2000
  ttt-lab compare allis nilsson --game 6x7 --nodes 2000 --sprt 0,20")]
pub struct Arguments {
    /// Two or more names or formulas (see `ttt-lab list evals`)
    #[arg(required = true, value_name = "EVAL")]
    evaluations: Vec<String>,
    /// A depth, a list such as 2,4,6 or a range such as 1..8 [default: 2 to 4, by the board]
    #[arg(long, value_name = "D", group = "effort")]
    depth: Option<String>,
    /// An equal budget of nodes for each move, in place of a depth
    #[arg(long, value_name = "N", group = "effort", value_parser = count)]
    nodes: Option<u64>,
    /// An equal budget of time for each move; such games do not repeat exactly
    #[arg(long, value_name = "N", group = "effort", value_parser = count)]
    ms: Option<u64>,
    /// On a free board, search only cells within R of a stone
    #[arg(long, value_name = "R")]
    near: Option<usize>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    definitions: DefinitionFlags,
    #[command(flatten)]
    flags: MatchFlags,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let rules = arguments.game.rules()?;
    let effort = match (&arguments.depth, arguments.nodes, arguments.ms) {
        (Some(depths), ..) => Effort::parse_depths(depths)?,
        (_, Some(nodes), _) => Effort::Nodes(nodes),
        (.., Some(ms)) => Effort::Milliseconds(ms),
        _ => Effort::Depths(vec![Effort::usual_depth(rules)]),
    };
    let comparison = Comparison {
        rules,
        evaluations: split_lists(&arguments.evaluations),
        definitions: arguments.definitions.load()?,
        effort,
        near: arguments.near,
    };
    arguments.flags.play(comparison.tournament()?, "compare", common)
}
