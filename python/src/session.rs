//! One use of the library from Python: its workers, its callables, and what it has to report.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use ttt_lab::by_name::{self, Call};
use ttt_lab::{
    Agent, AgentSpec, CachedEvaluator, Choice, Context, Dice, Error, Evaluation, Move, Progress,
    Rules, WarningKind,
};

use crate::answer::{Answer, dictionary};
use crate::argument::Argument;
use crate::callables::{self, SharedCallable};
use crate::game::Game;
use crate::network::Network;
use crate::workers::{OwnAgents, Workers, lock};

/// Python's handle on worker threads and callables. It is unusable after its first failure.
#[pyclass(module = "ttt_lab._native")]
pub struct Session {
    workers: Workers,
    reporter: Reporter,
    evaluators: Vec<CachedEvaluator>,
    agents: Vec<Arc<SharedCallable>>,
    has_network: bool,
}

struct Reporter {
    progress: Arc<Mutex<Option<Progress>>>,
    context: Context,
    /// The Python callback that receives the progress, the new warnings and the new notes.
    listener: Py<PyAny>,
}

impl Reporter {
    /// Passes on the progress, and the library's new warnings and notes followed by `own_warnings`.
    fn report(&self, py: Python, own_warnings: Vec<String>) -> PyResult<()> {
        let (mut warnings, mut notes) = (Vec::new(), Vec::new());
        for warning in self.context.take_warnings() {
            match warning.kind() {
                WarningKind::Note | WarningKind::Resuming => notes.push(warning.to_string()),
                _ => warnings.push(warning.to_string()),
            }
        }
        warnings.extend(own_warnings);
        let progress = lock(&self.progress).clone().filter(|progress| !progress.is_over());
        let progress = progress.as_ref().map(|at| (at.unit(), at.done(), at.total(), at.note()));
        self.listener.call1(py, (progress, warnings, notes)).map(drop)
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(listener: Py<PyAny>, insist: bool) -> Self {
        let progress = Arc::new(Mutex::new(None));
        let latest = progress.clone();
        let context = Context::new().insist(insist);
        let context = context.on_progress(move |progress| *lock(&latest) = Some(progress.clone()));
        Self {
            workers: Workers::new(context.clone()),
            reporter: Reporter { progress, context, listener },
            evaluators: Vec::new(),
            agents: Vec::new(),
            has_network: false,
        }
    }

    #[getter]
    fn is_usable(&self) -> bool {
        self.workers.are_usable()
    }

    #[getter]
    fn has_callables(&self) -> bool {
        self.has_network || !(self.agents.is_empty() && self.evaluators.is_empty())
    }

    fn agent(&mut self, name: String, choose: Py<PyAny>) -> Argument {
        let callbacks = self.workers.callbacks.clone();
        let callable =
            Arc::new(SharedCallable { name, choose, callbacks, first_forfeit: Default::default() });
        self.agents.push(callable.clone());
        Argument(callables::agent(callable).into())
    }

    fn evaluation(&mut self, name: String, values: Py<PyAny>, in_batches: bool) -> Argument {
        let callbacks = self.workers.callbacks.clone();
        let evaluator = callables::evaluator(values, callbacks).in_batches(in_batches);
        self.evaluators.push(evaluator.clone());
        Argument(by_name::Argument::Evaluation(Evaluation::custom(name, move || evaluator.clone())))
    }

    fn network(&mut self, name: String, function: Py<PyAny>) -> Network {
        self.has_network = true;
        Network::of_callable(name, function, self.workers.callbacks.clone())
    }

    fn call(
        &mut self,
        py: Python,
        job: &str,
        settings: Vec<(String, Vec<Py<Argument>>)>,
        threads: Option<usize>,
    ) -> PyResult<Answer> {
        let call = settings.iter().fold(Call::new(job), |call, (name, values)| {
            call.set(name, values.iter().map(|value| value.get().0.clone()))
        });
        let context = threads.into_iter().fold(self.context(), Context::threads);
        self.job(py, move || call.run(&context)).map(|answer| Answer(answer.into()))
    }

    fn read(&mut self, py: Python, folder: PathBuf) -> PyResult<Answer> {
        let context = self.context();
        self.job(py, move || by_name::read(folder, &context)).map(|answer| Answer(answer.into()))
    }

    fn table<'py>(
        &mut self,
        py: Python<'py>,
        answer: &Answer,
        name: String,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (answer, context) = (answer.0.clone(), self.context());
        dictionary(py, &*self.job(py, move || answer.table(&name, &context))?)
    }

