//! The features that count windows: `open`, `line1`, `line2` and so on.

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Layout, MAX_SIDE, Rules};
use crate::eval::recount::FeatureCounter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineCount(usize);

impl FeatureKind for LineCount {
    const NAMED: &[(&str, Self, &str)] = &[(
        "line1",
        Self(1),
        "windows with 1 own stone and no opposing one; also line2, line3, ...",
    )];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let (layout, mut total) = (&counter.layout, 0);
        for step in layout.steps() {
            total += open_windows(layout, stones, self.0, step).count();
        }
        total.into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        4 * rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByWindow(Box::new(move |own, other| (own == self.0 && other == 0).into()))
    }

    fn named(name: &str) -> Option<Self> {
        name.strip_prefix("line")?.parse().ok().map(Self)
    }

    fn name(&self) -> String {
        format!("line{}", self.0)
    }

    fn exists_on(&self, rules: Rules) -> bool {
        (1..=rules.k()).contains(&self.0)
    }
}

/// The first cell of each window along `step` that has `held` own stones and no opposing one.
#[inline(always)]
pub fn open_windows<B: Bits, const K: usize>(
    layout: &Layout<B, K>,
    stones: Stones<B>,
    held: usize,
    step: u32,
) -> B {
    let planes = (layout.k().ilog2() + 1) as usize;
    // Count own stones in all windows at once, bit-sliced: `sum[n]` holds bit n of each count.
    let mut sum = [B::EMPTY; MAX_SIDE.ilog2() as usize + 1];
    let mut own = stones.own;
    for _ in 0..layout.k() {
        let mut carry = own;
        for plane in &mut sum[..planes] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
        own = own >> step;
    }
    let mut matching = layout.windows_in(layout.cells & !stones.other, step);
    for (bit, &plane) in sum[..planes].iter().enumerate() {
        matching = matching & if held >> bit & 1 == 1 { plane } else { !plane };
    }
    matching
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Open;

impl FeatureKind for Open {
    const NAMED: &[(&str, Self, &str)] =
        &[("open", Self, "windows of k cells with no opposing stone")];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let (layout, mut total) = (&counter.layout, 0);
        for step in layout.steps() {
            total += layout.windows_in(layout.cells & !stones.other, step).count();
        }
        total.into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        4 * rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByWindow(Box::new(|_, other| (other == 0).into()))
    }
}
