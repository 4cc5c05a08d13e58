//! Rows of typed cells, and how they are written so that a spreadsheet reads them unchanged.

mod columns;
mod guard;
mod latex;
mod latex_layout;

use crate::base::text::{DecimalPlaces, decimal, grouped};

pub use columns::Columns;
pub(crate) use columns::columns;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A value that is missing, undefined or unbounded.
    Empty,
    Whole(i128),
    Number(f64),
    /// A user's number that six decimals would spoil. It is written with an exponent.
    Small(f64),
    Text(String),
}

macro_rules! cell_from {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Cell {
            fn from(value: $source) -> Self {
                $make(value)
            }
        }
    )*};
}

cell_from! {
    u64 => |count: u64| Cell::Whole(count.into()),
    i32 => |count: i32| Cell::Whole(count.into()),
    usize => |count: usize| Cell::Whole(count as i128),
    f64 => |number: f64| if number.is_finite() { Cell::Number(number) } else { Cell::Empty },
    String => Cell::Text,
    &str => |text: &str| Cell::Text(text.to_owned()),
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Cell {
    /// A number if `text` is one, and otherwise text.
    pub fn read(text: &str) -> Self {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(Self::Number);
        let typed = text.parse().ok().map(Self::Whole).or(number);
        typed.unwrap_or_else(|| if text.is_empty() { Self::Empty } else { text.into() })
    }

    /// The cell that a CSV field stands for, in either dialect.
    pub fn from_field(field: &str) -> Self {
        match (field.strip_prefix('\''), Self::read(&field.replace(',', "."))) {
            (Some(guarded), _) => guarded.into(),
            (None, Self::Text(_)) => field.into(),
            (None, typed) => typed,
        }
    }

    /// The cell with six significant digits, if it is a number below 0.0001.
    pub fn keeping_digits(self) -> Self {
        let short = self.number().and_then(|number| format!("{number:.5e}").parse().ok());
        let is_spoilt = |it: &f64| it.abs() < 1e-4 && decimal(*it).parse() != Ok(*it);
        short.filter(is_spoilt).map_or(self, Self::Small)
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(count) => Some(count as f64),
            Self::Number(number) | Self::Small(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Whole(count) => count.to_string(),
            Self::Number(number) => decimal(*number),
            Self::Small(number) => format!("{number:e}"),
            Self::Text(text) => text.clone(),
        }
    }

    /// The cell formatted for people. `places` is its column's decimal places, if it has any.
    pub fn shown(&self, places: Option<DecimalPlaces>) -> String {
        match (self, self.number().zip(places)) {
            (_, Some((number, places))) => places.write(number),
            (Self::Whole(count), _) => u64::try_from(*count).map_or_else(|_| self.text(), grouped),
            _ => self.text(),
        }
    }
}

/// A row of cells from values of any type that a cell can hold.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::files::sheet::Cell::from($value)),*] };
}
pub(crate) use row;

