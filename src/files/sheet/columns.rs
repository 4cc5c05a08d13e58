//! The one definition of a table: its columns, and how each gets its cell from a row.

use super::{Cell, Sheet};

type CellOf<R> = fn(&R) -> Cell;
type NamedCell<R> = (String, Box<dyn Fn(&R) -> Cell + Send + Sync>);

pub struct Columns<R>(Vec<NamedCell<R>>);

/// Defines a table's columns, as in `columns![row: Summary; "agent" => row.agent()]`.
macro_rules! columns {
    ($row:ident: $kind:ty; $($name:literal => $value:expr),* $(,)?) => {
        $crate::files::sheet::Columns::<$kind>::of(&[
            $(($name, |$row: &$kind| $crate::files::sheet::Cell::from($value))),*
        ])
    };
}
pub(crate) use columns;

impl<R> Columns<R> {
    pub fn none() -> Self {
        Self(Vec::new())
    }

    #[inline(never)]
    pub fn of(columns: &[(&str, CellOf<R>)]) -> Self
    where
        R: 'static,
    {
        columns.iter().fold(Self::none(), |all, &(name, cell)| all.with(name, cell))
    }

    /// Adds a trailing column.
    pub fn with(
        mut self,
        name: impl ToString,
        cell: impl Fn(&R) -> Cell + Send + Sync + 'static,
    ) -> Self {
        self.0.push((name.to_string(), Box::new(cell)));
        self
    }

    #[inline(never)]
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Appends the columns `more`, if `wanted`.
    pub fn and_if(self, wanted: bool, more: Self) -> Self {
        if wanted { self.and(more) } else { self }
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn cells(&self, row: &R) -> Vec<Cell> {
        self.0.iter().map(|(_, cell)| cell(row)).collect()
    }

    pub fn sheet(&self, rows: &[R]) -> Sheet {
        Sheet { columns: self.names(), rows: rows.iter().map(|row| self.cells(row)).collect() }
    }
}
