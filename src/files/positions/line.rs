//! A line with no header above it: a position, perhaps with an id before it and labels after it.
//!
//! The first word sets the form of the moves, and the label starts at the first word of another
//! form. A label that could as well be more moves is refused.

use super::cells::{CellRow, read_uci_row};
use super::margin::Margin;
use super::position::{Position, PositionFormat, is_board, is_mark, is_rounded, unguarded};
use super::side::{find_sentence, split_side};
use super::words::{
    Brackets, WordForm, form, from_word, is_spreadsheet_error, label_text, without_comment, words,
};
use crate::base::error::{Error, Result, quoted};
use crate::board::pasted::{BARS, is_digits, is_list, read_cells, starts_with_pairs};
use crate::board::{Outcome, RuleWord, Rules, Side};
use crate::files::decoder::Line;
use crate::files::lines::{is_blank, is_gap};
use crate::files::table::{DELIMITERS, bare};

/// Reads lines, using the file's unambiguous lines to decide how to read the ambiguous ones.
#[derive(Clone, Copy)]
pub struct LineReader {
    pub format: PositionFormat,
    /// The side to move, if a heading has stated it.
    pub mover: Option<Side>,
    /// Whether the file has a line like `4453 3`, so that `4 3` is a move and a score.
    has_runs: bool,
    /// Whether the file has a line like `4 4 5`, so that `4 3` is two moves.
    has_spaced: bool,
    /// The word count of a line like `4453 18 1 7`, whose labels cannot be moves.
    labelled_width: Option<usize>,
    /// Whether a line has had an id before its moves.
    has_ids: bool,
    /// The index of the word at which a [`CellRow`]'s cells start.
    cells_start: Option<usize>,
    margin: Margin,
}

pub fn is_position(row: &str, format: PositionFormat) -> bool {
    // A line that starts with a single letter, such as `A`, may be a title, so does not count.
    let is_prose =
        words(row).next().is_some_and(|word| form(word, format.rules) == WordForm::Letter);
    let line = Line { number: 1, text: without_comment(row).to_owned() };
    let reader = LineReader { has_runs: true, ..LineReader::new(format) };
    !is_prose && !is_blank(&line.text) && reader.read(&line).is_ok()
}

impl LineReader {
    pub fn new(format: PositionFormat) -> Self {
        Self {
            format,
            mover: None,
            has_runs: false,
            has_spaced: false,
            labelled_width: None,
            has_ids: false,
            cells_start: None,
            margin: Margin::default(),
        }
    }

    pub fn learn_from(&mut self, line: &Line) {
        let (row, rules) = (without_comment(&line.text), self.format.rules);
        let all: Vec<_> = words(row).collect();
        let [first, labels @ ..] = &all[..] else { return };
        self.margin.learn_from(line.number, row);
        let style = form(first, rules);
        self.has_runs |= style == WordForm::Run && !labels.is_empty();
        self.has_spaced |= style == WordForm::Column && labels.len() > 1;
        let is_number = |word: &&str| word.parse::<f64>().is_ok();
        if style == WordForm::Run
            && labels.len() > 1
            && labels.iter().all(is_number)
            && !labels.iter().all(|word| are_columns(word, self.format))
        {
            self.labelled_width.get_or_insert(all.len());
        }
        self.has_ids = self.has_ids || self.id_before_moves(row, line.number).is_some();
        self.cells_start =
            self.cells_start.or_else(|| CellRow::of(row, rules)?.unambiguous_start(self.mover));
    }

    pub fn read(&self, line: &Line) -> Result<Position> {
        let (row, rules) = (&*line.text, self.format.rules);
        if is_spreadsheet_error(row) {
            return Err(Error::input(format!("{} starts with a spreadsheet's error", quoted(row)))
                .fix("mend the cell's formula, or remove the row"));
        }
        if let Some(position) = read_uci_row(row, rules, self.mover) {
            return position;
        }
        let row = unguarded(row.trim_matches(is_gap));
        let (id, rest) = (self.id_before_board(row, line.number))
            .or_else(|| self.id_before_moves(row, line.number))
            .unwrap_or(("", row));
        let position = match self.split_board(rest) {
            Some((board, after)) => self.read_board(board, after)?,
            None if id.is_empty() && self.margin.could_hide_a_field(&line.text, rules) => {
                return Err(empty_field(&line.text));
            }
            None => self.read_moves_or_cells(rest)?,
        };
        if id.is_empty() {
            return Ok(position);
        }
        let label = format!("{id} {}", position.label().unwrap_or_default());
        Ok(position.labelled(label.trim_end()))
    }

    fn read_board(&self, board: &str, after: &str) -> Result<Position> {
        let (stated, label) = split_side(after);
        let read = |mover, label| Ok(self.format.either(board, mover)?.labelled(label_text(label)));
        // After a won board, the stated side may be the winner and not the side to move.
        let is_winner = |won: &Position| {
            won.game.outcome().is_some_and(|end| Some(end) == stated.map(Outcome::Win))
        };
        read(stated.or(self.mover), label)
            .or_else(|error| read(None, after).ok().filter(is_winner).ok_or(error))
    }

