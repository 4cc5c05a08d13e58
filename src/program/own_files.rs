//! The files beside a Python agent or evaluation that are part of it, as far as its code shows.

use std::path::Path;

use super::archive::is_archive;
use super::folders::{MAIN, distinct, file_name, files_below, is_among, is_python, last_part};
use super::source::PythonSource;

pub const KAGGLE_FOLDER: &str = "/kaggle_simulations/agent/";
/// The most modules, and the most folders, searched for a single script's helper files.
pub const MAX_MODULES: usize = 1000;
const MAX_FOLDERS: usize = 16;

/// The other files of the code at `path`, as paths from the folder of its main file. Logs and what
/// the code writes are left out: they change as it plays, and its run could never be resumed.
pub fn own_files(path: &Path) -> Vec<String> {
    if !path.is_dir() {
        return if is_archive(&file_name(path)) { Vec::new() } else { named_files(path) };
    }
    let mut files = files_below(path);
    let code = files.iter().filter(|file| is_python(file));
    let code: Vec<PythonSource> = code.map(|file| PythonSource::read(&path.join(file))).collect();
    let is_output = |file: &str| is_log(file) || code.iter().any(|it| it.writes(last_part(file)));
    files.retain(|file| file != MAIN && (is_python(file) || !is_output(file)));
    files
}

/// The modules that a lone file imports, anywhere in its code or in theirs, and the files that
/// they name in quotes. The rest of its folder may belong to others.
pub fn named_files(main: &Path) -> Vec<String> {
    let (folder, main_name) = (main.with_file_name(""), file_name(main));
    let (mut modules, mut code) = (vec![main_name], Vec::new());
    // A folder that is named in quotes may be put on `sys.path`, or joined to a file's name.
    let (mut roots, mut data) = (vec![String::new()], Vec::new());
    while let Some(module) = modules.get(code.len()).filter(|_| code.len() < MAX_MODULES) {
        let source = PythonSource::read(&folder.join(module));
        let texts = distinct(
            source.quoted().map(|it| it.trim_start_matches(KAGGLE_FOLDER).into()).collect(),
        );
        for text in texts.iter().filter(|text| folder.join(text).is_dir()) {
            let root = format!("{}/", text.trim_end_matches('/'));
            if !["/", "./"].contains(&&*root) && !roots.contains(&root) && roots.len() < MAX_FOLDERS
            {
                roots.push(root);
            }
        }
        let mut names = source.imported_files(module);
        names.extend(texts);
        let candidates =
            roots.iter().flat_map(|root| names.iter().map(move |name| root.clone() + name));
        for name in candidates {
            if is_python(&name) {
                if folder.join(&name).is_file() && !modules.contains(&name) {
                    modules.push(name);
                }
            } else if folder.join(&name).is_file() || Path::new(&name).is_file() {
                data.push(name);
            }
        }
        code.push(source);
    }
    data.retain(|file| !is_log(file) && !code.iter().any(|it| it.may_write(file.as_ref())));
    modules.into_iter().skip(1).chain(distinct(data)).collect()
}

/// Whether a word in the path marks the file as a log.
pub fn is_log(file: &str) -> bool {
    let lower = file.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic());
    !is_python(file) && words.any(|word| is_among(word, "log logs logfile out err"))
}
