//! Runs work on worker threads, while the calling thread runs all Python code.
//!
//! Only that thread ever runs Python code. It waits with the GIL released, looks out for Ctrl-C,
//! and runs users' callables on the workers' behalf. So a callable is never run twice at once,
//! sees its caller's thread-local state, and can be interrupted or debugged like any other code.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use ttt_lab::{Agent, Context, Error, ErrorKind};

use crate::exception;

const TICK: Duration = Duration::from_millis(100);
/// How long to spin before sleeping: waking a thread takes longer than most evaluations do.
const SPIN_TIME: Duration = Duration::from_micros(200);
/// A spin that lasts this long means that another program had the core.
const PREEMPTED_AFTER: Duration = Duration::from_millis(1);
/// The stack size of the library's own workers, since a job may search on the thread that runs it.
const STACK_BYTES: usize = 16 << 20;

/// A worker's agents, kept between tasks because an agent cannot move between threads. An `Agent`
/// has one, and an environment has one for each of its opponents.
pub type OwnAgents = Vec<Box<dyn Agent>>;
type Task = Box<dyn FnOnce(&mut OwnAgents) + Send>;

enum Event {
    Callback(Box<dyn FnOnce(Python) -> PyResult<()> + Send>),
    TaskEnded,
}

/// Lets a worker have Python code run on the calling thread.
#[derive(Clone)]
pub struct Callbacks {
    events: Sender<Event>,
    context: Context,
}

impl Callbacks {
    /// Runs `callback`. `None` if it or an earlier one raised an exception, which cancels the work.
    pub fn run<T: Send + 'static>(
        &self,
        callback: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let ((reply, replies), context) = (channel(), self.context.clone());
        // On an exception, cancel before the worker wakes, or it would record a forfeit.
        let callback = move |py: Python| {
            let _ = reply.send(callback(py).inspect_err(|_| context.cancel())?);
            Ok(())
        };
        self.events.send(Event::Callback(Box::new(callback))).ok()?;
        receive(&replies)
    }
}

pub struct Workers {
    threads: Vec<Sender<Task>>,
    pub callbacks: Callbacks,
    events: Mutex<Receiver<Event>>,
    /// The id of the process that owns the threads, to detect a fork. `None` once any work has
    /// failed.
    process: Option<u32>,
}

impl Workers {
    pub fn new(context: Context) -> Self {
        let (sender, events) = channel();
        let (callbacks, process) =
            (Callbacks { events: sender, context }, Some(std::process::id()));
        Self { threads: Vec::new(), callbacks, events: events.into(), process }
    }

    pub fn context(&self) -> &Context {
        &self.callbacks.context
    }

    pub fn are_usable(&self) -> bool {
        self.process == Some(std::process::id())
    }

    /// Runs the nth task on the nth worker, calling `tick` periodically until all have ended.
    pub fn run<T: Send + 'static>(
        &mut self,
        py: Python,
        tasks: impl IntoIterator<Item: FnOnce(&mut OwnAgents) -> Result<T, Error> + Send + 'static>,
        tick: &dyn Fn() -> PyResult<()>,
    ) -> PyResult<Vec<T>> {
        if !self.are_usable() {
            return Err(PyRuntimeError::new_err("the session has ended"));
        }
        let process = self.process.take();
        let started = tasks.into_iter().enumerate().map(|(at, task)| self.start(at, task));
        let results = started.collect::<PyResult<Vec<_>>>()?;
        let raised = self.serve_callbacks(py, results.len(), tick)?;
        let results = results.iter().flat_map(Receiver::try_recv).collect::<Result<Vec<T>, _>>();
        match (raised, results) {
            (Some(raised), Err(error)) if error.kind() == ErrorKind::Interrupted => {
                // Put our message, which says how to resume the run, into the `KeyboardInterrupt`.
                if raised.is_instance_of::<PyKeyboardInterrupt>(py) {
                    raised.value(py).setattr("args", (error.to_string(),))?;
                }
                Err(raised)
            }
            (Some(raised), _) => Err(raised),
            (None, results) => results.inspect(|_| self.process = process).map_err(exception),
        }
    }

    fn start<T: Send + 'static>(
        &mut self,
        number: usize,
        task: impl FnOnce(&mut OwnAgents) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<Receiver<Result<T, Error>>> {
        if number == self.threads.len() {
            let (sender, tasks) = channel::<Task>();
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                let mut own_agents = OwnAgents::new();
                while let Some(task) = receive(&tasks) {
                    task(&mut own_agents);
                }
            });
            started.map_err(|error| {
                PyRuntimeError::new_err(format!(
                    "cannot start a thread: {error}\n  the system is short of threads or memory; \
                     lower `threads`, or close the batches that you no longer use"
                ))
            })?;
            self.threads.push(sender);
        }
        let ((sender, result), events) = (channel(), self.callbacks.events.clone());
        let task = move |own_agents: &mut OwnAgents| {
            let ended = catch_unwind(AssertUnwindSafe(|| task(own_agents)));
            let fault = |_| Err(Error::other("ttt-lab met a fault of its own; please report it"));
            let _ = sender.send(ended.unwrap_or_else(fault));
            let _ = events.send(Event::TaskEnded);
        };
        let sent = self.threads[number].send(Box::new(task));
        sent.map(|()| result).map_err(|_| PyRuntimeError::new_err("a worker has ended"))
    }

    /// Runs callbacks until `tasks` tasks have ended. Gives the exception that cancelled them, if
    /// any.
    fn serve_callbacks(
        &self,
        py: Python,
        mut tasks: usize,
        tick: &dyn Fn() -> PyResult<()>,
    ) -> PyResult<Option<PyErr>> {
        let (mut raised, mut ticked) = (None, Instant::now());
        while tasks > 0 {
            let event = py.detach(|| {
                let events = lock(&self.events);
                spin_receive(&events).or_else(|| events.recv_timeout(TICK).ok())
            });
            let mut outcome = Ok(());
            match event {
                Some(Event::TaskEnded) => tasks -= 1,
                Some(Event::Callback(callback)) if raised.is_none() => outcome = callback(py),
                _ => {}
            }
            if raised.is_some() {
                // A second Ctrl-C does not wait for the workers.
                py.check_signals()?;
            } else if outcome.is_ok() && ticked.elapsed() >= TICK {
                (outcome, ticked) = (py.check_signals().and_then(|()| tick()), Instant::now());
            }
            if let Err(error) = outcome {
                self.context().cancel();
                raised = Some(error);
            }
        }
        Ok(raised)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.context().cancel();
    }
}

/// Waits for a message; `None` once the sender has gone.
fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    spin_receive(receiver).or_else(|| receiver.recv().ok())
}

/// Spins briefly for a message; `None` means that the caller should block instead.
fn spin_receive<T>(receiver: &Receiver<T>) -> Option<T> {
    thread_local!(static BUSY_UNTIL: Cell<Option<Instant>> = const { Cell::new(None) });
    let started = Instant::now();
    if BUSY_UNTIL.get().is_some_and(|until| started < until) {
        return None;
    }
    let received = loop {
        match receiver.try_recv() {
            Err(_) if started.elapsed() < SPIN_TIME => thread::yield_now(),
            received => break received.ok(),
        }
    };
    // On a busy machine a yielding thread waits behind other programs, while a woken one does not.
    // So stop spinning for a while, long enough that the next attempt costs little.
    let waited = started.elapsed();
    if waited > PREEMPTED_AFTER {
        BUSY_UNTIL.set(Some(started + (100 * waited).min(Duration::from_secs(1))));
    }
    received
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
