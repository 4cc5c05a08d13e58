//! Files of positions: a table with a header, JSON objects, lines with no header, or games that
//! other programs saved.

mod cells;
mod columns;
mod headerless;
mod json;
mod line;
mod margin;
mod position;
mod side;
mod skipped;
mod titles;
mod with_header;
mod words;

use std::path::Path;

use super::decoder::Line;
use super::lines::{Lines, is_pipe, place};
use super::pasted::unfenced;
use super::records::{SavedGame, read_psq_or_sgf};
use crate::base::error::{Error, Result};
use crate::base::system::Context;
use crate::base::text::grouped;
use headerless::Headerless;
use skipped::Skipped;

pub use position::{Position, PositionFormat};

pub const MAX_POSITIONS: usize = 1_000_000;

/// The positions in a file, read as they are asked for. There is at least one, or else an error,
/// and nothing follows an error.
pub struct PositionReader<'a> {
    /// The source of records; `None` after the last position or an error.
    records: Option<Box<dyn Records + Send + 'a>>,
    name: String,
    count: usize,
    skipped: Skipped,
    /// Where skipped lines are reported: at the end of a file, and as they come on a pipe.
    context: Option<Context>,
    is_pipe: bool,
}

impl<'a> PositionReader<'a> {
    pub fn new(mut lines: Lines<'a>, format: PositionFormat) -> Result<Self> {
        let (name, is_pipe, skipped) = (lines.name.clone(), lines.is_pipe, Skipped::default());
        let saved_games = read_psq_or_sgf(&mut lines, Some(format.rules))?;
        let comments = skipped.clone();
        let mut lines = lines.tidied_by(move |Line { number, text }| {
            let row = unfenced(&text);
            if words::is_comment(&row) {
                comments.add_comment(number, &text);
                return None;
            }
            Some(Line { number, text: row })
        });
        let records: Box<dyn Records + Send> = if let Some(games) = saved_games {
            Box::new(LastPositions { games, passed: 0 })
        } else if json::comes_next(&mut lines)? {
            Box::new(json::Objects::new(lines, format))
        } else if let Some((titles, header)) = with_header::find_header(&mut lines, format)? {
            let mover = titles::skip_titles(&mut lines, titles, format, &skipped)?;
            Box::new(with_header::HeadedRows::under(header, lines, format, mover, skipped.clone())?)
        } else {
            Box::new(Headerless::new(lines, format, skipped.clone())?)
        };
        Ok(Self { records: Some(records), name, count: 0, skipped, context: None, is_pipe })
    }

    /// Reports skipped lines as warnings in `context`. A second pass over a file omits this.
    pub fn warning_in(mut self, context: &Context) -> Self {
        self.context = Some(context.clone());
        self
    }

    /// Refuses a file with too many positions before it reads any. `-` is standard input.
    pub fn open(path: &Path, format: PositionFormat, context: &Context) -> Result<Self> {
        if !is_pipe(path) {
            let mut counter = Self::new(Lines::open(path)?, format)?;
            // Other errors are ignored while counting; the real pass reports them in order.
            let mut records = counter.records.take().expect("none has been read");
            while let Ok(Some(_)) = records.advance() {
                counter.count_one()?;
            }
        }
        Ok(Self::new(Lines::open(path)?, format)?.warning_in(context))
    }

    fn report_skipped(&self, is_at_end: bool) {
        let Some(context) = &self.context else { return };
        let warnings = self.skipped.take_warnings(&self.name, is_at_end);
        warnings.into_iter().for_each(|warning| context.warn(warning));
    }

    fn count_one(&mut self) -> Result<()> {
        self.count += 1;
        if self.count <= MAX_POSITIONS {
            return Ok(());
        }
        let most = grouped(MAX_POSITIONS as u64);
        Err(Error::input(format!("{} has more than {most} positions", self.name))
            .fix("split it into smaller files"))
    }

    fn read(&mut self) -> Result<Option<Position>> {
        let Some(mut records) = self.records.take() else { return Ok(None) };
        let Some(line) = records.advance()? else {
            let none = Error::input(format!("{} holds no positions", self.name))
                .fix("write one a line, such as `b2 a1` or `..O/.X./.X.`");
            return if self.count == 0 { Err(none) } else { Ok(None) };
        };
        self.count_one()?;
        let position = records.position().map_err(|error| error.within(place(&self.name, line)))?;
        self.records = Some(records);
        Ok(Some(Position { line, ..position }))
    }
}

impl Iterator for PositionReader<'_> {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        let read = self.read().transpose();
        if self.is_pipe {
            self.report_skipped(read.is_none());
        }
        read
    }
}

impl Drop for PositionReader<'_> {
    fn drop(&mut self) {
        self.report_skipped(true);
    }
}

/// A file split into one record for each position. Counting records is far faster than parsing
/// them.
pub trait Records {
    /// Moves to the next record, and gives the line on which it starts; `None` at the end.
    fn advance(&mut self) -> Result<Option<usize>>;

    /// Parses the current record. The caller adds the place to an error.
    fn position(&mut self) -> Result<Position>;
}

/// Games that another program saved, each of which gives its last position.
struct LastPositions {
    games: Vec<SavedGame>,
    passed: usize,
}

impl Records for LastPositions {
    fn advance(&mut self) -> Result<Option<usize>> {
        self.passed += 1;
        Ok(self.games.get(self.passed - 1).map(|saved| saved.line))
    }

    fn position(&mut self) -> Result<Position> {
        Ok(Position::played(self.games[self.passed - 1].game.clone()))
    }
}
