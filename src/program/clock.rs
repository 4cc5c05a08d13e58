//! A time limit that charges a program only for time in which it could run.

use std::time::{Duration, Instant};

use super::failure::{Failure, FailureKind};
use super::tasks::{Schedstat, tasks_below};
use crate::base::text::grouped;

const LONGEST_TICK: Duration = Duration::from_millis(20);

/// A time limit. It pauses while ttt-lab is suspended, and on Linux while the program waits for a core.
pub struct Deadline {
    limit: Duration,
    /// What the program must send, such as "move", for the timeout message.
    awaited: &'static str,
    checked: Instant,
    elapsed: Duration,
    /// Each thread's id and scheduler times at the last check. `None` during the first tick, so
    /// that a quick answer costs no read of `/proc`.
    threads: Option<Vec<(u32, Schedstat)>>,
    /// The running and waiting time of all threads since the first check.
    spent: Schedstat,
}

impl Deadline {
    pub fn new(ms: u64, awaited: &'static str) -> Self {
        Self {
            limit: Duration::from_millis(ms),
            awaited,
            checked: Instant::now(),
            elapsed: Duration::ZERO,
            threads: None,
            spent: Schedstat::default(),
        }
    }

    /// How long to wait between checks, and so by how much a program can overrun.
    pub(super) fn tick(&self) -> Duration {
        (self.limit / 10).min(LONGEST_TICK)
    }

    pub(super) fn is_check_due(&self) -> bool {
        self.checked.elapsed() >= self.tick()
    }

    /// Fails once the process `child`, with its descendants, has exceeded the time limit.
    pub(super) fn check(&mut self, child: u32) -> Result<(), Failure> {
        let gap = std::mem::replace(&mut self.checked, Instant::now()).elapsed();
        let (before, is_first) = (self.spent, self.threads.is_none());
        let is_waiting = self.sample(child);
        // A long gap between checks means that ttt-lab was suspended or starved of CPU. Then charge
        // the program only for the time that the kernel accounted to it.
        let counted = (self.spent.running - before.running) + (self.spent.waiting - before.waiting);
        self.elapsed += gap.min(if is_first { self.tick() } else { counted.max(2 * LONGEST_TICK) });
        if is_waiting || self.charged() <= self.limit {
            return Ok(());
        }
        let ms = grouped(self.limit.as_millis() as u64);
        Err(FailureKind::Timeout.because(format!("no {} within {ms} ms", self.awaited)))
    }

    fn charged(&self) -> Duration {
        let unhindered = self.elapsed.saturating_sub(self.spent.waiting);
        // Threads that wait for one another's cores must not earn their program more time.
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
        unhindered.max(self.elapsed.min(self.spent.running / cores))
    }

    /// Adds what the threads have spent. Returns whether the program is in a wait for a core that
    /// the kernel has not counted yet.
    fn sample(&mut self, child: u32) -> bool {
        let tasks = tasks_below(child);
        let now: Vec<_> =
            tasks.iter().filter_map(|task| Some((task.id, task.schedstat()?))).collect();
        let before = self.spent;
        if let Some(known) = &self.threads {
            for (id, times) in &now {
                let last = known.iter().find(|it| it.0 == *id).map(|it| it.1).unwrap_or_default();
                self.spent.running += times.running.saturating_sub(last.running);
                self.spent.waiting += times.waiting.saturating_sub(last.waiting);
            }
        }
        let is_counted = now.iter().any(|(_, times)| *times != Schedstat::default());
        self.threads = Some(now);
        is_counted && self.spent == before && tasks.iter().any(|task| task.is_runnable())
    }
}
