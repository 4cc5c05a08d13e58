//! A formula as terms and their weights.

use crate::error::{Error, Result};
use crate::eval::{Definitions, Formula};
use crate::rules::Rules;
use crate::units::decimal;

const MOST_TERMS: usize = 64;

pub struct Terms {
    /// Each without its sign and leading number.
    texts: Vec<String>,
    pub formulas: Vec<Formula>,
    /// As the formula was written.
    pub weights: Vec<f64>,
}

impl Terms {
    pub fn read(text: &str, definitions: &Definitions, rules: Rules) -> Result<Self> {
        let whole = definitions.parse(text, rules)?;
        if whole.terms.len() > MOST_TERMS {
            return Err(Error::input(format!("{} terms are too many to tune", whole.terms.len()))
                .fix(format!("the most is {MOST_TERMS}; terms in parentheses share a weight")));
        }
        let (weights, texts): (Vec<f64>, Vec<String>) =
            whole.terms.iter().map(|term| split_weight(&term.text)).unzip();
        let is_tuned = |word: &str| word.eq_ignore_ascii_case(super::TUNED);
        if texts
            .iter()
            .any(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_tuned))
        {
            return Err(Error::input("a term names `tuned`, which is to be the result's name")
                .fix("rename it in its file, or tune it whole with `--eval tuned`"));
        }
        let formulas =
            texts.iter().map(|text| definitions.parse(text, rules)).collect::<Result<_>>()?;
        Ok(Self { texts, formulas, weights })
    }

    pub fn formula(&self, weights: &[f64]) -> String {
        let term = |(weight, text): (&f64, &String)| {
            format!("{} {}*{text}", if *weight < 0.0 { '-' } else { '+' }, decimal(weight.abs()))
        };
        let terms: Vec<String> = weights.iter().zip(&self.texts).map(term).collect();
        terms.join(" ").trim_start_matches("+ ").to_owned()
    }
}

/// `- 8*line3` as -8 and `line3`.
fn split_weight(term: &str) -> (f64, String) {
    let term = term.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut depth = 0;
    let is_comparison = term.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && "<>=≤≥".contains(c)
    });
    if is_comparison {
        return (1.0, format!("({term})"));
    }
    let unsigned = term.trim_start_matches('+').trim_start();
    let (sign, unsigned) = unsigned
        .strip_prefix(['-', '−', '–'])
        .map_or((1.0, unsigned), |rest| (-1.0, rest.trim_start()));
    let weighted = unsigned
        .split_once('*')
        .and_then(|(number, rest)| Some((number.trim().parse().ok()?, rest)));
    let (weight, text) =
        weighted.filter(|(weight, _): &(f64, _)| weight.is_finite()).unwrap_or((1.0, unsigned));
    (sign * weight, text.trim().to_owned())
}

/// Only ratios matter. This scales the weights so that the term that sways the value most moves
/// it by about 100 from one position to another, which leaves whole numbers fine enough.
pub fn rounded(weights: &[f64], spreads: &[f64]) -> Vec<f64> {
    let sway = weights
        .iter()
        .zip(spreads)
        .map(|(weight, spread)| weight.abs() * spread)
        .fold(0.0, f64::max);
    let round = |(weight, &spread): (&f64, &f64)| {
        let precision = if spread > 20.0 {
            1000.0
        } else if spread > 2.0 {
            10.0
        } else {
            1.0
        };
        if spread > 0.0 && sway > 0.0 {
            (100.0 * weight / sway * precision).round() / precision
        } else {
            0.0
        }
    };
    weights.iter().zip(spreads).map(round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Game, Side};

    #[test]
    fn a_formula_keeps_its_value_when_split_and_joined() {
        let (definitions, rules) = (Definitions::default(), Rules::CONNECT_FOUR);
        let game = Game::from_moves(rules, "44533256").unwrap();
        let value = |text: &str| definitions.parse(text, rules).unwrap().value(&game, Side::X);
        for text in [
            "-2*me.line1 - 0.5*opp.line2/4 + cells",
            "galli",
            "allis",
            "me.open + 1 > 7",
            "-me.open < 3",
            "1 - -3*me.cells",
        ] {
            let terms = Terms::read(text, &definitions, rules).unwrap();
            assert_eq!(value(&terms.formula(&terms.weights)), value(text), "{text}");
        }
    }
}