    /// The agent's move, or all its best moves. A session caches one agent, built for one board.
    fn moves(
        &mut self,
        py: Python,
        agent: &Argument,
        game: Py<Game>,
        seed: u64,
        is_new_game: bool,
        all_best: bool,
    ) -> PyResult<Vec<String>> {
        // Copy the game, so that other Python threads can use it during the search.
        let game = game.try_borrow(py)?.0.clone();
        let player = self.player(agent, game.rules())?;
        let task = move |own_agents: &mut OwnAgents| {
            let (agent, dice) = (player.agent_on(own_agents, 0)?, &mut Dice::new(seed));
            if is_new_game {
                agent.new_game();
            }
            let choices = if all_best {
                agent.best_moves(&game, dice)
            } else {
                vec![agent.choose(&game, dice)]
            };
            let cells = choices.into_iter().map(|choice| player.cell(agent, choice));
            let mut cells = cells.collect::<Result<Vec<_>, _>>()?;
            cells.sort_by_key(|cell| cell.action(game.rules()));
            Ok(cells.iter().map(Move::to_string).collect::<Vec<_>>())
        };
        self.run(py, [task]).map(|moves| moves.concat())
    }
}

impl Session {
    pub fn player(&self, agent: &Argument, rules: Rules) -> PyResult<Player> {
        Ok(Player { spec: agent.as_agent()?, rules, context: self.context() })
    }

    /// Runs tasks that ask an agent for moves. They report no progress or warnings.
    pub fn run<T: Send + 'static>(
        &mut self,
        py: Python,
        tasks: impl IntoIterator<Item: FnOnce(&mut OwnAgents) -> Result<T, Error> + Send + 'static>,
    ) -> PyResult<Vec<T>> {
        // Cached values are dropped, since a network may have been trained since the last move.
        self.evaluators.iter().for_each(CachedEvaluator::forget);
        self.workers.run(py, tasks, &|| Ok(()))
    }

    pub fn context(&self) -> Context {
        self.workers.context().clone()
    }

    pub fn job<T: Send + 'static>(
        &mut self,
        py: Python,
        job: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let tick = || self.reporter.report(py, Vec::new());
        let result = self.workers.run(py, [|_: &mut OwnAgents| job()], &tick)?.swap_remove(0);
        let forfeits = self.agents.drain(..).filter_map(|callable| {
            let why = callable.first_forfeit.get()?;
            Some(format!("the first forfeit by {} was illegal: {why}", callable.name))
        });
        self.reporter.report(py, forfeits.collect()).map(|()| result)
    }
}

/// The spec and rules of an agent that Python asks for moves directly, outside any job.
#[derive(Clone)]
pub struct Player {
    spec: AgentSpec,
    rules: Rules,
    context: Context,
}

impl Player {
    /// The worker's own copy of its agent `number`. Each is built on first use, in order.
    pub fn agent_on<'a>(
        &self,
        own_agents: &'a mut OwnAgents,
        number: usize,
    ) -> Result<&'a mut dyn Agent, Error> {
        if own_agents.len() == number {
            own_agents.push(self.spec.build_in(self.rules, &self.context)?);
        }
        Ok(&mut *own_agents[number])
    }

    /// The chosen move. A forfeit is an error, since there is no referee to score it.
    pub fn cell(&self, agent: &dyn Agent, choice: Choice) -> Result<Move, Error> {
        self.context.check()?;
        choice.cell().ok_or_else(|| {
            let why = agent.forfeit_detail().map(|why| format!(": {why}")).unwrap_or_default();
            Error::other(format!("{} gave no legal move{why}", self.spec.name()))
        })
    }
}
