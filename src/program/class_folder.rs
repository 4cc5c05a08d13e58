//! Finds each student's submission in a class's folder or archive, such as a course site's export.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::archive::{Unpacked, is_archive, resolve};
use super::assignment::Assignment;
use super::failure::FailureKind::{Format, Helper};
use super::file_versions::full_path;
use super::folders::{
    entries, file_name, files_below, is_among, is_python, mentions_any, words_of,
};
use super::location::{DEFAULT_NAMES, PYTHON_OR_ARCHIVE, is_code, lack_of, locate, named_root};
use super::lone_script::{HELPER_WORDS, ScriptFolder};
use super::own_files::named_files;
use super::source::PythonSource;
use super::submission::{Submission, stem_and_flaw, stem_of};
use super::websites::{
    GRADESCOPE_LIST, gradescope_authors, is_gradescope_folder, moodle_parts, uploads,
};
use crate::base::error::quoted;
use crate::base::sort::SharedSort;

/// A document with one of these in its name comes with somebody's code, and is nobody's submission.
const DOCUMENT_WORDS: &str = "readme report writeup write-up notes analysis rubric instructions";
/// A file whose name is made of these words is named after its job, and not after its author.
const AGENT_WORDS: &str = "agent ai alphabeta assignment bot connect connectfour connectx four \
    homework hw lab mcts mine minimax my myagent negamax player project search solution submission \
    tac tic tictactoe toe ttt";
/// The most levels of enclosing folders and archives that are opened to find the submissions.
const MAX_WRAPPERS: usize = 4;

#[derive(Default)]
pub struct ClassFolder {
    /// The submissions, sorted by stem without regard to case.
    pub submissions: Vec<Submission>,
    /// The names of the entries that are not submissions, such as a README.
    pub others: Vec<String>,
    /// Whether the submissions have the file names of a course website's export.
    is_download: bool,
    /// Held so that the members' archives are unpacked only once.
    unpacked: Vec<Arc<Unpacked>>,
    pub assignment: Assignment,
}

/// Whether a folder or an archive holds a class of agents for Kaggle, and not one agent.
pub fn is_class(path: &Path) -> bool {
    !matches!(ClassFolder::find(path, &Assignment::default()), Ok(None))
}

