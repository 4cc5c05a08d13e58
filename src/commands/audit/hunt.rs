//! Looks for a defeat by playing trial games, when the game tree cannot be searched in full.

use super::budget::{AuditBudget, UNCOUNTED_MOVE_NODES, solving_nodes};
use super::finding::{Defeat, Finding};
use crate::agent::{Agent, AgentSpec, Choice, Effort, Entrant};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::base::error::Result;
use crate::board::{Game, Outcome, Side};
use crate::commands::mark::checked_choice;
use crate::eval::Definitions;

/// The node budgets of the opponents, used in turn: the weak ones are cheap, and the strong ones
/// see further.
const OPPONENT_NODES: [u64; 4] = [2_000, 16_000, 64_000, 256_000];
/// An opponent opens with up to this many random moves, so that games differ against any agent.
const MAX_RANDOM_MOVES: usize = 2;
/// Games played after the first defeat, in case one is shorter.
const FURTHER_GAMES: u64 = 8;

/// Plays trial games against the agent, and records their count and shortest defeat in `finding`.
pub fn hunt(
    start: &Game,
    seed: u64,
    entrant: &Entrant,
    budget: &mut AuditBudget,
    finding: &mut Finding,
) -> Result<()> {
    let rules = start.rules();
    let build = |nodes| {
        let spec = AgentSpec::alpha_beta(Effort::Nodes(nodes));
        // Under `misere` the best moves lie far from the stones.
        let stays_near = !rules.gravity() && rules.cells() > 49 && !rules.is_misere();
        let spec = if stays_near { spec.near(2) } else { spec };
        Ok(Entrant::new(&spec, rules, &Definitions::default())?.build(budget.meter.stop))
    };
    let mut opponents = OPPONENT_NODES.into_iter().map(build).collect::<Result<Vec<_>>>()?;
    let mut agent = entrant.build(budget.meter.stop);
    let mut source = DiceSource::new(seed, Purpose::Hunt, finding.side as u64);
    let (mut games, mut last_game) = (0, u64::MAX);
    while games <= last_game {
        let opponent = &mut *opponents[games as usize % OPPONENT_NODES.len()];
        let dice = &mut source.dice(games);
        let Some(ending) = play(start.clone(), finding.side, &mut *agent, opponent, dice, budget)
        else {
            break;
        };
        if let Some(defeat) = ending {
            last_game = last_game.min(games + FURTHER_GAMES);
            // Prefer a loss on the board to a forfeit, however short, and then the shorter game.
            let rank = |defeat: &Defeat| (defeat.forfeit.is_some(), defeat.moves.len());
            finding.defeat = finding.defeat.take().into_iter().chain([defeat]).min_by_key(rank);
        }
        games += 1;
    }
    finding.games = Some(games);
    Ok(())
}

/// Plays one game, and gives the agent's defeat if there is one; `None` if the budget runs out.
fn play(
    mut game: Game,
    side: Side,
    agent: &mut dyn Agent,
    opponent: &mut dyn Agent,
    dice: &mut Dice,
    budget: &mut AuditBudget,
) -> Option<Option<Defeat>> {
    agent.new_game();
    let searches_from = game.moves().len() + 2 * dice.below(MAX_RANDOM_MOVES + 1);
    while game.outcome().is_none() {
        let choice = if game.to_move() == side {
            agent.choose(&game, dice)
        } else if game.moves().len() < searches_from {
            Choice::from(dice.pick(game.legal_moves())).with_nodes(0)
        } else {
            opponent.choose(&game, dice)
        };
        let nodes = choice.nodes.unwrap_or_else(|| solving_nodes(&game).max(UNCOUNTED_MOVE_NODES));
        if !budget.charge_positions(1) || !budget.charge_nodes(nodes) {
            return None;
        }
        if !choice.action.is_ok_and(|cell| game.play(cell).is_ok()) {
            return Some(Some(Defeat::new(&game, checked_choice(&game, choice, agent).err())));
        }
    }
    let is_lost = game.outcome() == Some(Outcome::Win(side.other()));
    Some(is_lost.then(|| Defeat::new(&game, None)))
}
