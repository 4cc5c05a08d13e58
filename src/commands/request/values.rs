//! The values of settings, read from what was typed and checked.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use super::argument::{Argument, joined};
use crate::base::error::{Error, Message, Result, message, quoted, setting};
use crate::base::text::{grouped, parse_size};
use crate::board::Rules;

pub trait FromText: Sized {
    /// Parses the value of the setting `name`, which an error mentions.
    fn from_text(text: &str, name: &'static str) -> Result<Self>;

    fn from_os_text(text: &OsStr, name: &'static str) -> Result<Self> {
        Self::from_text(as_text(text)?, name)
    }

    fn from_arguments(arguments: &[Argument], name: &'static str) -> Result<Self> {
        Self::from_os_text(&joined(arguments, name)?, name)
    }
}

pub fn as_text(text: &OsStr) -> Result<&str> {
    let refuse = || Error::input(format!("{} is not UTF-8", quoted(&text.to_string_lossy())));
    text.to_str().ok_or_else(refuse)
}

pub fn bad_value(text: &str, name: &'static str, fix: impl Into<Message>) -> Error {
    Error::input(message!["bad value ", quoted(text), " for ", setting(name)]).fix(fix).about(name)
}

pub fn check_range(value: u64, name: &'static str, range: RangeInclusive<u64>) -> Result<u64> {
    let [low, high] = [*range.start(), *range.end()].map(grouped);
    let refuse = || bad_value(&grouped(value), name, format!("it runs from {low} to {high}"));
    range.contains(&value).then_some(value).ok_or_else(refuse)
}

/// The value that `text` names, in any letter case.
pub fn one_of<T: Copy>(text: &str, name: &'static str, choices: &[(&str, T)]) -> Result<T> {
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    position_among(text, name, &words).map(|at| choices[at].1)
}

fn position_among(text: &str, name: &'static str, words: &[&str]) -> Result<usize> {
    words.iter().position(|word| word.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
        bad_value(text, name, format!("write {}", words.join(" or ")))
    })
}

/// The word that names `value`: the inverse of [`one_of`].
pub fn word_for<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == value).expect("every value has a word").0
}

/// Reads the size of a transposition table, in bytes.
pub fn read_size(text: &str, name: &'static str) -> Result<u64> {
    let refuse = || bad_value(text, name, "write a size from 1K up, as in 64M or 1G");
    parse_size(text).filter(|&bytes| bytes >= 1024).ok_or_else(refuse)
}

impl FromText for u64 {
    /// Accepts grouped digits, as in `10,000` or `10_000`.
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        let groups: Vec<&str> = text.trim().split([',', '_']).collect();
        let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
        let refuse = || match text.parse::<Rules>() {
            Ok(_) => bad_value(
                text,
                name,
                message!["that is a board, which goes after ", setting("game")],
            ),
            Err(_) => bad_value(text, name, "write a whole number, as in 10000"),
        };
        groups.concat().parse().ok().filter(|_| is_grouped).ok_or_else(refuse)
    }
}

impl FromText for usize {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        u64::from_text(text, name).map(|count| count.try_into().unwrap_or(Self::MAX))
    }
}

impl FromText for f64 {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        text.trim().parse().map_err(|_| bad_value(text, name, "write a number, as in 0.05"))
    }
}

impl FromText for bool {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        one_of(text, name, &[("true", true), ("false", false)])
    }
}

impl FromText for Duration {
    /// Parses a time such as `500ms` or `2m`. A number with no unit is in seconds.
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        // The `humantime` crate is not used: it reads `2M` as two months and refuses `1e3ms`.
        let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
        let seconds = |(unit, scale): (&str, f64)| {
            Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * scale)
        };
        let seconds =
            units.into_iter().find_map(seconds).filter(|time| *time > 0.0 && *time <= 1e9);
        seconds.map(Self::from_secs_f64).ok_or_else(|| {
            bad_value(text, name, "write a time above zero, as in 10, 500ms, 2m or 1h")
        })
    }
}

impl FromText for String {
    fn from_text(text: &str, _: &'static str) -> Result<Self> {
        Ok(text.to_owned())
    }
}

impl FromText for Rules {
    fn from_text(text: &str, _: &'static str) -> Result<Self> {
        text.parse()
    }
}

impl FromText for PathBuf {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        Self::from_os_text(text.as_ref(), name)
    }

    fn from_os_text(text: &OsStr, _: &'static str) -> Result<Self> {
        if text.is_empty() {
            Err(Error::input("a path is empty").fix("name a file or a folder"))
        } else {
            Ok(text.into())
        }
    }
}

impl<T: FromText> FromText for Option<T> {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        T::from_text(text, name).map(Some)
    }

    fn from_os_text(text: &OsStr, name: &'static str) -> Result<Self> {
        T::from_os_text(text, name).map(Some)
    }
}
