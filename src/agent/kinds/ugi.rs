//! `ugi:cmd=(PROGRAM ARGS)`: an engine that speaks the Universal Game Interface.

use super::{AgentKind, Main};
use crate::agent::choice::Choice;
use crate::agent::options::Options;
use crate::agent::outside::engine::{ENGINE_OPTIONS, Engine};
use crate::agent::outside::options::Timeouts;
use crate::agent::outside::{OutsideProgram, Protocol, Replies, Reply};
use crate::agent::recipe::Recipe;
use crate::base::error::{Result, did_you_mean, quoted};
use crate::board::{Game, moves_text};
use crate::program::{Deadline, Failure, FailureKind, Process, printable};

/// The name of the UGI option that gives an engine the rules.
const GAME: &str = "Game";
const MAX_ENGINE_OPTIONS: usize = 1000;

pub const UGI: AgentKind = AgentKind {
    name: "ugi",
    synopsis: "ugi:cmd=(PROGRAM ARGS)",
    about: "an engine that speaks UGI; as `ugi:FOLDER:cmd=(...)`, a class of them in any language",
    main: Main::File,
    options: ENGINE_OPTIONS,
    configure,
};

fn configure(options: &mut Options) -> Result<Recipe> {
    let Engine { program, depth, nodes, ms, timeouts, mut settings } = Engine::read(options)?;
    let go = [("depth", depth), ("nodes", nodes), ("movetime", ms)].into_iter();
    let go: String = go.filter_map(|(word, limit)| Some(format!(" {word} {}", limit?))).collect();
    settings.insert(0, [GAME.to_owned(), options.rules.to_string()]);
    let ugi = Ugi { settings, go: format!("go{go}"), timeouts };
    Ok(OutsideProgram::recipe(program, Box::new(ugi), timeouts.startup_ms))
}

struct Ugi {
    settings: Vec<[String; 2]>,
    go: String,
    timeouts: Timeouts,
}

impl Protocol for Ugi {
    fn advice(&self) -> &'static str {
        "the command runs without a shell, and must answer `ugi` with `ugiok`, and flush it\n\
         a program in this folder is `./NAME`, and `:startup=MS` allows a longer start"
    }

    fn greet(&self, process: &mut Process) -> Result<Vec<String>, Failure> {
        process.send("ugi");
        let declared = wait_for("ugiok", process, self.timeouts.for_startup("`ugiok`"))?;
        let mut warnings = Vec::new();
        for (at, [name, value]) in self.settings.iter().enumerate() {
            process.send(&format!("setoption name {name} value {value}"));
            // If an option is set twice, only the later value takes effect, so check only that one.
            if !self.settings[at + 1..].iter().any(|[later, _]| later.eq_ignore_ascii_case(name)) {
                warnings.extend(setting_warning(name, value, &declared));
            }
        }
        process.send("isready");
        wait_for("readyok", process, self.timeouts.for_startup("`readyok`")).map(|_| warnings)
    }

    fn new_game(&self, process: &mut Process, _: u32) -> Result<(), Failure> {
        process.send("uginewgame\nisready");
        wait_for("readyok", process, self.timeouts.for_startup("`readyok`")).map(drop)
    }

    fn choose(&self, process: &mut Process, game: &Game, _: bool) -> Result<Choice, Failure> {
        let moves = if game.moves().is_empty() { "" } else { " moves " };
        // Waiting for `readyok` discards leftover output, such as a second `bestmove`.
        process.send(&format!("position startpos{moves}{}\nisready", moves_text(game.moves())));
        wait_for("readyok", process, Deadline::new(self.timeouts.move_ms, "`readyok`"))?;
        process.send(&self.go);
        let (mut deadline, mut replies) = (self.timeouts.for_move(), Replies::default());
        let mut hint = String::new();
        loop {
            let line = (process.receive(&mut deadline))
                .map_err(|fault| Failure { detail: fault.detail + &hint, ..fault })?;
            if line.find("bestmove").is_some_and(|at| at > 0) {
                hint = format!("; `bestmove` must start its line, but it sent {}", quoted(&line));
            }
            match replies
                .parse_line(&line, game)
                .map_err(|why| FailureKind::Illegal.because(why))?
            {
                Reply::Best(choice) => return Ok(choice),
                Reply::Figures => {}
                Reply::Chatter => process.note(&line),
            }
        }
    }

    fn quit(&self, process: &Process) {
        process.send("quit");
    }
}

/// An option that an engine says it has.
struct EngineOption {
    name: String,
    /// The option's allowed values, if the engine lists them.
    choices: Vec<String>,
}

impl EngineOption {
    /// Parses the words after `option`, such as `name Move Overhead type spin default 10`.
    fn parse(words: &[&str]) -> Self {
        let name = words.split(|word| *word == "type").next().unwrap_or_default();
        let choices = words.split(|word| *word == "var").skip(1).map(|choice| choice.join(" "));
        Self {
            name: name.strip_prefix(&["name"]).unwrap_or(name).join(" "),
            choices: choices.collect(),
        }
    }
}

/// A warning, if the engine would ignore this setting.
fn setting_warning(name: &str, value: &str, declared: &[EngineOption]) -> Option<String> {
    let (option, shown) = (quoted(name), quoted(value));
    match declared.iter().find(|option| option.name.eq_ignore_ascii_case(name)) {
        Some(EngineOption { choices, .. }) => {
            let is_listed = choices.iter().any(|choice| choice.eq_ignore_ascii_case(value));
            (!choices.is_empty() && !is_listed).then(|| {
                format!(
                    "the engine does not offer {shown} for its option {option}\n  \
                     choose one of {} with `set=`",
                    quoted(&choices.join(", "))
                )
            })
        }
        None if name.eq_ignore_ascii_case(GAME) => Some(format!(
            "the engine offers no option `{GAME}`, so it may play another game than {shown}\n  \
             if that is its game, all is well; if not, it will forfeit"
        )),
        None => {
            let guess = did_you_mean(name, declared.iter().map(|option| option.name.as_str()));
            Some(format!(
                "the engine offers no option {option}, so it may ignore it\n  \
                 {}`set=` takes the options that it lists in answer to `ugi`",
                printable(&guess)
            ))
        }
    }
}

/// Reads lines until one starts with `word`, and returns the options declared on the way.
fn wait_for(
    word: &str,
    process: &mut Process,
    mut deadline: Deadline,
) -> Result<Vec<EngineOption>, Failure> {
    let mut declared = Vec::new();
    loop {
        let line = process.receive(&mut deadline)?;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [first, ..] if first == word => return Ok(declared),
            ["option", ref rest @ ..] if declared.len() < MAX_ENGINE_OPTIONS => {
                declared.push(EngineOption::parse(rest))
            }
            [] | ["id", ..] => {}
            _ => process.note(&line),
        }
    }
}
