//! The arena that holds the moves tried so far, and their statistics.

use super::proof::Proof;
use crate::board::Bits;

const LANES: usize = 8;
/// The tree's size limit. It counts sibling groups, not bytes, so that a tree fills at the same
/// playout on every platform.
const MAX_GROUPS: usize = 1 << 20;
/// The null link. Group 0 holds only the root, so it is never a node's child group.
const NO_GROUP: u32 = 0;
/// Added to every mean, so that UCT scores are positive floats, which sort as their bits do.
const MEAN_OFFSET: f32 = 2.0;

/// Below this many visits, which is nearly always, functions of the visits come from tables.
pub const TABULATED_VISITS: usize = 4096;

/// 1 / `visits`, and its square root.
#[inline]
fn share_and_root(visits: u32) -> [f32; 2] {
    let share = 1.0 / visits as f32;
    [share, share.sqrt()]
}

/// The most sibling groups that a search needs: one for the root, and one for each playout.
pub fn groups_needed(playouts: u32) -> usize {
    (playouts as usize + 1).min(MAX_GROUPS)
}

/// A move in the tree, and the position after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);

    #[inline(always)]
    fn new(group: u32, lane: u32) -> Self {
        Self(group * LANES as u32 + lane)
    }

    #[inline(always)]
    fn place(self) -> (usize, usize) {
        (self.0 as usize / LANES, self.0 as usize % LANES)
    }
}

/// Up to eight children of one node, field by field so that one vector operation scores them all.
///
/// A node with more has a chain of groups, the newest first. Memory thus follows the moves that
/// were tried, however many are legal.
#[derive(Clone, Copy)]
pub struct SiblingGroup<B> {
    /// `MEAN_OFFSET` plus the mean result, or 0 in a lane that must not be selected.
    mean_value: [f32; LANES],
    /// 1 / sqrt(visits), or 0 in a lane that must not be selected.
    exploration_bonus: [f32; LANES],
    visits: [u32; LANES],
    /// Summed results for the side that plays the move.
    total: [i32; LANES],
    children: [u32; LANES],
    proof: [Option<Proof>; LANES],
    cell: [u16; LANES],
    len: u32,
    older: u32,
    /// The parent's moves that have no node yet. Only the newest group's copy is current.
    untried: B,
}

pub struct UctTree<B> {
    groups: Vec<SiblingGroup<B>>,
    capacity: usize,
    /// [`share_and_root`] of few visits. The next selection would wait for the division and root.
    shares: Vec<[f32; 2]>,
}

impl<B: Bits> UctTree<B> {
    const EMPTY_GROUP: SiblingGroup<B> = SiblingGroup {
        mean_value: [0.0; LANES],
        exploration_bonus: [0.0; LANES],
        visits: [0; LANES],
        total: [0; LANES],
        children: [NO_GROUP; LANES],
        proof: [None; LANES],
        cell: [0; LANES],
        len: 0,
        older: NO_GROUP,
        untried: B::EMPTY,
    };

    /// Allocates the whole `capacity` at once, since pages cost nothing until they are used.
    pub fn new(capacity: usize) -> Self {
        let shares = (0..capacity.min(TABULATED_VISITS) as u32).map(share_and_root).collect();
        Self { groups: Vec::with_capacity(capacity), capacity, shares }
    }

    /// Resets the tree to an unvisited root.
    pub fn clear(&mut self) {
        self.groups.clear();
        self.groups.push(Self::EMPTY_GROUP);
    }

    #[inline(always)]
    fn read<T: Copy>(&self, node: NodeId, field: impl Fn(&SiblingGroup<B>) -> &[T; LANES]) -> T {
        let (group, lane) = node.place();
        field(&self.groups[group])[lane]
    }

    #[inline(always)]
    pub fn cell(&self, node: NodeId) -> u32 {
        self.read(node, |group| &group.cell).into()
    }

    #[inline(always)]
    pub fn visits(&self, node: NodeId) -> u32 {
        self.read(node, |group| &group.visits)
    }

    pub fn total(&self, node: NodeId) -> i32 {
        self.read(node, |group| &group.total)
    }

    #[inline(always)]
    pub fn proof(&self, node: NodeId) -> Option<Proof> {
        self.read(node, |group| &group.proof)
    }

    #[inline(always)]
    fn newest_group(&self, parent: NodeId) -> u32 {
        self.read(parent, |group| &group.children)
    }

