//! A formula compiled for one board.

use std::sync::Arc;

use super::columns::ColumnGains;
use super::counter::Counter;
use super::features::{Count, OPEN, Owner, Symmetry, Tabling};
use super::gains::Gains;
use super::linear::{Known, Linear, Score};
use super::patterns::{LONGEST_TABLED_LINE, reach};
use super::program::{Op, Program};
use super::shape::Shape;
use crate::board::{Bits, Rules, Side};
use crate::cpu::Cpu;

/// Units in 1 for a formula that is not linear: six decimals.
const PROGRAM_SCALE: i64 = 1_000_000;
/// A leaf with no more counts than this allocates nothing.
const USUAL_COUNTS: usize = 32;

#[derive(Clone)]
pub struct Plans {
    /// By whether me is X, then by whether it is me's turn.
    plans: [[Plan; 2]; 2],
}

/// How to score leaves once `first` and `turn` are known, as they are throughout a search.
/// That makes a formula such as `if(me.first, odd_threats, even_threats)` linear.
#[derive(Clone)]
pub struct Plan {
    /// Move by move, the tables give the value apart from the `remainder`.
    pub gains: Arc<Gains>,
    pub remainder: Remainder,
    /// The same gains and the threats, for vectors, where they fit.
    pub columns: Option<Arc<ColumnGains>>,
    pub symmetry: Symmetry,
    constant: Score,
    scale: i64,
    me_is_x: bool,
    /// What to count for `linear` or, if there is none, for `program`.
    counts: Vec<Count>,
    linear: Option<Linear>,
    program: Arc<Program>,
}

/// What the tables leave for a leaf to do.
#[derive(Clone, Copy, PartialEq)]
pub enum Remainder {
    Nothing,
    /// For me and opp, the worth to me of a threat on an odd row, on an even row, and playable.
    Threats([[Score; 3]; 2]),
    /// The tables only order the moves, and each leaf calls [`Plan::score`].
    Everything,
}

impl Plans {
    pub(super) fn new(ops: &[Op], rules: Rules) -> Self {
        let program = Arc::new(Program::new(ops));
        let reach = reach_for(&program.counts, rules);
        // Tables are large, and most formulas need the same ones in every plan.
        let mut tables: Vec<(Linear, Arc<Gains>)> = Vec::new();
        let mut plan = |known: Known| {
            let linear = Linear::of(ops, known, rules);
            let tabled = linear.as_ref().filter(|_| rules.k() <= LONGEST_TABLED_LINE);
            let (key, remainder) = (tabled.and_then(|linear| split(linear, rules)))
                .unwrap_or_else(|| (open_lines(), Remainder::Everything));
            // Beyond the tables only the mirror is used: more would change stored counts of nodes.
            let symmetry = match remainder {
                Remainder::Nothing => least_symmetry(key.counts(), rules, Symmetry::Full),
                _ => least_symmetry(program.counts.iter(), rules, Symmetry::LeftRight),
            };
            let shared = tables.iter().find(|(other, _)| *other == key).map(|(_, g)| g.clone());
            let gains = shared.unwrap_or_else(|| Arc::new(Gains::new(&key, rules, reach)));
            let me = if known.me_is_x { Side::X } else { Side::O };
            let columns = ColumnGains::new(&key, remainder, me, rules).map(Arc::new);
            tables.push((key, gains.clone()));
            Plan {
                gains,
                remainder,
                columns,
                symmetry,
                constant: linear.as_ref().map_or(0, |linear| linear.constant),
                scale: linear.as_ref().map_or(PROGRAM_SCALE, |linear| linear.scale),
                me_is_x: known.me_is_x,
                counts: match &linear {
                    Some(linear) => linear.counts().cloned().collect(),
                    None => program.counts.clone(),
                },
                linear,
                program: program.clone(),
            }
        };
        let both = [false, true];
        Self { plans: both.map(|me_is_x| both.map(|my_turn| plan(Known { me_is_x, my_turn }))) }
    }

    pub(crate) fn all(&self) -> &[Plan] {
        self.plans.as_flattened()
    }

