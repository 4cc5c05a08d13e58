//! What lies around one cell in each column, for all columns and directions at once.
//!
//! In a vector, word `n` belongs to column `n`, and its four bytes to the four directions.

use crate::board::{DIRECTIONS, Stacks};
use crate::cpu::Vector;

/// The cells that share a window with a cell, by their distance along its line.
pub const NEIGHBOURS: [isize; 6] = [-3, -2, -1, 1, 2, 3];

/// A window's state is the mover's stones in it, plus this for each of the other side's.
pub const OTHER: u8 = 4;
/// And this at least, if it leaves the board: every table then gives 0.
const WALL: u8 = 128;

/// For each neighbour, its column in a [`Vector::table`], and its row's offset plus 3.
/// The vertical line reads the table's high word, which may differ from the low one.
const PLACES: [[[u8; 32]; 2]; 6] = {
    let (mut places, mut at) = ([[[WALL; 32]; 2]; 6], 0);
    while at < 6 * 32 {
        let (neighbour, byte) = (at / 32, at % 32);
        let (columns, rows) = DIRECTIONS[byte % 4];
        let column = (byte / 4) as isize + columns * NEIGHBOURS[neighbour];
        if 0 <= column && column < 8 {
            places[neighbour][0][byte] = column as u8 + if columns == 0 { 8 } else { 0 };
        }
        places[neighbour][1][byte] = (3 + rows * NEIGHBOURS[neighbour]) as u8;
        at += 1;
    }
    places
};

const OWN_COLUMN: [u8; 32] = {
    let (mut columns, mut byte) = ([0; 32], 0);
    while byte < 32 {
        columns[byte] = byte as u8 / 4;
        byte += 1;
    }
    columns
};

/// Each column's byte of `set`, four times over.
#[inline(always)]
pub fn spread<V: Vector>(v: V, set: u64) -> V {
    v.table(set, set).pick(v.of(OWN_COLUMN))
}

/// The board's size, as [`Surroundings`] need it.
pub struct Frame {
    /// By a row plus 3, its bit; 0 off the board.
    row_bits: [u8; 32],
    /// The rows of [`PLACES`], with a wall where the column is off the board.
    row_offsets: [[u8; 32]; 6],
}

impl Frame {
    pub fn new(rows: usize, columns: usize) -> Self {
        let bit = |at: usize| {
            (at % 16).checked_sub(3).filter(|row| *row < rows).map_or(0, |row| 1 << row)
        };
        let offsets = |[column, row]: [[u8; 32]; 2]| {
            std::array::from_fn(|at| {
                if column[at] < WALL && usize::from(column[at] % 8) < columns {
                    row[at]
                } else {
                    WALL
                }
            })
        };
        Self { row_bits: std::array::from_fn(bit), row_offsets: PLACES.map(offsets) }
    }
}

pub struct Surroundings<V> {
    /// For each neighbour, the bit of its row; 0 off the board.
    pub rows: [V; 6],
    /// The states of the four windows along each line. Window `n` has neighbours `n..n + 3`.
    pub windows: [V; 4],
}

impl<V: Vector> Surroundings<V> {
    /// Around the playable cells.
    #[inline(always)]
    pub fn of_moves(v: V, frame: &Frame, stacks: &Stacks) -> Self {
        Self::new(
            v,
            frame,
            spread(v, stacks.heights),
            [v.table(stacks.mine, stacks.mine), v.table(stacks.theirs, stacks.theirs)],
        )
    }

    /// Around the cells above them, each once the mover has played in its column alone.
    #[inline(always)]
    pub fn above_moves(v: V, frame: &Frame, stacks: &Stacks) -> Self {
        let (heights, mine) = (spread(v, stacks.heights).plus(v.splat(1)), stacks.mine);
        Self::new(
            v,
            frame,
            heights,
            [v.table(mine, mine | stacks.playable()), v.table(stacks.theirs, stacks.theirs)],
        )
    }

    #[inline(always)]
    fn new(v: V, frame: &Frame, heights: V, [mine, theirs]: [V; 2]) -> Self {
        let (mut rows, mut cells, zero) = ([v; 6], [v; 6], v.splat(0));
        for at in 0..6 {
            let column = v.of(PLACES[at][0]);
            rows[at] = v.of(frame.row_bits).pick(heights.plus(v.of(frame.row_offsets[at])));
            let is_mine = mine.pick(column).and(rows[at]).equals(rows[at]);
            let is_theirs = theirs.pick(column).and(rows[at]).equals(rows[at]);
            cells[at] =
                is_mine.and(v.splat(1)).or(is_theirs.and(v.splat(OTHER))).or(rows[at].equals(zero));
        }
        let (behind, ahead) =
            (cells[1].saturating_plus(cells[2]), cells[3].saturating_plus(cells[4]));
        let windows = [
            cells[0].saturating_plus(behind),
            behind.saturating_plus(cells[3]),
            cells[2].saturating_plus(ahead),
            ahead.saturating_plus(cells[5]),
        ];
        Self { rows, windows }
    }

    /// For each neighbour, all ones where it is not in `set`.
    #[inline(always)]
    pub fn lack(&self, set: u64) -> [V; 6] {
        let v = self.rows[0];
        let (table, mut found) = (v.table(set, set), self.rows);
        for at in 0..6 {
            found[at] = table.pick(v.of(PLACES[at][0])).and(self.rows[at]).equals(v.splat(0));
        }
        found
    }

    /// For each window, what `table` gives for its state.
    #[inline(always)]
    pub fn look_up(&self, table: [u8; 32]) -> [V; 4] {
        let ([a, b, c, d], table) = (self.windows, self.rows[0].of(table));
        [table.pick(a), table.pick(b), table.pick(c), table.pick(d)]
    }

    /// For each column, `scale` times the sum of that over its windows.
    #[inline(always)]
    pub fn sum(&self, table: [u8; 32], scale: i16) -> V {
        over_all(self.look_up(table), V::plus).sum_bytes(scale)
    }

    /// For each window, all ones where it has this state.
    #[inline(always)]
    pub fn have(&self, state: u8) -> [V; 4] {
        let ([a, b, c, d], state) = (self.windows, self.rows[0].splat(state));
        [a.equals(state), b.equals(state), c.equals(state), d.equals(state)]
    }
}

/// Joins the figures of all four windows.
#[inline(always)]
pub fn over_all<V: Vector>([a, b, c, d]: [V; 4], join: impl Fn(V, V) -> V) -> V {
    join(join(a, b), join(c, d))
}

/// For each neighbour, joins the figures of the windows that hold it.
#[inline(always)]
pub fn over_shared<V: Vector>([a, b, c, d]: [V; 4], join: impl Fn(V, V) -> V) -> [V; 6] {
    let (behind, ahead) = (join(a, b), join(c, d));
    [a, behind, join(behind, c), join(b, ahead), ahead, d]
}
