//! Heuristics on the text of a Python file, which is neither run nor fully parsed.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::folders::{distinct, file_name, folder_of, is_among, is_python, last_part};

/// Only this much of a file is read, since the rest of a longer one is data.
const MAX_BYTES: u64 = 1 << 20;
const WRITING_MODES: &str = "w wb wt w+ a ab at a+ r+";
const WRITING_CALLS: &str = ".write_text( .write_bytes( .save( .savez .savetxt( .to_csv( \
    joblib.dump( sqlite3.connect( shelve.open(";
const LONGEST_PATH: usize = 255;

pub struct PythonSource(String);

impl PythonSource {
    /// A file that cannot be read gives an empty source.
    pub fn read(path: &Path) -> Self {
        let mut bytes = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
        Self::of(&bytes)
    }

    pub fn of(bytes: &[u8]) -> Self {
        Self(String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned())
    }

    /// Whether a top-level function, class or variable has this name.
    pub fn defines(&self, name: &str) -> bool {
        let mut lines = self.0.lines().filter(|line| !line.starts_with([' ', '\t', '#']));
        lines.any(|line| match words(line).take(2).collect::<Vec<_>>()[..] {
            ["def" | "class", own] => own == name,
            _ => line.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('=')),
        })
    }

    /// Whether a line `from MODULE import ...` may give the code this name.
    pub fn imports_name(&self, name: &str) -> bool {
        let imports = self.0.lines().filter(|line| line.starts_with("from "));
        let mut lists = imports.filter_map(|line| Some(line.split_once(" import ")?.1));
        lists.any(|list| list.starts_with(['*', '(']) || words(list).any(|word| word == name))
    }

    /// In an adapter, the names that it reads from the first parameter of its `agent`.
    pub fn names_taken_from_submission(&self) -> Vec<String> {
        let after_name = self.0.split_once("def agent(").map(|(_, rest)| rest);
        let parameter = after_name.and_then(|rest| words(rest).next()).unwrap_or("submission");
        let mut names = Vec::new();
        for link in [format!("{parameter}."), format!("getattr({parameter},")] {
            for (at, _) in self.0.match_indices(&link) {
                let (before, after) = (&self.0[..at], &self.0[at + link.len()..]);
                // A full stop and a space end a sentence of a comment.
                let is_use = !before.ends_with(is_in_word)
                    && (link.ends_with(',') || after.starts_with(is_in_word));
                let name = words(after).next().filter(|name| is_use && !name.starts_with("__"));
                names.extend(name.map(str::to_owned));
            }
        }
        distinct(names)
    }

    pub fn imports(&self, module: &str) -> bool {
        let mut statements = self.0.split(['\n', ';']).map(words);
        statements.any(|mut words| match words.next() {
            Some("import") => words.any(|word| word == module),
            Some("from") => words.next() == Some(module),
            _ => false,
        })
    }

    pub fn imports_file(&self, file: &str) -> bool {
        let name = last_part(file);
        is_python(name) && self.imports(&name[..name.len() - ".py".len()])
    }

    /// Whether a top-level name contains `agent`, or a top-level function takes an observation.
    pub fn may_define_an_agent(&self) -> bool {
        let names_an_agent = |line: &str| match words(line).take(3).collect::<Vec<_>>()[..] {
            ["def" | "class", name, ..] | [name, ..] => name.contains("agent"),
            [] => false,
        };
        let mut top_level = self.0.lines().filter(|line| line.starts_with(char::is_alphabetic));
        self.defines_an_agent() || top_level.any(|line| names_an_agent(&line.to_lowercase()))
    }

    /// Whether a top-level function is named as an agent, or takes a Kaggle observation.
    pub fn defines_an_agent(&self) -> bool {
        let takes_observation = |line: &str| match words(line).collect::<Vec<_>>()[..] {
            [_, _, first, ..] if first.to_lowercase().starts_with("obs") => true,
            [_, _, first, ref rest @ ..] => {
                let reads_rules = |name| self.reads(name, "columns") || self.reads(name, "inarow");
                self.reads(first, "board")
                    && (self.reads(first, "mark") || rest.iter().copied().any(reads_rules))
            }
            _ => false,
        };
        self.has_function_named_agent() || self.functions().any(takes_observation)
    }

    pub fn has_function_named_agent(&self) -> bool {
        let mut names = self.functions().filter_map(|line| words(line).nth(1));
        names.any(|name| ["agent", "my_agent"].contains(&&*name.to_lowercase()))
    }

    /// The first line of each top-level function.
    fn functions(&self) -> impl Iterator<Item = &str> {
        self.0.lines().filter(|line| line.starts_with("def "))
    }

    /// Whether the code reads `variable.field`, or the same by key.
    fn reads(&self, variable: &str, field: &str) -> bool {
        [".", "[\"", "['", ".get(\"", ".get('"]
            .iter()
            .any(|link| self.0.contains(&format!("{variable}{link}{field}")))
    }

    /// The files that this source's imports may refer to, if it is in `file`.
    pub fn imported_files(&self, file: &str) -> Vec<String> {
        let (package, mut modules) = (folder_of(file).trim_end_matches('/'), Vec::new());
        // A `:` ends the head of a block, as in `try: import helper`.
        for statement in self.0.split(['\n', ';', ':']) {
            let mut names =
                statement.split([' ', '\t', '\r', ',', '(', ')']).filter(|name| !name.is_empty());
            match (names.next(), names.next()) {
                (Some("import"), first) => {
                    modules.extend(first.into_iter().chain(names).map(str::to_owned))
                }
                (Some("from"), Some(from)) => {
                    let from = absolute_module(from, package);
                    modules.extend(names.map(|name| format!("{from}.{name}")));
                }
                _ => {}
            }
        }
        if self.mentions("import_module") || self.mentions("__import__") {
            modules.extend(self.quoted().map(str::to_owned));
        }
        let mut files = Vec::new();
        for module in modules {
            // Importing `a.b` runs `a` too.
            let mut path = String::new();
            for part in module.split('.').filter(|part| !part.is_empty()) {
                files.extend([format!("{path}{part}.py"), format!("{path}{part}/__init__.py")]);
                path += &format!("{part}/");
            }
        }
        files
    }

    /// The texts in quotes that are short enough to be paths.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        let code = self.0.lines().filter(|line| !line.trim_start().starts_with('#'));
        code.flat_map(quoted).filter(|text| (1..=LONGEST_PATH).contains(&text.len()))
    }

    /// Whether some line of the source both names `file` and writes to a file.
    pub fn writes(&self, file: &str) -> bool {
        self.0.lines().any(|line| line.contains(file) && is_writing(line))
    }

    /// Whether the source writes `file`, or writes to a file whose name is not on the same line.
    pub fn may_write(&self, file: &Path) -> bool {
        let mut calls =
            self.0.lines().filter(|line| line.contains("open(") || has_writing_call(line));
        calls.any(|line| is_writing(line) && !quoted(line).any(|text| text.contains('.')))
            || self.writes(&file_name(file))
    }

    pub fn mentions(&self, name: &str) -> bool {
        words(&self.0).any(|word| word == name)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

fn is_writing(line: &str) -> bool {
    has_writing_call(line) || line.split(['"', '\'']).any(|part| is_among(part, WRITING_MODES))
}

fn has_writing_call(line: &str) -> bool {
    WRITING_CALLS.split(' ').any(|call| line.contains(call))
}

/// Resolves a relative import: `..tools` in the folder `a/b` is `a.tools`.
fn absolute_module(module: &str, package: &str) -> String {
    let name = module.trim_start_matches('.');
    let Some(steps_up) = (module.len() - name.len()).checked_sub(1) else { return name.to_owned() };
    let parts: Vec<&str> = package.split('/').collect();
    format!("{}.{name}", parts[..parts.len().saturating_sub(steps_up)].join("."))
}