    /// The plan for positions with `to_move` to move, as `me` sees them.
    pub(crate) fn plan(&self, me: Side, to_move: Side) -> &Plan {
        &self.plans[usize::from(me == Side::X)][usize::from(me == to_move)]
    }
}

impl Plan {
    /// The whole value, counted from scratch. `stones` are me's, then opp's.
    #[inline(always)]
    pub fn score<B: Bits, const K: usize>(
        &self,
        cpu: Cpu,
        counter: &Counter<B, K>,
        stones: [B; 2],
    ) -> Score {
        cpu.run(
            self,
            #[inline(always)]
            move |_, plan| {
                let (mut few, mut many) = ([0; USUAL_COUNTS], Vec::new());
                let counts = few.get_mut(..plan.counts.len()).unwrap_or_else(|| {
                    many.resize(plan.counts.len(), 0);
                    &mut many
                });
                for (value, count) in counts.iter_mut().zip(&plan.counts) {
                    *value = count.of(counter, stones, plan.me_is_x);
                }
                plan.combine(counts)
            },
        )
    }

    /// The value, from the values of `self.counts`.
    fn combine(&self, counts: &[i64]) -> Score {
        let Some(linear) = &self.linear else {
            return (self.program.run(counts) * PROGRAM_SCALE as f64).round() as Score;
        };
        let terms = linear.weights.iter().zip(counts).map(|((_, weight), count)| weight * count);
        linear.constant + terms.sum::<Score>()
    }

    /// The value of the empty board for X, who is to move.
    pub fn at_start(&self) -> Score {
        (self.constant + self.gains.empty_value) * if self.me_is_x { 1 } else { -1 }
    }

    /// The score that stands for 1.
    pub fn scale(&self) -> i64 {
        self.scale
    }

    pub fn to_number(&self, score: Score) -> f64 {
        score as f64 / self.scale as f64
    }
}

/// The part of `linear` that tables can hold, and the rest; `None` if a feature has no tables.
fn split(linear: &Linear, rules: Rules) -> Option<(Linear, Remainder)> {
    let mut tabled = Linear::ZERO;
    let mut threats = [[0; 3]; 2];
    for &(ref count, weight) in &linear.weights {
        match count.feature.tabling() {
            Tabling::ByRun(shape) if !is_tabled(shape, rules) => return None,
            Tabling::ByWindow(_) | Tabling::ByCell(_) | Tabling::ByRun(_) => {
                tabled.weights.push((count.clone(), weight));
            }
            Tabling::ByThreat { on_odd_row, on_even_row, playable } => {
                let kinds = [on_odd_row, on_even_row, playable];
                for (sum, counts) in threats[count.owner as usize].iter_mut().zip(kinds) {
                    *sum += weight * i64::from(counts);
                }
            }
            Tabling::Fixed(_) | Tabling::NotTabled => return None,
        }
    }
    let has_threats = threats != [[0; 3]; 2];
    Some((tabled, if has_threats { Remainder::Threats(threats) } else { Remainder::Nothing }))
}

/// A cell's neighbours do not show which of them are playable.
fn is_tabled(shape: &Shape, rules: Rules) -> bool {
    shape.len().max(rules.k()) <= LONGEST_TABLED_LINE
        && !(rules.gravity() && shape.needs_playable())
}

/// How many neighbours on each side of a move decide its gain.
fn reach_for(counts: &[Count], rules: Rules) -> usize {
    let needed = |count: &Count| match count.feature.tabling() {
        Tabling::ByRun(shape) if is_tabled(shape, rules) => shape.len() - 1,
        _ => 0,
    };
    counts.iter().map(needed).fold(reach(rules.k()), usize::max)
}

fn least_symmetry<'a>(
    counts: impl Iterator<Item = &'a Count>,
    rules: Rules,
    at_most: Symmetry,
) -> Symmetry {
    counts.map(|count| count.feature.symmetry(rules)).fold(at_most, Symmetry::min)
}

/// A sound guide to move order for a formula that has no tables of its own.
fn open_lines() -> Linear {
    let open = |owner| Count { owner, feature: OPEN };
    Linear { constant: 0, weights: [(open(Owner::Me), 1), (open(Owner::Opp), -1)].into(), scale: 1 }
}
