//! An experiment's text as TOML, after a word processor or a web page has had it.

use toml::de::DeTable;

use super::section::place;
use crate::error::{Error, Result, quoted};

/// `text` with plain quotes and spaces and no Markdown fence, if it is not TOML as it stands.
/// A valid file is left alone, since its question may hold curly quotes on purpose.
pub fn tidied(text: String) -> String {
    if DeTable::parse(&text).is_ok() {
        return text;
    }
    let unfenced = text.split('\n').map(|line| if line.starts_with("```") { "" } else { line });
    let spaced = unfenced.collect::<Vec<_>>().join("\n").replace('\u{a0}', " ");
    if DeTable::parse(&spaced).is_ok() {
        return spaced;
    }
    spaced.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'")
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
