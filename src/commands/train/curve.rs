//! The learning curve: a model is graded on one sample of solved positions, and plays one opponent.

use crate::agent::{AgentSpec, Effort, Entrant};
use crate::arena::{Contest, Forfeit, GameRecord, Openings, RunSettings, Sides, Summary};
use crate::base::error::{Error, Result, message, set, setting};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::Rules;
use crate::commands::grade::{self, AgentGrade, PositionBatch, Rate, SolvedPosition};
use crate::eval::model::{Model, Training};
use crate::eval::{Definitions, Evaluation};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};
use crate::search::solver::{Solver, is_in_reach};

/// A fixed seed for the test positions, so that all learning curves on a board are comparable.
const SAMPLE_SEED: u64 = 1;

/// The test that a model takes at each point of its curve.
#[derive(Clone, Debug)]
pub struct CurveTest {
    /// The number of points, besides the one at 0 games.
    pub points: u64,
    /// The depth of the search in which the model is tested.
    pub depth: usize,
    /// The number of solved positions on which it is graded.
    pub sample: usize,
    /// The opponent in the test match, which the remaining fields describe.
    pub against: AgentSpec,
    pub games: u64,
    pub openings: Option<usize>,
    pub sides: Sides,
}

/// The solved positions of a [`CurveTest`].
#[derive(Default)]
pub struct CurveSample {
    positions: Vec<Position>,
    answers: Vec<SolvedPosition>,
    /// A sentence that says why there are none, though some were asked for.
    pub why_none: Option<String>,
}

/// A model's strength after some number of training games: a row of [`Train`](crate::Train).
#[derive(Clone, Debug)]
pub struct CurvePoint {
    games: u64,
    grade: AgentGrade,
    summary: Summary,
}

impl Default for CurveTest {
    fn default() -> Self {
        let (against, sides) = (AgentSpec::alpha_beta(Effort::Depth(2)), Sides::Alternate);
        Self { points: 10, depth: 1, sample: 500, against, games: 500, openings: None, sides }
    }
}

impl CurveTest {
    /// Draws and solves the test positions.
    pub fn positions(&self, rules: Rules, context: &Context) -> Result<CurveSample> {
        let none = |why: String| {
            let why_none = Some(format!("The rates are blank: {why}."));
            Ok(CurveSample { why_none, ..CurveSample::default() })
        };
        if self.sample == 0 {
            return Ok(CurveSample::default());
        }
        if !is_in_reach(rules) {
            return none(format!("{rules} is beyond the solver's reach"));
        }
        let plies = grade::default_plies(rules);
        let positions = grade::sample(rules, self.sample, plies, SAMPLE_SEED, &context.stop)?;
        if positions.is_empty() {
            return none(format!("random games on {rules} end too early to give a sample"));
        }
        let meter = context.meter("positions solved", positions.len() as u64);
        let batch = PositionBatch { positions: &positions, before: 0, meter: &meter, context };
        let answers = batch.solve(&Solver::new(rules)?, None)?;
        Ok(CurveSample { positions, answers, why_none: None })
    }

    /// Explains the curve's columns.
    pub fn description(&self, sample: &CurveSample) -> String {
        let (depth, games, against) =
            (self.depth, counted(self.games, "game"), self.against.name());
        let rates = match (&sample.why_none, sample.positions.len() as u64) {
            (Some(why), _) => format!(" {why}"),
            (None, 0) => String::new(),
            (None, size) => format!(" The rates are on {}.", counted(size, "solved position")),
        };
        format!(
            "The score is that of ab:{depth} with the model, in {games} against {against}.{rates}\n\
             At 0 games the model knows nothing, so the figures there are those of ab:{depth} alone."
        )
    }

