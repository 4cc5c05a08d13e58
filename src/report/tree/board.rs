//! The small board at a node.

use super::outline::{BEST_COLOUR, DrawnNode};
use crate::board::{Move, Rules, Side};
use crate::report::palette::{BLUE, ORANGE};
use crate::report::svg::canvas::{AXIS, Canvas, CanvasPoint, GRID};

/// The background colour of the stone that was just played.
pub const LAST_MOVE: u32 = 0xFFE866;
const BACKGROUND: u32 = 0xFFFFFF;
const BLOCKED: u32 = 0x777777;

#[derive(Clone, Copy)]
pub struct SmallBoard {
    rules: Rules,
    /// The side length of a cell, in pixels.
    pub cell: f64,
    pub width: f64,
    pub height: f64,
}

impl SmallBoard {
    pub fn new(rules: Rules) -> Self {
        let (rows, columns) = (rules.rows() as f64, rules.columns() as f64);
        let cell = (63.0 / rows.max(columns)).floor().clamp(6.0, 13.0);
        Self { rules, cell, width: cell * columns, height: cell * rows }
    }

    pub fn draw(self, canvas: &mut Canvas, (left, top): CanvasPoint, node: &DrawnNode) {
        let Self { rules, cell: side, width, height } = self;
        let corner = |cell: Move| {
            (left + side * cell.column() as f64, top + height - side * (cell.row() + 1) as f64)
        };
        let (rim, colour) = if node.is_on_best_line { (3.0, BEST_COLOUR) } else { (1.0, AXIS) };
        canvas.rect((left - rim, top - rim), width + 2.0 * rim, height + 2.0 * rim, colour);
        canvas.rect((left, top), width, height, BACKGROUND);
        if let Some(cell) = node.cell {
            canvas.rect(corner(cell), side, side, LAST_MOVE);
        }
        for cell in rules.blocked_cells() {
            canvas.rect(corner(cell), side, side, BLOCKED);
        }
        for x in (1..rules.columns()).map(|column| left + side * column as f64) {
            canvas.rule((x, top), (x, top + height), GRID);
        }
        for y in (1..rules.rows()).map(|row| top + side * row as f64) {
            canvas.rule((left, y), (left + width, y), GRID);
        }
        canvas.group(r#"stroke-width="1.6""#, |canvas| {
            for cell in Move::all(rules) {
                if let (Some(owner), (x, y)) = (node.game.stone(cell), corner(cell)) {
                    self.stone(canvas, (x + side / 2.0, y + side / 2.0), owner);
                }
            }
        });
    }

    /// X is a cross or, where that would be too small to see, a disc. O is a ring.
    pub fn stone(self, canvas: &mut Canvas, centre: CanvasPoint, owner: Side) {
        let radius = 0.27 * self.cell;
        match owner {
            Side::X if self.cell >= 10.0 => cross(canvas, centre, 0.9 * radius, BLUE),
            Side::X => canvas.circle(centre, radius, BLUE, true),
            Side::O => canvas.circle(centre, radius, ORANGE, false),
        }
    }
}

pub fn cross(canvas: &mut Canvas, (x, y): CanvasPoint, reach: f64, colour: u32) {
    canvas.rule((x - reach, y - reach), (x + reach, y + reach), colour);
    canvas.rule((x - reach, y + reach), (x + reach, y - reach), colour);
}
