//! The settings `define` and `evals`, which let a user name formulas.

use std::path::Path;

use super::settings::{HasSettings, Settings};
use super::values::as_text;
use crate::base::error::{Error, Message, Result, message, quoted, set, setting};
use crate::eval::Definitions;

#[derive(Clone, Debug, Default)]
pub struct Names {
    definitions: Definitions,
    /// Each defined name and where it was given. A definition may use a later one, so all are
    /// checked at the end.
    places: Vec<(String, Message)>,
}

impl Names {
    pub fn checked(&self) -> Result<&Definitions> {
        for (name, place) in &self.places {
            self.definitions.check(name).map_err(|error| error.within(place.clone()))?;
        }
        Ok(&self.definitions)
    }

    fn define(&mut self, text: &str) -> Result<()> {
        let (name, formula) = text.split_once('=').ok_or_else(|| {
            Error::input(message![
                setting("define"),
                " needs a name and a formula, not ",
                quoted(text)
            ])
            .fix(message![
                "write ",
                set("define", "mine=line2 + 8*line3"),
                ", with the quotes"
            ])
        })?;
        self.places.push((name.trim().to_owned(), setting("define")));
        self.definitions.define(name, formula)
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let defined = self.definitions.read_with_places(path)?;
        self.places.extend(defined.into_iter().map(|(name, place)| (name, place.into())));
        Ok(())
    }
}

impl From<Definitions> for Names {
    fn from(definitions: Definitions) -> Self {
        Self { definitions, places: Vec::new() }
    }
}

impl HasSettings for Names {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .list_of("evals", "FILE.toml", |names, paths| {
                paths.iter().try_for_each(|path| names.read(path.as_ref()))
            })
            .help("Read names from a file with lines such as: mine = \"line2 + 8*line3\"")
            .flag_only();
        settings
            .list_of("define", "NAME=FORMULA", |names, texts| {
                texts.iter().try_for_each(|text| names.define(as_text(text)?))
            })
            .help("Give a formula a name, as in \"mine=line2 + 8*line3\"; may be repeated")
            .flag_only();
    }
}
