//! Speeds up a nonlinear formula by splitting it into linear parts and arithmetic on them.
//!
//! In `min(line2, 3) * centre` the parts are `line2` and `centre`. The parts are packed into one
//! 64-bit word, itself a weighted sum that the gain tables update incrementally. A leaf does only
//! the remaining arithmetic, whose results are cached by that word.

use std::cell::Cell;
use std::ops::Range;

use super::bytecode::{Binary, Op, StackProgram, Unary};
use super::linear::{Linear, Score};
use super::weighted_sum::KnownSides;
use crate::board::Rules;

/// The bits of the packed word that a gain table's entry can hold.
const WORD_BITS: u32 = 56;
/// The limit on a part's absolute value, far below 2^53, where `f64` integers become inexact.
const LARGEST_PART: f64 = 1e12;

pub struct LinearParts {
    /// Each part's ops and its width in the packed word, from the lowest bits.
    parts: Vec<(Vec<Op>, u32)>,
    /// The remaining arithmetic, whose inputs are the parts.
    program: StackProgram,
}

/// A subexpression: the range of ops that leaves one value on the stack.
struct Operand {
    ops: Range<usize>,
    /// For a sum with integer weights, a bound on every intermediate value. Doubles add such values
    /// exactly, so the tables give an identical result.
    largest: Option<f64>,
    has_counts: bool,
}

impl LinearParts {
    /// Splits a formula into parts; `None` if the parts do not fit in one word.
    pub fn of(ops: &[Op], rules: Rules) -> Option<Self> {
        let (mut parts, mut inputs) = (Vec::new(), Vec::new());
        for Operand { ops: range, largest, .. } in largest_sums(ops, rules) {
            let part = (ops[range.clone()].to_vec(), (largest? as u64 | 1).ilog2() + 2);
            let slot = parts.iter().position(|other| *other == part).unwrap_or(parts.len());
            parts.extend((slot == parts.len()).then_some(part));
            if parts.iter().map(|(_, bits)| bits).sum::<u32>() > WORD_BITS {
                return None;
            }
            inputs.push((range, slot));
        }
        Some(Self { parts, program: StackProgram::with_inputs(ops, inputs)? })
    }

    /// The packed word, as a weighted sum of features.
    pub fn word(&self, known: KnownSides, rules: Rules) -> Option<Linear> {
        let (mut word, mut shift) = (Linear::ZERO, 0);
        for (ops, bits) in &self.parts {
            let part = Linear::of(ops, known, rules)?;
            word.constant += part.constant << shift;
            word.weights.extend(part.weights.into_iter().map(|(count, by)| (count, by << shift)));
            shift += bits;
        }
        Some(word)
    }

    #[inline(never)]
    fn score(&self, mut word: Score) -> Score {
        let mut values = [0; WORD_BITS as usize / 2];
        for (value, &(_, bits)) in values.iter_mut().zip(&self.parts) {
            *value = word << (64 - bits) >> (64 - bits);
            word = (word - *value) >> bits;
        }
        self.program.score(&values)
    }
}

/// The maximal subexpressions that are sums of features with integer weights.
fn largest_sums(ops: &[Op], rules: Rules) -> Vec<Operand> {
    let (mut stack, mut sums) = (Vec::<Operand>::new(), Vec::new());
    for (at, op) in ops.iter().enumerate() {
        let operands = stack.split_off(stack.len() - op.operands());
        let largest = match (op, &operands[..]) {
            (Op::Number(number), _) => Some(number.abs()).filter(|size| size.fract() == 0.0),
            (Op::Count(count), _) => Some(count.feature.max_count(rules).max(1) as f64),
            (Op::Unary(Unary::Negate), [a]) => a.largest,
            (Op::Binary(Binary::Add | Binary::Subtract), [a, b]) => {
                a.largest.zip(b.largest).map(|(a, b)| a + b)
            }
            (Op::Binary(Binary::Multiply), [a, b]) if !(a.has_counts && b.has_counts) => {
                a.largest.zip(b.largest).map(|(a, b)| a * b)
            }
            _ => None,
        }
        .filter(|&largest| largest <= LARGEST_PART);
        stack.push(Operand {
            ops: operands.first().map_or(at, |first| first.ops.start)..at + 1,
            largest,
            has_counts: matches!(op, Op::Count(_)) || operands.iter().any(|it| it.has_counts),
        });
        sums.extend(operands.into_iter().filter(|_| largest.is_none()));
    }
    sums.append(&mut stack);
    sums.retain(|sum| sum.largest.is_some() && sum.has_counts);
    sums
}

const CACHE_BITS: u32 = 11;

/// A cache of one formula's scores by packed word. `Cell` lets leaves use a shared reference.
pub struct ScoreCache([Cell<[Score; 2]>; 1 << CACHE_BITS]);

impl ScoreCache {
    pub fn new() -> Self {
        // `Score::MAX` marks an empty entry, since no packed word is that large.
        Self([const { Cell::new([Score::MAX, 0]) }; _])
    }

    #[inline(always)]
    pub fn score(&self, parts: &LinearParts, word: Score) -> Score {
        let hash = (word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &self.0[(hash >> (64 - CACHE_BITS)) as usize];
        if entry.get()[0] != word {
            entry.set([word, parts.score(word)]);
        }
        entry.get()[1]
    }
}
