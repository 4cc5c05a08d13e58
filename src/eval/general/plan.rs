//! A formula compiled for the search that serves any rules.

use std::sync::Arc;

use super::counts::{RunContents, TrackedPosition};
use crate::base::cpu::MapInline;
use crate::board::{Bits, Board, Move, Rules, Side, TrackedNode, WindowTracker};
use crate::eval::bytecode::{Op, PROGRAM_SCALE, StackProgram};
use crate::eval::features::{Count, Owner, Symmetry, UpdateRule};
use crate::eval::linear::{Linear, Score, in_favour_of};
use crate::eval::plan::{least_symmetry, open_lines};
use crate::eval::recount::Recount;
use crate::eval::shape::Shape;
use crate::eval::weighted_sum::KnownSides;

#[derive(Clone)]
pub struct GeneralPlans {
    /// Indexed by whether the searching side is X, then by whether it is to move.
    plans: [[GeneralPlan; 2]; 2],
    pub symmetry: Symmetry,
}

/// How to score positions once `first` and `turn` are known. Scores are for the searching side, and
/// arrays hold X's entry, then O's.
#[derive(Clone)]
pub struct GeneralPlan {
    me: Side,
    whole: Recount,
    pub scale: i64,
    /// Whether gains and threats add up to the formula. If not, the gains only order moves.
    is_incremental: bool,
    /// What a stone adds to each window through it, by the window's state.
    window_gains: [Vec<Score>; 2],
    /// What a stone adds by its cell alone, by bit index.
    cell_gains: [Vec<Score>; 2],
    /// Each pattern, with the side that it is counted for and its weight.
    shapes: Vec<(Shape, Side, Score)>,
    /// By bit index, the worth of a threat there, and what it adds if the cell is playable. `None`
    /// if the formula has no threats.
    threats: Option<[Vec<[Score; 2]>; 2]>,
}

impl GeneralPlans {
    pub(in crate::eval) fn new(ops: &[Op], rules: Rules) -> Self {
        let (program, both) = (Arc::new(StackProgram::new(ops)), [false, true]);
        let linear_for = Linear::by_sides(ops, rules);
        let plan = |me_is_x, my_turn| {
            let linear = linear_for(KnownSides { me_is_x, my_turn });
            let whole = linear.map_or_else(|| Recount::Program(program.clone()), Recount::Sum);
            GeneralPlan::new(whole, if me_is_x { Side::X } else { Side::O }, rules)
        };
        Self {
            plans: both.map(|me_is_x| both.map(|my_turn| plan(me_is_x, my_turn))),
            symmetry: least_symmetry(program.counts.iter(), rules),
        }
    }

    /// Whether every leaf is scored from the windows through its move, with no pattern to match.
    pub fn need_only_windows(&self) -> bool {
        self.plans.as_flattened().iter().all(|plan| plan.is_incremental && plan.shapes.is_empty())
    }

    /// The plan for positions with `to_move` to move, as `me` sees them.
    pub fn plan(&self, me: Side, to_move: Side) -> &GeneralPlan {
        &self.plans[usize::from(me == Side::X)][usize::from(me == to_move)]
    }
}

impl GeneralPlan {
    fn new(whole: Recount, me: Side, rules: Rules) -> Self {
        let needs_recount = |count: &Count| match count.feature.update_rule() {
            // Under gravity a move also changes what the cell above it matches.
            UpdateRule::ByRun(shape) => rules.gravity() && shape.needs_playable(),
            rule => matches!(rule, UpdateRule::FromScratch(_)),
        };
        let (sum, scale) = match &whole {
            Recount::Sum(linear) => {
                (Some(linear).filter(|it| !it.counts().any(needs_recount)), linear.scale)
            }
            Recount::Program(_) => (None, PROGRAM_SCALE),
        };
        let ordering = open_lines(if rules.is_misere() { -1 } else { 1 });
        let (linear, sides) = (sum.unwrap_or(&ordering), [Side::X, Side::O]);
        let owner = |side| if side == me { Owner::Me } else { Owner::Opp };
        let window_gains = sides.map(|side| {
            WindowTracker::tabulate(rules, side, &|own, other| {
                let before = if side == me { [own, other] } else { [other, own] };
                in_favour_of(owner(side), linear.window_gain(owner(side), before))
            })
        });
        let cell_gains = sides.map(|side| {
            let gain = |cell| linear.place_gain(owner(side), cell, rules);
            by_bit_index(rules, &|cell| in_favour_of(owner(side), gain(cell)))
        });
        let weights = linear.threat_weights();
        let threats = sides.map(|side| {
            let [odd, even, playable] = weights[owner(side) as usize];
            by_bit_index(rules, &|cell| [[odd, even][cell.row() % 2], playable])
        });
        let shapes = linear.shapes().map(|(count, shape, weight)| {
            (shape.clone(), if count.owner == Owner::Me { me } else { me.other() }, weight)
        });
        Self {
            me,
            scale,
            is_incremental: sum.is_some(),
            window_gains,
            cell_gains,
            shapes: shapes.collect(),
            threats: (weights != [[0; 3]; 2]).then_some(threats),
            whole,
        }
    }

