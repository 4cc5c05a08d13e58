//! A formula as flat bytecode, and its arithmetic.

use std::ops::Range;

use super::features::{Count, Feature, Owner};
use crate::base::sort::SharedSort;

/// The largest absolute value of a formula. Larger results are clamped.
pub const LIMIT: f64 = 1e12;

/// The clamp on intermediate values: finite, yet far above `LIMIT` so `big * big / big` is right.
const INTERMEDIATE_LIMIT: f64 = 1e100;

/// The fixed-point scale from a formula's value to an integer score, which keeps six decimals.
pub const PROGRAM_SCALE: i64 = 1_000_000;

/// The most values that a program may keep on its stack.
pub const MAX_HEIGHT: usize = 256;

/// One step of a program, in postfix order.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Number(f64),
    Count(Count),
    Unary(Unary),
    Binary(Binary),
    /// Pops a condition and two branch values, and pushes the branch that the condition selects.
    If,
}

impl Op {
    #[inline(always)]
    pub fn operands(&self) -> usize {
        match self {
            Self::Number(_) | Self::Count(_) => 0,
            Self::Unary(_) => 1,
            Self::Binary(_) => 2,
            Self::If => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Not,
    Sqrt,
    Exp,
    Log,
    Tanh,
}

impl Unary {
    /// Applies the function. A result that is not a real number is 0, as for division by zero.
    #[inline(always)]
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Negate => -value,
            Self::Abs => value.abs(),
            Self::Not => f64::from(value == 0.0),
            Self::Sqrt | Self::Log if value <= 0.0 => 0.0,
            Self::Sqrt => libm::sqrt(value),
            Self::Log => libm::log(value),
            Self::Exp => libm::exp(value).min(INTERMEDIATE_LIMIT),
            Self::Tanh => libm::tanh(value),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    And,
    Or,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Binary {
    /// Whether this comparison is true of operands in this `order`; `None` for other operators.
    #[inline(always)]
    pub fn holds(self, order: std::cmp::Ordering) -> Option<bool> {
        Some(match self {
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => (left * right).clamp(-INTERMEDIATE_LIMIT, INTERMEDIATE_LIMIT),
            Self::Divide if right == 0.0 => 0.0,
            Self::Divide => (left / right).clamp(-INTERMEDIATE_LIMIT, INTERMEDIATE_LIMIT),
            Self::Power if left == 0.0 && right < 0.0 => 0.0,
            Self::Power if left < 0.0 && right.fract() != 0.0 => 0.0,
            Self::Power => libm::pow(left, right).clamp(-INTERMEDIATE_LIMIT, INTERMEDIATE_LIMIT),
            Self::And => f64::from(left != 0.0 && right != 0.0),
            Self::Or => f64::from(left != 0.0 || right != 0.0),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            _ => {
                // Compare with a tolerance, so that `0.1 * 3 == 0.3` is true despite rounding.
                let equal = (left - right).abs() <= 1e-13 * left.abs().max(right.abs());
                let order = if equal { std::cmp::Ordering::Equal } else { left.total_cmp(&right) };
                f64::from(self.holds(order) == Some(true))
            }
        }
    }
}

/// The ops of `me.F` or `opp.F` or, with no owner, of their difference.
pub fn ops_of(feature: &Feature, owner: Option<Owner>) -> Vec<Op> {
    let count = |owner| Op::Count(Count { owner, feature: feature.clone() });
    let mut ops = match owner {
        Some(owner) => vec![count(owner)],
        None => vec![count(Owner::Me), count(Owner::Opp), Op::Binary(Binary::Subtract)],
    };
    if feature.unit() != 1.0 {
        ops.extend([Op::Number(feature.unit()), Op::Binary(Binary::Divide)]);
    }
    ops
}

/// Bytecode that counts each feature once, however often the formula names it.
#[derive(Clone, Debug)]
pub struct StackProgram {
    ops: Vec<Op>,
    pub counts: Vec<Count>,
    height: usize,
    /// Each op's index in `counts`; 0 for an op that is not a count.
    slots: Vec<usize>,
}

impl StackProgram {
    pub fn new(ops: &[Op]) -> Self {
        let named = |op: &Op| if let Op::Count(count) = op { Some(count.clone()) } else { None };
        let mut counts: Vec<Count> = ops.iter().filter_map(named).collect();
        counts.sort();
        counts.dedup();
        let slot = |op| named(op).and_then(|count| counts.binary_search(&count).ok()).unwrap_or(0);
        Self {
            ops: ops.to_vec(),
            slots: ops.iter().map(slot).collect(),
            counts,
            height: height(ops),
        }
    }

    /// A program that reads each range of `ops` from the given slot of its input instead of
    /// computing it. `None` if a count lies outside every range.
    pub fn with_inputs(ops: &[Op], mut inputs: Vec<(Range<usize>, usize)>) -> Option<Self> {
        let is_count = |op: &&Op| matches!(op, Op::Count(_));
        inputs.shared_sort_by_key(|(range, _)| range.start);
        let (mut inputs, mut at) = (inputs.into_iter().peekable(), 0);
        let (mut kept, mut slots) = (Vec::new(), Vec::new());
        while at < ops.len() {
            let (op, slot, end) = match inputs.next_if(|(range, _)| range.start == at) {
                Some((range, slot)) => (ops[range.clone()].iter().find(is_count)?, slot, range.end),
                None => (Some(&ops[at]).filter(|op| !is_count(op))?, 0, at + 1),
            };
            kept.push(op.clone());
            slots.push(slot);
            at = end;
        }
        Some(Self { height: height(&kept), ops: kept, counts: Vec::new(), slots })
    }

    /// [`run`](Self::run), in units of [`PROGRAM_SCALE`].
    pub fn score(&self, counts: &[i64]) -> i64 {
        (self.run(counts) * PROGRAM_SCALE as f64).round() as i64
    }

    /// Runs the program, clamped to [`LIMIT`]. `counts` has the value of each of `self.counts`.
    pub fn run(&self, counts: &[i64]) -> f64 {
        // Use a small stack if possible: zeroing the largest takes longer than a typical formula.
        if self.height <= 8 { self.run_on::<8>(counts) } else { self.run_on::<MAX_HEIGHT>(counts) }
    }

    fn run_on<const HEIGHT: usize>(&self, counts: &[i64]) -> f64 {
        // The top of the stack stays in a register.
        let (mut below, mut height, mut top) = ([0.0; HEIGHT], 0, 0.0);
        for (op, &slot) in self.ops.iter().zip(&self.slots) {
            height -= op.operands().saturating_sub(1);
            top = match *op {
                Op::Number(_) | Op::Count(_) => {
                    below[height] = top;
                    height += 1;
                    if let Op::Number(number) = *op { number } else { counts[slot] as f64 }
                }
                Op::Unary(unary) => unary.apply(top),
                Op::Binary(binary) => binary.apply(below[height], top),
                Op::If if below[height] == 0.0 => top,
                Op::If => below[height + 1],
            };
        }
        top.clamp(-LIMIT, LIMIT)
    }
}

/// The most values that `ops` keep on the stack at once.
pub fn height(ops: &[Op]) -> usize {
    let heights = ops.iter().scan(0, |height, op| {
        *height = *height + 1 - op.operands();
        Some(*height)
    });
    heights.max().unwrap_or(0)
}
