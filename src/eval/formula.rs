//! A parsed formula, and its value for a single position.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::arguments::ParseTarget;
use super::bytecode::{StackProgram, ops_of};
use super::definitions::{Definitions, check_formula};
use super::evaluator::Evaluator;
use super::features::{Count, Feature, Owner, WeightTable};
use super::general::{GeneralPlans, TrackedPosition, matching_runs};
use super::parser::{Parsed, parse};
use super::patterns::LONGEST_TABLED_LINE;
use super::plan::Plans;
use super::recount::{CountAll, CountAllBuilder};
use super::table_sheet::is_file;
use crate::base::error::Result;
use crate::base::sort::SharedSort;
use crate::board::{Game, Geometry, Move, PlainRules, Rules, Side, WindowTracker, with_kernel};

/// A formula over the features of a board, with every name in it expanded.
///
/// ```
/// use ttt_lab::{Formula, Game, Rules, Side};
///
/// let formula = Formula::parse("open + 10*centre", Rules::default())?;
/// let game = Game::from_moves(Rules::default(), "b2")?;
/// assert_eq!(formula.value(&game, Side::X), 14.0);
/// assert_eq!(formula.terms().collect::<Vec<_>>(), ["open", "+ 10*centre"]);
/// assert_eq!(formula.shares(&game, Side::X), [4.0, 10.0]);
/// assert_eq!(formula.features(&game)[0], ("open".to_owned(), [8, 4]));
/// # Ok::<(), ttt_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Formula {
    parsed: Parsed,
    program: StackProgram,
    rules: Rules,
    /// The quicker way to count, if the rules are plain.
    count_all: Option<Arc<CountAll>>,
    plans: OnceLock<Plans>,
    general_plans: OnceLock<GeneralPlans>,
}

/// Where one pattern matches for one side.
pub struct PatternMatches {
    pub pattern: String,
    pub side: Side,
    /// The cells of each run that are on the board.
    pub runs: Vec<Vec<Move>>,
}

impl Definitions {
    /// Parses a formula or a single name, expanding the names defined here.
    pub fn parse(&self, text: &str, rules: Rules) -> Result<Formula> {
        check_formula(text)?;
        let parsed = parse(text, self, ParseTarget::Board(rules))?;
        Ok(Formula {
            program: StackProgram::new(&parsed.ops),
            parsed,
            rules,
            count_all: rules.plain().map(|plain| with_kernel(plain, CountAllBuilder)),
            plans: OnceLock::new(),
            general_plans: OnceLock::new(),
        })
    }

    /// Checks the formula of `name` for errors that do not depend on the board.
    pub(crate) fn check(&self, name: &str) -> Result<()> {
        let text = if is_file(name) { &format!("table({name})") } else { name };
        parse(text, self, ParseTarget::AnyBoard).map(drop)
    }
}

impl Formula {
    /// Reads a formula or a built-in name. [`Definitions::parse`] also knows names of your own.
    pub fn parse(text: &str, rules: Rules) -> Result<Self> {
        Definitions::default().parse(text, rules)
    }

    /// The value of `game` from the view of `me`.
    pub fn value(&self, game: &Game, me: Side) -> f64 {
        self.run(&self.program, game, me)
    }

