//! Lays a table's columns out in LaTeX, within the width of a page of the class `article`.

/// The page's text width less a paragraph indent. All widths are in points.
const PAGE: f64 = 330.0;
/// The space between columns, in a default `tabular` and in a compact one.
const DEFAULT_GAP: f64 = 12.0;
const COMPACT_GAP: f64 = 8.0;
/// A compact table wraps text that is wider than this, in points.
const WIDEST_TEXT: f64 = 130.0;
/// A narrower limit for text, used if it saves splitting the table.
const NARROW_TEXT: f64 = 80.0;
/// The greatest width of the key columns, which every part of a split table repeats.
const WIDEST_KEY: f64 = PAGE - WIDEST_TEXT - COMPACT_GAP;
/// A long word in a wrapped cell may be broken after this many characters.
const LONGEST_RUN: usize = 12;

pub struct LatexColumn {
    pub heading: String,
    pub is_text: bool,
    pub cells: Vec<LatexCell>,
}

/// A cell's plain text, and its LaTeX source.
pub struct LatexCell {
    pub plain: String,
    pub source: String,
}

/// A column whose heading and cells are LaTeX source.
#[derive(Clone)]
struct Typeset {
    alignment: char,
    heading: String,
    cells: Vec<String>,
    width: f64,
}

/// One `tabular`. If it must, it wraps headings and long text, and then puts the columns that do
/// not fit in further parts below the first.
pub fn tabular(columns: &[LatexColumn]) -> String {
    let unwrapped: Vec<_> = columns.iter().map(LatexColumn::on_one_line).collect();
    if width(&unwrapped, DEFAULT_GAP) + DEFAULT_GAP <= PAGE {
        return part(&unwrapped, false);
    }
    let compact =
        |text_width| Vec::from_iter(columns.iter().map(|column| column.compact(text_width)));
    let mut choices = [WIDEST_TEXT, NARROW_TEXT].into_iter().map(compact);
    if let Some(fitting) = choices.find(|columns| width(columns, COMPACT_GAP) <= PAGE) {
        return part(&fitting, true);
    }
    let compact = compact(WIDEST_TEXT);
    let (key, rest) = compact.split_at(key_length(&compact));
    let mut parts = vec![key.to_vec()];
    for column in rest {
        let fits = |part: &&mut Vec<Typeset>| {
            width(part, COMPACT_GAP) + COMPACT_GAP + column.width <= PAGE
        };
        match parts.last_mut().filter(fits) {
            Some(part) => part.push(column.clone()),
            None => parts.push([key, std::slice::from_ref(column)].concat()),
        }
    }
    let parts: Vec<_> = parts.iter().map(|columns| part(columns, true)).collect();
    format!(
        "\\begin{{tabular}}{{@{{}}l@{{}}}}\n{}\\end{{tabular}}\n",
        parts.join("\\\\ \\addlinespace[1em]\n")
    )
}

/// How many of the first columns it takes to tell the rows apart, as far as there is room.
fn key_length(columns: &[Typeset]) -> usize {
    let are_distinct = |&count: &usize| {
        let key =
            |row: usize| Vec::from_iter(columns[..count].iter().map(|column| &column.cells[row]));
        let mut keys = std::collections::HashSet::new();
        (0..columns[0].cells.len()).all(|row| keys.insert(key(row)))
    };
    let lengths = (1..=columns.len().min(3))
        .take_while(|&count| width(&columns[..count], COMPACT_GAP) <= WIDEST_KEY);
    lengths.clone().find(are_distinct).or(lengths.last()).unwrap_or(0)
}

fn width(columns: &[Typeset], gap: f64) -> f64 {
    columns.iter().map(|column| column.width + gap).sum::<f64>() - gap
}

