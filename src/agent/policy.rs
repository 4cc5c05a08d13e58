//! The moves that an agent may play in a position, and how likely each is.

use super::choice::{Choice, Reason};
use super::entrant::Entrant;
use super::interface::Agent;
use crate::base::dice::Dice;
use crate::base::system::Stop;
use crate::board::{Game, Move};

pub struct MoveDistribution {
    /// The moves in reading order, each with a probability above 0; or why the agent forfeits.
    pub moves: Result<Vec<(Move, f64)>, Reason>,
    pub nodes: Option<u64>,
}

pub struct Policy {
    agent: Box<dyn Agent>,
    noise: f64,
}

impl Policy {
    pub fn new(entrant: &Entrant, stop: &Stop) -> Self {
        // Noise leaves a random agent's probabilities unchanged, apart from rounding errors.
        let noise = if entrant.is_random() { 0.0 } else { entrant.noise };
        Self { agent: entrant.build(stop), noise }
    }

    /// Whether [`odds`](Self::odds) gives every possible move. If not, it gives one sampled move.
    pub fn is_exact(&self) -> bool {
        self.agent.depends_on_position_alone()
    }

    /// The agent's move probabilities in an unfinished game. Invalid once the job is cancelled.
    pub fn odds(&mut self, game: &Game, dice: &mut Dice) -> MoveDistribution {
        self.agent.new_game();
        if let Some(mut moves) = self.agent.move_chances(game) {
            moves.retain(|&(_, chance)| chance > 0.0);
            return MoveDistribution { moves: Ok(moves), nodes: None };
        }
        let best = if self.is_exact() { self.agent.best_moves(game, dice) } else { Vec::new() };
        let (best, noise) = if best.is_empty() {
            (vec![self.agent.choose(game, dice)], 0.0)
        } else {
            (best, self.noise)
        };
        MoveDistribution { moves: chances(&best, noise, game), nodes: best[0].nodes }
    }
}

fn chances(best: &[Choice], noise: f64, game: &Game) -> Result<Vec<(Move, f64)>, Reason> {
    let legal = game.moves_in_reading_order();
    for choice in best {
        legal.contains(&choice.action?).then_some(()).ok_or(Reason::Illegal)?;
    }
    // A user's agent may list a move twice.
    let is_best = |cell: Move| best.iter().any(|choice| choice.action == Ok(cell));
    let from_agent = (1.0 - noise) / legal.iter().filter(|&&cell| is_best(cell)).count() as f64;
    let chance = |cell| noise / legal.len() as f64 + if is_best(cell) { from_agent } else { 0.0 };
    Ok(legal.iter().map(|&cell| (cell, chance(cell))).filter(|&(_, it)| it > 0.0).collect())
}
