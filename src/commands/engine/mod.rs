//! `engine`: serves an agent over the Universal Game Interface, or the Gomocup protocol.

pub mod gomocup;
mod host;
pub mod player;
pub mod ugi;

use std::io;

use super::request::{Command, Gives, HasSettings, Names, Settings, one_of};
use super::terminal::Terminal;
use super::terminal::output::tell;
use crate::agent::outside::gomocup::rule_number;
use crate::base::dice::{Dice, fresh_seed};
use crate::base::error::Result;
use crate::board::Rules;
use player::Player;

#[derive(Clone, Copy, Default, PartialEq)]
enum EngineProtocol {
    #[default]
    Ugi,
    Gomocup,
}

#[derive(Default)]
pub struct Serve {
    agent: String,
    rules: Rules,
    protocol: EngineProtocol,
    names: Names,
    seed: Option<u64>,
}

impl Command for Serve {
    const NAME: &str = "engine";
    const ABOUT: &str =
        "Serve an agent over UGI or the Gomocup protocol, on standard input and output";
    const EXAMPLES: &[&str] = &[
        "ttt-lab engine --game 6x7 --agent ab:8",
        "ttt-lab engine --protocol gomocup --game gomoku --agent strong",
        r#"ttt-lab tournament --agents "ugi:cmd=(ttt-lab engine --agent ab:4),random""#,
    ];
    const GIVES: Option<Gives> = None;

    fn print(self, _: &Terminal) -> Result<()> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let (spec, names) = (self.agent.parse()?, self.names.checked()?.clone());
        let serve = match self.protocol {
            EngineProtocol::Ugi => ugi::serve,
            EngineProtocol::Gomocup => rule_number(self.rules).map(|_| gomocup::serve)?,
        };
        let player = Player::new(spec, names, self.rules, Dice::new(seed))?;
        if self.seed.is_none() {
            tell(format!("seed {seed}"));
        }
        serve(player, Box::new(io::stdin()), Box::new(io::stdout()))
    }
}

impl HasSettings for Serve {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("agent", "SPEC", |job| &mut job.agent)
            .help("The agent, such as ab:8")
            .required();
        settings.game(|job| &mut job.rules);
        settings
            .with("protocol", "ugi|gomocup", |job, word: String| {
                let protocols =
                    [("ugi", EngineProtocol::Ugi), ("gomocup", EngineProtocol::Gomocup)];
                one_of(&word, "protocol", &protocols).map(|protocol| job.protocol = protocol)
            })
            .help("The host's protocol. A Gomocup host chooses the size of the board")
            .default_text("ugi");
        settings.group(|job| &mut job.names);
        settings.seed(|job| &mut job.seed);
    }
}
