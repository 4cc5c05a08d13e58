//! Python callables as agents and evaluations. `ttt_lab/_callables.py` has the other half.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyDict, PyList, PyTuple};
use ttt_lab::{Agent, AgentSpec, CachedEvaluator, Choice, Dice, Reason, Side};

use crate::game::Game;
use crate::workers::Callbacks;

/// What all the agents that are built from one callable share.
pub struct SharedCallable {
    pub name: String,
    /// The Python function: it takes the agent's id, the game, its actions so far, and a seed on a
    /// game's first move.
    pub choose: Py<PyAny>,
    pub callbacks: Callbacks,
    pub first_forfeit: OnceLock<String>,
}

pub fn agent(callable: Arc<SharedCallable>) -> AgentSpec {
    let built = AtomicU64::new(0);
    AgentSpec::custom(&callable.name.clone(), move || CallableAgent {
        callable: callable.clone(),
        number: built.fetch_add(1, Ordering::Relaxed),
        is_in_game: false,
        forfeit_detail: None,
    })
}

struct CallableAgent {
    callable: Arc<SharedCallable>,
    number: u64,
    is_in_game: bool,
    forfeit_detail: Option<String>,
}

impl Agent for CallableAgent {
    fn choose(&mut self, game: &ttt_lab::Game, dice: &mut Dice) -> Choice {
        // Draw the seed as a `python:FILE` agent does, so that both forms play the same games.
        let seed = (!std::mem::replace(&mut self.is_in_game, true)).then(|| dice.word() as u32);
        let (callable, number, game) = (self.callable.clone(), self.number, game.clone());
        let chosen = self.callable.callbacks.run(move |py| {
            let actions = Vec::from_iter(game.moves().iter().map(|cell| cell.action(game.rules())));
            let arguments = (number, Game(game.clone()), actions, seed);
            read_answer(&game, &callable.choose.bind(py).call1(arguments)?)
        });
        self.forfeit_detail = None;
        match chosen {
            Some(Ok(choice)) => choice,
            Some(Err(what)) => {
                let forfeit_detail = self.forfeit_detail.insert(format!("it returned {what}"));
                self.callable.first_forfeit.get_or_init(|| forfeit_detail.clone());
                Choice::forfeit(Reason::Illegal)
            }
            None => Choice::forfeit(Reason::Crash),
        }
    }

    fn new_game(&mut self) {
        self.is_in_game = false;
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.forfeit_detail.as_deref()
    }
}

/// Reads a callable's result, which is a move or a dictionary with one, or says why it is neither.
fn read_answer(game: &ttt_lab::Game, returned: &Bound<PyAny>) -> PyResult<Result<Choice, String>> {
    let (mut action, mut figures) = (returned.clone(), [None, None, None]);
    if let Ok(answer) = returned.cast::<PyDict>()
        && let Some(inner) = answer.get_item("move")?
    {
        action = inner;
        for (figure, key) in figures.iter_mut().zip(["value", "depth", "nodes"]) {
            let given = answer.get_item(key)?.filter(|given| !given.is_none());
            *figure = given.map(|given| number_text(&given)).transpose()?;
        }
    }
    let figures = figures.each_ref().map(Option::as_deref);
    Ok(Choice::read_answer(game, &move_text(game, &action)?, figures))
}

/// A cell's name, an action or `(row, column)` in plain digits. Anything else is as it prints.
fn move_text(game: &ttt_lab::Game, action: &Bound<PyAny>) -> PyResult<String> {
    if let Ok(name) = action.extract::<String>()
        && let Some(cell) = game.legal_moves().iter().find(|cell| cell.to_string() == name)
    {
        return Ok(cell.action(game.rules()).to_string());
    }
    let is_sequence = action.is_instance_of::<PyTuple>()
        || action.is_instance_of::<PyList>()
        || action.hasattr("shape")?;
    let part = |at: usize| whole_number(&action.get_item(at).ok()?);
    let is_pair = is_sequence && action.len().is_ok_and(|length| length == 2);
    match (whole_number(action), is_pair.then(|| part(0).zip(part(1))).flatten()) {
        (Some(number), _) => Ok(number.to_string()),
        (_, Some((row, column))) => Ok(format!("({row}, {column})")),
        _ => Ok(action.repr()?.to_string()),
    }
}

fn whole_number(number: &Bound<PyAny>) -> Option<i64> {
    number.extract().ok().filter(|_| !number.is_instance_of::<PyBool>())
}

fn number_text(number: &Bound<PyAny>) -> PyResult<String> {
    match (whole_number(number), number.extract::<f64>()) {
        (Some(whole), _) => Ok(whole.to_string()),
        (_, Ok(real)) => Ok(real.to_string()),
        _ => Ok(number.repr()?.to_string()),
    }
}

/// Wraps the Python function `values(games, concatenated boards, searching side's mark)`.
pub fn evaluator(values: Py<PyAny>, callbacks: Callbacks) -> CachedEvaluator {
    let values = Arc::new(values);
    CachedEvaluator::new(move |games, me| {
        let boards: Vec<u8> = games.iter().flat_map(|game| game.marks()).collect();
        let games: Vec<Game> = games.iter().map(|&game| Game(game.clone())).collect();
        let (values, mark) = (values.clone(), if me == Side::X { 1 } else { 2 });
        let found = callbacks.run(move |py| {
            values.bind(py).call1((games, PyByteArray::new(py, &boards), mark))?.extract()
        });
        found.ok_or_else(|| "it raised an exception".into())
    })
}
