//! Searches breadth first through every move that an agent may play, and every reply.
//!
//! Breadth first, the first defeat found is a shortest one even if the budget then runs out, and
//! transpositions meet within a ply, so only one ply's boards are kept.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::budget::{AuditBudget, UNCOUNTED_MOVE_NODES, solving_nodes};
use super::finding::{Defeat, Finding};
use crate::agent::{Entrant, Policy};
use crate::base::dice::{Dice, DiceSource, Purpose};
use crate::board::{Board, Game, Move, Outcome, Side};
use crate::commands::mark::fresh_choice;

/// The most positions at one ply, whatever the budget: about 2 GB.
const WIDEST_PLY: usize = 7_000_000;
/// An agent that cannot list its moves is asked until this many answers in a row name no new one:
/// few while every position has had one answer, and more once the agent is known to vary.
const REPEATS_IF_STEADY: usize = 2;
const REPEATS_IF_VARYING: usize = 6;
/// The least charge for such an answer, in nodes. The default budget then covers any agent on 3x3.
const CHEAPEST_ANSWER: u64 = 1000;

struct VisitedPosition {
    /// The parent node and the move from it, on the first path found; `None` for the start.
    from: Option<(usize, Move)>,
    /// The probability that a game against `random` reaches this position, by any path.
    chance: f64,
}

/// The agent's moves in a position, each with its chance; `None` ends the walk. The last argument
/// says whether a defeat has been found.
type MoveSource<'a> = &'a mut dyn FnMut(&Game, &mut AuditBudget, bool) -> Option<Vec<(Move, f64)>>;

/// Walks the moves that the agent lists or, for an outside agent, those that it gives when asked.
/// A built-in agent that cannot list its moves is not walked.
pub fn walk(
    start: &Game,
    seed: u64,
    entrant: &Entrant,
    budget: &mut AuditBudget,
    finding: &mut Finding,
) {
    let mut policy = Policy::new(entrant, budget.meter.stop);
    if policy.is_exact() {
        // An exact policy draws no random numbers, so the seed does not matter.
        let mut dice = Dice::new(0);
        finding.odds = visit_all(start, budget, finding, &mut |game, budget, _| {
            let odds = policy.odds(game, &mut dice);
            let cost = odds.nodes.unwrap_or_else(|| solving_nodes(game));
            budget.charge_nodes(cost).then_some(odds.moves.ok()?)
        });
    } else if entrant.program().is_some() || entrant.spec.is_none() {
        walk_by_asking(start, seed, entrant, budget, finding);
    }
}

/// If the agent's answers vary, their chances are unknown. Then there are no odds, and nothing to
/// learn after the first defeat.
fn walk_by_asking(
    start: &Game,
    seed: u64,
    entrant: &Entrant,
    budget: &mut AuditBudget,
    finding: &mut Finding,
) {
    // Streams 0 and 1 belong to the trial games.
    let mut source = DiceSource::new(seed, Purpose::Hunt, 2 + finding.side as u64);
    let mut agent = entrant.build(budget.meter.stop);
    let (mut answers, mut varies, mut forfeit) = (0, false, None);
    let odds = visit_all(start, budget, finding, &mut |game, budget, is_beaten| {
        if is_beaten && varies {
            return None;
        }
        // The agent's own count of nodes is not charged, so that a search with no pruning gets the
        // same verdict as a quick one.
        let charge = (1 << game.empty_cells().min(20)).clamp(CHEAPEST_ANSWER, UNCOUNTED_MOVE_NODES);
        let (mut moves, mut repeats) = (Vec::new(), 0);
        while repeats < if varies { REPEATS_IF_VARYING } else { REPEATS_IF_STEADY }
            && moves.len() < game.legal_moves().len()
        {
            budget.charge_nodes(charge).then_some(())?;
            let choice = fresh_choice(&mut *agent, game, &mut source.dice(answers));
            (answers, repeats) = (answers + 1, repeats + 1);
            let choice = choice.map_err(|cause| forfeit = Some(Defeat::new(game, Some(cause))));
            let cell = choice.ok()?.cell()?;
            if !moves.contains(&cell) {
                moves.push(cell);
                (repeats, varies) = (0, varies || moves.len() > 1);
            }
        }
        Some(moves.iter().map(|&cell| (cell, 1.0 / moves.len() as f64)).collect())
    });
    finding.is_sampled = true;
    finding.odds = odds.filter(|_| !varies);
    finding.defeat = finding.defeat.take().or(forfeit);
}

/// Records in `finding` how far the walk gets, and a shortest defeat. Returns the odds if it ends.
fn visit_all(
    start: &Game,
    budget: &mut AuditBudget,
    finding: &mut Finding,
    moves_of: MoveSource,
) -> Option<[f64; 3]> {
    let mut nodes = vec![VisitedPosition { from: None, chance: 1.0 }];
    finding.positions = Some(1);
    let [mut win, mut draw, mut loss] = [0.0; 3];
    let mut next_ply: HashMap<[Board; 2], usize> = HashMap::new();
    let (mut at, mut ply_end) = (0, 1);
    while at < nodes.len() {
        if at == ply_end {
            next_ply.clear();
            ply_end = nodes.len();
        }
        let game = replay(start, &nodes, at);
        let moves = if game.to_move() == finding.side {
            moves_of(&game, budget, finding.defeat.is_some())?
        } else {
            let chance = 1.0 / game.legal_moves().len() as f64;
            game.legal_moves().iter().map(|&cell| (cell, chance)).collect()
        };
        for (cell, share) in moves {
            let (next, chance) = (game.after(cell), nodes[at].chance * share);
            match next.outcome() {
                Some(Outcome::Draw) => draw += chance,
                Some(Outcome::Win(winner)) if winner == finding.side => win += chance,
                Some(Outcome::Win(_)) => {
                    loss += chance;
                    finding.defeat.get_or_insert_with(|| Defeat::new(&next, None));
                }
                None => match next_ply.entry([Side::X, Side::O].map(|side| *next.stones(side))) {
                    Entry::Occupied(known) => nodes[*known.get()].chance += chance,
                    Entry::Vacant(new) => {
                        if nodes.len() - ply_end == WIDEST_PLY || !budget.charge_positions(1) {
                            return None;
                        }
                        new.insert(nodes.len());
                        nodes.push(VisitedPosition { from: Some((at, cell)), chance });
                        finding.positions = Some(nodes.len() as u64);
                    }
                },
            }
        }
        at += 1;
    }
    finding.is_walk_whole = true;
    Some([win, draw, loss])
}

fn replay(start: &Game, nodes: &[VisitedPosition], at: usize) -> Game {
    let steps = std::iter::successors(nodes[at].from, |&(before, _)| nodes[before].from);
    let mut moves: Vec<Move> = steps.map(|(_, cell)| cell).collect();
    moves.reverse();
    let mut game = start.clone();
    game.play_all(&moves);
    game
}
