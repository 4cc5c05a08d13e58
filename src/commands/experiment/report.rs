//! An experiment's page, workbook and charts, drawn from its run folder.

use std::path::{Path, PathBuf};

use super::file::ExperimentFile;
use super::manifest::{COPY, ExperimentManifest, ExperimentSetup, holds_marks};
use super::study_csv::StudyCsv;
use crate::base::error::{Error, Result, Warning, WarningKind};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::commands::by_name::{Answer, Table};
use crate::commands::mark::Marks;
use crate::report::{Handout, PaperOptions, StudyPage};
use crate::store::Folder;

/// How an [`Experiment`](crate::Experiment) or a [`Mark`](crate::Mark) ended. Its
/// tables are CSV files in its folder.
#[derive(Clone, Debug)]
pub struct ExperimentResults {
    pub(crate) question: String,
    pub(crate) verdicts: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) folder: PathBuf,
    pub(crate) jobs: usize,
    /// The names of the report's files.
    pub(crate) files: Vec<String>,
    /// Each entrant's marks, if the experiment is a rubric.
    pub(crate) handouts: Vec<Handout>,
}

impl ExperimentResults {
    /// The question at the top of the experiment file.
    pub fn question(&self) -> &str {
        &self.question
    }

    /// The verdicts: one for each comparison and each sequential test.
    pub fn verdicts(&self) -> &[String] {
        &self.verdicts
    }

    /// The seed that repeats the experiment.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The folder that holds the experiment's files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// Rewrites a folder's report. Its experiment file may have been edited to change the charts.
pub fn report(
    folder: &Folder,
    options: &PaperOptions,
    context: &Context,
) -> Result<ExperimentResults> {
    if holds_marks(folder)? {
        return Marks::read(folder)?.write_report(folder, options, context);
    }
    let mut manifest: ExperimentManifest = folder.manifest()?;
    let experiment = ExperimentFile::read(&folder.file(COPY))?;
    let report = write_report(&folder.path, &experiment, &manifest, options, context)?;
    let added: Vec<_> = report.files.iter().filter(|name| !manifest.files.contains(name)).collect();
    // Leave an unfinished run's manifest alone, since that run may still be writing it.
    if manifest.complete && !added.is_empty() {
        manifest.files.extend(added.into_iter().cloned());
        manifest.save(folder)?;
    }
    Ok(report)
}

/// What [`report`] would write, as Python gets it. Nothing is written.
pub fn of_experiment(folder: &Folder, context: &Context) -> Result<Answer> {
    let (page, seed) = if holds_marks(folder)? {
        Marks::read(folder)?.into_page()
    } else {
        let (manifest, experiment) =
            (folder.manifest()?, ExperimentFile::read(&folder.file(COPY))?);
        (page(&folder.path, &experiment, &manifest, context)?, manifest.setup.seed)
    };
    let verdict = page.verdict.join("\n\n");
    let mut answer = Answer::default()
        .with_fact("seed", seed.to_string())
        .with_fact("folder", &folder.path)
        .with_fact("text", format!("{}\n\n{verdict}", page.title).trim())
        .with_fact("verdict", verdict);
    answer.charts = page.drawings();
    let sheets = page.sheets.into_iter();
    Ok(sheets.fold(answer, |answer, (name, sheet)| answer.with_table(&name, Table::of(sheet))))
}

pub fn write_report(
    folder: &Path,
    experiment: &ExperimentFile,
    manifest: &ExperimentManifest,
    options: &PaperOptions,
    context: &Context,
) -> Result<ExperimentResults> {
    let page = page(folder, experiment, manifest, context)?;
    Ok(ExperimentResults {
        files: page.write(folder, options, context)?,
        question: page.title,
        verdicts: page.verdict,
        seed: manifest.setup.seed,
        folder: folder.into(),
        jobs: experiment.job_count(),
        handouts: Vec::new(),
    })
}

fn page(
    folder: &Path,
    experiment: &ExperimentFile,
    manifest: &ExperimentManifest,
    context: &Context,
) -> Result<StudyPage> {
    let mut page = StudyPage {
        title: experiment.question.clone(),
        verdict: Vec::new(),
        notes: Vec::new(),
        plots: Vec::new(),
        sheets: Vec::new(),
        command: command(manifest.setup),
    };
    let is_edited = !manifest.is_of(&experiment.text);
    let blame_edit = |error: Error| match is_edited {
        true => error.fix(format!("{COPY} was edited: change only its question and its charts")),
        false => error,
    };
    let (mut finished, total) = (0, experiment.job_count());
    for study in &experiment.studies {
        let table = StudyCsv::new(folder, study, manifest)?;
        let (sheet, jobs) = table.read().map_err(blame_edit)?;
        let planned = study.sweep.job_count();
        if manifest.complete && jobs != planned {
            let cause =
                format!("it holds {jobs} of the study's {}", counted(planned as u64, "job"));
            return Err(blame_edit(table.fault(cause)));
        }
        finished += jobs;
        if jobs == 0 {
            continue;
        }
        for job in &manifest.jobs_of(&study.name)[..jobs] {
            page.verdict.extend(job.verdict.clone());
            page.notes.extend(job.warnings.iter().map(|warning| warning.replace("\n  ", "; ")));
        }
        for (stem, chart) in study.chart_stems().zip(&study.charts) {
            let plot = study.plot(chart, &sheet)?;
            if plot.series.is_empty() && jobs == planned {
                let words = format!(
                    "{stem}.svg has nothing to draw: no row of {} passes its `only` with a number \
                     in both `x` and `y`\n  change the chart in the folder's {COPY}, and `ttt-lab \
                     report` draws it again",
                    study.file_name()
                );
                context.warn(Warning::new(WarningKind::Doubt, words));
            }
            page.plots.push((stem, plot));
        }
        page.sheets.push((study.name.clone(), sheet));
    }
    if finished < total {
        let total = counted(total as u64, "job");
        let state = format!("The experiment is unfinished: this covers {finished} of its {total}.");
        page.verdict.insert(0, state);
    }
    Ok(page)
}

fn command(ExperimentSetup { seed, at_most, decimal_comma }: ExperimentSetup) -> String {
    let at_most = at_most.map(|most| format!(" --at-most {most}")).unwrap_or_default();
    let decimal_comma = if decimal_comma { " --decimal-comma" } else { "" };
    format!("# In this report's folder:\nttt-lab run {COPY} --seed {seed}{at_most}{decimal_comma}")
}
