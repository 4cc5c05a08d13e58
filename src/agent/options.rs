//! Checks a spec's values, and records each one with its default filled in.

use std::fmt::Display;

use super::given::{Arguments, SpecValue};
use crate::base::error::{Error, Result, quoted};
use crate::base::text::grouped;
use crate::board::Rules;
use crate::eval::{
    DEFAULT_EVALUATION, Definitions, Evaluation, PreparedEvaluation, PreparedNetwork,
};

/// The upper limit of every option in milliseconds: one day.
pub const MAX_MS: u64 = 86_400_000;
pub const MAX_NODES: u64 = 1 << 50;

/// An option as `ttt-lab list agents` explains it.
#[derive(PartialEq)]
pub struct OptionHelp {
    pub key: &'static str,
    pub value: &'static str,
    pub about: &'static str,
}

impl OptionHelp {
    pub const fn new(key: &'static str, value: &'static str, about: &'static str) -> Self {
        Self { key, value, about }
    }
}

pub struct Options<'a> {
    pub rules: Rules,
    pub definitions: &'a Definitions,
    /// Empty for a custom agent.
    pub(super) kind: &'a str,
    given: &'a Arguments,
    /// The values read so far, with defaults.
    filled_in: Arguments,
    /// Whether an evaluation or a network is an object in a program, which no text can record.
    has_object: bool,
}

impl<'a> Options<'a> {
    pub fn new(given: &'a Arguments, rules: Rules, definitions: &'a Definitions) -> Self {
        let filled_in = Arguments::default();
        Self { rules, definitions, given, kind: "", filled_in, has_object: false }
    }

    /// The spec as a manifest records it, unless a part of it is written in Rust.
    pub fn filled_in(&self) -> Option<String> {
        let is_text = !self.kind.is_empty() && !self.has_object;
        is_text.then(|| format!("{}{}", self.kind, self.filled_in))
    }

    pub fn record(&mut self, key: &str, value: impl Display) {
        self.filled_in.set_text(key, &value);
    }

    pub fn has_main(&self) -> bool {
        self.given.main.is_some()
    }

    pub fn has(&self, key: &str) -> bool {
        self.given.get(key).is_some()
    }

    /// Refuses any of `keys` that is given without option `needed`, since it would do nothing.
    pub fn refuse_without(&self, needed: &str, keys: &[&str]) -> Result<()> {
        keys.iter().find(|key| self.has(key) && !self.has(needed)).map_or(Ok(()), |key| {
            Err(Error::input(format!("`{key}` has a meaning only with `{needed}=`"))
                .fix("leave it out"))
        })
    }

    /// The spec's positional argument, as in `ab:6`: a whole number from 1 to `most`.
    pub fn main_count(&mut self, what: &str, example: u64, most: u64) -> Result<u64> {
        let (kind, highest) = (self.kind, grouped(most));
        let fix =
            format!("the {what} is a whole number from 1 to {highest}, as in `{kind}:{example}`");
        let Some(main) = &self.given.main else {
            return Err(Error::input(format!("the {what} is missing")).fix(fix));
        };
        let Some(count) = main.parse::<u64>().ok().filter(|count| (1..=most).contains(count))
        else {
            let fix = match range_ends(main) {
                Some((low, high)) => format!("for a range, write `{kind}:{low}..{high}`"),
                None => fix,
            };
            return Err(Error::input(format!("bad {what} {}", quoted(main))).fix(fix));
        };
        self.filled_in.main = Some(count.to_string());
        Ok(count)
    }

