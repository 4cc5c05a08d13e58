//! The text that names agents: `KIND[:MAIN][:KEY=VALUE]...`, in lists and ranges.

use super::given::Arguments;
use super::kinds::{AgentKind, KINDS, Main};
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::eval::FileForm;

pub const MAX_AGENTS: usize = 256;

/// Parses one spec into its agent kind and its arguments.
pub fn parse(typed: &str) -> Result<(&'static AgentKind, Arguments)> {
    let fields = split_outside_parentheses(typed, ':')?;
    let (kind, mut arguments) = (find_kind(&fields)?, Arguments::default());
    for (at, field) in fields.iter().enumerate().skip(1) {
        let pair =
            field.split_once('=').map(|(key, value)| (key.trim().to_lowercase(), unwrapped(value)));
        match pair.filter(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || c == '_')) {
            Some((key, value)) => {
                let (what, fix) = if !kind.keys().any(|known| known == key) {
                    ("unknown", other_options(kind, &key, value))
                } else if arguments.get(&key).is_some() {
                    ("repeated", "give it once".to_owned())
                } else if value.is_empty() {
                    ("empty", "put a value after the `=`".to_owned())
                } else {
                    arguments.set_text(&key, &value);
                    continue;
                };
                let cause = format!("{what} option `{key}` in agent {}", quoted(typed));
                return Err(Error::input(cause).fix(fix));
            }
            None if at == 1 && kind.main != Main::None => {
                arguments.main = Some(unwrapped(field).to_owned());
            }
            None => {
                let cause = format!("unexpected {} in agent {}", quoted(field), quoted(typed));
                let fix = match fields[at - 1].split_once('=') {
                    Some((key, form)) if FileForm::named(form).is_some() => {
                        format!("write `{key}=({form}:{field})`")
                    }
                    _ => format!("write `{}`, then options as `:KEY=VALUE`", kind.synopsis),
                };
                return Err(Error::input(cause).fix(fix));
            }
        }
    }
    Ok((kind, arguments))
}

/// What to write instead of an option that `kind` does not take.
fn other_options(kind: &AgentKind, key: &str, value: &str) -> String {
    let guess = match key {
        "depth" | "d" | "plies" if kind.main == Main::Depth => {
            format!("did you mean {}? ", quoted(&format!("{}:{value}", kind.name)))
        }
        _ => did_you_mean(key, kind.keys()),
    };
    let keys = kind.keys().collect::<Vec<_>>().join(", ");
    format!("{guess}`{}` takes {keys}; `ttt-lab list agents` explains them", kind.synopsis)
}

/// The kind that the first of a spec's fields names.
fn find_kind(fields: &[&str]) -> Result<&'static AgentKind> {
    let name = fields[0];
    KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let meant = if name.replace(['-', '_', ' '], "").eq_ignore_ascii_case("alphabeta") {
            Some([&["ab"], &fields[1..]].concat().join(":"))
        } else if let Some(("model", file)) = fields.join(":").split_once(':') {
            Some(format!("ab:4:eval=(model:{file})"))
        } else if name.ends_with(".model") {
            Some(format!("ab:4:eval=(model:{name})"))
        } else if [".py", ".zip", ".tar.gz", "/"].iter().any(|end| name.ends_with(end)) {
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

/// Expands a range: `ab:1..3:tt=off` gives `ab:1:tt=off`, `ab:2:tt=off` and `ab:3:tt=off`.
pub fn expand_range(typed: &str) -> Result<Vec<String>> {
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
pub fn split_outside_parentheses(text: &str, separator: char) -> Result<Vec<&str>> {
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

/// Whether a spec, and so a manifest, can hold `text` and give it back unchanged.
pub fn can_be_a_value(text: &str) -> bool {
    let is_plain = text.trim() == text && !text.contains(char::is_control);
    is_plain && split_outside_parentheses(text, ',').is_ok()
}

/// `value` without parentheses that enclose all of it, unlike those of `(a)*(b)`.
fn unwrapped(value: &str) -> &str {
    let value = value.trim();
    let inner = value.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.filter(|inner| split_outside_parentheses(inner, ',').is_ok()).map_or(value, str::trim)
}
