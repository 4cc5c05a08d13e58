//! A formula as terms and their weights.

use super::tuning::TUNED;
use super::weights::weight_text;
use crate::base::error::{Error, Result, message, quoted, set};
use crate::board::{Move, Rules, moves_text};
use crate::eval::{Definitions, Formula, Grid, is_condition};

const MAX_TERMS: usize = 64;

pub struct Terms {
    terms: Vec<TunedTerm>,
    /// The term that each weight multiplies.
    pub formulas: Vec<Formula>,
    /// The weights in the formula as it was written.
    pub weights: Vec<f64>,
    rules: Rules,
    /// The sets of a table's cells that share a weight.
    groups: Vec<Vec<Move>>,
}

enum TunedTerm {
    /// A term with one weight, stored without its sign and leading number.
    Plain(String),
    /// A table, with one weight for each group of cells. The text is `me.`, `opp.` or empty.
    Table(&'static str),
}

impl Terms {
    pub fn read(text: &str, definitions: &Definitions, rules: Rules, untied: bool) -> Result<Self> {
        let whole = definitions.parse(text, rules)?;
        let (weights, texts): (Vec<f64>, Vec<String>) = whole.terms().map(split_weight).unzip();
        if texts.len() > MAX_TERMS {
            return Err(Error::input(format!("{} terms are too many to tune", texts.len()))
                .fix(format!("the most is {MAX_TERMS}; terms in parentheses share a weight")));
        }
        // A formula that uses `tuned` would make the output file's definition circular.
        if let Some(text) = texts.iter().find(|it| definitions.used_by(it).contains_key(TUNED)) {
            let term = quoted(text);
            let cause =
                format!("the term {term} depends on `{TUNED}`, which is to be the result's name");
            let fix = format!("rename `{TUNED}` in its file, or tune it whole with ");
            return Err(Error::input(cause).fix(message![fix, set("eval", TUNED)]));
        }
        let groups = cell_groups(rules, untied);
        let mut read =
            Self { terms: Vec::new(), formulas: Vec::new(), weights: Vec::new(), rules, groups };
        for (weight, text) in weights.into_iter().zip(texts) {
            let formula = definitions.parse(&text, rules)?;
            let Some((side, table)) = formula.lone_table() else {
                read.terms.push(TunedTerm::Plain(text));
                read.formulas.push(formula);
                read.weights.push(weight);
                continue;
            };
            for cells in &read.groups {
                let total: f64 = cells.iter().map(|&cell| table.number(cell)).sum();
                let stones = format!("{side}at({})", moves_text(cells));
                read.formulas.push(Formula::parse(&stones, rules)?);
                read.weights.push(weight * total / cells.len() as f64);
            }
            read.terms.push(TunedTerm::Table(side));
        }
        Ok(read)
    }

    pub fn formula(&self, weights: &[f64]) -> String {
        let mut weights = weights.iter().copied();
        let term = |term: &TunedTerm| match term {
            TunedTerm::Plain(text) => {
                let weight = weights.next().expect("each term has a weight");
                let sign = if weight < 0.0 { '-' } else { '+' };
                format!("{sign} {}*{text}", weight_text(weight.abs()))
            }
            TunedTerm::Table(side) => {
                let mut rows = vec![vec![0.0; self.rules.columns()]; self.rules.rows()];
                for (group, weight) in self.groups.iter().zip(&mut weights) {
                    group.iter().for_each(|cell| rows[cell.row()][cell.column()] = weight);
                }
                rows.reverse();
                format!("+ {side}table({})", Grid(rows))
            }
        };
        let terms: Vec<String> = self.terms.iter().map(term).collect();
        terms.join(" ").trim_start_matches("+ ").to_owned()
    }
}

/// Splits a term such as `- 8*line3` into -8 and `line3`.
fn split_weight(term: &str) -> (f64, String) {
    // Keep the line breaks of a pasted table with `#` comments, since a break ends each comment.
    let has_comment = term.contains('#') && term.contains('\n');
    let words: Vec<&str> = term.split_whitespace().collect();
    let term = if has_comment { term.to_owned() } else { words.join(" ") };
    if is_condition(&term) {
        return (1.0, format!("({term})"));
    }
    let unsigned = term.trim_start_matches('+').trim_start();
    let (sign, unsigned) = unsigned
        .strip_prefix(['-', '−', '–'])
        .map_or((1.0, unsigned), |rest| (-1.0, rest.trim_start()));
    let weighted = unsigned
        .split_once('*')
        .filter(|(_, rest)| !rest.starts_with('*'))
        .and_then(|(number, rest)| Some((number.trim().parse().ok()?, rest)));
    let (weight, text) =
        weighted.filter(|(weight, _): &(f64, _)| weight.is_finite()).unwrap_or((1.0, unsigned));
    (sign * weight, text.trim().to_owned())
}

/// Groups each cell with its images under the board's symmetries, unless they are `untied`.
fn cell_groups(rules: Rules, untied: bool) -> Vec<Vec<Move>> {
    let symmetries: Vec<_> = rules.symmetries().filter(|&at| at == 0 || !untied).collect();
    let mut groups: Vec<Vec<Move>> = Vec::new();
    for cell in Move::all(rules) {
        let is_image = |first: Move| symmetries.iter().any(|&at| first.image(at, rules) == cell);
        match groups.iter_mut().find(|group| is_image(group[0])) {
            Some(group) => group.push(cell),
            None => groups.push(vec![cell]),
        }
    }
    groups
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
            "2*me.line1 and not opp.line3",
            "2**3*cells - me.line1^2",
        ] {
            let terms = Terms::read(text, &definitions, rules, true).unwrap();
            assert_eq!(value(&terms.formula(&terms.weights)), value(text), "{text}");
        }
    }
}
