//! The formula tokeniser, and errors that point at a column of the formula.

use std::fmt::Display;

use crate::base::error::{Error, Message, Result, message, quoted, set};

/// The functions whose names a user may not define.
pub const RESERVED_FUNCTIONS: [&str; 4] = ["min", "max", "abs", "if"];

pub const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// The name, example and description of each feature that takes raw text as its argument.
pub const CALLED_FEATURES: [(&str, &str, &str); 3] = [
    ("at", "at(a1, c3)", "own stones on those cells"),
    ("table", "table(3 2 3 / 2 4 2 / 3 2 3)", "the weights of the cells that hold own stones"),
    ("pattern", "pattern(.XXX.)", "runs along a row, column or diagonal that match, either way"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    /// A feature, an evaluation or a function; it may hold dots, as in `me.open`.
    Name(&'a str),
    Call(CallToken<'a>),
    Symbol(&'static str),
    End,
}

/// A call of one of [`CALLED_FEATURES`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallToken<'a> {
    /// The feature's name as typed, with any `me.` or `opp.`.
    pub name: &'a str,
    pub argument: Excerpt<'a>,
}

impl<'a> CallToken<'a> {
    /// The call whose name starts at the byte offset `at`, if there is one.
    pub fn read(text: &'a str, at: usize) -> Option<Result<Self>> {
        let name = &text[at..][..name_length(&text[at..])];
        CALLED_FEATURES.iter().find(|row| is_called(name, row.0))?;
        let inside = text[at + name.len()..].trim_start().strip_prefix('(')?;
        let (start, mut depth) = (text.len() - inside.len(), 1);
        let length = inside.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        Some(match length {
            Some(length) => {
                Ok(Self { name, argument: Excerpt { text, start, end: start + length } })
            }
            None => {
                Err(error_at(text, text.trim_end().len(), "a `)` is missing", "close every `(`"))
            }
        })
    }

    pub fn is(&self, feature: &str) -> bool {
        is_called(self.name, feature)
    }
}

fn is_called(name: &str, feature: &str) -> bool {
    name.split_once('.').map_or(name, |(_, bare)| bare).eq_ignore_ascii_case(feature)
}

/// A span of a formula, kept with the whole text so that errors can point into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Excerpt<'a> {
    text: &'a str,
    pub start: usize,
    pub end: usize,
}

impl<'a> Excerpt<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, start: 0, end: text.len() }
    }

    pub fn as_str(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// The excerpt without the spaces and quotes around it.
    pub fn bare(self) -> Self {
        let is_padding = |c: char| c.is_whitespace() || QUOTES.contains(&c);
        let rest = self.as_str().trim_start_matches(is_padding);
        let start = self.end - rest.len();
        Self { start, end: start + rest.trim_end_matches(is_padding).len(), ..self }
    }

    /// An error that points at byte `at` of the excerpt.
    pub fn error(&self, at: usize, cause: impl Display, fix: impl Into<Message>) -> Error {
        error_at(self.text, self.start + at, cause, fix)
    }
}

/// Each spelling with the symbol that it means; longer ones come before their prefixes.
/// The non-ASCII spellings come from formulas typed in a word processor.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 22] = [
    ("**", "^"), ("^", "^"),
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("<", "<"), (">", ">"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("(", "("), (")", ")"), (",", ","),
    ("−", "-"), ("–", "-"), ("×", "*"), ("·", "*"), ("÷", "/"), ("≤", "<="), ("≥", ">="),
];

/// The tokens with their byte offsets. The last is `End`.
pub fn tokenize(text: &str) -> Result<Vec<(usize, Token<'_>)>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let at = text.len() - rest.len();
        let (length, token) = if first.is_ascii_digit() || first == '.' {
            let digits = &rest[..number_length(rest)];
            let number = digits.parse().ok().filter(|number: &f64| *number <= 1e100);
            let refuse = || {
                error_at(
                    text,
                    at,
                    format!("bad number {}", quoted(digits)),
                    "write it as in `8` or `0.25`",
                )
            };
            (digits.len(), Token::Number(number.ok_or_else(refuse)?))
        } else if let Some(call) = CallToken::read(text, at).transpose()? {
            (call.argument.end + 1 - at, Token::Call(call))
        } else if is_name_start(first) {
            match rest.split_at(name_length(rest)) {
                (name, after) if is_numpy_number(name) && after.starts_with('(') => {
                    (name.len() + 1, Token::Symbol("("))
                }
                (name, _) => (name.len(), Token::Name(name)),
            }
        } else if let Some((typed, meant)) =
            SYMBOLS.iter().find(|(typed, _)| rest.starts_with(typed))
        {
            (typed.len(), Token::Symbol(meant))
        } else {
            let fix = match first {
                '=' => message![
                    "compare with `==`; to name a formula, use ",
                    set("define", "NAME=FORMULA")
                ],
                '&' | '|' | '!' => message!["write `and`, `or` or `not`"],
                '[' => message!["put the weights of cells inside `table(...)`"],
                _ => {
                    message!["a formula has numbers, names, + - * / ^, comparisons and parentheses"]
                }
            };
            return Err(error_at(
                text,
                at,
                format!("unexpected {}", quoted(&first.to_string())),
                fix,
            ));
        };
        tokens.push((at, token));
        rest = rest[length..].trim_start();
    }
    tokens.push((text.trim_end().len(), Token::End));
    Ok(tokens)
}

