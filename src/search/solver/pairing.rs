//! Pairing strategies: the defender reserves two cells of each window, and answers one with the
//! other (Hales and Jewett). The pairs are found by bipartite matching.

use crate::board::Bits;

/// A set of empty cells, numbered from 0 for one search so that boards of any size share its code.
pub type Cells = u64;

pub const MAX_CELLS: usize = Cells::BITS as usize;

/// The largest matching of cells to the windows that need them.
pub struct Pairing {
    /// The cells from which each pair is to be taken. Windows on one line share a pair.
    choices: Vec<Cells>,
    /// By paired cell, the index of its pair.
    owners: [u16; MAX_CELLS],
    pub paired: Cells,
    /// The cells to leave unpaired where there is a choice.
    pub avoided: Cells,
}

impl Pairing {
    pub fn new() -> Self {
        Self { choices: Vec::new(), owners: [0; _], paired: 0, avoided: 0 }
    }

    /// Pairs the `gaps` that have no `blocked` cell, and returns how many cells it lacks to pair
    /// them all. It stops counting at `enough`. The gaps of one line should be adjacent.
    pub fn shortfall(&mut self, gaps: &[Cells], blocked: Cells, enough: u32) -> u32 {
        self.choices.clear();
        for &gap in gaps.iter().filter(|&&gap| gap & blocked == 0) {
            match self.choices.last_mut() {
                Some(last) if (*last & gap).without_lowest().any() => *last &= gap,
                _ => self.choices.push(gap),
            }
        }
        self.paired = 0;
        // Cells from which no path led to a free cell. Later pairs cannot open one.
        let (mut shortfall, mut exhausted) = (0, 0);
        for half in 0..2 * self.choices.len() {
            let mut seen = exhausted;
            if !self.augment(half / 2, &mut seen) {
                (shortfall, exhausted) = (shortfall + 1, seen);
                if shortfall >= enough {
                    break;
                }
            }
        }
        shortfall
    }

    /// Gives `pair` one more cell, moving other pairs to cells not yet `seen` if it must.
    #[inline(always)]
    fn augment(&mut self, pair: usize, seen: &mut Cells) -> bool {
        let free = self.choices[pair] & !self.paired;
        if free == 0 {
            return self.displace(pair, seen);
        }
        let cell = if free & !self.avoided == 0 { free } else { free & !self.avoided }.lowest();
        self.paired |= 1 << cell;
        self.owners[cell as usize] = pair as u16;
        true
    }

    fn displace(&mut self, pair: usize, seen: &mut Cells) -> bool {
        let unseen = self.choices[pair] & !*seen;
        *seen |= unseen;
        for cell in unseen.indices() {
            let owner = usize::from(self.owners[cell as usize]);
            if owner != pair && self.augment(owner, seen) {
                self.owners[cell as usize] = pair as u16;
                return true;
            }
        }
        false
    }
}
