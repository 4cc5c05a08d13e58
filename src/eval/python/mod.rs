//! `python:FILE`: an evaluation in Python, for our own searches.

mod pool;

use std::sync::Arc;

use serde_json::json;

use super::cached::CachedEvaluator;
use super::custom::{BatchFault, Custom};
use super::evaluator::Evaluator;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Game, Rules, Side};
use crate::program::{Deadline, FileVersions, printable};

pub use pool::{HostScript, PythonPool};

const SCRIPT: HostScript = HostScript {
    source: include_str!("evaluate_host.py"),
    noun: "evaluation",
    example: "python:mine.py",
    requirement: "load in Python 3, and define `evaluate(observation, configuration)`",
    loading_ms: 60_000,
    environment: &[],
    setup: |rules| json!({"method": "load", "configuration": rules.configuration(), "seconds": VALUE_SECONDS}),
};
const VALUE_SECONDS: u64 = 10;
/// Small enough that the values and an error message fit in one answer from the host.
const BOARDS_PER_REQUEST: usize = 24;

pub fn prepare(name: &str, file: &str, rules: Rules, versions: FileVersions) -> Result<Custom> {
    let pool = PythonPool::load(&SCRIPT, file, rules, versions)?;
    let (source, other_files) = (pool.code.source().into(), pool.code.files.clone());
    let build = move |stop: &Stop| -> Box<dyn Evaluator> {
        let (cache, pool, stop) = (pool.cache.clone(), pool.clone(), stop.clone());
        let ask = move |games: &[&Game], me| Ok(values(&pool, games, me, &stop)?);
        Box::new(CachedEvaluator::new(ask).with_cache(cache))
    };
    Ok(Custom::new(name, Arc::new(build)).of_file(source, other_files))
}

fn values(
    pool: &PythonPool,
    games: &[&Game],
    me: Side,
    stop: &Stop,
) -> Result<Vec<f64>, BatchFault> {
    let mut values = Vec::new();
    for some in games.chunks(BOARDS_PER_REQUEST) {
        let (boards, before) = (Vec::from_iter(some.iter().map(|game| digits(game))), values.len());
        values.extend(ask(pool, &boards, me, stop).map_err(|(at, why)| match at {
            _ if stop.is_requested() => BatchFault::Stopped,
            Some(at) => BatchFault::At(before + at.min(some.len() - 1), why),
            None if some.len() == 1 => BatchFault::At(before, why),
            None => BatchFault::Somewhere(why),
        })?);
    }
    Ok(values)
}

/// Sends one request. An error has its board's index, if known, and discards the process.
fn ask(
    pool: &PythonPool,
    boards: &[String],
    me: Side,
    stop: &Stop,
) -> Result<Vec<f64>, (Option<usize>, String)> {
    let mut process = pool.take(stop).map_err(|failure| (None, failure.detail))?;
    let request = json!({ "method": "answer", "boards": boards, "mark": me as u8 + 1 });
    // The host enforces the time limit; this deadline covers calls that it cannot interrupt.
    let deadline = Deadline::new(1000 * VALUE_SECONDS * (boards.len() as u64 + 1), "value");
    let answer = pool.code.ask(&mut process, &request, deadline).map_err(|failure| {
        let why = failure.detail;
        let hung = why.split_once("hung ").and_then(|(_, rest)| rest.split_once(' '));
        hung.map_or((None, why.clone()), |(at, why)| (at.parse().ok(), why.to_owned()))
    })?;
    let (numbers, why) = answer.split_once("! ").unwrap_or((&answer, "it gave no value"));
    let values: Vec<f64> = numbers.split_whitespace().map_while(|n| n.parse().ok()).collect();
    if values.len() != boards.len() {
        return Err((Some(values.len()), printable(why)));
    }
    pool.put_back(process);
    Ok(values)
}

/// The board as a string with one digit for each cell, in the order of `Game::marks`.
fn digits(game: &Game) -> String {
    game.marks().into_iter().map(|mark| char::from(b'0' + mark)).collect()
}
