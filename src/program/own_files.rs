//! The files beside a folder's `main.py` that are part of the agent.

use std::path::Path;

use super::class_folder::{ClassFolder, file_name, files_below};
use super::python_code::MAIN;
use super::source::Source;

/// The rest of the files in `folder`, as paths from it. Logs and what its code opens for writing
/// are left out: they change as it plays, and its run could never be resumed.
pub fn own_files(folder: &Path) -> Vec<String> {
    let (mut files, is_python) = (files_below(folder), |file: &str| file.ends_with(".py"));
    let code = files.iter().filter(|file| is_python(file));
    let code: Vec<Source> = code.map(|file| Source::read(&folder.join(file))).collect();
    let is_output = |file: &str| {
        let name = file_name(Path::new(file));
        let lower = file.to_lowercase();
        let mut words = lower.split(|c: char| !c.is_alphabetic());
        words.any(|word| ["log", "logs", "out", "err"].contains(&word))
            || code.iter().any(|source| source.writes(&name))
    };
    files.retain(|file| file != MAIN && (is_python(file) || !is_output(file)));
    files
}

/// Whether a folder that is one agent looks like a class in which somebody handed in a `main.py`:
/// it holds several submissions, and the `main.py` names none of them.
pub fn hides_a_class(folder: &Path) -> bool {
    let Ok(ClassFolder { mut submissions, .. }) = ClassFolder::read(folder) else { return false };
    submissions.retain(|other| other.flaw.is_none() && file_name(&other.path) != MAIN);
    let main = Source::read(&folder.join(MAIN));
    submissions.len() > 1 && !submissions.iter().any(|other| main.mentions(&other.stem))
}
