//! Evaluations that have names.

use super::evaluation::Evaluation;
use super::feature::Feature;
use super::program::{Binary, Op, difference};
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::rules::Rules;

#[derive(Clone, Debug, Default)]
pub struct Definitions {}

impl Definitions {
    pub fn compile(&self, name: &str, rules: Rules) -> Result<Evaluation> {
        let terms: Vec<(f64, Feature)> = match name {
            "nilsson" => vec![(1.0, Feature::Open)],
            "standard" => (1..rules.k()).map(|n| (n.pow(2) as f64, Feature::Line(n))).collect(),
            _ => {
                let guess = did_you_mean(name, ["nilsson", "standard"]);
                return Err(Error::input(format!("unknown evaluation {}", quoted(name)))
                    .fix(format!("{guess}`ttt-lab list evals` shows them all")));
            }
        };
        let mut ops = vec![Op::Number(0.0)];
        for (weight, feature) in terms {
            ops.extend(difference(feature));
            ops.extend([Op::Number(weight), Op::Binary(Binary::Multiply), Op::Binary(Binary::Add)]);
        }
        Ok(Evaluation::new(&ops, rules))
    }
}
