//! Fits the weights by self-play, from nothing.
//!
//! A position's worth learns from the scores that short searches give it and the positions after it
//! (λ-returns). A move's promise learns from which move the search chose.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::features;
use super::position::{Cell, Position};
use super::root::Root;
use super::score::{Score, expected_result, is_decisive, is_proven};
use super::search::Searcher;
use super::threats::{Situation, situation};
use super::weights::{Family, UNIT, Weights, parameters_of};
use crate::board::{Bits, Board, Game, Move, Outcome, Rules};
use crate::error::Result;
use crate::search::Budget;
use crate::stats::Dice;
use crate::system::Stop;

const GAMES_A_ROUND: usize = 50;
const GAMES_KEPT: usize = 3000;
/// How often a game is learned from, on average.
const REPLAYS: usize = 4;
const EXPLORATION: f64 = 0.04;
const LAMBDA: f32 = 0.6;
/// At first; it falls evenly to 0.
const RATE: f32 = 0.002;

/// How long a family learns.
#[derive(Clone, Copy)]
pub struct Course {
    pub rounds: usize,
    /// For each move.
    pub nodes: u64,
}

/// For each family in turn, the boards that it learns on.
const SYLLABUS: [(&str, Course); 8] = [
    ("5x5:k=4 4x9:k=4:free 5x6:k=4:free 7x7:k=4", Course { rounds: 40, nodes: 300 }),
    ("15x15 15x15 11x11 19x19", Course { rounds: 150, nodes: 800 }),
    ("6x7 6x7 8x8:gravity 8x9:gravity 6x10:gravity", Course { rounds: 500, nodes: 500 }),
    ("6x9:k=5:gravity 8x8:k=5:gravity 10x10:k=5:gravity", Course { rounds: 50, nodes: 300 }),
    ("5x6:gravity 7x8:gravity 9x10:gravity", Course { rounds: 150, nodes: 400 }),
    ("7x8:k=5:gravity 9x10:k=5:gravity", Course { rounds: 50, nodes: 300 }),
    ("7x7:gravity 9x9:gravity 7x11:gravity", Course { rounds: 250, nodes: 400 }),
    ("7x9:k=5:gravity 11x11:k=5:gravity", Course { rounds: 50, nodes: 300 }),
];

/// One position of a game of self-play.
struct Lesson {
    played: Move,
    best: Cell,
    score: Score,
    /// The result to expect, for the side to move.
    target: f32,
}

struct PlayedGame {
    opening: Game,
    lessons: Vec<Lesson>,
}

/// Gradient descent with a step for each parameter (RMSProp), a game at a time.
struct Descent {
    parameters: Vec<f32>,
    gradient: Vec<f32>,
    mean_squares: Vec<f32>,
}

/// The bytes of `weights.bin`.
pub fn fit_every_family() -> Result<Vec<u8>> {
    let fit_one = |(boards, course): (&str, Course)| {
        let boards: Vec<Rules> = boards.split(' ').map(str::parse).collect::<Result<_>>()?;
        Ok(fit(&boards, course))
    };
    let families: Vec<_> =
        SYLLABUS.into_par_iter().with_max_len(1).map(fit_one).collect::<Result<_>>()?;
    Ok(families.into_iter().flatten().flat_map(i16::to_le_bytes).collect())
}

/// The boards must be of one family.
pub fn fit(boards: &[Rules], Course { rounds, nodes }: Course) -> Vec<i16> {
    let (family, mut dice) = (Family::of(boards[0]), Dice::new(1));
    let zeros = vec![0.0; family.parameters()];
    let mut descent = Descent {
        parameters: zeros.clone(),
        gradient: zeros,
        mean_squares: vec![1.0; family.parameters()],
    };
    let weights = Weights::new(family, &descent.rounded());
    let new_searcher = |&rules: &Rules| Searcher::new(rules, weights.clone(), 1 << 18);
    let mut searchers: Vec<_> = boards.iter().map(new_searcher).collect();
    let mut games = VecDeque::new();
    for round in 0..rounds {
        let weights = Weights::new(family, &descent.rounded());
        for board in (0..boards.len()).cycle().take(GAMES_A_ROUND) {
            searchers[board].weights = weights.clone();
            games.push_back((board, self_play(&mut searchers[board], nodes, &mut dice)));
        }
        games.drain(..games.len().saturating_sub(GAMES_KEPT.min((round + 2) * GAMES_A_ROUND / 2)));
        for _ in 0..REPLAYS * GAMES_A_ROUND {
            let (board, game) = &games[dice.below(games.len())];
            descent.learn(&mut searchers[*board].position, game);
            descent.step(RATE * (1.0 - round as f32 / rounds as f32));
        }
    }
    descent.rounded()
}

