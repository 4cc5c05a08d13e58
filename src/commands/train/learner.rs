//! Plays a model's games one after another, and learns from each.

use super::episode::{Episode, EpisodeOpponent};
use super::td::NetworkUpdate;
use crate::agent::Agent;
use crate::base::dice::{DiceSource, Purpose};
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::Side;
use crate::eval::model::{Checkpoint, Learned, Model, ModelValues, Training, ValueTable};

/// Each game depends only on its number and the model so far, so a resumed training repeats an
/// unbroken one.
pub struct Learner {
    opponent: Option<Box<dyn Agent>>,
    episode: Episode,
    update: Option<NetworkUpdate>,
    dice: DiceSource,
}

impl Learner {
    pub fn new(training: &Training, opponent: Option<Box<dyn Agent>>) -> Self {
        let dice = DiceSource::new(training.seed, Purpose::Training, 0);
        Self { episode: Episode::new(training), update: None, dice, opponent }
    }

    /// Plays one game and learns from it. A game that fails or is interrupted leaves the model
    /// unchanged.
    pub fn play_game(&mut self, checkpoint: &mut Checkpoint, stop: &Stop) -> Result<()> {
        let Self { opponent, episode, update, dice } = self;
        let Model { training, games_played, learned, .. } = &mut checkpoint.model;
        let side = Side::after(1 + (*games_played % 2) as usize);
        let opponent = opponent.as_mut().map(|agent| EpisodeOpponent { agent: &mut **agent, side });
        let dice = &mut dice.dice(*games_played);
        match learned {
            Learned::Network(network) => {
                let played = episode.play(network, training, opponent, dice);
                stop.check().and(played)?;
                let update =
                    update.get_or_insert_with(|| NetworkUpdate::new(network, training.rate));
                update.learn(network, &mut checkpoint.squares, episode);
            }
            Learned::Table(table) => {
                let played = episode.play(table, training, opponent, dice);
                stop.check().and(played)?;
                table.reserve(episode.game.moves().len())?;
                learn_by_q(table, episode, training.rate);
            }
        }
        *games_played += 1;
        Ok(())
    }
}

/// Q-learning: moves the value of each position of the game towards its target. A move's value is
/// stored as that of the position which it leads to.
fn learn_by_q(table: &mut ValueTable, episode: &Episode, rate: f64) {
    let (game, mut cursor) = (&episode.game, table.cursor());
    for (ply, (cell, error)) in game.moves().iter().zip(&episode.errors).enumerate() {
        table.adjust(&cursor, rate * error);
        table.play(&mut cursor, cell.index(game.rules()), Side::after(ply));
    }
}
