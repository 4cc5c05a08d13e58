//! Seeded samples of distinct, unfinished positions, spread evenly over the stages.

use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;

use super::rate::Stage;
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Board, Game, Move, Rules, Side};
use crate::commands::request::check_plies;
use crate::files::Position;
use crate::search::solver::comparable_empty_cells;

/// A ply is given up after this many tries in a row with no new position, plus `TRIES_PER_FIND` for
/// each position found there. On a small board that almost surely finds every position.
const MAX_FAILED_TRIES: usize = 300;
const TRIES_PER_FIND: usize = 50;

/// The default plies to sample: from where positions solve in a fraction of a second, to the last
/// with a choice of moves.
pub fn default_plies(rules: Rules) -> RangeInclusive<usize> {
    let most_empty_cells = comparable_empty_cells(rules, if rules.gravity() { 30 } else { 16 });
    rules.playable_cells().saturating_sub(most_empty_cells)
        ..=rules.playable_cells().saturating_sub(2)
}

/// The plies to sample with a judge: the opening and the middle game. On a large board, real games
/// end within the opening.
pub fn judged_plies(rules: Rules) -> RangeInclusive<usize> {
    let stages = if rules.playable_cells() <= 100 { 2 } else { 1 };
    let most = (stages * rules.playable_cells()).div_ceil(3).saturating_sub(1).min(66);
    most.min(2)..=most
}

/// `size` positions from random games, by ply; fewer if no more are found.
pub fn sample(
    rules: Rules,
    size: usize,
    plies: RangeInclusive<usize>,
    seed: u64,
    stop: &Stop,
) -> Result<Vec<Position>> {
    check_plies(&plies, rules)?;
    let dice = &mut DiceSource::new(seed, Purpose::Sample, 0).dice(0);
    let mut seen: HashSet<[Board; 2]> = HashSet::new();
    let mut try_once = |ply, careful_plies| {
        let mut game = Game::new(rules);
        let is_new = play_at_random(&mut game, ply, careful_plies, dice)
            && seen.insert([Side::X, Side::O].map(|side| *game.stones(side)));
        is_new.then_some(game)
    };
    // The games of each ply.
    let mut found = vec![Vec::new(); rules.playable_cells()];
    let mut wanted = size;
    // First avoid positions with a win in one: random play is full of them, and they test nothing.
    for is_careful in [true, false] {
        let of = |stage| plies.clone().filter(|&ply| Stage::after(ply, rules) == stage).collect();
        // Draw from each stage in turn, and from each of its plies; exhausted plies drop out.
        let mut stages: VecDeque<VecDeque<usize>> = Stage::ALL.into_iter().map(of).collect();
        while wanted > 0
            && let Some(mut stage) = stages.pop_front()
        {
            while let Some(ply) = stage.pop_front() {
                let tries = 0..MAX_FAILED_TRIES + TRIES_PER_FIND * found[ply].len();
                let mut tries = tries.take_while(|_| !stop.is_requested());
                if let Some(game) =
                    tries.find_map(|_| try_once(ply, if is_careful { ply } else { 0 }))
                {
                    found[ply].push(game);
                    wanted -= 1;
                    stage.push_back(ply);
                    stages.push_back(stage);
                    break;
                }
                if found[ply].is_empty() {
                    // No game reached this ply, so drop the later plies too, to save time.
                    stage.retain(|&other| other < ply);
                }
            }
        }
    }
    stop.check()?;
    // The slowest to solve come first, so that no thread is left with a slow one at the end.
    Ok(found.into_iter().flatten().map(Position::played).collect())
}

/// Plays random moves until `game` has `plies`, never ending it, and leaving no win in one during
/// its first `careful_plies`. Returns false if at some ply no move qualifies.
pub fn play_at_random(
    game: &mut Game,
    plies: usize,
    careful_plies: usize,
    dice: &mut Dice,
) -> bool {
    let mut untried = Vec::new();
    for ply in game.moves().len()..plies {
        game.legal_moves().clone_into(&mut untried);
        let mut refutation = None;
        loop {
            if untried.is_empty() {
                return false;
            }
            game.play_all(&[untried.swap_remove(dice.below(untried.len()))]);
            if game.outcome().is_none() {
                refutation =
                    (ply < careful_plies).then(|| winning_move(game, refutation)).flatten();
                if refutation.is_none() {
                    break;
                }
            }
            game.undo();
        }
    }
    true
}

/// A move that wins at once. `likely` is tried first, since one threat refutes most moves.
fn winning_move(game: &Game, likely: Option<Move>) -> Option<Move> {
    // Ignore the hint under gravity, where moves are few and its cell may no longer be playable.
    let likely = likely.filter(|&cell| !game.rules().gravity() && game.stone(cell).is_none());
    likely.into_iter().chain(game.legal_moves().iter().copied()).find(|&cell| game.would_win(cell))
}
