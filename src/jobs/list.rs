//! `list`.

use crate::agent::KINDS;
use crate::board::Rules;
use crate::error::Result;
use crate::eval::{BUILT_IN, CALLED_FEATURES, FEATURES};
use crate::request::{FromText, HasSettings, Names, Request, Settings, one_of};
use crate::sheet::{Sheet, row};

#[derive(Clone, Copy, Default)]
pub enum Topic {
    #[default]
    Agents,
    Evals,
    Features,
    Games,
}

#[derive(Default)]
pub struct List {
    pub topic: Topic,
    pub rules: Rules,
    names: Names,
}

impl Request for List {
    const NAME: &str = "list";
    const ABOUT: &str = "Show the agents, evaluations, features or boards that there are";
    const EXAMPLES: &[&str] = &["ttt-lab list agents"];
}

impl HasSettings for List {
    fn declare(settings: &mut Settings<Self>) {
        settings
            .value("topic", "TOPIC", |list| &mut list.topic)
            .choices(&["agents", "evals", "features", "games"])
            .operand();
        settings.game(|list| &mut list.rules);
        settings.group(|list| &mut list.names);
    }
}

impl FromText for Topic {
    fn from_text(text: &str, name: &'static str) -> Result<Self> {
        let topics = [
            ("agents", Self::Agents),
            ("evals", Self::Evals),
            ("features", Self::Features),
            ("games", Self::Games),
        ];
        one_of(text, name, &topics)
    }
}

impl List {
    pub fn sheet(&self) -> Result<Sheet> {
        match self.topic {
            Topic::Agents => Ok(agents()),
            Topic::Evals => self.evals(),
            Topic::Features => Ok(features()),
            Topic::Games => games(),
        }
    }

    fn evals(&self) -> Result<Sheet> {
        let definitions = self.names.checked()?;
        let rows = definitions.names().map(|name| {
            let about = BUILT_IN
                .iter()
                .find(|(built_in, ..)| *built_in == name)
                .map_or("yours", |row| row.2);
            row![name, about, definitions.formula(name, self.rules)]
        });
        Ok(Sheet::new("name,about,formula", rows))
    }
}

fn features() -> Sheet {
    let rows = (FEATURES.iter().copied())
        .chain(CALLED_FEATURES.map(|(_, example, about)| (example, about)))
        .map(|(name, about)| row![name, about]);
    Sheet::new("feature,counts", rows)
}

fn agents() -> Sheet {
    let rows = KINDS
        .iter()
        .map(|kind| row![kind.synopsis, kind.about, kind.keys().collect::<Vec<_>>().join(" ")]);
    Sheet::new("agent,plays,options", rows)
}

fn games() -> Result<Sheet> {
    let examples = [
        "3x3",
        "ttt",
        "6x7",
        "connect4",
        "7x7",
        "gomoku",
        "5x5:k=4",
        "4x5:gravity",
        "3x4:k=3:free",
    ];
    let describe = |typed: &str| {
        typed.parse().map(|rules: Rules| row![typed, rules.to_string(), rules.in_words()])
    };
    let rows = examples.into_iter().map(describe).collect::<Result<Vec<_>>>()?;
    Ok(Sheet::new("game,rules,meaning", rows))
}
