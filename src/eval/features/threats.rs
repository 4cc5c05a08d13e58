//! The features `threats`, `odd_threats`, `even_threats`, `playable_threats` and `forks`.

use super::kind::{FeatureKind, Stones, UpdateRule};
use super::line::open_windows;
use crate::board::{Bits, Layout, Rules, Side, TrackedNode};
use crate::eval::general::TrackedPosition;
use crate::eval::recount::FeatureCounter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threats {
    All,
    Odd,
    Even,
    Playable,
}

impl FeatureKind for Threats {
    const NAMED: &[(&str, Self, &str)] = &[
        ("threats", Self::All, "empty cells that would complete a line"),
        ("odd_threats", Self::Odd, "threats on rows 1, 3, 5, ... from the bottom"),
        ("even_threats", Self::Even, "threats on rows 2, 4, 6, ..."),
        ("playable_threats", Self::Playable, "threats that can be played now"),
    ];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let (layout, occupied) = (&counter.layout, stones.own | stones.other);
        let counted = match self {
            Self::All => !occupied,
            Self::Odd => !occupied & counter.odd_rows,
            Self::Even => !occupied & !counter.odd_rows,
            Self::Playable => layout.playable(occupied),
        };
        (layout.completions(stones.own) & counted).count().into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByThreat {
            on_odd_row: matches!(self, Self::All | Self::Odd),
            on_even_row: matches!(self, Self::All | Self::Even),
            playable: *self == Self::Playable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Forks;

impl FeatureKind for Forks {
    const NAMED: &[(&str, Self, &str)] = &[(
        "forks",
        Self,
        "moves that would not win, and would leave two or more playable threats",
    )];
    const CAN_BE_SHADOWED: bool = true;

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let (layout, occupied) = (&counter.layout, stones.own | stones.other);
        let threats = layout.completions(stones.own);
        if K == 4 && layout.rules.gravity() {
            return forks_of_four(layout, stones.own, threats, occupied, 2);
        }
        let playable = layout.playable(occupied);
        let quiet = playable & !threats;
        if (playable & threats).count() >= 2 {
            return quiet.count().into();
        }
        // Narrow the candidates. A move adds a playable threat only if it is just below a threat,
        // or in a window that lacks two stones, both playable now or one on top of the other.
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

    fn max_count(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::FromScratch(forks_under_any_rules)
    }
}

/// `forks` under gravity with lines of four, for all moves at once. `threats` are those of `own`.
/// `most_pairs` is at least the number of its windows with two stones and two playable cells.
#[inline(always)]
pub fn forks_of_four<B: Bits, const K: usize>(
    layout: &Layout<B, K>,
    own: B,
    threats: B,
    occupied: B,
    most_pairs: i64,
) -> i64 {
    let playable = layout.playable(occupied);
    let (quiet, standing) = (playable & !threats, playable & threats);
    let all_if = |holds: bool| if holds { quiet } else { B::EMPTY };
    // The moves that leave a playable threat, and those that leave two. A threat may stand already,
    // be on the cell above, or be the other playable cell of a window with two stones.
    let below_threat = (threats | own << 2 & own << 3 & layout.cells) >> 1;
    let mut once = all_if(standing.any()) | below_threat;
    let mut twice = all_if(standing.without_lowest().any()) | all_if(standing.any()) & below_threat;
    if most_pairs + i64::from((once & quiet).any()) < 2 {
        return (twice & quiet).count().into();
    }
    for way in 1..4 {
        let step = layout.steps()[way];
        let (back, next, beside) = (own << step, own >> step, quiet >> step);
        let (second, third) = (next >> step, next >> step >> step);
        let adjacent = quiet & beside & (back & (back << step | second) | second & third);
        let split = quiet & beside >> step & next & (back | third);
        let ends = quiet & beside >> step >> step & next & second;
        // On a board of 20 rows, one shift by three steps would be longer than a word.
        let pairs = [
            [adjacent, adjacent << step],
            [split, split << (2 * step)],
            [ends, ends << (2 * step) << step],
        ];
        for at in 0..6 {
            let moves = pairs[at / 2][at % 2];
            (once, twice) = (once | moves, twice | once & moves);
        }
    }
    (twice & quiet).count().into()
}

fn forks_under_any_rules(position: &TrackedPosition, side: Side) -> i64 {
    let node = TrackedNode { mover: side, ..position.node };
    let forks = |&cell: &u32| {
        let after = position.tracker.child(&node, cell);
        (after.threats[side as usize] & after.playable).count() >= 2
    };
    (node.playable & !node.threats[side as usize]).members().filter(forks).count() as i64
}
