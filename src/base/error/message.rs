//! Messages that name settings, spelled as flags in a terminal and as keys elsewhere.

use std::fmt::Display;

/// How a setting is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `--log-moves`, `--games 10`.
    Flag,
    /// `log_moves`, `games = 10`.
    Key,
}

#[derive(Clone, Debug, PartialEq)]
enum MessagePart {
    Words(String),
    Setting { name: &'static str, value: Option<String> },
}

/// Text that may name settings. [`message!`] builds it from words, [`setting`] and [`set`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Vec<MessagePart>);

/// Joins its parts, as in `message!["lower ", setting("threads")]`.
macro_rules! message {
    ($($part:expr),* $(,)?) => { $crate::base::error::Message::join(&[$(&$part),*]) };
}
pub(crate) use message;

/// A message part that names a setting, printed as `--name` or `name`.
#[cold]
#[inline(never)]
pub fn setting(name: &'static str) -> Message {
    Message(vec![MessagePart::Setting { name, value: None }])
}

/// A message part that gives a setting a value, printed as `--name 4` or `name = 4`.
pub fn set(name: &'static str, value: impl Display) -> Message {
    Message(vec![MessagePart::Setting { name, value: Some(value.to_string()) }])
}

/// What [`message!`] joins: a message, or anything that can be displayed.
pub trait Wording {
    fn add_to(&self, message: &mut Message);
}

impl<T: Display> Wording for T {
    fn add_to(&self, message: &mut Message) {
        message.add_words(self);
    }
}

impl Wording for Message {
    fn add_to(&self, message: &mut Message) {
        message.0.extend_from_slice(&self.0);
    }
}

impl<T: Display> From<T> for Message {
    fn from(words: T) -> Self {
        message![words]
    }
}

impl Message {
    #[cold]
    #[inline(never)]
    pub fn join(parts: &[&dyn Wording]) -> Self {
        let mut message = Self::default();
        parts.iter().for_each(|part| part.add_to(&mut message));
        message
    }

    #[inline(never)]
    fn add_words(&mut self, words: &dyn Display) {
        self.0.push(MessagePart::Words(words.to_string()));
    }

    /// Fixes the spelling of the settings that pass `is_key` as keys.
    pub(super) fn spell_keys(&mut self, is_key: &dyn Fn(&str) -> bool) {
        for part in &mut self.0 {
            if matches!(part, MessagePart::Setting { name, .. } if is_key(name)) {
                *part = MessagePart::Words(part.spelled(Spelling::Key));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn spelled(&self, spelling: Spelling) -> String {
        self.0.iter().map(|piece| piece.spelled(spelling)).collect()
    }
}

impl MessagePart {
    fn spelled(&self, spelling: Spelling) -> String {
        let (name, value) = match self {
            Self::Words(words) => return words.clone(),
            Self::Setting { name, value } => (name, value.as_deref()),
        };
        let flag = name.replace('_', "-");
        match (spelling, value) {
            (Spelling::Flag, None) => format!("`--{flag}`"),
            (Spelling::Flag, Some(words)) if words.contains(' ') => {
                format!("`--{flag} \"{words}\"`")
            }
            (Spelling::Flag, Some(word)) => format!("`--{flag} {word}`"),
            (Spelling::Key, None) => format!("`{name}`"),
            (Spelling::Key, Some(number)) if number.parse::<f64>().is_ok() => {
                format!("`{name} = {number}`")
            }
            (Spelling::Key, Some(text)) => format!("`{name} = \"{text}\"`"),
        }
    }
}

/// "did you mean `x`? " for the known name nearest to `typed`, or nothing if none is near.
pub(crate) fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggestion(typed, &mut known.into_iter())
}

fn suggestion(typed: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let distance = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    known
        .map(|name| (distance(name), name))
        .filter(|(edits, name)| {
            *edits <= name.len().div_ceil(3) || (typed.len() > 2 && name.starts_with(&typed))
        })
        .min_by_key(|(edits, _)| *edits)
        .map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "))
}

/// The user's text in backquotes, shortened and without control characters.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{ellipsis}`")
}
