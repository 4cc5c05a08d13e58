//! The agents entered in a run, with unique names, and the class members that were excluded.

use std::collections::HashSet;

use super::class::Applicant;
use super::entrant::Entrant;
use super::outside::Rejection;
use super::spec_syntax::check_count;
use crate::base::error::{Result, Warning, WarningKind};
use crate::base::system::Context;
use crate::files::sheet::{Columns, columns};
use crate::program::printable;

/// A member of a class that could not load: a row of `excluded.csv`.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub(crate) agent: String,
    pub(crate) reason: String,
    pub(crate) detail: String,
    /// Python's traceback, a compiler's errors or an engine's last lines; or else empty.
    pub(crate) traceback: String,
}

impl Exclusion {
    /// The name that the excluded agent would have played under.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// Why the agent was excluded: `build`, `crash`, `timeout`, `unreadable`, `format`, `helper`
    /// or `name`.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// What went wrong, such as Python's own error.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The reason and its detail.
    pub(crate) fn cause(&self) -> String {
        format!("{}: {}", self.reason, self.detail)
    }

    pub(crate) fn columns() -> Columns<Self> {
        columns![row: Exclusion;
            "agent" => row.agent(),
            "reason" => row.reason(),
            "detail" => row.detail(),
        ]
    }
}

#[derive(Default)]
pub struct Roster {
    pub entrants: Vec<Entrant>,
    pub excluded: Vec<Exclusion>,
    /// The specs of the classes that the agents came from.
    pub classes: Vec<String>,
}

impl Roster {
    /// [`of_any_size`](Self::of_any_size), for agents that must fit in one run with those `taken`.
    pub fn new(applicants: Vec<Applicant>, taken: &[String], context: &Context) -> Result<Self> {
        let roster = Self::of_any_size(applicants, taken, context);
        check_count((taken.len() + roster.entrants.len()) as u64).map(|()| roster)
    }

    /// Keeps the order of the `applicants`, and gives each a name that is not among those `taken`.
    pub fn of_any_size(
        mut applicants: Vec<Applicant>,
        taken: &[String],
        context: &Context,
    ) -> Self {
        let warn = |words| context.warn(Warning::new(WarningKind::Class, words));
        make_names_unique(&mut applicants, taken).into_iter().for_each(warn);
        let mut roster = Self::default();
        for Applicant { name, class, trial, .. } in applicants {
            roster.classes.extend(class.filter(|class| roster.classes.last() != Some(class)));
            match trial {
                Ok(entrant) => roster.entrants.push(entrant.named(name)),
                Err(Rejection { kind, error, printed: traceback }) => {
                    let (reason, detail) = (kind.word().to_owned(), printable(&error.cause()));
                    warn(format!("{name} is left out ({reason}): {detail}"));
                    roster.excluded.push(Exclusion { agent: name, reason, detail, traceback });
                }
            }
        }
        roster
    }

    /// Whether an entered or excluded agent has this name.
    pub fn has(&self, name: &str) -> bool {
        self.entrants.iter().any(|entrant| entrant.name == name)
            || self.excluded.iter().any(|exclusion| exclusion.agent == name)
    }
}

/// Makes names unique with `#2` and so on. Typed specs are named first, so that `random` is never a
/// student's `random.py`. Returns notes that say which file has each ambiguous name.
fn make_names_unique(applicants: &mut [Applicant], taken: &[String]) -> Vec<String> {
    let wanted = applicants.iter().map(|applicant| &applicant.name).chain(taken);
    // Compare names in lower case, since a spreadsheet's look-up treats `Ann` and `ann` as equal.
    let wanted: Vec<String> = wanted.map(|name| name.to_lowercase()).collect();
    let (mut taken, mut remarks) = (HashSet::<String>::from_iter(taken.to_vec()), Vec::new());
    let (typed, members): (Vec<_>, Vec<_>) =
        applicants.iter_mut().partition(|applicant| applicant.submission.is_none());
    for Applicant { name, submission, .. } in typed.into_iter().chain(members) {
        let (stem, mut repeat) = (name.clone(), 1);
        while !taken.insert(name.clone()) {
            repeat += 1;
            *name = format!("{stem}#{repeat}");
        }
        let sharing = wanted.iter().filter(|other| **other == stem.to_lowercase()).count();
        if let Some(path) = submission.as_ref().filter(|_| sharing > 1 || repeat > 1) {
            remarks.push(format!("several agents are called {stem}: {name} is {path}"));
        }
    }
    remarks
}
