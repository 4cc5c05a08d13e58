//! The learning curve: a model is graded on one sample of solved positions, and plays one opponent.

use crate::agent::{AgentSpec, Effort, Entrant};
use crate::arena::{Contest, GameRecord, Openings, RunSettings, Sides, Summary};
use crate::base::error::{Error, Result, message, setting};
use crate::base::system::Context;
use crate::base::text::counted;
use crate::board::Rules;
use crate::commands::grade;
use crate::commands::grade::{AgentGrade, PositionBatch, Rate, SolvedPosition};
use crate::eval::model::Model;
use crate::eval::{Definitions, Evaluation};
use crate::files::Position;
use crate::files::sheet::{Columns, columns};
use crate::search::solver::{Solver, is_in_reach};

/// A fixed seed for the test positions, so that all learning curves on a board are comparable.
const SAMPLE_SEED: u64 = 1;

#[derive(Clone, Copy, Debug)]
pub struct CurveTestSettings {
    /// The depth of the search in which the model is tested.
    pub depth: usize,
    pub sample: usize,
    pub games: u64,
    pub openings: Option<usize>,
    pub sides: Sides,
}

/// The test that a model takes at each point of its curve.
pub struct CurveTest<'a> {
    pub rules: Rules,
    pub settings: CurveTestSettings,
    pub against: &'a AgentSpec,
    pub definitions: &'a Definitions,
    /// The solved test positions; empty before solving, or if the board is too large to solve.
    sample: (Vec<Position>, Vec<SolvedPosition>),
}

/// A model's strength after some number of training games: a row of [`Train`](crate::Train).
#[derive(Clone, Debug)]
pub struct CurvePoint {
    games: u64,
    grade: AgentGrade,
    summary: Summary,
}

impl Default for CurveTestSettings {
    fn default() -> Self {
        Self { depth: 1, sample: 500, games: 500, openings: None, sides: Sides::Alternate }
    }
}

impl<'a> CurveTest<'a> {
    pub fn new(
        rules: Rules,
        settings: CurveTestSettings,
        against: &'a AgentSpec,
        definitions: &'a Definitions,
    ) -> Self {
        Self { rules, settings, against, definitions, sample: Default::default() }
    }

    /// Draws and solves the test positions. If that cannot be done, returns the reason.
    pub fn solve_sample(&mut self, context: &Context) -> Result<Option<String>> {
        let (rules, size) = (self.rules, self.settings.sample);
        if size == 0 {
            return Ok(None);
        }
        if !is_in_reach(rules) {
            return Ok(Some(format!("{rules} is beyond the solver's reach")));
        }
        let positions =
            grade::sample(rules, size, grade::default_plies(rules), SAMPLE_SEED, &context.stop)?;
        if positions.is_empty() {
            return Ok(Some(format!("random games on {rules} end too early to give a sample")));
        }
        let meter = context.meter("positions solved", positions.len() as u64);
        let batch = PositionBatch { positions: &positions, before: 0, meter: &meter, context };
        let answers = batch.solve(&Solver::new(rules)?, None)?;
        self.sample = (positions, answers);
        Ok(None)
    }

    /// Explains the curve's columns. `no_rates` is from [`solve_sample`](Self::solve_sample).
    pub fn description(&self, no_rates: Option<String>) -> String {
        let (depth, games) = (self.settings.depth, counted(self.settings.games, "game"));
        let rates = match (no_rates, self.sample.0.len() as u64) {
            (Some(why), _) => format!(" The rates are blank: {why}."),
            (None, 0) => String::new(),
            (None, size) => format!(" The rates are on {}.", counted(size, "solved position")),
        };
        let against = self.against.name();
        format!(
            "The score is that of ab:{depth} with the model, in {games} against {against}.{rates}\n\
             At 0 games the model knows nothing, so the figures there are those of ab:{depth} alone."
        )
    }

    /// The test match played at each point of the curve, with `evaluation` as the model.
    pub fn contest(&self, evaluation: Evaluation, seed: u64, context: &Context) -> Result<Contest> {
        let CurveTestSettings { games, openings, sides, .. } = self.settings;
        let openings = openings.map_or_else(|| Openings::default_for(self.rules), Openings::Random);
        let settings = RunSettings { seed, games, openings, sides, ..RunSettings::new(self.rules) };
        let agents = [self.candidate(evaluation), self.against.clone()];
        Contest::new(settings, &agents, self.definitions, context)
    }

    pub fn mark(&self, model: &Model, context: &Context) -> Result<CurvePoint> {
        model.check_room_for_copy()?;
        let (evaluation, seed) = (Evaluation::of_model(model), model.training.seed);
        let ((positions, answers), inner) = (&self.sample, &context.inner());
        let candidate = self.candidate(evaluation.clone());
        let entrant = Entrant::new(&candidate, self.rules, self.definitions)?;
        let meter = &inner.meter("moves", None);
        let batch = PositionBatch { positions, before: 0, meter, context: inner };
        let grade = AgentGrade::of(&entrant, seed, &batch, answers)?;
        let contest = self.contest(evaluation, seed, inner)?;
        let tally = contest.try_tally(inner, &mut |game| check_no_forfeit(game, self.against));
        let tally = context.stop.check().and(tally)?;
        let summary = tally.summaries().swap_remove(0);
        Ok(CurvePoint { games: model.games_played, grade, summary })
    }

    fn candidate(&self, evaluation: Evaluation) -> AgentSpec {
        let search = AgentSpec::alpha_beta(Effort::Depth(self.settings.depth));
        search.evaluation(evaluation).named("model")
    }
}

/// Fails if a test game was forfeited, since such a win would inflate the model's score.
fn check_no_forfeit(game: &GameRecord, against: &AgentSpec) -> Result<()> {
    if !game.reason().is_forfeit() {
        return Ok(());
    }
    let cause = [game.reason().word(), &game.forfeit_detail].join(": ");
    Err(Error::failed(format!(
        "{} forfeited a game of the curve's match ({})",
        against.name(),
        cause.trim_end_matches(": ")
    ))
    .fix(message![
        "a forfeit says nothing about the model: mend that agent, or choose another with ",
        setting("against")
    ]))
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
