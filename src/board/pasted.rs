//! The cells of a board as people and programs print it: in rows of marks, between bars, or as
//! lists. The top row comes first.

use super::game::Side;
use super::moves::Move;
use super::rules::Rules;
use crate::base::error::{Error, Result, message, quoted, setting};
use crate::base::text::counted;

pub const BARS: [char; 4] = ['|', '│', '┃', '║'];

#[derive(Clone, Copy, PartialEq)]
enum CellSymbol {
    Letter(Side),
    Blank,
    Blocked,
    Number(i8),
}

impl CellSymbol {
    fn read(text: &str) -> Option<Self> {
        match text {
            "x" | "X" => Some(Self::Letter(Side::X)),
            "o" | "O" => Some(Self::Letter(Side::O)),
            "" | "." | "-" | "_" | "·" | "b" | "B" | "None" | "null" => Some(Self::Blank),
            "*" => Some(Self::Blocked),
            "+1" => Some(Self::Number(1)),
            "-1" | "−1" => Some(Self::Number(-1)),
            _ if text.starts_with('.') => None,
            // Digits with no point or exponent, such as `001`, are several cells.
            _ if text.len() > 1 && !text.contains(['.', 'e', 'E']) => None,
            _ => {
                let number: f64 = text.parse().ok()?;
                [0, 1, 2, -1].into_iter().find(|&cell| f64::from(cell) == number).map(Self::Number)
            }
        }
    }
}

pub fn is_cell(text: &str) -> bool {
    CellSymbol::read(text).is_some()
}

/// Checks that each `*` among the `symbols` of `cells` is on a blocked cell. On a board of numbers,
/// a blocked cell's 3, as in `Game::marks`, becomes `*`, so that it is not read as a move number.
pub fn read_blocked_marks(
    symbols: &mut [&str],
    cells: impl Iterator<Item = Move>,
    rules: Rules,
) -> Result<()> {
    let number = |symbol: &str| symbol.parse::<f64>().ok();
    let has_threes = rules.is_variant()
        && symbols.iter().all(|symbol| number(symbol).is_some_and(|number| number <= 3.0));
    let is_whole = symbols.len() == rules.cells();
    for (symbol, cell) in symbols.iter_mut().zip(cells) {
        if has_threes && number(symbol) == Some(3.0) && rules.is_blocked(cell) {
            *symbol = "*";
        } else if is_whole && *symbol == "*" && !rules.is_blocked(cell) {
            return Err(Error::input(format!(
                "{cell} is drawn as blocked, but is open in {rules}"
            ))
            .fix(message![
                "write the top row first, and name every blocked cell in ",
                setting("game"),
                format!(", as in `:blocked={cell}`")
            ]));
        }
    }
    Ok(())
}

/// The owner of each cell, in the order of [`Move::all`].
pub fn read_cells(rules: Rules, board: &str) -> Result<Vec<Option<Side>>> {
    let (height, width) = (rules.rows(), rules.columns());
    let rows = if is_list(board) { listed_rows(board, width) } else { drawn_rows(board, rules) };
    let mut symbols = rows.concat();
    read_blocked_marks(&mut symbols, Move::all(rules), rules)?;
    let cells = owners(&symbols)?;
    let is_flat = rows.len() == 1 || is_list(board) && rows.iter().all(|row| row.len() == 1);
    let fault = match rows.iter().position(|row| row.len() != width) {
        _ if is_flat && cells.len() == rules.cells() => return Ok(cells),
        _ if is_flat && cells.len() > width => format!("it has {} cells", cells.len()),
        _ if rows.len() != height => format!("it has {}", counted(rows.len() as u64, "row")),
        Some(at) => {
            format!("row {} from the top has {}", at + 1, counted(rows[at].len() as u64, "cell"))
        }
        None => return Ok(cells),
    };
    Err(Error::input(format!("{fault}, but the game is {height}x{width}")).fix(message![
        "write every row, top first, with `/` between; or choose the size with ",
        setting("game")
    ]))
}

