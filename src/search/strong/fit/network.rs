//! Fits the network.

use std::collections::VecDeque;
use std::sync::Arc;

use super::FitSchedule;
use super::adam::{Adam, TrainingSample};
use super::self_play::{SelfPlayGame, random_opening, self_play};
use crate::base::dice::Dice;
use crate::board::{Bits, Game, Rules};
use crate::search::strong::accumulator::Accumulator;
use crate::search::strong::evaluation::StrongEvaluation;
use crate::search::strong::network::{Parameters, StrongNetwork};
use crate::search::strong::position::StrongPosition;
use crate::search::strong::search::StrongSearch;
use crate::search::strong::threats::{Situation, situation};

const GAMES_A_ROUND: usize = 40;
/// The newer half of the samples is kept, up to so many. They take over a gigabyte.
const MAX_SAMPLES: usize = 800_000;
/// How often a sample is learned from, on average.
const REPLAYS: usize = 8;
const BATCH: usize = 256;
/// At first; it falls evenly to 0.
const RATE: f32 = 0.004;

pub fn fit_network(
    boards: &[Rules],
    FitSchedule { rounds, nodes }: FitSchedule,
) -> Box<Parameters> {
    let mut dice = Dice::new(1);
    let (mut adam, mut samples, mut seen) = (Adam::new(&mut dice), VecDeque::new(), 0);
    let mut searchers: Vec<_> =
        boards.iter().map(|&rules| StrongSearch::new(rules, 1 << 18)).collect();
    for round in 0..rounds {
        let network = Arc::new(StrongNetwork::new(&adam.parameters()));
        for searcher in &mut searchers {
            let sight = Accumulator::new(network.clone(), &searcher.position);
            searcher.evaluation = StrongEvaluation::Network(Box::new(sight));
        }
        // A network that knows little gains more from many games than from good ones.
        let nodes = nodes * (rounds + 3 * round) as u64 / (4 * rounds) as u64;
        let before = samples.len();
        for board in (0..boards.len()).cycle().take(GAMES_A_ROUND) {
            let searcher = &mut searchers[board];
            let opening = opening(searcher, &mut dice);
            let game = self_play(searcher, opening, nodes, &mut dice);
            add_samples(&mut searcher.position, &game, &mut samples);
        }
        let new = samples.len() - before;
        seen += new;
        samples.drain(..samples.len().saturating_sub((seen / 2).clamp(new, MAX_SAMPLES)));
        for _ in 0..(REPLAYS * new).div_ceil(BATCH) {
            let batch = (0..BATCH).map(|_| &samples[dice.below(samples.len())]);
            adam.learn_batch(batch, RATE * (1.0 - round as f32 / rounds as f32));
        }
    }
    adam.parameters()
}

/// Half of the time it is the most even of a few random openings, since a
/// lopsided game is short and teaches little.
fn opening(searcher: &mut StrongSearch, dice: &mut Dice) -> Game {
    let (rules, tries) = (searcher.position.rules(), 1 + dice.below(2) * 5);
    let lead = |game: &Game| {
        searcher.position.set(game);
        searcher.evaluation.worth(&searcher.position).abs()
    };
    (0..tries).map(|_| random_opening(rules, dice)).min_by_key(lead).expect("one try or more")
}

fn add_samples(
    position: &mut StrongPosition,
    game: &SelfPlayGame,
    samples: &mut VecDeque<TrainingSample>,
) {
    position.set(&game.opening);
    for lesson in &game.lessons {
        if let Situation::Open(viable) = situation(position) {
            let cells = viable.members().chain((position.playable() & !viable).members());
            let best = viable.members().position(|cell| cell == lesson.best);
            samples.push_back(TrainingSample {
                patterns: cells.map(|cell| position.patterns(cell)).collect(),
                viable: viable.count() as usize,
                best: best.filter(|_| lesson.teaches_a_move()),
                mover: position.mover(),
                target: lesson.target,
            });
        }
        position.play(lesson.played.index(position.rules()));
    }
}
