//! TD(λ) for an n-tuple network, with a rate for each weight.
//!
//! Thill, Bagheri, Koch and Konen (CIG 2014) showed that traces and per-weight rates both help. The
//! rate here is AdaGrad's (Duchi, Hazan and Singer, 2011): it falls with the errors that a weight
//! has seen, so that rare patterns learn quickly and common ones settle.

use super::episode::Episode;
use crate::base::cpu::MapInline;
use crate::board::Side;
use crate::eval::model::{Network, UNIT};

/// The initial sum of squared errors. Without it the first error, however small, would take a full
/// step.
const INITIAL_SQUARED_ERROR: f32 = 1.0;

pub struct NetworkUpdate {
    /// The learning rate, in the fixed-point units of a weight.
    rate: f32,
    /// For each placement of a tuple on the board, the weight that it currently selects.
    selected: Vec<SelectedWeight>,
    /// For each ply, the sums of the earlier errors with X to move and with O to move.
    errors_before: Vec<[f32; 2]>,
}

/// The weight that a placed tuple selects, and the ply since which it has. The weight stays the
/// same for many plies, so their errors are summed and applied in one update.
#[derive(Clone, Copy)]
struct SelectedWeight {
    weight: u32,
    since_ply: u32,
    /// The index of a weight that must stay 0, or `u32::MAX` if there is none.
    fixed: u32,
}

impl NetworkUpdate {
    pub fn new(network: &Network, rate: f64) -> Self {
        let placement = |(&start, &shape): (&u32, &u32)| {
            // Keep the weight of a sliding tuple's empty pattern at 0: nearly all placements select
            // it, and their errors would swamp it.
            let fixed = if network.shapes[shape as usize].slides { start } else { u32::MAX };
            SelectedWeight { weight: start, since_ply: 0, fixed }
        };
        let selected =
            network.indexer.starts.iter().zip(&network.indexer.shapes).map(placement).collect();
        Self { rate: (rate * UNIT) as f32, selected, errors_before: Vec::new() }
    }

    pub fn learn(&mut self, network: &mut Network, squares: &mut [[f32; 2]], episode: &Episode) {
        let Self { rate, ref mut selected, ref mut errors_before } = *self;
        let (indexer, weights) = (&network.indexer, &mut network.weights[..]);
        let mut sums = [0.0; 2];
        errors_before.clear();
        errors_before.push(sums);
        for (ply, &error) in episode.errors.iter().enumerate() {
            sums[ply % 2] += error as f32;
            errors_before.push(sums);
        }
        let mut apply_errors = |placement: &SelectedWeight, until: [f32; 2]| {
            if placement.weight == placement.fixed {
                return;
            }
            let (at, since) =
                (placement.weight as usize, errors_before[placement.since_ply as usize]);
            let (weights, squares) = (&mut weights[at], &mut squares[at]);
            let errors = [0, 1].map_inline(|side| until[side] - since[side]);
            *squares = [0, 1].map_inline(|side| squares[side] + errors[side] * errors[side]);
            let steps = [0, 1].map_inline(|side| {
                rate * errors[side] / (squares[side] + INITIAL_SQUARED_ERROR).sqrt()
            });
            *weights = [0, 1].map_inline(|side| weights[side].wrapping_add(rounded(steps[side])));
        };
        for (placement, &start) in selected.iter_mut().zip(&indexer.starts) {
            (placement.weight, placement.since_ply) = (start, 0);
        }
        for (ply, cell) in episode.game.moves().iter().enumerate() {
            for change in indexer.changes(cell.index(episode.game.rules()), Side::after(ply)) {
                let placement = &mut selected[change.placement as usize];
                apply_errors(placement, errors_before[ply + 1]);
                (placement.weight, placement.since_ply) =
                    (placement.weight + change.step, ply as u32 + 1);
            }
        }
        selected.iter().for_each(|placement| apply_errors(placement, sums));
    }
}

/// Rounds a weight's step to an integer. It must be under 2^22, and never exceeds the learning
/// rate. Adding 1.5 * 2^23 leaves the integer in the low bits, much faster than a saturating cast.
#[inline(always)]
fn rounded(step: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (step + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}
