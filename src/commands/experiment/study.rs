//! One `[[study]]`: a kind of request, made for every combination of the swept values.

use super::sweep::Sweep;
use super::syntax::{KeyValue, Section, check_known};
use crate::arena::DEPTH;
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::commands::mark::placeholder;
use crate::commands::request::{Form, Setting, StudyJob, StudyKind};
use crate::commands::{grade, study_kinds};
use crate::store::WORK_COLUMNS;

/// The keys that only a rubric's studies have.
const MARKING_KEYS: [&str; 2] = ["points", "pass"];

pub struct Study {
    pub name: String,
    pub kind: StudyKind,
    pub place: String,
    /// The study's keys, whose values may hold `{variable}`.
    pub settings: Vec<KeyValue>,
    pub sweep: Sweep,
    /// The settings of each chart; there is always at least one.
    pub charts: Vec<Section>,
    /// Whether the study is in a rubric, and so takes its agents from the command.
    is_in_rubric: bool,
}

/// A setting's key in a study. A positional operand goes by its alias, if it has one.
fn key_of(setting: &Setting) -> &'static str {
    setting.alias.filter(|_| setting.is_operand).unwrap_or(setting.name)
}

impl Study {
    /// `game` is the file's top-level `game`, which is the study's default.
    pub fn new(mut section: Section, game: Option<&KeyValue>, is_in_rubric: bool) -> Result<Self> {
        let kind = kind_of(&section, is_in_rubric)?;
        let name = match section.value::<String>("name")?.and(section.get("name")) {
            Some(entry) => entry.read(file_stem)?,
            None => kind.name.to_owned(),
        };
        let mut charts = section.take_sections("chart");
        if charts.is_empty() {
            charts.push(Section::default());
        } else if is_in_rubric {
            let error = Error::input("a rubric has no charts").fix("take out `chart`");
            return Err(error.within(section.place));
        }
        let sweep = Sweep::read(&section.values_under(&["sweep"]))?;
        let inherited = game.filter(|_| section.get("game").is_none()).cloned();
        let settings = inherited.into_iter().chain(section.values).collect();
        let study =
            Self { name, kind, place: section.place, settings, sweep, charts, is_in_rubric };
        study.check_keys().map(|()| study)
    }

    /// The settings of the study's kind that its keys can give.
    fn known_settings(&self) -> Vec<Setting> {
        let mut all = (self.kind.settings)();
        all.retain(|setting| !setting.is_flag_only && !self.is_given_by_command(setting));
        all
    }

    fn is_given_by_command(&self, setting: &Setting) -> bool {
        self.is_in_rubric && setting.name == "agents"
    }

    pub fn key(&self, key: &str) -> Option<&KeyValue> {
        self.settings.iter().find(|entry| entry.key == key)
    }

    fn entry(&self, setting: &Setting) -> Option<&KeyValue> {
        self.key(key_of(setting)).filter(|_| !setting.is_flag_only)
    }

