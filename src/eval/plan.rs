//! A formula compiled for the kernels of one plain board.

use std::sync::{Arc, OnceLock};

use super::bytecode::{Op, PROGRAM_SCALE, StackProgram};
use super::columns::ColumnGains;
use super::features::{Count, OPEN, Owner, Symmetry, UpdateRule};
use super::gains::Gains;
use super::line_tables::LineTables;
use super::linear::{Linear, Score};
use super::linear_parts::LinearParts;
use super::patterns::{LONGEST_TABLED_LINE, reach};
use super::recount::{FeatureCounter, Recount};
use super::shape::Shape;
use super::shape_sum::ShapeSum;
use super::weighted_sum::KnownSides;
use crate::base::cpu::Cpu;
use crate::board::{Bits, PlainRules, Rules, Side};

#[derive(Clone)]
pub struct Plans {
    /// Indexed by whether the searching side is X, then by whether it is to move.
    plans: [[LeafPlan; 2]; 2],
}

/// How to score leaves once `first` and `turn` are known, as they are throughout a search.
/// That makes a formula such as `if(me.first, odd_threats, even_threats)` linear.
#[derive(Clone)]
pub struct LeafPlan {
    /// The incremental tables, which give the value apart from the `remainder`.
    pub gains: Arc<Gains>,
    pub remainder: Remainder,
    /// The gains and threats for the vectorised column search, if the board and formula suit it.
    pub columns: Option<Arc<ColumnGains>>,
    /// Shared by the plans that have the same sum.
    lines: Arc<OnceLock<Option<Arc<LineTables>>>>,
    /// For `Remainder::Everything`, a partly incremental evaluation with equal values, if possible.
    pub mixed: Option<MixedSum>,
    pub symmetry: Symmetry,
    constant: Score,
    scale: i64,
    me_is_x: bool,
    whole: Recount,
}

/// A sum that is incremental where possible: the formula's value, or the packed word of `parts`.
#[derive(Clone)]
pub struct MixedSum {
    pub gains: Arc<Gains>,
    /// The terms with no gain table: patterns that vectorise are here, and all others in `rest`.
    pub shapes: Option<ShapeSum>,
    pub rest: Option<Recount>,
    pub parts: Option<Arc<LinearParts>>,
    constant: Score,
}

/// The part of the evaluation that gain tables do not cover, so that each leaf must compute it.
#[derive(Clone, Copy, PartialEq)]
pub enum Remainder {
    Nothing,
    /// For each `Owner`, the weights for `Me` of threats on odd rows, on even rows, and playable.
    Threats([[Score; 3]; 2]),
    /// The tables only order the moves, and each leaf calls [`LeafPlan::score`].
    Everything,
}

impl Plans {
    pub(super) fn new(ops: &[Op], plain: PlainRules) -> Self {
        let (rules, program) = (*plain, Arc::new(StackProgram::new(ops)));
        let reach = reach_for(&program.counts, rules);
        let (is_short, parts) =
            (rules.k() <= LONGEST_TABLED_LINE, LinearParts::of(ops, rules).map(Arc::new));
        // Tables are large, and most formulas need the same ones in every plan.
        let mut tables: Vec<(Linear, Arc<Gains>)> = Vec::new();
        let mut gains_of = |key: &Linear| {
            let shared = tables.iter().find(|(other, _)| other == key).map(|(_, g)| g.clone());
            let gains = shared.unwrap_or_else(|| Arc::new(Gains::new(key, plain, reach)));
            tables.push((key.clone(), gains.clone()));
            gains
        };
        let linear_for = Linear::by_sides(ops, rules);
        let mut plan = |known: KnownSides| {
            let linear = linear_for(known);
            let (key, remainder) = (linear.as_ref().filter(|_| is_short))
                .and_then(|linear| split(linear, rules))
                .unwrap_or_else(|| (open_lines(1), Remainder::Everything));
            let symmetry = match remainder {
                Remainder::Nothing => least_symmetry(key.counts(), rules),
                _ => least_symmetry(program.counts.iter(), rules),
            };
            let parts = parts.clone().filter(|_| linear.is_none());
            let sum = linear.clone().or_else(|| parts.as_ref()?.word(known, rules));
            let mixed = sum.filter(|_| is_short && remainder == Remainder::Everything).map(|sum| {
                let (tabled, mut rest) = partition(&sum, rules);
                let shapes = ShapeSum::take_from(&mut rest, plain);
                let rest = (!rest.weights.is_empty()).then_some(Recount::Sum(rest));
                MixedSum { gains: gains_of(&tabled), shapes, rest, parts, constant: sum.constant }
            });
            let me = if known.me_is_x { Side::X } else { Side::O };
            LeafPlan {
                gains: gains_of(&key),
                remainder,
                columns: ColumnGains::new(&key, remainder, me, plain).map(Arc::new),
                lines: Arc::default(),
                mixed,
                symmetry,
                constant: linear.as_ref().map_or(0, |linear| linear.constant),
                scale: linear.as_ref().map_or(PROGRAM_SCALE, |linear| linear.scale),
                me_is_x: known.me_is_x,
                whole: linear.map_or_else(|| Recount::Program(program.clone()), Recount::Sum),
            }
        };
        let both = [false, true];
        let mut plans =
            both.map(|me_is_x| both.map(|my_turn| plan(KnownSides { me_is_x, my_turn })));
        let all = plans.as_flattened_mut();
        for at in 0..all.len() {
            if let Some(earlier) = all[..at].iter().find(|earlier| earlier.sum() == all[at].sum()) {
                all[at].lines = earlier.lines.clone();
            }
        }
        Self { plans }
    }