    /// The spec's positional argument, as typed.
    pub fn main_text(&mut self) -> Option<&'a str> {
        self.filled_in.main = self.given.main.clone();
        self.given.main.as_deref()
    }

    /// The value of `key` as typed, if given.
    pub fn text(&mut self, key: &str) -> Option<&'a str> {
        self.given.get(key)?.text().inspect(|text| self.record(key, text))
    }

    /// The value of option `key`, if given: a whole number from 1 to `most`.
    pub fn count(&mut self, key: &str, most: u64) -> Result<Option<u64>> {
        let expected = format!("a whole number from 1 to {}, in digits alone", grouped(most));
        let check = |word: &str| word.parse().ok().filter(|count| (1..=most).contains(count));
        Ok(self.word(key, &expected, check)?.inspect(|count| self.record(key, count)))
    }

    pub fn count_or(&mut self, key: &str, default: u64, most: u64) -> Result<u64> {
        let count = self.count(key, most)?.unwrap_or(default);
        self.record(key, count);
        Ok(count)
    }

    /// The value of option `key`, or `default`: a number from 0 to `most`.
    pub fn number(&mut self, key: &str, default: f64, most: f64) -> Result<f64> {
        let check = |word: &str| word.parse().ok().filter(|number| (0.0..=most).contains(number));
        let number =
            self.word(key, &format!("a number from 0 to {most}"), check)?.unwrap_or(default);
        self.record(key, number);
        Ok(number)
    }

    /// A [`number`](Self::number) that is 0 by default, and then is not recorded, so that stored runs
    /// keep their specs.
    pub fn number_if_given(&mut self, key: &str, most: f64) -> Result<f64> {
        if self.has(key) { self.number(key, 0.0, most) } else { Ok(0.0) }
    }

    /// Looks up the value of option `key` in `words`, whose first entry is the default.
    pub fn one_of<T: Copy>(&mut self, key: &str, words: &[(&str, T)]) -> Result<T> {
        let at = self.index_among(key, &Vec::from_iter(words.iter().map(|(word, _)| *word)))?;
        Ok(words[at].1)
    }

    fn index_among(&mut self, key: &str, words: &[&str]) -> Result<usize> {
        let find = |given: &str| words.iter().position(|word| *word == default_spelling(given));
        let at = self.word(key, &format!("`{}`", words.join("` or `")), find)?.unwrap_or(0);
        self.record(key, words[at]);
        Ok(at)
    }

    /// An `on|off` option that is on by default.
    pub fn switch(&mut self, key: &str) -> Result<bool> {
        self.one_of(key, &[("on", true), ("off", false)])
    }

    pub fn switch_or(&mut self, key: &str, default: bool) -> Result<bool> {
        if default { self.switch(key) } else { self.one_of(key, &[("off", false), ("on", true)]) }
    }

    /// The value of `key`, if given. `parse` gets it in lower case, and the caller records it.
    pub fn word<T>(
        &self,
        key: &str,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(given) = self.given.get(key).map(SpecValue::to_string) else { return Ok(None) };
        parse(&given.to_lowercase()).map(Some).ok_or_else(|| bad_value(key, &given, expected))
    }

    pub fn evaluation(&mut self) -> Result<PreparedEvaluation> {
        let evaluation = match self.given.get("eval") {
            Some(SpecValue::Evaluation(evaluation)) => evaluation.clone(),
            given => {
                Evaluation::from(given.and_then(SpecValue::text).unwrap_or(DEFAULT_EVALUATION))
            }
        };
        self.record("eval", evaluation.name().trim());
        self.has_object |= evaluation.text().is_none();
        evaluation.prepare(self.rules, self.definitions)
    }

    pub fn network(&mut self) -> Result<PreparedNetwork> {
        let network = match self.given.get("net") {
            Some(SpecValue::Network(network)) => network.clone(),
            given => given.and_then(SpecValue::text).unwrap_or_default().into(),
        };
        self.record("net", network.name());
        self.has_object |= network.is_function();
        network.prepare(self.rules, self.definitions.file_versions())
    }
}

fn bad_value(key: &str, given: &str, expected: &str) -> Error {
    Error::input(format!("bad value {} for `{key}`", quoted(given)))
        .fix(format!("`{key}=` takes {expected}"))
}

fn default_spelling(word: &str) -> &str {
    match word {
        "center" => "centre",
        "true" | "yes" => "on",
        "false" | "no" => "off",
        _ => word,
    }
}

/// The bounds of a range that is mistyped as `1-4`, `1...4` or `1..=4` instead of `1..4`.
fn range_ends(text: &str) -> Option<(u64, u64)> {
    let (low, high) = ["-", "...", "..="].into_iter().find_map(|dash| text.split_once(dash))?;
    low.parse().ok().zip(high.parse().ok())
}