    fn check_keys(&self) -> Result<()> {
        let (own, foreign, fix) = match self.is_in_rubric {
            true => {
                (&MARKING_KEYS[..], ["agents", "agent"], "take it out: `mark` is given the agents")
            }
            false => (
                &["chart"][..],
                MARKING_KEYS,
                "a file with points is a rubric, which `ttt-lab mark` runs",
            ),
        };
        let (known, mut keys) = (self.known_settings(), [&["name", "kind", "sweep"], own].concat());
        keys.extend(known.iter().map(key_of));
        // `train` has a setting of its own called `points`.
        let mut foreign = foreign.into_iter().filter(|key| !keys.contains(key));
        if let Some(entry) = foreign.find_map(|key| self.key(key)) {
            let cause = format!("`{}` does not belong here", entry.key);
            return Err(Error::input(cause).fix(fix).within(&entry.place));
        }
        for entry in &self.settings {
            entry.read(|_| check_known(&entry.key, &keys))?;
        }
        for setting in &known {
            match (self.entry(setting), setting.form) {
                (Some(entry), Form::One | Form::Switch) => entry.check_sweepable()?,
                (None, form) if setting.is_required => {
                    let value = if form == Form::One { r#""...""# } else { r#"["...", "..."]"# };
                    let key = key_of(setting);
                    let error = Error::input(format!("the study has no `{key}`"));
                    return Err(error.fix(format!("add `{key} = {value}`")).within(&self.place));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The request for one combination of the swept `values`.
    pub fn request(&self, values: &[&str]) -> Result<Box<dyn StudyJob>> {
        let given = |setting: &Setting| {
            if self.is_given_by_command(setting) {
                return Some(vec![placeholder().into()]);
            }
            let filled = self.sweep.fill(self.entry(setting)?, values);
            Some(filled.items.iter().map(|item| item.as_str().into()).collect())
        };
        (self.kind.read)(&given).map_err(|error| self.blame(error))
    }

    /// Adds the line of the offending setting to `error`, and spells settings as TOML keys.
    pub fn blame(&self, error: Error) -> Error {
        let known = self.known_settings();
        let named = |name: &str| known.iter().find(|setting| setting.name == name);
        let entry = error.setting().and_then(named).and_then(|setting| self.entry(setting));
        let place = entry.map_or(&self.place, |entry| &entry.place);
        error.with_keys(|name| named(name).is_some()).within(place)
    }

    pub fn file_name(&self) -> String {
        format!("{}.csv", self.name)
    }

    /// The columns of the CSV file: the swept variables, `rules`, then the matching command's.
    pub fn columns(&self) -> Result<Vec<String>> {
        let own = self.request(&self.sweep.combinations()[0])?.column_names();
        let own = own.into_iter().filter(|column| self.keeps(column));
        Ok(self.sweep.variables().chain(["rules"]).map(str::to_owned).chain(own).collect())
    }

    /// Whether a column of the request goes into the study's CSV file. A column that a later
    /// release added yields to a swept variable of its name, so that stored experiments still run.
    pub fn keeps(&self, column: &str) -> bool {
        let is_later = self.first_revision_with(column) > 1;
        column != "rules" && !(is_later && self.sweep.has(column))
    }

    /// The first engine revision whose runs can have `column` of the request.
    pub fn first_revision_with(&self, column: &str) -> u32 {
        match column {
            DEPTH | "estimates" | "judge" => 2,
            _ if WORK_COLUMNS.contains(&column) => 2,
            _ if self.kind.name == "grade" && grade::LATER_COLUMNS.contains(&column) => 3,
            _ => 1,
        }
    }
}

/// The kind that a study names. A rubric has only the kinds that take agents.
fn kind_of(study: &Section, is_in_rubric: bool) -> Result<StudyKind> {
    let typed: Option<String> = study.value("kind")?;
    let (word, mut names) = (typed.as_deref().unwrap_or_default(), Vec::new());
    for kind in study_kinds() {
        if !is_in_rubric || (kind.settings)().iter().any(|setting| setting.name == "agents") {
            if kind.name.eq_ignore_ascii_case(word) {
                return Ok(kind);
            }
            names.push(kind.name);
        }
    }
    let (cause, place) = match study.get("kind") {
        Some(entry) => (format!("unknown kind {}", quoted(word)), &entry.place),
        None => ("the study has no `kind`".to_owned(), &study.place),
    };
    let (guess, here) =
        (did_you_mean(word, names.clone()), if is_in_rubric { " in a rubric" } else { "" });
    Err(Error::input(cause)
        .fix(format!("{guess}the kinds{here} are {}", names.join(", ")))
        .within(place))
}

/// Checks that a study's name is safe to use as a file name, and puts it in lower case.
fn file_stem(name: &str) -> Result<String> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if is_plain && (1..=30).contains(&name.chars().count()) {
        return Ok(name.to_lowercase());
    }
    Err(Error::input(format!("{} cannot name a study's files", quoted(name)))
        .fix("use up to 30 letters, digits, `_` and `-`"))
}
