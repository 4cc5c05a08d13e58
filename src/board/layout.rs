//! Where each cell lives in a bitboard, and the choice of a kernel for a board.

use super::bits::{Bits, Board, Board19, MAX_BITS, MAX_BOARD19_BITS, Words};
use super::moves::Move;
use super::rules::{MAX_SIDE, Rules};
use super::variant::PlainRules;

/// A plain board's bit masks, with the line length `K` fixed at compile time (0: read at run time).
///
/// Bits run up each column, with one spare bit on top so that no line wraps. On 3x3:
///
/// ```text
///   .  .  .
///   2  6 10
///   1  5  9
///   0  4  8
/// ```
#[derive(Clone, Copy)]
pub struct Layout<B, const K: usize> {
    pub rules: Rules,
    /// Bits from a cell to its right-hand neighbour.
    pub stride: u32,
    pub cells: B,
    /// Cells that need no stone below them: the bottom row under gravity, else all.
    floor: B,
}

impl<B: Bits, const K: usize> Layout<B, K> {
    pub fn new(plain: PlainRules) -> Self {
        let (rules, stride) = (*plain, plain.rows() as u32 + 1);
        let mut layout = Self { rules, stride, cells: B::EMPTY, floor: B::EMPTY };
        layout.cells = layout.select(|_| true);
        layout.floor = layout.select(|cell| cell.row() == 0 || !rules.gravity());
        layout
    }

    #[inline(always)]
    pub fn k(&self) -> usize {
        if K == 0 { self.rules.k() } else { K }
    }

    /// Bits from a cell to the next along each of [`DIRECTIONS`].
    #[inline(always)]
    pub fn steps(&self) -> [u32; 4] {
        [1, self.stride, self.stride + 1, self.stride - 1]
    }

    #[inline(always)]
    pub fn index(&self, cell: Move) -> u32 {
        cell.index(self.rules)
    }

    pub fn select(&self, test: impl Fn(Move) -> bool) -> B {
        B::narrow(&select(self.rules, &test))
    }

    /// The cells where a stone can be placed.
    #[inline(always)]
    pub fn playable(&self, occupied: B) -> B {
        (occupied << 1 | self.floor) & self.cells & !occupied
    }

    /// The playable cells within `distance` of a stone, or an empty board's centre; 0 means all.
    #[inline(always)]
    pub fn playable_near(&self, occupied: B, distance: usize) -> B {
        let playable = self.playable(occupied);
        if distance == 0 { playable } else { playable & self.near(occupied, distance) }
    }

    #[cold]
    #[inline(never)]
    fn near(&self, occupied: B, distance: usize) -> B {
        if !occupied.any() {
            return B::bit(self.index(Move::at(self.rules.columns() / 2, self.rules.rows() / 2)));
        }
        (0..distance).fold(occupied, |cells, _| {
            let tall = (cells | cells << 1 | cells >> 1) & self.cells;
            (tall | tall << self.stride | tall >> self.stride) & self.cells
        })
    }

    /// The cells that `cells` rest on: none without gravity.
    #[inline(always)]
    fn supports(&self, cells: B) -> B {
        (cells & !self.floor) >> 1
    }

    /// The subset of `moves` after which an opponent with these empty `threats` cannot win at once.
    #[inline(always)]
    pub fn safe_moves(&self, moves: B, threats: B) -> B {
        let forced = moves & threats;
        let safe = if forced.any() { forced } else { moves } & !self.supports(threats);
        if forced.without_lowest().any() { B::EMPTY } else { safe }
    }

    /// `cells`, plus every cell above them in their columns.
    #[inline(always)]
    pub fn up_from(&self, mut cells: B) -> B {
        for _ in 2..self.stride {
            cells = cells | cells << 1 & self.cells;
        }
        cells
    }

    /// A unique position key under gravity: `mine`, plus a marker bit on top of each column.
    #[inline(always)]
    pub fn key(&self, mine: B, occupied: B) -> B {
        mine | (occupied << 1 | self.floor) & !occupied
    }

    /// One key for a position and its mirror image: whichever of the two has the smaller `fold`.
    #[inline(always)]
    pub fn unmirrored(&self, key: B) -> B {
        let first_column = self.up_from(B::bit(0)) << 1 | B::bit(0);
        let (mut rest, mut mirrored) = (key, B::EMPTY);
        for _ in 0..self.rules.columns() {
            mirrored = mirrored << self.stride | rest & first_column;
            rest = rest >> self.stride;
        }
        if mirrored.fold() < key.fold() { mirrored } else { key }
    }

