//! `ttt-lab tournament`.

use clap::Args;

use super::flags::{Common, DefinitionFlags, GameFlag};
use super::matches::MatchFlags;
use crate::agent::AgentSpec;
use crate::arena::Tournament;
use crate::error::Result;

/// Play a round robin and write its games and summaries as CSV
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab tournament --agents ab:6,random --games 10000
  ttt-lab tournament --game 6x7 --agents ab:1..4,random --games 200 --openings 4 --seed 1")]
pub struct Arguments {
    /// Two or more agents, such as ab:6,random (see `ttt-lab list agents`)
    #[arg(long, required = true, num_args = 1.., value_name = "SPEC,SPEC")]
    agents: Vec<String>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    definitions: DefinitionFlags,
    #[command(flatten)]
    flags: MatchFlags,
}

pub fn run(arguments: Arguments, common: &Common) -> Result<()> {
    let mut tournament =
        Tournament::new(arguments.game.rules()?).agents(parse_agents(&arguments.agents)?);
    tournament.definitions = arguments.definitions.load()?;
    arguments.flags.play(tournament, "tournament", common)
}

/// A shell splits `ab:6, random` in two, so the words are joined again.
pub fn parse_agents(words: &[String]) -> Result<Vec<AgentSpec>> {
    let lists: Vec<&str> = words.iter().map(|word| word.trim_matches([',', ' '])).collect();
    AgentSpec::parse_list(&lists.join(","))
}
