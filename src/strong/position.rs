//! A board that keeps the shapes of every empty cell up to date, move by move.

use super::shape::{Class, ClassTable, ShapeFinder, THREATS, Threat, class_table};
use crate::board::{Bits, Board, DIRECTIONS, Game, MAX_BITS, Move, Rules};
use crate::stats::Dice;

/// A cell's bit index.
pub type Cell = u32;

/// Where a line's first cell lies among its bits, which leaves room for an edge before it.
const MARGIN: u32 = 20;

/// By side. A cell with a stone has no shapes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Prospects {
    /// Four bits for each direction.
    shapes: [u16; 2],
    classes: [Class; 2],
}

/// Where a cell lies on one of its lines.
#[derive(Clone, Copy, Default)]
struct Place {
    line: u8,
    bit: u8,
}

/// A move, and what it takes to undo it.
struct Played {
    cell: Cell,
    /// The length of `overwritten` before it.
    kept: usize,
    threats: [[Board; THREATS]; 2],
}

/// Sides are numbers here: 0 for X and 1 for O.
pub struct Position {
    rules: Rules,
    finder: ShapeFinder,
    classes: &'static ClassTable,
    places: Box<[[Place; 4]; MAX_BITS]>,
    /// From a cell to the next along each direction.
    steps: [i32; 4],
    keys: Vec<[u64; 2]>,
    /// By line and side, the opposing stones and all that is off the board.
    obstacles: Vec<[u64; 2]>,
    prospects: Box<[Prospects; MAX_BITS]>,
    threats: [[Board; THREATS]; 2],
    playable: Board,
    key: u64,
    moves: Vec<Played>,
    overwritten: Vec<(Cell, Prospects)>,
}

impl Position {
    pub fn new(rules: Rules) -> Self {
        let (stride, mut dice) = (rules.rows() as i32 + 1, Dice::new(0));
        let mut position = Self {
            rules,
            finder: ShapeFinder::new(rules.k()),
            classes: class_table(rules.gravity()),
            places: Box::new([Default::default(); _]),
            steps: DIRECTIONS.map(|(across, up)| across as i32 * stride + up as i32),
            keys: (0..MAX_BITS).map(|_| [dice.word(), dice.word()]).collect(),
            obstacles: Vec::new(),
            prospects: Box::new([Prospects::default(); _]),
            threats: [[Board::EMPTY; THREATS]; 2],
            playable: Board::EMPTY,
            key: dice.word(),
            moves: Vec::new(),
            overwritten: Vec::new(),
        };
        for (way, step) in DIRECTIONS.into_iter().enumerate() {
            let is_first = |cell: &Move| cell.offset(step, -1, rules).is_none();
            Move::all(rules).filter(is_first).for_each(|first| position.add_line(first, way));
        }
        for cell in Game::new(rules).legal_moves() {
            position.playable.insert(cell.index(rules));
        }
        position
    }

    fn add_line(&mut self, first: Move, way: usize) {
        let rules = self.rules;
        let cells: Vec<_> =
            (0..).map_while(|at| first.offset(DIRECTIONS[way], at, rules)).collect();
        let (line, edges) = (self.obstacles.len() as u8, !(((1 << cells.len()) - 1) << MARGIN));
        self.obstacles.push([edges; 2]);
        for (cell, bit) in cells.into_iter().zip(MARGIN..) {
            self.places[cell.index(rules) as usize][way] = Place { line, bit: bit as u8 };
            self.refresh(cell.index(rules), way, [edges; 2], bit);
        }
    }

