//! What any agent can be given: `noise=P`, and a guard for use outside a tournament.

use super::choice::{Choice, Reason};
use super::entrant::Entrant;
use super::interface::{Agent, MoveLimits};
use super::recipe::Workload;
use super::spec::AgentSpec;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::system::{Context, Stop, check_memory};
use crate::board::{Game, Move, Rules};
use crate::eval::Definitions;
use crate::search::SearchStats;
use crate::search::mcts::MoveStats;

impl AgentSpec {
    /// Builds the agent, to use outside a tournament on games with these `rules`.
    ///
    /// Asked about a game with other rules, or one that is over, it forfeits:
    /// [`Choice::cell`] is `None`.
    pub fn build(&self, rules: Rules) -> Result<Box<dyn Agent>> {
        self.build_in(rules, &Context::new())
    }

    /// Like [`build`](Self::build), but [cancelling](Context::cancel) `context` ends its searches
    /// early. Its choices mean nothing from then on.
    pub fn build_in(&self, rules: Rules, context: &Context) -> Result<Box<dyn Agent>> {
        let entrant = Entrant::new(self, rules, &Definitions::default())?;
        check_memory(entrant.memory, 1)?;
        Ok(Box::new(Wrapper::new(&entrant, Some(rules), &context.stop)))
    }
}

/// Plays at random with probability `noise`, and otherwise as `agent` would. Its `best_moves`
/// ignore the noise, which a [`Policy`](super::Policy) adds.
pub struct Wrapper {
    agent: Box<dyn Agent>,
    noise: f64,
    /// The rules to check each game against, if no referee does.
    rules: Option<Rules>,
    /// What a random move reports: 0 for each count that `agent` keeps.
    no_search: (Option<u64>, Option<SearchStats>),
}

impl Wrapper {
    pub fn new(entrant: &Entrant, rules: Option<Rules>, stop: &Stop) -> Self {
        let work = matches!(entrant.workload, Workload::Search(_)).then(SearchStats::default);
        let no_search = (entrant.recipe.counts_nodes.then_some(0), work);
        Self { agent: (entrant.recipe.build)(stop), noise: entrant.noise, rules, no_search }
    }

    fn can_play(&self, game: &Game) -> bool {
        self.rules.is_none_or(|rules| game.rules() == rules && game.outcome().is_none())
    }

    fn play(&mut self, game: &Game, limits: Option<MoveLimits>, dice: &mut Dice) -> Choice {
        if !self.can_play(game) {
            return Choice::forfeit(Reason::Illegal);
        }
        if self.noise > 0.0 && plays_random_move(self.noise, dice) {
            let (nodes, work) = self.no_search;
            return Choice { nodes, work, ..dice.pick(game.legal_moves()).into() };
        }
        let choice = match limits {
            Some(limits) => self.agent.choose_within(game, limits, dice),
            None => self.agent.choose(game, dice),
        };
        Choice { is_by_chance: choice.is_by_chance || self.noise > 0.0, ..choice }
    }
}

impl Agent for Wrapper {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Choice {
        self.play(game, None, dice)
    }

    fn choose_within(&mut self, game: &Game, limits: MoveLimits, dice: &mut Dice) -> Choice {
        self.play(game, Some(limits), dice)
    }

    fn new_game(&mut self) {
        self.agent.new_game();
    }

    fn best_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        if self.can_play(game) { self.agent.best_moves(game, dice) } else { Vec::new() }
    }

    fn depends_on_position_alone(&self) -> bool {
        self.agent.depends_on_position_alone()
    }

    fn all_moves(&mut self, game: &Game, dice: &mut Dice) -> Vec<Choice> {
        if self.can_play(game) { self.agent.all_moves(game, dice) } else { Vec::new() }
    }

    fn expected_replies(&mut self, game: &Game, choice: Choice) -> Vec<Move> {
        let is_legal = choice.cell().is_some_and(|cell| game.legal_moves().contains(&cell));
        let is_random = self.noise > 0.0 && choice.worth().is_none();
        let has_line = self.can_play(game) && is_legal && !is_random;
        if has_line { self.agent.expected_replies(game, choice) } else { Vec::new() }
    }

    fn move_chances(&mut self, game: &Game) -> Option<Vec<(Move, f64)>> {
        let mut moves = self.can_play(game).then(|| self.agent.move_chances(game))??;
        let from_noise = self.noise / moves.len() as f64;
        for (_, chance) in &mut moves {
            *chance = from_noise + (1.0 - self.noise) * *chance;
        }
        Some(moves)
    }

    fn forfeit_detail(&self) -> Option<&str> {
        self.agent.forfeit_detail()
    }

    fn move_stats(&self) -> &[MoveStats] {
        self.agent.move_stats()
    }
}

/// Decides, with probability `noise`, that the next move is a random one.
pub fn plays_random_move(noise: f64, dice: &mut Dice) -> bool {
    dice.fraction() < noise
}
