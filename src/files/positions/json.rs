//! Position files in JSON: objects one after another, or in an array. Their fields are columns.

use std::collections::VecDeque;

use serde_json::{Map, Value};

use super::Records;
use super::columns::PositionColumns;
use super::position::{Position, PositionFormat};
use super::words::Brackets;
use crate::base::error::{Error, Result};
use crate::board::Rules;
use crate::board::pasted::read_cells;
use crate::files::decoder::{LONGEST_LINE, Line};
use crate::files::lines::Lines;
use crate::files::records::kaggle;

pub struct Objects<'a> {
    lines: Lines<'a>,
    format: PositionFormat,
    /// The line being read, and how many of its bytes are used.
    current: Line,
    used: usize,
    object: Line,
}

/// Whether the next of the `lines` starts an object, or an array of them.
pub fn comes_next(lines: &mut Lines) -> Result<bool> {
    let Some(first) = lines.peek(0)?.map(|line| line.text.trim()) else { return Ok(false) };
    let start = match first.strip_prefix('[').unwrap_or(first).trim_start() {
        "" => lines.peek(1)?.map_or("", |line| line.text.trim_start()).to_owned(),
        start => start.to_owned(),
    };
    Ok(start.starts_with('{'))
}

/// The text of each item, if `list` is JSON's array of positions and not one position itself.
pub fn listed_positions(list: &str, rules: Rules) -> VecDeque<String> {
    let items: Vec<Value> = serde_json::from_str(list).unwrap_or_default();
    let is_one_move = |item: &Value| {
        let is_short = |text: &str| {
            text.len() <= 3 && text.starts_with(char::is_alphabetic) || text.len() <= 1
        };
        item.as_str().map_or(!item.is_array(), is_short)
    };
    if items.iter().all(is_one_move) || read_cells(rules, list).is_ok() {
        return VecDeque::new();
    }
    items.iter().map(text_of).collect()
}

pub fn unclosed() -> Error {
    Error::input("a bracket is never closed").fix("close it, or write one position a line")
}

fn read_object(text: &str) -> Result<Map<String, Value>> {
    // Python writes these for a score that is missing or unbounded.
    let as_null = |text: String, word: &str| text.replace(&format!(": {word}"), ": null");
    let mended = || ["NaN", "Infinity", "-Infinity"].into_iter().fold(text.to_owned(), as_null);
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&mended())).map_err(|error| {
        Error::input(format!("this object is not JSON ({error} within it)"))
            .fix("write it as Python's `json.dumps` does: double quotes, and no comma at the end")
    })
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

impl<'a> Objects<'a> {
    pub fn new(lines: Lines<'a>, format: PositionFormat) -> Self {
        Self { lines, format, current: Line::default(), used: 0, object: Line::default() }
    }

    fn next_line(&mut self) -> Result<bool> {
        let Some(line) = self.lines.next().transpose()? else { return Ok(false) };
        (self.current, self.used) = (line, 0);
        Ok(true)
    }
}

impl Records for Objects<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        let starts_a_value = |c: char| !c.is_whitespace() && !"[],".contains(c);
        self.used += loop {
            match self.current.text[self.used..].find(starts_a_value) {
                Some(gap) => break gap,
                None if self.next_line()? => {}
                None => return Ok(None),
            }
        };
        self.object = Line { number: self.current.number, text: String::new() };
        if !self.current.text[self.used..].starts_with('{') {
            return Err(Error::input("this is not a JSON object, as the others are")
                .fix(r#"write one for each position, such as {"moves": "b2 a1"}"#)
                .within(self.lines.place(self.object.number)));
        }
        let mut brackets = Brackets::default();
        loop {
            let rest = &self.current.text[self.used..];
            if let Some(length) = brackets.close_in(rest) {
                self.object.text.push_str(&rest[..length]);
                self.used += length;
                return Ok(Some(self.object.number));
            }
            self.object.text.extend([rest, " "]);
            if self.object.text.len() as u64 > LONGEST_LINE || !self.next_line()? {
                return Err(unclosed().within(self.lines.place(self.object.number)));
            }
        }
    }

    fn position(&mut self) -> Result<Position> {
        let mut object = read_object(&self.object.text)?;
        if kaggle::is_episode(&object) {
            let saved = kaggle::replay(&object, self.object.number, Some(self.format.rules))?;
            return Ok(Position::played(saved.game));
        }
        // Kaggle keeps the board and the mark in an object of their own.
        if let Some(Value::Object(observation)) = object.remove("observation") {
            object.extend(observation);
        }
        let names = object.keys().map(|name| name.to_lowercase()).collect();
        let fields: Vec<_> = object.values().map(text_of).collect();
        let columns = PositionColumns::of(names, self.format).ok_or_else(|| {
            Error::input("this object holds no position")
                .fix("name a field `position`, `moves` or `board`")
        })?;
        columns.read(&|at| &fields[at], None)
    }
}
