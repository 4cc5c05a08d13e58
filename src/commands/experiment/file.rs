//! Reads and checks an experiment file.

use std::path::Path;

use super::inputs::Inputs;
use super::study::Study;
use super::sweep::{MAX_JOBS, too_many_jobs, variables_in};
use super::syntax::{KeyValue, Section};
use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::files::{read_text, tidied};

pub struct ExperimentFile {
    pub question: String,
    pub seed: Option<u64>,
    /// The file's text, which is copied into the run folder.
    pub(super) text: String,
    pub inputs: Inputs,
    pub(super) evals: Vec<KeyValue>,
    pub studies: Vec<Study>,
}

impl ExperimentFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_as(path, false)
    }

    /// Reads a file whose studies name no agents, and may have `points` and `pass`.
    pub fn read_rubric(path: &Path) -> Result<Self> {
        Self::read_as(path, true)
    }

    fn read_as(path: &Path, is_rubric: bool) -> Result<Self> {
        let (name, text) = (path.display().to_string(), tidied(read_text(path)?));
        let (mut document, mut studies) = (Section::parse(&name, &text)?, Vec::<Study>::new());
        for section in document.take_sections("study") {
            let study = Study::new(section, document.get("game"), is_rubric)?;
            if studies.iter().any(|other| other.name == study.name) {
                return Err(Error::input(format!("two studies are called `{}`", study.name))
                    .fix("give each a `name` of its own")
                    .within(study.place));
            }
            studies.push(study);
        }
        if studies.is_empty() {
            let example = match is_rubric {
                true => "`kind = \"audit\"`, `points = 5` and `pass = \"verdict == unbeaten\"`",
                false => "`kind = \"tournament\"` and `agents = \"ab:4,random\"`",
            };
            return Err(Error::input(format!("{name} holds no study"))
                .fix(format!("add `[[study]]`, then {example}")));
        }
        let default_question = if is_rubric { "Marks" } else { "An experiment" };
        let experiment = Self {
            question: document.value("question")?.unwrap_or(default_question.to_owned()),
            seed: document.value("seed")?,
            inputs: Inputs::of(path)?,
            evals: document.values_under(&["tables", "evals"]),
            studies,
            text,
        };
        experiment.evals.iter().try_for_each(KeyValue::check_sweepable)?;
        if experiment.job_count() > MAX_JOBS {
            return Err(too_many_jobs().within(&name));
        }
        experiment.check_variables().map(|()| experiment)
    }

    pub fn job_count(&self) -> usize {
        self.studies.iter().map(|study| study.sweep.job_count()).fold(0, usize::saturating_add)
    }

    /// Checks that a sweep gives values to every `{variable}`, and that each swept one is used.
    fn check_variables(&self) -> Result<()> {
        let not_swept = |entry: &KeyValue, variable: &str, by: &str| {
            let known = self.studies.iter().flat_map(|study| study.sweep.variables());
            let guess = did_you_mean(variable, known.filter(|known| *known != variable));
            let placeholder = quoted(&format!("{{{variable}}}"));
            let fix = "a study gives it values, as in `sweep = { depth = \"1..8\" }`";
            let error = Error::input(format!("{placeholder} is not swept by {by}"));
            Err(error.fix(guess + fix).within(&entry.place))
        };
        for entry in &self.evals {
            let is_swept = |name: &String| self.studies.iter().any(|study| study.sweep.has(name));
            if let Some(variable) = variables_in(entry).find(|variable| !is_swept(variable)) {
                return not_swept(entry, &variable, "any study");
            }
            if self.studies.iter().all(|study| study.sweep.lacks(entry).is_some()) {
                return Err(Error::input("no one study sweeps all the variables of this formula")
                    .fix("put them in one `sweep`")
                    .within(&entry.place));
            }
        }
        for study in &self.studies {
            for entry in &study.settings {
                if let Some(variable) = study.sweep.lacks(entry) {
                    return not_swept(entry, &variable, &format!("the study `{}`", study.name));
                }
            }
            let entries = study.settings.iter().chain(&self.evals);
            let used: Vec<String> = entries.flat_map(variables_in).collect();
            let is_unused = |variable: &&str| used.iter().all(|name| name != variable);
            if let Some(variable) = study.sweep.variables().find(is_unused) {
                let fix = match variable {
                    "seed" => {
                        "an experiment has one seed: run it again with another `--seed`".into()
                    }
                    _ => format!("write `{{{variable}}}` where its values should go"),
                };
                return Err(Error::input(format!("the sweep's `{variable}` is never used"))
                    .fix(fix)
                    .within(&study.place));
            }
        }
        Ok(())
    }
}
