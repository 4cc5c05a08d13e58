//! Runs tasks of very uneven cost in parallel, and delivers their results in order.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::context::{Context, Stop};
use super::{lock, unpoisoned};
use crate::base::error::Result;

/// By default, how many results may wait for a slow task or sink.
const WINDOW: usize = 8192;
/// The longest that a result, or a request to stop, waits for the calling thread.
const POLL: Duration = Duration::from_millis(20);
/// The work is stalled once the next result has been awaited for this long.
const STALL_TIMEOUT: Duration = Duration::from_secs(1);

/// Limits on the results that wait for the sink, which bound their memory.
pub struct Backlog<U> {
    /// A result's size, in the unit of the limits.
    pub size_of: fn(&U) -> usize,
    /// Up to this size, results wait for the next [`POLL`]. Each time that the calling thread wakes,
    /// it may take a core from a worker.
    pub wake_above: usize,
    /// Workers pause above this size.
    pub most: usize,
    pub most_if_stalled: usize,
}

impl Context {
    /// Runs `tasks` in parallel, passing results to `sink` in order until the first error. Each
    /// thread calls `worker` once for its task function, which must obey the given `Stop`.
    pub(crate) fn map_in_order<T, U: Send, W: FnMut(T) -> Result<U>>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        worker: impl Fn(Stop) -> W + Sync,
        sink: impl FnMut(U) -> Result<()>,
    ) -> Result<()> {
        self.map_until_halted(Stop::default(), tasks, worker, sink)
    }

    /// Like [`map_in_order`](Self::map_in_order), for `tasks` that may block on input. The iterator
    /// must end once `halt` is requested, which happens whenever the work ends.
    pub(crate) fn map_until_halted<T, U: Send, W: FnMut(T) -> Result<U>>(
        &self,
        halt: Stop,
        tasks: impl Iterator<Item = T> + Send,
        worker: impl Fn(Stop) -> W + Sync,
        sink: impl FnMut(U) -> Result<()>,
    ) -> Result<()> {
        let backlog =
            Backlog { size_of: |_| 1, wake_above: 0, most: WINDOW, most_if_stalled: WINDOW };
        self.map_with_backlog(halt, backlog, tasks, worker, sink)
    }

    /// Like [`map_until_halted`](Self::map_until_halted), with other limits on waiting results.
    pub(crate) fn map_with_backlog<T, U: Send, W: FnMut(T) -> Result<U>>(
        &self,
        halt: Stop,
        backlog: Backlog<U>,
        tasks: impl Iterator<Item = T> + Send,
        worker: impl Fn(Stop) -> W + Sync,
        mut sink: impl FnMut(U) -> Result<()>,
    ) -> Result<()> {
        let pool = self.pool(tasks.size_hint().1.unwrap_or(usize::MAX))?;
        let tasks = Mutex::new(tasks.enumerate());
        let state = QueueState {
            results: VecDeque::new(),
            delivered: 0,
            size: 0,
            workers: pool.current_num_threads(),
            is_stalled: false,
            is_sink_asleep: false,
        };
        let (room, ready, abandoned) = Default::default();
        let queue = ResultQueue { state: Mutex::new(state), backlog, room, ready, halt, abandoned };
        let claim = || lock(&tasks).next().filter(|_| !queue.abandoned.is_requested());
        let work = || {
            let _guard = ExitGuard { queue: &queue, is_worker: true };
            let mut work = worker(queue.halt.clone());
            while let Some((number, task)) = claim() {
                queue.put(number, work(task));
            }
        };
        beside_workers(&pool, &work, &mut || {
            let _guard = ExitGuard { queue: &queue, is_worker: false };
            while let Some(result) = queue.take(&self.stop) {
                sink(result?)?;
            }
            Ok(())
        })
    }
}

/// Runs `work` on each thread of `pool`, and `own_work` on this one. It is compiled only once.
fn beside_workers(
    pool: &ThreadPool,
    work: &(dyn Fn() + Sync),
    own_work: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    pool.in_place_scope(|scope| {
        (0..pool.current_num_threads()).for_each(|_| scope.spawn(|_| work()));
        own_work()
    })
}

