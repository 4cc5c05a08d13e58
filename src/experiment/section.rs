//! Reads the keys of one TOML table, with errors that name their line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result, did_you_mean, quoted};

/// TOML counts these as part of the last heading above them, where they do not belong.
pub const TOP_KEYS: [&str; 3] = ["question", "seed", "game"];

#[derive(Clone, Copy)]
pub struct Section<'a> {
    /// The file's name and its text.
    source: (&'a str, &'a str),
    table: &'a DeTable<'a>,
    offset: usize,
}

/// A value as text, or a list of them, and where it stands.
#[derive(Clone)]
pub struct Entry {
    pub items: Vec<String>,
    pub place: String,
}

pub fn place((name, text): (&str, &str), offset: usize) -> String {
    format!("{name}, line {}", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
}

impl<'a> Section<'a> {
    pub fn new(source: (&'a str, &'a str), table: &'a DeTable<'a>) -> Self {
        Self { source, table, offset: 0 }
    }

    pub fn place(&self) -> String {
        place(self.source, self.offset)
    }

    /// In lower case, in the file's order.
    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<_> = self.table.keys().collect();
        keys.sort_by_key(|key| key.span().start);
        keys.into_iter().map(|key| key.get_ref().to_lowercase()).collect()
    }

    pub fn allow(&self, known: &[&str]) -> Result<()> {
        let keys = self.keys();
        for (at, key) in keys.iter().enumerate() {
            let place = self.find(key).map_or_else(|| self.place(), |(place, _)| place);
            if !known.contains(&key.as_str()) {
                if TOP_KEYS.contains(&key.as_str()) {
                    return Err(Error::input(format!("`{key}` does not belong here"))
                        .fix("it goes at the top of the file, above the first heading in brackets")
                        .within(place));
                }
                let guess = did_you_mean(key, known.iter().copied());
                let fix = format!("{guess}the keys here are {}", known.join(", "));
                return Err(Error::input(format!("unknown key {}", quoted(key)))
                    .fix(fix)
                    .within(place));
            }
            if keys[..at].contains(key) {
                return Err(Error::input(format!("`{key}` is given twice"))
                    .fix("keep one")
                    .within(place));
            }
        }
        Ok(())
    }

    pub fn entry(&self, key: &str) -> Result<Option<Entry>> {
        let Some((place, value)) = self.find(key) else { return Ok(None) };
        let text = |value: &Spanned<DeValue>| match value.get_ref() {
            DeValue::String(text) => Some(text.trim().to_owned()),
            DeValue::Array(_) | DeValue::Table(_) => None,
            _ => Some(self.source.1[value.span()].replace('_', "")),
        };
        let items: Option<Vec<String>> = each(value).map(text).collect();
        let items = items.filter(|items| !items.is_empty()).ok_or_else(|| {
            Error::input(format!("bad value for `{key}`"))
                .fix("write a number, a text in quotes, or a list of them")
                .within(&place)
        })?;
        Ok(Some(Entry { items, place }))
    }

    /// An entry that is not a list.
    pub fn single(&self, key: &str) -> Result<Option<Entry>> {
        self.unlisted(key, "keep one")
    }

    /// An entry that has one value in each job.
    pub fn sweepable(&self, key: &str) -> Result<Option<Entry>> {
        let fix = format!(
            "to try each, write `{key} = \"{{each}}\"`, and in the study `sweep = {{ each = [...] }}`"
        );
        self.unlisted(key, &fix)
    }

    fn unlisted(&self, key: &str, fix: &str) -> Result<Option<Entry>> {
        match self.entry(key)? {
            Some(entry) if entry.items.len() > 1 => {
                Err(Error::input(format!("`{key}` takes one value, not a list"))
                    .fix(fix)
                    .within(entry.place))
            }
            entry => Ok(entry),
        }
    }

    /// The table, or list of tables, under `key`.
    pub fn sections(&self, key: &str) -> Result<Vec<Self>> {
        let Some((place, value)) = self.find(key) else { return Ok(Vec::new()) };
        let section = |value: &'a Spanned<DeValue<'a>>| match value.get_ref() {
            DeValue::Table(table) => {
                Ok(Self { source: self.source, table, offset: value.span().start })
            }
            _ => Err(Error::input(format!("`{key}` is not a table"))
                .fix(format!("write `{key} = {{ KEY = VALUE }}`"))
                .within(&place)),
        };
        each(value).map(section).collect()
    }

    /// Every key with its value, from the tables under `key`.
    pub fn entries_under(&self, key: &str) -> Result<Vec<(String, Entry)>> {
        let mut entries = Vec::new();
        for section in self.sections(key)? {
            let keys = section.keys();
            section.allow(&keys.iter().map(String::as_str).collect::<Vec<_>>())?;
            for key in keys {
                entries.extend(section.entry(&key)?.map(|entry| (key, entry)));
            }
        }
        Ok(entries)
    }

    fn find(&self, key: &str) -> Option<(String, &'a Spanned<DeValue<'a>>)> {
        let (found, value) =
            self.table.iter().find(|(found, _)| found.get_ref().to_lowercase() == key)?;
        Some((place(self.source, found.span().start), value))
    }
}

/// The items of a list, or the one value.
fn each<'a, 'b>(value: &'a Spanned<DeValue<'b>>) -> impl Iterator<Item = &'a Spanned<DeValue<'b>>> {
    match value.get_ref() {
        DeValue::Array(items) => items.iter(),
        _ => std::slice::from_ref(value).iter(),
    }
}

impl Entry {
    pub fn text(&self) -> String {
        self.items.join(",")
    }

    /// Reads the value, and says where it stands if that fails.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(&self.text()).map_err(|error| error.within(&self.place))
    }

    pub fn count(&self) -> Result<u64> {
        self.read(|text| {
            text.parse().map_err(|_| {
                Error::input(format!("{} is not a whole number", quoted(text)))
                    .fix("write digits alone")
            })
        })
    }

    pub fn is_true(&self) -> Result<bool> {
        self.read(|text| {
            text.to_lowercase().parse().map_err(|_| {
                Error::input(format!("bad value {}", quoted(text))).fix("write `true` or `false`")
            })
        })
    }
}
