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

/// How an adapter has served one entrant.
struct AdapterUse<'a> {
    adapter: &'a str,
    name: &'a str,
    /// Whether the entrant loaded or, after the jobs, passed a check.
    has_succeeded: bool,
    /// The summaries of the errors that arose in the adapter.
    errors: Vec<&'a str>,
}

/// The error for an adapter that fails as it is loaded.
pub fn fault_in_loading(examinees: &[Examinee]) -> Option<Error> {
    let mut uses = Vec::new();
    for examinee @ Examinee { name, spec, .. } in examinees {
        let Some(adapter) = spec.adapter() else { continue };
        let own = examinee.exclusion().filter(|out| out.traceback.contains(IN_TRACEBACK));
        let errors = Vec::from_iter(own.map(|out| out.detail()));
        uses.push(AdapterUse {
            adapter,
            name,
            has_succeeded: examinee.exclusion().is_none(),
            errors,
        });
    }
    find_fault(&uses).map(|(_, error)| error)
}

/// An adapter that failed when it was asked for moves, and the error for it.
pub fn fault_in_play(examinees: &[Examinee], results: &[&JobResult]) -> Option<(String, Error)> {
    let mut uses = Vec::new();
    for Examinee { name, spec, .. } in examinees {
        let Some(adapter) = spec.adapter() else { continue };
        let mut own = AdapterUse { adapter, name, has_succeeded: false, errors: Vec::new() };
        for row in results.iter().filter(|result| result.agent == *name).flat_map(|it| &it.rows) {
            own.has_succeeded |= row.check.passed;
            for cause in row.check.examples.iter().flat_map(|example| &example.forfeit) {
                own.errors
                    .extend(cause.strip_prefix("crash: ").filter(|it| it.contains(IN_SUMMARY)));
            }
        }
        uses.push(own);
    }
    find_fault(&uses)
}

/// The type and the place of an error. Its message may name a student's module, and so is left out.
fn type_and_place(summary: &str) -> (&str, &str) {
    let place = summary.rfind('(').map_or("", |at| &summary[at..]);
    (summary.split(':').next().unwrap_or_default(), place)
}

fn find_fault(uses: &[AdapterUse]) -> Option<(String, Error)> {
    for &AdapterUse { adapter, name, ref errors, .. } in uses {
        for summary in errors {
            let (kind, place) = type_and_place(summary);
            let is_own = OWN_ERRORS.contains(&kind) && place.starts_with(IN_SUMMARY);
            let (mut affected, mut works) = (0, false);
            for other in uses.iter().filter(|other| other.adapter == adapter) {
                let is_affected = other.errors.iter().any(|it| type_and_place(it) == (kind, place));
                affected += usize::from(is_affected);
                // A fault in one branch of the adapter may leave an entrant some of its points.
                works |= other.has_succeeded && !(is_own && is_affected);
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
                return Some((adapter.to_owned(), error));
            }
        }
    }
    None
}
