//! Turns each study into its jobs, and checks them all, so that none is refused after others ran.

use std::path::Path;

use super::file::ExperimentFile;
use super::inputs::NamedFile;
use super::manifest::{ExperimentSetup, RecordedInput};
use super::study::Study;
use crate::agent::AgentSpec;
use crate::arena::cost::check_cost;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::system::Context;
use crate::board::Rules;
use crate::commands::request::{StudyJob, StudyParts, StudyPlan};
use crate::eval::{Definitions, Evaluation};
use crate::files::sheet::{Cell, Columns, columns};

/// A study at one combination of its swept values.
pub struct PlannedJob {
    pub request: Box<dyn StudyJob>,
    /// The study's index in the file. `number` is the job's index in the study.
    pub(super) study: usize,
    pub(super) number: usize,
    pub(super) study_name: String,
    kind: &'static str,
    /// Each swept variable, and its value.
    values: Vec<(String, String)>,
    pub rules: Rules,
    agents: Vec<String>,
    /// A name that the column `agent` may hold, though it is not among the `agents`.
    reference: Option<&'static str>,
    pub size: String,
    pub files: Vec<NamedFile>,
}

impl PlannedJob {
    /// The columns of a dry run's table.
    pub fn columns() -> Columns<Self> {
        columns![job: PlannedJob;
            "study" => job.study_name.as_str(),
            "kind" => job.kind,
            "values" => job.values_text(),
            "rules" => job.rules.to_string(),
            "agents" => job.agents.join(", "),
            "size" => job.size.as_str(),
        ]
    }

    /// Makes the job read its openings or positions from the run's copy, which nobody else changes.
    pub fn read_copies(&mut self, folder: &Path, inputs: &[RecordedInput]) {
        let Some((setting, path)) = self.request.parts().file else { return };
        for file in self.files.iter().filter(|file| file.copy_stem == Some(setting)) {
            let input = inputs.iter().find(|input| input.named == file.named);
            input.inspect(|input| *path = folder.join(&input.path));
        }
    }

