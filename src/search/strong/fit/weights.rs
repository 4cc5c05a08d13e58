//! Fits the weights of one family of boards.

use std::collections::VecDeque;

use super::FitSchedule;
use super::self_play::{SelfPlayGame, random_opening, self_play};
use crate::base::dice::Dice;
use crate::board::{Bits, Board, Rules};
use crate::search::strong::evaluation::StrongEvaluation;
use crate::search::strong::features;
use crate::search::strong::position::{CellIndex, StrongPosition};
use crate::search::strong::search::StrongSearch;
use crate::search::strong::threats::{ThreatStatus, threat_status};
use crate::search::strong::weights::{BoardFamily, UNIT, Weights, parameters_of};

const GAMES_PER_ROUND: usize = 50;
const GAMES_KEPT: usize = 3000;
/// How often a game is learned from, on average.
const REPLAYS: usize = 4;
/// The initial learning rate, which falls linearly to 0.
const RATE: f32 = 0.002;

/// Gradient descent with a step for each parameter (RMSProp), a game at a time.
struct RmsProp {
    parameters: Vec<f32>,
    gradient: Vec<f32>,
    mean_squares: Vec<f32>,
}

/// Fits weights by self-play on `boards`, which must all be of one family.
pub fn fit_weights(boards: &[Rules], FitSchedule { rounds, nodes }: FitSchedule) -> Vec<i16> {
    let (family, mut dice) = (BoardFamily::of(boards[0]), Dice::new(1));
    let zeros = vec![0.0; family.parameters()];
    let mut optimiser = RmsProp {
        parameters: zeros.clone(),
        gradient: zeros,
        mean_squares: vec![1.0; family.parameters()],
    };
    let new_searcher = |&rules: &Rules| {
        let mut searcher = StrongSearch::new(rules, 1 << 18);
        searcher.position = StrongPosition::for_weights(rules);
        searcher
    };
    let mut searchers: Vec<_> = boards.iter().map(new_searcher).collect();
    let mut games = VecDeque::new();
    for round in 0..rounds {
        let weights = Weights::new(family, &optimiser.rounded());
        for board in (0..boards.len()).cycle().take(GAMES_PER_ROUND) {
            searchers[board].evaluation = StrongEvaluation::Weights(weights.clone());
            let opening = random_opening(boards[board], &mut dice);
            games.push_back((board, self_play(&mut searchers[board], opening, nodes, &mut dice)));
        }
        games
            .drain(..games.len().saturating_sub(GAMES_KEPT.min((round + 2) * GAMES_PER_ROUND / 2)));
        for _ in 0..REPLAYS * GAMES_PER_ROUND {
            let (board, game) = &games[dice.below(games.len())];
            optimiser.learn(&mut searchers[*board].position, game);
            optimiser.step(RATE * (1.0 - round as f32 / rounds as f32));
        }
    }
    optimiser.rounded()
}

impl RmsProp {
    fn rounded(&self) -> Vec<i16> {
        self.parameters.iter().map(|parameter| (parameter * UNIT).round() as i16).collect()
    }

    fn learn(&mut self, position: &mut StrongPosition, game: &SelfPlayGame) {
        position.set(&game.opening);
        for ply in &game.plies {
            if let ThreatStatus::Open(viable) = threat_status(position) {
                self.learn_value(position, ply.target);
                if ply.has_move_target() {
                    self.learn_move_scores(position, viable, ply.best);
                }
            }
            position.play(ply.played.index(position.rules()));
        }
    }

    fn weight(&self, row: usize, entry: usize) -> f32 {
        let mut sum = 0.0;
        parameters_of(row, entry, |at| sum += self.parameters[at]);
        sum
    }

    fn push(&mut self, row: usize, entry: usize, error: f32) {
        parameters_of(row, entry, |at| self.gradient[at] += error);
    }

    fn learn_value(&mut self, position: &StrongPosition, target: f32) {
        let mut sum = 0.0;
        let sign = features::of_position(position, |row, at| sum += self.weight(row, at)) as f32;
        let error = sign * target - libm::tanhf(sum);
        features::of_position(position, |row, at| self.push(row, at, error));
    }

    fn learn_move_scores(&mut self, position: &StrongPosition, viable: Board, best: CellIndex) {
        if !viable.has(best) {
            return;
        }
        let move_score = |cell| {
            let mut sum = 0.0;
            features::of_move(position, cell, |row, at| sum += self.weight(row, at));
            sum
        };
        let move_scores: Vec<f32> = viable.members().map(move_score).collect();
        let most = move_scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<_> = move_scores.iter().map(|score| libm::expf(score - most)).collect();
        let total: f32 = odds.iter().sum();
        for (cell, odds) in viable.members().zip(odds) {
            let error = f32::from(cell == best) - odds / total;
            features::of_move(position, cell, |row, at| self.push(row, at, error));
        }
    }

    fn step(&mut self, rate: f32) {
        let each = self.parameters.iter_mut().zip(&mut self.gradient).zip(&mut self.mean_squares);
        for ((parameter, gradient), mean_square) in each {
            *mean_square += (*gradient * *gradient + 1e-2 - *mean_square) * 0.002;
            *parameter += rate * *gradient / mean_square.sqrt();
            *gradient = 0.0;
        }
    }
}
