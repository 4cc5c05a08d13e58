//! The `train` command: learns a model by self-play or against an opponent.

mod curve;
mod episode;
mod learner;
mod run;
mod settings;
mod study;
mod td;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::request::{Job, Names, Tabular, setters};
use crate::agent::AgentSpec;
use crate::arena::Sides;
use crate::arena::cost::check_cost;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::system::Context;
use crate::base::text::{counted, path_word, shell_word};
use crate::board::Rules;
use crate::eval::model::{LearningMethod, Training, is_model_file};
use crate::eval::{Definitions, Evaluation};
use crate::files::sheet::Columns;
use crate::store::{JobInputs, ModelFile};
use run::TrainingRun;

pub use curve::{CurvePoint, CurveTest};

/// Learns an evaluation by playing, and tests it along the way against perfect play.
///
/// ```
/// use ttt_lab::{Compare, Context, Effort, Job, LearningMethod, Rules, Train};
///
/// let (rules, context) = (Rules::default(), Context::new());
/// let trained = Train::new(rules).method(LearningMethod::Q).games(5000).seed(1).run_in(&context)?;
/// assert!(trained.curve().last().unwrap().keep_rate().share() > Some(0.95));
///
/// let rivals = [trained.evaluation(), "zero".into()];
/// let results = Compare::new(rules).evaluations(rivals).effort(Effort::Depth(1)).run_in(&context)?;
/// assert!(results.verdict().starts_with("model is stronger"));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Train {
    // Each unset option takes the board's default or, on resuming, the model file's value.
    rules: Option<Rules>,
    method: Option<LearningMethod>,
    seed: Option<u64>,
    rate: Option<f64>,
    exploration: Option<f64>,
    random_starts: Option<usize>,
    lambda: Option<f64>,
    tuples: Option<String>,
    games: Option<u64>,
    time: Option<Duration>,
    /// The training opponent; `None` for self-play.
    opponent: Option<AgentSpec>,
    names: Names,
    test: CurveTest,
    out: Option<PathBuf>,
    force: bool,
    resume: bool,
}

/// The result of a [`Train`]: the model, its learning curve and its seed.
#[derive(Clone, Debug)]
pub struct Trained {
    evaluation: Evaluation,
    curve: Vec<CurvePoint>,
    seed: u64,
}

impl Trained {
    /// The model, under the name `model`, for any agent or job that takes an evaluation.
    pub fn evaluation(&self) -> Evaluation {
        self.evaluation.clone()
    }

    /// The points of the learning curve.
    pub fn curve(&self) -> &[CurvePoint] {
        &self.curve
    }

    /// The seed that repeats this training.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}

impl Train {
    /// Self-play, with a fresh seed and the settings that suit the board. It writes no file.
    pub fn new(rules: Rules) -> Self {
        Self { rules: Some(rules), ..Self::default() }
    }

    /// Resumes training the model in `file`, with the settings stored there.
    pub fn resuming(file: impl Into<PathBuf>) -> Self {
        Self { resume: true, ..Self::default().out(file) }
    }

    /// Saves the model to `file`, periodically and at the end.
    pub fn out(self, file: impl Into<PathBuf>) -> Self {
        Self { out: Some(file.into()), ..self }
    }

    /// Sets the network's tuples, as in `patches:40x8,lines:4`.
    pub fn tuples(self, tuples: &str) -> Self {
        Self { tuples: Some(tuples.to_owned()), ..self }
    }

