//! Checks that the requested agents load. A class is a folder or archive of students' submissions;
//! a member that cannot load is excluded, and does not fail the job.

use super::entrant::{Entrant, check_shared_tables};
use super::options::Options;
use super::outside::Rejection;
use super::outside::engine::read_engine_assignment;
use super::outside::options::{read_assignment, read_isolation};
use super::spec::AgentSpec;
use super::spec_syntax::{can_be_a_value, check_count};
use crate::base::error::{Error, ErrorKind, Result, Warning, WarningKind, quoted};
use crate::base::system::Context;
use crate::base::text::{counted, listed};
use crate::board::Rules;
use crate::eval::Definitions;
use crate::program::FailureKind::{Adapter, Format, Name, NotInstalled, Unreadable};
use crate::program::{
    Assignment, ClassFolder, Submission, check_readable, in_quotes, locate, printable, unreadable,
};

/// A class member's time to load: a third of the default, as a hung member delays the whole class.
const STARTUP_MS: u64 = 10_000;
/// The most members of a class. It is above a run's limit, since `mark` takes each member alone.
const MAX_CLASS: usize = 5000;

/// A requested agent before it is entered. Its name may still clash with another agent's.
pub struct Applicant {
    pub name: String,
    /// Whether the user set the name with `name=`.
    pub has_own_name: bool,
    /// The path of the agent's submission, if the agent is a member of a class.
    pub submission: Option<String>,
    /// The spec of that class, as it was typed.
    pub(super) class: Option<String>,
    pub trial: Trial,
}

type Trial = Result<Entrant, Rejection>;

impl Applicant {
    fn alone(spec: &AgentSpec, trial: Trial) -> Self {
        let (name, has_own_name) = (spec.name().to_owned(), spec.has_own_name());
        Self { name, has_own_name, submission: None, class: None, trial }
    }
}

/// The settings under which agents are loaded once, to check that they work.
#[derive(Clone, Copy)]
pub struct AgentLoader<'a> {
    pub rules: Rules,
    pub definitions: &'a Definitions,
    pub context: &'a Context,
}