    /// The swept values, such as `depth=4 board=6x7`.
    pub fn values_text(&self) -> String {
        let pairs = self.values.iter().map(|(variable, value)| format!("{variable}={value}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    /// The job's name in messages, such as `strength depth=4 board=6x7`.
    pub fn label(&self) -> String {
        format!("{} {}", self.study_name, self.values_text()).trim_end().to_owned()
    }

    /// Turns a row of the request into a row of the study's CSV file.
    pub fn study_row(&self, study: &Study, cells: Vec<Cell>) -> Vec<Cell> {
        let mut row: Vec<Cell> =
            self.values.iter().map(|(_, value)| Cell::read(value).keeping_digits()).collect();
        row.push(self.rules.to_string().into());
        let own = self.request.column_names().into_iter().zip(cells);
        row.extend(own.filter(|(column, _)| study.keeps(column)).map(|(_, cell)| cell));
        row
    }

    pub(super) fn verdict_with_values(&self, verdict: &str) -> String {
        match self.values[..] {
            [] => format!("On {}: {verdict}", self.rules),
            _ => format!("With {}: {verdict}", self.values_text()),
        }
    }

    /// The values that the job's rows can have in `column`, if they are known before it runs.
    fn known_values(&self, column: &str) -> Vec<String> {
        match (self.values.iter().find(|(variable, _)| variable == column), column) {
            (Some((_, value)), _) => vec![value.clone()],
            (_, "rules") => vec![self.rules.to_string()],
            (_, "agent" | "opponent") => {
                self.agents.iter().cloned().chain(self.reference.map(String::from)).collect()
            }
            (_, "side") => vec!["x".into(), "o".into()],
            _ => Vec::new(),
        }
    }
}

impl ExperimentFile {
    pub fn jobs(&self, setup: ExperimentSetup, context: &Context) -> Result<Vec<PlannedJob>> {
        let (mut jobs, mut tasks) = (Vec::new(), Vec::new());
        for (at, study) in self.studies.iter().enumerate() {
            let first = jobs.len();
            for (number, values) in study.sweep.combinations().into_iter().enumerate() {
                let (mut request, mut files) = (study.request(&values)?, Vec::new());
                let mut definitions = self.definitions(study, &values, &mut files)?;
                let advice = self.unswept_advice(study, &definitions, request.parts());
                definitions.retain(|name| self.unswept(study, name).is_none());
                files.extend(self.fill_in(&mut *request, definitions, setup));
                let StudyPlan { rules, agents, reference, size, task } = request
                    .plan(context)
                    .map_err(|error| advice.into_iter().fold(study.blame(error), Error::and_fix))?;
                let values = study.sweep.variables().zip(values);
                jobs.push(PlannedJob {
                    request,
                    study: at,
                    number,
                    study_name: study.name.clone(),
                    kind: study.kind.name,
                    values: values.map(|(name, value)| (name.into(), value.into())).collect(),
                    rules,
                    agents,
                    reference,
                    size,
                    files,
                });
                tasks.push(task);
            }
            check_columns(study, &jobs[first..])?;
        }
        check_cost(&tasks, context).map(|()| jobs)
    }

    /// Prepares every job. This can still refuse the experiment, so it comes before any file is
    /// written.
    pub fn settle(&self, jobs: &mut [PlannedJob], context: &Context) -> Result<()> {
        context.check_threads()?;
        let meter = context.meter("jobs prepared", jobs.len() as u64);
        for job in jobs {
            job.request.settle(&context.inner()).map_err(|error| match error.kind() {
                ErrorKind::Interrupted => error,
                _ => self.studies[job.study].blame(error.within(job.label())),
            })?;
            meter.add(1);
        }
        Ok(())
    }

    /// Applies the experiment's seed, cap and definitions to a request; returns its input files.
    fn fill_in(
        &self,
        request: &mut dyn StudyJob,
        definitions: Definitions,
        setup: ExperimentSetup,
    ) -> Vec<NamedFile> {
        setup.at_most.inspect(|&most| request.cap(most));
        let (parts, mut files) = (request.parts(), Vec::new());
        (*parts.seed, *parts.names) = (setup.seed, definitions.into());
        let mut locate = |path: &mut String| {
            let found = self.inputs.locate(path).display().to_string();
            files.push(NamedFile { named: std::mem::replace(path, found), copy_stem: None });
        };
        for agent in parts.agents.iter_mut().chain(parts.opponents) {
            AgentSpec::file_mut(agent).into_iter().for_each(&mut locate);
            agent.relocate_assignment(&mut locate);
        }
        parts.evaluations.iter_mut().filter_map(Evaluation::file_mut).for_each(locate);
        if let Some((setting, path)) = parts.file {
            let named = path.display().to_string();
            *path = self.inputs.locate(&named);
            self.inputs.versions.first_checksum(path);
            files.push(NamedFile { named, copy_stem: Some(setting) });
        }
        files
    }

    /// The formulas under `[evals]` and `[tables]` with `values` filled in, and the numbers of every
    /// table that the job reads from a file. Those files are added to `files`.
    fn definitions(
        &self,
        study: &Study,
        values: &[&str],
        files: &mut Vec<NamedFile>,
    ) -> Result<Definitions> {
        let mut definitions = self.inputs.definitions.clone();
        for entry in self.evals.iter().chain(&study.settings) {
            let keep = |text: &str| definitions.keep_tables(text, |file| self.inputs.locate(file));
            for named in study.sweep.fill(entry, values).read(keep)? {
                files.push(NamedFile { named, copy_stem: Some("table") });
            }
        }
        for entry in &self.evals {
            study.sweep.fill(entry, values).read(|text| definitions.define(&entry.key, text))?;
        }
        for entry in &self.evals {
            let used = definitions.used_by(&entry.key);
            if used.into_keys().all(|name| self.unswept(study, name).is_none()) {
                entry.read(|_| definitions.check(&entry.key))?;
            }
        }
        Ok(definitions)
    }

    /// A variable of the formula called `name` that only other studies sweep.
    fn unswept(&self, study: &Study, name: &str) -> Option<String> {
        self.evals.iter().filter(|entry| entry.key == name).find_map(|it| study.sweep.lacks(it))
    }

    /// The advice for a request that uses a name under `[evals]` which its study cannot fill in.
    fn unswept_advice(
        &self,
        study: &Study,
        all: &Definitions,
        parts: StudyParts,
    ) -> Option<String> {
        let agents = parts.agents.iter().chain(parts.opponents.iter());
        let evaluations = parts.evaluations.iter().filter_map(|own| Some(own.text()?.to_owned()));
        let mut formulas = agents.filter_map(AgentSpec::evaluation_text).chain(evaluations);
        formulas.find_map(|formula| {
            all.used_by(&formula).into_keys().find_map(|name| {
                let variable = self.unswept(study, name)?;
                Some(format!("`{name}` needs `{{{variable}}}`: add it to this study's `sweep`"))
            })
        })
    }
}

/// Refuses a study whose jobs differ in columns, or whose charts name a missing column or value.
fn check_columns(study: &Study, jobs: &[PlannedJob]) -> Result<()> {
    let columns = study.columns()?;
    let (swept, results) = columns.split_at(study.sweep.variables().count());
    let refuse = |cause: String, fix| Err(Error::input(cause).fix(fix).within(&study.place));
    if let Some(variable) = swept.iter().find(|variable| results.contains(variable)) {
        let cause = format!("the sweep's `{variable}` is also a column of the results");
        return refuse(cause, "give it another name");
    }
    if jobs.iter().any(|job| job.request.column_names() != jobs[0].request.column_names()) {
        let cause = "the sweep changes the study's columns".to_owned();
        return refuse(cause, "make a study for each value");
    }
    study.check_charts(&|column| jobs.iter().flat_map(|job| job.known_values(column)).collect())
}
