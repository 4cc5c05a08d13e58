//! A request's settings as flags, and the flags that every command takes.
//!
//! A flag's text is read by its setting, and checked by its command.

use std::ffi::{OsStr, OsString};

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use crate::base::system::{Context, MAX_THREADS};
use crate::commands::request::{Argument, Form, Registered, Setting};
use crate::commands::terminal::Terminal;
use crate::commands::terminal::output::OutputFormat;
use crate::files::sheet::Dialect;

/// The settings that are offered as flags of the whole program.
const GLOBAL: [&str; 2] = ["seed", "decimal_comma"];

/// The program with all its commands, or with `only` one.
pub fn program(only: Option<&Registered>) -> Command {
    let commands = super::commands().filter(|own| only.is_none_or(|only| only.name == own.name));
    let global = |name: &'static str, long: &'static str, help: &'static str| {
        Arg::new(name).long(long).help(help).global(true).help_heading("Common options")
    };
    let switch = |name, long, help| global(name, long, help).action(ArgAction::SetTrue);
    Command::new("ttt-lab")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A laboratory for game-playing agents on tic-tac-toe, NxN and Connect Four boards")
        .after_help("Example:\n  ttt-lab tournament --agents ab:6,random --games 10000")
        .subcommands(commands.map(subcommand))
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args([
            global("format", "format", "How to print rows")
                .value_name("FORMAT")
                .value_parser(["table", "csv", "json", "latex"])
                .default_value("table")
                .ignore_case(true),
            switch(
                "decimal_comma",
                "decimal-comma",
                "Write CSV with semicolons and decimal commas",
            ),
            global(
                "seed",
                "seed",
                "Fix every random choice [default: a fresh seed, which is printed]",
            )
            .value_name("N")
            .value_parser(value_parser!(u64)),
            global(
                "threads",
                "threads",
                "Worker threads; no game, value or score depends on it [default: all cores]",
            )
            .value_name("N")
            .value_parser(RangedU64ValueParser::<usize>::new().range(1..=MAX_THREADS as u64)),
            switch("quiet", "quiet", "Hide the progress bar").short('q'),
            switch("insist", "insist", "Start a job even though it seems to need years"),
        ])
}

fn subcommand(command: &Registered) -> Command {
    let settings = (command.settings)();
    let flags = settings.iter().filter(|setting| !GLOBAL.contains(&setting.name)).map(flag);
    let either = settings.iter().filter_map(|setting| {
        let names = [setting.name, setting.alternative?];
        Some(ArgGroup::new(names.join(" or ")).args(names).required(true))
    });
    let plural = if command.examples.len() > 1 { "s" } else { "" };
    let examples = format!("Example{plural}:\n  {}", command.examples.join("\n  "));
    Command::new(command.name)
        .visible_aliases(command.alias)
        .about(command.about)
        .after_help(examples)
        .args(flags)
        .groups(either)
}

fn flag(setting: &Setting) -> Arg {
    let mut flag = Arg::new(setting.name).help(&setting.help);
    if !setting.is_operand {
        flag = flag.long(setting.name.replace('_', "-"));
        flag = match setting.alias.map(|alias| (alias, alias.parse::<char>())) {
            Some((_, Ok(letter))) => flag.short(letter),
            Some((word, _)) => flag.visible_alias(word),
            None => flag,
        };
    }
    flag = match setting.form {
        Form::Switch => return flag.action(ArgAction::SetTrue),
        Form::One | Form::Commas => flag,
        Form::Repeated => flag.action(ArgAction::Append),
        Form::Words => flag.action(ArgAction::Append).num_args(1..),
    };
    flag = match setting.choices {
        [] => flag.value_parser(value_parser!(OsString)),
        words => flag.value_parser(PossibleValuesParser::new(words)).ignore_case(true),
    };
    flag.required(setting.is_required && setting.alternative.is_none())
        .value_name(setting.placeholder)
        .allow_hyphen_values(setting.may_start_with_dash)
}

/// The arguments typed for `setting`, or `None` if its flag is absent.
pub fn given(typed: &ArgMatches, setting: &Setting) -> Option<Vec<Argument>> {
    let is_given = setting.form != Form::Switch || typed.get_flag(setting.name);
    let words = typed.get_raw(setting.name).filter(|_| is_given)?;
    Some(words.map(|word| Argument::Text(word.into())).collect())
}

/// Builds the terminal from the global flags.
pub fn terminal(typed: &ArgMatches) -> Terminal {
    let threads = typed.get_one("threads").copied().into_iter();
    let context = threads.fold(Context::new(), Context::threads).insist(typed.get_flag("insist"));
    let format = match typed.get_one::<String>("format").map(|word| word.to_lowercase()).as_deref()
    {
        Some("csv") => OutputFormat::Csv,
        Some("json") => OutputFormat::Json,
        Some("latex") => OutputFormat::Latex,
        _ => OutputFormat::Table,
    };
    Terminal::new(
        context,
        format,
        Dialect::new(typed.get_flag("decimal_comma")),
        typed.get_flag("quiet"),
    )
}

/// Common mistakes. Each has the commands it applies to, the unknown flag that was typed (empty for
/// a bare word, `-` for any short flag), and the advice to print.
const COMMON_MISTAKES: &[(&[&str], &str, &str)] = &[
    (&["tournament", "compare", "play", "tune"], "--board", "choose the board as in `--game 6x7`"),
    (&["tournament", "analyse", "grade"], "--depth", "the depth is part of an agent: `ab:3`"),
    (&["compare"], "-", "put a formula that starts with a minus in parentheses: \"(-2*line2)\""),
    (&["replay"], "--game", "choose a game as in `--number 3`"),
    (&["replay"], "", "choose a game as in `--number 3`"),
    (&["tournament"], "", "write `--agents ab:6,random`, and a game as one word: `6x7:misere`"),
    (&["analyse", "analyze", "review"], "", "put moves or a board in quotes: `--moves \"b2 a1\"`"),
    (&["play"], "--agents", "choose an opponent as in `--o ab:4`"),
    (&["analyse", "solve", "eval", "grade", "audit"], "--out", "use `--format csv > FILE`"),
    (&["play"], "", "choose the board as in `--game 6x7`, and an opponent as in `--o ab:4`"),
    (&["solve"], "", "give a position as in `--game 6x7 --moves 4453` or `--moves \"b2 a1\"`"),
    (&["eval"], "", "write `--eval nilsson`, and put moves or a formula in quotes"),
];

pub fn with_advice(mut error: clap::Error, command: &OsStr) -> clap::Error {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(typed))) =
        (error.kind(), error.get(ContextKind::InvalidArg))
    else {
        return error;
    };
    let dash = if typed.starts_with('-') { "-" } else { "" };
    let flag = if typed.starts_with("--") { typed } else { dash };
    let mistake = COMMON_MISTAKES.iter().find(|(commands, mistake, _)| {
        *mistake == flag && commands.iter().any(|name| command == *name)
    });
    if let Some((.., advice)) = mistake {
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![(*advice).into()]));
    }
    error
}
