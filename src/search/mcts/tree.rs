//! The arena that holds the moves tried so far, and their statistics.

use super::proof::Proof;
use crate::board::Bits;

const LANES: usize = 8;
/// A count and not a size, so that a tree fills at the same playout on every platform.
const MAX_BROODS: usize = 1 << 20;
/// Brood 0 holds the root alone, so no link leads to it.
const NO_BROOD: u32 = 0;
/// Added to every mean, so that scores are positive and compare as their bits do.
const LIFT: f32 = 2.0;

/// The broods that a search can need: the root's own, and at most one for each playout.
pub fn room_for(playouts: u32) -> usize {
    (playouts as usize + 1).min(MAX_BROODS)
}

/// A move in the tree, and the position after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node(u32);

impl Node {
    pub const ROOT: Self = Self(0);

    #[inline(always)]
    fn new(brood: u32, lane: u32) -> Self {
        Self(brood * LANES as u32 + lane)
    }

    #[inline(always)]
    fn place(self) -> (usize, usize) {
        (self.0 as usize / LANES, self.0 as usize % LANES)
    }
}

/// Up to eight children of one node, field by field so that one vector operation scores them all.
///
/// A node with more has a chain of broods, the newest first. Memory thus follows the moves that
/// were tried, however many are legal.
#[derive(Clone, Copy)]
pub struct Brood<B> {
    /// `LIFT` plus the mean result. This and `doubt` are 0 in a lane that must not be chosen.
    worth: [f32; LANES],
    /// 1 / sqrt(visits).
    doubt: [f32; LANES],
    visits: [u32; LANES],
    /// Summed results for the side that plays the move.
    total: [i32; LANES],
    children: [u32; LANES],
    proof: [Option<Proof>; LANES],
    cell: [u16; LANES],
    len: u32,
    older: u32,
    /// The parent's moves that have no node yet. Kept up in the newest brood only.
    untried: B,
}

pub struct Tree<B> {
    broods: Vec<Brood<B>>,
    room: usize,
}

impl<B: Bits> Tree<B> {
    const BARE: Brood<B> = Brood {
        worth: [0.0; LANES],
        doubt: [0.0; LANES],
        visits: [0; LANES],
        total: [0; LANES],
        children: [NO_BROOD; LANES],
        proof: [None; LANES],
        cell: [0; LANES],
        len: 0,
        older: NO_BROOD,
        untried: B::EMPTY,
    };

    /// Takes all of its `room` at once: pages cost nothing until they are used.
    pub fn new(room: usize) -> Self {
        Self { broods: Vec::with_capacity(room), room }
    }

    /// Leaves the root alone, unvisited.
    pub fn clear(&mut self) {
        self.broods.clear();
        self.broods.push(Self::BARE);
    }

    #[inline(always)]
    fn read<T: Copy>(&self, node: Node, field: impl Fn(&Brood<B>) -> &[T; LANES]) -> T {
        let (brood, lane) = node.place();
        field(&self.broods[brood])[lane]
    }

    #[inline(always)]
    pub fn cell(&self, node: Node) -> u32 {
        self.read(node, |brood| &brood.cell).into()
    }

    #[inline(always)]
    pub fn visits(&self, node: Node) -> u32 {
        self.read(node, |brood| &brood.visits)
    }

    pub fn total(&self, node: Node) -> i32 {
        self.read(node, |brood| &brood.total)
    }

    #[inline(always)]
    pub fn proof(&self, node: Node) -> Option<Proof> {
        self.read(node, |brood| &brood.proof)
    }

    #[inline(always)]
    fn newest_brood(&self, parent: Node) -> u32 {
        self.read(parent, |brood| &brood.children)
    }

    /// The moves that have no node yet; `None` if `parent` has no children.
    #[inline(always)]
    pub fn untried(&self, parent: Node) -> Option<B> {
        let newest = self.newest_brood(parent);
        if newest == NO_BROOD { None } else { Some(self.broods[newest as usize].untried) }
    }