/// Reads all the cells of one board: letters, or else numbers with 1 for X and 2 or -1 for O.
pub fn owners(cells: &[&str]) -> Result<Vec<Option<Side>>> {
    let marks: Vec<_> = cells.iter().map(|cell| CellSymbol::read(cell)).collect();
    let has = |mark| marks.contains(&Some(mark));
    let has_letters = has(CellSymbol::Letter(Side::X)) || has(CellSymbol::Letter(Side::O));
    // On a board with letters or blanks, `0` is more likely a typo for `O` than an empty cell.
    let zero_is_empty = !has_letters && !has(CellSymbol::Blank);
    let has_twos = has(CellSymbol::Number(2));
    // Many programs print an empty cell as its move number. A number above 2 reveals that style.
    let numbers = || {
        cells.iter().enumerate().filter_map(|(at, cell)| Some((at, cell.parse::<usize>().ok()?)))
    };
    let counts_from = |first: &usize| {
        !has(CellSymbol::Number(-1))
            && numbers().all(|(at, number)| number == at + first)
            && numbers().any(|(_, number)| number > 2)
    };
    let first_number = [0, 1].into_iter().find(counts_from).or(has_letters.then_some(1));
    let owner = |(at, mark): (usize, &Option<CellSymbol>)| match *mark {
        Some(CellSymbol::Letter(side)) => Ok(Some(side)),
        Some(CellSymbol::Blank | CellSymbol::Blocked) => Ok(None),
        _ if first_number.is_some_and(|first| cells[at].parse() == Ok(at + first)) => Ok(None),
        Some(CellSymbol::Number(0)) if zero_is_empty => Ok(None),
        Some(CellSymbol::Number(1)) if !has_letters => Ok(Some(Side::X)),
        Some(CellSymbol::Number(2)) if !has_letters => Ok(Some(Side::O)),
        Some(CellSymbol::Number(-1)) if !has_letters && !has_twos => Ok(Some(Side::O)),
        _ => Err(Error::input(format!("{} is not a cell of this board", quoted(cells[at]))).fix(
            "write the letters `X` and `O`, `.` for empty, and `/` between rows;\n\
             or numbers throughout: 1 for X, either 2 or -1 for O, and 0 for empty",
        )),
    };
    marks.iter().enumerate().map(owner).collect()
}

/// Whether `text` starts as a list of Python, NumPy or JSON does.
pub fn is_list(text: &str) -> bool {
    let starts =
        ["[", "((", "('", "(0,", "(1,", "(2,", "(-1,", "(+1,", "array(", "np.array(", "tensor("];
    starts.iter().any(|start| text.trim_start().starts_with(start))
}

/// Whether `text` starts as the coordinates `5,3 4,3` do.
pub fn starts_with_pairs(text: &str) -> bool {
    let is_pair = |word: &&str| {
        word.split_once(',')
            .is_some_and(|(a, b)| [a, b].iter().all(|n| n.len() <= 2 && n.parse::<u8>().is_ok()))
    };
    text.split_whitespace().take(2).filter(is_pair).count() == 2
}

/// Whether `line` is one row of a board that is drawn on several lines.
pub fn is_row(line: &str, rules: Rules) -> bool {
    // A quick rejection: most lines hold moves such as `b2` or `44`, and need no parsing here.
    let is_move = |pair: &[u8]| matches!(pair, [b'a'..=b't' | b'3'..=b'9', b'0'..=b'9']);
    if line.as_bytes().windows(2).any(is_move) && !is_list(line) {
        return false;
    }
    let width = rules.columns();
    let cells = if is_list(line) { listed_rows(line, width).concat() } else { row(line, width) };
    let is_numbered = |cell: &str| line.contains(BARS) && is_digits(cell);
    rules.rows() > 1
        && cells.len() == width
        && cells.iter().all(|cell| is_cell(cell) || is_numbered(cell))
}

/// Whether `line` could be a separator between a board's rows, or its column labels.
pub fn is_frame(line: &str, rules: Rules) -> bool {
    let is_box = |c: char| ('─'..='╿').contains(&c) && !BARS.contains(&c);
    let is_gap = |c: char| c.is_whitespace() || BARS.contains(&c);
    if line.chars().all(|c| is_gap(c) || is_box(c) || "-_=+:".contains(c)) {
        let is_long = line.trim().len() > rules.columns();
        return line.contains(|c| is_box(c) || "=+:".contains(c))
            || is_long && (line.contains("--") || line.contains("__"));
    }
    let names = || line.split(|c| is_gap(c) || ",;".contains(c)).filter(|name| !name.is_empty());
    let letter = |name: &str| name.parse::<char>().ok().map(|c| c.to_ascii_lowercase());
    let counts_from = |first: usize| {
        names().map(|name| name.parse().ok()).eq((first..first + rules.columns()).map(Some))
    };
    names().map(letter).eq(('a'..).take(rules.columns()).map(Some))
        || counts_from(0)
        || counts_from(1)
}

