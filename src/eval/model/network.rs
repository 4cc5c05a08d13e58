//! An n-tuple network: each tuple looks up a weight, and the value is tanh of their sum.
//!
//! The design follows Thill, Koch and Konen, "Reinforcement Learning with N-tuples on the Game
//! Connect-4" (PPSN 2012): mirror images share weights, and each side to move has its own.

use super::indexer::TupleIndexer;
use super::shape::TupleShape;
use super::trained::ModelValues;
use crate::base::cpu::MapInline;
use crate::base::error::Result;
use crate::board::{Rules, Side};

/// The fixed-point weight that stands for 1.
pub const UNIT: f64 = (1 << 20) as f64;

#[derive(Clone)]
pub struct Network {
    pub shapes: Vec<TupleShape>,
    pub indexer: TupleIndexer,
    /// Each weight for X to move and for O, stored together so that one look-up updates both sums.
    pub weights: Vec<[i32; 2]>,
}

#[derive(Clone)]
pub struct TupleSums {
    /// For each tuple on the board, the index of the weights that its cells now select.
    indices: Vec<u32>,
    sums: [i64; 2],
    /// A stack of the sums before each move, for undoing.
    earlier_sums: Vec<[i64; 2]>,
}

impl Network {
    /// A network whose weights are all 0.
    pub fn new(shapes: Vec<TupleShape>, rules: Rules) -> Result<Self> {
        let indexer = TupleIndexer::new(&shapes, rules)?;
        Ok(Self { weights: vec![[0; 2]; indexer.weights], shapes, indexer })
    }

    /// What a stone of `side` would add to the sum of the weights for `to_move`.
    #[inline(always)]
    pub fn change(&self, cursor: &TupleSums, cell: u32, side: Side, to_move: Side) -> i64 {
        let (weights, indices) = (&self.weights[..], &cursor.indices[..]);
        self.indexer.changes(cell, side).iter().fold(0, |sum, change| {
            let old = indices[change.placement as usize] as usize;
            let [old, new] =
                [old, old + change.step as usize].map_inline(|at| weights[at][to_move as usize]);
            sum + i64::from(new) - i64::from(old)
        })
    }

    /// Like [`change`](Self::change), but also updates the indices. The sums are not updated.
    #[inline(always)]
    pub fn shift(&self, cursor: &mut TupleSums, cell: u32, side: Side, to_move: Side) -> i64 {
        let (weights, indices) = (&self.weights[..], &mut cursor.indices[..]);
        self.indexer.changes(cell, side).iter().fold(0, |sum, change| {
            let index = &mut indices[change.placement as usize];
            let old = weights[*index as usize][to_move as usize];
            *index += change.step;
            sum + i64::from(weights[*index as usize][to_move as usize]) - i64::from(old)
        })
    }

    #[inline(always)]
    pub fn shift_back(&self, cursor: &mut TupleSums, cell: u32, side: Side) {
        let indices = &mut cursor.indices[..];
        for change in self.indexer.changes(cell, side) {
            indices[change.placement as usize] -= change.step;
        }
    }
}

impl ModelValues for Network {
    type Cursor = TupleSums;

    fn cursor(&self) -> TupleSums {
        let indices = self.indexer.starts.clone();
        let sum = |side: usize| {
            indices.iter().map(|&index| i64::from(self.weights[index as usize][side])).sum()
        };
        TupleSums { sums: [0, 1].map(sum), indices, earlier_sums: Vec::with_capacity(64) }
    }

    #[inline]
    fn play(&self, cursor: &mut TupleSums, cell: u32, side: Side) {
        let (weights, indices, mut sums) =
            (&self.weights[..], &mut cursor.indices[..], cursor.sums);
        for change in self.indexer.changes(cell, side) {
            let index = &mut indices[change.placement as usize];
            let old = weights[*index as usize];
            *index += change.step;
            let new = weights[*index as usize];
            sums =
                [0, 1].map_inline(|side| sums[side] + i64::from(new[side]) - i64::from(old[side]));
        }
        cursor.earlier_sums.push(std::mem::replace(&mut cursor.sums, sums));
    }

    #[inline]
    fn undo(&self, cursor: &mut TupleSums, cell: u32, side: Side) {
        self.shift_back(cursor, cell, side);
        cursor.sums = cursor.earlier_sums.pop().expect("the move was played");
    }

    #[inline]
    fn score(&self, cursor: &TupleSums, to_move: Side) -> i64 {
        cursor.sums[to_move as usize]
    }

    #[inline]
    fn score_after(&self, cursor: &TupleSums, cell: u32, side: Side) -> i64 {
        self.score(cursor, side.other()) + self.change(cursor, cell, side, side.other())
    }

    fn to_value(score: i64) -> f64 {
        libm::tanh(score as f64 / UNIT)
    }

    fn to_score(value: f64) -> i64 {
        (libm::atanh(value.clamp(-0.999_999, 0.999_999)) * UNIT).round() as i64
    }
}
