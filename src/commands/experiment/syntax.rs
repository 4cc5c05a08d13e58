//! An experiment's TOML as sections of keys, with errors that say how to fix it. Values stay text,
//! so that a `{variable}` can be filled in before they are parsed.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::commands::request::FromText;
use crate::eval::table_formula;

/// Top-level keys. Written below a heading, TOML would wrongly make them part of its table.
const TOP_KEYS: [&str; 3] = ["question", "seed", "game"];

/// The keys whose values are TOML tables, as (parent heading, key).
const TABLES: [(&str, &str); 6] = [
    ("", "evals"),
    ("", "tables"),
    ("", "study"),
    ("study", "sweep"),
    ("study", "chart"),
    ("chart", "only"),
];
const CHART_KEYS: [&str; 10] =
    ["title", "x", "y", "x_label", "y_label", "series", "only", "log_x", "log_y", "bands"];

/// A TOML table: the whole file, a study, a sweep or a chart. Its keys are in lower case.
#[derive(Default)]
pub struct Section {
    /// The file and line where the section starts, for error messages.
    pub place: String,
    /// The keys that are not tables, in the order of the file.
    pub values: Vec<KeyValue>,
    /// The tables in this one, each with its heading.
    sections: Vec<(String, Section)>,
}

#[derive(Clone)]
pub struct KeyValue {
    pub key: String,
    /// The value as one text, or the items of a list.
    pub items: Vec<String>,
    /// The file and line where the key was written, for error messages.
    pub place: String,
    offset: usize,
}

impl Section {
    /// Parses the `text` of the file `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = ExperimentText { name, text };
        let document = DeTable::parse(text).map_err(|error| source.syntax_error(&error))?;
        source.section(document.get_ref(), "", 0)
    }

    pub fn get(&self, key: &str) -> Option<&KeyValue> {
        self.values.iter().find(|entry| entry.key == key)
    }

    /// Parses the value of an optional key, and refuses a list.
    pub fn value<T: FromText>(&self, key: &'static str) -> Result<Option<T>> {
        let Some(entry) = self.get(key) else { return Ok(None) };
        entry.check_single("keep one")?;
        entry.read(|text| T::from_text(text, key).map(Some).map_err(|it| it.with_keys(|_| true)))
    }

    /// Removes and returns the sections under `heading`.
    pub fn take_sections(&mut self, heading: &str) -> Vec<Self> {
        self.sections.extract_if(.., |(own, _)| own == heading).map(|(_, it)| it).collect()
    }

    /// The keys of all sections under these `headings`, in the order of the file.
    pub fn values_under(&self, headings: &[&str]) -> Vec<KeyValue> {
        let sections = self.sections.iter().filter(|(own, _)| headings.contains(&own.as_str()));
        in_file_order(sections.flat_map(|(_, section)| section.values.clone()).collect())
    }
}

fn in_file_order(mut values: Vec<KeyValue>) -> Vec<KeyValue> {
    values.sort_unstable_by_key(|entry| entry.offset);
    values
}

impl KeyValue {
    pub fn text(&self) -> String {
        self.items.join(",")
    }

    /// Parses the value, and adds its file and line to any error.
    pub fn read<T>(&self, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        read(&self.text()).map_err(|error| error.within(&self.place))
    }

    /// Refuses a list, for a key that has one value in each job.
    pub fn check_sweepable(&self) -> Result<()> {
        let key = &self.key;
        self.check_single(&format!(
            "to try each, write `{key} = \"{{each}}\"`, \
             and in the study `sweep = {{ each = [...] }}`"
        ))
    }

    fn check_single(&self, fix: &str) -> Result<()> {
        let refuse =
            || Error::input(format!("`{}` takes one value, not a list", self.key)).fix(fix);
        self.read(|_| (self.items.len() == 1).then_some(()).ok_or_else(refuse))
    }
}

struct ExperimentText<'a> {
    name: &'a str,
    text: &'a str,
}

impl ExperimentText<'_> {
    fn place(&self, offset: usize) -> String {
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}, line {}", self.name, breaks + 1)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let (text, offset) = (self.text, error.span().map_or(0, |span| span.start));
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
            .within(self.place(offset))
    }

    /// Checks and converts `table`, which is under the key `heading` and starts at `offset`.
    fn section(&self, table: &DeTable, heading: &str, offset: usize) -> Result<Section> {
        let (mut values, mut sections, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        for (typed, value) in table {
            let (key, offset) = (typed.get_ref().to_lowercase(), typed.span().start);
            let (place, is_tables) = (self.place(offset), TABLES.contains(&(heading, &key)));
            check_key(heading, &key).map_err(|error| error.within(&place))?;
            let mut items = Vec::new();
            if heading == "tables" {
                items.push(table_formula(value, self.text));
            } else {
                for item in listed(&key, value, is_tables).map_err(|error| error.within(&place))? {
                    match item.get_ref() {
                        DeValue::Table(inner) => sections
                            .push((key.clone(), self.section(inner, &key, item.span().start)?)),
                        DeValue::String(text) => items.push(text.trim().to_owned()),
                        _ => items.push(self.text[item.span()].replace('_', "")),
                    }
                }
            }
            if keys.contains(&key) {
                let error = Error::input(format!("`{key}` is given twice"));
                return Err(error.fix("keep one").within(place));
            }
            keys.push(key.clone());
            values.extend((!is_tables).then_some(KeyValue { key, items, place, offset }));
        }
        Ok(Section { place: self.place(offset), values: in_file_order(values), sections })
    }
}

/// Refuses a key that is unknown under `heading`. A study's keys are checked later, by its kind.
fn check_key(heading: &str, key: &str) -> Result<()> {
    let known = match (heading, key) {
        ("", _) => [&TOP_KEYS[..], &["evals", "tables", "study"]].concat(),
        ("sweep" | "only", _) | ("study", "game") => return Ok(()),
        _ if TOP_KEYS.contains(&key) => {
            let fix = "it goes at the top of the file, above the first heading in brackets";
            return Err(Error::input(format!("`{key}` does not belong here")).fix(fix));
        }
        ("chart", _) => CHART_KEYS.to_vec(),
        _ => return Ok(()),
    };
    check_known(key, &known)
}

pub fn check_known(key: &str, known: &[&str]) -> Result<()> {
    if known.contains(&key) {
        return Ok(());
    }
    let guess = did_you_mean(key, known.iter().copied());
    Err(Error::input(format!("unknown key {}", quoted(key)))
        .fix(format!("{guess}the keys here are {}", known.join(", "))))
}

type TomlValue<'a> = Spanned<DeValue<'a>>;

/// The items of a list, or else `value` alone. All must be tables if `is_tables`, and none if not.
fn listed<'a>(key: &str, value: &'a TomlValue, is_tables: bool) -> Result<&'a [TomlValue<'a>]> {
    let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |list| &list[..]);
    let fits = |item: &DeValue| item.is_table() == is_tables && !item.is_array();
    let all_fit = items.iter().map(Spanned::get_ref).all(fits);
    match is_tables {
        true if !all_fit => Err(Error::input(format!("`{key}` is not a table"))
            .fix(format!("write `{key} = {{ KEY = VALUE }}`"))),
        false if !all_fit || items.is_empty() => {
            Err(Error::input(format!("bad value for `{key}`"))
                .fix("write a number, a text in quotes, or a list of them"))
        }
        _ => Ok(items),
    }
}
