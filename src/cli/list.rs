//! `list`.

use super::output::print;
use super::terminal::Terminal;
use crate::agent::{KINDS, every_option};
use crate::board::Rules;
use crate::error::Result;
use crate::eval::{BUILT_IN, CALLED_FEATURES, FEATURES, FUNCTIONS, letters_in_words};
use crate::request::{HasSettings, Names, Request, Settings, one_of};
use crate::sheet::{Sheet, row};
use crate::text::table;

type Topic = fn(&List, &Terminal) -> Result<()>;

const TOPICS: [(&str, Topic); 4] =
    [("agents", agents), ("evals", evals), ("features", features), ("games", games)];

#[derive(Default)]
pub struct List {
    topic: Option<String>,
    rules: Rules,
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

pub fn list(list: List, terminal: &Terminal) -> Result<()> {
    one_of(list.topic.as_deref().unwrap_or("agents"), "topic", &TOPICS)?(&list, terminal)
}

fn features(_: &List, terminal: &Terminal) -> Result<()> {
    let rows = (FEATURES.iter().copied())
        .chain(CALLED_FEATURES.map(|(_, example, about)| (example, about)))
        .map(|(name, about)| row![name, about]);
    terminal.print_sheet(&Sheet::new("feature,counts", rows))?;
    let functions: Vec<&str> = FUNCTIONS.iter().map(|function| function.0).collect();
    terminal.remark(format!(
        "\n`me.F` is the searching side's count, `opp.F` the other's, and `F` is `me.F - opp.F`.\n\
         A table's rows run from the top. It may also be `table(FILE.csv)`, or a name under `[tables]`.\n\
         In a pattern: {}.\n\
         Formulas have + - * / ^, comparisons, and, or, not, and the functions {}.",
        letters_in_words(),
        functions.join(", ")
    ))
}

fn evals(list: &List, terminal: &Terminal) -> Result<()> {
    let (rules, definitions) = (list.rules, list.names.checked()?);
    let rows = definitions.names().map(|name| {
        let about =
            BUILT_IN.iter().find(|(built_in, ..)| *built_in == name).map_or("yours", |row| row.2);
        row![name, about, definitions.formula(name, rules)]
    });
    terminal.print_sheet(&Sheet::new("name,about,formula", rows))?;
    terminal.remark(format!(
        "\n`standard` is shown for {rules}; `--game` chooses another board.\n\
         `python:FILE` stands for the function `evaluate` in a Python file, and `model:FILE` for \
         what `train` wrote."
    ))
}

fn agents(_: &List, terminal: &Terminal) -> Result<()> {
    let rows = KINDS
        .iter()
        .map(|kind| row![kind.synopsis, kind.about, kind.keys().collect::<Vec<_>>().join(" ")]);
    terminal.print_sheet(&Sheet::new("agent,plays,options", rows))?;
    if !terminal.is_table() {
        return Ok(());
    }
    let rows = (every_option().into_iter())
        .map(|option| vec![format!("{}={}", option.key, option.value), option.about.to_owned()]);
    print(format!(
        "\n{}\n\nOptions follow colons, as in `ab:6:eval=nilsson:tt=off`. `ab:1..8` is eight agents.",
        table(&["option", "meaning"], "<<", rows)
    ))
}

fn games(_: &List, terminal: &Terminal) -> Result<()> {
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
    terminal.print_sheet(&Sheet::new("game,rules,meaning", rows))?;
    terminal.remark("\nAny ROWSxCOLUMNS[:k=K][:gravity|:free] works, with sides from 1 to 19.")
}
