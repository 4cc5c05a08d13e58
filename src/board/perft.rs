//! Counts of move sequences and positions, which check an engine against published figures.
//!
//! A finished game counts at the depth where it ends and is not continued.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use rayon::prelude::*;

use super::bits::{Bits, Board};
use super::game::Game;
use super::geometry::Geometry;
use super::layout::{Kernel, Layout, with_kernel};
use super::lines::has_line;
use crate::base::cpu::Cpu;
use crate::base::error::{Error, Result, message, set, setting};
use crate::base::system::{Stop, check_memory};
use crate::base::text::{grouped, size_text};

/// The most memory for the positions of one depth. Two depths are held at a time.
const POSITION_BYTES: usize = 2 << 30;

impl Game {
    /// How many sequences of exactly `depth` legal moves follow this position.
    /// The count uses every thread of the current `rayon` pool.
    pub fn perft(&self, depth: usize) -> u64 {
        count_sequences(self, depth, &Stop::default())
    }
}

/// The number of move sequences of length `depth`. The count is invalid if `stop` was requested.
pub fn count_sequences(game: &Game, depth: usize, stop: &Stop) -> u64 {
    // Below this many sequences, counting is faster than starting threads.
    const PARALLEL_FROM: u64 = 50_000_000;
    let at_most = (game.legal_moves().len() as u64).saturating_pow(depth as u32);
    match depth {
        0 => 1,
        _ if game.outcome().is_some() || depth > game.empty_cells() || stop.is_requested() => 0,
        _ if at_most > PARALLEL_FROM => {
            let count = |&cell| count_sequences(&game.after(cell), depth - 1, stop);
            game.legal_moves().par_iter().map(count).sum()
        }
        _ => match game.rules().plain() {
            Some(rules) => with_kernel(rules, SequenceCount { game, depth }),
            None => sequences_by_playing(&mut game.clone(), depth),
        },
    }
}

fn sequences_by_playing(game: &mut Game, depth: usize) -> u64 {
    let (moves, mut total) = (game.legal_moves().len(), 0);
    if depth == 1 {
        return moves as u64;
    }
    // Taking a move back restores the order of the legal moves.
    for slot in 0..moves {
        game.play_nth(slot);
        total += sequences_by_playing(game, depth - 1);
        game.undo();
    }
    total
}

struct SequenceCount<'a> {
    game: &'a Game,
    depth: usize,
}

impl Kernel for SequenceCount<'_> {
    type Output = u64;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> u64 {
        sequences(Cpu::detect(), &layout, self.game.stones_from_mover(), self.depth)
    }
}

#[inline(always)]
fn sequences<B: Bits, const K: usize>(
    cpu: Cpu,
    layout: &Layout<B, K>,
    [mine, theirs]: [B; 2],
    depth: usize,
) -> u64 {
    let moves = layout.playable(mine | theirs);
    if depth == 1 {
        return moves.count().into();
    }
    cpu.run(
        layout,
        #[inline(always)]
        move |cpu, layout| {
            let mut total = 0;
            for cell in (moves & !layout.completions(mine)).indices() {
                total += sequences(cpu, layout, [theirs, mine | B::bit(cell)], depth - 1);
            }
            total
        },
    )
}

/// Takes a depth, its number of move sequences, and its number of distinct positions.
type DepthSink<'a> = &'a mut dyn FnMut(usize, u64, u64) -> Result<()>;

/// Counts the sequences and the distinct positions at each depth from 0 to `depth`, in a time that
/// follows the positions. Mirror images count apart.
pub fn count_positions(game: &Game, depth: usize, stop: &Stop, sink: DepthSink) -> Result<()> {
    let mut most_bytes = POSITION_BYTES;
    while most_bytes > 32 << 20 && check_memory(5 * most_bytes as u64 / 2, 1).is_err() {
        most_bytes /= 2;
    }
    PositionCount { game, depth, stop, sink, most_bytes }.count()
}

struct PositionCount<'a> {
    game: &'a Game,
    depth: usize,
    stop: &'a Stop,
    sink: DepthSink<'a>,
    most_bytes: usize,
}

/// A position in which the game goes on.
struct OpenPosition<B> {
    /// The stones of the side that moves at depth 0, then its opponent's.
    stones: [B; 2],
    moves: B,
    /// The number of move sequences that lead here.
    sequences: u64,
}

impl Kernel for PositionCount<'_> {
    type Output = Result<()>;

    fn run<B: Bits, const K: usize>(self, layout: Layout<B, K>) -> Result<()> {
        self.by_level(&|mine, theirs| match layout.has_line(theirs) {
            true => B::EMPTY,
            false => layout.playable(mine | theirs),
        })
    }
}

