//! A seeded sample in which the plies take turns, so that any prefix is as even as the whole.

use std::collections::{BTreeMap, VecDeque};

use super::distinct::{Seen, Selection};
use super::every::{EveryPosition, most_positions};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::system::Stop;
use crate::board::{Game, Move};
use crate::commands::grade::play_at_random;

/// A sample of more than one in this many positions is picked from a list of them all, because
/// random games are slow to find the last ones.
const LISTED_SHARE: usize = 4;
/// Random games of one kind are given up after this many tries in a row with no new position.
const MAX_FAILED_TRIES: usize = 300;
/// The limit on such tries once a position has been found.
const MAX_FAILED_TRIES_AFTER_FIND: usize = 10_000;
/// The most moves that are taken back from a dead end.
const MAX_BACKTRACK: usize = 12;

/// Where the positions of one ply come from.
enum GameSource {
    List(Vec<Box<[Move]>>),
    Games(RandomGames),
}

struct RandomGames {
    ply: usize,
    /// The first plies of a game, in which no move may leave a win in one. Such positions teach
    /// little, so this covers all but the last move for as long as it yields new positions.
    careful_plies: usize,
    patience: usize,
}

/// Gives each position as moves that reach it, until it finds no more or is told to stop.
pub struct DatasetSample {
    selection: Selection,
    stop: Stop,
    dice: Dice,
    sources: VecDeque<GameSource>,
    seen: Seen,
    /// The plies of the longest unfinished game so far.
    longest: usize,
}

impl DatasetSample {
    /// `size` is the number of positions that the caller will take.
    pub fn new(selection: Selection, size: usize, seed: u64, stop: Stop) -> Self {
        let most = most_positions(selection.rules, *selection.plies.end());
        let mut longest = 0;
        let sources = if most <= (LISTED_SHARE * size * selection.images()) as f64 {
            let mut lists = BTreeMap::<usize, Vec<_>>::new();
            for moves in EveryPosition::new(selection.clone(), stop.clone()) {
                lists.entry(moves.len()).or_default().push(moves);
            }
            longest = lists.keys().copied().max().unwrap_or(0);
            lists.into_values().map(GameSource::List).collect()
        } else {
            let games = |ply: usize| RandomGames {
                ply,
                careful_plies: ply.saturating_sub(1),
                patience: MAX_FAILED_TRIES,
            };
            selection.plies.clone().map(games).map(GameSource::Games).collect()
        };
        let dice = DiceSource::new(seed, Purpose::Sample, 1).dice(0);
        Self { seen: selection.nothing_seen(), selection, stop, dice, sources, longest }
    }

    /// The plies of the longest unfinished game that it has played.
    pub fn longest(&self) -> usize {
        self.longest
    }

    fn draw(&mut self, source: &mut GameSource) -> Option<Box<[Move]>> {
        match source {
            GameSource::List(list) if list.is_empty() => None,
            GameSource::List(list) => Some(list.swap_remove(self.dice.below(list.len()))),
            GameSource::Games(games) => self.find(games).or_else(|| {
                games.careful_plies = 0;
                self.find(games)
            }),
        }
    }

    fn find(&mut self, games: &mut RandomGames) -> Option<Box<[Move]>> {
        let mut game = Game::new(self.selection.rules);
        for _ in 0..games.patience {
            self.stop.check().ok()?;
            let is_long_enough =
                play_at_random(&mut game, games.ply, games.careful_plies, &mut self.dice);
            self.longest = self.longest.max(game.moves().len());
            let kept = if !is_long_enough {
                // On a large board hardly any game gets far without a dead end, so it is not begun again.
                game.moves().len().saturating_sub(1 + self.dice.below(MAX_BACKTRACK))
            } else if self.seen.insert(game.moves()) {
                games.patience = MAX_FAILED_TRIES_AFTER_FIND;
                return Some(game.moves().into());
            } else {
                0
            };
            while game.moves().len() > kept {
                game.undo();
            }
        }
        None
    }
}

impl Iterator for DatasetSample {
    type Item = Box<[Move]>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut source = self.sources.pop_front()?;
            if let Some(moves) = self.draw(&mut source) {
                self.sources.push_back(source);
                return Some(moves);
            }
            // No game lasted this long, so trying for longer ones would only waste time.
            if matches!(source, GameSource::Games(games) if games.ply > self.longest + 1) {
                self.sources.retain(
                    |other| matches!(other, GameSource::Games(games) if games.ply <= self.longest),
                );
            }
        }
    }
}
