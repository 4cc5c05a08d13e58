//! The UCT loop: selection, expansion, playout and backpropagation.

use super::playout::{PlayoutSampler, PlayoutStones};
use super::proof::{Proof, urgent_moves};
use super::report::MoveStats;
use super::request::{MctsRequest, MctsSearch, MctsSettings, Proofs};
use super::tree::{NodeId, TABULATED_VISITS, UctTree, groups_needed};
use crate::base::cpu::Cpu;
use crate::base::dice::Dice;
use crate::base::error::Result;
use crate::base::system::Stop;
use crate::board::{Bits, Game, Layout, Move};
use crate::search::alphabeta::Scope;
use crate::search::budget::Budget;

pub struct Uct<B, const K: usize> {
    layout: Layout<B, K>,
    settings: MctsSettings,
    tree: UctTree<B>,
    sampler: PlayoutSampler<B>,
    /// The nodes of the current simulation, the root first.
    path: Vec<NodeId>,
    /// [`exploration_scale`] for each visit count below `TABULATED_VISITS`.
    scales: Vec<f32>,
    cpu: Cpu,
    stop: Stop,
}

/// The parent's factor of the exploration term. `libm` rounds the same on every platform.
fn exploration_scale(exploration: f64, visits: u32) -> f32 {
    exploration as f32 * libm::logf(visits.max(1) as f32).sqrt()
}

impl<B: Bits, const K: usize> MctsSearch for Uct<B, K> {
    fn search(&mut self, game: &Game, request: MctsRequest, dice: &mut Dice) -> Result<u64> {
        let [mine, theirs] = game.stones_from_mover();
        let root = PlayoutStones { mine, theirs };
        let (limits, stop) = (self.settings.budget, self.stop.clone());
        let margin = game.empty_cells() as u64;
        let budget = Budget::new(limits.node_limit(request), margin, limits.deadline(), &stop);
        Ok(self.cpu.run(
            &mut *self,
            #[inline(always)]
            |_, uct| uct.grow(root, request.scope, budget, dice),
        ))
    }

    fn moves(&self, node: u32, game: &Game) -> Vec<MoveStats> {
        let (Self { tree, layout, settings, .. }, rules) = (self, game.rules());
        let [mine, theirs] = game.stones_from_mover();
        let position = PlayoutStones { mine, theirs };
        let mut untried = layout.playable(position.occupied());
        let mut moves = Vec::with_capacity(untried.count() as usize);
        for child in tree.children(NodeId(node)) {
            let (cell, total) = (Move::of_index(tree.cell(child), rules), tree.total(child).into());
            let stats = MoveStats::new(cell, child.0, tree.visits(child), total);
            moves.push(stats.proven(tree.proof(child), settings.proofs, game));
            untried = untried ^ B::bit(tree.cell(child));
        }
        for cell in untried.indices() {
            // Untried moves may still be proven: the search stops at one win, and skips non-blocks.
            let prove = || Proof::immediate(layout, position.after(B::bit(cell)), true);
            let proof = self.solves().then(prove).flatten();
            let stats = MoveStats::new(Move::of_index(cell, rules), 0, 0, 0.0);
            moves.push(stats.proven(proof, settings.proofs, game));
        }
        moves
    }
}

impl<B: Bits, const K: usize> Uct<B, K> {
    pub fn new(layout: Layout<B, K>, settings: MctsSettings, cpu: Cpu, stop: &Stop) -> Self {
        let tabulated = 0..settings.budget.likely_simulations().min(TABULATED_VISITS as u32);
        Self {
            layout,
            settings,
            tree: UctTree::new(groups_needed(settings.budget.likely_simulations())),
            sampler: PlayoutSampler::new(layout.rules),
            path: Vec::new(),
            scales: tabulated
                .map(|visits| exploration_scale(settings.exploration, visits))
                .collect(),
            cpu,
            stop: stop.clone(),
        }
    }

    #[inline(always)]
    fn solves(&self) -> bool {
        self.settings.proofs != Proofs::Off
    }

    /// Builds a new tree, and returns the nodes visited.
    #[inline(always)]
    fn grow(
        &mut self,
        root: PlayoutStones<B>,
        scope: Scope,
        mut budget: Budget,
        shared_dice: &mut Dice,
    ) -> u64 {
        // Local copies stay in registers.
        let (layout, mut dice) = (self.layout, shared_dice.clone());
        self.tree.clear();
        self.sampler.start_at(&layout, root);
        budget.nodes = 1;
        for _ in 0..self.settings.budget.simulations {
            let (leaf, proof) = self.descend(&layout, root, scope, &mut dice);
            let (plies, mut result) = match proof {
                Some(proof) => (0, proof.result()),
                None => self.sampler.play_out(&layout, leaf, &mut dice),
            };
            budget.nodes += self.path.len() as u64 - 1 + u64::from(plies);
            for &node in self.path.iter().rev() {
                self.tree.record(node, result);
                result = -result;
            }
            let solved = self.solves() && proof.is_some_and(|it| self.back_up(it, scope));
            if solved || budget.is_spent() {
                break;
            }
        }
        *shared_dice = dice;
        budget.nodes
    }