    setters! {
        /// Learns against this agent, and not by self-play.
        opponent: AgentSpec => opponent;
        /// Sets whom the model plays at each point of the curve; by default `ab:2`.
        against: AgentSpec => test.against;
        /// Chooses between a network and a table.
        method: LearningMethod => method;
        /// Fixes every random choice.
        seed: u64 => seed;
        /// Sets the total number of training games, including any played before resuming.
        games: u64 => games;
        /// Trains for this long, in place of a number of games.
        time: Duration => time;
        /// Sets the learning rate.
        rate: f64 => rate;
        /// Sets the chance of a random move.
        exploration: f64 => exploration;
        /// Sets the most random moves that start a training game.
        random_starts: usize => random_starts;
        /// Sets the λ of TD(λ): how far back through a game its result is propagated.
        lambda: f64 => lambda;
        /// Sets the number of points on the learning curve, besides the one at 0 games.
        points: u64 => test.points;
        /// Sets the depth of the alpha-beta search with which the model is tested.
        depth: usize => test.depth;
        /// Sets the number of solved positions on which the model is graded; 0 for none.
        sample: usize => test.sample;
        /// Sets the number of games in the test match at each point of the learning curve.
        match_games: u64 => test.games;
        /// Sets the number of random plies that open each game of the test match.
        match_openings: usize => test.openings;
        /// Sets who plays X in the test match at each point of the learning curve.
        match_sides: Sides => test.sides;
        /// Sets the named formulas that the opponents' evaluations may refer to.
        definitions: Definitions => names;
        /// Replaces a file that is already there, once the new model has played all of its games.
        force: bool => force;
    }

    /// Adds to `error` what the model's file holds, after `games` of training.
    fn with_advice(&self, error: Error, file: &Path, games: u64) -> Error {
        let shown = file.display();
        if error.kind() == ErrorKind::Interrupted {
            let time = self.time.map(|time| format!(" --time {}", time.as_secs_f64()));
            let command = format!(
                "ttt-lab train --out {} --resume{}",
                path_word(file),
                time.unwrap_or_default()
            );
            error.fix(format!(
                "{shown} holds the model after {}; to go on: {command}",
                counted(games, "game")
            ))
        } else if is_model_file(file) {
            error.and_fix(format!("{shown} holds the model as it was last saved"))
        } else {
            error
        }
    }
}

/// The text that names a model as an evaluation. Parentheses keep a comma in the path from
/// splitting a list.
fn evaluation_text(model: &Path) -> String {
    let path = model.display().to_string();
    if path.contains(',') { format!("model:({path})") } else { format!("model:{path}") }
}

impl Job for Train {
    type Row = CurvePoint;
    type Output = Trained;

    fn stream(
        &self,
        context: &Context,
        sink: &mut dyn FnMut(CurvePoint) -> Result<()>,
    ) -> Result<Trained> {
        context.check_threads()?;
        let agents = self.opponent.iter().chain([&self.test.against]);
        let inputs = JobInputs::new(self.names.checked()?).agents(agents);
        // Lock the model file before reading it, or another training could save to it in between.
        let resumed = self.out.as_deref().filter(|path| self.resume && path.is_file());
        let resumed = resumed.map(|path| ModelFile::reopen(path, &inputs)).transpose()?;
        let mut run = TrainingRun::new(self)?;
        run.file = match (resumed, &self.out) {
            (None, Some(path)) => Some(ModelFile::claim(path, self.force, &inputs)?),
            (resumed, _) => resumed,
        };
        let tasks = [run.test_work(context)?].into_iter().chain(run.opponent_work());
        check_cost(&tasks.collect::<Vec<_>>(), context)?;
        let Training { rules, seed, .. } = run.checkpoint.model.training;
        let sample = self.test.positions(rules, context)?;
        context.note(self.test.description(&sample));

        let (ended, model) = (run.train(&sample, context, sink), run.checkpoint.model);
        let curve = ended.map_err(|error| match &run.file {
            Some(file) => self.with_advice(error, file.checkpoint_path(), model.games_played),
            None => error,
        })?;
        model.check_room_for_copy()?;
        let games = counted(model.games_played, "game");
        context.note(match &self.out {
            Some(path) => format!(
                "{games}, seed {seed}\nThe model is in {}. To try it: ttt-lab compare {} standard \
                 --game {rules}",
                path.display(),
                shell_word(&evaluation_text(path))
            ),
            None => format!("{games}, seed {seed}"),
        });
        Ok(Trained { evaluation: Evaluation::of_trained(model), curve, seed })
    }
}

impl Tabular for Train {
    fn columns(&self) -> Columns<CurvePoint> {
        CurvePoint::columns()
    }

    fn rules(&self) -> Option<Rules> {
        self.rules.or((!self.resume).then(Rules::default))
    }
}
