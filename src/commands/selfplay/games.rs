//! Plays the games of `selfplay`, one by one or many at once.

use std::ops::Range;

use crate::agent::{TreeSearchPlan, plays_random_move};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::Result;
use crate::base::system::{Meter, Stop};
use crate::board::{Game, Rules};
use crate::search::Scope;
use crate::search::mcts::{
    Guide, GuideSource, MctsRequest, MctsSearch, MoveStats, PuctSettings, PuctTree, TreeMethod,
};

/// A game of self-play, with the visits of each search in it.
pub struct SelfPlayGame {
    /// From 0.
    pub number: u64,
    pub game: Game,
    /// The random moves that the game started with, which have no search.
    pub opening: usize,
    /// The visits of each action, for one search after another.
    pub visits: Vec<u32>,
    dice: Dice,
}

/// What every game of the job has in common.
#[derive(Clone, Copy)]
pub struct SelfPlayer<'a> {
    pub plan: &'a TreeSearchPlan,
    pub noise: f64,
    pub rules: Rules,
    pub seed: u64,
    pub random_starts: usize,
    pub meter: &'a Meter<'a>,
}

/// The search of an agent whose games can share a network's batches. A search by the clock cannot.
pub fn batched_search(plan: &TreeSearchPlan) -> Option<(PuctSettings, &GuideSource)> {
    match &plan.method {
        TreeMethod::Puct(settings, source @ GuideSource::Network(_)) => {
            settings.budget.ms.is_none().then_some((*settings, source))
        }
        _ => None,
    }
}

impl SelfPlayer<'_> {
    pub fn play_alone(
        &self,
        number: u64,
        search: &mut dyn MctsSearch,
        stop: &Stop,
    ) -> Result<SelfPlayGame> {
        let mut played = self.start(number);
        while played.game.outcome().is_none() {
            let request = MctsRequest::unlimited(Scope::AllBest);
            search.search(&played.game, request, &mut played.dice)?;
            stop.check()?;
            self.play_move(&search.moves(0, &played.game), &mut played);
        }
        Ok(played)
    }

    /// Plays the games with these `numbers` in step, so that each call of the network has leaves of
    /// them all. Each game is the one that it would be alone.
    pub fn play_together(
        &self,
        numbers: Range<u64>,
        (settings, source): (PuctSettings, &GuideSource),
        stop: &Stop,
    ) -> Result<Vec<SelfPlayGame>> {
        let request = MctsRequest::unlimited(Scope::AllBest);
        let mut guide = Guide::new(source, self.rules, stop);
        let mut games = Vec::new();
        for number in numbers {
            let (played, mut tree) = (self.start(number), PuctTree::new(settings));
            tree.start(&played.game, request);
            games.push((played, tree));
        }
        let mut playing: Vec<_> = games.iter_mut().collect();
        while !playing.is_empty() {
            stop.check()?;
            guide.start_batch();
            playing.iter_mut().try_for_each(|(_, tree)| tree.collect_leaves(&mut guide))?;
            guide.finish_batch()?;
            for (played, tree) in &mut playing {
                tree.take_answers(&guide, &mut played.dice);
                if tree.is_finished() {
                    self.play_move(&tree.root_moves(), played);
                    tree.start(&played.game, request);
                }
            }
            playing.retain(|(played, _)| played.game.outcome().is_none());
        }
        Ok(games.into_iter().map(|(played, _)| played).collect())
    }

    /// A game after its random moves, none of which ends it.
    fn start(&self, number: u64) -> SelfPlayGame {
        let mut dice = DiceSource::new(self.seed, Purpose::SelfPlay, 0).dice(number);
        let mut game = Game::new(self.rules);
        for _ in 0..dice.below(self.random_starts + 1) {
            game.play_nth(dice.below(game.legal_moves().len()));
            if game.outcome().is_some() {
                game.undo();
                break;
            }
        }
        SelfPlayGame { number, opening: game.moves().len(), game, visits: Vec::new(), dice }
    }

    /// Keeps the visits of a search's root `moves`, and plays one of them.
    fn play_move(&self, moves: &[MoveStats], played: &mut SelfPlayGame) {
        let SelfPlayGame { game, visits, dice, .. } = played;
        let start = visits.len();
        visits.resize(start + self.rules.actions(), 0);
        moves.iter().for_each(|it| visits[start + it.cell.action(self.rules)] = it.visits);
        let cell = match self.noise > 0.0 && plays_random_move(self.noise, dice) {
            true => dice.pick(game.legal_moves()),
            false => self.plan.picker.pick(moves, game, dice),
        };
        game.play_all(&[cell]);
        if game.outcome().is_some() {
            self.meter.add(1);
        }
    }
}