impl PositionCount<'_> {
    fn count(self) -> Result<()> {
        if let Some(rules) = self.game.rules().plain() {
            return with_kernel(rules, self);
        }
        let (rules, geometry) = (self.game.rules(), Geometry::of(self.game.rules()));
        self.by_level(&|mine: Board, theirs| {
            if !rules.is_counting() && has_line(&theirs, rules) {
                return Board::EMPTY;
            }
            // Bit order is from the bottom of each column, so the stones are placed in a legal order.
            (mine | theirs)
                .members()
                .fold(geometry.floor, |open, at| geometry.playable_after(open, at))
        })
    }

    /// Merging dominates the run time, so this is compiled for each word size and not each kernel.
    fn by_level<B: Bits>(self, legal_moves: &dyn Fn(B, B) -> B) -> Result<()> {
        let most = self.most_bytes / size_of::<OpenPosition<B>>();
        let stones @ [mine, theirs] = self.game.stones_from_mover();
        let mut level =
            vec![OpenPosition { stones, moves: legal_moves(mine, theirs), sequences: 1 }];
        (self.sink)(0, 1, 1)?;
        for depth in 1..=self.depth {
            let (mut next, mut positions, mut total) = (Vec::new(), 0, 0);
            let mut children = Children::of(&level, (depth - 1) % 2);
            while let Some((stones, sequences)) = children.next() {
                self.stop.check()?;
                positions += 1;
                total += sequences;
                let (mine, theirs) = (stones[depth % 2], stones[1 - depth % 2]);
                // The positions of the last depth are only counted.
                let moves = if depth < self.depth { legal_moves(mine, theirs) } else { B::EMPTY };
                if moves.any() {
                    if next.len() == most || next.try_reserve(1).is_err() {
                        return Err(too_many_positions(depth, next.len(), size_of_val(&next[..])));
                    }
                    next.push(OpenPosition { stones, moves, sequences: sequences as u64 });
                }
            }
            let total = u64::try_from(total).map_err(|_| too_many_sequences(depth))?;
            (self.sink)(depth, total, positions)?;
            level = next;
        }
        Ok(())
    }
}

/// The distinct positions after one more move, in order, from parents that are in order.
///
/// Adding the same stone to positions keeps their order. So each cell gives a sorted list of
/// children, and a merge of those lists brings equal ones together without a hash table.
struct Children<'a, B> {
    parents: &'a [OpenPosition<B>],
    mover: usize,
    /// The next child of each cell that has one left.
    heads: BinaryHeap<Child<B>>,
}

impl<'a, B: Bits> Children<'a, B> {
    fn of(parents: &'a [OpenPosition<B>], mover: usize) -> Self {
        let mut heads = BinaryHeap::new();
        for cell in parents.iter().fold(B::EMPTY, |all, parent| all | parent.moves).indices() {
            if let Some(child) = first_child(parents, mover, cell, 0) {
                heads.push(child);
            }
        }
        Self { parents, mover, heads }
    }

    /// The next position's stones, and the number of sequences that lead to it.
    fn next(&mut self) -> Option<([B; 2], u128)> {
        let (Reverse((stones, ..)), mut sequences) = (*self.heads.peek()?, 0);
        while let Some(mut head) = self.heads.peek_mut().filter(|head| head.0.0 == stones) {
            let Reverse((_, cell, parent)) = *head;
            sequences += u128::from(self.parents[parent as usize].sequences);
            match first_child(self.parents, self.mover, cell, parent + 1) {
                Some(child) => *head = child,
                None => drop(PeekMut::pop(head)),
            }
        }
        Some((stones, sequences))
    }
}

/// A position's stones, the cell that was played, and the index of its parent. The least comes first.
type Child<B> = Reverse<([B; 2], u32, u32)>;

/// The child of the first of the `parents`, from the index `from`, in which `cell` can be played.
fn first_child<B: Bits>(
    parents: &[OpenPosition<B>],
    mover: usize,
    cell: u32,
    from: u32,
) -> Option<Child<B>> {
    let parent = (from..parents.len() as u32).find(|&at| parents[at as usize].moves.has(cell))?;
    let mut stones = parents[parent as usize].stones;
    stones[mover] = stones[mover] | B::bit(cell);
    Some(Reverse((stones, cell, parent)))
}

fn too_many_positions(depth: usize, held: usize, bytes: usize) -> Error {
    let (held, size) = (grouped(held as u64), size_text(bytes as u64));
    Error::failed(format!(
        "depth {depth} has over {held} unfinished positions, more than fit in {size}"
    ))
    .fix(message!["use ", set("depth", depth), ", or leave out ", setting("distinct")])
}

fn too_many_sequences(depth: usize) -> Error {
    Error::failed(format!(
        "depth {depth} has over {} sequences, the most that can be counted",
        grouped(u64::MAX)
    ))
    .fix(message!["use ", set("depth", depth - 1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_depth_that_the_error_of_a_full_memory_advises_can_be_counted() {
        let (game, stop) = (Game::new("6x7".parse().unwrap()), Stop::default());
        let count = |depth| {
            let mut last = 0;
            let sink = &mut |_, _, positions| {
                last = positions;
                Ok(())
            };
            let counted =
                PositionCount { game: &game, depth, stop: &stop, sink, most_bytes: 32 << 10 }
                    .count();
            counted.map(|()| last)
        };
        let error = count(5).unwrap_err().to_string();
        assert!(
            error.starts_with("depth 4 has over 1,024 unfinished") && error.contains("32K"),
            "{error}"
        );
        assert_eq!(count(4).unwrap(), 1120);
    }
}
