//! Moves and positions as text.

use std::fmt::{self, Write};

use super::game::Game;
use super::moves::{Move, packed_moves};
use super::pasted::starts_with_pairs;
use super::rules::{MAX_SIDE, Rules};
use crate::base::error::{Error, Result, message, quoted, set, setting};

/// The user's move notation, for the conventions that cannot be inferred from the text.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// The number of the leftmost column.
    pub columns_from: usize,
    /// Whether a move is two numbers: steps to the right of the centre, and steps up.
    pub offsets: bool,
}

impl Default for Notation {
    fn default() -> Self {
        Self { columns_from: 1, offsets: false }
    }
}

impl Notation {
    pub fn checked(self) -> Result<Self> {
        if self.columns_from <= 1 {
            return Ok(self);
        }
        Err(Error::input(format!("columns cannot be counted from {}", self.columns_from))
            .fix(message![setting("columns_from"), " is 0 or 1"])
            .about("columns_from"))
    }

    /// The position after `moves`.
    pub fn read(self, rules: Rules, moves: &str) -> Result<Game> {
        let mut game = Game::new(rules);
        let mut play = |cell: &dyn Fn(&Game) -> Result<Move>| {
            let number = game.moves().len() + 1;
            let played = cell(&game).and_then(|cell| game.play(cell));
            played
                .map_err(|error| error.within(format!("move {number} of {}", quoted(moves.trim()))))
        };
        if let Some(steps) = self.offsets.then(|| whole_numbers(moves)).flatten() {
            steps.chunks(2).try_for_each(|steps| play(&|_| offset_cell(steps, rules)))?;
        } else if rules.gravity() && starts_with_pairs(moves) {
            return Err(Error::input(format!(
                "{} may be coordinates, or columns",
                quoted(moves.trim())
            ))
            .fix("write cells, as in `d1 d2`; or columns with one kind of gap, as in `4 4 5 3`"));
        } else {
            for word in split_moves(moves, rules) {
                play(&|game| game.parse_move_from(word, self.columns_from))
                    .map_err(|error| self.with_advice(error, rules, moves))?;
            }
        }
        Ok(game)
    }

    /// Adds to `error` the setting or notation that might make `moves` readable.
    pub fn with_advice(self, error: Error, rules: Rules, moves: &str) -> Error {
        let pairs =
            whole_numbers(moves).filter(|all| !all.is_empty() && all.len().is_multiple_of(2));
        if let Some(numbers) = pairs.filter(|_| !rules.gravity()) {
            let offsets = message!["if they are steps from the centre, add ", setting("offsets")];
            let coordinates = "these may be coordinates, which programs count from different corners;\n\
                 write each as a cell: the column's letter, then the row from the bottom, as in `b2`";
            // Keep the error's advice only on the default board, where it suggests Connect Four.
            let error = if rules == Rules::default() { error } else { error.fix(message![]) };
            match numbers[..] {
                _ if numbers.iter().any(|&number| number < 0) => error.and_fix(offsets),
                [0, 0, ..] => error.and_fix(coordinates).and_fix(offsets),
                _ => error.and_fix(coordinates),
            }
        } else if rules.gravity()
            && self.columns_from == 1
            && split_moves(moves, rules).any(|word| word == "0")
        {
            error.and_fix(message!["if the first column is 0, add ", set("columns_from", 0)])
        } else {
            error
        }
    }
}

