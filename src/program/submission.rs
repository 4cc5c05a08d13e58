//! One entry of a class's folder: its author's name, and whether it looks like an agent.

use std::path::{Path, PathBuf};

use super::archive::{ARCHIVE_ENDINGS, is_archive};
use super::assignment::Assignment;
use super::failure::Failure;
use super::folders::{file_name, is_among, is_python, words_of};
use super::location::{Found, PYTHON_OR_ARCHIVE, locate};
use super::source::PythonSource;
use super::websites::{is_gradescope_folder, moodle_parts};
use crate::base::error::quoted;

/// A loose file with one of these extensions is a submission, though not one that we can run.
const OTHER_ENDINGS: &str = ".ipynb .py.txt .pyc .rar .7z .tar.xz .tar.bz2 .py.gz .gz .pdf .doc .docx \
    .odt .rtf .pages .html .java .jar .class .c .cc .cpp .cs .js .ts .rs .go .m .r .exe";
/// A folder with one of these names, and with no Python in it, is nobody's submission.
const DATA_FOLDERS: &str = "assets data docs images logs models output results weights";
/// A file or a folder whose name is made of these words is a part or a version of one
/// person's agent, so it does not show that there is a class.
const PART_WORDS: &str = "agent agents backup baseline baselines bench benchmark bots eval evaluate \
    greedy legacy old opponent opponents random submission test tests train training v version";
/// A folder with one of these names is a part of one person's project, in any language.
const PROJECT_FOLDERS: &str = "bin build classes code doc headers include lib obj out res resources source src target test tests util utils";

pub struct Submission {
    /// The path as typed. It may lead through an archive, as in `download.zip/ann.py`.
    pub path: PathBuf,
    /// The name that the submission plays under.
    pub stem: String,
    /// Why the submission is not an agent, if that is clear without running it.
    pub flaw: Option<Failure>,
    /// The submission's location on disk after its archives are unpacked.
    pub(super) real: PathBuf,
}

impl Submission {
    /// Whether the submission is a single Python file.
    pub fn is_module(&self) -> bool {
        self.real.is_file() && is_python(&file_name(&self.real))
    }

    pub(super) fn is_lone_file(&self) -> bool {
        self.real.is_file() && !is_archive(&file_name(&self.real))
    }

    pub(super) fn is_project_folder(&self) -> bool {
        is_among(&self.stem.to_ascii_lowercase(), PROJECT_FOLDERS)
    }

    pub(super) fn is_named_like_a_part(&self) -> bool {
        // `agent_ann.py` and `submission_17` are people's work, while `agent_v2.py` is a version.
        self.stem.starts_with(char::is_alphabetic)
            && words_of(&self.stem).iter().take(2).all(|word| is_among(word, PART_WORDS))
            && !self.has_website_name()
    }

    pub(super) fn has_website_name(&self) -> bool {
        let name = file_name(&self.real);
        let is_renamed = stem_of(&self.real).is_none_or(|stem| stem != self.stem);
        is_renamed || is_gradescope_folder(&name) || moodle_parts(&name).is_some()
    }

    /// Whether the submission is clearly an agent, and not a script that trains or tests one.
    pub(super) fn is_agent(&self, assignment: &Assignment) -> bool {
        if assignment.takes_any_language() {
            return self.flaw.is_none() && !self.is_lone_file() && !self.is_project_folder();
        }
        let plays = |file: &Path| {
            file.ends_with(assignment.entry_name())
                || assignment.is_met_by(&PythonSource::read(file))
        };
        self.flaw.is_none()
            && match locate(&self.real, assignment) {
                Ok(Found::Work(work)) => {
                    assignment.entry.is_some() || plays(&self.real.join(work.entry))
                }
                _ => !self.is_module() || plays(&self.real),
            }
    }
}

/// The agent name for the submission at `path`; `None` if `path` is not a submission.
pub fn stem_of(path: &Path) -> Option<String> {
    let name = file_name(path);
    let endings = [".py"].into_iter().chain(ARCHIVE_ENDINGS).chain(OTHER_ENDINGS.split(' '));
    let mut stems = endings.filter_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    });
    if path.is_dir() { Some(&*name) } else { stems.next() }.map(|stem| stem.trim().to_owned())
}

/// The name of the submission at `path`, and why it holds nothing to run, if so.
pub fn stem_and_flaw(path: &Path, assignment: &Assignment) -> Option<(String, Option<String>)> {
    let (name, stem) = (file_name(path), stem_of(path)?);
    let flaw = if path.is_dir() {
        locate(path, assignment).err()
    } else if assignment.takes_file(&name) {
        (!path.is_file()).then(|| format!("{} leads to no file", quoted(&name)))
    } else if assignment.takes_any_language() {
        Some(format!("{} is neither code nor a `.zip`, `.tar` or `.tar.gz` file", quoted(&name)))
    } else {
        Some(format!("{} is not a {PYTHON_OR_ARCHIVE}", quoted(&name)))
    };
    let is_data = is_among(&name.to_ascii_lowercase(), DATA_FOLDERS);
    (flaw.is_none() || !is_data).then_some((stem, flaw))
}