    /// The board or list at the start of `row`, and what follows it.
    fn split_board<'a>(&self, row: &'a str) -> Option<(&'a str, &'a str)> {
        let (rules, mut cells) = (self.format.rules, 0);
        let first = row.split(is_gap).next()?;
        let is_in_digits = first.len() >= rules.cells() && read_cells(rules, first).is_ok();
        let end = if is_list(row) {
            Brackets::default().close_in(row)
        } else if is_board(row) {
            row.find(|c: char| {
                cells += usize::from(is_mark(c));
                is_gap(c) && (c != ' ' || cells >= rules.cells())
            })
        } else {
            Some(is_in_digits.then_some(first.len())?)
        };
        Some(row.split_at(end.unwrap_or(row.len())))
    }

    fn id_before_board<'a>(&self, row: &'a str, line: usize) -> Option<(&'a str, &'a str)> {
        let rules = self.format.rules;
        let split = |(id, rest): (&'a str, &'a str)| {
            let (id, rest) = (label_text(id), unguarded(rest.trim_start_matches(is_gap)));
            let is_bullet = id == "*" && !rules.has(RuleWord::Blocked);
            let is_part =
                !is_bullet && id.chars().all(|c| is_mark(c) || " /".contains(c)) || is_list(id);
            let (board, _) = self.split_board(rest).filter(|_| !is_part)?;
            let is_whole =
                read_cells(rules, board).is_ok() || is_board(board) && board.contains('/');
            // Moves followed by the board that they lead to must not be mistaken for an id.
            let game = |text| self.format.either(text, None).ok().map(|position| position.game);
            let is_same =
                || !is_count(id, line) && game(id).is_some_and(|own| Some(own) == game(board));
            (is_whole && self.split_board(id).is_none_or(|_| game(id).is_none()) && !is_same())
                .then_some((id, rest))
        };
        row.split_once(is_gap)
            .and_then(split)
            .or_else(|| row.split_once(DELIMITERS).and_then(split))
    }

    /// Splits off a leading id, but only one that could be neither a move nor a mistyped move.
    fn id_before_moves<'a>(&self, row: &'a str, line: usize) -> Option<(&'a str, &'a str)> {
        let rules = self.format.rules;
        let mut all = words(row);
        let (id, first) = (all.next()?, all.next()?);
        let (style, rest) = (form(first, rules), from_word(row, first));
        let is_own_field = row[..row.len() - rest.len()].contains(DELIMITERS);
        let field = words(rest.split(DELIMITERS).next()?);
        let are_several = field.take_while(|word| form(word, rules) == style).count() > 1;
        let is_id = match style {
            WordForm::Cell if is_digits(id) && !rules.gravity() => true,
            WordForm::Cell if is_digits(id) => self.has_ids || are_several && is_count(id, line),
            WordForm::Cell | WordForm::Run | WordForm::Column => {
                let is_name = id.starts_with(char::is_alphabetic)
                    && !is_board(id)
                    && self.format.moves(id).is_err();
                let is_long = are_several || style == WordForm::Run && first.len() > 2;
                is_name && is_own_field && (self.has_ids || is_long)
            }
            WordForm::Letter | WordForm::Other => false,
        };
        is_id.then_some((id, rest))
    }

    fn could_be_offsets(&self, row: &str) -> bool {
        let (rules, count) = (self.format.rules, words(row).count());
        !rules.gravity()
            && count < rules.cells()
            && count.is_multiple_of(2)
            && words(row).all(|word| word.parse::<isize>().is_ok())
    }

    fn read_moves_or_cells(&self, row: &str) -> Result<Position> {
        let (rules, moves) = (self.format.rules, self.read_moves(row));
        // In a row of cells, a leading id could be misread as moves, with the cells as its label.
        let could_be_cells =
            |read: &Position| read.label.is_some() && words(row).count() >= rules.cells();
        match CellRow::of(row, rules) {
            Some(cells) if moves.as_ref().map_or(!self.could_be_offsets(row), could_be_cells) => {
                cells.read(self.cells_start, self.mover)
            }
            _ => moves,
        }
    }

    fn read_moves(&self, row: &str) -> Result<Position> {
        let (format, rules) = (self.format, self.format.rules);
        let all: Vec<&str> = words(row).collect();
        let first = all.first().copied().unwrap_or(row);
        // With a decimal comma the number spans two words.
        let number = row.split([';', '\t', ' ']).next().map_or(row, bare);
        let is_lost = |text: &&str| is_rounded(text) && format.moves(text).is_err();
        if let Some(number) = [first, number].into_iter().find(is_lost) {
            return Err(format.rounded(number));
        }
        if is_numbered_row(row, rules) {
            return Err(Error::input(format!("{} looks like a row of a board", quoted(row)))
                .fix(format!("give each row of {rules} all its cells, with `.` for empty")));
        }
        if rules.gravity() && !format.notation.offsets && starts_with_pairs(row) {
            return format.moves(row);
        }
        let steps = all.iter().take_while(|word| word.parse::<isize>().is_ok()).count();
        let count = match form(first, rules) {
            _ if format.notation.offsets && steps > 0 => steps,
            WordForm::Other if self.could_be_offsets(row) => return format.moves(row),
            WordForm::Other if first.len() > 1 && !first.contains(|c: char| c.is_ascii_digit()) => {
                return Err(Error::input(format!("{} is not a position", quoted(row))).fix(
                    "start a title or a note with `#`; a header needs a column named `position`, \
                     `moves` or `board`",
                ));
            }
            WordForm::Other => return format.moves(first).and(Err(ambiguous(row))),
            style => self
                .count_moves(row, &all, style)
                .ok_or_else(|| format.notation.with_advice(ambiguous(row), rules, first))?,
        };
        let (moves, label) = all.split_at(count);
        let label = label.first().map_or("", |word| label_text(from_word(row, word)));
        let mover = find_sentence(label).or(self.mover);
        Ok(format.moves(&moves.join(" "))?.with_mover(mover)?.labelled(label))
    }

    /// How many of the words in `all` are moves; `None` if that is ambiguous.
    fn count_moves(&self, row: &str, all: &[&str], style: WordForm) -> Option<usize> {
        let has_style = |word: &&&str| form(word, self.format.rules) == style;
        // Space-separated moves end where their field ends.
        let in_field = words(row.split(DELIMITERS).next().unwrap_or(row)).count();
        let most = if in_field > 1 { in_field } else { all.len() };
        let count = match style {
            WordForm::Run | WordForm::Column
                if self.labelled_width == Some(all.len())
                    && all.iter().all(|word| word.parse::<f64>().is_ok()) =>
            {
                return Some(1);
            }
            WordForm::Run => 1,
            WordForm::Column if all.len() == 2 && has_style(&&all[1]) => {
                (self.has_runs != self.has_spaced).then_some(if self.has_runs { 1 } else { 2 })?
            }
            _ => all[..most].iter().take_while(has_style).count(),
        };
        (!could_be_moves(&all[count..], style, count, count == in_field, self.format))
            .then_some(count)
    }
}

