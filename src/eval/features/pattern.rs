//! The feature `pattern(.XXX.)`: runs of cells that match a shape.

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Layout, Rules};
use crate::eval::recount::FeatureCounter;
use crate::eval::shape::{Letter, Shape};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(pub Shape);

impl Pattern {
    /// By direction, the first on-board cell of each match that starts `outside` cells off board.
    #[inline(always)]
    fn starts<B: Bits, const K: usize>(
        &self,
        layout: &Layout<B, K>,
        stones: Stones<B>,
        outside: usize,
    ) -> [B; 4] {
        let (cells, steps, fitting) = (layout.cells, layout.steps(), fitting(layout, stones));
        let mut found = [B::EMPTY; 4];
        for reading in self.0.readings() {
            let (before, letters) = reading.split_at(outside);
            let Some((&last, letters)) = letters.split_last() else { continue };
            if before.iter().any(|&letter| letter != Letter::Blocked) {
                continue;
            }
            // Match from the last letter back: `matched` holds the cells where the suffix starts.
            let (mut matched, mut may_end) = ([fitting[last as usize]; 4], last == Letter::Blocked);
            for &letter in letters.iter().rev() {
                for way in 0..4 {
                    let ends = if may_end { !(cells >> steps[way]) } else { B::EMPTY };
                    matched[way] = fitting[letter as usize] & (matched[way] >> steps[way] | ends);
                }
                may_end &= letter == Letter::Blocked;
            }
            for way in 0..4 {
                let inner = if outside > 0 { cells << steps[way] } else { B::EMPTY };
                found[way] = found[way] | matched[way] & !inner;
            }
        }
        found
    }
}

/// The cells that fit each [`Letter`].
#[inline(always)]
fn fitting<B: Bits, const K: usize>(layout: &Layout<B, K>, stones: Stones<B>) -> [B; 6] {
    let (Stones { own, other, .. }, cells) = (stones, layout.cells);
    [own, other, cells & !(own | other), layout.playable(own | other), cells, other]
}

impl FeatureKind for Pattern {
    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let mut total = 0;
        for outside in 0..self.0.most_outside() + 1 {
            for starts in self.starts(&counter.layout, stones, outside) {
                total += starts.count();
            }
        }
        total.into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        4 * rules.cells() * (self.0.most_outside() + 1)
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByRun(&self.0)
    }

    fn name(&self) -> String {
        format!("pattern({})", self.0)
    }
}
