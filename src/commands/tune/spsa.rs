//! James Spall's simultaneous perturbation: nudge every weight up or down at random, play that
//! formula against its opposite, and move towards the winner.

use super::terms::Terms;
use super::tuning::{Tuning, TuningStage};
use super::weights::coarse;
use crate::base::dice::Dice;
use crate::base::error::Result;

const MAX_STEPS: u64 = 1500;
const FEWEST_GAMES_A_STEP: u64 = 32;
/// The size of a perturbation, in units where each term has a spread of 1 and the weight vector has
/// length 1.
const PERTURBATION: f64 = 0.12;
/// SPSA's first step size, per unit of score lead over 256 games. It decays to a fifth.
const RATE: f64 = 0.3;

pub fn improve(tuning: &Tuning, terms: &Terms, start: &[f64], spreads: &[f64]) -> Result<Vec<f64>> {
    let to_weights = |shares: &[f64]| -> Vec<f64> {
        let weight =
            |(share, &spread): (&f64, &f64)| if spread > 0.0 { share / spread } else { 0.0 };
        shares.iter().zip(spreads).map(weight).collect()
    };
    let total = tuning.request.spsa_games();
    let games = (total / MAX_STEPS).max(FEWEST_GAMES_A_STEP).next_multiple_of(2);
    let steps = total.div_ceil(games);
    let mut dice = Dice::new(tuning.seed(TuningStage::Spsa, steps));
    let mut shares: Vec<f64> =
        start.iter().zip(spreads).map(|(weight, spread)| weight * spread).collect();
    // The result is the mean of the last third of the steps, which is less noisy than the last step
    // alone.
    let mut sum = vec![0.0; shares.len()];
    for step in 0..steps {
        let length = shares.iter().map(|share| share * share).sum::<f64>().sqrt().max(1e-9);
        shares.iter_mut().for_each(|share| *share /= length);
        let sign = |&spread: &f64| f64::from(spread > 0.0) * dice.pick(&[-1.0, 1.0]);
        let signs: Vec<f64> = spreads.iter().map(sign).collect();
        let rivals = [PERTURBATION, -PERTURBATION].map(|nudge| {
            let nudged: Vec<f64> =
                shares.iter().zip(&signs).map(|(share, sign)| share + nudge * sign).collect();
            terms.formula(&coarse(&to_weights(&nudged), spreads))
        });
        let lead = tuning.score(&rivals, games, tuning.seed(TuningStage::Spsa, step))? - 0.5;
        let rate = RATE
            * (games as f64 / 256.0).sqrt().min(2.0)
            * (1.0 - 0.8 * step as f64 / steps as f64);
        for ((share, sign), sum) in shares.iter_mut().zip(signs).zip(&mut sum) {
            *share += rate * lead * sign;
            *sum += if 3 * (step + 1) > 2 * steps { *share } else { 0.0 };
        }
    }
    Ok(to_weights(&sum))
}
