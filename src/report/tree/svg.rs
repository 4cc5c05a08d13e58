//! The tree as SVG: a band for each ply, with the root at the top.
//!
//! Most nodes are in the last ply. They hang in columns below their parents, which keeps the
//! picture near the shape of a slide.

use super::board::{LAST_MOVE, SmallBoard, cross};
use super::outline::{BEST_COLOUR, BEST_LINE, COLUMN_LENGTH, CUT_COLOUR, DrawnNode, Outline};
use crate::board::Side;
use crate::report::svg::canvas::{AXIS, Anchor, Canvas, CanvasPoint, MARGIN, WIDTH};
use crate::report::svg::text::{LINE, widest, wrap};
use crate::report::svg::{file, width};

/// The left margin, with room for the MAX and MIN labels of the levels.
const LEFT: f64 = MARGIN + 72.0;
const MIN_BAND: u32 = 0xF3F5F8;
const GAP: f64 = 10.0;
/// The height of the branches between one ply and the next.
const BRANCH_HEIGHT: f64 = 44.0;
/// The length of the link from a column's vertical line to each of its boards.
const LINK_LENGTH: f64 = 11.0;
/// The width for the names of pruned moves, two to a line.
const CUT_WIDTH: f64 = 42.0;
/// How much wider a value is than ordinary text, since it is larger and bold.
const VALUE_WIDENING: f64 = 1.2;
/// If only the root's moves are drawn, they go side by side, up to this many.
const MAX_SIDE_BY_SIDE: usize = 12;

pub fn draw(outline: &Outline) -> String {
    let layout = TreeLayout::new(outline);
    let tree_width = layout.span(&outline.root, 0);
    let mut canvas = Canvas::new(WIDTH.max(LEFT + tree_width + MARGIN), &outline.title);
    let top = canvas.bottom + GAP;
    layout.bands(&mut canvas, outline);
    let left = (LEFT + canvas.width - MARGIN - tree_width) / 2.0;
    layout.subtree(&mut canvas, &outline.root, 0, (left, top));
    draw_legend(&mut canvas, outline, layout.board);
    file(&canvas.finish(&outline.title))
}

struct TreeLayout {
    board: SmallBoard,
    plies: usize,
    column_length: usize,
    /// The distance from one node of a column to the next.
    pitch: f64,
    /// The height of the longest column.
    column_height: f64,
    /// The height of a node above the last ply, with its text.
    node_height: f64,
}

impl TreeLayout {
    fn new(outline: &Outline) -> Self {
        let Outline { root, plies, .. } = outline;
        let board = SmallBoard::new(root.game.rules());
        let lines = |ply| level(root, ply).iter().map(|node| 2 + node.details.len()).max();
        let text_height = |ply| LINE * lines(ply).unwrap_or(0) as f64;
        let column_length = match plies {
            1 => root.children.len().div_ceil(MAX_SIDE_BY_SIDE).max(1),
            _ => COLUMN_LENGTH,
        };
        let pitch = board.height.max(text_height(*plies)) + GAP;
        let column_height = |parent: &DrawnNode| {
            let cut = parent.cut.as_ref().map_or(0, |cut| wrap(cut, CUT_WIDTH).len().max(2));
            pitch * parent.children.len().min(column_length) as f64 + LINE * cut as f64
        };
        Self {
            board,
            plies: *plies,
            column_length,
            pitch,
            column_height: level(root, plies - 1)
                .into_iter()
                .map(column_height)
                .fold(0.0, f64::max),
            node_height: board.height + (0..*plies).map(text_height).fold(0.0, f64::max) + GAP,
        }
    }

    /// The width of a node and all below it.
    fn span(&self, node: &DrawnNode, ply: usize) -> f64 {
        let own = self.board.width.max(words_width(node)) + GAP;
        own.max(self.span_below(node, ply))
    }

    fn span_below(&self, node: &DrawnNode, ply: usize) -> f64 {
        if ply + 1 == self.plies {
            return self.columns(node).len() as f64 * self.column_width(node);
        }
        let children: f64 = node.children.iter().map(|child| self.span(child, ply + 1)).sum();
        children + if node.cut.is_some() { CUT_WIDTH } else { 0.0 }
    }

