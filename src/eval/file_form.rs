//! The evaluations that are a file: `python:FILE` and `model:FILE`.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileForm {
    Python,
    Model,
}

impl FileForm {
    /// The form of an evaluation, and its file. Parentheses may surround the file.
    pub fn of(evaluation: &str) -> Option<(Self, &str)> {
        let (word, file) = evaluation.split_once(':')?;
        let form = Self::named(word)?;
        let file = file.trim();
        Some((form, file.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(file)))
    }

    pub fn named(word: &str) -> Option<Self> {
        [Self::Python, Self::Model]
            .into_iter()
            .find(|it| it.word().eq_ignore_ascii_case(word.trim()))
    }

    /// The form that a bare file's name suggests.
    pub fn likely_for(file: &str) -> Option<Self> {
        let endings = [(".py", Self::Python), (".model", Self::Model)];
        endings.into_iter().find_map(|(ending, form)| file.ends_with(ending).then_some(form))
    }

    pub fn word(self) -> &'static str {
        ["python", "model"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["a Python file", "a model"][self as usize]
    }
}
