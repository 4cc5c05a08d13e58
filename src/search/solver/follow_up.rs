//! Bounds a score with no search, by follow-up: the opponent always replies on top of a move.
//!
//! Pair the empty cells of each column from the top. If the mover always has to take the lower cell
//! of a pair, the follower gets every upper one. This is the idea behind the claimeven and the odd
//! threat of Victor Allis's thesis.

use crate::board::{Bits, Layout};

#[derive(Clone, Copy)]
pub struct FollowUp<B> {
    /// The upper cell of each vertical pair: the top row, and every second row below it.
    pub uppers: B,
}

impl<B: Bits> FollowUp<B> {
    pub fn new<const K: usize>(layout: &Layout<B, K>) -> Self {
        Self { uppers: layout.select(|cell| (layout.rules.rows() - cell.row()) % 2 == 1) }
    }

    /// An upper bound on the mover's score, if the opponent's follow-up strategy proves one.
    #[inline(always)]
    pub fn ceiling<const K: usize>(
        &self,
        layout: &Layout<B, K>,
        [mine, theirs]: [B; 2],
        their_threats: B,
        empty_cells: i32,
    ) -> Option<i32> {
        let (empty, playable) = (layout.cells & !(mine | theirs), layout.playable(mine | theirs));
        let waiting_threats = their_threats & empty & !playable;
        let mut uppers = self.uppers;
        if empty_cells % 2 == 1 {
            // An odd number of empty cells cannot be paired, unless the follower has a threat on a
            // lower cell. That threat ends its column early, and the pairs below it shift by a row.
            let threats = waiting_threats & !uppers;
            if !threats.any() {
                // No strategy is needed if the mover has no open window left.
                return (!layout.has_line(mine | empty)).then_some(0);
            }
            let threat = threats.lowest();
            uppers = uppers ^ layout.up_from(B::bit(threat - threat % layout.stride));
        }
        // An upper cell that is playable now has no partner. There is an even number of them,
        // so the follower answers one with another; the mover may get any.
        let secured = empty & uppers & !playable;
        let out_of_reach = layout.up_from(waiting_threats & secured);
        if layout.has_line(mine | empty & !secured & !out_of_reach) {
            return None;
        }
        if !out_of_reach.any() {
            return Some(-i32::from(layout.has_line(theirs | secured)));
        }
        // The follower wins on a secured threat, at the latest when all other cells are full.
        let unplayed = (out_of_reach & out_of_reach << 1).count() as i32;
        Some(-(unplayed + 2) / 2)
    }
}
