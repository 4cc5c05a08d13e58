//! Every cell's gain for both sides, kept up move by move on a large free board.
//!
//! A stone changes the gains of only the few cells in line with it, so the best move is then a
//! maximum over a row of numbers, which the compiler runs in vectors.

use super::linear::Score;
use super::patterns::{PATTERNS, PLACES, PatternChange, Patterns, Step, Steps, place};
use crate::board::{DIRECTIONS, Game, Move, Rules};

/// A gain is five steps, so no gain of an empty cell comes near that of a taken one.
const LARGEST_STEP: Score = 1 << 25;
/// Every cell that is not empty has a gain below this.
pub const TAKEN: i32 = -1 << 29;
const JUST_TAKEN: i32 = 2 * TAKEN;

/// Me's and opp's gain by pattern, side by side so that one line of the cache serves both.
pub struct PatternGains(Box<[[i32; 2]; spread(u16::MAX) + 1]>);

/// The common patterns differ by powers of two, and would crowd each other out of the cache.
#[inline(always)]
const fn spread(pattern: u16) -> usize {
    pattern as usize + (pattern as usize >> 8) * 8
}

impl PatternGains {
    /// `None` if a gain is too large.
    pub fn new(steps: [&Steps; 2], reach: usize) -> Option<Self> {
        let narrow = |at: usize| {
            let gains = steps.map(|steps| Step(steps[at]).gain());
            gains
                .iter()
                .all(|gain| gain.abs() <= LARGEST_STEP)
                .then(|| gains.map(|gain| gain as i32))
        };
        let mut gains = Self(bytemuck::zeroed_box());
        for pattern in 0..1 << (4 * reach) {
            gains.0[spread(pattern as u16)] = narrow(pattern)?;
        }
        (PATTERNS..PATTERNS + PLACES).all(|place| narrow(place).is_some()).then_some(gains)
    }

    /// What the gains of `neighbour` rise by, from its `patterns`, through a stone's `change`.
    #[inline(always)]
    fn rise(&self, neighbour: &Neighbour, patterns: u64, change: &PatternChange) -> [i32; 2] {
        let gains = |patterns: u64| self.0[spread((patterns >> neighbour.shift) as u16)];
        let (old, new) = (gains(patterns), gains(patterns | change[neighbour.place()]));
        [new[0] - old[0], new[1] - old[1]]
    }
}

/// A cell that shares a pattern with another.
#[derive(Clone, Copy)]
struct Neighbour {
    cell: u16,
    place: u16,
    /// Where that pattern is among its four.
    shift: u16,
}

impl Neighbour {
    #[inline(always)]
    fn place(&self) -> usize {
        usize::from(self.place) % PLACES
    }
}

pub struct KeptGains {
    rules: Rules,
    /// By bit index, those within `reach`.
    neighbours: Vec<Vec<Neighbour>>,
    reach: usize,
    /// By the plies left, then me's and opp's, a gain for each bit index. None are asked for with
    /// no plies left, so the first serve as room for a copy.
    gains: Vec<i32>,
    /// Bit indices, rounded up so that no loop has a tail.
    width: usize,
}

impl KeptGains {
    pub fn new(rules: Rules) -> Self {
        let width = ((rules.rows() + 1) * rules.columns()).next_multiple_of(32);
        Self { rules, neighbours: Vec::new(), reach: 0, gains: Vec::new(), width }
    }

    /// Looks up the gains at a root with `depth` plies left. `steps` are me's, then opp's.
    pub fn start(&mut self, depth: usize, patterns: &Patterns, steps: [&Steps; 2], game: &Game) {
        if self.reach != patterns.reach() {
            self.find_neighbours(patterns.reach());
        }
        self.gains.resize(2 * self.width * (depth + 1), 0);
        let root = &mut self.gains[2 * self.width * depth..];
        root.fill(JUST_TAKEN);
        for (gains, steps) in root.chunks_exact_mut(self.width).zip(steps) {
            for cell in game.legal_moves().iter().map(|cell| cell.index(self.rules)) {
                gains[cell as usize] = patterns.step(steps, [], cell).gain() as i32;
            }
        }
    }

