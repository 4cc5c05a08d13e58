//! Logistic regression of results on the terms, known to chess programmers as Texel tuning. Its
//! positions come from noisy games.

use super::terms::Terms;
use super::tuning::{Tuning, TuningStage};
use crate::agent::{AgentSpec, Effort};
use crate::arena::RunSettings;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Game, Move, Outcome, Side};
use crate::eval::untuned;
use crate::search::solver::{Solver, is_in_reach};

/// The positions sampled from each game. They share the game's result, so more would add little.
const POSITIONS_A_GAME: usize = 4;
/// Up to this many cells, solving every position is as quick as playing the games.
const SOLVED_UP_TO: usize = 20;
const SWEEPS: usize = 100;
/// The ridge penalty: a slight pull towards zero, which keeps the weights of collinear terms
/// stable.
const RIDGE: f64 = 1e-4;

/// A position's value of each term, and its result (1, 1/2 or 0), both for the same side.
type Observation = (Vec<f64>, f64);

pub fn sample(tuning: &Tuning, terms: &Terms) -> Result<Vec<Observation>> {
    let (rules, seed) = (tuning.request.lineup.rules, tuning.seed(TuningStage::Sample, 0));
    // Play with an untuned evaluation, since `standard` is itself a product of tuning.
    let player = AgentSpec::alpha_beta(Effort::Depth(tuning.request.search_depth().max(2)));
    let player = player.evaluation(untuned(rules).as_str().into()).noise(0.1);
    let settings =
        RunSettings { seed, games: tuning.request.games_per_stage(), ..RunSettings::new(rules) };
    let (mut drawn, mut dice) = (Vec::new(), Dice::new(seed));
    tuning.play(settings, &[player.clone(), player], &mut |record| {
        for _ in 0..POSITIONS_A_GAME {
            let moves = &record.moves()[..dice.below(record.moves().len())];
            drawn.push((moves.to_vec(), Side::after(drawn.len()), record.outcome()));
        }
    })?;

    let is_solved = rules.playable_cells() <= SOLVED_UP_TO && is_in_reach(rules);
    let solver = &is_solved.then(|| Solver::new(rules)).transpose()?;
    let worker = |stop: Stop| {
        move |(moves, me, played): (Vec<Move>, Side, Outcome)| {
            stop.check()?;
            let game = Game::replaying(rules, &moves);
            // Skip positions with a win in one: the search finds those, and they add noise to the fit.
            if game.can_win() {
                return Ok(None);
            }
            let solved = solver.as_ref().and_then(|solver| solver.solve(&game).ok());
            let result = match solved.map_or(played, |solution| solution.outcome()) {
                Outcome::Win(winner) => f64::from(winner == me),
                Outcome::Draw => 0.5,
            };
            Ok(Some((terms.formulas.iter().map(|term| term.value(&game, me)).collect(), result)))
        }
    };
    let mut sample = Vec::new();
    tuning.context.map_in_order(drawn.into_iter(), worker, |observed: Option<Observation>| {
        sample.extend(observed);
        Ok(())
    })?;
    Ok(sample)
}

/// The standard deviation of each of the `terms`.
pub fn spreads(sample: &[Observation], terms: usize) -> Vec<f64> {
    let spread = |term: usize| {
        let (values, count) =
            (|| sample.iter().map(|(values, _)| values[term]), sample.len() as f64);
        let mean = values().sum::<f64>() / count;
        let variance = values().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count;
        if values().all(|value| value == sample[0].0[term]) { 0.0 } else { variance.sqrt() }
    };
    (0..terms).map(spread).collect()
}

/// Fits the weights by coordinate descent on the log loss. The loss's curvature is at most a
/// quarter of a term's mean square, so a step that assumes that bound never overshoots.
pub fn fit(sample: &[Observation], spreads: &[f64]) -> Vec<f64> {
    let count = sample.len() as f64;
    let (mut weights, mut values) = (vec![0.0; spreads.len()], vec![0.0; sample.len()]);
    for _ in 0..SWEEPS {
        for term in (0..spreads.len()).filter(|&term| spreads[term] > 0.0) {
            let (mut slope, mut square) = (0.0, 0.0);
            for ((terms, result), value) in sample.iter().zip(&values) {
                slope += (result - 1.0 / (1.0 + libm::exp(-value))) * terms[term] / count;
                square += terms[term] * terms[term] / count;
            }
            let step = (slope - RIDGE * square * weights[term]) / ((0.25 + RIDGE) * square);
            weights[term] += step;
            for (value, (terms, _)) in values.iter_mut().zip(sample) {
                *value += step * terms[term];
            }
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_weights_that_made_the_results() {
        let mut dice = Dice::new(1);
        let mut row = |_| {
            let [a, b, noise] = [4.0, 100.0, 1.0].map(|range| range * (dice.fraction() - 0.5));
            let chance = 1.0 / (1.0 + libm::exp(-(0.8 * a - 0.02 * b)));
            (vec![a, b, noise, 7.0], f64::from(dice.fraction() < chance))
        };
        let sample: Vec<_> = (0..20_000).map(&mut row).collect();
        let weights = fit(&sample, &spreads(&sample, 4));
        for ((found, truth), margin) in
            weights.iter().zip([0.8, -0.02, 0.0, 0.0]).zip([0.06, 0.002, 0.2, 0.0])
        {
            assert!((found - truth).abs() <= margin, "{weights:?}");
        }
    }
}