    /// Takes back and plays moves until it shows `game`.
    pub fn set(&mut self, game: &Game) {
        let rules = self.rules;
        let cells = game.moves().iter().map(|cell| cell.index(rules));
        let shared =
            cells.clone().zip(&self.moves).take_while(|(new, old)| *new == old.cell).count();
        (shared..self.moves.len()).for_each(|_| self.undo());
        cells.skip(shared).for_each(|cell| self.play(cell));
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn stones(&self) -> usize {
        self.moves.len()
    }

    pub fn mover(&self) -> usize {
        self.moves.len() % 2
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn playable(&self) -> Board {
        self.playable
    }

    /// The empty cells, playable or not, where a stone of `side` would do this.
    pub fn cells_that(&self, side: usize, threat: Threat) -> Board {
        self.threats[side][threat as usize]
    }

    /// By side.
    #[inline(always)]
    pub fn classes(&self, cell: Cell) -> [Class; 2] {
        self.prospects[cell as usize % MAX_BITS].classes
    }

    /// By side.
    #[inline(always)]
    pub fn upright_shapes(&self, cell: Cell) -> [usize; 2] {
        self.prospects[cell as usize % MAX_BITS].shapes.map(|shapes| usize::from(shapes & 15))
    }

    /// Whether two cells are the same, or near enough along a line to share a window.
    #[inline(always)]
    pub fn are_in_line(&self, one: Cell, other: Cell) -> bool {
        let [one, other] = [one, other].map(|cell| self.places[cell as usize % MAX_BITS]);
        let k = self.rules.k() as u8;
        one.iter().zip(other).any(|(a, b)| a.line == b.line && a.bit.abs_diff(b.bit) < k)
    }

    pub fn play(&mut self, cell: Cell) {
        let (side, reach) = (self.mover(), self.rules.k() as u32 - 1);
        self.moves.push(Played { cell, kept: self.overwritten.len(), threats: self.threats });
        self.key ^= self.keys[cell as usize][side];
        self.playable.remove(cell);
        if self.rules.gravity() && self.has_room_above(cell) {
            self.playable.insert(cell + 1);
        }
        self.overwrite(cell, Prospects::default());
        for (way, place) in self.places[cell as usize % MAX_BITS].into_iter().enumerate() {
            let (line, at) = (&mut self.obstacles[usize::from(place.line)], u32::from(place.bit));
            line[1 - side] |= 1 << at;
            let obstacles = *line;
            // Under gravity, only the top of a column has an upright shape that matters.
            let reach = if way == 0 && self.rules.gravity() { 1 } else { reach };
            let near = ((2_u64 << (2 * reach)) - 1) << (at - reach);
            for bit in (near & !(obstacles[0] | obstacles[1])).indices() {
                let other = cell.wrapping_add_signed((bit as i32 - at as i32) * self.steps[way]);
                self.refresh(other, way, obstacles, bit);
            }
        }
    }

    pub fn undo(&mut self) {
        let Played { cell, kept, threats } = self.moves.pop().expect("a move was played");
        let side = self.mover();
        self.threats = threats;
        self.key ^= self.keys[cell as usize][side];
        self.playable.insert(cell);
        if self.rules.gravity() {
            self.playable.remove(cell + 1);
        }
        for place in self.places[cell as usize % MAX_BITS] {
            self.obstacles[usize::from(place.line)][1 - side] &= !(1 << place.bit);
        }
        for &(cell, prospects) in &self.overwritten[kept..] {
            self.prospects[cell as usize % MAX_BITS] = prospects;
        }
        self.overwritten.truncate(kept);
    }

    /// The row of a cell, from 0.
    #[inline(always)]
    pub fn row(&self, cell: Cell) -> usize {
        usize::from(self.places[cell as usize % MAX_BITS][0].bit) - MARGIN as usize
    }

    #[inline(always)]
    pub fn column(&self, cell: Cell) -> usize {
        usize::from(self.places[cell as usize % MAX_BITS][1].bit) - MARGIN as usize
    }

    fn has_room_above(&self, cell: Cell) -> bool {
        self.row(cell) + 1 < self.rules.rows()
    }

    /// Works out the shapes of an empty cell, which is at `bit` on its line along `way`.
    #[inline(always)]
    fn refresh(&mut self, cell: Cell, way: usize, obstacles: [u64; 2], bit: u32) {
        let shift = bit + 1 - self.rules.k() as u32;
        let found = self.finder.shapes(obstacles.map(|line| line >> shift));
        let old = self.prospects[cell as usize % MAX_BITS].shapes;
        let shapes =
            [0, 1].map(|side| old[side] & !(15 << (4 * way)) | u16::from(found[side]) << (4 * way));
        let classes = shapes.map(|shapes| self.classes[usize::from(shapes)]);
        self.overwrite(cell, Prospects { shapes, classes });
    }

    /// A move does this to no cell twice, since two cells share one line at most.
    #[inline(always)]
    fn overwrite(&mut self, cell: Cell, new: Prospects) {
        let old = std::mem::replace(&mut self.prospects[cell as usize % MAX_BITS], new);
        self.overwritten.push((cell, old));
        let changed = [0, 1].map(|side| old.classes[side].threats() ^ new.classes[side].threats());
        let builds = Threat::Builds as u32;
        // Under gravity only wins are kept.
        let mut seldom_changed = 1 << Threat::Wins as u32;
        if !self.rules.gravity() {
            // This one changes too often for a branch to pay.
            for (threats, changed) in self.threats.iter_mut().zip(changed) {
                threats[builds as usize].flip_if(cell, changed >> builds == 1);
            }
            seldom_changed = (1 << builds) - 1;
        }
        if (changed[0] | changed[1]) & seldom_changed != 0 {
            for (threats, changed) in self.threats.iter_mut().zip(changed) {
                for threat in 0..builds {
                    threats[threat as usize]
                        .flip_if(cell, (changed & seldom_changed) >> threat & 1 == 1);
                }
            }
        }
    }
}
