//! Prints `list`.

use super::output::print;
use super::terminal::Terminal;
use crate::agent::every_option;
use crate::board::Rules;
use crate::error::Result;
use crate::eval::{FUNCTIONS, letters_in_words};
use crate::jobs::{List, Topic};
use crate::text::table;

pub fn list(list: List, terminal: &Terminal) -> Result<()> {
    terminal.print_sheet(&list.sheet()?)?;
    match list.topic {
        Topic::Agents => explain_agents(terminal),
        Topic::Evals => explain_evals(list.rules, terminal),
        Topic::Features => explain_features(terminal),
        Topic::Games => terminal
            .remark("\nAny ROWSxCOLUMNS[:k=K][:gravity|:free] works, with sides from 1 to 19."),
    }
}

fn explain_features(terminal: &Terminal) -> Result<()> {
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

fn explain_evals(rules: Rules, terminal: &Terminal) -> Result<()> {
    terminal.remark(format!(
        "\n`standard` is shown for {rules}; `--game` chooses another board.\n\
         `python:FILE` stands for the function `evaluate` in a Python file, and `model:FILE` for \
         what `train` wrote."
    ))
}

fn explain_agents(terminal: &Terminal) -> Result<()> {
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
