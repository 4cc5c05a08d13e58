//! A request's settings as flags, and the flags that every command takes.
//!
//! A flag's text is read by its setting, in `request/`, and checked by its job, in `jobs/`.

use std::ffi::OsString;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, value_parser};

use crate::error::Result;
use crate::request::{Form, Request, Setting, Settings};
use crate::system::MAX_THREADS;

/// The settings that are offered as flags of the whole program.
const GLOBAL: [&str; 2] = ["seed", "decimal_comma"];

pub fn program() -> Command {
    let global = |name: &'static str, long: &'static str, help: &'static str| {
        Arg::new(name).long(long).help(help).global(true).help_heading("Common options")
    };
    let switch = |name, long, help| global(name, long, help).action(ArgAction::SetTrue);
    Command::new("ttt-lab")
        .version(env!("CARGO_PKG_VERSION"))
        .about("A laboratory for game-playing agents on tic-tac-toe, NxN and Connect Four boards")
        .after_help("Example:\n  ttt-lab tournament --agents ab:6,random --games 10000")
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

pub fn subcommand<R: Request>() -> Command {
    let settings = Settings::<R>::declared().list();
    let flags = settings.iter().filter(|setting| !GLOBAL.contains(&setting.name)).map(flag);
    let either = settings.iter().filter_map(|setting| {
        let names = [setting.name, setting.alternative?];
        Some(ArgGroup::new(names.join(" or ")).args(names).required(true))
    });
    let plural = if R::EXAMPLES.len() > 1 { "s" } else { "" };
    let examples = format!("Example{plural}:\n  {}", R::EXAMPLES.join("\n  "));
    Command::new(R::NAME)
        .visible_aliases(R::ALIAS)
        .about(R::ABOUT)
        .after_help(examples)
        .args(flags)
        .groups(either)
}

fn flag(setting: &Setting) -> Arg {
    let mut flag = Arg::new(setting.name).help(setting.help);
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

pub fn read<R: Request>(typed: &ArgMatches) -> Result<R> {
    Settings::declared().read(&|setting| {
        let is_given = setting.form != Form::Switch || typed.get_flag(setting.name);
        Some(typed.get_raw(setting.name).filter(|_| is_given)?.map(OsString::from).collect())
    })
}
