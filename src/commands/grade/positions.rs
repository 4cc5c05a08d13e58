//! The positions that `grade` uses, from a sample or a file, and the choice of their judge.

use super::Grade;
use super::answers::most_empty_cells;
use super::sample::{default_plies, judged_plies, sample};
use crate::arena::cost::PositionKinds;
use crate::base::error::{Error, Message, Result, message, set, setting};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::commands::request::judge::{Judge, first_ply_within};
use crate::commands::request::{JudgedWork, Lineup};
use crate::files::Position;

pub const DEFAULT_SAMPLE: u64 = 1000;

/// The positions on which agents or evaluations are graded.
pub struct GradingSet {
    /// All positions, including finished games.
    pub positions: Box<dyn Iterator<Item = Result<Position>>>,
    /// The number of unfinished positions; unknown for a pipe.
    pub total: Option<usize>,
    pub kinds: PositionKinds,
    pub judge: Option<Judge>,
    /// A note that describes the sample, if there is one.
    pub note: Option<Message>,
}

impl Grade {
    /// Opens the positions to grade and picks their judge. A file is streamed, not loaded whole.
    pub(super) fn grading_set(&self, context: &Context) -> Result<GradingSet> {
        let (test, mut kinds) = (&self.positions, PositionKinds::default());
        let (positions, is_pipe, note): (Box<dyn Iterator<Item = _>>, _, _) = if test.is_given {
            let stream = test.given.open(self.lineup.rules, context, |position| {
                if test.cap.is_none() || kinds.total() < test.most() {
                    kinds.add(&position.game);
                }
                Ok(())
            })?;
            (stream.positions, stream.total.is_none(), None)
        } else {
            let (positions, note) = self.draw(test.sample_size(DEFAULT_SAMPLE)?, context)?;
            positions.iter().for_each(|position| kinds.add(&position.game));
            (Box::new(positions.into_iter().map(Ok)), false, Some(note))
        };
        // A pipe's later positions are unknown, so assume that they may have no stones.
        let judge = self.appoint_judge(if is_pipe { 0 } else { kinds.fewest_stones() }, context)?;
        Ok(GradingSet { positions, total: (!is_pipe).then(|| kinds.total()), kinds, judge, note })
    }

    pub(super) fn appoint_judge(
        &self,
        fewest_stones: usize,
        context: &Context,
    ) -> Result<Option<Judge>> {
        let Lineup { rules, seed, ref names, .. } = self.lineup;
        let most_empty = most_empty_cells(rules);
        let first_solved_ply = if self.judge.is_given() {
            self.judge.first_solved_ply(rules)
        } else if rules.playable_cells().saturating_sub(fewest_stones) > most_empty {
            // With no judge requested, the solver takes every position that it can hope to solve.
            first_ply_within(rules, most_empty)
        } else {
            1
        };
        let (at_once, first_ply) = (context.thread_count(), fewest_stones.saturating_add(1));
        let work = JudgedWork { rules, names, seed, at_once, first_ply, first_solved_ply };
        self.judge.appoint(&work, context)
    }

    /// A sample of up to `size` positions, and a note that describes it.
    pub(super) fn draw(&self, size: usize, context: &Context) -> Result<(Vec<Position>, Message)> {
        let Lineup { rules, seed, .. } = self.lineup;
        let draw = |plies| sample(rules, size, plies, seed, &context.stop);
        let is_judged = self.judge.is_given() && self.judge.first_solved_ply(rules) > 1;
        // By default the positions are late, for the solver, unless no random game gets that far.
        let prefers_late = self.positions.plies.is_none() && !is_judged;
        let plies = self.positions.plies.clone().unwrap_or_else(|| judged_plies(rules));
        let mut positions = if prefers_late { draw(default_plies(rules))? } else { Vec::new() };
        if positions.is_empty() {
            positions = draw(plies.clone())?;
        }
        let (Some(first), Some(last)) = (positions.first(), positions.last()) else {
            let (low, high) = plies.into_inner();
            let cause = format!("no random game on {rules} lasted for {low} to {high} stones");
            return Err(Error::input(cause).fix(message!["lower ", setting("plies")]));
        };
        let [fewest, most] = [first, last].map(|position| position.game.moves().len());
        let stones = format!("The sample has {fewest} to {most} stones on the board; ");
        let mut note = message![stones, set("seed", seed), " repeats it."];
        if positions.len() < size {
            let found = counted(positions.len() as u64, "distinct position");
            note = message![note, format!(" Only {found} turned up.")];
        }
        Ok((positions, note))
    }
}