#[derive(Clone, Debug)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Sheet {
    /// `columns` holds the column names, separated by commas.
    pub fn new(columns: &str, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let columns = columns.split(',').map(str::to_owned).collect();
        Self { columns, rows: rows.into_iter().collect() }
    }

    /// Adds the `named` columns of a sheet that has as many rows.
    pub fn widen(&mut self, other: Self, named: &[&str]) {
        for (at, name) in other.columns.into_iter().enumerate() {
            if named.contains(&name.as_str()) {
                self.columns.push(name);
                let rows = self.rows.iter_mut().zip(&other.rows);
                rows.for_each(|(row, more)| row.push(more[at].clone()));
            }
        }
    }

    /// The index of the column called `name`, in any letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.eq_ignore_ascii_case(name))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().filter_map(move |row| row.get(column))
    }

    pub fn has_text(&self, column: usize) -> bool {
        self.cells(column).any(|cell| matches!(cell, Cell::Text(_)))
    }

    /// For each column, `<` if it has text, which is aligned left, and otherwise `>`.
    pub fn alignment(&self) -> String {
        (0..self.columns.len()).map(|at| if self.has_text(at) { '<' } else { '>' }).collect()
    }

    /// The decimal places that show a column exactly; `None` if it has only whole numbers.
    pub fn exact_places(&self, column: usize) -> Option<DecimalPlaces> {
        self.fractional(&[column]).map(DecimalPlaces::exact)
    }

    /// The decimal places for display. An estimate and the ends of its interval get the same
    /// number.
    pub fn rounded_places(&self, column: usize) -> Option<DecimalPlaces> {
        let is_alike = |at: &usize| stem(&self.columns[*at]) == stem(&self.columns[column]);
        let alike: Vec<usize> = (0..self.columns.len()).filter(is_alike).collect();
        self.fractional(&alike).map(DecimalPlaces::rounded)
    }

    /// The numbers in these columns; `None` if all are whole counts, or one needs an exponent.
    fn fractional(&self, columns: &[usize]) -> Option<Vec<f64>> {
        let cells = || columns.iter().flat_map(|&column| self.cells(column));
        let has_decimals = cells().any(|cell| matches!(cell, Cell::Number(_)));
        let has_small = cells().any(|cell| matches!(cell, Cell::Small(_)));
        (has_decimals && !has_small).then(|| cells().filter_map(Cell::number).collect())
    }

    pub fn to_csv(&self, dialect: Dialect) -> Vec<u8> {
        let mut bytes = dialect.line(self.columns.iter());
        self.rows.iter().for_each(|row| bytes.extend(dialect.row(row)));
        bytes
    }
}

/// A column name without its suffix: `keep` for `keep_rate`, `keep_low` and `keep_high`.
fn stem(name: &str) -> &str {
    ["_low", "_high", "_rate"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)
}

/// The CSV dialect: commas and decimal points, or semicolons and decimal commas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    decimal_comma: bool,
    /// Whether to use engine revision 1's weaker guard against spreadsheet formulas, since the
    /// files of its runs must match byte for byte.
    guards_starts_only: bool,
}

impl Dialect {
    pub fn new(decimal_comma: bool) -> Self {
        Self { decimal_comma, guards_starts_only: false }
    }

    pub fn of_first_revision(self, is_first: bool) -> Self {
        Self { guards_starts_only: is_first, ..self }
    }

    pub fn delimiter(self) -> u8 {
        if self.decimal_comma { b';' } else { b',' }
    }

    pub fn number(self, number: f64) -> String {
        let text = decimal(number);
        if self.decimal_comma { text.replace('.', ",") } else { text }
    }

    /// One CSV line, with its line break.
    pub fn row(self, cells: &[Cell]) -> Vec<u8> {
        self.line(cells.iter().map(|cell| match cell {
            Cell::Number(number) => self.number(*number),
            Cell::Small(_) if self.decimal_comma => cell.text().replace('.', ","),
            Cell::Text(text) if self.guards_starts_only => guard::start_only(text),
            Cell::Text(text) => guard::whole(text, if self.decimal_comma { ',' } else { ';' }),
            _ => cell.text(),
        }))
    }

    /// One text cell, ready to be copied into many lines.
    pub fn field(self, text: &str) -> Vec<u8> {
        let mut bytes = self.row(&[text.into()]);
        bytes.pop();
        bytes
    }

    pub fn line(self, fields: impl Iterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter())
            .buffer_capacity(256)
            .from_writer(Vec::new());
        let written = writer.write_record(fields).ok().and_then(|()| writer.into_inner().ok());
        written.expect("memory takes any single record")
    }
}

/// One row as a JSON object.
pub fn json_object(columns: &[String], cells: &[Cell]) -> String {
    let quoted = |text: &str| serde_json::to_string(text).expect("JSON holds any text");
    let field = |(column, cell): (&String, &Cell)| match cell {
        Cell::Empty => quoted(column) + ": null",
        Cell::Text(text) => quoted(column) + ": " + &quoted(text),
        number => quoted(column) + ": " + &number.text(),
    };
    format!("{{{}}}", Vec::from_iter(columns.iter().zip(cells).map(field)).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimal_commas_come_with_semicolons() {
        let cells = row![0.617, "a;b", "a,b", f64::NAN, 12_u64];
        assert_eq!(Dialect::new(true).row(&cells), b"0,617;\"a;b\";a,b;;12\n");
        assert_eq!(Dialect::default().row(&cells), b"0.617,a;b,\"a,b\",,12\n");
    }
}
