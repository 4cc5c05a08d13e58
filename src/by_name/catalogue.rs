//! The jobs that can be called by name, and how each one's results become an answer.

use serde::Serialize;

use super::answer::Answer;
use super::call::Call;
use super::runs;
use super::table::Table;
use crate::error::Result;
use crate::jobs::{self, Grade};
use crate::request::{Job, Request, Setting, Settings, Tabular};
use crate::study::grade::{AgentGrade, Blunder, EvaluationGrade};
use crate::system::Context;

/// `rows` serves any job that makes one table.
pub fn catalogue() -> Vec<Entry> {
    vec![
        entry(Gives::Run, runs::tournament),
        entry(Gives::Run, runs::compare),
        entry(Gives::Rows, rows::<jobs::Eval>),
        entry(Gives::Rows, rows::<jobs::Analyse>),
        entry(Gives::Rows, grade),
        entry(Gives::Rows, rows::<jobs::Audit>),
        entry(Gives::Rows, rows::<jobs::Solve>),
        entry(Gives::File, report),
        entry(Gives::Rows, replay),
        entry(Gives::Rows, review),
        entry(Gives::Rows, rows::<jobs::Dataset>),
        entry(Gives::Run, runs::experiment),
        entry(Gives::Run, runs::resume),
        entry(Gives::Run, runs::merge),
        entry(Gives::Run, runs::add),
        entry(Gives::Run, runs::tune),
        entry(Gives::Model, train),
        entry(Gives::File, book),
        entry(Gives::Rows, rows::<jobs::Perft>),
        entry(Gives::Rows, rows::<jobs::Bench>),
        entry(Gives::Rows, list),
    ]
}

/// What is of most interest in a job's answer.
#[derive(Serialize)]
enum Gives {
    Rows,
    Run,
    Model,
    File,
}

type Handler = Box<dyn Fn(&Call, &Context) -> Result<Answer>>;

#[derive(Serialize)]
pub struct Entry {
    pub name: &'static str,
    alias: Option<&'static str>,
    about: &'static str,
    gives: Gives,
    settings: Vec<Setting>,
    #[serde(skip)]
    pub run: Handler,
}

fn entry<R: Request>(gives: Gives, run: fn(R, &Context) -> Result<Answer>) -> Entry {
    Entry {
        name: R::NAME,
        alias: R::ALIAS,
        about: R::ABOUT,
        gives,
        settings: Settings::<R>::declared().list(),
        run: Box::new(move |call, context| run(call.request()?, context)),
    }
}

/// Every job and its settings, as JSON, from which the Python package's functions are written.
pub fn describe_jobs() -> String {
    serde_json::json!(catalogue()).to_string()
}

fn rows<J: Tabular>(job: J, context: &Context) -> Result<Answer> {
    rows_and_output(&job, context).map(|(answer, _)| answer)
}

fn rows_and_output<J: Tabular>(job: &J, context: &Context) -> Result<(Answer, J::Output)> {
    let columns = job.columns();
    let mut table = Table::new(columns.names());
    let output = job.stream(context, &mut |row| table.push(columns.cells(&row)))?;
    Ok((Answer::default().with_table("rows", table), output))
}

fn grade(job: Grade, context: &Context) -> Result<Answer> {
    let grades = job.run_in(context)?;
    if job.lineup.agents.is_empty() {
        return Ok(Answer::of_sheet(EvaluationGrade::columns().sheet(grades.evaluations())));
    }
    let agents = AgentGrade::columns().sheet(grades.agents());
    if job.blunders.is_none() {
        return Ok(Answer::of_sheet(agents));
    }
    let blunders = Blunder::columns().sheet(&grades.blunders());
    Ok(Answer::of_sheet(blunders).with_table("grades", Table::of(agents)))
}

fn review(job: jobs::Review, context: &Context) -> Result<Answer> {
    let Some(by) = job.by else { return rows(job, context) };
    Ok(Answer::of_sheet(by.sheet(&job.run_in(context)?)))
}

fn train(job: jobs::Train, context: &Context) -> Result<Answer> {
    let (mut answer, trained) = rows_and_output(&job, context)?;
    answer.evaluation = Some(trained.evaluation());
    Ok(answer.with_fact("seed", trained.seed().to_string()))
}

fn replay(job: jobs::Replay, context: &Context) -> Result<Answer> {
    Ok(Answer::of_sheet(job.open(context)?.sheet()))
}

fn list(job: jobs::List, _: &Context) -> Result<Answer> {
    job.sheet().map(Answer::of_sheet)
}

fn report(job: jobs::Report, context: &Context) -> Result<Answer> {
    job.run_in(context).map(|page| Answer::default().with_fact("file", page))
}

fn book(job: jobs::BuildBook, context: &Context) -> Result<Answer> {
    job.run_in(context).map(|()| Answer::default().with_fact("file", job.out))
}
