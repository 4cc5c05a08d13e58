//! A rubric's `pass`: comparisons of a row's columns with values, all of which must hold.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::commands::audit::{UNBEATABLE, UNBEATEN, VERDICTS};
use crate::commands::experiment::TEXT_COLUMNS;
use crate::files::sheet::Cell;

/// Each comparison as it may be typed, with the orders of a cell and the value that meet it. A sign
/// comes before those that it starts with.
const SIGNS: [(&str, &[Ordering]); 10] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("==", &[Equal]),
    ("!=", &[Less, Greater]),
    ("≥", &[Greater, Equal]),
    ("≤", &[Less, Equal]),
    ("≠", &[Less, Greater]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("=", &[Equal]),
];
/// The end of the name of a column that counts something.
const COUNTS: [&str; 7] = ["wins", "draws", "losses", "forfeits", "games", "positions", "nodes"];
const FORM: &str = "write a column, a comparison and a value, as in `pass = \"score >= 0.9\"`";

pub struct Condition {
    comparisons: Vec<Comparison>,
}

struct Comparison {
    column: String,
    /// The column's index in the study's rows.
    at: usize,
    sign: &'static str,
    orders: &'static [Ordering],
    value: Cell,
}

impl Condition {
    /// Reads the `items` of `pass`, each of which may join comparisons with `and`.
    pub fn read(items: &[String], columns: &[String]) -> Result<Self> {
        let text = items.join(" and ").to_lowercase();
        let comparisons = text.split(" and ").map(|part| Comparison::read(part.trim(), columns));
        Ok(Self { comparisons: comparisons.collect::<Result<_>>()? })
    }

    pub fn is_met(&self, row: &[Cell]) -> bool {
        self.comparisons.iter().all(|comparison| comparison.is_met(row))
    }

    /// Whether `row` falls short in a column whose name has this `word`.
    pub fn fails_in(&self, row: &[Cell], word: &str) -> bool {
        self.comparisons.iter().any(|it| it.column.contains(word) && !it.is_met(row))
    }

    pub fn text(&self) -> String {
        self.join(&|it| format!("{} {} {}", it.column, it.sign, it.value.text()))
    }

    /// The values that `row` has in the compared columns, such as `score = 0.85`.
    pub fn values_text(&self, row: &[Cell]) -> String {
        self.join(&|it| match &row[it.at] {
            Cell::Empty => format!("no {}", it.column),
            cell => format!("{} = {}", it.column, cell.text()),
        })
    }

    fn join(&self, text: &dyn Fn(&Comparison) -> String) -> String {
        self.comparisons.iter().map(text).collect::<Vec<_>>().join(" and ")
    }
}

impl Comparison {
    fn read(text: &str, columns: &[String]) -> Result<Self> {
        let (column, rest) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0));
        let split = |&(sign, orders)| Some((sign, orders, rest.trim().strip_prefix(sign)?));
        let parts = SIGNS.iter().find_map(split).filter(|_| !column.is_empty());
        let (sign, orders, value): (&str, _, &str) = parts
            .ok_or_else(|| Error::input(format!("{} compares nothing", quoted(text))).fix(FORM))?;
        let at = columns.iter().position(|known| known == column).ok_or_else(|| {
            let guess = did_you_mean(column, columns.iter().map(String::as_str));
            Error::input(format!("there is no column {}", quoted(column)))
                .fix(format!("{guess}the columns are {}", columns.join(", ")))
        })?;
        let value = value.trim().trim_matches(['\'', '"']);
        let percent = value.strip_suffix('%').and_then(|share| Cell::read(share.trim()).number());
        let value = percent.map_or_else(|| Cell::read(value), |percent| (percent / 100.0).into());
        let comparison = Self { column: column.to_owned(), at, sign, orders, value };
        match comparison.why_pointless(percent.is_some()) {
            Some(fix) => Err(Error::input(format!("bad comparison {}", quoted(text))).fix(fix)),
            None => Ok(comparison),
        }
    }

    /// The advice for a value that the column cannot have, which would pass or fail a whole class.
    fn why_pointless(&self, is_percent: bool) -> Option<String> {
        let (column, text) = (self.column.as_str(), self.value.text());
        let is_share = column == "score" || column.ends_with("_rate") || column.starts_with("p_");
        let is_order = self.orders.contains(&Less) != self.orders.contains(&Greater);
        match (TEXT_COLUMNS.contains(&column), self.value.number()) {
            (true, _) if is_order => Some(format!("`{column}` holds words: use `==` or `!=`")),
            (true, _) if column == "verdict" && !VERDICTS.contains(&text.as_str()) => {
                let guess = did_you_mean(&text, VERDICTS);
                Some(format!("{guess}the verdicts are {}", VERDICTS.join(", ")))
            }
            (false, None) => Some(format!("compare `{column}` with one number, such as 0.9")),
            (false, Some(share)) if is_share && !(0.0..=1.0).contains(&share) => {
                Some(format!("`{column}` runs from 0 to 1: write 0.9 or 90%"))
            }
            _ if is_percent && COUNTS.iter().any(|word| column.ends_with(word)) => {
                Some(format!("`{column}` is a count, not a share: write it without `%`"))
            }
            _ => None,
        }
    }

    /// Compares the cell as the study's CSV file shows it. An empty cell meets nothing.
    fn is_met(&self, row: &[Cell]) -> bool {
        // An outside program can only ever be unbeaten, so the two verdicts count as one.
        let [own, wanted] = [&row[self.at], &self.value]
            .map(|cell| cell.text().to_lowercase().replace(UNBEATABLE, UNBEATEN));
        let order = match [&own, &wanted].map(|text| Cell::read(text).number()) {
            [Some(own), Some(wanted)] => own.total_cmp(&wanted),
            _ => own.cmp(&wanted),
        };
        !own.is_empty() && self.orders.contains(&order)
    }
}
