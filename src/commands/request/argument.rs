//! A setting's value from the command line or Python: text, or an object such as an agent.

use std::ffi::OsString;

use super::values::as_text;
use crate::agent::AgentSpec;
use crate::base::error::{Error, Result, message, setting};
use crate::board::Game;
use crate::eval::{Evaluation, split_lists};

/// One value of a setting in a [`Call`](crate::by_name::Call).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Argument {
    /// The text that would follow the flag.
    Text(OsString),
    /// The value of a flag that takes no value, or takes `on` and `off`.
    Switch(bool),
    /// An agent, accepted wherever an agent's spec is.
    Agent(Box<AgentSpec>),
    /// An evaluation, accepted wherever an evaluation's name is.
    Evaluation(Evaluation),
    /// One item of a list given for `positions` in place of a file: moves or a board, as text.
    Position(String),
    /// One item of a list given for `positions` in place of a file, as a game.
    Game(Box<Game>),
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<AgentSpec> for Argument {
    fn from(spec: AgentSpec) -> Self {
        Self::Agent(spec.into())
    }
}

impl Argument {
    /// The argument as text, or an error that names the setting `name`.
    pub(crate) fn text(&self, name: &'static str) -> Result<&OsString> {
        let noun = match self {
            Self::Text(text) => return Ok(text),
            Self::Switch(_) => "true or false",
            Self::Agent(_) => "an agent",
            Self::Evaluation(_) => "an evaluation",
            Self::Position(_) | Self::Game(_) => "a position",
        };
        Err(Error::input(message![setting(name), " cannot be ", noun]).about(name))
    }
}

pub fn texts(arguments: &[Argument], name: &'static str) -> Result<Vec<OsString>> {
    arguments.iter().map(|argument| argument.text(name).cloned()).collect()
}

/// The arguments as one text, with commas between them.
#[inline(never)]
pub fn joined(arguments: &[Argument], name: &'static str) -> Result<OsString> {
    Ok(texts(arguments, name)?.join(",".as_ref()))
}

/// Splits the arguments into groups: each object alone, and consecutive texts together.
fn runs(arguments: &[Argument]) -> impl Iterator<Item = &[Argument]> {
    arguments.chunk_by(|one, next| matches!((one, next), (Argument::Text(_), Argument::Text(_))))
}

fn words(arguments: &[Argument], name: &'static str) -> Result<Vec<String>> {
    arguments.iter().map(|argument| Ok(as_text(argument.text(name)?)?.to_owned())).collect()
}

pub fn read_agents(arguments: &[Argument], name: &'static str) -> Result<Vec<AgentSpec>> {
    let mut specs = Vec::new();
    for run in runs(arguments) {
        if let [Argument::Agent(spec)] = run {
            specs.push(AgentSpec::clone(spec));
            continue;
        }
        // A shell splits `ab:6, random` in two, so the words are joined again.
        let words = words(run, name)?;
        let lists: Vec<&str> = words.iter().map(|word| word.trim_matches([',', ' '])).collect();
        specs.extend(AgentSpec::parse_list(&lists.join(","))?);
    }
    Ok(specs)
}

pub fn read_evaluations(arguments: &[Argument], name: &'static str) -> Result<Vec<Evaluation>> {
    let mut all = Vec::new();
    for run in runs(arguments) {
        match run {
            [Argument::Evaluation(evaluation)] => all.push(evaluation.clone()),
            _ => all.extend(split_lists(&words(run, name)?).iter().map(|text| (&**text).into())),
        }
    }
    Ok(all)
}
