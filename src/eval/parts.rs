//! A formula that is no weighted sum, as arithmetic on a few parts that are.
//!
//! In `min(line2, 3) * centre` the parts are `line2` and `centre`. Each gets some bits of one
//! word, which makes that word a weighted sum that the tables can keep up. A leaf then only does
//! the arithmetic, and seldom even that, since the same few words come again and again.

use std::cell::Cell;
use std::ops::Range;

use super::linear::{KnownSides, Linear, Score};
use super::program::{Binary, Op, StackProgram, Unary};
use crate::board::Rules;

/// What a table's entry has room for.
const WORD_BITS: u32 = 56;
/// Far below where a double stops holding every whole number.
const LARGEST_PART: f64 = 1e12;

pub struct Parts {
    /// The ops of each, and its bits in the word, from the lowest.
    parts: Vec<(Vec<Op>, u32)>,
    /// Its inputs are the parts.
    program: StackProgram,
}

/// The ops that leave one value on the stack.
struct Operand {
    ops: Range<usize>,
    /// If it is a sum with whole weights, a size that no step of it passes. Doubles add those up
    /// exactly, so the tables give the very same number.
    largest: Option<f64>,
    has_counts: bool,
}

impl Parts {
    /// `None` if they need more than a word.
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

    /// The word, as a weighted sum.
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

/// The sums with whole weights that are part of no larger one.
fn largest_sums(ops: &[Op], rules: Rules) -> Vec<Operand> {
    let (mut stack, mut sums) = (Vec::<Operand>::new(), Vec::new());
    for (at, op) in ops.iter().enumerate() {
        let operands = stack.split_off(stack.len() - op.operands());
        let largest = match (op, &operands[..]) {
            (Op::Number(number), _) => Some(number.abs()).filter(|size| size.fract() == 0.0),
            (Op::Count(count), _) => Some(count.feature.ceiling(rules).max(1) as f64),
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

const MEMO_BITS: u32 = 11;

/// The scores of the latest words of one formula. Leaves are scored by a shared reference.
pub struct Memo([Cell<[Score; 2]>; 1 << MEMO_BITS]);

impl Memo {
    pub fn new() -> Self {
        // No word is this large.
        Self([const { Cell::new([Score::MAX, 0]) }; _])
    }

    #[inline(always)]
    pub fn score(&self, parts: &Parts, word: Score) -> Score {
        let hash = (word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = &self.0[(hash >> (64 - MEMO_BITS)) as usize];
        if entry.get()[0] != word {
            entry.set([word, parts.score(word)]);
        }
        entry.get()[1]
    }
}
