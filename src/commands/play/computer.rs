//! An agent at the table, and the agents that a person is offered.

use crate::agent::{Agent, AgentSpec, Choice, Effort, Entrant, Reason};
use crate::base::dice::Dice;
use crate::board::{Game, Move, Rules};
use crate::search::Value;

/// The limit on a look-ahead beyond the usual, which could otherwise take years.
pub const PATIENCE_SECONDS: u64 = 5;

pub struct Computer {
    pub entrant: Entrant,
    pub agent: Box<dyn Agent>,
    pub dice: Dice,
}

pub enum Decision {
    /// The move is legal.
    Play {
        cell: Move,
        choice: Choice,
        value: Option<Value>,
    },
    Forfeit {
        reason: Reason,
        detail: Option<String>,
    },
}

impl Computer {
    /// After a request to stop, the decision means nothing.
    pub fn decide(&mut self, game: &Game) -> Decision {
        let choice = self.agent.choose(game, &mut self.dice);
        // A noisy agent may stray from what it has proven.
        let is_steady = self.entrant.noise == 0.0;
        let value = if is_steady { choice.worth() } else { choice.value().map(Value::Estimate) };
        let (reason, detail) = match choice.action {
            Ok(cell) => match game.clone().play(cell) {
                Ok(()) => return Decision::Play { cell, choice, value },
                Err(why) => (Reason::Illegal, Some(why.to_string())),
            },
            Err(reason) => (reason, self.agent.forfeit_detail().map(str::to_owned)),
        };
        Decision::Forfeit { reason, detail }
    }
}

/// The smart opponent, unless it is given a depth, and the giver of hints.
pub const STRONGEST: &str = "strong";

/// As deep as still answers at once.
fn default_depth(rules: Rules) -> usize {
    match rules.branching() {
        _ if rules.cells() <= 9 => rules.cells(),
        ..=9 => 8,
        10..=49 => 4,
        _ => 3,
    }
}

/// Whether a look-ahead may have to be cut short.
pub fn tries_patience(rules: Rules, depth: usize) -> bool {
    depth > default_depth(rules)
}

pub fn looking_ahead(rules: Rules, depth: usize) -> AgentSpec {
    let search = AgentSpec::alpha_beta(Effort::Depth(depth));
    if tries_patience(rules, depth) { search.within_ms(PATIENCE_SECONDS * 1000) } else { search }
}
