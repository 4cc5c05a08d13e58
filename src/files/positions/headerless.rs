//! Position files with no header: one position a line, or a board on several, perhaps under titles.

use std::collections::VecDeque;

use super::line::{LineReader, is_position};
use super::position::{Position, PositionFormat};
use super::side::read_sentence;
use super::skipped::Skipped;
use super::titles::skip_top;
use super::words::{Brackets, without_comment};
use super::{Records, json};
use crate::base::error::Result;
use crate::board::Side;
use crate::board::pasted::{is_frame, is_list, is_row};
use crate::files::decoder::{LONGEST_LINE, Line};
use crate::files::lines::{Lines, is_blank};

/// How many lines are read ahead to decide how to read an ambiguous one.
const LOOK_AHEAD: usize = 10_000;

pub struct Headerless<'a> {
    lines: Lines<'a>,
    reader: LineReader,
    /// The text of the current position, with the number of its first line.
    record: Line,
    /// Whether `record` is a board on several lines, whose bottom frame may still be unread.
    is_grid: bool,
    /// Whether the next line is a sentence such as `O to move`, above a grid.
    has_heading_next: bool,
    /// The unread items of a JSON list of positions.
    listed: VecDeque<String>,
    skipped: Skipped,
}

impl<'a> Headerless<'a> {
    /// Creates the reader. The first position must be among the `lines` already peeked at.
    pub fn new(mut lines: Lines<'a>, format: PositionFormat, skipped: Skipped) -> Result<Self> {
        if !lines.is_pipe {
            lines.peek(LOOK_AHEAD)?;
        }
        let mut reader = LineReader::new(format);
        reader.mover = skip_top(&mut lines, format, &skipped)?;
        lines.peeked().for_each(|line| reader.learn_from(line));
        let (record, is_grid, has_heading_next, listed) = Default::default();
        Ok(Self { lines, reader, record, is_grid, has_heading_next, listed, skipped })
    }

    /// Reports a line of a grid's frame that could also be moves, as `1 2 3 4 5 6 7` could.
    fn skip_frame(&self, line: &Line) {
        if line.text.contains(char::is_numeric) && self.reader.format.moves(&line.text).is_ok() {
            self.skipped.add_line(line.number, &line.text);
        }
    }

