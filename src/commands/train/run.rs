//! A checked request, and its training loop, which also tests the model and saves checkpoints.

use std::time::{Duration, Instant};

use super::Train;
use super::curve::{CurvePoint, CurveSample};
use super::learner::Learner;
use crate::agent::Entrant;
use crate::arena::cost::CostedWork;
use crate::base::dice::fresh_seed;
use crate::base::error::{Error, ErrorKind, Result, message, quoted, set, setting};
use crate::base::system::{Context, Meter};
use crate::base::text::counted;
use crate::board::{MAX_DEPTH, Rules};
use crate::commands::request::check_range;
use crate::eval::Definitions;
use crate::eval::model::{Checkpoint, Model, Opponent, Training};
use crate::program::ProgramFiles;
use crate::store::{ModelFile, file_checksum};

const MAX_GAMES: u64 = 10_000_000_000;
/// The time between checkpoints, which bounds the work lost if the process is killed.
const SAVE_EVERY: Duration = Duration::from_secs(20);

pub struct TrainingRun<'a> {
    request: &'a Train,
    /// The model so far. Unless the training goes by time, `games` is the total to reach.
    pub checkpoint: Checkpoint,
    opponent: Option<Entrant>,
    definitions: Definitions,
    pub file: Option<ModelFile>,
}

impl<'a> TrainingRun<'a> {
    /// Checks the request, and makes its model or reads the one to resume.
    pub fn new(request: &'a Train) -> Result<Self> {
        check_range(request.test.points, "points", 1..=1000)?;
        check_range(request.test.depth as u64, "depth", 1..=MAX_DEPTH)?;
        check_range(request.test.sample as u64, "sample", 0..=100_000)?;
        check_range(request.test.games, "match_games", 2..=1_000_000)?;
        let stored = match &request.out {
            _ if !request.resume => None,
            Some(path) => Some(Checkpoint::read(path)?),
            None => Err(Error::input(message![setting("resume"), " needs a model"])
                .fix(message!["name it, as in ", set("out", "c4.model")]))?,
        };
        let (rules, method) =
            (request.rules.unwrap_or_default(), request.method.unwrap_or_default());
        let base = match &stored {
            Some(stored) => stored.model.training.clone(),
            None => Training::defaults(rules, method, fresh_seed()),
        };
        let mut definitions = request.names.checked()?.clone();
        definitions.keep_file_versions();
        let (opponent, identity) = load_opponent(request, &base, &mut definitions)?.unzip();
        let tuples = request.tuples.as_deref().map(str::parse).transpose();
        let training = Training {
            rules: request.rules.unwrap_or(base.rules),
            method: request.method.unwrap_or(base.method),
            seed: request.seed.unwrap_or(base.seed),
            rate: request.rate.unwrap_or(base.rate),
            exploration: request.exploration.unwrap_or(base.exploration),
            random_starts: request.random_starts.unwrap_or(base.random_starts),
            lambda: request.lambda.unwrap_or(base.lambda),
            tuples: tuples.map_err(|error: Error| error.about("tuples"))?.or(base.tuples),
            opponent: identity,
        };
        let mut checkpoint = match stored {
            Some(stored) => check_same(&stored.model.training, &training).map(|()| stored)?,
            None => Checkpoint::new(Model::new(training)?, default_games(rules)),
        };
        if request.time.is_none() {
            let (games, played) =
                (request.games.unwrap_or(checkpoint.games), checkpoint.model.games_played);
            if games < played {
                let cause = format!("the model has played {}", counted(played, "game"));
                let fix = message![setting("games"), " is the total, so give a larger number"];
                return Err(Error::input(cause).fix(fix));
            }
            checkpoint.games = check_range(games, "games", u64::from(!request.resume)..=MAX_GAMES)?;
        }
        Ok(Self { request, checkpoint, opponent, definitions, file: None })
    }

    /// The test match at one point of the curve, to be checked and costed.
    pub fn test_work(&self, context: &Context) -> Result<CostedWork> {
        let (test, training) = (&self.request.test, &self.checkpoint.model.training);
        test.contest("zero".into(), training, &self.definitions, context).map(CostedWork::Games)
    }

    /// The opponent's moves, if there is one and the number of games is known.
    pub fn opponent_work(&self) -> Option<CostedWork> {
        let (games, rules) = (self.games_left()? / 2, self.checkpoint.model.training.rules);
        Some(CostedWork::SelfPlay { entrant: self.opponent.clone()?.into(), rules, games })
    }

    fn games_left(&self) -> Option<u64> {
        let Checkpoint { games, model, .. } = &self.checkpoint;
        self.request.time.is_none().then(|| games - model.games_played)
    }

    /// Trains, and returns the learning curve. `sink` gets each point as it is made. Even after an
    /// error, the saved model includes every game that was played.
    pub fn train(
        &mut self,
        sample: &CurveSample,
        context: &Context,
        sink: &mut dyn FnMut(CurvePoint) -> Result<()>,
    ) -> Result<Vec<CurvePoint>> {
        let ended = self.play_and_test(sample, context, sink);
        // Save an untrained model only after Ctrl-C, so that the training can be resumed.
        let is_interrupted = ended.as_ref().is_err_and(|it| it.kind() == ErrorKind::Interrupted);
        if is_interrupted && self.checkpoint.model.games_played == 0 {
            self.save(ModelFile::save)?;
        }
        ended
    }

