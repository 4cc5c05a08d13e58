//! Recognises a formula as a weighted sum of features, by running it on symbols.

use num_rational::Ratio;

use super::bytecode::{Binary, Op, Unary};
use super::features::{Count, Owner, UpdateRule};

/// The values of `first` and `turn`, which are the same at every leaf of one search.
#[derive(Clone, Copy)]
pub struct KnownSides {
    pub me_is_x: bool,
    pub my_turn: bool,
}

#[derive(Clone, Copy)]
pub enum Weight {
    /// Fractions keep ties exact: `f / 3` prefers the same moves as `f`. Both parts fit in 63 bits,
    /// so that a sum or a product cannot overflow.
    Exact(Ratio<i128>),
    Approximate(f64),
}

impl Weight {
    /// The shortest decimal that reads as `number`: 0.1 is one tenth, not the nearest double.
    fn of(number: f64) -> Self {
        let decimal = (0..=15).map(|places| 10i64.pow(places)).find_map(|power| {
            let whole = (number * power as f64).round();
            (whole.abs() < 1e18 && whole / power as f64 == number)
                .then(|| Ratio::new(whole as i128, power.into()))
        });
        decimal.map_or(Self::Approximate(number), Self::Exact)
    }

    pub fn number(self) -> f64 {
        match self {
            Self::Exact(fraction) => *fraction.numer() as f64 / *fraction.denom() as f64,
            Self::Approximate(number) => number,
        }
    }

    fn apply(self, binary: Binary, other: Self) -> Self {
        let (Self::Exact(a), Self::Exact(b)) = (self, other) else {
            return Self::of(binary.apply(self.number(), other.number()));
        };
        let result = match binary {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide if *b.numer() != 0 => a / b,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
            _ => return Self::of(binary.apply(self.number(), other.number())),
        };
        match result.numer().abs().max(*result.denom()) <= i64::MAX.into() {
            true => Self::Exact(result),
            false => Self::Approximate(Self::Exact(result).number()),
        }
    }
}

/// A sum as its nonzero weights. The constant is the weight of `None`.
pub struct WeightedSum(pub Vec<(Option<Count>, Weight)>);

impl WeightedSum {
    /// `None` if the formula is not linear, given `known`.
    pub fn of(ops: &[Op], known: KnownSides) -> Option<Self> {
        let mut stack: Vec<Option<Self>> = Vec::new();
        for op in ops {
            let mut pop = || stack.pop().flatten();
            let value = match *op {
                Op::Number(number) => Some(Self::term(None, Weight::of(number))),
                Op::Count(ref count) => Some(match count.feature.update_rule() {
                    UpdateRule::Fixed(holds) => {
                        let is_me = count.owner == Owner::Me;
                        let value = holds(known.me_is_x == is_me, known.my_turn == is_me);
                        Self::term(None, Weight::of(value.into()))
                    }
                    _ => Self::term(Some(count.clone()), Weight::of(1.0)),
                }),
                Op::Unary(unary) => pop().and_then(|sum| sum.apply(unary)),
                Op::Binary(binary) => pop().zip(pop()).and_then(|(b, a)| a.combine(binary, b)),
                Op::If => {
                    let (otherwise, then, condition) = (pop(), pop(), pop());
                    let condition = condition.and_then(|sum| sum.constant());
                    condition.and_then(|value| if value.number() == 0.0 { otherwise } else { then })
                }
            };
            stack.push(value);
        }
        stack.pop().flatten()
    }

    fn term(count: Option<Count>, weight: Weight) -> Self {
        Self(vec![(count, weight)]).without_zeros()
    }

    fn without_zeros(mut self) -> Self {
        self.0.retain(|(_, weight)| weight.number() != 0.0);
        self
    }

    fn constant(&self) -> Option<Weight> {
        match self.0[..] {
            [] => Some(Weight::of(0.0)),
            [(None, constant)] => Some(constant),
            _ => None,
        }
    }

    /// Multiplies or divides every weight.
    fn scaled(mut self, binary: Binary, factor: Weight) -> Self {
        for (_, weight) in &mut self.0 {
            *weight = weight.apply(binary, factor);
        }
        self.without_zeros()
    }

    fn apply(self, unary: Unary) -> Option<Self> {
        Some(match unary {
            Unary::Negate => self.scaled(Binary::Multiply, Weight::of(-1.0)),
            Unary::Abs => {
                let sign = self.constant()?.number().signum();
                self.scaled(Binary::Multiply, Weight::of(sign))
            }
            _ => Self::term(None, Weight::of(unary.apply(self.constant()?.number()))),
        })
    }

    fn combine(mut self, binary: Binary, right: Self) -> Option<Self> {
        Some(match (binary, self.constant(), right.constant()) {
            (_, Some(a), Some(b)) => Self::term(None, a.apply(binary, b)),
            (Binary::Multiply, Some(factor), _) => right.scaled(binary, factor),
            (Binary::Multiply | Binary::Divide, _, Some(factor)) => self.scaled(binary, factor),
            (Binary::Add | Binary::Subtract, ..) => {
                for (count, weight) in right.0 {
                    match self.0.iter_mut().find(|term| term.0 == count) {
                        Some((_, total)) => *total = total.apply(binary, weight),
                        None => self.0.push((count, Weight::of(0.0).apply(binary, weight))),
                    }
                }
                self.without_zeros()
            }
            _ => return None,
        })
    }
}