fn whole_numbers(text: &str) -> Option<Vec<isize>> {
    let words = text.split(|c: char| c.is_whitespace() || ",;()".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

fn offset_cell(steps: &[isize], rules: Rules) -> Result<Move> {
    let &[right, up] = steps else {
        return Err(Error::input("it has one number").fix("write two for each move, as in `-1,0`"));
    };
    let centre = Move::at(rules.columns() / 2, rules.rows() / 2);
    centre.offset((right, up), 1, rules).ok_or_else(|| {
        Error::input(format!("{right},{up} from the centre, {centre}, is off the board"))
    })
}

impl Game {
    /// The position after `moves`: cells such as `d1 d2 e1` or, under gravity, columns from 1,
    /// which on up to nine columns may run together as in `445`.
    pub fn from_moves(rules: Rules, moves: &str) -> Result<Self> {
        Notation::default().read(rules, moves)
    }

    /// Reads a cell such as `b2` or, under gravity, a column's number from 1 or its letter.
    pub fn parse_move(&self, text: &str) -> Result<Move> {
        self.parse_move_from(text, 1)
    }

    fn parse_move_from(&self, text: &str, first_column: usize) -> Result<Move> {
        let rules = self.rules();
        let text = text.trim();
        let letter = text.bytes().next().filter(u8::is_ascii_alphabetic);
        let column = letter.map(|letter| usize::from(letter.to_ascii_lowercase() - b'a'));
        let digits = &text[usize::from(letter.is_some())..];
        let number = digits.parse::<usize>().ok().filter(|_| !digits.starts_with('+'));
        match (column, number) {
            (Some(column), Some(row)) => Move::new(column, row.wrapping_sub(1)).ok_or_else(|| {
                let corner = Move::at(rules.columns() - 1, rules.rows() - 1);
                Error::input(format!("{text} is off the board, which runs from a1 to {corner}"))
            }),
            (Some(column), None) if rules.gravity() && digits.is_empty() => {
                self.drop_into(column + 1)
            }
            (None, Some(column)) if rules.gravity() => self.drop_from(column, first_column),
            _ => Err(Error::input(format!("{} is not a move", quoted(text))).fix(
                if rules.gravity() {
                    message!["write a cell such as `d1`, or a column from ", first_column]
                } else {
                    message![
                        "write a cell such as `b2`; for Connect Four's columns, add ",
                        set("game", "6x7")
                    ]
                },
            )),
        }
    }

    /// Where a stone lands in `column`, counted from 1.
    pub(crate) fn drop_into(&self, column: usize) -> Result<Move> {
        self.drop_from(column, 1)
    }

    fn drop_from(&self, column: usize, first: usize) -> Result<Move> {
        let last = first + self.rules().columns() - 1;
        let landing = self.legal_moves().iter().find(|cell| cell.column() + first == column);
        landing.copied().ok_or_else(|| {
            Error::input(if !(first..=last).contains(&column) {
                format!("there is no column {column}: columns run from {first} to {last}")
            } else if self.outcome().is_some() {
                format!("column {column} comes after the end of the game")
            } else {
                format!("column {column} is full")
            })
        })
    }
}

/// Splits at spaces and commas, before each letter, and within a run of column digits.
fn split_moves(text: &str, rules: Rules) -> impl Iterator<Item = &str> {
    let digits_run = rules.gravity() && rules.columns() <= 9;
    text.split(|c: char| c.is_whitespace() || c == ',').flat_map(move |mut word| {
        std::iter::from_fn(move || {
            let first = word.chars().next()?;
            let after_first = &word[first.len_utf8()..];
            let digits = after_first.bytes().take_while(u8::is_ascii_digit).count();
            let length = match first {
                '0'..='9' if digits_run => 1,
                'a'..='z' | 'A'..='Z' if digits > 0 => 1 + digits,
                _ => word.len(),
            };
            let (head, rest) = word.split_at(length);
            word = rest;
            Some(head)
        })
    })
}

/// The bytes that [`write_moves`] may touch for this many moves.
#[inline]
pub fn room_for_moves(moves: usize) -> usize {
    4 * moves + 12
}

/// Writes `d1 d2 e1` at the start of `out`, without the cost of `fmt`, for a board of up to `rows`
/// rows. Returns the length of that text.
#[inline(always)]
pub fn write_moves(moves: &[Move], rows: usize, out: &mut [u8]) -> usize {
    let mut end = 0;
    if rows <= 9 {
        // A move's two bytes are its column and its row, so one addition names four moves.
        let mut write = |four: u64| {
            let names = four + u64::from_le_bytes(*b"a1a1a1a1");
            let three = names & 0xFFFF | (names & 0xFFFF_0000) << 8 | names >> 32 << 48;
            let (three, fourth) =
                (three | 0x2000_0020_0000, (names >> 48 << 8) as u32 | 0x2000_0020);
            let (head, tail) = out[end..end + 12].split_at_mut(8);
            (head.as_chunks_mut().0[0], tail.as_chunks_mut().0[0]) =
                (three.to_le_bytes(), fourth.to_le_bytes());
            end += 12;
        };
        let (fours, rest) = packed_moves(moves);
        for four in fours {
            write(four);
        }
        write(rest);
        end = 3 * moves.len();
    } else {
        for cell in moves {
            let (row, letter) = (cell.row() as u8 + 1, cell.letter());
            let (tens, ones) = (b'0' + row / 10, b'0' + row % 10);
            let text = if row < 10 { [letter, ones, b' ', 0] } else { [letter, tens, ones, b' '] };
            out[end..end + 4].as_chunks_mut().0[0] = text;
            end += 3 + usize::from(row >= 10);
        }
    }
    end.saturating_sub(1)
}

pub fn moves_text(moves: &[Move]) -> String {
    let mut text = vec![0; room_for_moves(moves.len())];
    let length = write_moves(moves, MAX_SIDE, &mut text);
    String::from_utf8_lossy(&text[..length]).into_owned()
}

/// The rows from the top, as in `..O/.X./.X.`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (count, cell) in Move::all(self.rules()).enumerate() {
            if count > 0 && cell.column() == 0 {
                f.write_str("/")?;
            }
            f.write_char(self.symbol(cell, '.'))?;
        }
        Ok(())
    }
}