    /// The next line with more than a comment.
    fn next_line(&mut self) -> Result<Option<Line>> {
        while let Some(line) = self.skipped.take_line(&mut self.lines)? {
            if !is_blank(&line.text) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Whether `line` is a board diagram's border or labels. Alone, `1 2 3 4 5 6 7` is moves.
    fn is_around_a_grid(&mut self, line: &str) -> Result<bool> {
        let rules = self.reader.format.rules;
        if !is_frame(line, rules) {
            return Ok(false);
        }
        // `0 1 2` is a frame above a row of letters, but a board row among rows of numbers.
        let is_like_a_row = is_row(line, rules);
        if is_like_a_row && line.contains('|') && self.has_numbered_cells_next()? {
            return Ok(false);
        }
        for ahead in 0..2 {
            if self.is_grid && !is_like_a_row {
                return Ok(true);
            }
            let Some(next) = self.lines.try_peek(ahead)?.map(|next| next.text.clone()) else {
                break;
            };
            if self.starts_a_grid(&next) {
                return Ok(!is_like_a_row
                    || next.contains(['X', 'O', 'x', 'o', '|'])
                    || next.contains("- "));
            }
            if !is_frame(&next, rules) {
                break;
            }
        }
        Ok(false)
    }

    /// Whether the rows to come show empty cells by their numbers, so that `1 | 2 | 3` is a row too.
    fn has_numbered_cells_next(&mut self) -> Result<bool> {
        let rules = self.reader.format.rules;
        let is_beyond_labels = |word: &str| {
            word.trim().parse().is_ok_and(|n: usize| n > rules.rows().max(rules.columns()))
        };
        // A horizontal line may stand above each row, hence two lines a row.
        for ahead in 0..2 * (rules.rows() - 1) {
            let Some(next) = self.lines.try_peek(ahead)? else { break };
            if is_row(&next.text, rules) && next.text.split('|').any(is_beyond_labels) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn starts_a_grid(&self, line: &str) -> bool {
        let format = self.reader.format;
        is_row(line, format.rules) && !is_position(line, format) && format.moves(line).is_err()
    }

    /// Appends a grid's remaining rows to `record`, and any caption such as `O to move`.
    fn gather_grid(&mut self) -> Result<()> {
        let (rules, mut rows, mut last) = (self.reader.format.rules, 1, self.record.number);
        loop {
            if rows == rules.rows() && self.is_heading_after(last)? {
                self.has_heading_next = true;
                return Ok(());
            }
            let next =
                if rows < rules.rows() { self.lines.peek(0)? } else { self.lines.try_peek(0)? };
            let Some(line) = next else { return Ok(()) };
            let text = without_comment(&line.text);
            last = line.number;
            let is_caption = self.reader.mover.is_none() && read_sentence(text).is_some();
            match is_row(text, rules) {
                true if rows < rules.rows() => rows += 1,
                false if is_frame(text, rules) => {
                    self.skipped.take_line(&mut self.lines)?.inspect(|line| self.skip_frame(line));
                    continue;
                }
                false if is_caption => {}
                _ => return Ok(()),
            }
            // Only the caption's side is kept, since its full stop would read as an empty cell.
            let caption = read_sentence(text).filter(|_| is_caption).as_ref().map(Side::to_string);
            self.record.text.extend(["\n", caption.as_deref().unwrap_or(text)]);
            self.skipped.take_line(&mut self.lines)?;
            if is_caption {
                return Ok(());
            }
        }
    }

    /// Whether the next line states the side to move for the grid below it: a blank line parts it
    /// from line `last`, and none follows it.
    fn is_heading_after(&mut self, last: usize) -> Result<bool> {
        let is_apart = |line: &&Line| line.number > last + 1 && read_sentence(&line.text).is_some();
        let Some(number) = self.lines.try_peek(0)?.filter(is_apart).map(|line| line.number) else {
            return Ok(false);
        };
        Ok(self.lines.try_peek(1)?.is_some_and(|below| below.number == number + 1))
    }

    /// Appends lines to `record` until its brackets close.
    fn gather_list(&mut self) -> Result<()> {
        let (mut brackets, mut checked) = (Brackets::default(), 0);
        while brackets.close_in(&self.record.text[checked..]).is_none() {
            checked = self.record.text.len();
            let Some(line) = self.next_line()?.filter(|_| checked as u64 <= LONGEST_LINE) else {
                return Err(json::unclosed().within(self.lines.place(self.record.number)));
            };
            self.record.text.extend([" ", &line.text]);
        }
        self.listed = json::listed_positions(&self.record.text, self.reader.format.rules);
        self.record.text = self.listed.pop_front().unwrap_or(std::mem::take(&mut self.record.text));
        Ok(())
    }
}

impl Records for Headerless<'_> {
    fn advance(&mut self) -> Result<Option<usize>> {
        if let Some(text) = self.listed.pop_front() {
            self.record.text = text;
            return Ok(Some(self.record.number));
        }
        while let Some(line) = self.next_line()? {
            // If a heading such as `O to move` has set the side, a later heading changes it.
            let may_head = self.reader.mover.is_some() || self.has_heading_next;
            if let Some(side) = read_sentence(&line.text).filter(|_| may_head) {
                self.reader.mover = Some(side);
                self.skipped.add_title(&line);
            } else if self.is_around_a_grid(&line.text)? {
                self.skip_frame(&line);
            } else {
                let is_open_list =
                    is_list(&line.text) && Brackets::default().close_in(&line.text).is_none();
                (self.is_grid, self.record) =
                    (!is_open_list && self.starts_a_grid(&line.text), line);
                if self.is_grid {
                    self.gather_grid()?;
                } else if is_list(&self.record.text) {
                    self.gather_list()?;
                }
                return Ok(Some(self.record.number));
            }
        }
        Ok(None)
    }

    fn position(&mut self) -> Result<Position> {
        if self.is_grid && self.record.text.contains('\n') {
            let LineReader { format, mover, .. } = self.reader;
            return Position::from_board_for(format.rules, &self.record.text, mover);
        }
        self.reader.learn_from(&self.record);
        self.reader.read(&self.record).or_else(|error| {
            self.lines.try_peek(LOOK_AHEAD).map_err(|_| error)?;
            self.lines.peeked().for_each(|line| self.reader.learn_from(line));
            self.reader.read(&self.record)
        })
    }
}
