//! What a folder of submissions holds, as students and their course's website leave it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::archive::ARCHIVE_ENDINGS;
use super::python_code::MAIN;
use super::source::Source;
use crate::error::quoted;

/// Of files that are meant as an agent, and that we cannot run.
const OTHER_ENDINGS: [&str; 9] =
    [".ipynb", ".py.txt", ".pyc", ".rar", ".7z", ".tar.xz", ".tar.bz2", ".py.gz", ".gz"];
const LITTER: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
/// A walk ends here, so that a huge folder cannot hold up a run.
const MOST_FILES: usize = 10_000;

/// In the order of their stems, whatever the case.
pub struct ClassFolder {
    pub submissions: Vec<Submission>,
    /// The names of what holds no code, such as a README.
    pub others: Vec<String>,
}

pub struct Submission {
    pub path: PathBuf,
    pub stem: String,
    /// Why it is no agent, if that shows without running it.
    pub flaw: Option<Flaw>,
}

pub struct Flaw {
    /// One word.
    pub reason: &'static str,
    pub detail: String,
}

/// A folder with a `main.py` is one agent, and any other is a class.
pub fn is_class(path: &Path) -> bool {
    path.is_dir() && path.join(MAIN).symlink_metadata().is_err()
}

impl ClassFolder {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut class = Self::as_it_lies(folder)?;
        if class.submissions.iter().all(|submission| submission.path.is_dir()) {
            class.submissions.iter_mut().for_each(Submission::unwrap);
        }
        class.mark_helpers();
        class.submissions.sort_by_cached_key(|submission| submission.stem.to_lowercase());
        Ok(class)
    }

    fn as_it_lies(folder: &Path) -> io::Result<Self> {
        let mut class = Self { submissions: Vec::new(), others: Vec::new() };
        for path in entries(folder)?.into_iter().filter(|path| !path.ends_with("__init__.py")) {
            match Submission::at(&path) {
                Some(submission) => class.submissions.push(submission),
                None => class.others.push(file_name(&path)),
            }
        }
        Ok(class)
    }

    /// A module that others import has functions, so it would load, and then forfeit every game.
    fn mark_helpers(&mut self) {
        let sources: Vec<Source> = self.submissions.iter().map(Submission::source).collect();
        for (submission, source) in self.submissions.iter_mut().zip(&sources) {
            let is_imported = || sources.iter().any(|other| other.imports(&submission.stem));
            // Whoever imports `random` gets Python's own.
            let may_help = !source.is_empty() && submission.stem != "random";
            if may_help && !source.may_define_an_agent() && is_imported() {
                let detail = "another file imports it, and it has no function `agent`".to_owned();
                submission.flaw = Some(Flaw { reason: "helper", detail });
            }
        }
    }
}

impl Submission {
    /// `None` if what is at `path` holds no code.
    pub fn at(path: &Path) -> Option<Self> {
        let name = file_name(path);
        let (stem, flaw) = if path.is_dir() {
            (&*name, if is_class(path) { Some(lack_of_main(path)?) } else { None })
        } else if let Some(stem) = runnable_stem(&name) {
            (stem, (!path.is_file()).then(|| format!("{} leads to no file", quoted(&name))))
        } else {
            let flaw =
                format!("{} is not a `.py`, `.zip`, `.tar` or `.tar.gz` file", quoted(&name));
            (stem_before(&name, &OTHER_ENDINGS)?, Some(flaw))
        };
        let flaw = flaw.map(|detail| Flaw { reason: "format", detail });
        Some(Self { path: path.to_owned(), stem: stem.trim().to_owned(), flaw })
    }

    /// Looks into the folder that a course's website puts around what each student hands in. That
    /// is its only program, or among several files the only one that defines an agent.
    fn unwrap(&mut self) {
        let inside = is_class(&self.path).then(|| ClassFolder::as_it_lies(&self.path));
        let Some(Ok(ClassFolder { mut submissions, .. })) = inside else { return };
        submissions.retain(|inner| inner.flaw.is_none());
        if submissions.len() > 1 {
            submissions.retain(|inner| !inner.is_module() || inner.source().may_define_an_agent());
        }
        if let [only] = &submissions[..] {
            (self.path, self.flaw) = (only.path.clone(), None);
        }
    }

    /// Whether it is a lone Python file.
    pub fn is_module(&self) -> bool {
        self.path.is_file() && stem_before(&file_name(&self.path), &[".py"]).is_some()
    }

    /// Empty unless it is a module.
    fn source(&self) -> Source {
        if self.is_module() { Source::read(&self.path) } else { Source::default() }
    }
}

/// `None` if the folder holds no code at all.
fn lack_of_main(folder: &Path) -> Option<String> {
    let is_code = |name: &str| runnable_stem(name).or(stem_before(name, &OTHER_ENDINGS)).is_some();
    let found = files_below(folder).into_iter().find(|file| is_code(file))?;
    Some(format!("the folder has no `{MAIN}` at its top, though it holds {}", quoted(&found)))
}

fn runnable_stem(name: &str) -> Option<&str> {
    stem_before(name, &[".py"]).or(stem_before(name, &ARCHIVE_ENDINGS))
}

fn stem_before<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The files at any depth, the shallowest first, as paths from `top` with `/` between their parts.
pub fn files_below(top: &Path) -> Vec<String> {
    let (mut files, mut folders, mut walked) = (Vec::new(), vec![String::new()], 0);
    while walked < folders.len() && files.len() + walked < MOST_FILES {
        let folder = folders[walked].clone();
        for path in entries(&top.join(&folder)).unwrap_or_default() {
            let name = format!("{folder}{}", file_name(&path));
            if path.is_file() {
                files.push(name);
            } else if path.is_dir() && !path.is_symlink() {
                folders.push(name + "/");
            }
        }
        walked += 1;
    }
    files
}

/// Sorted, and without what tools leave: `.DS_Store`, `._ann.py`, `__MACOSX`, `__pycache__`, a
/// virtual environment, a run of ours.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let name = file_name(path);
        let is_litter = name.starts_with('.') || LITTER.contains(&&*name);
        let is_run = path.join("manifest.toml").exists() && is_class(path);
        !is_litter && !is_run && !path.join("pyvenv.cfg").exists()
    });
    paths.sort();
    Ok(paths)
}
