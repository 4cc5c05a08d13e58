//! What the evaluation and the order of moves look at.
//!
//! A feature is a row and an entry in it. Most rows stand for a cell's situation, and their entry is
//! the cell's class. The plain rows hold everything else.

use super::position::{CellShapes, StrongPosition};
use super::shape::{SHAPES, Threat};
use crate::board::Bits;

pub const PLAIN_ROWS: usize = 2;
/// By the kinds of threats on the board, under gravity.
const STRUCTURE: usize = 0;
const SUNDRY: usize = 1;

// Where each run of entries begins in the row of sundries.
const TO_MOVE: usize = 0;
const UPRIGHT: usize = TO_MOVE + 2;
const UPRIGHT_OF_MOVE: usize = UPRIGHT + 8 * SHAPES;
const FROM_SIDE: usize = UPRIGHT_OF_MOVE + 8 * SHAPES;
const FROM_TOP: usize = FROM_SIDE + 10;
const FROM_CENTRE: usize = FROM_TOP + 19;

// The rows of a free board: the mover's class and the other side's, for a value and for a move.
const FREE_VALUE: usize = PLAIN_ROWS;
const FREE_MOVE: usize = FREE_VALUE + 2;

// Under gravity, rows come in fours: by the parity of the cell's row, and by side.
/// The lowest two empty cells of a column, each with X to move and with O.
const NEAR: usize = PLAIN_ROWS;
/// Higher cells with no threat below them.
const HIGH: usize = NEAR + 4 * 4;
/// Cells above a threat, by the four kinds of the lowest one.
const SHADED: usize = HIGH + 4;
/// A move's cell and the two above it, for each side to move.
const FALLING_MOVE: usize = SHADED + 4 * 4;

pub fn rows(gravity: bool) -> usize {
    if gravity { FALLING_MOVE + 6 * 4 } else { FREE_MOVE + 2 }
}

/// Visits the features of a position. Their weights add up to its worth, which this gives the sign
/// of: 1 if it is the mover's, and -1 if the other side's.
#[inline(always)]
pub fn of_position(position: &StrongPosition, mut visit: impl FnMut(usize, usize)) -> i32 {
    let mover = position.mover();
    if position.rules().gravity() {
        of_columns(position, visit);
        return 1 - 2 * mover as i32;
    }
    visit(SUNDRY, TO_MOVE);
    for (side, row) in [(mover, FREE_VALUE), (1 - mover, FREE_VALUE + 1)] {
        for cell in position.cells_that(side, Threat::Builds).members() {
            visit(row, position.classes(cell)[side].number());
        }
    }
    1
}

/// Who gets a cell in the end depends on the parity of its row, and on the threats below it
/// (Allis, "A Knowledge-based Approach of Connect-Four", 1988). The worth is X's.
#[inline(always)]
fn of_columns(position: &StrongPosition, mut visit: impl FnMut(usize, usize)) {
    let (mover, rules) = (position.mover(), position.rules());
    // The columns with a threat that counts: by parity and side, then both sides' by parity.
    let mut counts = [0; 6];
    visit(SUNDRY, TO_MOVE + mover);
    for top in position.playable().members() {
        let lowest = position.row(top);
        for (side, shape) in position.upright_shapes(top).into_iter().enumerate() {
            visit(SUNDRY, UPRIGHT + (mover * 4 + lowest % 2 * 2 + side) * SHAPES + shape);
        }
        let (mut shade, mut kinds, mut wins_below) = (None, 0_u32, [false; 2]);
        for height in 0..rules.rows() - lowest {
            let (classes, parity) =
                (position.classes(top + height as CellShapes), (lowest + height) % 2);
            let open = if height < 2 { NEAR + (height * 2 + mover) * 4 } else { HIGH };
            let row = shade.unwrap_or(open) + parity * 2;
            visit(row, classes[0].number());
            visit(row + 1, classes[1].number());
            let wins = classes.map(|class| class.wins());
            if wins != [false; 2] {
                if wins == [true; 2] {
                    kinds |= u32::from(kinds == 0) << (4 + parity);
                    break;
                }
                let side = usize::from(wins[1]);
                let is_undercut = kinds >> ((1 - parity) * 2 + 1 - side) & 1 == 1;
                kinds |= u32::from(!is_undercut) << (parity * 2 + side);
                shade = shade.or(Some(SHADED + (parity * 2 + side) * 4));
                // No game gets past two threats of one side, one on the other.
                if wins_below[side] {
                    break;
                }
            }
            wins_below = wins;
        }
        u64::from(kinds).indices().for_each(|kind| counts[kind as usize] += 1);
    }
    let is_late = usize::from(2 * position.stones() > rules.cells());
    let start = is_late * 2 + counts[5].min(1);
    visit(STRUCTURE, counts[..5].iter().fold(start, |entry, &count| entry * 3 + count.min(2)));
}

/// Visits the features of a move. Their weights add up to the logarithm of its odds of being best.
#[inline(always)]
pub fn of_move(position: &StrongPosition, cell: CellShapes, mut visit: impl FnMut(usize, usize)) {
    let (mover, rules) = (position.mover(), position.rules());
    let (column, row) = (position.column(cell), position.row(cell));
    if !rules.gravity() {
        let classes = position.classes(cell);
        visit(FREE_MOVE, classes[mover].number());
        visit(FREE_MOVE + 1, classes[1 - mover].number());
        let off = |at: usize, size: usize| (2 * at + 1).abs_diff(size) / 2;
        return visit(
            SUNDRY,
            FROM_CENTRE + off(column, rules.columns()).max(off(row, rules.rows())),
        );
    }
    for height in 0..3.min(rules.rows() - row) {
        let start = FALLING_MOVE + (height * 2 + mover) * 4 + row % 2 * 2;
        let classes = position.classes(cell + height as CellShapes);
        visit(start, classes[0].number());
        visit(start + 1, classes[1].number());
    }
    for (side, shape) in position.upright_shapes(cell).into_iter().enumerate() {
        visit(SUNDRY, UPRIGHT_OF_MOVE + (mover * 4 + row % 2 * 2 + side) * SHAPES + shape);
    }
    visit(SUNDRY, FROM_SIDE + column.min(rules.columns() - 1 - column).min(3));
    visit(SUNDRY, FROM_TOP + (rules.rows() - 1 - row).min(5));
}