    /// Fills `path` down to a new or proven node, or as far as a full tree goes.
    /// Returns the position there, and the proof of the move that led to it.
    #[inline(always)]
    fn descend(
        &mut self,
        layout: &Layout<B, K>,
        mut position: PlayoutStones<B>,
        scope: Scope,
        dice: &mut Dice,
    ) -> (PlayoutStones<B>, Option<Proof>) {
        let (solve, exploration) = (self.solves(), self.settings.exploration);
        let mut node = NodeId::ROOT;
        self.path.clear();
        self.path.push(node);
        let untried = loop {
            match self.tree.untried(node) {
                Some(untried) if untried.any() => break untried,
                Some(_) => {}
                None if solve && (node != NodeId::ROOT || scope != Scope::EveryMove) => {
                    break urgent_moves(layout, position);
                }
                None => break layout.playable(position.occupied()),
            }
            let visits = self.tree.visits(node);
            let tabulated = self.scales.get(visits as usize).copied();
            let scale = tabulated.unwrap_or_else(|| exploration_scale(exploration, visits));
            node = self.tree.select_child(node, scale);
            self.path.push(node);
            position = position.after(B::bit(self.tree.cell(node)));
            if let Some(proof) = self.tree.proof(node) {
                return (position, Some(proof));
            }
        };
        let cell = self.sampler.one_of(untried, dice);
        let Some(child) = self.tree.add_child(node, cell, untried) else { return (position, None) };
        self.path.push(child);
        position = position.after(B::bit(cell));
        let proof = Proof::immediate(layout, position, solve);
        if let Some(proof) = proof {
            self.tree.set_proof(child, proof);
        }
        (position, proof)
    }

    /// Propagates the proof of the last node of `path` towards the root, as far as it holds.
    /// Returns whether the root is solved.
    fn back_up(&mut self, mut proof: Proof, scope: Scope) -> bool {
        for pair in self.path.windows(2).rev() {
            let (parent, node) = (pair[0], pair[1]);
            self.tree.settle(node, proof);
            let one_win_is_enough = parent != NodeId::ROOT || scope != Scope::EveryMove;
            let best = match proof {
                Proof::Win(_) if one_win_is_enough => Some(proof),
                _ => self.tree.best_of_all_proofs(parent),
            };
            let Some(best) = best else { return false };
            proof = best.one_ply_earlier();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Rules;
    use crate::search::Value;
    use crate::search::mcts::{Playout, SimulationBudget, select_moves};

    fn connect_four(simulations: u32, stop: &Stop) -> (Uct<u64, 4>, Game) {
        let rules: Rules = "6x7".parse().unwrap();
        let settings = MctsSettings {
            rules,
            budget: SimulationBudget { simulations, nodes: None, ms: None },
            exploration: 2.0,
            proofs: Proofs::Off,
            playout: Playout::Random,
            rave: 0.0,
        };
        (
            Uct::new(Layout::new(Rules::plain(rules).unwrap()), settings, Cpu::detect(), stop),
            Game::new(rules),
        )
    }

    /// The nodes of a search, and its best move.
    fn search(uct: &mut Uct<u64, 4>, game: &Game) -> (u64, (Move, Value)) {
        let (request, mut found) = (MctsRequest::unlimited(Scope::AllBest), Vec::new());
        let nodes = uct.search(game, request, &mut Dice::new(1)).unwrap();
        select_moves(&uct.moves(0, game), game, request.scope, &mut found);
        (nodes, found[0])
    }

    #[test]
    fn a_full_tree_stops_growing_and_every_playout_is_still_played() {
        let (mut uct, game) = connect_four(20_000, &Stop::default());
        uct.tree = UctTree::new(4);
        let (nodes, (best, _)) = search(&mut uct, &game);
        let visits = uct.tree.children(NodeId::ROOT).map(|child| uct.tree.visits(child));
        assert_eq!(visits.sum::<u32>(), 20_000);
        assert!(nodes > 7 * 20_000, "no game is shorter than seven plies");
        assert_eq!(best.to_string(), "d1");
    }

    #[test]
    fn a_request_to_stop_ends_the_search_with_the_best_move_so_far() {
        let stop = Stop::default();
        let (mut uct, game) = connect_four(1_000_000, &stop);
        stop.request();
        assert!(matches!(search(&mut uct, &game), (..10_000, (_, Value::Estimate(_)))));
    }
}
