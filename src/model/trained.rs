//! A model: what was learned, and how.

use super::folding::folded;
use super::network::Network;
use super::settings::Training;
use super::table::ValueTable;
use super::values::Values;
use crate::board::{Game, Outcome, Rules, Side};
use crate::error::{Error, Result, message, set};
use crate::stats::{DiceSource, Purpose};

#[derive(Clone)]
pub struct Model {
    pub training: Training,
    pub games_played: u64,
    pub learned: Learned,
    /// Tells the file that it was read from from any other; empty if there was none.
    pub identity: Vec<u8>,
}

#[derive(Clone)]
pub enum Learned {
    Network(Network),
    Table(ValueTable),
}

impl Model {
    /// One that has learned nothing.
    pub fn new(training: Training) -> Result<Self> {
        training.check()?;
        let learned = match &training.tuples {
            Some(tuples) => {
                let dice = &mut DiceSource::new(training.seed, Purpose::Tuples, 0).dice(0);
                let shapes = tuples.shapes(training.rules, dice);
                let network = shapes.and_then(|shapes| Network::new(shapes, training.rules));
                Learned::Network(network.map_err(|error| error.about("tuples"))?)
            }
            None => Learned::Table(ValueTable::new(training.rules)?),
        };
        Ok(Self { training, games_played: 0, learned, identity: Vec::new() })
    }

    /// With the same values, for less work. It is no longer fit to be trained or saved.
    pub fn for_search(&self) -> Self {
        let learned = match &self.learned {
            Learned::Network(network) => Learned::Network(folded(network, self.training.rules)),
            table => table.clone(),
        };
        let (training, identity) = (self.training.clone(), self.identity.clone());
        Self { training, learned, identity, ..*self }
    }

    pub fn network(&self) -> Option<&Network> {
        if let Learned::Network(network) = &self.learned { Some(network) } else { None }
    }

    pub fn check_board(&self, rules: Rules) -> Result<()> {
        let own = self.training.rules;
        if own == rules {
            return Ok(());
        }
        Err(Error::input(format!("the model was made for another board: {own}, not {rules}"))
            .fix(message!["play it with ", set("game", own), ", or train one for this board"]))
    }

    /// The result that it expects for `me`, from -1 to 1; of a finished game, the real one.
    pub fn value(&self, game: &Game, me: Side) -> f64 {
        let for_x = match (game.outcome(), &self.learned) {
            (Some(Outcome::Win(winner)), _) => winner.sign() as f64,
            (Some(Outcome::Draw), _) => 0.0,
            (None, Learned::Network(network)) => network.value_of(game),
            (None, Learned::Table(table)) => table.value_of(game),
        };
        // Adding 0 turns -0 into 0.
        for_x * me.sign() as f64 + 0.0
    }
}
