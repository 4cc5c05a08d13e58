//! Move generation and move ordering for the solver, on boards with gravity.
//!
//! The loops over all columns have no branches, so that the compiler vectorises them.

use std::hint::select_unpredictable;

use super::follow_up::FollowUp;
use super::history::CutoffHistory;
use crate::board::{Bits, Game, Layout};

/// Move-ordering bonuses: for each threat that the mover then has, for two stacked threats, for
/// each open window through the cell that holds an own stone, and for each step towards the centre.
/// Fitted to positions from games between noisy agents.
const THREAT: i32 = 32;
const STACKED_THREATS: i32 = 16;
const STARTED_WINDOW: i32 = 4;
const CENTRALITY: i32 = 4;
/// The penalty for playing right under one's own threat, which the opponent then blocks.
const SPENT_THREAT: i32 = 14;
/// The bonuses for each row of height and for a cell that [`FollowUp`] would claim, and
/// the penalty for each safe reply that the move leaves.
const HEIGHT: i32 = 1;
const UPPER_CELL: i32 = 4;
const SAFE_REPLY: i32 = 4;

/// A position where the side to move has no win in one.
#[derive(Clone, Copy)]
pub struct GravityNode<B> {
    pub mine: B,
    pub theirs: B,
    /// Empty cells where the other side would complete a line.
    their_threats: B,
    /// The moves that do not lose at once.
    pub moves: B,
    pub stones: i32,
    /// The cell of the last move, for ordering only.
    pub last: u32,
}

impl<B: Bits> GravityNode<B> {
    #[inline(always)]
    fn after(&self, stone: B, threats: B, replies: B) -> Self {
        Self {
            mine: self.theirs,
            theirs: self.mine | stone,
            their_threats: threats,
            moves: replies,
            stones: self.stones + 1,
            last: stone.lowest(),
        }
    }
}

/// By column, the mover's threats after its move there, and the opponent's safe replies.
pub struct Children<B, const LANES: usize> {
    threats: [B; LANES],
    replies: [B; LANES],
    /// Whether some move wins by force, because it leaves the opponent no safe reply.
    pub any_wins: bool,
}

impl<B: Bits, const LANES: usize> Children<B, LANES> {
    #[inline(always)]
    pub fn node(&self, parent: &GravityNode<B>, column: usize, stone: B) -> GravityNode<B> {
        parent.after(stone, self.threats[column], self.replies[column])
    }
}

/// The columns that have a safe move, the most promising first.
pub struct ChildOrder<'a, const LANES: usize> {
    /// By column, `rank << 5 | column`, or 0 if the column has no safe move.
    keys: &'a [u32; LANES],
    /// The highest key that is left.
    highest: u32,
}

impl<const LANES: usize> ChildOrder<'_, LANES> {
    /// The most promising column that is left. There must be one.
    #[inline(always)]
    pub fn first(&self) -> usize {
        (self.highest & 31) as usize % LANES
    }

    /// Moves on to the column after the [`first`](Self::first).
    #[inline(always)]
    pub fn advance(&mut self) {
        // The lower keys wrap around to the top, so a plain maximum finds the next with no branch.
        let mut step = 0;
        for key in *self.keys {
            step = key.wrapping_sub(self.highest).max(step);
        }
        self.highest = self.highest.wrapping_add(step);
    }
}

pub struct MoveGen<B, const K: usize, const LANES: usize, const ROWS: usize> {
    layout: Layout<B, K>,
    pub columns: [B; LANES],
    /// By bit index, a cell's rank by its place alone, and by direction the first cells of the
    /// windows through it.
    places: Vec<(i32, [B; 4])>,
    follow_up: FollowUp<B>,
}

impl<B: Bits, const K: usize, const LANES: usize, const ROWS: usize> MoveGen<B, K, LANES, ROWS> {
    pub fn new(layout: Layout<B, K>) -> Self {
        let follow_up = FollowUp::new(&layout);
        let off_centre =
            |column: usize| (2 * column + 1).abs_diff(layout.rules.columns()) as i32 / 2;
        let rank = |cell: u32| {
            let (column, row) = (cell / layout.stride, cell % layout.stride);
            let height = HEIGHT * row as i32 + UPPER_CELL * i32::from(follow_up.uppers.has(cell));
            1000 - CENTRALITY * off_centre(column as usize) + height
        };
        let starts =
            |cell, step| (1..layout.k()).fold(B::bit(cell), |starts, _| starts | starts >> step);
        let bits = 0..layout.stride * layout.rules.columns() as u32;
        Self {
            layout,
            places: bits
                .map(|cell| (rank(cell), layout.steps().map(|step| starts(cell, step))))
                .collect(),
            columns: std::array::from_fn(|column| layout.select(|cell| cell.column() == column)),
            follow_up,
        }
    }

