//! The files beside a lone script that go into its private copy. The rest of its folder may be a
//! classmate's or the teacher's, so this is less than what its code names.

use std::path::{Path, PathBuf};

use super::assignment::Assignment;
use super::file_versions::full_path;
use super::folders::{
    MAIN, distinct, ending_of, entries, file_name, files_below, is_among, is_python, mentions_any,
};
use super::own_files::{KAGGLE_FOLDER, MAX_MODULES};
use super::source::PythonSource;
use super::submission::stem_of;

/// A module with one of these in its name is shared code, even if it looks like an agent.
pub const HELPER_WORDS: &str = "util helper common base tools shared";
/// A data file that a single script names is copied only if it has one of these extensions (weights
/// and libraries), and its name has none of `TEACHER_WORDS`.
const DATA_ENDINGS: &str =
    "json npy npz pkl pickle joblib pt pth h5 keras onnx safetensors bin dat so";
const TEACHER_WORDS: &str = "mark grade score result roster student solution answer secret token";

/// A folder of lone scripts, each of which is read once.
pub struct ScriptFolder<'a> {
    folder: PathBuf,
    assignment: &'a Assignment,
    /// The names of the folder's files and subfolders.
    names: Vec<String>,
    scripts: Vec<(String, PythonSource)>,
}

pub fn files_of_lone_script(script: &Path, assignment: &Assignment) -> Vec<String> {
    ScriptFolder::read(&script.with_file_name(""), assignment).files_of(&file_name(script))
}

impl<'a> ScriptFolder<'a> {
    pub fn read(folder: &Path, assignment: &'a Assignment) -> Self {
        let names: Vec<String> =
            entries(folder).unwrap_or_default().iter().map(|path| file_name(path)).collect();
        let scripts = names.iter().filter(|name| is_python(name));
        let scripts = scripts.map(|name| (name.clone(), PythonSource::read(&folder.join(name))));
        Self { folder: folder.to_owned(), assignment, scripts: scripts.collect(), names }
    }

    /// The modules and the data of `script`, as paths from the folder.
    pub fn files_of(&self, script: &str) -> Vec<String> {
        let (mut modules, mut texts, mut read) = (vec![script.to_owned()], Vec::new(), 0);
        while let Some(module) = modules.get(read).filter(|_| read < MAX_MODULES) {
            let source = PythonSource::read(&self.folder.join(module));
            for name in source.imported_files(module) {
                modules.extend((!modules.contains(&name) && self.may_copy(&name)).then_some(name));
            }
            texts.extend(source.quoted().map(plain_name));
            read += 1;
        }
        let data = distinct(self.data_of(&modules, &distinct(texts)));
        modules.into_iter().skip(1).chain(data).collect()
    }

    /// The data files of a script, which is the first of its `modules`. They quote the `texts`.
    fn data_of(&self, modules: &[String], texts: &[String]) -> Vec<String> {
        let (folder, script) = (&self.folder, &modules[0]);
        let is_named_by_others = |name: &str| {
            let mut others = self.scripts.iter().filter(|(other, _)| !modules.contains(other));
            others.any(|(_, code)| code.quoted().any(|text| plain_name(text) == name))
        };
        let is_working_folder =
            full_path(".".as_ref()).starts_with(full_path(&Path::new(".").join(folder)));
        let is_own = |name: &String| match self.author_of(name) {
            Some(author) => author == script,
            None => {
                let is_data = ending_of(name).is_some_and(|end| is_among(end, DATA_ENDINGS));
                let is_private = is_working_folder || !is_data || mentions_any(name, TEACHER_WORDS);
                texts.binary_search(name).is_ok() && !is_private && !is_named_by_others(name)
            }
        };
        let mut data = [&self.names, texts].concat();
        data.retain(|name| stem_of(name.as_ref()).is_none() && is_own(name) && self.may_copy(name));
        let named_folders = texts.iter().filter_map(|text| text.split('/').next());
        for top in named_folders.filter(|top| self.author_of(top) == Some(script)) {
            let files = files_below(&folder.join(top)).into_iter().map(|it| format!("{top}/{it}"));
            data.extend(files.filter(|file| !folder.join(top).is_symlink() && self.may_copy(file)));
        }
        data
    }

    /// The script that a file is named after. The longest stem wins, so `ann_lee.json` goes to
    /// `ann_lee.py` and not to `ann.py`.
    fn author_of(&self, name: &str) -> Option<&String> {
        let has_stem = |script: &&String| {
            name.strip_prefix(&script[..script.len() - 3])
                .is_some_and(|rest| rest.starts_with(['.', '_', '-']))
        };
        self.scripts.iter().map(|(script, _)| script).filter(has_stem).max_by_key(|it| it.len())
    }

    /// Whether `name` is a plain file within the folder, and no part of a classmate's submission.
    fn may_copy(&self, name: &str) -> bool {
        let (top, path) = (name.split('/').next().unwrap_or(name), self.folder.join(name));
        let is_plain = self.names.iter().any(|own| own == top) && !name.contains("..");
        is_plain && path.is_file() && !path.is_symlink() && !self.is_submission(top)
    }

    fn is_submission(&self, name: &str) -> bool {
        let entry = self.assignment.entry_name();
        let may_play = |code: &PythonSource| self.assignment.may_be_met_by(code);
        let path = self.folder.join(name);
        match self.scripts.iter().find(|(script, _)| script == name) {
            Some(_) if [MAIN, entry, "random.py"].contains(&name) => true,
            Some((_, code)) => may_play(code) && !self.is_shared(name, code),
            None => files_below(&path).iter().any(|file| {
                file.ends_with(MAIN)
                    || file.ends_with(entry)
                    || is_python(file) && may_play(&PythonSource::read(&path.join(file)))
            }),
        }
    }

    fn is_shared(&self, name: &str, code: &PythonSource) -> bool {
        let importers = self.scripts.iter().filter(|(_, own)| own.imports_file(name)).count();
        !code.has_function_named_agent() && (mentions_any(name, HELPER_WORDS) || importers > 1)
    }
}

fn plain_name(text: &str) -> String {
    text.trim_start_matches(KAGGLE_FOLDER).trim_start_matches("./").to_owned()
}
