//! `engine`: serves an agent over the Universal Game Interface.

mod host;
mod player;
pub mod position;
pub mod server;

use std::io;

use super::request::{Command, Gives, HasSettings, Names, Settings};
use super::terminal::Terminal;
use super::terminal::output::tell;
use crate::base::dice::fresh_seed;
use crate::base::error::Result;
use crate::board::Rules;

pub use server::UgiServer;

#[derive(Default)]
pub struct Serve {
    agent: String,
    rules: Rules,
    names: Names,
    seed: Option<u64>,
}

impl Command for Serve {
    const NAME: &str = "engine";
    const ABOUT: &str =
        "Serve an agent over the Universal Game Interface, on standard input and output";
    const EXAMPLES: &[&str] = &[
        "ttt-lab engine --game 6x7 --agent ab:8",
        r#"ttt-lab tournament --agents "ugi:cmd=(ttt-lab engine --agent ab:4),random""#,
    ];
    const GIVES: Option<Gives> = None;

    fn print(self, _: &Terminal) -> Result<()> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let engine =
            UgiServer::new(self.agent.parse()?, self.names.checked()?.clone(), self.rules, seed)?;
        if self.seed.is_none() {
            tell(format!("seed {seed}"));
        }
        engine.serve(io::stdin(), io::stdout())
    }
}

impl HasSettings for Serve {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("agent", "SPEC", |typed| &mut typed.agent)
            .help("The agent, such as ab:8")
            .required();
        settings.game(|typed| &mut typed.rules);
        settings.group(|typed| &mut typed.names);
        settings.seed(|typed| &mut typed.seed);
    }
}