struct ResultQueue<U> {
    state: Mutex<QueueState<U>>,
    backlog: Backlog<U>,
    /// Wakes the workers.
    room: Condvar,
    /// Wakes the calling thread.
    ready: Condvar,
    halt: Stop,
    /// Requested once no more results will be taken.
    abandoned: Stop,
}

struct QueueState<U> {
    /// The results after those `delivered`, each with its size; `None` for a task that still runs.
    results: VecDeque<Option<(Result<U>, usize)>>,
    delivered: usize,
    size: usize,
    /// The workers that have not ended.
    workers: usize,
    is_stalled: bool,
    is_sink_asleep: bool,
}

impl<U> ResultQueue<U> {
    /// Adds the result of task `number`, and waits until there is room for more.
    fn put(&self, number: usize, result: Result<U>) {
        let Backlog { size_of, wake_above, most, most_if_stalled } = self.backlog;
        let (size, mut state) = (result.as_ref().map_or(0, size_of), lock(&self.state));
        let at = number - state.delivered;
        while state.results.len() <= at {
            state.results.push_back(None);
        }
        state.size += size;
        let is_due = result.is_err() || state.size > wake_above;
        state.results[at] = Some((result, size));
        if is_due && state.results[0].is_some() && std::mem::take(&mut state.is_sink_asleep) {
            self.ready.notify_one();
        }
        while state.size > if state.is_stalled { most_if_stalled } else { most }
            && !self.abandoned.is_requested()
        {
            state = unpoisoned(self.room.wait_timeout(state, POLL)).0;
        }
    }

    /// Waits for the next result, and passes `stop` on to the workers. `None` once they have ended.
    fn take(&self, stop: &Stop) -> Option<Result<U>> {
        let (mut state, since) = (lock(&self.state), Instant::now());
        loop {
            if stop.is_requested() {
                self.halt.request();
            }
            if let Some((result, size)) = state.results.front_mut().and_then(Option::take) {
                if state.size > self.backlog.most && state.size - size <= self.backlog.most {
                    self.room.notify_all();
                }
                state.results.pop_front();
                (state.delivered, state.size) = (state.delivered + 1, state.size - size);
                (state.is_stalled, state.is_sink_asleep) = (false, false);
                return Some(result);
            } else if state.workers == 0 {
                return None;
            }
            (state.is_stalled, state.is_sink_asleep) = (since.elapsed() >= STALL_TIMEOUT, true);
            state = unpoisoned(self.ready.wait_timeout(state, POLL)).0;
        }
    }
}

/// Wakes the other threads when a worker or the calling thread leaves, even in a panic.
struct ExitGuard<'a, U> {
    queue: &'a ResultQueue<U>,
    is_worker: bool,
}

impl<U> Drop for ExitGuard<'_, U> {
    fn drop(&mut self) {
        let Self { queue, is_worker } = *self;
        if !is_worker || std::thread::panicking() {
            queue.abandoned.request();
            queue.halt.request();
        }
        lock(&queue.state).workers -= usize::from(is_worker);
        queue.ready.notify_one();
        queue.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::Error;

    #[test]
    fn results_come_in_order_and_the_first_error_ends_endless_work() {
        let mut seen = Vec::new();
        let work = |task| if task < 3 * WINDOW { Ok(task) } else { Err(Error::input(task)) };
        let ended = Context::new().threads(4).map_in_order(
            0..,
            |_| work,
            |task| {
                seen.push(task);
                Ok(())
            },
        );
        assert_eq!(ended.unwrap_err().to_string(), (3 * WINDOW).to_string());
        assert!(seen.into_iter().eq(0..3 * WINDOW));
    }

    #[test]
    fn a_panic_in_a_task_or_in_the_sink_ends_endless_work() {
        for in_task in [true, false] {
            let check = |task: usize, is_here: bool| {
                assert!(task != 100 || !is_here, "a deliberate panic");
                Ok(task)
            };
            let (work, sink) =
                (|task| check(task, in_task), |task| check(task, !in_task).map(drop));
            let run = || Context::new().threads(3).map_in_order(0.., |_| work, sink);
            assert!(std::panic::catch_unwind(run).is_err());
        }
    }
}
