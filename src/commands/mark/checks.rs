//! Runs one job of a rubric for one entrant, and holds its rows to `pass`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::class::Examinee;
use super::condition::Condition;
use super::examples::{ExplainedRow, first_forfeit, mistakes, reported_count};
use super::watched::{AnswerLog, ENTRANT, watched};
use crate::agent::Entrant;
use crate::base::error::{Error, Result, WarningKind};
use crate::base::system::{Context, lock};
use crate::commands::experiment::{PlannedJob, Study};
use crate::files::sheet::Cell;
use crate::program::{confirmed_shortage, traceback_of};
use crate::report::Check;

/// The kinds of study that give no examples of their own, so that the agent's answers are noted.
const GRADE: &str = "grade";
const NODES: &str = "nodes";

/// What one job found of one entrant: a line of `checks.jsonl`.
#[derive(Serialize, Deserialize)]
pub struct JobResult {
    pub agent: String,
    /// The entrant's [version](Examinee::version).
    pub version: String,
    /// The job's index among all those of the rubric.
    pub job: usize,
    pub rows: Vec<CheckedRow>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CheckedRow {
    /// The row of the study's table, without `passed`.
    cells: Vec<Value>,
    pub check: Check,
}

impl CheckedRow {
    pub fn cells(&self) -> Vec<Cell> {
        let cell = |value: &Value| match value {
            Value::String(text) => text.as_str().into(),
            Value::Number(number) => Cell::read(&number.to_string()),
            _ => Cell::Empty,
        };
        self.cells.iter().map(cell).collect()
    }
}

fn stored(cell: Cell) -> Value {
    match cell {
        Cell::Empty => Value::Null,
        Cell::Whole(count) => serde_json::to_value(count).unwrap_or((count as f64).into()),
        Cell::Number(number) | Cell::Small(number) => number.into(),
        Cell::Text(text) => text.into(),
    }
}

/// The checked rows and the warnings of `job`, with `examinee` as its only agent.
pub fn run_job(
    job: &mut PlannedJob,
    study: &Study,
    condition: &Condition,
    examinee: &Examinee,
    context: &Context,
) -> Result<(Vec<CheckedRow>, Vec<String>)> {
    let (loaded, log, kind) = (examinee.on(job.rules)?, AnswerLog::default(), study.kind.name);
    let (loaded, noted) = (loaded.as_ref(), [GRADE, NODES].contains(&kind).then(|| log.clone()));
    job.request.parts().agents[0] = watched(loaded, noted, &context.stop);
    let ended = job.request.explained_rows(context);
    context.check()?;
    let own_fault = loaded.map_or(Ok(None), own_fault)?;
    let (columns, answers, mut rows) = (study.columns()?, lock(&log), Vec::new());
    let agent = columns.iter().position(|name| name == "agent").expect("the study has agents");
    for ExplainedRow { cells, mut examples } in ended? {
        let mut cells = job.study_row(study, cells);
        if cells[agent] != ENTRANT.into() {
            continue;
        }
        cells[agent] = examinee.name.as_str().into();
        let passed = loaded.is_ok() && condition.is_met(&cells);
        if passed {
            examples.clear();
        } else if rows.iter().all(|row: &CheckedRow| row.check.passed) {
            // The answers are those of the whole job, so they are shown once.
            examples.extend(first_forfeit(job.rules, &answers));
            match kind {
                GRADE => {
                    let wants_best = condition.fails_in(&cells, "best");
                    examples.extend(mistakes(job.rules, &answers, wants_best));
                }
                NODES => examples.extend(reported_count(job.rules, &answers)),
                _ => {}
            }
        }
        for example in &mut examples {
            let fault = example.forfeit.as_ref().zip(loaded.ok().and_then(Entrant::program));
            example.traceback = fault.and_then(|(cause, own)| traceback_of(cause, &own.printed()));
        }
        let (needed, found) = (condition.text(), condition.values_text(&cells));
        let check = Check { label: label(job, &columns, &cells), needed, found, passed, examples };
        rows.push(CheckedRow { cells: cells.into_iter().map(stored).collect(), check });
    }
    let mut warnings = Vec::new();
    for doubt in context.take_warnings().iter().filter(|it| it.kind() == WarningKind::Doubt) {
        warnings.push(format!("{}: {}", job.label(), doubt.with_flags()));
    }
    if let Some(fault) = own_fault {
        let (name, cause) = (&examinee.name, fault.cause());
        warnings.push(format!("{}: {name} forfeits the rest of this job: {cause}", job.label()));
    }
    Ok((rows, warnings))
}

/// The failure of the entrant's network or evaluation, which has cost it forfeits. Any other fault,
/// such as a full disk or a changed file, is an error, since it must not become a mark.
fn own_fault(entrant: &Entrant) -> Result<Option<Error>> {
    let Err(fault) = entrant.check_fault() else { return Ok(None) };
    entrant.other_files().map_or(Ok(()), |files| files.check())?;
    match entrant.program().is_none() && confirmed_shortage(&fault.cause()).is_none() {
        true => Ok(Some(fault)),
        false => Err(fault),
    }
}

/// The board, the swept values, and the side or the opponent that tell a row from the others.
fn label(job: &PlannedJob, columns: &[String], row: &[Cell]) -> String {
    let own = columns.iter().zip(row).filter_map(|(column, cell)| match column.as_str() {
        "side" => Some(format!("as {}", cell.text().to_uppercase())),
        "opponent" => Some(format!("against {}", cell.text())),
        "position" => Some(format!("after {}", cell.text())),
        _ => None,
    });
    // A tournament's size counts the games against all its opponents.
    let size = if columns.iter().any(|column| column == "opponent") { "" } else { &job.size };
    let parts = [job.rules.to_string(), size.to_owned(), job.values_text()].into_iter();
    let parts = parts.filter(|part| !part.is_empty());
    parts.chain(own).collect::<Vec<_>>().join(", ")
}
