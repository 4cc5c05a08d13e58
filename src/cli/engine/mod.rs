//! `ttt-lab engine`.

mod inbox;
mod session;
pub mod words;

use clap::Args;

use super::flags::{Common, DefinitionFlags, GameFlag};
use super::output::tell;
use crate::error::Result;
use inbox::Inbox;
use session::Session;

/// Serve an agent over the Universal Game Interface, on standard input and output
#[derive(Args)]
#[command(after_help = "Examples:
  ttt-lab engine --game 6x7 --agent ab:8
  ttt-lab tournament --agents \"ugi:cmd=(ttt-lab engine --agent ab:4),random\"")]
pub struct Arguments {
    /// The agent, such as ab:8; its spec, not `go`, sets how far it looks
    #[arg(long, value_name = "SPEC")]
    agent: String,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    definitions: DefinitionFlags,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<()> {
    let (spec, definitions) = (arguments.agent.parse()?, arguments.definitions.load()?);
    let seed = common.seed();
    let mut session = Session::new(spec, definitions, arguments.game.rules()?, seed)?;
    if !common.has_seed() {
        tell(format!("seed {seed}"));
    }
    let mut inbox = Inbox::open();
    while let Some(line) = inbox.next()? {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["quit", ..] => break,
            ref words => session.obey(words, &mut inbox)?,
        }
    }
    Ok(())
}
