//! The features that count stones by cell: `cells`, `centre`, `corners`, `edges` and `stones`.

use super::kind::{FeatureKind, Stones, UpdateRule};
use crate::board::{Bits, Rules};
use crate::eval::recount::{FeatureCounter, borders, is_central};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellWindows;

impl FeatureKind for CellWindows {
    const NAMED: &[(&str, Self, &str)] =
        &[("cells", Self, "for each own stone, the windows through its cell")];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let (layout, mut total) = (&counter.layout, 0);
        for step in layout.steps() {
            let (starts, mut own) = (layout.windows_in(layout.cells, step), stones.own);
            for _ in 0..layout.k() {
                total += (own & starts).count();
                own = own >> step;
            }
        }
        total.into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        4 * rules.k() * rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByWindow(Box::new(|own, _| own as i64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Border {
    Corners,
    Edges,
}

impl FeatureKind for Border {
    const NAMED: &[(&str, Self, &str)] = &[
        ("corners", Self::Corners, "own stones on the corners"),
        ("edges", Self::Edges, "own stones on the rest of the border"),
    ];
    const CAN_BE_SHADOWED: bool = true;

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        let cells = if *self == Self::Corners { counter.corners } else { counter.edges };
        (stones.own & cells).count().into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        let wanted = if *self == Self::Corners { 2 } else { 1 };
        UpdateRule::ByCell(Box::new(move |cell, rules| (borders(cell, rules) == wanted).into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Centre;

impl FeatureKind for Centre {
    const NAMED: &[(&str, Self, &str)] =
        &[("centre", Self, "own stones on the middle cell(s), or column(s) under gravity")];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: Stones<B>,
    ) -> i64 {
        (stones.own & counter.centre).count().into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByCell(Box::new(|cell, rules| is_central(cell, rules).into()))
    }

    fn named(name: &str) -> Option<Self> {
        matches!(name, "centre" | "center").then_some(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StoneCount;

impl FeatureKind for StoneCount {
    const NAMED: &[(&str, Self, &str)] = &[("stones", Self, "own stones")];

    #[inline(always)]
    fn count<B: Bits, const K: usize>(&self, _: &FeatureCounter<B, K>, stones: Stones<B>) -> i64 {
        stones.own.count().into()
    }

    fn max_count(&self, rules: Rules) -> usize {
        rules.cells()
    }

    fn update_rule(&self) -> UpdateRule<'_> {
        UpdateRule::ByCell(Box::new(|_, _| 1))
    }
}
