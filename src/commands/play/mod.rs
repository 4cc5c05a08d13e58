//! The `play` command: games at the terminal, between people and agents.

mod console;
mod session;
mod setup;
mod typed;

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::request::{Command, Gives, HasSettings, Names, Positions, Settings};
use super::terminal::Terminal;
use crate::agent::Entrant;
use crate::arena::cost::{CostedWork, check_cost};
use crate::base::dice::fresh_seed;
use crate::base::error::{Error, Result};
use crate::board::Rules;
use console::Console;
use session::Session;
use setup::{HUMAN, player};

/// The default pause between two agents' moves, long enough for a person to follow them.
const TERMINAL_PAUSE_MS: u64 = 700;

#[derive(Default)]
pub struct Play {
    game: Option<Rules>,
    start: Positions,
    x: Option<String>,
    o: Option<String>,
    pause: Option<u64>,
    review: bool,
    names: Names,
    seed: Option<u64>,
}

impl Command for Play {
    const NAME: &str = "play";
    const ABOUT: &str = "Play at the terminal, against a person or an agent, or watch two agents";
    const EXAMPLES: &[&str] = &[
        "ttt-lab play                            asks for the board and the opponent",
        "ttt-lab play --game 6x7 --o ab:6        you are X, and move first",
        "ttt-lab play --game gomoku --o strong",
        "ttt-lab play --x perfect                you are O",
        "ttt-lab play --game 7x7 --x ab:3 --o mcts:5000",
        "ttt-lab play --game 6x7 --moves 4453 --o perfect",
    ];
    const GIVES: Option<Gives> = None;

    fn print(self, terminal: &Terminal) -> Result<()> {
        let Play { game, start, x, o, pause, review, names, seed } = self;
        let (definitions, context) = (names.checked()?, &terminal.context);
        terminal.screen.catch_signals();
        let mut console = Console::new(&context.stop);
        let is_set_up = game.is_some() || x.is_some() || o.is_some() || start.given_by().is_some();
        let (rules, players) = if console.is_typed && !is_set_up {
            let Some((rules, o)) = setup::ask(&mut console, definitions)? else { return Ok(()) };
            (rules, [None, o])
        } else {
            let rules = game.unwrap_or_default();
            let [x, o] =
                [x, o].map(|who| player(who.as_deref().unwrap_or(HUMAN), rules, definitions));
            (rules, [x?, o?])
        };
        let position = start.first(rules)?;
        if let Some(setting) = start.given_by().filter(|_| position.game.outcome().is_some()) {
            let error = Error::input("the game is over in that position");
            return Err(error.fix("give a position with a move to make").about(setting));
        }
        let seed = seed.unwrap_or_else(fresh_seed);
        let agents: Vec<Entrant> = players.iter().flatten().cloned().collect();
        let work = CostedWork::moves(&agents, [&position.game]);
        let session = Session::new(position, players, seed, console, context)?;
        check_cost(&[work], context)?;
        let default_pause = if io::stdout().is_terminal() { TERMINAL_PAUSE_MS } else { 0 };
        session.run(seed, Duration::from_millis(pause.unwrap_or(default_pause)), review)
    }
}

impl HasSettings for Play {
    fn declare(settings: &mut Settings<Self>) {
        settings.game(|job| &mut job.game);
        settings
            .value("x", "WHO", |job| &mut job.x)
            .help("Player 1, who starts: `human`, or an agent such as random or ab:6")
            .default_text(HUMAN);
        settings
            .value("o", "WHO", |job| &mut job.o)
            .help("Player 2: `human`, or an agent (see `ttt-lab list agents`)")
            .default_text(HUMAN);
        settings.group(|job| &mut job.start);
        settings.without("positions");
        settings.named("moves").help(
            "Start after these moves: cells such as \"b2 a1\", or under gravity columns such as 4453",
        );
        settings.named("board").help(
            "Start from these rows, from the top, such as ..O/.X./.X.; `o` after them says that O \
             is to move",
        );
        settings
            .value("pause", "MS", |job| &mut job.pause)
            .help("Milliseconds before each move when two agents play")
            .default_text(format!("{TERMINAL_PAUSE_MS} on a terminal, else 0"));
        settings
            .switch("review", |job| &mut job.review)
            .help("After each game, judge its moves and name the one that lost it");
        settings.group(|job| &mut job.names);
        settings.seed(|job| &mut job.seed);
    }
}
