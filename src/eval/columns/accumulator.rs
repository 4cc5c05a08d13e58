//! The two lowest empty cells of every column, in vectors, updated incrementally.
//!
//! Word `n` of a vector belongs to column `n`, and is a word of that column's [`ColumnCell`].

use super::cells::{
    ColumnCell, ColumnCells, ColumnMark, NEIGHBOURS, STONE, is_in_window, neighbour_bit, place,
};
use super::gains::ColumnGains;
use crate::base::cpu::{Lanes, MAX_WORDS, Vector};
use crate::board::{DIRECTIONS, Side};

/// The lines from the column of a new stone or threat (the source) to each lane's column.
struct LaneGeometry {
    /// All ones in the source column's lane.
    own: Lanes,
    /// By direction, how many rows a line rises from each lane's column to the source column.
    rises: Lanes,
    /// For each window, all ones where the window reaches the source column.
    windows: [Lanes; 4],
    /// The source cell's bit in each lane's set of neighbours.
    bits: Lanes,
}

static GEOMETRIES: [LaneGeometry; MAX_WORDS] = {
    const NONE: Lanes = Lanes([0; _]);
    let mut all =
        [const { LaneGeometry { own: NONE, rises: NONE, windows: [NONE; 4], bits: NONE } }; _];
    let mut at = 0;
    while at < MAX_WORDS * MAX_WORDS * 4 {
        let (geometry, lane, direction): (&mut LaneGeometry, _, _) =
            (&mut all[at / 4 / MAX_WORDS], at / 4 % MAX_WORDS, at % 4);
        let distance = (at / 4 / MAX_WORDS) as isize - lane as isize;
        if (distance == 0) == (direction == 0) {
            // In its own column, a stone is just below the playable cell, and a threat just above.
            let (stone, threat) = if distance == 0 { (-1, 1) } else { (distance, distance) };
            geometry.own.0[lane] = -((distance == 0) as i32);
            geometry.rises.0[lane] |= byte(direction, (DIRECTIONS[direction].1 * threat) as u8);
            geometry.bits.0[lane] |= byte(direction, neighbour_bit(threat));
            let mut window = 0;
            while window < 4 {
                geometry.windows[window].0[lane] |=
                    byte(direction, 255 * is_in_window(stone, window) as u8);
                window += 1;
            }
        }
        at += 1;
    }
    all
};

/// A word that holds `byte` in the position of `direction`, and zeros elsewhere.
#[inline(always)]
pub const fn byte(direction: usize, byte: u8) -> i32 {
    let mut bytes = [0; 4];
    bytes[direction] = byte;
    i32::from_ne_bytes(bytes)
}

/// One [`ColumnCell`] of each column. Each pair holds the mover's entry, then the other side's.
#[derive(Clone, Copy)]
pub struct CellLayer<V, const SIDES: usize> {
    pub windows: [V; 4],
    pub excluded: [V; SIDES],
    pub places: [V; 2],
}

impl CellLayer<Lanes, 2> {
    /// One row of the empty board, whose `columns` have these cells.
    pub fn of_row(columns: &[Vec<ColumnCell>], row: usize) -> Self {
        // A lane beyond the board counts as a full column.
        let outside = &columns[0][columns[0].len() - 1];
        let cell = |column| columns.get(column).map_or(outside, |cells: &Vec<_>| &cells[row]);
        let lanes =
            |word: &dyn Fn(&ColumnCell) -> i32| Lanes(std::array::from_fn(|at| word(cell(at))));
        Self {
            windows: std::array::from_fn(|at| lanes(&|cell| cell.windows[at])),
            excluded: std::array::from_fn(|at| lanes(&|cell| cell.excluded[at])),
            places: std::array::from_fn(|at| lanes(&|cell| cell.places[at])),
        }
    }
}

/// The incremental evaluation state of all columns. `SIDES` is 2 to track threats, and else 0.
#[derive(Clone, Copy)]
pub struct ColumnAccumulator<V, const SIDES: usize> {
    /// Each column's height, repeated in all four bytes of its lane.
    pub(super) heights: V,
    pub(super) playable: CellLayer<V, SIDES>,
    pub(super) above: CellLayer<V, SIDES>,
    pub mover: Side,
    /// The number of stones and threats in the mark stack of [`ColumnCells`] at this position.
    marks: usize,
}

impl<V: Vector, const SIDES: usize> ColumnAccumulator<V, SIDES> {
    pub fn empty(v: V, tables: &ColumnGains) -> Self {
        let [playable, above] = tables.first_rows.each_ref().map(|layer| CellLayer {
            windows: layer.windows.each_ref().map(|lanes| v.of(lanes)),
            excluded: std::array::from_fn(|side| v.of(&layer.excluded[side])),
            places: layer.places.each_ref().map(|lanes| v.of(lanes)),
        });
        Self { heights: v.of(&Lanes([0; _])), playable, above, mover: Side::X, marks: 0 }
    }