fn random_opening(rules: Rules, dice: &mut Dice) -> Game {
    let mut game = Game::new(rules);
    for _ in 0..dice.below(9) {
        // On a large free board, half of the stones go near the last, so that they meet.
        let reach = if rules.gravity() || dice.below(2) == 0 { usize::MAX } else { 2 };
        let is_near = |cell: &&Move| {
            game.moves().last().is_none_or(|last| {
                last.column().abs_diff(cell.column()).max(last.row().abs_diff(cell.row())) <= reach
            })
        };
        let moves: Vec<_> = game.legal_moves().iter().filter(is_near).copied().collect();
        if !moves.is_empty() && !game.can_win() {
            game.play_all(&[dice.pick(&moves)]);
        }
    }
    game
}

fn self_play(searcher: &mut Searcher, nodes: u64, dice: &mut Dice) -> PlayedGame {
    let rules = searcher.position.rules();
    let opening = random_opening(rules, dice);
    let (mut game, mut lessons, stop) = (opening.clone(), Vec::new(), Stop::default());
    searcher.table.clear();
    while game.outcome().is_none() {
        let mut root = Root::new(searcher, &game, dice);
        root.deepen(searcher, &mut Budget::new(nodes, 0, None, &stop));
        let (best, score) = (root.moves[0].cell, root.moves[0].score.unwrap_or(0));
        let strays = dice.fraction() < EXPLORATION;
        let played =
            if strays { dice.pick(&root.moves[..root.moves.len().min(6)]).cell } else { best };
        let played = Move::of_index(played, rules);
        lessons.push(Lesson { played, best, score, target: 0.0 });
        game.play_all(&[played]);
    }
    let mut later = if game.outcome() == Some(Outcome::Draw) { 0.0 } else { -1.0 };
    for lesson in lessons.iter_mut().rev() {
        let is_followed = lesson.played.index(rules) == lesson.best && !is_proven(lesson.score);
        let share = if is_followed { LAMBDA } else { 0.0 };
        lesson.target = (1.0 - share) * expected_result(lesson.score) - share * later;
        later = lesson.target;
    }
    PlayedGame { opening, lessons }
}

impl Descent {
    fn rounded(&self) -> Vec<i16> {
        self.parameters.iter().map(|parameter| (parameter * UNIT).round() as i16).collect()
    }

    fn learn(&mut self, position: &mut Position, game: &PlayedGame) {
        position.set(&game.opening);
        for lesson in &game.lessons {
            if let Situation::Open(viable) = situation(position) {
                self.learn_worth(position, lesson.target);
                // In a lost position, the choice says little.
                if lesson.score > 0 || !is_decisive(lesson.score) {
                    self.learn_promise(position, viable, lesson.best);
                }
            }
            position.play(lesson.played.index(position.rules()));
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

    fn learn_worth(&mut self, position: &Position, target: f32) {
        let mut sum = 0.0;
        let sign = features::of_position(position, |row, at| sum += self.weight(row, at)) as f32;
        let error = sign * target - libm::tanhf(sum);
        features::of_position(position, |row, at| self.push(row, at, error));
    }

    fn learn_promise(&mut self, position: &Position, viable: Board, best: Cell) {
        if !viable.has(best) {
            return;
        }
        let promise = |cell| {
            let mut sum = 0.0;
            features::of_move(position, cell, |row, at| sum += self.weight(row, at));
            sum
        };
        let promises: Vec<f32> = viable.members().map(promise).collect();
        let most = promises.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<_> = promises.iter().map(|promise| libm::expf(promise - most)).collect();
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
