//! A sheet as a LaTeX `tabular`, cut and rounded to go in a paper.

use super::{Cell, Sheet, stem};

/// With these a table of results is wider than a page.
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

struct Column {
    heading: String,
    is_text: bool,
    cells: Vec<String>,
}

impl Sheet {
    /// Has those of the `chosen` columns that the sheet does, or failing that its main ones.
    pub fn to_latex(&self, chosen: &[String]) -> String {
        let mut kept: Vec<usize> = chosen.iter().filter_map(|name| self.column(name)).collect();
        let all = 0..self.columns.len();
        if kept.is_empty() {
            kept.extend(all.clone().filter(|&at| self.rows.is_empty() || self.is_main(at)));
        }
        let is_interval = |low: &usize, high: &usize| self.ends(*low) == Some([*low, *high]);
        let columns: Vec<Column> = kept.chunk_by(is_interval).map(|at| self.typeset(at)).collect();

        let mut text = "% Needs \\usepackage{booktabs}.\n".to_owned();
        let left_out: Vec<_> =
            all.filter(|at| !kept.contains(at)).map(|at| escape(&self.columns[at])).collect();
        if !left_out.is_empty() {
            text += &format!("% Left out: {}.\n", left_out.join(", ").replace("\\_", "_"));
        }
        let line = |cell: &dyn Fn(&Column) -> &str| {
            columns.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
        };
        let alignment: String =
            columns.iter().map(|column| if column.is_text { 'l' } else { 'r' }).collect();
        text += &format!("\\begin{{tabular}}{{{alignment}}}\n\\toprule\n");
        text += &line(&|column| &column.heading);
        text += "\\midrule\n";
        text.extend((0..self.rows.len()).map(|row| line(&|column| &column.cells[row])));
        text + "\\bottomrule\n\\end{tabular}\n"
    }

    fn is_main(&self, at: usize) -> bool {
        let is_always = |same: &Cell| self.cells(at).all(|cell| cell == same);
        let is_blank = |at: usize| self.cells(at).all(|cell| *cell == Cell::Empty);
        match self.columns[at].as_str() {
            "rules" => !is_always(&self.rows[0][at]),
            "forfeits" => !is_always(&Cell::Whole(0)),
            name if DETAILS.contains(&name) => false,
            _ => !self.ends(at).unwrap_or([at, at]).into_iter().all(is_blank),
        }
    }

    /// The columns of the interval that this one is an end of, or the estimate for.
    fn ends(&self, at: usize) -> Option<[usize; 2]> {
        let stem = stem(&self.columns[at]);
        Some([self.column(&format!("{stem}_low"))?, self.column(&format!("{stem}_high"))?])
    }

    /// One column, or the two ends of an interval as one.
    fn typeset(&self, columns: &[usize]) -> Column {
        let (name, places) = (&self.columns[columns[0]], self.rounded_places(columns[0]));
        let typeset = |cell: &Cell, blank: &str| match cell {
            Cell::Empty => blank.to_owned(),
            Cell::Text(text) => escape(text),
            number => number.shown(places).replace('-', "$-$"),
        };
        let cell = |row: &Vec<Cell>| match *columns {
            [low, high] if [&row[low], &row[high]] != [&Cell::Empty; 2] => {
                let (low, high) =
                    (typeset(&row[low], "$-\\infty$"), typeset(&row[high], "$\\infty$"));
                format!("{{[}}{low}, {high}]")
            }
            _ => typeset(&row[columns[0]], ""),
        };
        let heading = if columns.len() == 2 { "95% interval".into() } else { capitalised(name) };
        Column {
            heading: escape(&heading),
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

/// Prints as it was typed, and can start no command.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped.push_str("\\textbackslash{}"),
            '^' => escaped.push_str("\\textasciicircum{}"),
            '~' => escaped.push_str("\\textasciitilde{}"),
            '<' => escaped.push_str("\\textless{}"),
            '>' => escaped.push_str("\\textgreater{}"),
            '|' => escaped.push_str("\\textbar{}"),
            '`' => escaped.push_str("\\textasciigrave{}"),
            '"' => escaped.push_str("\\texttt{\\char34}"),
            // At the start of a row these would be read as part of the command before them.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            // Two would merge into one sign.
            '-' | '\'' | ',' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            ' ' if escaped.is_empty() => {}
            _ if c.is_control() => escaped.push('~'),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::row;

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
