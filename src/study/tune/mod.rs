//! Fits the weights of a formula's terms.
//!
//! A regression on labelled positions finds a good start in seconds. But predicting results is
//! not quite choosing moves, so SPSA then adjusts the weights by the results of games.

mod cell_groups;
mod file;
mod regression;
mod sample;
mod spsa;
mod terms;
mod tuning;
mod weights;

use self::terms::Terms;
use self::tuning::{Stage, side_games};
pub use self::tuning::{TUNED, Tuning, TuningMethod, total_games, usual_games};
use crate::error::{Error, Result, message, set};

impl Tuning<'_> {
    /// The fitted formula.
    pub fn fit(&self) -> Result<String> {
        let terms = Terms::read(self.formula, self.definitions, self.rules, self.untied)?;
        let sample = sample::draw(self, &terms)?;
        let spreads = sample.spreads();
        if spreads.iter().filter(|&&spread| spread > 0.0).count() < 2 {
            return Err(Error::input(
                "the formula has fewer than two terms that vary, so no weight would change a move",
            )
            .fix(message!["add terms, as in ", set("eval", "line1 + line2 + centre")]));
        }
        let mut weights = terms.weights.clone();
        if self.method != TuningMethod::Spsa {
            let fitted = regression::fit(&sample);
            let is_better = || {
                let formulas = [&fitted, &weights].map(|weights| terms.formula(weights));
                self.score(&formulas, side_games(self.games), Stage::Choice)
                    .map(|score| score > 0.5)
            };
            if self.method == TuningMethod::Regression || is_better()? {
                weights = fitted;
            }
        }
        if self.method != TuningMethod::Regression {
            weights = spsa::improve(self, &terms, &weights, &spreads)?;
        }
        Ok(terms.formula(&weights::rounded(&weights, &spreads)))
    }
}