    /// The test match, with `model` standing for the model that `training` makes.
    pub fn contest(
        &self,
        model: Evaluation,
        training: &Training,
        definitions: &Definitions,
        context: &Context,
    ) -> Result<Contest> {
        let (&Self { games, openings, sides, .. }, &Training { rules, seed, .. }) =
            (self, training);
        let openings = openings.map_or_else(|| Openings::default_for(rules), Openings::Random);
        let settings = RunSettings { seed, games, openings, sides, ..RunSettings::new(rules) };
        let agents = [self.candidate(model), self.against.clone()];
        // The contest's errors name a tournament's settings, which `train` calls otherwise.
        Contest::new(settings, &agents, definitions, context).map_err(|error| {
            match error.setting() {
                Some("games") => error
                    .fix(message![
                        "each opening is played twice: use ",
                        set("match_games", games + 1)
                    ])
                    .about("match_games"),
                Some("openings") => {
                    error.fix(message!["lower ", setting("match_openings")]).about("match_openings")
                }
                Some("agents") => error.about("against"),
                _ => error,
            }
        })
    }

    pub fn point(
        &self,
        model: &Model,
        sample: &CurveSample,
        definitions: &Definitions,
        context: &Context,
    ) -> Result<CurvePoint> {
        model.check_room_for_copy()?;
        let (evaluation, inner) = (Evaluation::of_model(model), &context.inner());
        let (CurveSample { positions, answers, .. }, Training { rules, seed, .. }) =
            (sample, &model.training);
        let entrant = Entrant::new(&self.candidate(evaluation.clone()), *rules, definitions)?;
        let meter = &inner.meter("moves", None);
        let batch = PositionBatch { positions, before: 0, meter, context: inner };
        let grade = AgentGrade::of(&entrant, *seed, &batch, answers)?;
        let contest = self.contest(evaluation, &model.training, definitions, inner)?;
        let tally = contest.try_tally(inner, &mut |game| check_no_forfeit(game, &self.against));
        let summary = context.stop.check().and(tally)?.summaries().swap_remove(0);
        Ok(CurvePoint { games: model.games_played, grade, summary })
    }

    fn candidate(&self, evaluation: Evaluation) -> AgentSpec {
        AgentSpec::alpha_beta(Effort::Depth(self.depth)).evaluation(evaluation).named("model")
    }
}

/// Fails if a test game was forfeited, since such a win would inflate the model's score.
fn check_no_forfeit(game: &GameRecord, against: &AgentSpec) -> Result<()> {
    if !game.reason().is_forfeit() {
        return Ok(());
    }
    let (ply, detail) = (game.facts.plies + 1, game.forfeit_detail.clone());
    let cause = Forfeit { game: game.number(), ply, reason: game.reason(), detail }.cause();
    let fix = "a forfeit says nothing about the model: mend that agent, or choose another with ";
    Err(Error::failed(format!(
        "{} forfeited a game of the curve's match ({cause})",
        against.name()
    ))
    .fix(message![fix, setting("against")]))
}

impl CurvePoint {
    /// The games of training so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// How often the model plays a best move. It covers no positions on an unsolvable board.
    pub fn best_rate(&self) -> Rate {
        self.grade.best_rate()
    }

    /// How often the model's move preserves the position's win, draw or loss.
    pub fn keep_rate(&self) -> Rate {
        self.grade.keep_rate()
    }

    /// The model's results against the fixed opponent.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub(crate) fn columns() -> Columns<Self> {
        columns![row: CurvePoint;
            "games" => row.games,
            "best_rate" => row.best_rate().share(),
            "keep_rate" => row.keep_rate().share(),
            "score" => row.summary.score(),
            "score_low" => row.summary.score_interval().unzip().0,
            "score_high" => row.summary.score_interval().unzip().1,
            "best_low" => row.best_rate().interval().unzip().0,
            "best_high" => row.best_rate().interval().unzip().1,
            "keep_low" => row.keep_rate().interval().unzip().0,
            "keep_high" => row.keep_rate().interval().unzip().1,
            "wins" => row.summary.wins(),
            "draws" => row.summary.draws(),
            "losses" => row.summary.losses(),
        ]
    }
}