impl AgentLoader<'_> {
    /// Tries out `specs` in order. Refuses an agent that cannot load, unless it is one of a class.
    pub fn hold(self, specs: &[AgentSpec]) -> Result<Vec<Applicant>> {
        check_count(specs.len() as u64)?;
        let mut applicants: Vec<Applicant> = Vec::new();
        for spec in specs {
            let blame = |error| spec.blame(error);
            if let Some(class) = self.find_class(spec).map_err(blame)? {
                let sound = class.submissions.iter().filter(|member| member.flaw.is_none());
                check_count(sound.count() as u64).map_err(blame)?;
                let members = self.try_class(spec, &class).and_then(any_can_play);
                applicants.extend(members.map_err(blame)?);
            } else {
                let entrant = Entrant::new(spec, self.rules, self.definitions)?;
                applicants.push(Applicant::alone(spec, Ok(entrant)));
            }
            check_shared_tables(applicants.iter().flat_map(|applicant| &applicant.trial))?;
        }
        Ok(applicants)
    }

    /// Like [`hold`](Self::hold), but a submission that does not load is rejected even if it is the
    /// only one, or if no classmate's loads. A fault in the spec's options is still an error, so
    /// that it never becomes a mark.
    pub fn hold_submissions(self, spec: &AgentSpec) -> Result<Vec<Applicant>> {
        let blame = |error| spec.blame(error);
        let Some(class) = self.find_class(spec).map_err(blame)?.filter(|_| !spec.has_own_name())
        else {
            let trial = match Entrant::untried(spec, self.rules, self.definitions) {
                Ok(entrant) => self.try_entrant(entrant, &blame)?,
                Err(error) => Err(self.flaw_in_files(spec).ok_or(error)?),
            };
            return Ok(vec![Applicant::alone(spec, trial)]);
        };
        let members = self.try_class(spec, &class).map_err(blame)?;
        if members.iter().any(|member| member.trial.is_ok()) {
            return Ok(members);
        }
        for (member, submission) in members.iter().zip(&class.submissions) {
            // If an agent cannot be set up from files that can be read, the options are at fault.
            if let Err(Rejection { kind: Unreadable, error, .. }) = &member.trial
                && check_readable(&submission.path, &class.assignment).is_ok()
            {
                return Err(blame(error.clone()));
            }
        }
        if members.len() > 1 {
            let words = "nobody can load, so every mark is 0\n  \
                         unless each student is at fault, check the options in `--agents`";
            self.warn(words.to_owned());
        }
        Ok(members)
    }

    /// Why the files that `spec` names hold nothing to run, as an autograder's upload may not.
    fn flaw_in_files(self, spec: &AgentSpec) -> Option<Rejection> {
        let path = spec.submission_path().filter(|path| path.exists())?;
        let error = check_readable(path, &self.assignment_of(spec).ok()?).err();
        let error = error.filter(|error| error.kind() == ErrorKind::BadInput)?;
        Some(Rejection::new(if path.is_dir() { Format } else { Unreadable }, error))
    }

    /// The class that `spec` names. With `name=`, the spec is a single agent instead, provided that
    /// its folder has a clear entry file.
    fn find_class(self, spec: &AgentSpec) -> Result<Option<ClassFolder>> {
        let Some(path) = spec.submission_path() else { return Ok(None) };
        // The assignment is read first, so that an error in it is not blamed on a student.
        let assignment = self.assignment_of(spec)?;
        if spec.has_own_name() && (!path.is_dir() || locate(path, &assignment).is_ok()) {
            return Ok(None);
        }
        ClassFolder::find(path, &assignment).map_err(|error| unreadable(path, &error))
    }

    fn assignment_of(self, spec: &AgentSpec) -> Result<Assignment> {
        let options = &mut Options::new(&spec.arguments, self.rules, self.definitions);
        match spec.kind_name() {
            Some("python") => read_assignment(options, Assignment::default()),
            _ => read_engine_assignment(options),
        }
    }

    fn try_class(self, spec: &AgentSpec, class: &ClassFolder) -> Result<Vec<Applicant>> {
        if spec.has_own_name() {
            return Err(Error::input("a class's agents are named by their files")
                .fix("leave out `name=`, or put a `main.py` in the folder to make it one agent"));
        }
        // Check the isolation options once, so that an error in them is not blamed on a student.
        let options = with_class_defaults(spec.clone()).arguments;
        let mut options = Options::new(&options, self.rules, self.definitions);
        read_isolation(&mut options, true, class.assignment.needs_copy())?;
        let ClassFolder { submissions, others, .. } = class;
        if submissions.is_empty() {
            return Err(Error::input("the folder holds no agent, and no `main.py` of its own")
                .fix("put in it a file, an archive or a folder for each agent"));
        }
        let folder = spec.submission_path().expect("a class has a folder");
        if submissions.len() > MAX_CLASS {
            return Err(Error::input(format!("the class has over {MAX_CLASS} submissions"))
                .fix("split it into several folders"));
        }
        if let Some(entry) = class.lone_entry() {
            self.warn(format!(
                "{} is taken for a class, since it holds other agents beside `{entry}`\n  \
                 to enter it as one agent, add `:name=NAME`",
                quoted(&folder.to_string_lossy())
            ));
        }
        if let Some(entry) = class.assignment.overlaid_entry() {
            self.warn(format!(
                "the folder of `with=` has `{entry}`, so that file is loaded in place of each student's\n  \
                 if it is the starter code, take it out of that folder"
            ));
        }
        if !others.is_empty() {
            let (folder, names) = (folder.display(), in_quotes(others));
            self.warn(format!("passed over in {folder}, as nobody's submission: {names}"));
        }
        let meter = self.context.meter("agents tried", submissions.len() as u64);
        let try_member = |member: &Submission| {
            let trial = self.try_member(spec, member)?;
            meter.add(1);
            let submission = Some(printable(&member.path.to_string_lossy()));
            let (name, class) = (printable(&member.stem), Some(spec.text().to_owned()));
            Ok(Applicant { name, has_own_name: false, submission, class, trial })
        };
        let mut members = Vec::new();
        let keep = |member| {
            members.push(member);
            Ok(())
        };
        self.context.map_in_order(submissions.iter(), |_| &try_member, keep)?;
        self.context.stop.check().map(|()| members)
    }

    /// Loads one class member. The outer error is a cancellation or a machine fault.
    fn try_member(self, class: &AgentSpec, member: &Submission) -> Result<Trial> {
        self.context.stop.check()?;
        let reject = |kind, error| Ok(Err(Rejection::new(kind, error)));
        if let Some(flaw) = &member.flaw {
            return reject(flaw.kind, Error::input(&flaw.detail));
        }
        let path = member.path.to_str().filter(|path| can_be_a_value(path));
        let Some(path) = path.filter(|_| !member.stem.is_empty()) else {
            let rule = "its name must be plain text, with no lone parenthesis or space at its end";
            return reject(Name, Error::input(rule));
        };
        let spec = with_class_defaults(class.of_member(path)).named(&member.stem);
        match Entrant::configure(&spec, self.rules, self.definitions) {
            Ok(entrant) => self.try_entrant(entrant, &|error| error),
            Err(error) if error.kind() == ErrorKind::Failed => Err(error),
            Err(error) => reject(Unreadable, error),
        }
    }

    /// Starts the entrant once. A failure that is not its author's is the outer error, to which
    /// `blame` adds the spec if the options are at fault.
    fn try_entrant(self, mut entrant: Entrant, blame: &dyn Fn(Error) -> Error) -> Result<Trial> {
        let Err(rejection) = entrant.try_out(&self.context.stop) else { return Ok(Ok(entrant)) };
        self.context.stop.check()?;
        if rejection.kind != NotInstalled {
            entrant.check_fault()?;
        }
        match rejection.kind {
            NotInstalled | Adapter => Err(blame(rejection.into_error())),
            _ => Ok(Err(rejection)),
        }
    }

    fn warn(self, words: String) {
        self.context.warn(Warning::new(WarningKind::Class, words));
    }
}

