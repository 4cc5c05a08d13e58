//! A sheet as a LaTeX `tabular`, cut and rounded to go in a paper.

use super::latex_layout::{LatexCell, LatexColumn, escape, tabular};
use super::{Cell, Sheet, stem};
use crate::base::sort::SharedSort;

/// Columns left out by default, since they make a table of results wider than a page.
const DETAILS: [&str; 10] = [
    "distinct_games",
    "nodes_per_move",
    "nodes_per_second",
    "los",
    "x_wins",
    "x_draws",
    "x_losses",
    "o_wins",
    "o_draws",
    "o_losses",
];

/// Prefixes of a grade's columns that repeat its main ones for one stage of the game.
const STAGES: [&str; 3] = ["opening_", "middle_", "end_"];

impl Sheet {
    /// The table with whichever `chosen` columns the sheet has or, if none, with its main columns.
    pub fn to_latex(&self, chosen: &[String]) -> String {
        let mut kept: Vec<usize> = chosen.iter().filter_map(|name| self.column(name)).collect();
        let all = 0..self.columns.len();
        if kept.is_empty() {
            kept.extend(all.clone().filter(|&at| self.rows.is_empty() || self.is_main(at)));
            kept.shared_sort_by_key(|&at| self.estimate_of(at).unwrap_or(at));
        }
        let is_interval = |low: &usize, high: &usize| self.ends(*low) == Some([*low, *high]);
        let groups: Vec<_> = kept.chunk_by(is_interval).collect();
        let has_several_intervals = groups.iter().filter(|group| group.len() == 2).count() > 1;
        let columns: Vec<_> =
            groups.iter().map(|at| self.typeset(at, has_several_intervals)).collect();

        let mut text = "% Needs \\usepackage{booktabs}.\n".to_owned();
        let left_out: Vec<_> =
            all.filter(|at| !kept.contains(at)).map(|at| escape(&self.columns[at])).collect();
        if !left_out.is_empty() {
            text += &format!("% Left out: {}.\n", left_out.join(", ").replace("\\_", "_"));
        }
        text + &tabular(&columns)
    }

    fn is_main(&self, at: usize) -> bool {
        let is_always = |same: &Cell| self.cells(at).all(|cell| cell == same);
        let is_blank = |at: usize| self.cells(at).all(|cell| *cell == Cell::Empty);
        match self.columns[at].as_str() {
            "rules" => !is_always(&self.rows[0][at]),
            "forfeits" | "estimates" => !is_always(&Cell::Whole(0)),
            name if DETAILS.contains(&name) => false,
            name if STAGES.iter().any(|stage| name.starts_with(stage)) => false,
            _ => !self.ends(at).unwrap_or([at, at]).into_iter().all(is_blank),
        }
    }

    /// The `_low` and `_high` columns of the interval that column `at` belongs to.
    fn ends(&self, at: usize) -> Option<[usize; 2]> {
        let stem = stem(&self.columns[at]);
        Some([self.column(&format!("{stem}_low"))?, self.column(&format!("{stem}_high"))?])
    }

    /// The column of the estimate, if column `at` is an end of its interval.
    fn estimate_of(&self, at: usize) -> Option<usize> {
        let stem = stem(&self.columns[at]);
        self.ends(at).filter(|ends| ends.contains(&at))?;
        self.column(stem).or_else(|| self.column(&format!("{stem}_rate")))
    }

    /// Formats one column, or the two ends of an interval as one column.
    fn typeset(&self, columns: &[usize], names_intervals: bool) -> LatexColumn {
        let (name, places) = (&self.columns[columns[0]], self.rounded_places(columns[0]));
        let is_p_value = matches!(name.as_str(), "p_value" | "p_holm");
        let plain = |cell: &Cell, blank: &str| match cell {
            Cell::Empty => blank.to_owned(),
            Cell::Number(..0.001) if is_p_value => "< 0.001".to_owned(),
            Cell::Number(p) if is_p_value => format!("{p:.3}"),
            cell => cell.shown(places),
        };
        let cell = |row: &Vec<Cell>| {
            let plain = match *columns {
                [low, high] if [&row[low], &row[high]] != [&Cell::Empty; 2] => {
                    format!("[{}, {}]", plain(&row[low], "-∞"), plain(&row[high], "∞"))
                }
                _ => plain(&row[columns[0]], ""),
            };
            let source = match row[columns[0]] {
                Cell::Text(_) => escape(&plain),
                _ => escape(&plain).replace('-', "$-$").replace('∞', "$\\infty$").replace("$$", ""),
            };
            LatexCell { plain, source }
        };
        let heading = match columns {
            [_] => capitalised(name),
            _ if names_intervals => format!("{} 95% interval", capitalised(stem(name))),
            _ => "95% interval".into(),
        };
        LatexColumn {
            heading,
            is_text: self.has_text(columns[0]),
            cells: self.rows.iter().map(cell).collect(),
        }
    }
}

fn capitalised(name: &str) -> String {
    let mut words = name.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::sheet::row;

    #[test]
    fn an_interval_is_one_column_and_is_rounded_as_its_estimate_is() {
        let sheet = Sheet::new(
            "rules,agent,games,elo,elo_low,elo_high,los",
            [
                row!["3x3", "[a_b] 5% \\x", 1000, -12.34, -150.0, 3.0, 0.5],
                row!["3x3", "c--d", 20, f64::NAN, 99.6, f64::INFINITY, 1.0],
            ],
        );
        let expected = r"% Needs \usepackage{booktabs}.
% Left out: rules, los.
\begin{tabular}{lrrr}
\toprule
Agent & Games & Elo & 95\% interval \\
\midrule
{[}a\_b] 5\% \textbackslash{}x & 1,000 & $-$12 & {[}$-$150, 3] \\
c-{}-d & 20 &  & {[}100, $\infty$] \\
\bottomrule
\end{tabular}
";
        assert_eq!(sheet.to_latex(&[]), expected);
    }
}