    /// Splits the children into columns. Untried moves need a column even if no move was tried.
    fn columns<'a>(&self, parent: &'a DrawnNode) -> Vec<&'a [DrawnNode]> {
        match (&parent.children[..], &parent.cut) {
            ([], Some(_)) => vec![&[]],
            (children, _) => children.chunks(self.column_length).collect(),
        }
    }

    fn column_width(&self, parent: &DrawnNode) -> f64 {
        let words = parent.children.iter().map(words_width).fold(0.0, f64::max);
        LINK_LENGTH + CUT_WIDTH.max(self.board.width + words) + 1.5 * GAP
    }

    fn bands(&self, canvas: &mut Canvas, outline: &Outline) {
        for ply in 0..=self.plies {
            let height = match ply {
                0 => GAP + self.node_height + BRANCH_HEIGHT / 2.0,
                _ if ply == self.plies => BRANCH_HEIGHT / 2.0 + self.column_height + GAP,
                _ => self.node_height + BRANCH_HEIGHT,
            };
            if ply % 2 == 1 {
                canvas.rect((0.0, canvas.bottom), canvas.width, height, MIN_BAND);
            }
            let [role, side] = outline.level(ply);
            let y = canvas.bottom + BRANCH_HEIGHT / 2.0 + LINE;
            canvas.group(r#"font-size="15" font-weight="bold""#, |canvas| {
                canvas.text((MARGIN, y), Anchor::Start, &role);
            });
            canvas.text((MARGIN, y + LINE), Anchor::Start, &side);
            canvas.bottom += height;
        }
    }

    /// Draws a subtree from the top left corner of its span. Returns the top point of its root.
    fn subtree(
        &self,
        canvas: &mut Canvas,
        node: &DrawnNode,
        ply: usize,
        (left, top): CanvasPoint,
    ) -> CanvasPoint {
        let centre = left + self.span(node, ply) / 2.0;
        if let Some(cell) = node.cell {
            canvas.text((centre, top + LINE / 2.0), Anchor::Middle, &cell.to_string());
        }
        let board_top = top + LINE + 3.0;
        self.board.draw(canvas, (centre - self.board.width / 2.0, board_top), node);
        let words_top = board_top + self.board.height + 4.0;
        value_and_details(canvas, (centre, words_top), Anchor::Middle, node);

        let fork = (centre, top + self.node_height);
        let (mut x, y) = (centre - self.span_below(node, ply) / 2.0, fork.1 + BRANCH_HEIGHT);
        if ply + 1 == self.plies {
            self.last_ply(canvas, node, fork, (x, y));
            return (centre, top);
        }
        for child in &node.children {
            let end = self.subtree(canvas, child, ply + 1, (x, y));
            BranchStyle::searched(child.is_on_best_line).draw(canvas, &[fork, end]);
            x += self.span(child, ply + 1);
        }
        if let Some(cut) = &node.cut {
            let x = x + CUT_WIDTH / 2.0;
            BranchStyle::Cut.draw(canvas, &[fork, (x, y + 4.0)]);
            untried_moves(canvas, (x, y + LINE + 6.0), Anchor::Middle, cut);
        }
        (centre, top)
    }

    fn last_ply(
        &self,
        canvas: &mut Canvas,
        parent: &DrawnNode,
        fork: CanvasPoint,
        (left, top): CanvasPoint,
    ) {
        let (mut x, mut bottom) = (left, top);
        let mut best = None;
        for (count, column) in self.columns(parent).into_iter().enumerate() {
            x = left + GAP / 2.0 + count as f64 * self.column_width(parent);
            let mut joint = (x, top);
            BranchStyle::Plain.draw(canvas, &[fork, joint]);
            for (place, node) in column.iter().enumerate() {
                let y = top + self.pitch * (place as f64 + 0.5);
                BranchStyle::Plain.draw(canvas, &[joint, (x, y), (x + LINK_LENGTH, y)]);
                self.hanging_node(canvas, (x + LINK_LENGTH, y), node);
                if node.is_on_best_line {
                    best = Some([fork, (x, top), (x, y), (x + LINK_LENGTH - 2.0, y)]);
                }
                joint = (x, y);
            }
            bottom = joint.1;
        }
        if let Some(cut) = &parent.cut {
            let y = bottom + self.pitch / 2.0 + LINE / 2.0;
            BranchStyle::Cut.draw(canvas, &[(x, bottom), (x, y)]);
            untried_moves(canvas, (x + LINK_LENGTH, y), Anchor::Start, cut);
        }
        if let Some(points) = best {
            BranchStyle::Best.draw(canvas, &points);
        }
    }

    /// Draws a board with its text on the right. `(x, y)` is the middle of the board's left side.
    fn hanging_node(&self, canvas: &mut Canvas, (x, y): CanvasPoint, node: &DrawnNode) {
        self.board.draw(canvas, (x, y - self.board.height / 2.0), node);
        let (x, top) =
            (x + self.board.width + 6.0, y - LINE * (2 + node.details.len()) as f64 / 2.0);
        if let Some(cell) = node.cell {
            canvas.text((x, top + LINE / 2.0), Anchor::Start, &cell.to_string());
        }
        value_and_details(canvas, (x, top + LINE), Anchor::Start, node);
    }
}

