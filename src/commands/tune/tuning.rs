//! The stages of a tuning, and the games that each plays.

use super::terms::Terms;
use super::{Tune, TuningMethod, regression, spsa, weights};
use crate::agent::{AgentSpec, Effort};
use crate::arena::{Contest, GameRecord, Level, Openings, Results, RunSettings};
use crate::base::dice::{DiceSource, Purpose};
use crate::base::error::{Error, Result, message, set};
use crate::base::system::{Context, Meter};
use crate::commands::compare::agent_for_evaluation;
use crate::eval::Definitions;

pub const TUNED: &str = "tuned";

/// A checked request, as it is carried out.
pub struct Tuning<'a> {
    pub request: &'a Tune,
    pub definitions: &'a Definitions,
    pub context: &'a Context,
    /// The progress meter, which counts the games played.
    pub meter: Meter<'a>,
}

/// A stage of tuning. Each has seeds of its own, so the final check replays no game of the fit.
#[derive(Clone, Copy)]
pub enum TuningStage {
    Sample = 0,
    Choice = 1,
    Spsa = 2,
    Check = 3,
}

impl Tuning<'_> {
    /// Fits the weights, and returns the formula with them.
    ///
    /// A regression on labelled positions finds a good start in seconds. But predicting results is
    /// not quite choosing moves, so SPSA then adjusts the weights by the results of games.
    pub fn fit(&self) -> Result<String> {
        let Tune { formula, lineup, untied, method, .. } = self.request;
        let terms = Terms::read(formula, self.definitions, lineup.rules, *untied)?;
        let sample = regression::sample(self, &terms)?;
        let spreads = regression::spreads(&sample, terms.weights.len());
        if spreads.iter().filter(|&&spread| spread > 0.0).count() < 2 {
            return Err(Error::input(
                "the formula has fewer than two terms that vary, so no weight would change a move",
            )
            .fix(message!["add terms, as in ", set("eval", "line1 + line2 + centre")]));
        }
        let mut weights = terms.weights.clone();
        if *method != TuningMethod::Spsa {
            let (fitted, games) =
                (regression::fit(&sample, &spreads), self.request.games_per_stage());
            let formulas = [&fitted, &weights].map(|weights| terms.formula(weights));
            if *method == TuningMethod::Regression
                || self.score(&formulas, games, self.seed(TuningStage::Choice, 0))? > 0.5
            {
                weights = fitted;
            }
        }
        if *method != TuningMethod::Regression {
            weights = spsa::improve(self, &terms, &weights, &spreads)?;
        }
        Ok(terms.formula(&weights::rounded(&weights, &spreads)))
    }

    /// Plays `tuned` against the formula as it was given, on games that the fit never saw.
    pub fn check(&self, tuned: &str) -> Result<Results> {
        let (original, seed) = (&self.request.formula, self.seed(TuningStage::Check, 0));
        let agents = [self.agent(tuned).named(TUNED), self.agent(original).named("original")];
        self.play_match(&agents, self.request.games_per_stage(), seed)
    }

    /// The seed of one `step` of a stage. Only SPSA has more than one.
    pub fn seed(&self, stage: TuningStage, step: u64) -> u64 {
        DiceSource::new(self.request.lineup.seed, Purpose::Tuning, stage as u64).dice(step).word()
    }

    /// The score of the first formula against the second.
    pub fn score(&self, [first, second]: &[String; 2], games: u64, seed: u64) -> Result<f64> {
        let results = self.play_match(&[self.agent(first), self.agent(second)], games, seed)?;
        Ok(results.summaries()[0].score().unwrap_or(0.5))
    }

    pub fn play(
        &self,
        settings: RunSettings,
        agents: &[AgentSpec],
        watch: &mut dyn FnMut(&GameRecord),
    ) -> Result<Results> {
        let context = self.context.inner();
        let tally =
            Contest::new(settings, agents, self.definitions, &context)?.tally(&context, watch)?;
        self.meter.add(tally.played());
        context.stop.check().map(|()| Results::new(tally, None))
    }

    fn agent(&self, formula: &str) -> AgentSpec {
        agent_for_evaluation(&formula.into(), Effort::Depth(self.request.search_depth()))
    }

    fn play_match(&self, agents: &[AgentSpec], games: u64, seed: u64) -> Result<Results> {
        let (rules, effort) =
            (self.request.lineup.rules, Effort::Depth(self.request.search_depth()));
        let (openings, levels) = (Openings::default_for(rules), vec![Level(effort)]);
        let settings = RunSettings { seed, games, openings, levels, ..RunSettings::new(rules) };
        self.play(settings, agents, &mut |_| {})
    }
}