    /// The moves of `parent` that are not yet expanded; `None` if it has no children at all.
    #[inline(always)]
    pub fn untried(&self, parent: NodeId) -> Option<B> {
        let newest = self.newest_group(parent);
        if newest == NO_GROUP { None } else { Some(self.groups[newest as usize].untried) }
    }

    pub fn children(&self, parent: NodeId) -> impl Iterator<Item = NodeId> {
        let link = |group: u32| (group != NO_GROUP).then_some(group);
        let older = move |&group: &u32| link(self.groups[group as usize].older);
        std::iter::successors(link(self.newest_group(parent)), older).flat_map(|group| {
            (0..self.groups[group as usize].len).map(move |lane| NodeId::new(group, lane))
        })
    }

    /// Gives `parent` a child for `cell`, one of its `untried` moves; `None` if there is no room.
    #[inline(always)]
    pub fn add_child(&mut self, parent: NodeId, cell: u32, untried: B) -> Option<NodeId> {
        let mut newest = self.newest_group(parent);
        if newest == NO_GROUP || self.groups[newest as usize].len == LANES as u32 {
            if self.groups.len() == self.capacity {
                return None;
            }
            self.groups.push(SiblingGroup { older: newest, ..Self::EMPTY_GROUP });
            newest = self.groups.len() as u32 - 1;
            let (group, lane) = parent.place();
            self.groups[group].children[lane] = newest;
        }
        let group = &mut self.groups[newest as usize];
        group.cell[group.len as usize] = cell as u16;
        group.untried = untried ^ B::bit(cell);
        group.len += 1;
        Some(NodeId::new(newest, group.len - 1))
    }

    /// The child with the highest `mean + exploration_scale / sqrt(visits)`; one must be
    /// selectable. Children were added in random order, so a tie favours no part of the board.
    #[inline(always)]
    pub fn select_child(&self, parent: NodeId, exploration_scale: f32) -> NodeId {
        const LANE_BITS: u32 = LANES as u32 - 1;
        let (mut best, mut best_group) = (0, NO_GROUP);
        let mut at = self.newest_group(parent);
        while at != NO_GROUP {
            let group = &self.groups[at as usize];
            // The lane number replaces a score's lowest bits, so `max` finds it with no branch.
            let mut top = 0;
            for lane in 0..LANES {
                let score =
                    group.mean_value[lane] + exploration_scale * group.exploration_bonus[lane];
                top = top.max(score.to_bits() & !LANE_BITS | lane as u32);
            }
            if top > best {
                (best, best_group) = (top, at);
            }
            at = group.older;
        }
        NodeId::new(best_group, best & LANE_BITS)
    }

    /// Counts a visit, with its result for the side that plays the move.
    #[inline(always)]
    pub fn record(&mut self, node: NodeId, result: i32) {
        let (group, lane) = node.place();
        let group = &mut self.groups[group];
        group.visits[lane] += 1;
        group.total[lane] += result;
        let visits = group.visits[lane];
        let tabulated = self.shares.get(visits as usize).copied();
        let [share, bonus] = tabulated.unwrap_or_else(|| share_and_root(visits));
        group.mean_value[lane] = MEAN_OFFSET + group.total[lane] as f32 * share;
        group.exploration_bonus[lane] = bonus;
    }

    /// Marks `node` as proven, so that later visits end there with the proof's result.
    #[inline(always)]
    pub fn set_proof(&mut self, node: NodeId, proof: Proof) {
        let (group, lane) = node.place();
        self.groups[group].proof[lane] = Some(proof);
    }

    /// Replaces the estimate of a proven node. A draw still competes for visits, at its true value,
    /// so that its parent's mean stays fair; a win or a loss is never selected again.
    pub fn settle(&mut self, node: NodeId, proof: Proof) {
        self.set_proof(node, proof);
        let (group, lane) = node.place();
        let group = &mut self.groups[group];
        if proof == Proof::Draw {
            (group.total[lane], group.mean_value[lane]) = (0, MEAN_OFFSET);
        } else {
            (group.mean_value[lane], group.exploration_bonus[lane]) = (0.0, 0.0);
        }
    }

    /// The best proof among the moves of `parent`, once every one of them is proven.
    pub fn best_of_all_proofs(&self, parent: NodeId) -> Option<Proof> {
        if self.untried(parent)?.any() {
            return None;
        }
        let worst = Proof::Loss(0);
        self.children(parent).try_fold(worst, |best, child| Some(best.max(self.proof(child)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    #[test]
    fn the_largest_tree_fits_the_memory_that_the_manual_states() {
        assert!(groups_needed(u32::MAX) * size_of::<SiblingGroup<Board>>() <= 280 << 20);
    }
}
