//! What the network sees of a position, worked out again only for the cells that have changed.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::network::{Activity, HIDDEN, LANES, MAX_ACTIVITY, ONE, POOLING, StrongNetwork, facing};
use super::position::{CellShapes, StrongPosition};
use super::weights::UNIT;
use crate::base::cpu::Cpu;
use crate::board::{Bits, Board, MAX_BITS};

pub struct Accumulator {
    network: Arc<StrongNetwork>,
    cpu: Cpu,
    /// By cell, those whose patterns a stone there changes.
    reaches: Vec<Board>,
    /// Of the position that the rest is for.
    moves: Vec<CellShapes>,
    activities: Box<[Activity; MAX_BITS]>,
    total: [i32; LANES],
    hidden: [f32; HIDDEN],
}

impl Accumulator {
    pub fn new(network: Arc<StrongNetwork>, position: &StrongPosition) -> Self {
        let mut sight = Self {
            network,
            cpu: Cpu::detect(),
            reaches: position.reaches(),
            moves: position.moves().to_vec(),
            activities: bytemuck::zeroed_box(),
            total: [0; _],
            hidden: [0.0; _],
        };
        sight.refresh(position, position.playable());
        sight
    }

    /// For the side to move. The expected result is tanh of it, in [`UNIT`]s.
    pub fn worth(&mut self, position: &StrongPosition) -> i32 {
        self.look_at(position);
        (self.network.head.worth(&self.hidden) * UNIT) as i32
    }

    /// Visits `cells`, each with the logarithm of its odds of being the best move, in [`UNIT`]s.
    #[inline(always)]
    pub fn promises(
        &mut self,
        position: &StrongPosition,
        cells: Board,
        mut visit: impl FnMut(CellShapes, i32),
    ) {
        self.look_at(position);
        self.cpu.run(
            (),
            #[inline(always)]
            |_, ()| {
                let wanted = facing(position.mover(), self.network.head.taste(&self.hidden));
                let mut taste = [0_i16; LANES];
                for at in 0..LANES {
                    taste[at] = (wanted[at] * UNIT) as i16;
                }
                for cell in cells.members() {
                    let (activity, mut sum) = (&self.activities[cell as usize % MAX_BITS].0, 0_i32);
                    for at in 0..LANES {
                        sum = sum.wrapping_add(i32::from(activity[at]) * i32::from(taste[at]));
                    }
                    visit(cell, sum / ONE as i32);
                }
            },
        );
    }

    #[inline(always)]
    fn look_at(&mut self, position: &StrongPosition) {
        self.cpu.run(
            (self, position),
            #[inline(always)]
            |_, (sight, position)| sight.catch_up(position),
        );
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &StrongPosition) {
        let moves = position.moves();
        let shared = self.moves.iter().zip(moves).take_while(|(old, new)| old == new).count();
        let mut changed = Board::EMPTY;
        for &cell in self.moves[shared..].iter().chain(&moves[shared..]) {
            changed = changed | self.reaches[cell as usize];
        }
        if changed.any() {
            self.moves.truncate(shared);
            self.moves.extend(&moves[shared..]);
            for &cell in &moves[shared..] {
                let old =
                    std::mem::replace(&mut self.activities[cell as usize], Zeroable::zeroed());
                for at in 0..LANES {
                    self.total[at] -= i32::from(old.0[at]);
                }
            }
            self.refresh(position, changed & position.playable());
        }
    }

    #[inline(always)]
    fn refresh(&mut self, position: &StrongPosition, cells: Board) {
        let (network, activities) = (&*self.network, &mut *self.activities);
        let mut cells = cells.members().peekable();
        while cells.peek().is_some() {
            let mut change = [0_i16; LANES];
            for cell in cells.by_ref().take((i16::MAX / MAX_ACTIVITY) as usize) {
                let new = network.activity(position.patterns(cell));
                let old = std::mem::replace(&mut activities[cell as usize % MAX_BITS], new);
                for (at, change) in change.iter_mut().enumerate() {
                    *change = change.wrapping_add(new.0[at].wrapping_sub(old.0[at]));
                }
            }
            for (total, change) in self.total.iter_mut().zip(&change) {
                *total += i32::from(*change);
            }
        }
        let mut pooled = [0.0; LANES];
        for (pooled, &total) in pooled.iter_mut().zip(&self.total) {
            *pooled = total as f32 * (POOLING / ONE);
        }
        self.hidden = network.head.hidden(&facing(position.mover(), pooled));
    }
}
