//! Text formatting: numbers, shell words and aligned tables.

mod decimal_places;
mod units;

use std::fmt::Display;

use comfy_table::{CellAlignment, Table, presets};

pub use decimal_places::DecimalPlaces;
pub use units::{counted, decimal, grouped, listed, parse_size, size_text};

/// `text` as one word for a POSIX shell, in quotes only if it needs them.
pub fn shell_word(text: &str) -> String {
    // `shlex` would also quote the `=` and `,` in agent specs, which are safe in a shell.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./@".contains(c);
    if text.starts_with(|c| c != '=') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let word = shlex::Quoter::new().allow_nul(true).quote(text);
    word.expect("only a NUL can be refused").into_owned()
}

/// Quotes a path for a shell, adding `./` if it would otherwise look like a flag.
pub fn path_word(path: &std::path::Path) -> String {
    let text = path.display().to_string();
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

/// A plain-text table. A `<` in `alignment` aligns that column left; the others align right.
pub fn table(
    header: &[impl Display],
    alignment: &str,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    aligned(header.iter().map(ToString::to_string).collect(), alignment, &mut rows.into_iter())
}

fn aligned(
    header: Vec<String>,
    alignment: &str,
    rows: &mut dyn Iterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        let left = alignment.as_bytes().get(at) == Some(&b'<');
        column.set_cell_alignment(if left { CellAlignment::Left } else { CellAlignment::Right });
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