impl ClassFolder {
    /// Reads `path` as a class of agents for Kaggle.
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::read_sorted(path, &Assignment::default())
    }

    /// The class at `path`; `None` if that is one Python agent, or one file. One person's program in
    /// another language is a class of one, so that nobody's code runs unconfined by a wrong guess.
    pub fn find(path: &Path, assignment: &Assignment) -> io::Result<Option<Self>> {
        let Some((real, _unpacked)) = resolve(path, true).ok().filter(|(real, _)| real.is_dir())
        else {
            return Ok(None);
        };
        let has_entry = real.join(assignment.entry_name()).symlink_metadata().is_ok();
        let must_be_class = assignment.takes_any_language() || path.is_dir() && !has_entry;
        let mut class = match Self::read_sorted(path, assignment) {
            Err(_) if !must_be_class => return Ok(None),
            read => read?,
        };
        if assignment.takes_any_language() && class.is_one_program(&real) {
            let stem = stem_of(&full_path(path)).unwrap_or_default();
            class.submissions = vec![Submission { path: path.to_owned(), stem, flaw: None, real }];
            class.others.clear();
        }
        if must_be_class && !assignment.takes_any_language() && !class.is_download {
            class.pass_over_leftovers();
        }
        let is_download = class.is_download && !class.has_entry();
        if must_be_class || is_download || class.separate_agents().len() > 1 {
            return Ok(Some(class));
        }
        // An archive's mixed contents may lie within folders.
        for _ in 0..MAX_WRAPPERS {
            let [only] = &class.submissions[..] else { break };
            let Ok(inner) = Self::read_sorted(&only.path, assignment) else { break };
            class = inner;
        }
        Ok((!has_entry && class.is_of_several_people()).then_some(class))
    }

    fn read_sorted(path: &Path, assignment: &Assignment) -> io::Result<Self> {
        let mut class = Self::read_within(path, assignment, MAX_WRAPPERS)?;
        class.submissions.shared_sort_by_key(|submission| submission.stem.to_lowercase());
        Ok(class)
    }

    /// Reads the class at `path`, descending through the folders and archives that wrap it.
    fn read_within(path: &Path, assignment: &Assignment, wrappers: usize) -> io::Result<Self> {
        let mut class = Self::read_top_level(path, assignment)?;
        let may_hold_code = |own: &&Submission| own.flaw.is_none() || own.real.is_dir();
        let is_alone = class.submissions.iter().filter(may_hold_code).count() == 1;
        for submission in std::mem::take(&mut class.submissions) {
            let is_named_by_website = class.is_download && submission.has_website_name();
            let may_be_class = !submission.is_lone_file() && !is_named_by_website && wrappers > 0;
            let name = submission.stem.to_lowercase();
            let is_export = is_alone || name.ends_with("export") || name.starts_with("submissions");
            let inner = may_be_class
                .then(|| Self::read_within(&submission.path, assignment, wrappers - 1).ok());
            match inner.flatten() {
                Some(inner) if inner.is_whole_class(is_export, &submission) => class.extend(inner),
                Some(mut section) if section.is_section() => {
                    for member in &mut section.submissions {
                        member.stem = format!("{}-{}", submission.stem, member.stem);
                    }
                    class.extend(section);
                }
                inner => {
                    class.unpacked.extend(inner.into_iter().flat_map(|inner| inner.unpacked));
                    class.submissions.push(submission);
                }
            }
        }
        Ok(class)
    }

    /// The name of the file to load, such as `main.py`, if a lone one is among the submissions.
    pub fn lone_entry(&self) -> Option<&str> {
        let entry = self.assignment.entry_name();
        self.submissions.iter().any(|own| own.real.ends_with(entry)).then_some(entry)
    }

    fn has_entry(&self) -> bool {
        self.lone_entry().is_some()
    }

    /// Whether the entries of `folder` are the parts of one program in any language.
    fn is_one_program(&self, folder: &Path) -> bool {
        let folders = self.submissions.iter().filter(|own| own.is_agent(&self.assignment));
        let folders: Vec<&Submission> = folders.collect();
        let top = entries(folder).unwrap_or_default();
        let files = top.iter().filter(|path| path.is_file() && !self.assignment.owns(path));
        let code: Vec<String> = files.map(|it| file_name(it)).filter(|it| is_code(it)).collect();
        let has_loose_code = !code.is_empty();
        // For an adapter, each loose Python file is somebody's program.
        let has_lone_scripts = !self.assignment.is_for_engines()
            && (self.submissions.iter().filter(|own| own.is_module()).count() > 1
                || has_loose_code && code.iter().all(|name| is_python(name)));
        let is_root = |folder: &Path| {
            let entry = self.assignment.required_entry();
            entry.is_some_and(|entry| folder.join(entry).is_file())
                || named_root(&files_below(folder), &self.assignment) == Some("")
        };
        let is_project = || match folders[..] {
            [] => has_loose_code || self.submissions.iter().any(|own| own.flaw.is_none()),
            _ if is_root(folder) => !self.separate_agents().iter().any(|own| is_root(&own.real)),
            [only] => has_loose_code && only.real.is_dir() && !is_root(&only.real),
            _ => false,
        };
        let has_work = || locate(folder, &self.assignment).is_ok();
        !self.is_download && !has_lone_scripts && is_project() && has_work()
    }

    /// Whether an archive with no clear file to load holds several people's work, though at most one
    /// of them has handed in a plain agent.
    fn is_of_several_people(&self) -> bool {
        let (agents, all) = (self.separate_agents(), self.submissions.iter());
        !self.has_entry()
            && !all.clone().any(|own| is_among(&file_name(&own.real), DEFAULT_NAMES))
            && all.filter(|own| may_be_a_person(own, &agents)).count() > 1
    }

    /// If the folder is one person's, passes over what lies beside their agent: drafts, tests, notes.
    /// It stays a class of one, so that nobody's code runs unconfined by a wrong guess.
    fn pass_over_leftovers(&mut self) {
        let may_play = |own: &&Submission| match own.is_module() {
            true => {
                own.flaw.is_none() && self.assignment.may_be_met_by(&PythonSource::read(&own.real))
            }
            false => own.flaw.is_none() && !own.is_project_folder(),
        };
        let agents: Vec<&Submission> = self.submissions.iter().filter(may_play).collect();
        let [agent] = agents[..] else { return };
        if self.submissions.iter().any(|own| differ_only_in_number(&own.stem, &agent.stem)) {
            return;
        }
        let words = words_of(&agent.stem);
        let is_anonymous = !words.is_empty() && words.iter().all(|it| is_among(it, AGENT_WORDS));
        let is_classmate = |own: &Submission| {
            own.real != agent.real
                && may_be_a_person(own, &agents)
                && !mentions_any(&own.stem, HELPER_WORDS)
        };
        if agent.is_module() && (is_anonymous || !self.submissions.iter().any(is_classmate)) {
            let kept = agent.real.clone();
            let rest = self.submissions.extract_if(.., |own| own.real != kept);
            self.others.extend(rest.map(|own| file_name(&own.real)));
        }
    }

    /// The submissions that are agents in their own right. One agent's folder often has modules
    /// that look like agents, and an archive of itself beside its `main.py`.
    fn separate_agents(&self) -> Vec<&Submission> {
        let mut agents: Vec<&Submission> =
            self.submissions.iter().filter(|own| own.is_agent(&self.assignment)).collect();
        for user in agents.clone().iter().filter(|own| own.is_module()) {
            let (source, used) = (PythonSource::read(&user.real), named_files(&user.real));
            let quoted_paths = || source.quoted().filter(|text| text.contains(['/', '.']));
            let paths = || used.iter().map(String::as_str).chain(quoted_paths());
            agents.retain(|other| {
                let name = file_name(&other.real);
                other.real == user.real || !paths().any(|path| path.split('/').any(|p| p == name))
            });
        }
        agents.retain(|own| !own.is_named_like_a_part());
        if self.has_entry() && !self.is_download && agents.len() == 2 {
            agents.retain(|own| !is_archive(&file_name(&own.real)));
        }
        agents
    }

    /// Whether what was found within `wrapper` is the work of several people, and not of one.
    fn is_whole_class(&self, is_export: bool, wrapper: &Submission) -> bool {
        let from_moodle =
            self.submissions.iter().any(|own| moodle_parts(&file_name(&own.real)).is_some());
        let has_list = wrapper.real.join(GRADESCOPE_LIST).exists();
        // One student's folder may well have a `main.py` and a second agent.
        let several = || match self.has_entry() {
            true => self.separate_agents().len() > 2,
            false => self.is_download || self.separate_agents().len() > 1,
        };
        let is_project =
            || self.assignment.takes_any_language() && self.is_one_program(&wrapper.real);
        from_moodle || has_list || is_export && several() && !is_project()
    }

    /// Whether this is one group of a class, such as Monday's: it has several agents, some in folders.
    fn is_section(&self) -> bool {
        let agents = self.separate_agents();
        // With no file to look for, a section cannot be told from the folders of one project.
        !self.assignment.takes_any_language()
            && !self.has_entry()
            // A file beside an archive of the same name is one student's work, packed to hand in.
            && agents.iter().any(|own| own.stem != agents[0].stem)
            && agents.iter().any(|own| !own.is_module())
    }

    fn extend(&mut self, inner: Self) {
        self.is_download |= inner.is_download;
        self.submissions.extend(inner.submissions);
        self.others.extend(inner.others);
        self.unpacked.extend(inner.unpacked);
    }

    fn read_top_level(path: &Path, assignment: &Assignment) -> io::Result<Self> {
        let (folder, unpacked) = resolve(path, true)?;
        let mut class = Self { unpacked, assignment: assignment.clone(), ..Self::default() };
        let mut paths = entries(&folder)?;
        paths.retain(|path| !assignment.owns(path));
        let submission = |real: &Path, stem: &str, flaw: Option<String>| Submission {
            path: path.join(real.file_name().unwrap_or_default()),
            stem: stem.trim().to_owned(),
            flaw: flaw.map(|detail| Format.because(detail)),
            real: real.to_owned(),
        };
        for (author, files) in uploads(&folder) {
            let runnable = files.iter().find(|(_, name)| assignment.takes_file(name));
            let names: Vec<String> = files.iter().map(|(_, name)| name.clone()).collect();
            let wanted = if assignment.takes_any_language() { "code" } else { PYTHON_OR_ARCHIVE };
            let flaw = runnable.is_none().then(|| lack_of(wanted, &names));
            class.is_download |= runnable.is_some();
            class.submissions.push(submission(&runnable.unwrap_or(&files[0]).0, &author, flaw));
            paths.retain(|path| files.iter().all(|(own, _)| own != path));
        }
        let mut authors = gradescope_authors(&folder);
        paths.retain(|path| !path.ends_with("__init__.py") && !path.ends_with(GRADESCOPE_LIST));
        for real in paths {
            let name = file_name(&real);
            class.is_download |= moodle_parts(&name).is_some() || is_gradescope_folder(&name);
            match stem_and_flaw(&real, assignment) {
                Some((stem, flaw)) => {
                    let stem = authors.remove(&name).unwrap_or(stem);
                    class.submissions.push(submission(&real, &stem, flaw));
                }
                None => class.others.push(name),
            }
        }
        for (name, author) in authors {
            let flaw = format!("the download lists {}, and does not hold it", quoted(&name));
            class.submissions.push(submission(&folder.join(name), &author, Some(flaw)));
        }
        class.merge_parts(&folder);
        Ok(class)
    }

    /// Finds what belongs to another submission: a helper, a data file, a report beside the code.
    fn merge_parts(&mut self, folder: &Path) {
        let scripts =
            self.submissions.iter().filter(|own| own.is_module() && !own.has_website_name());
        let folder = ScriptFolder::read(folder, &self.assignment);
        let parts = scripts.flat_map(|script| folder.files_of(&file_name(&script.real)));
        let parts: HashSet<String> =
            parts.filter_map(|part| Some(part.split('/').next()?.into())).collect();
        self.others.retain(|name| !parts.contains(name));
        let author = |own: &Submission| {
            moodle_parts(&own.stem).map_or(own.stem.as_str(), |(author, _)| author).to_lowercase()
        };
        let entered = self.submissions.iter().filter(|own| own.flaw.is_none());
        let entered: HashSet<String> = entered.map(author).collect();
        self.submissions.retain(|own| {
            let name = file_name(&own.real);
            // Gradescope has one folder per student, so equal names are different people.
            let is_report = entered.contains(&author(own)) && !is_gradescope_folder(&name);
            own.flaw.is_none() || !is_report && !parts.contains(&name)
        });
        // Exclude helper modules, which would load as agents and then forfeit every game.
        for own in &mut self.submissions {
            if parts.contains(&file_name(&own.real)) {
                let detail = "another file imports it, and it has no function `agent`";
                own.flaw = Some(Helper.because(detail));
            }
        }
    }
}

/// Whether two names are like `player1` and `player2`, as those of an anonymous class are.
fn differ_only_in_number(first: &str, second: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let unnumbered = |name: &str| name.replace(is_digit, "").to_lowercase();
    first != second
        && first.contains(is_digit)
        && second.contains(is_digit)
        && unnumbered(first) == unnumbered(second)
}

/// Whether a submission may be somebody's own, and not a part of the work of one of the `agents`.
fn may_be_a_person(own: &Submission, agents: &[&Submission]) -> bool {
    let code = PythonSource::read(&own.real);
    !(own.is_named_like_a_part()
        || own.is_project_folder()
        || mentions_any(&own.stem, DOCUMENT_WORDS)
        || own.flaw.as_ref().is_some_and(|flaw| flaw.kind == Helper)
        || agents.iter().any(|agent| code.imports(&agent.stem)))
}
