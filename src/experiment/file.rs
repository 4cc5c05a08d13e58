//! What an experiment file says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::de::DeTable;

use super::charts::Chart;
use super::section::{Entry, Section, place};
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::input::read_text;

const MOST_JOBS: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tournament,
    Compare,
    Nodes,
    Grade,
    Audit,
}

/// Each kind's name, and its keys beyond [`COMMON_KEYS`].
const KINDS: [(&str, Kind, &[&str]); 5] = [
    ("tournament", Kind::Tournament, &["agents", "games", "openings", "balanced", "sides"]),
    (
        "compare",
        Kind::Compare,
        &["evals", "depth", "nodes", "near", "games", "openings", "balanced"],
    ),
    ("nodes", Kind::Nodes, &["agents", "moves", "best_case"]),
    ("grade", Kind::Grade, &["agents", "sample", "plies"]),
    ("audit", Kind::Audit, &["agents"]),
];
const COMMON_KEYS: [&str; 5] = ["name", "kind", "game", "sweep", "chart"];

pub struct Experiment {
    pub question: String,
    pub seed: Option<u64>,
    /// As it was read, to be kept with the results.
    pub(super) text: String,
    /// Where the files that it names are.
    pub(super) folder: PathBuf,
    pub(super) evals: Vec<(String, Entry)>,
    pub(super) studies: Vec<Study>,
}

/// One kind of job, done for every combination of the swept values. It gives one CSV file.
pub struct Study {
    pub name: String,
    pub kind: Kind,
    pub place: String,
    /// They may hold `{variable}`.
    pub settings: BTreeMap<&'static str, Entry>,
    pub sweep: Vec<(String, Vec<String>)>,
    pub charts: Vec<Chart>,
}

impl Experiment {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, text) = (path.display().to_string(), read_text(path)?);
        let document = DeTable::parse(&text).map_err(|error| {
            let place = place((&name, &text), error.span().map_or(0, |span| span.start));
            Error::input(error.message())
                .fix("text goes in straight quotes, as in: game = \"6x7\"")
                .within(place)
        })?;
        let top = Section::new((&name, &text), document.get_ref());
        top.allow(&["question", "seed", "game", "evals", "study"])?;
        let mut studies: Vec<Study> = Vec::new();
        for section in top.sections("study")? {
            let mut study = Study::read(&section)?;
            if studies.iter().any(|other| other.name == study.name) {
                return Err(Error::input(format!("two studies are called `{}`", study.name))
                    .fix("give each a `name` of its own")
                    .within(study.place));
            }
            if let Some(game) = top.entry("game")? {
                study.settings.entry("game").or_insert(game);
            }
            studies.push(study);
        }
        if studies.is_empty() {
            return Err(Error::input(format!("{name} holds no study")).fix(
                "add `[[study]]`, then `kind = \"tournament\"` and `agents = \"ab:4,random\"`",
            ));
        }
        if studies.iter().map(Study::job_count).fold(0, usize::saturating_add) > MOST_JOBS {
            return Err(too_many_jobs().within(&name));
        }
        Ok(Self {
            question: top
                .entry("question")?
                .map_or_else(|| "An experiment".to_owned(), |entry| entry.text()),
            seed: top.entry("seed")?.map(|entry| entry.count()).transpose()?,
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            evals: top.entries_under("evals")?,
            studies,
            text: text.clone(),
        })
    }
}

impl Study {
    fn read(section: &Section) -> Result<Self> {
        let every_key: Vec<&str> =
            COMMON_KEYS.iter().chain(KINDS.iter().flat_map(|kind| kind.2)).copied().collect();
        let typed =
            section.entry("kind")?.unwrap_or(Entry { items: Vec::new(), place: section.place() });
        if typed.items.is_empty() {
            section.allow(&every_key)?;
        }
        let &(kind_name, kind, keys) = typed.read(|text| {
            KINDS.iter().find(|kind| kind.0.eq_ignore_ascii_case(text)).ok_or_else(|| {
                let names = KINDS.map(|kind| kind.0);
                let cause = if text.is_empty() {
                    "the study has no `kind`".to_owned()
                } else {
                    format!("unknown kind {}", quoted(text))
                };
                Error::input(cause).fix(format!(
                    "{}the kinds are {}",
                    did_you_mean(text, names),
                    names.join(", ")
                ))
            })
        })?;
        section.allow(&[&COMMON_KEYS[..], keys].concat())?;
        let mut settings = BTreeMap::new();
        for &key in keys.iter().chain(&["game"]) {
            settings.extend(section.entry(key)?.map(|entry| (key, entry)));
        }
        let mut sweep = Vec::new();
        for (variable, entry) in section.entries_under("sweep")? {
            let values = expand_ranges(&entry.items).map_err(|error| error.within(&entry.place))?;
            sweep.push((variable, values));
        }
        let name = section.entry("name")?.map(|entry| entry.read(file_stem)).transpose()?;
        let charts = section.sections("chart")?.iter().map(Chart::read).collect::<Result<_>>()?;
        Ok(Self {
            name: name.unwrap_or_else(|| kind_name.to_owned()),
            kind,
            place: section.place(),
            settings,
            sweep,
            charts,
        })
    }

    pub fn kind_name(&self) -> &'static str {
        KINDS[self.kind as usize].0
    }

    fn job_count(&self) -> usize {
        self.sweep.iter().map(|(_, values)| values.len()).fold(1, usize::saturating_mul)
    }

    /// Every combination of the swept values; the last variable changes fastest.
    pub fn combinations(&self) -> Vec<Vec<&str>> {
        self.sweep.iter().fold(vec![Vec::new()], |starts, (_, values)| {
            starts
                .iter()
                .flat_map(|start| {
                    values.iter().map(move |value| [start, &[value.as_str()][..]].concat())
                })
                .collect()
        })
    }
}

fn too_many_jobs() -> Error {
    Error::input("the sweeps make too many jobs").fix(format!("an experiment can have {MOST_JOBS}"))
}

/// `1..3` as `1`, `2` and `3`.
fn expand_ranges(items: &[String]) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for item in items {
        let ends = item
            .split_once("..")
            .and_then(|(low, high)| low.parse::<i32>().ok().zip(high.parse::<i32>().ok()));
        match ends {
            Some((low, high)) if low > high => {
                return Err(Error::input(format!("the range `{item}` runs backwards"))
                    .fix(format!("write `{high}..{low}`")));
            }
            Some((low, high)) => {
                values.extend((low..=high).take(MOST_JOBS + 1).map(|value| value.to_string()))
            }
            None => values.push(item.clone()),
        }
        if values.len() > MOST_JOBS {
            return Err(too_many_jobs());
        }
    }
    Ok(values)
}

/// A study's name also names its files.
fn file_stem(name: &str) -> Result<String> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if is_plain && (1..=30).contains(&name.len()) {
        return Ok(name.to_lowercase());
    }
    Err(Error::input(format!("{} cannot name a study's files", quoted(name)))
        .fix("use up to 30 letters, digits, `_` and `-`"))
}
