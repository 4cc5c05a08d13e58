//! Lists the files of a folder, and takes their names apart. A name is a path from the top of the
//! folder, with `/` between its parts.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub const MAIN: &str = "main.py";
/// A walk stops after this many files and folders, so that a huge folder cannot hold up a run.
pub const MAX_FILES: usize = 10_000;
const TOOL_FILES: &str = "__MACOSX __pycache__ Thumbs.db desktop.ini";

/// The entries of a folder, sorted, and without what tools leave: hidden files, caches, a virtual
/// environment or a run of ours. Those two may have been made in a student's own folder, as by
/// `python -m venv .`, and its Python files then keep it in.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(Path::new(".").join(folder))? {
        let path = folder.join(entry?.file_name());
        let (name, holds) = (file_name(&path), |file| path.join(file).exists());
        let has_python = || {
            let mut inner = fs::read_dir(&path).into_iter().flatten().flatten();
            inner.any(|file| is_python(&file_name(&file.path())))
        };
        let is_left_by_tool = (holds("manifest.toml") || holds("pyvenv.cfg")) && !has_python();
        if !name.starts_with('.') && !is_among(&name, TOOL_FILES) && !is_left_by_tool {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// The files and the folders at any depth, the shallowest first. A folder's name ends in `/`, but
/// for that of `top` itself, which is empty.
pub fn walk(top: &Path) -> (Vec<String>, Vec<String>) {
    let (mut files, mut folders, mut walked) = (Vec::new(), vec![String::new()], 0);
    while walked < folders.len() && files.len() + walked <= MAX_FILES {
        for path in entries(&top.join(&folders[walked])).unwrap_or_default() {
            let name = format!("{}{}", folders[walked], file_name(&path));
            if path.is_file() {
                files.push(name);
            } else if path.is_dir() && !path.is_symlink() {
                folders.push(name + "/");
            }
        }
        walked += 1;
    }
    (files, folders)
}

pub fn files_below(top: &Path) -> Vec<String> {
    walk(top).0
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The name's folder: empty, or ending in `/`.
pub fn folder_of(file: &str) -> &str {
    &file[..file.rfind('/').map_or(0, |at| at + 1)]
}

pub fn last_part(file: &str) -> &str {
    &file[folder_of(file).len()..]
}

pub fn ending_of(file: &str) -> Option<&str> {
    last_part(file).rsplit_once('.').map(|(_, ending)| ending)
}

pub fn is_python(file: &str) -> bool {
    ending_of(file).is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

/// The `names` in order, each once.
pub fn distinct(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names.dedup();
    names
}

/// Whether `word` is one of the `words`, which have spaces between them.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// The runs of letters in a name, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether one of the `words` occurs in `name`, in any letter case.
pub fn mentions_any(name: &str, words: &str) -> bool {
    words.split(' ').any(|word| name.to_lowercase().contains(word))
}
