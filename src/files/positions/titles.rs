//! Tells the titles at the top of a file from its first positions.

use super::cells;
use super::columns::POSITION_COLUMNS;
use super::line::is_position;
use super::position::{PositionFormat, is_board, is_mark};
use super::side::{find_sentence, is_side_column};
use super::skipped::Skipped;
use super::words::{WordForm, form, from_word, without_comment, words};
use crate::base::error::{Error, Result, quoted};
use crate::board::{Rules, Side, pasted};
use crate::files::lines::{Lines, is_blank};
use crate::files::table::{DELIMITERS, MAX_TITLES, bare};

/// A title with this many moves is ambiguous. Fewer would refuse `Week 12`, read as two moves.
const MIN_AMBIGUOUS_STONES: usize = 3;
/// A word starting with this many of `x`, `o` and `b` may be a board, as no real word does so.
const MIN_AMBIGUOUS_MARKS: usize = 5;

/// Passes over all that stands above the first position of a file with no header, which must have
/// been peeked at. Gives the side to move if a title states it.
pub fn skip_top(
    lines: &mut Lines,
    format: PositionFormat,
    skipped: &Skipped,
) -> Result<Option<Side>> {
    // Excel may start a file with a note of its separator.
    let is_note = |text: &str| text.starts_with("sep=") || is_blank(without_comment(text));
    while lines.peek(0)?.is_some_and(|top| is_note(&top.text)) {
        if let Some(line) = skipped.take_line(lines)?.filter(|line| !is_blank(&line.text)) {
            skipped.add_line(line.number, &line.text);
        }
    }
    let rows: Vec<_> = lines.peeked().map(|line| without_comment(&line.text)).collect();
    let top = lines.peeked().next().map_or(1, |line| line.number);
    let titles = count_titles(&rows, format).map_err(|error| error.within(lines.place(top)))?;
    for line in lines.peeked().take(titles).filter(|line| line.text.contains(DELIMITERS)) {
        if let Some(name) = line.text.split(DELIMITERS).map(bare).find(|it| is_side_column(it)) {
            let fix =
                "name a column `position`, `moves` or `board`, or number the cells from `pos_1`";
            let error = Error::input(format!("the header has {}, but no position", quoted(name)));
            return Err(error.fix(fix).within(lines.place(line.number)));
        }
    }
    skip_titles(lines, titles, format, skipped)
}

/// Passes over `count` titles, and gives the side to move if one states it. Refuses a title that
/// could be a position.
pub fn skip_titles(
    lines: &mut Lines,
    count: usize,
    format: PositionFormat,
    skipped: &Skipped,
) -> Result<Option<Side>> {
    let mut mover = None;
    for _ in 0..count {
        let Some(line) = skipped.take_line(lines)? else { break };
        if could_be_a_position(&line.text, format) {
            let cause = format!("{} could be a title, or a position", quoted(line.text.trim()));
            let fix = "start a title with `#`; write a position first, then a comma and its label;\n\
                       write a board as in `..O/.X./.X.`, or with a comma after each cell";
            return Err(Error::input(cause).fix(fix).within(lines.place(line.number)));
        }
        mover = find_sentence(&line.text).or(mover);
        if !is_blank(&line.text) {
            skipped.add_title(&line);
        }
    }
    Ok(mover)
}

/// Whether `row` has cells that run into a label, mistyped moves, or a position after a label.
fn could_be_a_position(row: &str, format: PositionFormat) -> bool {
    let rules = format.rules;
    let is_cell = |c: &char| is_mark(*c) || matches!(c, 'b' | 'B');
    let has_cells = |word: &str| {
        let marks: String = word.chars().take_while(is_cell).collect();
        marks.len() >= MIN_AMBIGUOUS_MARKS && marks.contains(char::is_alphabetic)
            || marks.len() == rules.cells() && word.len() > marks.len()
    };
    let is_move =
        |word: &str| matches!(form(word, rules), WordForm::Cell | WordForm::Run | WordForm::Column);
    let is_mistyped = words(row).next().is_some_and(is_move)
        && !words(row).any(|word| word.contains(char::is_alphabetic) && !is_move(word));
    let starts_a_position = |word| {
        let position = format.either(from_word(row, word), None);
        position.is_ok_and(|at| at.game.moves().len() >= MIN_AMBIGUOUS_STONES)
    };
    // A position has at most a word for each cell, which bounds the work on a long line.
    let before_last_words = words(row).count().saturating_sub(rules.cells()).max(1);
    words(row).any(has_cells)
        || has_one_field(row)
            && (is_mistyped
                || words(row)
                    .skip(before_last_words)
                    .filter(|word| !is_prose(word))
                    .any(starts_a_position))
}