    pub fn children(&self, parent: Node) -> impl Iterator<Item = Node> {
        let link = |brood: u32| (brood != NO_BROOD).then_some(brood);
        let older = move |&brood: &u32| link(self.broods[brood as usize].older);
        std::iter::successors(link(self.newest_brood(parent)), older).flat_map(|brood| {
            (0..self.broods[brood as usize].len).map(move |lane| Node::new(brood, lane))
        })
    }

    /// Gives `parent` a child for `cell`, one of its `untried` moves; `None` if there is no room.
    #[inline(always)]
    pub fn add_child(&mut self, parent: Node, cell: u32, untried: B) -> Option<Node> {
        let mut newest = self.newest_brood(parent);
        if newest == NO_BROOD || self.broods[newest as usize].len == LANES as u32 {
            if self.broods.len() == self.room {
                return None;
            }
            self.broods.push(Brood { older: newest, ..Self::BARE });
            newest = self.broods.len() as u32 - 1;
            let (brood, lane) = parent.place();
            self.broods[brood].children[lane] = newest;
        }
        let brood = &mut self.broods[newest as usize];
        brood.cell[brood.len as usize] = cell as u16;
        brood.untried = untried ^ B::bit(cell);
        brood.len += 1;
        Some(Node::new(newest, brood.len - 1))
    }

    /// The child with the highest `mean + reach / sqrt(visits)`, of a parent that has one to
    /// choose. Children were added in random order, so a tie favours no part of the board.
    #[inline(always)]
    pub fn most_promising(&self, parent: Node, reach: f32) -> Node {
        const LANE_BITS: u32 = LANES as u32 - 1;
        let (mut best, mut best_brood) = (0, NO_BROOD);
        let mut at = self.newest_brood(parent);
        while at != NO_BROOD {
            let brood = &self.broods[at as usize];
            // The lane rides in a score's last bits, so a maximum finds it with no branch.
            let mut top = 0;
            for lane in 0..LANES {
                let score = brood.worth[lane] + reach * brood.doubt[lane];
                top = top.max(score.to_bits() & !LANE_BITS | lane as u32);
            }
            if top > best {
                (best, best_brood) = (top, at);
            }
            at = brood.older;
        }
        Node::new(best_brood, best & LANE_BITS)
    }

    /// Counts a visit, with its result for the side that plays the move.
    #[inline(always)]
    pub fn record(&mut self, node: Node, result: i32) {
        let (brood, lane) = node.place();
        let brood = &mut self.broods[brood];
        brood.visits[lane] += 1;
        brood.total[lane] += result;
        let share = 1.0 / brood.visits[lane] as f32;
        brood.worth[lane] = LIFT + brood.total[lane] as f32 * share;
        brood.doubt[lane] = share.sqrt();
    }

    /// From now on a visit to `node` ends there, with the proof's result.
    #[inline(always)]
    pub fn set_proof(&mut self, node: Node, proof: Proof) {
        let (brood, lane) = node.place();
        self.broods[brood].proof[lane] = Some(proof);
    }

    /// Drops the estimate of a proven node. A draw still competes for visits, at its true worth,
    /// so that its parent's mean stays fair; a win or a loss is never chosen again.
    pub fn settle(&mut self, node: Node, proof: Proof) {
        self.set_proof(node, proof);
        let (brood, lane) = node.place();
        let brood = &mut self.broods[brood];
        if proof == Proof::Draw {
            (brood.total[lane], brood.worth[lane]) = (0, LIFT);
        } else {
            (brood.worth[lane], brood.doubt[lane]) = (0.0, 0.0);
        }
    }

    /// The best proof among the moves of `parent`, once every one of them is proven.
    pub fn best_of_all_proofs(&self, parent: Node) -> Option<Proof> {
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
        assert!(room_for(u32::MAX) * size_of::<Brood<Board>>() <= 280 << 20);
    }
}
