//! Positions, and uniformly random moves and games from them.

use crate::base::dice::Dice;
use crate::board::{Bits, Layout, Rules, WordLines};

/// The stones of the side to move, and of the side that has just moved.
#[derive(Clone, Copy)]
pub struct PlayoutStones<B> {
    pub mine: B,
    pub theirs: B,
}

impl<B: Bits> PlayoutStones<B> {
    #[inline(always)]
    pub fn occupied(self) -> B {
        self.mine | self.theirs
    }

    #[inline(always)]
    pub fn after(self, cell: B) -> Self {
        Self { mine: self.theirs, theirs: self.mine | cell }
    }
}

/// Samples random moves in the positions below one root.
///
/// A draw picks one of the root's moves and retries if it is no longer legal. This rejection
/// sampling is uniform, and saves building a move list in each playout.
pub struct PlayoutSampler<B> {
    /// Under gravity, the columns that have room at the root.
    columns: Vec<B>,
    /// On a free board, the root's empty cells in any order.
    cells: Vec<u32>,
    /// Used only if `B` is one word.
    lines: WordLines,
}

impl<B: Bits> PlayoutSampler<B> {
    pub fn new(rules: Rules) -> Self {
        let lines = WordLines::of(rules).unwrap_or_default();
        Self { columns: Vec::new(), cells: Vec::new(), lines }
    }

    #[inline(always)]
    fn has_line<const K: usize>(&self, layout: &Layout<B, K>, stones: B) -> bool {
        match size_of::<B>() == size_of::<u64>() {
            true => self.lines.any_up_to(K, stones.first_word()),
            false => layout.has_line(stones),
        }
    }

    #[inline(always)]
    pub fn start_at<const K: usize>(&mut self, layout: &Layout<B, K>, root: PlayoutStones<B>) {
        self.columns.clear();
        self.cells.clear();
        for cell in layout.playable(root.occupied()).indices() {
            if layout.rules.gravity() {
                let top = (cell / layout.stride + 1) * layout.stride - 1;
                self.columns.push((cell..top).fold(B::EMPTY, |set, at| set | B::bit(at)));
            } else {
                self.cells.push(cell);
            }
        }
    }

    /// Picks uniformly from `moves`, a non-empty subset of one position's legal moves.
    #[inline(always)]
    pub fn one_of(&self, moves: B, dice: &mut Dice) -> u32 {
        if self.cells.is_empty() {
            return self.random_drop(moves, dice).lowest();
        }
        loop {
            let cell = self.cells[dice.below(self.cells.len())];
            if moves.has(cell) {
                return cell;
            }
        }
    }

    #[inline(always)]
    fn random_drop(&self, moves: B, dice: &mut Dice) -> B {
        loop {
            let cell = moves & self.columns[dice.below(self.columns.len())];
            if cell.any() {
                return cell;
            }
        }
    }

    /// Plays a game that is not over to its end. Returns the plies that it took, and the result
    /// for the side that moved into `position`: 1, 0 or -1.
    #[inline(always)]
    pub fn play_out<const K: usize>(
        &mut self,
        layout: &Layout<B, K>,
        mut position: PlayoutStones<B>,
        dice: &mut Dice,
    ) -> (u32, i32) {
        let taken = position.occupied();
        let room = layout.rules.cells() as u32 - taken.count();
        let result = |plies: u32| (plies, 1 - 2 * (plies % 2) as i32);
        if layout.rules.gravity() {
            let mut moves = layout.playable(taken);
            for played in 0..room {
                let cell = self.random_drop(moves, dice);
                // A full column's move becomes its spare bit, which no mask in `columns` has.
                (position, moves) = (position.after(cell), moves ^ cell ^ cell << 1);
                if self.has_line(layout, position.theirs) {
                    return result(played + 1);
                }
            }
        } else {
            let mut left = self.cells.len();
            for played in 0..room {
                position = position.after(B::bit(self.next_shuffled(&mut left, taken, dice)));
                if self.has_line(layout, position.theirs) {
                    return result(played + 1);
                }
            }
        }
        (room, 0)
    }

    /// The next cell of a Fisher-Yates shuffle of the first `left` cells, skipping any that are
    /// `taken`. A shuffle is uniform from any starting order, so `cells` is never reset.
    #[inline(always)]
    fn next_shuffled(&mut self, left: &mut usize, taken: B, dice: &mut Dice) -> u32 {
        loop {
            let at = dice.below(*left);
            let cell = self.cells[at];
            *left -= 1;
            self.cells.swap(at, *left);
            if !taken.has(cell) {
                return cell;
            }
        }
    }
}
