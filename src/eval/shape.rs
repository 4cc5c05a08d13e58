//! The letters inside `pattern(...)`.

use std::fmt;

use super::tokens::{Excerpt, QUOTES};
use crate::base::error::{Result, quoted};
use crate::base::text::counted;
use crate::board::LONGEST_RUN;

/// A letter of a pattern. The variants are in the order of [`LETTERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Letter {
    Own,
    Opposing,
    Empty,
    Playable,
    Any,
    Blocked,
}

/// Each letter's character and meaning.
const LETTERS: [(char, Letter, &str); 6] = [
    ('X', Letter::Own, "own"),
    ('O', Letter::Opposing, "opposing"),
    ('.', Letter::Empty, "empty"),
    ('_', Letter::Playable, "empty and playable now"),
    ('?', Letter::Any, "any cell"),
    ('#', Letter::Blocked, "opposing or off the board"),
];

/// The content of one cell of a run that is matched against a pattern.
#[derive(Clone, Copy)]
pub enum CellContent {
    Own,
    Opposing,
    Empty,
    /// Empty, with an empty cell below it under gravity.
    Unplayable,
    /// Off the board, or blocked.
    Outside,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// The pattern's letters as typed, and also reversed unless they are a palindrome.
    readings: Vec<Vec<Letter>>,
    most_outside: usize,
}

impl Shape {
    /// Parses the text between the parentheses of `pattern(...)`.
    pub fn read(argument: Excerpt) -> Result<Self> {
        let typed = argument.bare();
        if let Some(at) = ambiguous_space(argument) {
            let fix = "write `.` for an empty cell, as in `.XXX.`, and leave out the spaces";
            return Err(argument.error(at, "a pattern has a space", fix));
        }
        let mut letters = Vec::new();
        for (at, c) in typed.as_str().char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let known = LETTERS.iter().find(|row| row.0 == c.to_ascii_uppercase());
            let unknown = || format!("unknown letter {} in a pattern", quoted(&c.to_string()));
            letters.push(known.ok_or_else(|| typed.error(at, unknown(), letters_in_words()))?.1);
        }
        if !(2..=LONGEST_RUN).contains(&letters.len()) {
            let cause = format!("a pattern of {}", counted(letters.len() as u64, "cell"));
            return Err(typed.error(0, cause, format!("write 2 to {LONGEST_RUN}, as in `.XXX.`")));
        }
        let mut readings = vec![letters.clone(), letters.iter().rev().copied().collect()];
        readings.dedup();
        let blocked = |reading: &Vec<Letter>| {
            reading[..letters.len() - 1].iter().take_while(|&&at| at == Letter::Blocked).count()
        };
        Ok(Self { most_outside: readings.iter().map(blocked).fold(0, usize::max), readings })
    }

    #[inline(always)]
    pub fn readings(&self) -> &[Vec<Letter>] {
        &self.readings
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.readings[0].len()
    }

    /// How many leading `#` letters may match off the board. At least one cell must be on it.
    #[inline(always)]
    pub fn most_outside(&self) -> usize {
        self.most_outside
    }

    pub fn needs_playable(&self) -> bool {
        self.readings[0].contains(&Letter::Playable)
    }

    /// Whether the shape matches a run with this `content`.
    pub fn matches(&self, content: impl Fn(usize) -> CellContent) -> bool {
        let fits = |(at, letter): (usize, &Letter)| match content(at) {
            CellContent::Own => matches!(letter, Letter::Own | Letter::Any),
            CellContent::Opposing => {
                matches!(letter, Letter::Opposing | Letter::Blocked | Letter::Any)
            }
            CellContent::Empty => matches!(letter, Letter::Empty | Letter::Playable | Letter::Any),
            CellContent::Unplayable => matches!(letter, Letter::Empty | Letter::Any),
            CellContent::Outside => *letter == Letter::Blocked,
        };
        self.readings.iter().any(|reading| reading.iter().enumerate().all(fits))
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.readings[0].iter().try_for_each(|&letter| LETTERS[letter as usize].0.fmt(f))
    }
}

/// The offset of a space that could stand for an empty cell: one within quotes, or any in a
/// pattern that has no other sign for an empty cell.
fn ambiguous_space(argument: Excerpt) -> Option<usize> {
    let text = argument.as_str();
    match text.find(QUOTES).zip(text.rfind(QUOTES)) {
        Some((open, close)) => text[open..close].find(char::is_whitespace).map(|at| open + at),
        None if text.contains(['.', '_']) || text.trim().is_empty() => None,
        None => text.find(char::is_whitespace),
    }
}

pub fn letters_in_words() -> String {
    LETTERS.map(|(typed, _, meaning)| format!("`{typed}` {meaning}")).join(", ")
}