fn part(columns: &[Typeset], is_compact: bool) -> String {
    let line = |cell: &dyn Fn(&Typeset) -> &str| {
        columns.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let alignments: Vec<_> = columns.iter().map(|column| column.alignment.to_string()).collect();
    let alignments = match is_compact {
        true => {
            format!("@{{}}{}@{{}}", alignments.join(&format!("@{{\\hspace{{{COMPACT_GAP}pt}}}}")))
        }
        false => alignments.concat(),
    };
    let rows = columns.first().map_or(0, |column| column.cells.len());
    let mut text = format!("\\begin{{tabular}}{{{alignments}}}\n\\toprule\n");
    text += &line(&|column| &column.heading);
    text += "\\midrule\n";
    text.extend((0..rows).map(|row| line(&|column| &column.cells[row])));
    text + "\\bottomrule\n\\end{tabular}\n"
}

impl LatexColumn {
    fn cells_width(&self) -> f64 {
        self.cells.iter().map(|cell| text_width(&cell.plain)).fold(0.0, f64::max)
    }

    fn on_one_line(&self) -> Typeset {
        Typeset {
            alignment: if self.is_text { 'l' } else { 'r' },
            heading: escape(&self.heading),
            cells: self.cells.iter().map(|cell| cell.source.clone()).collect(),
            width: self.cells_width().max(text_width(&self.heading)),
        }
    }

    fn compact(&self, widest_text: f64) -> Typeset {
        let alignment = if self.is_text { 'l' } else { 'r' };
        let widest_word = self.heading.split(' ').map(text_width).fold(0.0, f64::max);
        let width = self.cells_width().max(widest_word).min(if self.is_text {
            widest_text
        } else {
            WIDEST_TEXT
        });
        let cell = |cell: &LatexCell| match text_width(&cell.plain) > width {
            true => wrapped(&cell.plain, width, 't'),
            false => cell.source.clone(),
        };
        let mut lines: Vec<String> = Vec::new();
        for word in self.heading.split(' ') {
            match lines.last_mut().filter(|line| text_width(&format!("{line} {word}")) <= width) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
        let lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
        let heading = match &lines[..] {
            _ if widest_word > width => wrapped(&self.heading, width, 'b'),
            [line] => line.clone(),
            _ => format!("\\shortstack[{alignment}]{{{}}}", lines.join("\\strut\\\\") + "\\strut"),
        };
        Typeset { alignment, heading, cells: self.cells.iter().map(cell).collect(), width }
    }
}

/// `text` in a box of several lines, whose top or bottom one is on the row's `baseline`.
fn wrapped(text: &str, width: f64, baseline: char) -> String {
    let breakable = |word: &str| {
        let mut length = 0;
        let runs = word.split_inclusive(|c| {
            length = if length + 1 == LONGEST_RUN || "/:,+=".contains(c) { 0 } else { length + 1 };
            length == 0
        });
        runs.map(escape).collect::<Vec<_>>().join("\\allowbreak{}")
    };
    let words: Vec<_> = text.split(' ').map(breakable).collect();
    format!(
        "\\parbox[{baseline}]{{{width:.0}pt}}{{\\raggedright\\strut {}\\strut}}",
        words.join(" ")
    )
}

/// An upper bound on the width of `text` in Computer Modern at 10 points.
fn text_width(text: &str) -> f64 {
    let width = |c| match c {
        'i' | 'l' | '.' | ',' | ':' | ';' | '[' | ']' => 2.8,
        'f' | 'j' | 'r' | 's' | 't' | '(' | ')' | 'I' => 4.0,
        ' ' | 'c' | 'e' | 'z' => 4.5,
        '0'..='9' | 'a' | 'g' | 'o' | '/' | '*' => 5.0,
        'm' | 'w' | '%' => 8.4,
        'a'..='z' => 5.6,
        'M' | 'W' => 10.3,
        '!'..='~' => 7.9,
        _ => 10.3,
    };
    text.chars().map(width).sum()
}

/// Escapes `text` so that LaTeX prints it as typed and runs no command in it.
pub fn escape(text: &str) -> String {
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
            // At the start of a row, LaTeX would take these for arguments of the previous command.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            // Two of these in a row would form a ligature.
            '-' | '\'' | ',' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            ' ' if escaped.is_empty() => {}
            _ if c.is_control() => escaped.push('~'),
            _ => escaped.push(c),
        }
    }
    escaped
}
