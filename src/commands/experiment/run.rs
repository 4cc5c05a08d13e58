//! Runs an experiment's jobs into its folder, from the start or from where it stopped.
//!
//! Files are replaced atomically, the manifest before the CSV file. So a CSV file is always a
//! prefix of the rows that the manifest records, and any other content is a user's edit.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use super::file::ExperimentFile;
use super::jobs::PlannedJob;
use super::manifest::{
    COPY, ExperimentManifest, ExperimentSetup, FinishedJob, checksum, holds_marks,
};
use super::report::{ExperimentResults, write_report};
use super::study_csv::StudyCsv;
use crate::base::error::{Error, Result, Warning, WarningKind, message};
use crate::base::system::Context;
use crate::commands::mark::{self, MarkedClass};
use crate::commands::request::{Restated, StudyRows};
use crate::files::sheet::{Cell, Dialect};
use crate::report::PaperOptions;
use crate::store::{
    Destination, EXPERIMENT_COMMAND, Folder, IfEdited, ManifestHeader, PAGE, WORKBOOK,
    resume_command, retire_report,
};

/// A row of a study's CSV file.
#[derive(Clone, Debug)]
pub struct StudyRow {
    study: String,
    columns: Arc<[String]>,
    cells: Vec<Cell>,
}

impl StudyRow {
    /// The study's name.
    pub fn study(&self) -> &str {
        &self.study
    }

    /// The names of the row's columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The value in `column`, as text; `None` if there is no such column.
    pub fn text(&self, column: &str) -> Option<String> {
        self.cell(column).map(Cell::text)
    }

    /// The value in `column`, if it is a number.
    pub fn number(&self, column: &str) -> Option<f64> {
        self.cell(column)?.number()
    }

    fn cell(&self, column: &str) -> Option<&Cell> {
        self.cells.get(self.columns.iter().position(|name| name == column)?)
    }
}

type Sink<'a> = &'a mut dyn FnMut(StudyRow) -> Result<()>;

struct ExperimentRun {
    file: ExperimentFile,
    folder: Folder,
    manifest: ExperimentManifest,
    /// The bytes of each study's CSV file.
    tables: Vec<Vec<u8>>,
}

pub fn start(
    (file, setup, mut jobs): (ExperimentFile, ExperimentSetup, Vec<PlannedJob>),
    destination: &Destination,
    context: &Context,
    sink: Sink,
) -> Result<ExperimentResults> {
    destination.check()?;
    file.settle(&mut jobs, context)?;
    let (mut names, mut tables) = (Vec::new(), Vec::new());
    for study in &file.studies {
        names.push(study.file_name());
        names.extend(study.chart_stems().map(|stem| format!("{stem}.svg")));
        tables.push(Dialect::new(setup.decimal_comma).line(study.columns()?.iter()));
    }
    let (folder, manifest) =
        claim(&file, setup, &jobs, destination, EXPERIMENT_COMMAND, names, None)?;
    let mut run = ExperimentRun { file, folder, manifest, tables };
    run.finish(jobs, context, sink).map_err(|error| resumable(error, &run.folder))
}

/// Runs the jobs that the folder still lacks; `None` if it was complete.
pub fn resume(
    folder: Folder,
    restated: &Restated,
    context: &Context,
) -> Result<Option<ExperimentResults>> {
    if holds_marks(&folder)? {
        return mark::resume(folder, restated, context);
    }
    let mut manifest: ExperimentManifest = folder.manifest()?;
    manifest.check_copy(&folder)?;
    let file = ExperimentFile::read(&folder.file(COPY))?;
    let (mut tables, mut truncated) = (Vec::new(), Vec::new());
    for (at, study) in file.studies.iter().enumerate() {
        let (table, jobs) = StudyCsv::new(&folder.path, study, &manifest)?.intact_prefix()?;
        manifest.jobs.entry(study.name.clone()).and_modify(|finished| finished.truncate(jobs));
        manifest.complete &= jobs == study.sweep.job_count();
        if fs::read(folder.file(&study.file_name())).is_ok_and(|found| found != table) {
            truncated.push((study.file_name(), at));
            manifest.complete = false;
        }
        tables.push(table);
    }
    if manifest.complete {
        context.note(format!("The experiment in {} is already complete.", folder.path.display()));
        return Ok(None);
    }
    manifest.header.check_revision()?;
    file.inputs.check_unchanged()?;
    restated.check(manifest.setup.seed, manifest.setup.decimal_comma)?;
    let mut jobs = file.jobs(manifest.setup, &context.inner())?;
    jobs.retain(|job| job.number >= manifest.jobs_of(&job.study_name).len());
    let mut run = ExperimentRun { file, folder, manifest, tables };
    let finished = run.file.settle(&mut jobs, context).and_then(|()| {
        retire_report(&run.folder.path)?;
        // The files are cut back before the manifest is, since its checksums vouch for them.
        truncated.iter().try_for_each(|(name, at)| run.folder.replace(name, &run.tables[*at]))?;
        run.manifest.save(&run.folder)?;
        run.finish(jobs, context, &mut |_| Ok(()))
    });
    finished.map(Some).map_err(|error| resumable(error, &run.folder))
}

