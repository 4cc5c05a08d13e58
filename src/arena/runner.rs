//! Plays a contest on several threads, and hands over its games in order.
//!
//! Workers claim short chunks of games and encode them. The calling thread counts the chunks and
//! commits them.

use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::contest::Contest;
use super::record::{GameFacts, GameRecord};
use super::referee::Referee;
use super::tally::Tally;
use crate::agent::check_faults;
use crate::base::error::Result;
use crate::base::system::{Backlog, Context, Stop, lock};

/// The target time for a chunk: long enough to make the hand-over cheap, short enough to share the
/// last games evenly.
const CHUNK_TIME: Duration = Duration::from_millis(2);
const MAX_CHUNK_GAMES: u64 = 2048;
/// Workers run ahead of a slow game until this many bytes for each worker wait to be committed.
const WINDOW_BYTES_EACH: usize = 2 << 20;
/// Extra buffer space behind a very slow game, since idle cores then cost more than memory does.
const STALLED_EXTRA_BYTES: usize = 512 << 20;
/// The most committed chunks that are kept for each worker, to use their memory again.
const SPARE_CHUNKS_EACH: usize = 16;

/// Consecutive games in the form that their consumer wants, made on a worker's thread.
pub trait Batch: Send {
    fn push(&mut self, record: &GameRecord);
    /// Keeps the first `games`.
    fn truncate(&mut self, games: usize);
    /// The batch's approximate size in memory.
    fn bytes(&self) -> usize;
}

struct GameChunk<B> {
    /// The number of games before this chunk.
    start: u64,
    facts: Vec<GameFacts>,
    batch: B,
}

/// Plays the games that `tally` has not counted yet, until all are played or the job is cancelled.
pub fn play_games<B: Batch>(
    contest: &Contest,
    tally: &mut Tally,
    context: &Context,
    new_batch: impl Fn() -> B + Sync,
    mut commit: impl FnMut(&B, &mut Tally) -> Result<()>,
) -> Result<()> {
    let (schedule, threads) = (&contest.schedule, context.check_threads()?);
    let (halt, spare) = (&Stop::default(), &Mutex::new(Vec::new()));
    // The pairing of the chunk that was played last, and the size that its time suggests.
    let next_size = &Mutex::new((0, 1));
    let (mut claimed, total) = (tally.played(), schedule.total_games());
    let most_chunks = usize::try_from(total - claimed).unwrap_or(usize::MAX);
    let chunks = std::iter::from_fn(|| {
        if claimed == total || halt.is_requested() {
            return None;
        }
        let (start, (timed, size)) = (claimed, *lock(next_size));
        let pairing = schedule.fixture(start).pairing;
        claimed = schedule.ends[pairing].min(start + if pairing == timed { size } else { 1 });
        Some((pairing, start..claimed))
    });
    let new_chunk = &|| GameChunk { start: 0, facts: Vec::new(), batch: new_batch() };
    let worker = |_| {
        let mut referee: Option<Referee> = None;
        move |(pairing, games): (usize, Range<u64>)| {
            // Free the last pairing's agents before building the next's.
            referee.take_if(|referee| referee.pairing != pairing);
            let referee = referee.get_or_insert_with(|| Referee::new(contest, pairing, halt));
            let mut chunk = lock(spare).pop().unwrap_or_else(new_chunk);
            let started = Instant::now();
            chunk.start = games.start;
            for played in games {
                let Some(record) = referee.play(played) else { break };
                chunk.batch.push(record);
                chunk.facts.push(record.facts);
            }
            let done = chunk.facts.len() as u64;
            let size = if started.elapsed() < CHUNK_TIME { 2 * done } else { done / 2 };
            *lock(next_size) = (pairing, size.clamp(1, MAX_CHUNK_GAMES));
            Ok(chunk)
        }
    };
    let sink = |mut chunk: GameChunk<B>| {
        let has_forfeit = chunk.facts.iter().any(|facts| facts.reason.is_forfeit());
        // Ctrl-C may have killed an external program too, so a forfeit after it may be spurious.
        let is_doubtful = has_forfeit && context.stop.is_requested();
        if is_doubtful || tally.is_complete() || chunk.start != tally.played() {
            return Ok(());
        } else if has_forfeit {
            check_faults(&contest.entrants)?;
        }
        chunk.batch.truncate(tally.count(&chunk.facts));
        if tally.is_complete() {
            halt.request();
        }
        commit(&chunk.batch, tally)?;
        chunk.facts.clear();
        chunk.batch.truncate(0);
        let mut spare = lock(spare);
        spare.push(chunk);
        spare.truncate(SPARE_CHUNKS_EACH * threads);
        Ok(())
    };
    let most = threads * WINDOW_BYTES_EACH;
    let backlog = Backlog {
        size_of: |chunk: &GameChunk<B>| chunk.batch.bytes() + size_of_val(&chunk.facts[..]),
        wake_above: most / 2,
        most,
        most_if_stalled: most + STALLED_EXTRA_BYTES,
    };
    context.map_with_backlog(halt.clone(), backlog, chunks.take(most_chunks), worker, sink)
}

impl Contest {
    /// Plays every game, shows each to `watch`, and writes nothing. It stops short if cancelled.
    pub fn tally(&self, context: &Context, mut watch: impl FnMut(&GameRecord)) -> Result<Tally> {
        self.try_tally(context, &mut |record| {
            watch(record);
            Ok(())
        })
    }

    /// Like [`tally`](Self::tally), but an error from `watch` ends the games.
    pub fn try_tally(
        &self,
        context: &Context,
        watch: &mut dyn FnMut(&GameRecord) -> Result<()>,
    ) -> Result<Tally> {
        let mut tally = Tally::new(self.schedule.clone());
        let meter = context.meter("games", self.schedule.total_games());
        play_games(self, &mut tally, context, Vec::new, |records, tally| {
            for record in records {
                if record.reason().is_forfeit() {
                    tally.explain_forfeit(record.number(), &record.forfeit_detail);
                }
                watch(record)?;
            }
            meter.set(tally.played());
            Ok(())
        })?;
        Ok(tally)
    }
}

impl Batch for Vec<GameRecord> {
    fn push(&mut self, record: &GameRecord) {
        self.push(record.clone());
    }

    fn truncate(&mut self, games: usize) {
        self.truncate(games);
    }

    fn bytes(&self) -> usize {
        self.iter().map(|record| size_of::<GameRecord>() + size_of_val(record.moves())).sum()
    }
}
