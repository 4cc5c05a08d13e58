//! The positions that a data set may hold: which count as the same, and a list of them all.

use std::collections::{HashSet, VecDeque};
use std::iter;
use std::ops::RangeInclusive;

use crate::base::system::Stop;
use crate::board::{Game, Move, Rules};

/// A position, as moves that reach it.
pub type Moves = Box<[Move]>;

pub struct Selection {
    pub rules: Rules,
    pub plies: RangeInclusive<usize>,
    /// The board symmetries under which positions count as equal, the identity included.
    pub symmetries: Vec<usize>,
}

impl Selection {
    /// A key that equal positions share: the sorted stones, each as `cell index << 1 | side`.
    pub fn key(&self, moves: &[Move]) -> Box<[u16]> {
        let image = |&symmetry: &usize| {
            let index = |cell: &Move| cell.image(symmetry, self.rules).index(self.rules) as u16;
            let mut stones: Box<[u16]> =
                moves.iter().zip(0..).map(|(cell, ply)| index(cell) << 1 | (ply % 2)).collect();
            stones.sort_unstable();
            stones
        };
        self.symmetries.iter().map(image).min().expect("a position is its own image")
    }

    /// Every unfinished position that a game can reach, ply by ply. A `stop` ends the list early.
    pub fn every(&self, stop: &Stop) -> impl Iterator<Item = Moves> + Send {
        let (mut queue, mut seen, mut ply) =
            (VecDeque::from([Moves::default()]), HashSet::new(), 0);
        let breadth_first = iter::from_fn(move || {
            let moves = queue.pop_front().filter(|_| !stop.is_requested())?;
            if moves.len() > ply {
                // Positions of different plies never meet, so only the next ply's keys are kept.
                (ply, seen) = (moves.len(), HashSet::new());
            }
            if ply < *self.plies.end() {
                let game = Game::replaying(self.rules, &moves);
                for cell in game.moves_in_reading_order() {
                    let child: Moves = [&moves[..], &[cell]].concat().into();
                    if game.outcome_after(cell).is_none() && seen.insert(self.key(&child)) {
                        queue.push_back(child);
                    }
                }
            }
            Some(moves)
        });
        breadth_first.filter(|moves| self.plies.contains(&moves.len()))
    }
}

/// An upper bound on the positions of up to `plies` stones. It includes boards that no game
/// reaches, since a game ends at its first line.
pub fn most_positions(rules: Rules, plies: usize) -> f64 {
    let choose = |all: usize, some: usize| {
        (0..some).fold(1.0, |ways, taken| ways * (all - taken) as f64 / (taken + 1) as f64)
    };
    // A free board is counted like a gravity board with one cell in each column.
    let height = if rules.gravity() { rules.rows() } else { 1 };
    let mut shapes = vec![0.0; plies + 1];
    shapes[0] = 1.0;
    for _ in 0..rules.actions().min(rules.playable_cells()) {
        for stones in (0..=plies).rev() {
            shapes[stones] = shapes[stones.saturating_sub(height)..=stones].iter().sum();
        }
    }
    shapes.iter().enumerate().map(|(stones, shapes)| shapes * choose(stones, stones / 2)).sum()
}
