//! Prints the commands that mark against perfect play: `grade` and `audit`.

use super::output::print;
use super::terminal::{Terminal, print_rows};
use crate::error::Result;
use crate::jobs::{Audit, Grade};
use crate::report::{agent_grades_text, evaluation_grades_text};
use crate::request::Job;
use crate::study::grade::{Blunder, EvaluationGrade};

pub fn grade(job: Grade, terminal: &Terminal) -> Result<()> {
    let has_agents = !job.lineup.agents.is_empty();
    if has_agents && job.blunders.is_none() && !terminal.is_table() {
        return print_rows(job, terminal);
    }
    let (grades, rules) = (job.run_in(&terminal.context)?, job.lineup.rules);
    let (agents, evaluations) = (grades.agents(), grades.evaluations());
    if terminal.is_table() && agents.is_empty() && evaluations.is_empty() {
        return terminal.say_what_waits("");
    }
    terminal.state_rules(rules)?;
    match (has_agents, terminal.is_table()) {
        (false, true) => return print(evaluation_grades_text(evaluations)),
        (false, false) => {
            return terminal.print_sheet(&EvaluationGrade::columns().sheet(evaluations));
        }
        _ if agents.is_empty() => {}
        _ => terminal.remark(agent_grades_text(agents))?,
    }
    let blunders = grades.blunders();
    match job.blunders {
        None => return Ok(()),
        _ if !terminal.is_table() => {}
        _ if blunders.is_empty() => return print("\nNo blunders."),
        _ => print(
            "\nThe worst blunders. `chance` is that of giving up the outcome, where it is known.\n",
        )?,
    }
    terminal.print_sheet(&Blunder::columns().sheet(&blunders))
}

pub fn audit(job: Audit, terminal: &Terminal) -> Result<()> {
    terminal.run(&job, |_, mut sheet| {
        print("The odds are against `random`. A line is a game that beats the agent.\n")?;
        // The notes give the columns after `line` in words.
        sheet.columns.truncate(7);
        sheet.rows.iter_mut().for_each(|row| row.truncate(7));
        terminal.print_sheet(&sheet)
    })
}
