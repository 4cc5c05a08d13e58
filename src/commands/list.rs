//! The `list` command: prints what a user can name, such as agents and evaluations.

use super::by_name::Answer;
use super::request::{Command, FromText, HasSettings, Names, Settings, one_of};
use super::terminal::Terminal;
use crate::agent::{KINDS, every_option};
use crate::base::error::Result;
use crate::base::system::Context;
use crate::base::text::table;
use crate::board::{MAX_SIDE, RULE_WORDS, Rules};
use crate::eval::{BUILT_IN, CALLED_FEATURES, FEATURES, FUNCTIONS, letters_in_words};
use crate::files::sheet::{Sheet, row};

#[derive(Clone, Copy, Default)]
enum Topic {
    #[default]
    Agents,
    Evals,
    Features,
    Games,
}

#[derive(Default)]
pub struct List {
    topic: Topic,
    rules: Rules,
    names: Names,
}

impl Command for List {
    const NAME: &str = "list";
    const ABOUT: &str = "Show the agents, evaluations, features or boards that there are";
    const EXAMPLES: &[&str] = &["ttt-lab list agents"];

    fn print(self, terminal: &Terminal) -> Result<()> {
        terminal.print_sheet(&self.sheet()?)?;
        match self.topic {
            Topic::Agents if !terminal.is_table() => Ok(()),
            Topic::Agents => terminal.remark(about_agents()),
            Topic::Evals => terminal.remark(about_evals(self.rules)),
            Topic::Features => terminal.remark(about_features()),
            Topic::Games => terminal.remark(about_games()),
        }
    }

    fn answer(self, _: &Context) -> Result<Answer> {
        self.sheet().map(Answer::of_sheet)
    }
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
    fn sheet(&self) -> Result<Sheet> {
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

fn about_games() -> String {
    let words = RULE_WORDS.map(|(_, word, meaning)| vec![word.to_owned(), meaning.to_owned()]);
    format!(
        "\nAny ROWSxCOLUMNS[:k=K][:gravity|:free] works, with sides from 1 to {MAX_SIDE}.\n\
         These words may follow it, as in `6x7:misere`:\n\n{}",
        table(&["Word", "Means"], "<<", words)
    )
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
    let examples = "3x3 ttt 6x7 connect4 7x7 gomoku 5x5:k=4 4x5:gravity 3x4:k=3:free".split(' ');
    let describe = |typed: &str| {
        typed.parse().map(|rules: Rules| row![typed, rules.to_string(), rules.in_words()])
    };
    let rows = examples.map(describe).collect::<Result<Vec<_>>>()?;
    Ok(Sheet::new("game,rules,meaning", rows))
}

fn about_features() -> String {
    let functions: Vec<&str> = FUNCTIONS.iter().map(|function| function.0).collect();
    format!(
        "\n`me.F` is the searching side's count, `opp.F` the other's, and `F` is `me.F - opp.F`.\n\
         A table's rows run from the top. It may also be `table(FILE.csv)`, or a name under `[tables]`.\n\
         In a pattern: {}.\n\
         Formulas have + - * / ^, comparisons, and, or, not, and the functions {}.",
        letters_in_words(),
        functions.join(", ")
    )
}

fn about_evals(rules: Rules) -> String {
    format!(
        "\n`standard` is shown for {rules}; `--game` chooses another board.\n\
         `python:FILE` stands for the function `evaluate` in a Python file, and `model:FILE` for \
         what `train` wrote."
    )
}

fn about_agents() -> String {
    let rows = (every_option().into_iter())
        .map(|option| vec![format!("{}={}", option.key, option.value), option.about.to_owned()]);
    format!(
        "\n{}\n\nOptions follow colons, as in `ab:6:eval=nilsson:tt=off`. `ab:1..8` is eight agents.",
        table(&["option", "meaning"], "<<", rows)
    )
}
