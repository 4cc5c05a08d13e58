//! A seeded sample that draws from each ply in turn, so that any prefix covers the plies evenly.

use std::collections::{HashSet, VecDeque};

use super::selection::{Moves, Selection, most_positions};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::system::Stop;
use crate::board::Game;
use crate::commands::grade::play_at_random;

/// A sample of more than one in this many positions is picked from a list of them all, because
/// random games are slow to find the last ones.
const LISTED_SHARE: usize = 4;
/// Sampling at a ply is given up after this many random games in a row yield no new position.
const MAX_FAILED_TRIES: usize = 300;
/// The limit on consecutive failed tries at a ply, once that ply has yielded a position.
const MAX_FAILED_TRIES_AFTER_FIND: usize = 10_000;
/// The most moves taken back when a random game cannot go on without ending.
const MAX_BACKTRACK: usize = 12;

/// Where the positions of one ply come from.
enum PlySource {
    List(Vec<Moves>),
    Games(RandomGames),
}

struct RandomGames {
    ply: usize,
    /// For this many plies, no random move may leave the opponent a win in one. Such positions
    /// teach little, so this covers all but the last move until that yields no more.
    careful_plies: usize,
    /// The most random games in a row that may yield no new position.
    tries: usize,
}

/// Iterates over sampled positions, as moves that reach them, until none is left or it is stopped.
pub struct DatasetSample<'a> {
    selection: &'a Selection,
    stop: &'a Stop,
    dice: Dice,
    sources: VecDeque<PlySource>,
    seen: HashSet<Box<[u16]>>,
    /// The plies of the longest unfinished game so far.
    pub longest: usize,
}

impl<'a> DatasetSample<'a> {
    /// Starts a sample, from which the caller will take `size` positions.
    pub fn new(selection: &'a Selection, size: usize, seed: u64, stop: &'a Stop) -> Self {
        let most = most_positions(selection.rules, *selection.plies.end());
        let mut longest = 0;
        let sources = if most <= (LISTED_SHARE * size * selection.symmetries.len()) as f64 {
            let mut lists = vec![Vec::new(); selection.plies.end() + 1];
            for moves in selection.every(stop) {
                longest = moves.len();
                lists[longest].push(moves);
            }
            lists.into_iter().map(PlySource::List).collect()
        } else {
            let games = |ply: usize| RandomGames {
                ply,
                careful_plies: ply.saturating_sub(1),
                tries: MAX_FAILED_TRIES,
            };
            selection.plies.clone().map(games).map(PlySource::Games).collect()
        };
        let dice = DiceSource::new(seed, Purpose::Sample, 1).dice(0);
        Self { seen: HashSet::new(), selection, stop, dice, sources, longest }
    }

    fn draw(&mut self, source: &mut PlySource) -> Option<Moves> {
        match source {
            PlySource::List(list) if list.is_empty() => None,
            PlySource::List(list) => Some(list.swap_remove(self.dice.below(list.len()))),
            PlySource::Games(games) => self.find(games).or_else(|| {
                games.careful_plies = 0;
                self.find(games)
            }),
        }
    }

    fn find(&mut self, games: &mut RandomGames) -> Option<Moves> {
        let mut game = Game::new(self.selection.rules);
        for _ in 0..games.tries {
            self.stop.check().ok()?;
            let is_long_enough =
                play_at_random(&mut game, games.ply, games.careful_plies, &mut self.dice);
            self.longest = self.longest.max(game.moves().len());
            let kept = if !is_long_enough {
                // Backtrack and do not restart: on a large board most games hit a dead end.
                game.moves().len().saturating_sub(1 + self.dice.below(MAX_BACKTRACK))
            } else if self.seen.insert(self.selection.key(game.moves())) {
                games.tries = MAX_FAILED_TRIES_AFTER_FIND;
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

impl Iterator for DatasetSample<'_> {
    type Item = Moves;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut source = self.sources.pop_front()?;
            if let Some(moves) = self.draw(&mut source) {
                self.sources.push_back(source);
                return Some(moves);
            }
            // No game reached this ply, so drop the later plies too: trying them wastes time.
            if matches!(source, PlySource::Games(games) if games.ply > self.longest + 1) {
                self.sources.retain(
                    |other| matches!(other, PlySource::Games(games) if games.ply <= self.longest),
                );
            }
        }
    }
}
