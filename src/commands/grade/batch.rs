//! Puts a question about each of many positions to an agent or the solver, on all threads.

use crate::agent::Entrant;
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::Result;
use crate::base::system::{Context, Meter, Stop};
use crate::board::Game;
use crate::files::Position;

/// Unfinished positions that are answered together.
pub struct PositionBatch<'a> {
    pub positions: &'a [Position],
    /// The number of positions in earlier batches.
    pub before: usize,
    /// Advances by one for each answer.
    pub meter: &'a Meter<'a>,
    pub context: &'a Context,
}

impl PositionBatch<'_> {
    /// Asks an agent about each position. Each thread has a copy from `build`. The dice are those
    /// that `analyse` gives the agent with this `number`, from 0, so both draw the same moves.
    pub fn ask<A, T: Send>(
        &self,
        entrant: &Entrant,
        (seed, number): (u64, usize),
        build: fn(&Entrant, &Stop) -> A,
        question: impl Fn(&mut A, &Game, &mut Dice) -> T + Sync,
    ) -> Result<Vec<T>> {
        let question = &question;
        let answers = self.map(|stop| {
            let mut agent = build(entrant, &stop);
            let mut source = DiceSource::new(seed, Purpose::Analysis, number as u64);
            move |at| {
                let dice = &mut source.dice((self.before + at) as u64);
                Ok(question(&mut agent, &self.positions[at].game, dice))
            }
        })?;
        entrant.check_fault().map(|()| answers)
    }

    /// An answer for each position. `worker` gives a thread its function from index to answer.
    pub(super) fn map<T: Send, W: FnMut(usize) -> Result<T>>(
        &self,
        worker: impl Fn(Stop) -> W + Sync,
    ) -> Result<Vec<T>> {
        let worker = |stop: Stop| {
            let mut answer = worker(stop.clone());
            move |at| {
                let answer = stop.check().and_then(|()| answer(at))?;
                // The answer of a search that was stopped is invalid.
                stop.check().map(|()| answer)
            }
        };
        let mut answers = Vec::new();
        self.context.map_in_order(0..self.positions.len(), worker, |answer| {
            answers.push(answer);
            self.meter.add(1);
            Ok(())
        })?;
        Ok(answers)
    }
}