#[derive(Clone, Copy)]
enum BranchStyle {
    Plain,
    Best,
    Cut,
}

impl BranchStyle {
    fn searched(is_on_best_line: bool) -> Self {
        if is_on_best_line { Self::Best } else { Self::Plain }
    }

    /// A cut branch is dashed, and crossed out at its end.
    fn draw(self, canvas: &mut Canvas, points: &[CanvasPoint]) {
        let (colour, look) = match self {
            Self::Plain => (AXIS, r#"stroke-width="1""#),
            Self::Best => (BEST_COLOUR, r#"stroke-width="3.5" stroke-linecap="round""#),
            Self::Cut => (CUT_COLOUR, r#"stroke-width="1.3" stroke-dasharray="4 3""#),
        };
        canvas.group(look, |canvas| {
            points.windows(2).for_each(|ends| canvas.rule(ends[0], ends[1], colour));
        });
        if let (Self::Cut, Some(&end)) = (self, points.last()) {
            canvas.group(r#"stroke-width="2.2""#, |canvas| cross(canvas, end, 4.5, colour));
        }
    }
}

fn value_and_details(canvas: &mut Canvas, (x, top): CanvasPoint, anchor: Anchor, node: &DrawnNode) {
    canvas.group(r#"font-size="13" font-weight="bold""#, |canvas| {
        canvas.text((x, top + LINE / 2.0), anchor, &node.value);
    });
    let middle = top + LINE * (1.0 + node.details.len() as f64 / 2.0);
    canvas.block((x, middle), anchor, &node.details);
}

/// Lists the untried moves. `y` is the middle of the first line.
fn untried_moves(canvas: &mut Canvas, (x, y): CanvasPoint, anchor: Anchor, moves: &str) {
    let lines = wrap(moves, CUT_WIDTH);
    canvas.group(&format!(r##"fill="#{CUT_COLOUR:06x}""##), |canvas| {
        canvas.block((x, y + LINE * (lines.len() - 1) as f64 / 2.0), anchor, &lines);
    });
}

fn words_width(node: &DrawnNode) -> f64 {
    let name = node.cell.map_or(0.0, |cell| width(&cell.to_string()));
    (VALUE_WIDENING * width(&node.value)).max(widest(&node.details)).max(name)
}

fn level(root: &DrawnNode, ply: usize) -> Vec<&DrawnNode> {
    (0..ply).fold(vec![root], |nodes, _| nodes.iter().flat_map(|node| &node.children).collect())
}

/// The widest line of the legend's text, since longer lines are hard to follow.
const WIDEST_TEXT: f64 = 1000.0;

fn draw_legend(canvas: &mut Canvas, outline: &Outline, board: SmallBoard) {
    let (mut x, y) = (MARGIN, canvas.bottom + 20.0);
    let mut entry = |name: &str, room: f64, sample: &dyn Fn(&mut Canvas, CanvasPoint)| {
        canvas.group(r#"stroke-width="1.6""#, |canvas| sample(canvas, (x + room / 2.0, y)));
        canvas.text((x + room + 8.0, y), Anchor::Start, name);
        x += room + width(name) + 26.0;
    };
    let cut = outline.cut.map(|name| (name, BranchStyle::Cut));
    for (name, branch) in [(BEST_LINE, BranchStyle::Best)].into_iter().chain(cut) {
        entry(name, 36.0, &|canvas, (x, y)| branch.draw(canvas, &[(x - 14.0, y), (x + 14.0, y)]));
    }
    for side in [Side::X, Side::O] {
        entry(&side.to_string(), 8.0, &|canvas, centre| board.stone(canvas, centre, side));
    }
    entry("the move just made", 12.0, &|canvas, (x, y)| {
        canvas.rect((x - 6.0, y - 6.0), 12.0, 12.0, LAST_MOVE);
    });
    canvas.bottom = y + LINE;
    paragraph(canvas, &outline.key.join(" "));
    if let Some(note) = &outline.note {
        canvas.group(r#"font-weight="bold""#, |canvas| paragraph(canvas, note));
    }
}

fn paragraph(canvas: &mut Canvas, text: &str) {
    for line in wrap(text, WIDEST_TEXT.min(canvas.width - 2.0 * MARGIN)) {
        canvas.text((MARGIN, canvas.bottom + LINE / 2.0), Anchor::Start, &line);
        canvas.bottom += LINE + 2.0;
    }
}