/// The number of title rows. Refuses a first row that could be either a title or a position.
fn count_titles(rows: &[&str], format: PositionFormat) -> Result<usize> {
    let plain = count_plain_titles(rows, format);
    let (0, [first, _, ..]) = (plain, rows) else { return Ok(plain) };
    let are_unlabelled = rows[1..].iter().all(|row| !words(row).skip(1).any(is_prose));
    if are_unlabelled && is_like_a_count_title(first) && is_position(first, format) {
        let cause = format!("{} could be a title, or a position and its label", quoted(first));
        return Err(Error::input(cause).fix("start a title with `#`; put a comma before a label"));
    }
    Ok(usize::from(starts_with_a_name(first, format)))
}

/// Whether `row` is a title that starts as a position does: `12 openings`, `A2 positions` or `4 in
/// a row`.
pub fn is_like_a_count_title(row: &str) -> bool {
    let is_plural = |word: &str| word.ends_with('s') && !word.ends_with("ss");
    has_one_field(row)
        && words(row).next().is_some_and(|first| first.len() <= 2)
        && (row.contains("in a row")
            || words(row).skip(1).all(is_prose) && words(row).last().is_some_and(is_plural))
}

/// Whether `row` is a title that no typo could make of a position: `6x7 openings`, `CS101 homework`
/// or `X to move`.
fn starts_with_a_name(row: &str, format: PositionFormat) -> bool {
    let first = words(row).next().unwrap_or_default();
    let is_letters = |two: &[u8]| two.iter().all(u8::is_ascii_alphabetic);
    let is_foreign = |byte: u8| {
        byte.is_ascii_alphabetic()
            && usize::from(byte.to_ascii_lowercase() - b'a') >= format.rules.columns()
    };
    let is_code = first.as_bytes().windows(2).take(3).any(is_letters)
        && first.bytes().take(4).any(is_foreign)
        && !first.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
        && !is_board(first);
    has_one_field(row)
        && words(row).count() > 1
        && words(row).skip(1).all(is_prose)
        && !is_position(row, format)
        && (is_code || first.parse::<Rules>().is_ok() || ["X", "O"].contains(&first))
}

/// The number of leading rows that start with a word and cannot be a mistyped position.
fn count_plain_titles(rows: &[&str], format: PositionFormat) -> usize {
    let rules = format.rules;
    let rows = || rows.iter().take(MAX_TITLES).copied();
    if let Some(first) = rows().position(|row| cells::is_row(row, rules)) {
        let is_heading = |row: &str| cells::is_heading(row) && !is_position(row, format);
        return rows().take(first).take_while(|row| is_heading(row)).count();
    }
    let is_title = |row: &str| {
        let first = words(row).next().unwrap_or_default();
        let is_column = |c: char| form(c.encode_utf8(&mut [0; 4]), rules) == WordForm::Letter;
        let is_word = !first.contains(|c: char| c.is_ascii_digit())
            && first.contains(|c: char| c.is_alphabetic() && !is_mark(c) && !is_column(c));
        let is_name = POSITION_COLUMNS.contains(&&*first.to_lowercase());
        let is_drawn = is_board(row) || pasted::is_row(row, rules);
        is_name
            || is_word
                && has_one_field(row)
                && first.chars().count() > 1
                && !is_drawn
                && !is_position(row, format)
    };
    rows().take_while(|row| is_title(row)).count()
}

/// Whether `row` has one field. Several may be a header, with the position in any column.
fn has_one_field(row: &str) -> bool {
    row.split(DELIMITERS).filter(|field| !is_blank(field)).count() == 1
}

/// Whether `word` is an ordinary word: neither a move nor a part of a board.
fn is_prose(word: &str) -> bool {
    word.len() > 1 && word.chars().all(char::is_alphabetic) && !word.chars().all(is_mark)
}