fn drawn_rows(board: &str, rules: Rules) -> Vec<Vec<&str>> {
    let mut lines: Vec<_> =
        board.split(['/', '\n']).filter(|line| !line.trim().is_empty()).collect();
    if let [line] = lines[..]
        && line.split('|').count() == rules.rows()
    {
        lines = line.split('|').collect();
    }
    // `0 1 2` may be a row or column labels, so such lines are removed only in the second pass.
    for spares_rows in [true, false] {
        if lines.len() > rules.rows() {
            lines.retain(|line| !is_frame(line, rules) || spares_rows && is_row(line, rules));
        }
    }
    lines.into_iter().map(|line| row(line, rules.columns())).collect()
}

fn row(line: &str, width: usize) -> Vec<&str> {
    let is_margin = |text: &str| text.is_empty() || is_digits(text);
    let pieces: Vec<_> = line.split(BARS).map(str::trim).collect();
    match pieces[..] {
        [whole] => unbarred_row(whole, width),
        [left, inner, right] if is_margin(left) && is_margin(right) && inner.len() > 2 => {
            unbarred_row(inner, width)
        }
        [left, ref inner @ .., right]
            if inner.len() == width && is_margin(left) && is_margin(right) =>
        {
            inner.to_vec()
        }
        [left, ref inner @ ..] if is_digits(left) && is_lettered_row(inner, width) => {
            inner.to_vec()
        }
        _ => pieces,
    }
}

/// Splits a row without bars, dropping row numbers and the brackets that mark moves or lines.
fn unbarred_row(line: &str, width: usize) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || ",;()[]".contains(c);
    let words: Vec<_> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
    if words.len() == width && words.iter().all(|word| is_cell(word) || is_digits(word)) {
        return words;
    }
    let inner = match words[..] {
        [left, ref inner @ .., right] if is_digits(left) && is_digits(right) => split_runs(inner),
        [left, ref inner @ ..] if is_digits(left) => split_runs(inner),
        _ => Vec::new(),
    };
    if is_lettered_row(&inner, width) { inner } else { split_runs(&words) }
}

/// Splits words such as `X.O` into single cells.
fn split_runs<'a>(words: &[&'a str]) -> Vec<&'a str> {
    if words.iter().all(|word| is_cell(word)) {
        return words.to_vec();
    }
    words.iter().flat_map(|word| word.split_inclusive(|_| true)).collect()
}

fn listed_rows(mut text: &str, width: usize) -> Vec<Vec<&str>> {
    let ends_word = |c: char| c.is_whitespace() || "[](),'\"".contains(c);
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    while let Some(first) = text.chars().next() {
        let rest = &text[first.len_utf8()..];
        text = match first {
            '\'' | '"' => {
                let (string, rest) = rest.split_once(first).unwrap_or((rest, ""));
                match string.trim() {
                    _ if width > 1
                        && string.len() == width
                        && !string.contains(char::is_numeric) =>
                    {
                        rows.push(string.split_inclusive(|_| true).map(str::trim).collect());
                    }
                    cell if is_cell(cell) || cell.len() == 1 => cells.push(cell),
                    whole_row => rows.push(row(whole_row, width)),
                }
                rest
            }
            ']' | ')' if !cells.is_empty() => {
                rows.push(std::mem::take(&mut cells));
                rest
            }
            _ if ends_word(first) => rest,
            _ if text.starts_with("dtype=") => text.split_once(')').unwrap_or_default().1,
            _ => {
                let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
                // Skip a word that names a call, such as `array(` or `np.int64(`.
                cells.extend((!rest.starts_with('(')).then_some(word));
                rest
            }
        };
    }
    rows.extend((!cells.is_empty()).then_some(cells));
    rows
}

fn is_lettered_row(cells: &[&str], width: usize) -> bool {
    cells.len() == width && !cells.iter().any(|cell| cell.contains(char::is_numeric))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