impl ExperimentRun {
    /// Runs `jobs`, writes the report, and only then marks the run as complete.
    fn finish(
        &mut self,
        jobs: Vec<PlannedJob>,
        context: &Context,
        sink: Sink,
    ) -> Result<ExperimentResults> {
        let meter = context.meter("jobs", jobs.len() as u64);
        for job in jobs {
            meter.note(job.label());
            self.run_job(job, context, sink)?;
            meter.add(1);
        }
        drop(meter);
        let Self { file, folder, manifest, .. } = self;
        manifest.complete = true;
        let options = PaperOptions { if_edited: IfEdited::Keep, ..PaperOptions::default() };
        let results = write_report(&folder.path, file, manifest, &options, context)?;
        manifest.save(folder)?;
        folder.discard_replaced_run();
        Ok(results)
    }

    /// Runs the next job of its study, saves it, and passes its rows to `sink`.
    fn run_job(&mut self, mut job: PlannedJob, context: &Context, sink: Sink) -> Result<()> {
        let Self { file, folder, manifest, tables } = self;
        let (study, inner) = (&file.studies[job.study], context.inner());
        job.read_copies(&folder.path, &manifest.inputs);
        file.inputs.check_before_job(&job.files, &manifest.inputs)?;
        let ended = job.request.study_rows(&inner);
        // A class of submissions silently excludes a member whose file changed, so fail here.
        file.inputs.versions.check_none_failed()?;
        let StudyRows { rows, verdict } = ended?;
        let warnings = pass_on_warnings(&job.label(), &inner, context);
        let verdict = verdict.map(|verdict| job.verdict_with_values(&verdict));
        let rows: Vec<_> = rows.into_iter().map(|row| job.study_row(study, row)).collect();

        // The columns that an older run lacks are the last ones.
        let width = StudyCsv::new(&folder.path, study, manifest)?.columns.len();
        let mut finished = FinishedJob { verdict, warnings, rows: Vec::new() };
        for row in &rows {
            let line = manifest.dialect().row(&row[..width]);
            finished.rows.push(checksum(&line));
            tables[job.study].extend(line);
        }
        manifest.jobs.entry(study.name.clone()).or_default().push(finished);
        manifest.save(folder)?;
        folder.replace(&study.file_name(), &tables[job.study])?;
        folder.note_result()?;

        let columns: Arc<[String]> = study.columns()?.into();
        rows.into_iter().try_for_each(|cells| {
            sink(StudyRow { study: study.name.clone(), columns: columns.clone(), cells })
        })
    }
}

/// Passes the warnings of the job `label` from `inner` to `context`, and returns those to save.
fn pass_on_warnings(label: &str, inner: &Context, context: &Context) -> Vec<String> {
    let mut saved = Vec::new();
    for warning in inner.take_warnings() {
        let warning = Warning::new(warning.kind(), message![label, ": ", warning.message]);
        match warning.kind() {
            WarningKind::Note | WarningKind::LongJob | WarningKind::Setup => {}
            // Which forfeit comes first depends on thread timing, so that warning is not saved.
            WarningKind::FirstFault => context.warn(warning),
            // These were given when the job was planned.
            WarningKind::Class | WarningKind::Skipped => saved.push(warning.with_flags()),
            _ => {
                saved.push(warning.with_flags());
                context.warn(warning);
            }
        }
    }
    saved
}

/// Claims a run folder, and writes into it the manifest and copies of the input files. `results`
/// are the files that the run will write, beside its page and workbook.
pub fn claim(
    experiment: &ExperimentFile,
    setup: ExperimentSetup,
    jobs: &[PlannedJob],
    destination: &Destination,
    command: &str,
    results: Vec<String>,
    class: Option<MarkedClass>,
) -> Result<(Folder, ExperimentManifest)> {
    destination
        .check_spares(&experiment.inputs.originals(jobs.iter().flat_map(|job| &job.files)))?;
    let mut copies = vec![(COPY.to_owned(), experiment.text.clone().into_bytes())];
    let mut inputs = Vec::new();
    for (input, copy) in experiment.inputs.record(jobs.iter().flat_map(|job| &job.files))? {
        copies.extend(copy.map(|bytes| (input.path.clone(), bytes)));
        inputs.push(input);
    }
    let mut files: Vec<String> = copies.iter().map(|(name, _)| name.clone()).collect();
    files.extend([PAGE, WORKBOOK].map(String::from).into_iter().chain(results));
    let folder = Folder::claim(destination, command, &files)?;
    let manifest = ExperimentManifest {
        header: ManifestHeader::new(command),
        setup,
        complete: false,
        has_error_rates: true,
        experiment_checksum: checksum(experiment.text.as_bytes()),
        files,
        inputs,
        jobs: BTreeMap::new(),
        class,
    };
    // Write the manifest first: `--force` removes only the files that it lists.
    manifest.save(&folder)?;
    copies.iter().try_for_each(|(name, bytes)| folder.replace(name, bytes))?;
    Ok((folder, manifest))
}

/// Adds to `error` how to resume, if the folder holds a run that can be.
pub fn resumable(error: Error, folder: &Folder) -> Error {
    if !folder.keeps_run() {
        return error;
    }
    let (shown, command) = (folder.path.display(), resume_command(&folder.path));
    error.and_fix(format!("{shown} keeps the finished jobs; to run the rest: {command}"))
}
