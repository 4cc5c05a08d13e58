//! Swept variables, and the `{variable}` that stands for their values.

use super::syntax::KeyValue;
use crate::base::error::{Error, Result, quoted};

pub const MAX_JOBS: usize = 2000;

/// Each variable, in lower case, with its values.
pub struct Sweep(Vec<(String, Vec<String>)>);

impl Sweep {
    pub fn read(entries: &[KeyValue]) -> Result<Self> {
        let mut sweep = Self(Vec::new());
        for entry in entries {
            let variable = entry.key.clone();
            let values = entry.read(|text| {
                // Names and values go into CSV rows, which must each stay on one line.
                if format!("{variable}{text}").contains(char::is_control) {
                    return Err(Error::input("the sweep holds a line break or a tab")
                        .fix("write a list, as in `depth = [2, 4]`"));
                }
                if sweep.has(&variable) {
                    return Err(
                        Error::input(format!("`{variable}` is swept twice")).fix("keep one")
                    );
                }
                expand_ranges(&entry.items)
            })?;
            sweep.0.push((variable, values));
        }
        Ok(sweep)
    }

    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(variable, _)| variable.as_str())
    }

    pub fn has(&self, variable: &str) -> bool {
        self.variables().any(|own| own == variable)
    }

    pub fn job_count(&self) -> usize {
        self.0.iter().map(|(_, values)| values.len()).fold(1, usize::saturating_mul)
    }

    /// Every combination of the values; the last variable changes fastest.
    pub fn combinations(&self) -> Vec<Vec<&str>> {
        let mut all = vec![Vec::new()];
        for (_, values) in &self.0 {
            for start in std::mem::take(&mut all) {
                all.extend(values.iter().map(|value| [&start[..], &[value.as_str()]].concat()));
            }
        }
        all
    }

    /// The first variable in `entry` that this sweep has no values for.
    pub fn lacks(&self, entry: &KeyValue) -> Option<String> {
        variables_in(entry).find(|variable| !self.has(variable))
    }

    /// `entry` with the `values` of one combination in place of their variables.
    pub fn fill(&self, entry: &KeyValue, values: &[&str]) -> KeyValue {
        let mut filled = entry.clone();
        for (item, template) in filled.items.iter_mut().zip(&entry.items) {
            for (typed, variable) in placeholders(template) {
                if let Some(at) = self.variables().position(|own| own == variable) {
                    *item = item.replace(typed, values[at]);
                }
            }
        }
        filled
    }
}

/// The variables that `entry` uses, in lower case.
pub fn variables_in(entry: &KeyValue) -> impl Iterator<Item = String> {
    entry.items.iter().flat_map(|item| placeholders(item)).map(|(_, variable)| variable)
}

/// Each `{Variable}` as typed, with the variable that it names.
fn placeholders(text: &str) -> impl Iterator<Item = (&str, String)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let end = start + text[start..].find('}')?;
        Some((&text[start..=end], text[start + 1..end].trim().to_lowercase()))
    })
}

pub fn too_many_jobs() -> Error {
    Error::input("the sweeps make too many jobs").fix(format!("an experiment can have {MAX_JOBS}"))
}

/// Expands each range among `items`, so that `1..3` becomes `1`, `2` and `3`.
fn expand_ranges(items: &[String]) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for item in items {
        let end = |text: &str| text.trim().parse::<i32>().ok();
        match item.split_once("..").and_then(|(low, high)| end(low).zip(end(high))) {
            Some((low, high)) if low > high => {
                return Err(Error::input(format!("the range {} runs backwards", quoted(item)))
                    .fix(format!("write `{high}..{low}`")));
            }
            Some((low, high)) => {
                values.extend((low..=high).take(MAX_JOBS + 1).map(|value| value.to_string()))
            }
            None => values.push(item.clone()),
        }
        if values.len() > MAX_JOBS {
            return Err(too_many_jobs());
        }
    }
    Ok(values)
}