    /// The parts that add up to the formula, as typed, each with its sign.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = &str> {
        self.parsed.terms.iter().map(|term| term.text.as_str())
    }

    /// What each of the [`terms`](Self::terms) adds to the value.
    pub fn shares(&self, game: &Game, me: Side) -> Vec<f64> {
        let shares = self.parsed.terms.iter().map(|term| {
            let value = self.run(&StackProgram::new(&self.parsed.ops[term.ops.clone()]), game, me);
            if term.subtracted { -value } else { value }
        });
        shares.collect()
    }

    /// The name of each feature in the formula, with X's count and O's. A table has a sum of
    /// weights and no count, so it is left out.
    pub fn features(&self, game: &Game) -> Vec<(String, [u32; 2])> {
        let counted =
            self.distinct_features().filter(|found| !matches!(found, Feature::WeightTable(_)));
        let row = |feature: &Feature| {
            (feature.to_string(), self.amounts_of(feature, game).map(|count| count as u32))
        };
        counted.map(row).collect()
    }

    /// Like [`features`](Self::features), but also includes each table's sum of weights.
    pub(crate) fn amounts(&self, game: &Game) -> Vec<(String, [f64; 2])> {
        let row = |feature: &Feature| (feature.to_string(), self.amounts_of(feature, game));
        self.distinct_features().map(row).collect()
    }

    /// The matches of each pattern and side that has any.
    pub(crate) fn matches(&self, game: &Game) -> Vec<PatternMatches> {
        let mut tracker = WindowTracker::new(Geometry::of(game.rules()));
        let position = TrackedPosition { node: tracker.start(game), tracker: &tracker };
        let mut all = Vec::new();
        for feature in self.distinct_features() {
            let Feature::Pattern(pattern) = feature else { continue };
            for side in [Side::X, Side::O] {
                let runs = matching_runs(&position, &pattern.0, side);
                let runs = runs.map(|run| run.iter().flatten().copied().collect()).collect();
                all.push(PatternMatches { pattern: feature.to_string(), side, runs });
            }
        }
        all.retain(|matches| !matches.runs.is_empty());
        all
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = &WeightTable> {
        self.distinct_features().filter_map(|feature| match feature {
            Feature::WeightTable(table) => Some(table),
            _ => None,
        })
    }

    /// If the formula is a single table: its prefix (`me.`, `opp.` or none) and the table.
    pub(crate) fn lone_table(&self) -> Option<(&'static str, &WeightTable)> {
        let feature = self.distinct_features().next()?;
        let sides = [("", None), ("me.", Some(Owner::Me)), ("opp.", Some(Owner::Opp))];
        let side = sides.iter().find(|(_, owner)| ops_of(feature, *owner) == self.parsed.ops)?;
        Some((side.0, self.tables().next()?))
    }

    fn distinct_features(&self) -> impl Iterator<Item = &Feature> {
        let mut features: Vec<_> = self.program.counts.iter().map(|count| &count.feature).collect();
        features.shared_sort_by(Ord::cmp);
        features.dedup();
        features.into_iter()
    }

    /// The amount of `feature` for X, then for O.
    fn amounts_of(&self, feature: &Feature, game: &Game) -> [f64; 2] {
        let counts = [Owner::Me, Owner::Opp].map(|owner| Count { owner, feature: feature.clone() });
        let amounts = self.counts(&counts, game, Side::X);
        [0, 1].map(|side| amounts[side] as f64 / feature.unit())
    }

    /// The formula compiled for the kernels of its own board, which `rules` shows to be plain. The
    /// tables are large, so they are built on first use.
    pub(crate) fn plans(&self, rules: PlainRules) -> &Plans {
        self.plans.get_or_init(|| Plans::new(&self.parsed.ops, rules))
    }

    /// The formula compiled for the search that serves any rules.
    pub(crate) fn general_plans(&self) -> &GeneralPlans {
        self.general_plans.get_or_init(|| GeneralPlans::new(&self.parsed.ops, self.rules))
    }

    /// Whether the general search is quicker than the kernels. Their gain tables cannot hold long
    /// lines, so they would count each `lineN` from scratch at every leaf.
    pub(crate) fn is_quicker_by_windows(&self) -> bool {
        self.rules.k() > LONGEST_TABLED_LINE
            && self.distinct_features().any(|feature| matches!(feature, Feature::LineCount(_)))
            && self.general_plans().need_only_windows()
    }

    fn run(&self, program: &StackProgram, game: &Game, me: Side) -> f64 {
        program.run(&self.counts(&program.counts, game, me))
    }

    /// The value of each count. A feature that the board of `game` lacks counts 0.
    fn counts(&self, counts: &[Count], game: &Game, me: Side) -> Vec<i64> {
        let rules = game.rules();
        if let Some(count_all) = self.count_all.as_ref().filter(|_| rules == self.rules) {
            return count_all(counts, game, me);
        }
        let mut tracker = WindowTracker::new(Geometry::of(rules));
        let position = TrackedPosition { node: tracker.start(game), tracker: &tracker };
        let value = |count: &Count| match count.feature.exists_on(rules) {
            true => position.count(count, me),
            false => 0,
        };
        counts.iter().map(value).collect()
    }
}

/// Lets your own evaluator build on a formula. A formula given as text is searched much faster.
impl Evaluator for Formula {
    fn value(&mut self, game: &Game, me: Side) -> f64 {
        Formula::value(self, game, me)
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Formula({:?})", self.terms().collect::<Vec<_>>().join(" "))
    }
}
