//! Files of named evaluations: TOML with a line `name = "formula"` for each.

use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::named::Definitions;
use crate::error::{Error, Result, quoted};
use crate::input::read_text;

/// The lines may stand at the top of the file, or under one of these headings.
const HEADINGS: [&str; 2] = ["evals", "evaluations"];
const FORM: &str = "write a line for each evaluation, as in: mine = \"line2 + 8*line3\"";

impl Definitions {
    /// Adds a file's names, and returns each with its place in the file, for [`Self::check`].
    pub fn read(&mut self, path: &Path) -> Result<Vec<(String, String)>> {
        // A word processor curls quotes, and no formula holds one.
        let text = read_text(path)?.replace(['“', '”'], "\"");
        let place = |offset: usize| {
            let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
            format!("{}, line {line}", path.display())
        };
        let document = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Error::input(error.message()).fix(FORM).within(place(offset))
        })?;
        let mut entries = Vec::new();
        for (key, value) in document.get_ref() {
            let is_heading = HEADINGS.contains(&key.get_ref().to_lowercase().as_str());
            match value.get_ref() {
                DeValue::Table(table) if is_heading => entries.extend(table),
                _ => entries.push((key, value)),
            }
        }
        if entries.is_empty() {
            return Err(Error::input(format!("{} names no evaluation", path.display())).fix(FORM));
        }
        let mut defined = Vec::new();
        for (key, value) in entries {
            let (name, place) = (key.get_ref().to_string(), place(key.span().start));
            match value.get_ref() {
                DeValue::String(formula) => self.define(&name, formula),
                _ => {
                    Err(Error::input(format!("{} is not a formula in quotes", quoted(&name)))
                        .fix(FORM))
                }
            }
            .map_err(|error| error.within(&place))?;
            defined.push((name, place));
        }
        Ok(defined)
    }
}
