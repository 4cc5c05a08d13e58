//! The text that names agents: `KIND[:MAIN][:KEY=VALUE]...`, in lists and ranges.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::kinds::{KINDS, Kind, Main};
use super::traits::Agent;
use crate::error::{Error, Result, did_you_mean, quoted};

pub const MAX_AGENTS: usize = 256;

pub type Factory = Arc<dyn Fn() -> Box<dyn Agent> + Send + Sync>;

/// A recipe for an agent: a spec such as `ab:6:eval=nilsson`, or an [`Agent`] of your own.
///
/// Parsing checks the kind and the names of the options. Their values are checked when the
/// rules are known.
#[derive(Clone)]
pub struct AgentSpec {
    name: String,
    pub(super) source: Source,
}

#[derive(Clone)]
pub enum Source {
    Text(Parts),
    Custom(Factory),
}

#[derive(Clone)]
pub struct Parts {
    pub typed: String,
    pub kind: &'static Kind,
    pub main: Option<String>,
    options: Vec<(String, String)>,
}

impl AgentSpec {
    /// An agent of your own. Each worker thread calls `build` for each pairing that it plays.
    pub fn custom<A: Agent + 'static>(
        name: &str,
        build: impl Fn() -> A + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.to_owned(), source: Source::Custom(Arc::new(move || Box::new(build()))) }
    }

    /// Reads specs separated by commas. A range such as `ab:1..8` gives one for each number.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let mut specs = Vec::new();
        for item in split_outside_parentheses(text, ',')? {
            if item.is_empty() {
                return Err(Error::input(format!("an agent is missing in {}", quoted(text))).fix(
                    "write specs with commas and no spaces between them, as in `ab:6,random`",
                ));
            }
            for typed in expand_range(item)? {
                specs.push(typed.parse()?);
            }
            check_count(specs.len() as u64)?;
        }
        Ok(specs)
    }

    /// The name in results: the spec as typed, unless `name=` gives one.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The path of a `python:` agent's file. Changing it leaves the name as it was typed.
    pub(crate) fn file_mut(&mut self) -> Option<&mut String> {
        match &mut self.source {
            Source::Text(parts) if parts.kind.main == Main::File => parts.main.as_mut(),
            _ => None,
        }
    }

    /// Says that the fault is in this spec.
    pub(super) fn blame(&self, error: Error) -> Error {
        match &self.source {
            Source::Text(parts) => error.within(format!("agent {}", quoted(&parts.typed))),
            Source::Custom(_) => error,
        }
    }
}

impl fmt::Debug for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("AgentSpec").field(&self.name).finish()
    }
}

impl FromStr for AgentSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = Parts::parse(text.trim())?;
        let name = parts.option("name").unwrap_or(&parts.typed).to_owned();
        Ok(Self { name, source: Source::Text(parts) })
    }
}

impl Parts {
    fn parse(typed: &str) -> Result<Self> {
        let fields = split_outside_parentheses(typed, ':')?;
        let kind = find_kind(&fields)?;
        let mut parts = Self { typed: typed.to_owned(), kind, main: None, options: Vec::new() };
        for (at, field) in fields.iter().enumerate().skip(1) {
            let pair = field.split_once('=').map(|(key, value)| (key.trim().to_lowercase(), value));
            match pair.filter(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || c == '_')) {
                Some((key, value)) => parts.add_option(key, unwrapped(value))?,
                None if at == 1 && kind.main != Main::None => {
                    parts.main = Some(unwrapped(field).into())
                }
                None => {
                    let cause = format!("unexpected {} in agent {}", quoted(field), quoted(typed));
                    let fix = format!("write `{}`, then options as `:KEY=VALUE`", kind.synopsis);
                    return Err(Error::input(cause).fix(fix));
                }
            }
        }
        Ok(parts)
    }

    fn add_option(&mut self, key: String, value: &str) -> Result<()> {
        let place = format!("option `{key}` in agent {}", quoted(&self.typed));
        if !self.kind.keys().any(|known| known == key) {
            let guess = match key.as_str() {
                "depth" | "d" | "plies" if self.kind.main == Main::Depth => {
                    format!("did you mean {}? ", quoted(&format!("{}:{value}", self.kind.name)))
                }
                _ => did_you_mean(&key, self.kind.keys()),
            };
            let keys = self.kind.keys().collect::<Vec<_>>().join(", ");
            return Err(Error::input(format!("unknown {place}")).fix(format!(
                "{guess}`{}` takes {keys}; `ttt-lab list agents` explains them",
                self.kind.synopsis
            )));
        }
        if self.option(&key).is_some() {
            return Err(Error::input(format!("repeated {place}")).fix("give it once"));
        }
        if value.is_empty() {
            return Err(Error::input(format!("empty {place}")).fix("put a value after the `=`"));
        }
        self.options.push((key, value.to_owned()));
        Ok(())
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(given, _)| given == key).map(|(_, value)| value.as_str())
    }
}