/// Whether `formula` has a comparison, `and`, `or` or `not` outside all parentheses.
pub fn is_condition(formula: &str) -> bool {
    let mut depth = 0;
    tokenize(formula).unwrap_or_default().into_iter().any(|(_, token)| match token {
        Token::Symbol(symbol) => {
            depth += i32::from(symbol == "(") - i32::from(symbol == ")");
            depth == 0 && symbol.contains(['<', '>', '='])
        }
        Token::Name(name) => depth == 0 && ["and", "or", "not"].contains(&&*name.to_lowercase()),
        _ => false,
    })
}

/// Whether NumPy prints a number inside this name, as in `np.float64(0.5)`.
pub fn is_numpy_number(name: &str) -> bool {
    matches!(name, "np.float16" | "np.float32" | "np.float64" | "np.int32" | "np.int64")
}

pub fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn name_length(text: &str) -> usize {
    text.find(|c| !is_name_part(c) && c != '.').unwrap_or(text.len())
}

/// The length of the digits, points and exponent that `text` starts with.
fn number_length(text: &str) -> usize {
    let plain = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let Some(exponent) = text[plain..].strip_prefix(['e', 'E']) else { return plain };
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    match unsigned.bytes().take_while(u8::is_ascii_digit).count() {
        0 => plain,
        digits => text.len() - unsigned.len() + digits,
    }
}

/// An error that shows the formula with a caret under the byte offset `at`.
pub fn error_at(text: &str, at: usize, cause: impl Display, fix: impl Into<Message>) -> Error {
    const AROUND: usize = 40;
    let column = text[..at].chars().count();
    let skipped = column.saturating_sub(AROUND);
    let shown = text.chars().skip(skipped).take(2 * AROUND);
    let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
    let indent = " ".repeat(column - skipped);
    Error::input(format!("{cause} at column {}", column + 1))
        .fix(message![format!("  {shown}\n  {indent}^\n"), fix.into()])
}

/// Splits comma-separated lists of formulas. A comma within parentheses, or between the digits of a
/// number, does not split and is left for the formula parser.
pub fn split_lists(lists: &[String]) -> Vec<String> {
    let split = |list: &String| {
        let (mut items, mut depth) = (vec![String::new()], 0_i64);
        for (at, c) in list.char_indices() {
            depth += i64::from(c == '(') - i64::from(c == ')');
            let digit_follows = || list[at + 1..].starts_with(|next: char| next.is_ascii_digit());
            let last_word =
                || list[..at].rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
            if c == ',' && depth == 0 && !(digit_follows() && last_word().parse::<u64>().is_ok()) {
                items.push(String::new());
            } else if let Some(item) = items.last_mut() {
                item.push(c);
            }
        }
        items
    };
    let items = lists.iter().flat_map(split).map(|item| item.trim().to_owned());
    let items: Vec<String> = items.filter(|item| !item.is_empty()).collect();
    if items.is_empty() { vec![String::new()] } else { items }
}
