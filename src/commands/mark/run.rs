//! Marks the entrants, from the start or from where a marking stopped.

use super::adapter::fault_in_play;
use super::checks::{JobResult, run_job};
use super::class::Examinee;
use super::folder::MarkFolder;
use super::tables::Marks;
use crate::base::error::{Result, Warning, WarningKind};
use crate::base::system::{Context, Stop, lock};
use crate::base::text::listed;
use crate::commands::experiment::{ExperimentResults, resumable};
use crate::commands::request::Restated;
use crate::store::{Folder, retire_report};

/// Runs the jobs that the folder still lacks; `None` if it was complete.
pub fn resume(
    folder: Folder,
    restated: &Restated,
    context: &Context,
) -> Result<Option<ExperimentResults>> {
    let mut folder = MarkFolder::open(folder)?;
    if folder.manifest.complete && folder.jobs_left() == 0 {
        context
            .note(format!("The marks in {} are already complete.", folder.folder.path.display()));
        return Ok(None);
    }
    let setup = folder.manifest.setup;
    folder.manifest.header.check_revision()?;
    restated.check(setup.seed, setup.decimal_comma)?;
    folder.rubric.file.inputs.check_unchanged()?;
    let jobs = folder.rubric.jobs(setup, &context.inner())?;
    let examinees = Examinee::load(&folder.specs()?, &jobs, context)
        .map_err(|error| error.and_fix(folder.where_it_began()))?;
    let changed = folder.renew(&examinees)?;
    if !changed.is_empty() {
        let names = listed(&changed.iter().map(String::as_str).collect::<Vec<_>>());
        let words = format!("changed since the marking began, and so marked afresh: {names}");
        context.warn(Warning::new(WarningKind::Class, words));
    }
    retire_report(&folder.folder.path)?;
    finish(&examinees, &mut folder, context).map(Some)
}

/// Runs the jobs that are left, and writes the tables and the handouts.
pub fn finish(
    examinees: &[Examinee],
    folder: &mut MarkFolder,
    context: &Context,
) -> Result<ExperimentResults> {
    let finished = mark_all(examinees, folder, context).and_then(|()| {
        let adapters = check_adapters(examinees, folder);
        folder.rewrite_log().and(adapters)?;
        // If everybody was left out, no job has done this. Later, it would call the report stale.
        folder.folder.note_result()?;
        let results = Marks::of(folder)?.write_all(folder, context)?;
        folder.manifest.complete = true;
        folder.save_manifest()?;
        folder.folder.discard_replaced_run();
        Ok(results)
    });
    finished.map_err(|error| resumable(error, &folder.folder))
}

/// Gives each entrant one thread of its own. Its jobs then see the same games in the same order on
/// any machine and in any class, and a program that hangs holds up nobody else.
fn mark_all(examinees: &[Examinee], folder: &MarkFolder, context: &Context) -> Result<()> {
    let (meter, rubric) = (&context.meter("jobs", folder.jobs_left()), &folder.rubric);
    let (inputs, recorded) = (&rubric.file.inputs, &folder.manifest.inputs);
    let worker = |stop: Stop| {
        // Each thread has requests of its own, which are planned for its first entrant.
        let (context, mut jobs) = (context.worker(stop), Vec::new());
        move |(entrant, examinee): (usize, &Examinee)| {
            for (job, (study, condition)) in rubric.conditions.iter().enumerate() {
                context.check()?;
                if examinee.exclusion().is_some() || folder.holds(entrant, job) {
                    continue;
                }
                if jobs.is_empty() {
                    jobs = rubric.jobs(folder.manifest.setup, &context.inner())?;
                    jobs.iter_mut().for_each(|job| job.read_copies(&folder.folder.path, recorded));
                }
                meter.note(&examinee.name);
                inputs.check_before_job(&jobs[job].files, recorded)?;
                let study = &rubric.file.studies[*study];
                let ended = run_job(&mut jobs[job], study, condition, examinee, &context.inner());
                inputs.versions.check_none_failed()?;
                let ((rows, warnings), agent) = (ended?, examinee.name.clone());
                let version = folder.class().entrants[entrant].version.clone();
                folder.add(entrant, JobResult { agent, version, job, rows, warnings })?;
                meter.add(1);
            }
            Ok(())
        }
    };
    context.map_in_order(examinees.iter().enumerate(), worker, |()| Ok(()))?;
    context.check()
}

/// Fails if an adapter is at fault. Its entrants' results are then dropped, so that `report` gives
/// no marks from them, and `resume` runs their jobs again.
fn check_adapters(examinees: &[Examinee], folder: &MarkFolder) -> Result<()> {
    let fault = fault_in_play(examinees, &Vec::from_iter(lock(&folder.results).iter().flatten()));
    let Some((adapter, error)) = fault else { return Ok(()) };
    for (entrant, examinee) in examinees.iter().enumerate() {
        if examinee.spec.adapter() == Some(&adapter) {
            folder.forget(entrant);
        }
    }
    Err(error)
}