    fn find_neighbours(&mut self, reach: usize) {
        let (rules, far) = (self.rules, reach as isize);
        (self.reach, self.neighbours) = (reach, vec![Vec::new(); self.width]);
        for cell in Move::all(rules) {
            for (way, direction) in (0..).zip(DIRECTIONS) {
                let line = (-far..=far).filter_map(|times| cell.offset(direction, times, rules));
                self.neighbours[cell.index(rules) as usize].extend(
                    line.filter(|&other| other != cell).map(|other| Neighbour {
                        cell: other.index(rules) as u16,
                        place: place(other) as u16,
                        shift: 16 * way,
                    }),
                );
            }
        }
    }

    pub fn root_depth(&self) -> usize {
        self.gains.len() / (2 * self.width) - 1
    }

    /// Those of one side with `depth` plies left. Me is owner 0.
    #[inline(always)]
    pub fn of(&self, depth: usize, owner: usize) -> &[i32] {
        &self.gains[(2 * depth + owner) * self.width..][..self.width]
    }

    /// The `nth` of the cells whose gain a stone on `cell` changes.
    #[inline(always)]
    pub fn in_line(&self, cell: u32, nth: usize) -> Option<u32> {
        self.neighbours[cell as usize].get(nth).map(|neighbour| neighbour.cell.into())
    }

    /// Works out the gains with `depth` plies left from those a ply before, which `patterns` are
    /// still of. The move between is `cell`, and makes this `change`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        depth: usize,
        patterns: &Patterns,
        table: &PatternGains,
        cell: u32,
        change: &PatternChange,
    ) {
        let (after, before) = self.gains[2 * depth * self.width..].split_at_mut(2 * self.width);
        after.copy_from_slice(&before[..2 * self.width]);
        let (mine, theirs) = after.split_at_mut(self.width);
        for neighbour in &self.neighbours[cell as usize] {
            let rise = table.rise(neighbour, patterns.at(neighbour.place()), change);
            mine[usize::from(neighbour.cell)] += rise[0];
            theirs[usize::from(neighbour.cell)] += rise[1];
        }
        (mine[cell as usize], theirs[cell as usize]) = (JUST_TAKEN, JUST_TAKEN);
    }

    /// The gains of `owner` after the other side plays `cell` with two plies left. `patterns` lack
    /// the move before, which makes the first of the two changes.
    #[inline(always)]
    pub fn replies(
        &mut self,
        owner: usize,
        patterns: &Patterns,
        table: &PatternGains,
        cell: u32,
        [pending, change]: [&PatternChange; 2],
    ) -> &mut [i32] {
        self.copy(2, owner)[cell as usize] = JUST_TAKEN;
        let gains = &mut self.gains[..self.width];
        for neighbour in &self.neighbours[cell as usize] {
            let before = patterns.at(neighbour.place()) | pending[neighbour.place()];
            gains[usize::from(neighbour.cell)] += table.rise(neighbour, before, change)[owner % 2];
        }
        gains
    }

    /// What [`of`](Self::of) gives, to be changed at will.
    #[inline(always)]
    pub fn copy(&mut self, depth: usize, owner: usize) -> &mut [i32] {
        let start = (2 * depth + owner) * self.width;
        self.gains.copy_within(start..start + self.width, 0);
        &mut self.gains[..self.width]
    }
}

/// The largest of `gains`, which come in whole chunks of 32.
#[inline(always)]
pub fn most_of(gains: &[i32]) -> i32 {
    let (mut most, mut largest) = ([i32::MIN; 32], i32::MIN);
    for chunk in gains.as_chunks::<32>().0 {
        for at in 0..32 {
            most[at] = most[at].max(chunk[at]);
        }
    }
    for gain in most {
        largest = largest.max(gain);
    }
    largest
}

/// The first cell from `start` on whose gain is above `floor`.
#[inline(always)]
pub fn first_above(gains: &[i32], start: u32, floor: i32) -> Option<u32> {
    let (mut chunk_start, mut wanted) = (start & !31, u32::MAX << (start % 32));
    for chunk in &gains.as_chunks::<32>().0[start as usize / 32..] {
        let mut found = 0;
        for (at, &gain) in chunk.iter().enumerate() {
            found |= u32::from(gain > floor) << at;
        }
        if found & wanted != 0 {
            return Some(chunk_start + (found & wanted).trailing_zeros());
        }
        (chunk_start, wanted) = (chunk_start + 32, u32::MAX);
    }
    None
}

/// The first cell with the largest gain.
#[inline(always)]
pub fn best_of(gains: &[i32]) -> u32 {
    first_above(gains, 0, most_of(gains) - 1).unwrap_or(0)
}
