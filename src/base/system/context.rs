//! What every job is run with: its threads, its stop signal, and where it reports.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::lock;
use super::memory::STACK_BYTES;
use super::progress::{Meter, Observer, Progress};
use crate::base::error::{Error, Message, Result, Warning, WarningKind, message, setting};

pub const MAX_THREADS: usize = 1024;

/// The threads that a [`Job`](crate::Job) runs on, the way to cancel it, and where its progress
/// and warnings go. Clones share all of these, so one can cancel a job from another thread.
///
/// ```
/// use ttt_lab::{AgentSpec, Context, ErrorKind, Job, Rules, Tournament};
///
/// let context = Context::new().threads(2);
/// let handle = context.clone();
/// let context = context.on_progress(move |progress| {
///     if progress.done() > 100 {
///         handle.cancel();
///     }
/// });
/// let agents = AgentSpec::parse_list("random,random")?;
/// let endless = Tournament::new(Rules::default()).agents(agents).games(1_000_000_000);
/// assert_eq!(endless.run_in(&context).unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Context {
    threads: Option<usize>,
    pub(crate) stop: Stop,
    pub(crate) insists: bool,
    on_progress: Option<Arc<Observer>>,
    on_warning: Option<Arc<dyn Fn(Warning) + Send + Sync>>,
    warnings: Arc<Mutex<Vec<Warning>>>,
}

impl Context {
    /// Uses all cores, and keeps warnings for [`take_warnings`](Self::take_warnings).
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of worker threads. No game, value or score depends on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets whether to start jobs that are estimated to take years, which are otherwise refused.
    #[must_use]
    pub fn insist(self, insists: bool) -> Self {
        Self { insists, ..self }
    }

    /// Calls `observer` with each progress report, from any of the job's threads.
    #[must_use]
    pub fn on_progress(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(observer)), ..self }
    }

    /// Hands each warning to `listener` as it arises, and keeps none.
    #[must_use]
    pub fn on_warning(self, listener: impl Fn(Warning) + Send + Sync + 'static) -> Self {
        Self { on_warning: Some(Arc::new(listener)), ..self }
    }

    /// Makes this context's jobs, now and later, end with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn cancel(&self) {
        self.stop.request();
    }

    /// Returns an `Interrupted` error if this context has been cancelled.
    pub fn check(&self) -> Result<()> {
        self.stop.check()
    }

    /// Removes and returns the warnings collected since the last call.
    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// A context for a nested job: the same threads and stop, no progress, and its own warnings.
    pub(crate) fn inner(&self) -> Self {
        Self { threads: self.threads, stop: self.stop.clone(), insists: true, ..Self::default() }
    }

    /// A context for a job on one worker's thread, cancelled by that worker's `stop`.
    pub(crate) fn worker(&self, stop: Stop) -> Self {
        Self { threads: Some(1), stop, ..self.inner() }
    }

    pub(crate) fn thread_count(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        self.threads.unwrap_or_else(|| *CORES.get_or_init(cores))
    }

    pub(crate) fn check_threads(&self) -> Result<usize> {
        match self.thread_count() {
            threads @ 1..=MAX_THREADS => Ok(threads),
            threads => Err(Error::input(format!("cannot run on {threads} threads")).fix(message![
                setting("threads"),
                " runs from 1 to ",
                MAX_THREADS
            ])),
        }
    }

    /// A new pool with at most one thread for each of `tasks`. Pools are never shared, since a sink
    /// may start a job of its own while the first job's workers wait for it.
    pub(crate) fn pool(&self, tasks: usize) -> Result<ThreadPool> {
        let threads = self.check_threads()?.min(tasks.max(1));
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        builder.build().map_err(|error| Error::threads(threads, error))
    }

    /// Starts a progress meter for one stage of work, which counts `unit`s up to `total`.
    pub(crate) fn meter(&self, unit: &'static str, total: impl Into<Option<u64>>) -> Meter<'_> {
        Meter::new(self.on_progress.as_deref(), &self.stop, unit, total.into())
    }

    pub(crate) fn warn(&self, warning: Warning) {
        match &self.on_warning {
            Some(listener) => listener(warning),
            None => lock(&self.warnings).push(warning),
        }
    }

    pub(crate) fn note(&self, message: impl Into<Message>) {
        self.warn(Warning::new(WarningKind::Note, message));
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Context").field("threads", &self.thread_count()).finish_non_exhaustive()
    }
}

/// A cancellation flag, shared by its clones.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// The underlying flag, for a signal handler to set.
    #[cfg(unix)]
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// Fails if a stop was requested. A stopped search's result is invalid, so check before use.
    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::interrupted("interrupted")) } else { Ok(()) }
    }
}
