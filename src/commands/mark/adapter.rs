//! Tells a fault of the teacher's adapter from the students' faults, so that it becomes no mark.
//!
//! An error in a line of the adapter proves little, since a student's missing function raises one
//! there too. So the adapter is blamed only if it works for nobody.

use super::checks::JobResult;
use super::class::Examinee;
use crate::base::error::{Error, quoted};

/// How `ttt_lab_host.py` shows a line of the adapter: in an error's summary, and in a traceback.
const IN_SUMMARY: &str = "(the adapter, line ";
const IN_TRACEBACK: &str = "File \"<adapter>\"";
/// The errors that a student's code is unlikely to cause in a line of the adapter.
const OWN_ERRORS: [&str; 2] = ["NameError", "ModuleNotFoundError"];

/// Whether an entrant loaded or, after the jobs, passed a check; and the summaries of the errors
/// that arose in its adapter.
type AdapterUse<'a> = (bool, Vec<&'a str>);

/// The error for an adapter that fails as it is loaded.
pub fn fault_in_loading(examinees: &[Examinee]) -> Option<Error> {
    let fault = find_fault(examinees, &|examinee| {
        let own = examinee.exclusion().filter(|out| out.traceback.contains(IN_TRACEBACK));
        (examinee.exclusion().is_none(), Vec::from_iter(own.map(|out| out.detail())))
    });
    fault.map(|(_, error)| error)
}

/// An adapter that failed when it was asked for moves, and the error for it.
pub fn fault_in_play(examinees: &[Examinee], results: &[&JobResult]) -> Option<(String, Error)> {
    find_fault(examinees, &|Examinee { name, .. }| {
        let (mut has_passed, mut errors) = (false, Vec::new());
        for row in results.iter().filter(|result| result.agent == *name).flat_map(|it| &it.rows) {
            has_passed |= row.check.passed;
            for cause in row.check.examples.iter().flat_map(|example| &example.forfeit) {
                errors.extend(cause.strip_prefix("crash: ").filter(|it| it.contains(IN_SUMMARY)));
            }
        }
        (has_passed, errors)
    })
}

/// The type and the place of an error. Its message may name a student's module, and so is left out.
fn type_and_place(summary: &str) -> (&str, &str) {
    let place = summary.rfind('(').map_or("", |at| &summary[at..]);
    (summary.split(':').next().unwrap_or_default(), place)
}

fn find_fault<'a>(
    examinees: &'a [Examinee],
    use_by: &dyn Fn(&'a Examinee) -> AdapterUse<'a>,
) -> Option<(String, Error)> {
    let uses = examinees.iter().filter_map(|it| Some((it.spec.adapter()?, &it.name, use_by(it))));
    let uses = Vec::from_iter(uses);
    for (adapter, name, (_, errors)) in &uses {
        for summary in errors {
            let (kind, place) = type_and_place(summary);
            let is_own = OWN_ERRORS.contains(&kind) && place.starts_with(IN_SUMMARY);
            let (mut affected, mut works) = (0, false);
            for (.., (has_succeeded, errors)) in uses.iter().filter(|it| it.0 == *adapter) {
                let is_affected = errors.iter().any(|it| type_and_place(it) == (kind, place));
                affected += usize::from(is_affected);
                // A fault in one branch of the adapter may leave an entrant some of its points.
                works |= *has_succeeded && !(is_own && is_affected);
            }
            if !works && (is_own || affected > 1) {
                let others =
                    if affected > 1 { format!(" and {} more", affected - 1) } else { "".into() };
                let cause = format!("the adapter {} fails for {name}{others}", quoted(adapter));
                let mut error = Error::input(format!("{cause}: {summary}"))
                    .fix("mend the adapter; modules of yours that it imports go in `:with=FOLDER`");
                if !is_own {
                    error = error.and_fix("if each student is at fault, mark them one at a time");
                }
                return Some((adapter.to_string(), error));
            }
        }
    }
    None
}
