//! The appraisals that threads share, so that a position which many games reach is solved once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::appraisal::Appraisal;
use crate::board::{Bits, Board, Game, Side};
use crate::error::Result;
use crate::system::lock;

/// So many take about 30 MB.
const MOST_POSITIONS: usize = 100_000;

type Stones = [Board; 2];
/// Filled by the first thread to ask, while any others wait for it.
type Slot = Arc<OnceLock<Result<Arc<Appraisal>>>>;

#[derive(Default)]
pub struct Memory(Mutex<HashMap<Stones, Slot>>);

impl Memory {
    pub fn recall_or(
        &self,
        game: &Game,
        appraise: impl FnOnce() -> Result<Appraisal>,
    ) -> Result<Arc<Appraisal>> {
        self.slot(game).get_or_init(|| appraise().map(Arc::new)).clone()
    }

    fn slot(&self, game: &Game) -> Slot {
        let mut slots = lock(&self.0);
        if slots.len() >= MOST_POSITIONS {
            // Early positions cost the most, and come again most often.
            let ply = |[x, o]: &Stones| (x.count() + o.count()) as usize;
            let mean = slots.keys().map(ply).sum::<usize>() / slots.len();
            slots.retain(|stones, _| ply(stones) < mean);
        }
        slots.entry([Side::X, Side::O].map(|side| *game.stones(side))).or_default().clone()
    }
}
