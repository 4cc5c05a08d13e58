//! An experiment's text as TOML, after a word processor or a web page has had it.

use toml::de::DeTable;

use super::section::{TOP_KEYS, place};
use crate::error::{Error, Result, quoted};

/// `text` with plain quotes and spaces and no title or Markdown fence, if it is not TOML as it stands.
/// A valid file is left alone, since its question may hold curly quotes on purpose.
pub fn tidied(text: String) -> String {
    if DeTable::parse(&text).is_ok() {
        return text;
    }
    let titles = text.split('\n').take_while(|line| is_title(line)).count();
    let lines = text.split('\n').enumerate();
    let unfenced = lines.map(|(at, line)| match line.trim_start().chars().next() {
        Some('#') => line,
        _ if at < titles || line.starts_with("```") => "",
        _ => line,
    });
    let spaced = unfenced.collect::<Vec<_>>().join("\n").replace('\u{a0}', " ");
    if DeTable::parse(&spaced).is_ok() {
        return spaced;
    }
    spaced.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'")
}

/// Words, and not a setting that lacks its `=`.
fn is_title(line: &str) -> bool {
    let first = line.split([' ', ':', '\t']).find(|word| !word.is_empty()).unwrap_or_default();
    let is_setting = line.contains(['=', '[']) || TOP_KEYS.contains(&&*first.to_lowercase());
    first.starts_with('#') || !is_setting
}

/// `source` is the file's name and its text.
pub fn parse<'a>(source @ (_, text): (&str, &'a str)) -> Result<DeTable<'a>> {
    let refuse = |error: toml::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        let start =
            text.bytes().take(offset).rposition(|byte| byte == b'\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let fix = if error.message().contains("duplicate") {
            "give each key once, and start each study with `[[study]]`, in double brackets"
        } else if line.contains('\\') {
            "put a path with backslashes in single quotes"
        } else {
            "write `KEY = VALUE`, with text in quotes, as in: game = \"6x7\""
        };
        Error::input(format!("{}, in {}", error.message(), quoted(line)))
            .fix(fix)
            .within(place(source, offset))
    };
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(refuse)
}