    #[inline(always)]
    pub fn layout(&self) -> Layout<B, K> {
        let mut layout = self.layout;
        layout.stride = if ROWS == 0 { layout.stride } else { ROWS as u32 + 1 };
        layout
    }

    #[inline(never)]
    pub fn unmirrored(&self, key: B) -> B {
        self.layout().unmirrored(key)
    }

    /// The columns to loop over. Up to 8, unused lanes are included, since a vector does them free.
    #[inline(always)]
    fn lanes(&self) -> std::ops::Range<usize> {
        0..if LANES <= 8 { LANES } else { self.layout.rules.columns() }
    }

    pub fn root(&self, game: &Game) -> GravityNode<B> {
        let ([mine, theirs], layout) = (game.stones_from_mover(), &self.layout);
        let their_threats = layout.completions(theirs) & !mine;
        let moves = layout.safe_moves(layout.playable(mine | theirs), their_threats);
        GravityNode {
            mine,
            theirs,
            their_threats,
            moves,
            stones: game.moves().len() as i32,
            last: 0,
        }
    }

    #[inline(always)]
    pub fn child(&self, node: &GravityNode<B>, stone: B) -> GravityNode<B> {
        let (layout, occupied) = (self.layout(), node.mine | node.theirs | stone);
        let threats = layout.completions(node.mine | stone) & !occupied;
        node.after(stone, threats, layout.safe_moves(layout.playable(occupied), threats))
    }

    #[inline(always)]
    pub fn children(&self, node: &GravityNode<B>) -> Children<B, LANES> {
        let (mut threats, mut replies, mut winners) =
            ([B::EMPTY; LANES], [B::EMPTY; LANES], B::EMPTY);
        for column in self.lanes() {
            let stone = node.moves & self.columns[column];
            let child = self.child(node, stone);
            (threats[column], replies[column]) = (child.their_threats, child.moves);
            winners = winners | if child.moves.any() { B::EMPTY } else { stone };
        }
        Children { threats, replies, any_wins: winners.any() }
    }

    /// Ranks the safe moves into `keys`, which must be zeros. Returning them would stall on a copy.
    #[inline(always)]
    pub fn order<'a>(
        &self,
        node: &GravityNode<B>,
        children: &Children<B, LANES>,
        history: Option<&CutoffHistory>,
        keys: &'a mut [u32; LANES],
    ) -> ChildOrder<'a, LANES> {
        let layout = self.layout();
        let empty = layout.cells & !(node.mine | node.theirs);
        // Ignore a threat just above an opposing threat, since it can seldom be completed.
        let useful = !((node.their_threats & empty) << 1);
        let mut started = [B::EMPTY; 4];
        for (direction, step) in layout.steps().into_iter().enumerate() {
            started[direction] =
                layout.windows_in(empty | node.mine, step) & !layout.windows_in(empty, step);
        }
        let mut highest = 0;
        for cell in node.moves.indices() {
            let (stone, column) = (B::bit(cell), (cell / layout.stride) as usize % LANES);
            let (threats, (place, through)) =
                (children.threats[column], &self.places[cell as usize]);
            let mut rank = place
                + THREAT * (threats & useful).count() as i32
                + STACKED_THREATS * i32::from((threats & threats << 1 & useful).any())
                - SPENT_THREAT * i32::from((stone << 1 & threats).any())
                - SAFE_REPLY * children.replies[column].count() as i32;
            if let Some(history) = history {
                rank += history.bonus(node.stones, node.last, cell);
            }
            // Index by `direction`, since `zip` is not inlined without LTO.
            for (direction, &through) in through.iter().enumerate() {
                rank += STARTED_WINDOW * (started[direction] & through).count() as i32;
            }
            keys[column] = (rank << 5) as u32 | column as u32;
            highest = select_unpredictable(keys[column] > highest, keys[column], highest);
        }
        ChildOrder { keys, highest }
    }

    /// An upper bound on the mover's score, from the opponent's [`FollowUp`] strategy.
    #[inline(always)]
    pub fn follow_up_ceiling(&self, node: &GravityNode<B>) -> i32 {
        let stones = [node.mine, node.theirs];
        let empty_cells = self.layout.rules.cells() as i32 - node.stones;
        self.follow_up
            .ceiling(&self.layout(), stones, node.their_threats, empty_cells)
            .unwrap_or(i32::MAX)
    }

    /// A lower bound on the mover's score, from one move and then the [`FollowUp`]
    /// strategy.
    #[inline(always)]
    pub fn follow_up_floor(&self, node: &GravityNode<B>, children: &Children<B, LANES>) -> i32 {
        let mut ceiling = i32::MAX;
        for cell in node.moves.indices() {
            let column = (cell / self.layout().stride) as usize % LANES;
            ceiling =
                ceiling.min(self.follow_up_ceiling(&children.node(node, column, B::bit(cell))));
        }
        -ceiling
    }
}
