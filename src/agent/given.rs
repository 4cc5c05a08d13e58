//! The argument values in an agent spec, before they are checked.

use std::fmt::{self, Display};

use crate::eval::{Evaluation, PolicyNetwork};

/// A value as it is typed, or an object that a program has given.
#[derive(Clone)]
pub enum SpecValue {
    Text(String),
    Evaluation(Evaluation),
    Network(PolicyNetwork),
}

impl SpecValue {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl Display for SpecValue {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Network(network) => network.name().fmt(f),
            Self::Evaluation(evaluation) => {
                evaluation.text().map_or(evaluation.name(), str::trim).fmt(f)
            }
        }
    }
}

/// The part of a spec after the kind. It prints as `:MAIN:KEY=VALUE...`.
#[derive(Clone, Default)]
pub struct Arguments {
    pub main: Option<String>,
    pub options: Vec<(String, SpecValue)>,
}

impl Arguments {
    pub fn get(&self, key: &str) -> Option<&SpecValue> {
        self.options.iter().find(|(given, _)| given == key).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut SpecValue> {
        self.options.iter_mut().find(|(given, _)| given == key).map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: SpecValue) {
        self.options.retain(|(given, _)| given != key);
        self.options.push((key.to_owned(), value));
    }

    pub fn set_text(&mut self, key: &str, value: &dyn Display) {
        self.set(key, SpecValue::Text(value.to_string()));
    }

    /// Whether both have the same options, in any order.
    pub fn has_options_of(&self, other: &Self) -> bool {
        let text = |own: &Self, key: &str| own.get(key).map(SpecValue::to_string);
        self.options
            .iter()
            .chain(&other.options)
            .all(|(key, _)| text(self, key) == text(other, key))
    }
}

impl Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.main.iter().try_for_each(|main| write!(f, ":{}", parenthesised(main)))?;
        self.options
            .iter()
            .try_for_each(|(key, value)| write!(f, ":{key}={}", parenthesised(value)))
    }
}

/// `value`, in parentheses if a spec needs them.
fn parenthesised(value: &dyn Display) -> String {
    let text = value.to_string();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_.-/".contains(c));
    if is_plain { text } else { format!("({text})") }
}
