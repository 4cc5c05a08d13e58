//! The features that a formula can name. Each has a type here, and a line in `features!` below.

mod at;
mod cells;
mod kind;
mod line;
mod pattern;
mod table;
mod threats;
mod turn;

use std::fmt;
use std::sync::LazyLock;

use super::recount::FeatureCounter;
use crate::board::{Bits, Rules};
use kind::FeatureKind;

pub use at::NamedCells;
pub use kind::{Stones, Symmetry, UpdateRule};
pub use pattern::Pattern;
pub use table::WeightTable;
pub use threats::forks_of_four;

/// Defines the enum [`Feature`], which forwards each method to its variant's [`FeatureKind`].
macro_rules! features {
    ($($file:ident::$kind:ident,)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature {
            $($kind($file::$kind),)*
        }

        /// The name and meaning of each feature that takes no argument.
        pub static FEATURES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
            let mut all = Vec::new();
            $(all.extend($file::$kind::NAMED.iter().map(|row| (row.0, row.2)));)*
            all
        });

        impl Feature {
            /// The feature called `name`, which must be in lower case.
            pub fn named(name: &str) -> Option<Self> {
                None$(.or_else(|| $file::$kind::named(name).map(Self::$kind)))*
            }

            #[inline(always)]
            pub fn count<B: Bits, const K: usize>(
                &self,
                counter: &FeatureCounter<B, K>,
                stones: Stones<B>,
            ) -> i64 {
                match self { $(Self::$kind(kind) => kind.count(counter, stones),)* }
            }

            pub fn can_be_shadowed(&self) -> bool {
                match self { $(Self::$kind(_) => $file::$kind::CAN_BE_SHADOWED,)* }
            }

            pub fn exists_on(&self, rules: Rules) -> bool {
                match self { $(Self::$kind(kind) => kind.exists_on(rules),)* }
            }

            pub fn max_count(&self, rules: Rules) -> usize {
                match self { $(Self::$kind(kind) => kind.max_count(rules),)* }
            }

            pub fn update_rule(&self) -> UpdateRule<'_> {
                match self { $(Self::$kind(kind) => kind.update_rule(),)* }
            }
        }

        impl fmt::Display for Feature {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self { $(Self::$kind(kind) => f.write_str(&kind.name()),)* }
            }
        }
    };
}

features! {
    line::Open,
    line::LineCount,
    cells::CellWindows,
    cells::Centre,
    threats::Threats,
    cells::StoneCount,
    turn::SideFlag,
    cells::Border,
    threats::Forks,
    at::NamedCells,
    table::WeightTable,
    pattern::Pattern,
}

impl Feature {
    /// The fixed-point scale of this feature's count: 1, except for a table with decimals.
    pub fn unit(&self) -> f64 {
        if let Self::WeightTable(table) = self { table.unit() } else { 1.0 }
    }
}

/// The feature `open`, which orders moves when a formula has no gain tables.
pub const OPEN: Feature = Feature::Open(line::Open);

/// Whose feature is counted. `Me` is the side at the root of the search, at every depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Me,
    Opp,
}

/// One side's count of a feature, such as `opp.line3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count {
    pub owner: Owner,
    pub feature: Feature,
}

impl Count {
    /// Counts the feature. `stones` holds the searching side's, then the opponent's.
    #[inline(always)]
    pub fn of<B: Bits, const K: usize>(
        &self,
        counter: &FeatureCounter<B, K>,
        stones: [B; 2],
        me_is_x: bool,
    ) -> i64 {
        let (own, other) = (stones[self.owner as usize], stones[1 - self.owner as usize]);
        self.feature
            .count(counter, Stones { own, other, is_x: me_is_x == (self.owner == Owner::Me) })
    }
}
