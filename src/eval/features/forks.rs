//! `forks`.

use super::kind::{FeatureKind, Stones, Symmetry, Tabling};
use super::line::open_windows;
use crate::board::{Bits, Rules};
use crate::eval::counter::Counter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Forks;

impl FeatureKind for Forks {
    const NAMED: &[(&str, Self, &str)] = &[(
        "forks",
        Self,
        "moves that would not win, and would leave two or more playable threats",
    )];
    const YIELDS: bool = true;

    #[inline(always)]
    fn count<B: Bits, const K: usize>(&self, counter: &Counter<B, K>, stones: Stones<B>) -> i64 {
        let (layout, occupied) = (&counter.layout, stones.own | stones.other);
        let (playable, threats) = (layout.playable(occupied), layout.completions(stones.own));
        let quiet = playable & !threats;
        if (playable & threats).count() >= 2 {
            return quiet.count().into();
        }
        // A move adds a playable threat only from below one, or in a window that lacks two stones
        // and has room for both now, or for one on top of the other.
        let mut promising = threats >> 1;
        for step in layout.steps() {
            let other = if step == 1 { stones.other } else { !(stones.own | playable) };
            let mut cells = open_windows(layout, Stones { other, ..stones }, layout.k() - 2, step);
            for _ in 0..layout.k() {
                (promising, cells) = (promising | cells, cells << step);
            }
        }
        let mut forks = 0;
        for stone in (quiet & promising).indices().map(B::bit) {
            let left = layout.completions(stones.own | stone) & layout.playable(occupied | stone);
            forks += i64::from(left.count() >= 2);
        }
        forks
    }

    fn ceiling(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn tabling(&self) -> Tabling<'_> {
        Tabling::NotTabled
    }

    fn symmetry(&self, _: Rules) -> Symmetry {
        Symmetry::Full
    }
}