    fn play_and_test(
        &mut self,
        sample: &CurveSample,
        context: &Context,
        sink: &mut dyn FnMut(CurvePoint) -> Result<()>,
    ) -> Result<Vec<CurvePoint>> {
        let (Train { test, time, .. }, mut curve) = (self.request, Vec::<CurvePoint>::new());
        let meter = context.meter("games", self.games_left());
        let opponent = self.opponent.as_ref().map(|entrant| entrant.build(&context.stop));
        let mut learner = Learner::new(&self.checkpoint.model.training, opponent);
        for point in 0..=test.points {
            let (games, time) = match *time {
                Some(time) => (u64::MAX, time / test.points as u32 * u32::from(point > 0)),
                None => (self.checkpoint.games * point / test.points, Duration::MAX),
            };
            // A resumed model may be past this point already.
            if games < self.checkpoint.model.games_played {
                continue;
            }
            let ended = self.play(&mut learner, games, time, &meter);
            let played = self.checkpoint.model.games_played;
            if point == test.points && ended.is_ok() {
                self.save(ModelFile::finish)?;
            } else if played > 0 {
                self.save(ModelFile::save)?;
            }
            ended?;
            if curve.last().map(CurvePoint::games) != Some(played) {
                let point =
                    test.point(&self.checkpoint.model, sample, &self.definitions, context)?;
                point.summary().score().inspect(|score| meter.note(format!("score {score:.2}")));
                curve.push(point.clone());
                match sink(point) {
                    // A closed pipe ends the printing of the curve, but the model is still wanted.
                    Err(error) if error.kind() == ErrorKind::ClosedPipe && self.file.is_some() => {}
                    taken => taken?,
                }
            }
        }
        Ok(curve)
    }

    /// Plays until the model has had `games` in all, or `time` has passed.
    fn play(
        &mut self,
        learner: &mut Learner,
        games: u64,
        time: Duration,
        meter: &Meter,
    ) -> Result<()> {
        let (began, mut saved) = (Instant::now(), Duration::ZERO);
        while let elapsed = began.elapsed()
            && elapsed < time
            && self.checkpoint.model.games_played < games
        {
            if elapsed - saved >= SAVE_EVERY {
                self.save(ModelFile::save)?;
                saved = began.elapsed();
            }
            learner.play_game(&mut self.checkpoint, meter.stop)?;
            meter.add(1);
        }
        Ok(())
    }

    fn save(&mut self, write: fn(&mut ModelFile, &Checkpoint) -> Result<()>) -> Result<()> {
        if self.request.time.is_some() {
            self.checkpoint.games = self.checkpoint.model.games_played;
        }
        self.file.as_mut().map_or(Ok(()), |file| write(file, &self.checkpoint))
    }
}

/// The opponent that was given, or else the one stored in `base`, with its record for the model
/// file.
fn load_opponent(
    request: &Train,
    base: &Training,
    definitions: &mut Definitions,
) -> Result<Option<(Entrant, Opponent)>> {
    let spec = match (&request.opponent, &base.opponent) {
        (Some(spec), _) => spec.clone(),
        (None, Some(Opponent { spec: Some(spec), evals, .. })) => {
            evals.iter().try_for_each(|(name, formula)| definitions.define(name, formula))?;
            spec.parse()?
        }
        (None, _) => return Ok(None),
    };
    let formula = spec.evaluation_text().unwrap_or_default();
    definitions.keep_tables(&formula, |file| file.into())?;
    let entrant =
        Entrant::new(&spec, base.rules, definitions).map_err(|error| error.about("opponent"))?;
    let evals = definitions.used_by(&formula).into_iter();
    let files = entrant.other_files();
    let other_checksums = match &base.opponent {
        Some(stored) => stored.other_checksums.clone(),
        None => files.map(ProgramFiles::checksums).unwrap_or_default(),
    };
    let has_changed = |(name, crc): &(&String, &u32)| {
        files.is_some_and(|files| files.checksum(name) != Some(**crc))
    };
    if let Some((name, _)) = other_checksums.iter().find(has_changed) {
        let cause = format!("the file {} of the opponent has changed", quoted(name));
        return Err(Error::input(cause)
            .fix("put back the one that the training began with, or train a new model"));
    }
    let identity = Opponent {
        other_checksums,
        spec: entrant.spec.clone(),
        evals: evals.map(|(name, formula)| (name.to_owned(), formula.to_owned())).collect(),
        file_checksum: file_checksum(&entrant),
    };
    Ok(Some((entrant, identity)))
}

/// The default number of games: enough to play a small board perfectly, and about a minute's work
/// on others.
pub fn default_games(rules: Rules) -> u64 {
    if rules.cells() <= 9 || rules.actions() > 49 { 100_000 } else { 500_000 }
}

fn check_same(stored: &Training, given: &Training) -> Result<()> {
    stored.first_difference(given).map_or(Ok(()), |name| {
        let fix = match name {
            "opponent" => "it must be the same agent, with its files as they were",
            _ => "leave it out: the file has the settings",
        };
        let cause = message!["the model was begun with another ", setting(name)];
        Err(Error::input(cause).fix(fix).about(name))
    })
}
