//! An experiment's run folder: a copy of its file, a CSV file for each study, and the report.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::file::Experiment;
use super::job::{Job, Setup};
use crate::error::{Error, Result};
use crate::input::read_text;
use crate::report::StudyPage;
use crate::sheet::{Dialect, Sheet};
use crate::stop::Stop;
use crate::store::{Destination, Folder, MANIFEST, PAGE, Seed, Versions, WORKBOOK};

const COPY: &str = "experiment.toml";

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    versions: Versions,
    command: String,
    seed: Seed,
    at_most: Option<u64>,
    decimal_comma: bool,
    complete: bool,
    /// All that the run writes, and so all that `--force` may remove.
    files: Vec<String>,
    verdicts: Vec<String>,
}

impl Experiment {
    fn files(&self) -> Vec<String> {
        let mut files = [COPY, PAGE, WORKBOOK].map(String::from).to_vec();
        for study in &self.studies {
            files.push(format!("{}.csv", study.name));
            files.extend(study.chart_stems().iter().map(|stem| format!("{stem}.svg")));
        }
        files
    }

    pub fn claim(&self, destination: &Destination) -> Result<Folder> {
        Folder::claim_for(destination, &self.files())
    }

    /// Runs the jobs in order, saving after each, and returns the comparisons' verdicts.
    pub fn run(
        &self,
        (jobs, setup): (Vec<Job>, Setup),
        (folder, dialect): (&Folder, Dialect),
        stop: &Stop,
        starting: impl Fn(&str),
    ) -> Result<Vec<String>> {
        let mut manifest = Manifest {
            versions: Versions::current(),
            command: "run".to_owned(),
            seed: setup.seed.into(),
            at_most: setup.at_most,
            decimal_comma: dialect.decimal_comma,
            complete: false,
            files: self.files(),
            verdicts: Vec::new(),
        };
        let save = |manifest: &Manifest| {
            folder.replace(
                MANIFEST,
                toml::to_string(manifest).expect("a manifest holds only what TOML can").as_bytes(),
            )
        };
        save(&manifest)?;
        folder.replace(COPY, self.text.as_bytes())?;
        let mut jobs = jobs.into_iter().peekable();
        for study in &self.studies {
            let mut sheet = Sheet { columns: study.columns(), rows: Vec::new() };
            while let Some(job) = jobs.next_if(|job| job.study.name == study.name) {
                starting(&format!("{} {}", study.name, job.values_text()));
                let (rows, verdicts) = job.run(stop)?;
                sheet.rows.extend(rows);
                manifest.verdicts.extend(verdicts);
                folder.replace(&format!("{}.csv", study.name), &sheet.to_csv(dialect))?;
            }
        }
        manifest.complete = true;
        save(&manifest)?;
        Ok(manifest.verdicts)
    }
}

pub fn is_experiment(folder: &Path) -> bool {
    fs::read_to_string(folder.join(MANIFEST))
        .is_ok_and(|text| text.lines().any(|line| line.trim() == "command = \"run\""))
}

/// Draws the charts from the folder's CSV files, and returns the names of the files written.
pub fn report(folder: &Path) -> Result<Vec<String>> {
    let path = folder.join(MANIFEST);
    let manifest: Manifest =
        Versions::read(&read_text(&path)?).map_err(|error| error.within(path.display()))?;
    let experiment = Experiment::read(&folder.join(COPY))?;
    let at_most = manifest.at_most.map(|most| format!(" --at-most {most}")).unwrap_or_default();
    let decimal_comma = if manifest.decimal_comma { " --decimal-comma" } else { "" };
    let mut page = StudyPage {
        title: experiment.question.clone(),
        verdict: manifest.verdicts,
        plots: Vec::new(),
        sheets: Vec::new(),
        command: format!(
            "ttt-lab run {COPY} --seed {}{at_most}{decimal_comma}",
            manifest.seed.value()?
        ),
    };
    page.verdict.extend(
        (!manifest.complete)
            .then(|| "The experiment was interrupted: these are its finished jobs.".to_owned()),
    );
    for study in &experiment.studies {
        let path = folder.join(format!("{}.csv", study.name));
        if manifest.complete || path.exists() {
            let sheet = Sheet::from_csv(&read_text(&path)?).map_err(|error| {
                Error::input(format!("{}: {error}", path.display()))
                    .fix("put back the file that the run wrote")
            })?;
            page.plots.extend(study.plots(&sheet).map_err(|error| error.within(path.display()))?);
            page.sheets.push((study.name.clone(), sheet));
        }
    }
    page.write(folder)
}