/// Whether `row` is a row's number and then only cells. Under gravity it would pass for a move and
/// its label.
fn is_numbered_row(row: &str, rules: Rules) -> bool {
    let cells = row.trim_matches(char::is_numeric);
    let drawn = cells.matches(|c| is_mark(c) || c == '·' || BARS.contains(&c)).count();
    let rest = cells.matches(|c| is_gap(c) || "()[]".contains(c)).count();
    row.find(cells).is_some_and(|digits| (1..=2).contains(&digits))
        && drawn + rest >= cells.chars().count()
        && drawn >= 2
        && drawn + cells.matches(DELIMITERS).count() >= rules.columns().min(5)
}

/// Whether the words after `count` moves in `style` could be more moves, or mistyped ones.
fn could_be_moves(
    label: &[&str],
    style: WordForm,
    count: usize,
    has_own_field: bool,
    format: PositionFormat,
) -> bool {
    let rules = format.rules;
    let Some(first) = label.first() else { return false };
    let is_score = first.parse().is_ok_and(|score: usize| score <= rules.cells().div_ceil(2));
    let has_digit = first.contains(|c: char| c.is_ascii_digit());
    match form(first, rules) {
        WordForm::Cell => true,
        WordForm::Run if !is_score && are_columns(first, format) => true,
        WordForm::Run | WordForm::Column if style != WordForm::Cell && label.len() > 1 => {
            label.iter().all(|word| {
                if style == WordForm::Run { are_columns(word, format) } else { is_digits(word) }
            })
        }
        _ if has_own_field => false,
        WordForm::Letter => style == WordForm::Cell,
        _ if label.iter().any(|word| form(word, rules) == WordForm::Cell) => true,
        // After space-separated columns, an integer label is indistinguishable from another move.
        _ if style == WordForm::Column && count > 1 => {
            label.iter().any(|w| w.parse::<i64>().is_ok())
        }
        _ => has_digit && first.len() <= 3 && first.contains(|c: char| c.is_ascii_alphabetic()),
    }
}

fn are_columns(word: &str, format: PositionFormat) -> bool {
    let first = format.notation.columns_from;
    let columns = first..first + format.rules.columns();
    is_digits(word) && word.bytes().all(|digit| columns.contains(&usize::from(digit - b'0')))
}

/// Whether `word` could be a row number, for a row on this `line`.
fn is_count(word: &str, line: usize) -> bool {
    word.parse().is_ok_and(|number: usize| number <= line)
}

fn ambiguous(row: &str) -> Error {
    Error::input(format!("cannot tell where the moves end in {}", quoted(row))).fix(
        "write the moves in one form, as in `d1 d2 e1` or `445`, then any label;\n\
         or use a CSV with the header `moves,label`, or `label,moves` if an id comes first",
    )
}

fn empty_field(row: &str) -> Error {
    Error::input(format!("{} could be moves, or the empty board and a label", quoted(row))).fix(
        "start the line with its moves; for the empty board, use a CSV with the header `moves,label`",
    )
}
