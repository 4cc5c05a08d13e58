//! What shows in a Python file without running it. These are guesses from its lines, not a parse.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Past this, a file holds data.
const MOST_BYTES: u64 = 1 << 20;
const WRITING_MODES: [&str; 9] = ["w", "wb", "wt", "w+", "a", "ab", "at", "a+", "r+"];

#[derive(Default)]
pub struct Source(String);

impl Source {
    /// Empty if it cannot be read.
    pub fn read(path: &Path) -> Self {
        let mut bytes = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        Self(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn imports(&self, module: &str) -> bool {
        let mut statements = self.0.split(['\n', ';']).map(words);
        statements.any(|mut words| match words.next() {
            Some("import") => words.any(|word| word == module),
            Some("from") => words.next() == Some(module),
            _ => false,
        })
    }

    /// Whether a name at its top level has `agent` in it, or is a function of an observation.
    pub fn may_define_an_agent(&self) -> bool {
        self.0.to_lowercase().lines().filter(|line| line.starts_with(char::is_alphabetic)).any(
            |line| match words(line).take(3).collect::<Vec<_>>()[..] {
                ["def", name, first] => name.contains("agent") || first.starts_with("obs"),
                ["def" | "class", name, ..] | [name, ..] => name.contains("agent"),
                [] => false,
            },
        )
    }

    /// Whether a line has both the file's name and a mode for writing.
    pub fn writes(&self, file: &str) -> bool {
        let mut lines = self.0.lines().filter(|line| line.contains(file));
        lines.any(|line| line.split(['"', '\'']).any(|part| WRITING_MODES.contains(&part)))
    }

    pub fn mentions(&self, name: &str) -> bool {
        words(&self.0).any(|word| word == name)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