    /// The score of the position at which `tracker` is, counted from scratch.
    pub fn score(&self, tracker: &WindowTracker, node: TrackedNode<Board>) -> Score {
        let position = TrackedPosition { tracker, node };
        match &self.whole {
            Recount::Sum(Linear { constant, weights, .. }) => {
                let terms = weights.iter().map(|(count, by)| by * position.count(count, self.me));
                constant + terms.sum::<Score>()
            }
            Recount::Program(program) => {
                let counts = program.counts.iter().map(|count| position.count(count, self.me));
                program.score(&counts.collect::<Vec<_>>())
            }
        }
    }

    /// The part of the score that each move's [`gain`](Self::gain) keeps up to date.
    pub fn sum(&self, tracker: &WindowTracker, node: TrackedNode<Board>) -> Score {
        if self.is_incremental { self.score(tracker, node) - self.threat_score(&node) } else { 0 }
    }

    /// What a stone of `side` on the empty `cell` adds to the [`sum`](Self::sum).
    #[inline]
    pub fn gain(&self, tracker: &WindowTracker, cell: u32, side: Side) -> Score {
        let gain = tracker.sum_through(cell, &self.window_gains[side as usize])
            + self.cell_gains[side as usize][cell as usize];
        if self.shapes.is_empty() { gain } else { gain + self.shape_gain(tracker, cell, side) }
    }

    fn shape_gain(&self, tracker: &WindowTracker, cell: u32, mover: Side) -> Score {
        let (geometry, mut after, mut gain) = (&tracker.geometry, tracker.stones, 0);
        after[mover as usize].insert(cell);
        for (shape, side, weight) in &self.shapes {
            let runs = geometry.runs(shape.len());
            let [old, new] = [tracker.stones, after].map_inline(|stones| {
                let contents = RunContents::new(geometry.rules, stones, *side, !Board::EMPTY);
                let through = runs.through[cell as usize].iter();
                through
                    .filter_map(|&at| contents.matching(shape, &runs.all[usize::from(at)]))
                    .count()
            });
            gain += weight * (new as Score - old as Score);
        }
        gain
    }

    /// The score after a move on `cell` at `node`, whose sum is `sum`. `tracker` stays at `node`.
    #[inline]
    pub fn score_after<B: Bits>(
        &self,
        tracker: &mut WindowTracker,
        node: &TrackedNode<B>,
        sum: Score,
        cell: u32,
    ) -> Score {
        if !self.is_incremental {
            let child = tracker.child(node, cell).widened();
            tracker.add(cell, node.mover);
            let score = self.score(tracker, child);
            tracker.remove(cell, node.mover);
            return score;
        }
        let sum = sum + self.gain(tracker, cell, node.mover);
        if self.threats.is_none() {
            sum
        } else {
            sum + self.threat_score(&tracker.child(node, cell))
        }
    }

    #[inline]
    fn threat_score<B: Bits>(&self, node: &TrackedNode<B>) -> Score {
        let (Some(worths), mut score) = (&self.threats, 0) else { return 0 };
        for (side, worths) in worths.iter().enumerate() {
            for cell in node.threats[side].indices() {
                let [anywhere, if_playable] = worths[cell as usize];
                score += anywhere + if_playable * Score::from(node.playable.has(cell));
            }
        }
        score
    }
}

fn by_bit_index<T: Clone + Default>(rules: Rules, entry: &dyn Fn(Move) -> T) -> Vec<T> {
    let mut table = vec![T::default(); rules.bits()];
    Move::all(rules).for_each(|cell| table[cell.index(rules) as usize] = entry(cell));
    table
}
