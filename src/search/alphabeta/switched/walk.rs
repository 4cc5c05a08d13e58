//! The switched search below its root: the textbook's recursion, with a call to each technique.

use super::order::{OrderContext, Orderer};
use crate::base::cpu::Cpu;
use crate::board::Bits;
use crate::eval::Score;
use crate::search::alphabeta::game_tree::GuidedTree;
use crate::search::alphabeta::recorder::Visit;
use crate::search::alphabeta::score::{Best, Window};
use crate::search::alphabeta::switches::{Narrowing, Switches};

pub struct SwitchedWalk<'w> {
    pub switches: Switches,
    pub orderer: &'w mut Orderer,
    /// Unused move lists, kept to avoid an allocation per node.
    pub spare_lists: &'w mut Vec<Vec<u32>>,
    pub root_depth: usize,
    pub cpu: Cpu,
}

impl SwitchedWalk<'_> {
    /// Sorts `moves`, and returns whether they lead to leaves that were all evaluated in one batch.
    pub fn arrange<'a, T: GuidedTree<'a>>(
        &mut self,
        tree: &mut T,
        node: &T::Node,
        moves: &mut [u32],
        depth: usize,
        hint: T::Set,
    ) -> bool {
        self.orderer.sort(self.cpu, tree, node, moves, self.place(depth), hint);
        depth == 1 && tree.score_batch(moves)
    }

    /// The value of playing `cell`, for the mover, or a bound outside `window`. `may_scout` allows
    /// a null-window search first, because an earlier move is expected to be better.
    pub fn try_move<'a, T: GuidedTree<'a>>(
        &mut self,
        tree: &mut T,
        node: &T::Node,
        cell: u32,
        depth: usize,
        window: Window,
        may_scout: bool,
    ) -> Score {
        let window = if self.switches.prunes { window } else { Window::FULL };
        let has_subtree = depth > 1 && !tree.is_win(node, cell) && !tree.is_loss(node, cell);
        let scouts = self.switches.narrowing == Narrowing::Pvs && may_scout && has_subtree;
        let mut search = |window| self.value_of_move(tree, node, cell, depth, window);
        if scouts { scout(window, search) } else { search(window) }
    }

    fn value_of_move<'a, T: GuidedTree<'a>>(
        &mut self,
        tree: &mut T,
        node: &T::Node,
        cell: u32,
        depth: usize,
        window: Window,
    ) -> Score {
        if depth > 1 && tree.counters().budget.is_spent() {
            return 0;
        }
        tree.counters().budget.nodes += 1;
        let value = if tree.is_win(node, cell) {
            tree.win_score(depth)
        } else if tree.is_loss(node, cell) {
            -tree.win_score(depth)
        } else if depth == 1 {
            tree.leaf(self.cpu, node, cell)
        } else {
            let child = tree.play(node, cell, depth);
            let value = -self.value_of_node(tree, &child, depth - 1, window.negated());
            tree.undo(cell, depth);
            value
        };
        tree.counters().record(Visit { cell, depth, window, value });
        value
    }

    fn value_of_node<'a, T: GuidedTree<'a>>(
        &mut self,
        tree: &mut T,
        node: &T::Node,
        depth: usize,
        window: Window,
    ) -> Score {
        if let Some(ceiling) = tree.ceiling(node, depth).filter(|&most| most <= window.alpha) {
            tree.counters().count_cutoff_if(true);
            return ceiling;
        }
        let stones = tree.stones(node);
        let slot = tree.table().slot_for(stones, self.switches.prunes);
        let known = tree.table().probe(slot, stones, depth);
        if let Some(value) = known.as_ref().and_then(|known| known.cutoff(window)) {
            tree.counters().count_table_hit();
            return value;
        }
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        moves.clear();
        moves.extend(tree.moves(node));
        let mut untried = moves.len();
        if let Some(safe) = moves_to_try(self.switches, tree, node, depth) {
            moves.retain(|&cell| safe.has(cell));
        }
        if moves.is_empty() {
            self.spare_lists.push(moves);
            tree.counters().count_cutoff_if(true);
            return loss(tree, depth);
        }
        let hint = known.map_or(T::Set::EMPTY, |known| T::Set::bit(known.best));
        let are_scored = self.arrange(tree, node, &mut moves, depth, hint);

        let mut best = Best::NONE;
        for (index, &cell) in moves.iter().enumerate() {
            let value = self.try_move(tree, node, cell, depth, window.above(best.value), index > 0);
            untried -= 1;
            if value > best.value {
                best = Best { value, cell };
            }
            // Leaves scored in a batch all count as nodes, so there is no cutoff among them.
            if !are_scored && (best.value >= window.beta || tree.counters().budget.is_spent()) {
                break;
            }
        }
        self.spare_lists.push(moves);
        if best.value >= window.beta {
            self.orderer.note_refutation(best.cell, self.place(depth));
        }
        tree.counters().count_cutoff_if(untried > 0);
        // A position below may have taken the slot that minimax found free.
        let slot = if self.switches.prunes { slot } else { tree.table().slot_for(stones, false) };
        tree.table().store(slot, stones, depth, window, best);
        best.value
    }

    fn place(&self, depth: usize) -> OrderContext {
        OrderContext { ply: self.root_depth - depth, depth }
    }
}

/// The moves that do not lose at once; `None` to try all, as when a loss is beyond the horizon.
pub fn moves_to_try<'a, T: GuidedTree<'a>>(
    switches: Switches,
    tree: &T,
    node: &T::Node,
    depth: usize,
) -> Option<T::Set> {
    (switches.threats && depth > 1).then(|| tree.safe_moves(node))
}

/// The value of an unsafe move with `depth` plies left: a loss on the next ply.
pub fn loss<'a>(tree: &impl GuidedTree<'a>, depth: usize) -> Score {
    -tree.win_score(depth - 1)
}

/// Tests a move with a null window, and searches it again if it needs an exact value.
fn scout(window: Window, mut search: impl FnMut(Window) -> Score) -> Score {
    let value = search(Window { beta: window.alpha + 1, ..window });
    if window.alpha < value && value < window.beta { search(window) } else { value }
}
