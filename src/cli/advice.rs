//! Advice for the arguments that newcomers expect, where the nearest flag is no help.

use std::ffi::OsStr;

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Commands, the flag that was typed (or nothing, for a bare word), and the advice.
const SLIPS: &[(&[&str], &str, &str)] = &[
    (&["tournament", "compare", "play", "tune"], "--board", "choose the board as in `--game 6x7`"),
    (&["tournament", "analyse", "grade"], "--depth", "the depth is part of an agent: `ab:3`"),
    (&["replay"], "--game", "choose a game as in `--number 3`"),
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
    let flag = if typed.starts_with('-') { typed.as_str() } else { "" };
    let slip = SLIPS
        .iter()
        .find(|(commands, slip, _)| *slip == flag && commands.iter().any(|name| command == *name));
    if let Some((.., advice)) = slip {
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![(*advice).into()]));
    }
    error
}