    #[inline(always)]
    pub fn has_line(&self, set: B) -> bool {
        let mut starts = B::EMPTY;
        for step in self.steps() {
            // Extend runs two stones at a time: a longer shift could exceed 63 bits.
            let pairs = set & set >> step;
            let mut runs = pairs;
            for _ in 1..self.k() / 2 {
                runs = pairs & runs >> (2 * step);
            }
            starts = starts | if self.k() % 2 == 1 { runs & runs >> step } else { runs };
        }
        starts.any()
    }

    /// The first cell of each window along `step` that lies wholly in `set`.
    #[inline(always)]
    pub fn windows_in(&self, set: B, step: u32) -> B {
        let mut starts = set;
        for _ in 1..self.k() {
            starts = set & starts >> step;
        }
        starts
    }

    /// Cells, empty or not, where one more of `stones` would make a line.
    #[inline(always)]
    pub fn completions(&self, stones: B) -> B {
        // On the larger kernels the code is long, so a call costs little and saves code size.
        match K == 0 || size_of::<B>() > size_of::<u128>() {
            true => self.completions_by_call(stones),
            false => self.completions_inline(stones),
        }
    }

    #[inline(never)]
    fn completions_by_call(&self, stones: B) -> B {
        self.completions_inline(stones)
    }

    #[inline(always)]
    fn completions_inline(&self, stones: B) -> B {
        let mut found = B::EMPTY;
        for step in self.steps() {
            found = found
                | match K {
                    0 => complete::<B, MAX_SIDE>(stones, step, self.k()),
                    _ => complete::<B, K>(stones, step, K),
                };
        }
        found & self.cells
    }
}

/// The cells that pass `test`. Not generic, since it runs only when a search is set up.
fn select(rules: Rules, test: &dyn Fn(Move) -> bool) -> Board {
    Board::of_cells(Move::all(rules).filter(|&cell| test(cell)), rules)
}

/// The cells that complete a line along `step`: n stones lie just behind, and k - 1 - n ahead.
#[inline(always)]
fn complete<B: Bits, const ROOM: usize>(stones: B, step: u32, k: usize) -> B {
    let mut behind = [!B::EMPTY; ROOM];
    for run in 1..k {
        behind[run] = (behind[run - 1] & stones) << step;
    }
    let (mut found, mut ahead) = (behind[k - 1], !B::EMPTY);
    for run in 1..k {
        ahead = (ahead & stones) >> step;
        found = found | ahead & behind[k - 1 - run];
    }
    found
}

/// Work that is generic over the board's word size and line length.
pub trait Kernel {
    type Output;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> Self::Output;
}

/// Runs `kernel` on the smallest and most specialised compiled layout that fits `rules`.
pub fn with_kernel<W: Kernel>(rules: PlainRules, kernel: W) -> W::Output {
    match (rules.bits(), rules.k()) {
        (..=64, 3) => kernel.run(Layout::<u64, 3>::new(rules)),
        (..=64, 4) => kernel.run(Layout::<u64, 4>::new(rules)),
        (..=64, 5) => kernel.run(Layout::<u64, 5>::new(rules)),
        (..=128, 4) => kernel.run(Layout::<u128, 4>::new(rules)),
        (..=128, 5) => kernel.run(Layout::<u128, 5>::new(rules)),
        (..=128, _) => kernel.run(Layout::<u128, 0>::new(rules)),
        (..=256, 5) => kernel.run(Layout::<Words<4>, 5>::new(rules)),
        (..=MAX_BOARD19_BITS, _) => kernel.run(Layout::<Board19, 0>::new(rules)),
        _ => kernel.run(Layout::<Board, 0>::new(rules)),
    }
}

/// The four ways that a line runs, as (columns, rows) from one cell to the next.
pub const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// The number of windows (runs of k cells) that contain `cell` on a plain board of this size: a
/// static measure of how central it is.
pub fn windows_through(cell: Move, rules: Rules) -> usize {
    let k = rules.k();
    let room = |step, sign: isize| {
        (1..k as isize).take_while(|times| cell.offset(step, sign * times, rules).is_some()).count()
    };
    DIRECTIONS.iter().map(|&step| (room(step, 1) + room(step, -1) + 2).saturating_sub(k)).sum()
}

/// [`windows_through`] each cell, by its bit index.
pub fn windows_by_index(rules: Rules) -> [u8; MAX_BITS] {
    let mut windows = [0; _];
    for cell in Move::all(rules) {
        windows[cell.index(rules) as usize] = windows_through(cell, rules) as u8;
    }
    windows
}
