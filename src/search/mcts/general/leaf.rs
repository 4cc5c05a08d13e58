//! An evaluation as the value of a leaf, from -1 to 1.

use super::tactics::result_for;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Game, Rules, Side};
use crate::eval::{Evaluator, PreparedEvaluation};

/// The default scale comes from at least this many positions of random games.
const SAMPLE_POSITIONS: usize = 200;
/// Later positions of a random game on a large board are unlike any that agents reach.
const SAMPLE_PLIES: usize = 40;

/// An evaluation, with the scale that turns its values into expected results.
#[derive(Clone)]
pub struct LeafEvaluation {
    evaluation: PreparedEvaluation,
    /// The S of tanh(e(p) / S). A model has none, since its values are expected results already.
    scale: Option<f64>,
}

impl LeafEvaluation {
    /// With no `scale`, takes twice the median size of the evaluation in random games.
    pub fn new(evaluation: PreparedEvaluation, scale: Option<f64>, rules: Rules) -> Result<Self> {
        let unscaled = Self { evaluation, scale: None };
        if let PreparedEvaluation::Model(_) = unscaled.evaluation {
            return Ok(unscaled);
        }
        let scale = scale.map_or_else(|| unscaled.default_scale(rules), Ok)?;
        Ok(Self { scale: Some(scale), ..unscaled })
    }

    pub fn evaluation(&self) -> &PreparedEvaluation {
        &self.evaluation
    }

    pub fn scale(&self) -> Option<f64> {
        self.scale
    }

    fn default_scale(&self, rules: Rules) -> Result<f64> {
        let (mut evaluator, mut dice) = (LeafEvaluator::new(self, &Stop::default()), Dice::new(0));
        let mut sizes = Vec::new();
        while sizes.len() < SAMPLE_POSITIONS {
            let mut game = Game::new(rules);
            while game.outcome().is_none() && game.moves().len() < SAMPLE_PLIES {
                sizes.push(evaluator.value(&game, game.to_move())?.abs());
                game.play_nth(dice.below(game.legal_moves().len()));
            }
        }
        sizes.retain(|size| size.is_normal());
        sizes.sort_unstable_by(f64::total_cmp);
        // Two digits read well in a manifest.
        let rounded = |median: &f64| format!("{:.1e}", 2.0 * median.min(1e38)).parse().ok();
        Ok(sizes.get(sizes.len() / 2).and_then(rounded).unwrap_or(1.0))
    }
}

/// One search's use of a [`LeafEvaluation`].
pub struct LeafEvaluator {
    leaf: LeafEvaluation,
    evaluator: Box<dyn Evaluator>,
}

impl LeafEvaluator {
    pub fn new(leaf: &LeafEvaluation, stop: &Stop) -> Self {
        Self { leaf: leaf.clone(), evaluator: (leaf.evaluation.as_custom().build)(stop) }
    }

    /// The value of an unfinished game for `me`, the side to move at the root.
    pub fn value(&mut self, game: &Game, me: Side) -> Result<f64> {
        let value = match &self.leaf.evaluation {
            PreparedEvaluation::Custom(custom) => {
                custom.check()?;
                custom.batch(&mut *self.evaluator, &[game], me)?[0]
            }
            _ => self.evaluator.value(game, me),
        };
        Ok(self.scaled(value))
    }

    /// Sets each legal move's place in `by_action` to the value for `me` of the position that it
    /// leads to, or to the result if it ends the game.
    pub fn value_moves(&mut self, game: &mut Game, me: Side, by_action: &mut [f64]) -> Result<()> {
        // A user's evaluation may be a process, so it is asked about all the moves at once.
        let is_batched = matches!(self.leaf.evaluation, PreparedEvaluation::Custom(_));
        let mut batch = Vec::new();
        for slot in 0..game.legal_moves().len() {
            let action = game.legal_moves()[slot].action(game.rules());
            game.play_nth(slot);
            match game.outcome() {
                Some(outcome) => by_action[action] = result_for(me, outcome),
                None if is_batched => batch.push((action, game.clone())),
                None => by_action[action] = self.value(game, me)?,
            }
            game.undo();
        }
        if let PreparedEvaluation::Custom(custom) = &self.leaf.evaluation {
            custom.check()?;
            let games: Vec<&Game> = batch.iter().map(|(_, game)| game).collect();
            let values = custom.batch(&mut *self.evaluator, &games, me)?;
            for ((action, _), value) in batch.iter().zip(values) {
                by_action[*action] = self.scaled(value);
            }
        }
        Ok(())
    }

    fn scaled(&self, value: f64) -> f64 {
        self.leaf.scale.map_or(value, |scale| libm::tanh(value / scale))
    }
}
