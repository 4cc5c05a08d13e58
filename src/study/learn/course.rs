//! A training from its first game to its last, with the points of its curve and its checkpoints.

use std::time::{Duration, Instant};

use super::curve::{CurvePoint, Exam};
use super::learner::Learner;
use crate::error::{ErrorKind, Result};
use crate::model::Checkpoint;
use crate::store::ModelFile;
use crate::system::{Context, Meter};

/// At most this much work is lost to a kill.
const SAVE_EVERY: Duration = Duration::from_secs(20);

/// How long a training goes on.
#[derive(Clone, Copy)]
pub enum Length {
    /// Until the model has played so many in all.
    Games(u64),
    /// The marking does not count.
    Time(Duration),
}

pub struct Course<'a> {
    pub length: Length,
    /// Of the curve, besides the one before any game.
    pub points: u32,
    pub exam: &'a Exam<'a>,
    pub file: Option<&'a ModelFile>,
}

impl Course<'_> {
    /// However it ends, the file holds every game that was played.
    pub fn run(
        &self,
        learner: &mut Learner,
        context: &Context,
        sink: &mut dyn FnMut(CurvePoint) -> Result<()>,
    ) -> Result<()> {
        let ended = self.play_and_mark(learner, context, sink);
        // A model of no games is worth a file only as a way to go on after Ctrl-C.
        let is_interrupted =
            ended.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted);
        if is_interrupted && learner.games_played() == 0 {
            self.save(learner, ModelFile::save)?;
        }
        ended
    }

    fn play_and_mark(
        &self,
        learner: &mut Learner,
        context: &Context,
        sink: &mut dyn FnMut(CurvePoint) -> Result<()>,
    ) -> Result<()> {
        let total = if let Length::Games(games) = self.length { Some(games) } else { None };
        let first = learner.games_played();
        let meter = context.meter("games", total.map(|total| total - first));
        let mut marked = None;
        for point in 0..=self.points {
            let Some(stretch) = self.stretch_to(point, first) else { continue };
            let played = self.play(stretch, learner, &meter);
            if point == self.points && played.is_ok() {
                self.save(learner, ModelFile::finish)?;
            } else if learner.games_played() > 0 {
                self.save(learner, ModelFile::save)?;
            }
            played?;
            if marked.replace(learner.games_played()) != marked {
                let point = self.exam.mark(&learner.checkpoint.model, context)?;
                point.summary().score().inspect(|score| meter.note(format!("score {score:.2}")));
                sink(point)?;
            }
        }
        Ok(())
    }

    /// What is played before a point; `None` if an earlier training, of `first` games, passed it.
    fn stretch_to(&self, point: u32, first: u64) -> Option<Length> {
        match self.length {
            Length::Games(games) => Some(games * u64::from(point) / u64::from(self.points))
                .filter(|&games| games >= first)
                .map(Length::Games),
            Length::Time(time) => Some(Length::Time(time / self.points * point.min(1))),
        }
    }

    fn play(&self, stretch: Length, learner: &mut Learner, meter: &Meter) -> Result<()> {
        let (began, mut saved) = (Instant::now(), Instant::now());
        loop {
            let now = Instant::now();
            if match stretch {
                Length::Games(games) => learner.games_played() >= games,
                Length::Time(time) => now - began >= time,
            } {
                return Ok(());
            }
            if now - saved >= SAVE_EVERY {
                self.save(learner, ModelFile::save)?;
                saved = Instant::now();
            }
            learner.play_game(meter.stop)?;
            meter.add(1);
        }
    }

    fn save(
        &self,
        learner: &mut Learner,
        write: fn(&ModelFile, &Checkpoint) -> Result<()>,
    ) -> Result<()> {
        learner.checkpoint.games = match self.length {
            Length::Games(games) => games,
            Length::Time(_) => learner.games_played(),
        };
        self.file.map_or(Ok(()), |file| write(file, &learner.checkpoint))
    }
}