    pub(crate) fn all(&self) -> &[LeafPlan] {
        self.plans.as_flattened()
    }

    /// The plan for positions with `to_move` to move, as `me` sees them.
    pub(crate) fn plan(&self, me: Side, to_move: Side) -> &LeafPlan {
        &self.plans[usize::from(me == Side::X)][usize::from(me == to_move)]
    }
}

impl LeafPlan {
    fn sum(&self) -> Option<&Linear> {
        if let Recount::Sum(linear) = &self.whole { Some(linear) } else { None }
    }

    /// The tables of whole lines, if the board and formula suit them. They are built on first use.
    pub fn lines(&self, rules: Rules) -> Option<&Arc<LineTables>> {
        self.lines.get_or_init(|| LineTables::new(self.sum()?, rules).map(Arc::new)).as_ref()
    }

    /// Evaluates the formula from scratch. `stones` has the searching side's, then the opponent's.
    #[inline(always)]
    pub fn score<B: Bits, const K: usize>(
        &self,
        cpu: Cpu,
        counter: &FeatureCounter<B, K>,
        stones: [B; 2],
    ) -> Score {
        self.whole.score(cpu, counter, stones, self.me_is_x)
    }

    /// The incremental sum on the empty board, for X. It uses the tables of `mixed` if given.
    pub fn at_start(&self, mixed: Option<&MixedSum>) -> Score {
        let (constant, gains) =
            mixed.map_or((self.constant, &self.gains), |mixed| (mixed.constant, &mixed.gains));
        (constant + gains.empty_value) * if self.me_is_x { 1 } else { -1 }
    }

    /// The fixed-point scale: the score of a formula value of 1.
    pub fn scale(&self) -> i64 {
        self.scale
    }

    pub fn to_number(&self, score: Score) -> f64 {
        score as f64 / self.scale as f64
    }
}

/// Splits `linear` into the terms that gain tables can hold and the others, without the constant.
fn partition(linear: &Linear, rules: Rules) -> (Linear, Linear) {
    let (tabled, others) =
        linear.weights.iter().cloned().partition(|(count, _)| match count.feature.update_rule() {
            UpdateRule::ByWindow(_) | UpdateRule::ByCell(_) => true,
            UpdateRule::ByRun(shape) => is_tabled(shape, rules),
            UpdateRule::ByThreat { .. } | UpdateRule::Fixed(_) | UpdateRule::FromScratch(_) => {
                false
            }
        });
    (Linear { weights: tabled, ..Linear::ZERO }, Linear { weights: others, ..Linear::ZERO })
}

/// Splits `linear` into tabled terms and threats; `None` if it has any other kind of term.
fn split(linear: &Linear, rules: Rules) -> Option<(Linear, Remainder)> {
    let (tabled, others) = partition(linear, rules);
    let is_threat =
        |count: &Count| matches!(count.feature.update_rule(), UpdateRule::ByThreat { .. });
    let threats = others.counts().all(is_threat).then(|| others.threat_weights())?;
    let has_threats = threats != [[0; 3]; 2];
    Some((tabled, if has_threats { Remainder::Threats(threats) } else { Remainder::Nothing }))
}

/// Whether gain tables can hold `shape`. Their patterns do not show which cells are playable.
fn is_tabled(shape: &Shape, rules: Rules) -> bool {
    shape.len().max(rules.k()) <= LONGEST_TABLED_LINE
        && !(rules.gravity() && shape.needs_playable())
}

/// How many neighbours on each side of a move decide its gain.
fn reach_for(counts: &[Count], rules: Rules) -> usize {
    let needed = |count: &Count| match count.feature.update_rule() {
        UpdateRule::ByRun(shape) if is_tabled(shape, rules) => shape.len() - 1,
        _ => 0,
    };
    counts.iter().map(needed).fold(reach(rules.k()), usize::max)
}

pub fn least_symmetry<'a>(counts: impl Iterator<Item = &'a Count>, rules: Rules) -> Symmetry {
    counts.map(|it| it.feature.update_rule().symmetry(rules)).min().unwrap_or(Symmetry::Full)
}

/// `weight * open` as a sum, used to order moves when a formula has no gain tables.
pub fn open_lines(weight: i64) -> Linear {
    let open = |owner| Count { owner, feature: OPEN };
    let weights = [(open(Owner::Me), weight), (open(Owner::Opp), -weight)].into();
    Linear { weights, ..Linear::ZERO }
}