    /// A vector, whose existence proves that the processor supports its type.
    #[inline(always)]
    pub fn vector(&self) -> &V {
        &self.heights
    }

    /// The row where a stone lands.
    #[inline(always)]
    pub fn height(&self, column: usize) -> usize {
        usize::from(self.heights.words()[column % V::WORDS] as u8)
    }

    /// The windows of the cells above the playable ones, as if the mover had played just below.
    #[inline(always)]
    pub(super) fn windows_on_top(&self) -> [V; 4] {
        let stone = self.heights.splat(byte(0, STONE[self.mover as usize]));
        let [a, b, c, d] = self.above.windows;
        [a.bytes_plus(stone), b.bytes_plus(stone), c.bytes_plus(stone), d]
    }

    /// The position after a move in `column`. `made` has a bit for each threat that it creates.
    #[inline(always)]
    pub fn after(&self, cells: &mut ColumnCells, column: usize, made: i32) -> Self {
        let (v, mover, row) = (self.heights, self.mover, self.height(column));
        let geometry = &GEOMETRIES[column % V::WORDS];
        let mut marks = self.marks;
        let uncovered = cells.get::<SIDES>(place(column, row + 2), marks);
        cells.mark(&mut marks, ColumnMark::Stone(mover), place(column, row));

        let (own, stone) = (v.of(&geometry.own), v.splat_byte(STONE[mover as usize]));
        let [low, high] = self.in_line(geometry, v.splat(self.heights.words()[column % V::WORDS]));
        let (mut playable, mut above) = (self.playable, self.above);
        for at in 0..4 {
            let share = v.of(&geometry.windows[at]).and(stone);
            // In its own column, the stone is in three windows of the playable cell and two above.
            let (low, high) = (low.or(own), if at < 2 { high.or(own) } else { high });
            playable.windows[at] =
                (own.select(above.windows[at], playable.windows[at])).bytes_plus(low.and(share));
            above.windows[at] = (own.select(v.splat(uncovered.windows[at]), above.windows[at]))
                .bytes_plus(high.and(share));
        }
        // Index 0 of each pair is the side to move, so the pairs swap with each move.
        let sides = [mover.other() as usize, mover as usize];
        for at in 0..2 {
            playable.places[at] =
                own.select(self.above.places[1 - at], self.playable.places[1 - at]);
            above.places[at] =
                own.select(v.splat(uncovered.places[sides[at]]), self.above.places[1 - at]);
        }
        for at in 0..SIDES {
            let (bits, was_above) = (v.of(&geometry.bits), self.above.excluded[1 - at]);
            playable.excluded[at] =
                own.select(was_above, self.playable.excluded[1 - at].or(low.and(bits)));
            above.excluded[at] =
                own.select(v.splat(uncovered.excluded[sides[at]]), was_above.or(high.and(bits)));
        }
        let heights = self.heights.bytes_plus(own.and(v.splat_byte(1)));
        let mut after = Self { heights, playable, above, mover: mover.other(), marks };
        if SIDES > 0 {
            after.mark_threats(cells, [column, row], made);
        }
        after
    }

    /// Records the threats that the last move, at this column and row, has made.
    #[inline(always)]
    fn mark_threats(&mut self, cells: &mut ColumnCells, [column, row]: [usize; 2], made: i32) {
        let (v, mut made) = (self.heights, u32::from_le_bytes(made.to_ne_bytes()));
        while made != 0 {
            let bit = made.trailing_zeros() as usize;
            made &= made - 1;
            let ((columns, rows), distance) = (DIRECTIONS[bit / 8], NEIGHBOURS[bit % 8]);
            let column = column.wrapping_add_signed(columns * distance);
            let row = row.wrapping_add_signed(rows * distance);
            cells.mark(&mut self.marks, ColumnMark::Threat(self.mover.other()), place(column, row));
            let geometry = &GEOMETRIES[column % V::WORDS];
            let [low, high] = self.in_line(geometry, v.splat_byte(row as u8));
            for (layer, is_in_line) in [(&mut self.playable, low), (&mut self.above, high)] {
                layer.excluded[1] = layer.excluded[1].or(is_in_line.and(v.of(&geometry.bits)));
            }
        }
    }

    /// Masks of the directions in which playable cells, and those above, line up with the source.
    #[inline(always)]
    fn in_line(&self, geometry: &LaneGeometry, row: V) -> [V; 2] {
        let met = self.heights.bytes_plus(row.of(&geometry.rises));
        [met.bytes_equal(row), met.bytes_plus(row.splat_byte(1)).bytes_equal(row)]
    }

    /// Makes this position the root of `cells`.
    pub fn settle(&mut self, cells: &mut ColumnCells) {
        cells.settle(std::mem::take(&mut self.marks));
    }
}