/// The kind that the first of a spec's fields names.
fn find_kind(fields: &[&str]) -> Result<&'static Kind> {
    let name = fields[0];
    KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let meant = if name.replace(['-', '_', ' '], "").eq_ignore_ascii_case("alphabeta") {
            Some([&["ab"], &fields[1..]].concat().join(":"))
        } else if name.ends_with(".py") {
            Some(format!("python:{name}"))
        } else {
            let kind = KINDS.iter().find(|kind| kind.name == letters && kind.main != Main::None);
            kind.map(|_| format!("{letters}:{}", &name[letters.len()..]))
        };
        let guess = match meant {
            Some(spec) => format!("did you mean {}? ", quoted(&spec)),
            None => did_you_mean(name, KINDS.iter().map(|kind| kind.name)),
        };
        let kinds: Vec<_> = KINDS.iter().map(|kind| kind.synopsis).collect();
        Error::input(format!("unknown agent {}", quoted(name))).fix(format!(
            "{guess}the agents are {}; `ttt-lab list agents` explains them",
            kinds.join(", ")
        ))
    })
}

pub fn check_count(agents: u64) -> Result<()> {
    if agents <= MAX_AGENTS as u64 {
        return Ok(());
    }
    Err(Error::input(format!("{agents} agents are too many"))
        .fix(format!("a run takes at most {MAX_AGENTS}")))
}

/// `ab:1..3:tt=off` as `ab:1:tt=off`, `ab:2:tt=off` and `ab:3:tt=off`.
fn expand_range(typed: &str) -> Result<Vec<String>> {
    let fields = split_outside_parentheses(typed, ':')?;
    let ends = fields.get(1).and_then(|main| main.split_once(".."));
    let numbers = |(low, high): (&str, &str)| low.parse::<u64>().ok().zip(high.parse::<u64>().ok());
    let Some((low, high)) = ends.and_then(numbers) else {
        return Ok(vec![typed.to_owned()]);
    };
    if low > high {
        return Err(Error::input(format!("the range in agent {} runs backwards", quoted(typed)))
            .fix(format!("write `{high}..{low}`")));
    }
    check_count((high - low).saturating_add(1)).map_err(|error| error.within(quoted(typed)))?;
    Ok((low..=high).map(|number| typed.replacen(fields[1], &number.to_string(), 1)).collect())
}

/// The trimmed pieces between separators; there is always at least one.
fn split_outside_parentheses(text: &str, separator: char) -> Result<Vec<&str>> {
    let (mut depth, mut balanced) = (0_i64, true);
    let pieces = text.split(|c| {
        depth += i64::from(c == '(') - i64::from(c == ')');
        balanced &= depth >= 0;
        c == separator && depth == 0
    });
    let pieces = pieces.map(str::trim).collect();
    if balanced && depth == 0 {
        return Ok(pieces);
    }
    Err(Error::input(format!("the parentheses in {} do not match", quoted(text)))
        .fix("close every `(`, and put the whole list in quotes for the shell"))
}

/// `value` without parentheses that enclose all of it, unlike those of `(a)*(b)`.
fn unwrapped(value: &str) -> &str {
    let value = value.trim();
    let inner = value.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.filter(|inner| split_outside_parentheses(inner, ',').is_ok()).map_or(value, str::trim)
}