/// Adds a class member's default options, which isolate its code, unless the spec sets them.
fn with_class_defaults(member: AgentSpec) -> AgentSpec {
    member
        .with_default("startup", STARTUP_MS)
        .with_default("confine", "on")
        .with_default("copy", "on")
}

/// The spec of an agent added to an existing run, with unset options taken from the run's class.
pub fn as_latecomer(late: &AgentSpec, classes: &[String]) -> Result<AgentSpec> {
    let mut classes =
        classes.iter().map(|text| text.parse()).collect::<Result<Vec<AgentSpec>>>()?;
    classes.retain(|class| class.kind_name() == late.kind_name());
    let Some(path) = late.submission_path() else { return Ok(late.clone()) };
    let holds =
        |class: &AgentSpec| class.submission_path().is_some_and(|own| path.starts_with(own));
    if classes.iter().any(holds) {
        classes.retain(holds);
    }
    let mut specs = classes.iter().map(|class| with_options_of(class, late));
    let Some(first) = specs.next() else { return Ok(late.clone()) };
    if specs.any(|other| !other.arguments.has_options_of(&first.arguments)) {
        let texts: Vec<&str> = classes.iter().map(AgentSpec::text).collect();
        let cause = format!("the run's classes have different options: {}", listed(&texts));
        let fix =
            "give the latecomer the options in which they differ, or put it in its class's folder";
        return Err(late.blame(Error::input(cause).fix(fix)));
    }
    Ok(with_class_defaults(first))
}

/// `late`, with every option of `class` that it does not set itself.
fn with_options_of(class: &AgentSpec, late: &AgentSpec) -> AgentSpec {
    let is_free = late.arguments.get("confine").and_then(|given| given.text()) == Some("off");
    // Only a confined program can have a limit on memory.
    let options = class.arguments.options.iter().filter(|(key, _)| key != "memory" || !is_free);
    options.fold(late.clone(), |late, (key, value)| late.with_default(key, value))
}

/// Fails if no class member can play, which usually means that the spec or the folder is wrong.
fn any_can_play(members: Vec<Applicant>) -> Result<Vec<Applicant>> {
    let first = &members[0];
    match &first.trial {
        Err(Rejection { error, .. }) if members.iter().all(|member| member.trial.is_err()) => {
            let names: Vec<&str> = members.iter().map(|member| member.name.as_str()).collect();
            let all = counted(members.len() as u64, "submission");
            let place = format!("nobody can load, of {all} ({}); {}", listed(&names), first.name);
            Err(error.clone().within(place))
        }
        _ => Ok(members),
    }
}
