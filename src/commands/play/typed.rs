//! What a player can type at the prompt, and the words that explain it.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result, did_you_mean, quoted};
use crate::board::pasted::is_digits;
use crate::board::{Game, Goal, Move, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlayCommand {
    Undo,
    Hint,
    Review,
    Restart,
    Help,
    Quit,
}

const COMMANDS: [(&str, PlayCommand, &str); 6] = [
    ("undo", PlayCommand::Undo, "take back your last move, and the computer's reply"),
    ("hint", PlayCommand::Hint, "suggest a move"),
    ("review", PlayCommand::Review, "judge the moves so far, and name the one that lost the game"),
    ("restart", PlayCommand::Restart, "start this game again; the score stays"),
    ("help", PlayCommand::Help, "show this"),
    ("quit", PlayCommand::Quit, "leave"),
];

impl PlayCommand {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let word = match text.as_str() {
            "?" => "help",
            "q" | "exit" => "quit",
            word => word,
        };
        COMMANDS.iter().find(|(name, ..)| word == *name).map(|entry| entry.1)
    }
}

/// Parses a move that the player typed. The caller must still check that it is legal.
pub fn read_move(game: &Game, text: &str) -> Result<Move> {
    let rules = game.rules();
    let words = text.split(|c: char| c.is_whitespace() || ",()".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    match words[..] {
        [column] if rules.gravity() && is_number(column) => {
            game.drop_into(within(column, "column", 1..=rules.columns())?)
        }
        [row, column] if !rules.gravity() && is_number(row) && is_number(column) => {
            let row = within(row, "row", 0..=rules.rows() - 1)?;
            let column = within(column, "column", 0..=rules.columns() - 1)?;
            let cell = Move::at(column, rules.rows() - 1 - row);
            if game.stone(cell).is_some() {
                return Err(Error::input(format!("{} is taken", both_names(cell, rules))));
            }
            Ok(cell)
        }
        [word] if is_cell(word) || rules.gravity() && is_column_letter(word, rules) => {
            game.parse_move(word)
        }
        [] => Err(Error::input(how_to_move(rules))),
        _ => {
            let guess = did_you_mean(text, COMMANDS.map(|(name, ..)| name));
            Err(Error::input(format!("{} is not a move", quoted(text)))
                .fix(format!("{guess}{}", how_to_move(rules))))
        }
    }
}

fn is_number(word: &str) -> bool {
    is_digits(word.strip_prefix('-').unwrap_or(word))
}

fn is_cell(word: &str) -> bool {
    word.len() <= 4 && word.strip_prefix(|c: char| c.is_ascii_alphabetic()).is_some_and(is_digits)
}

fn is_column_letter(word: &str, rules: Rules) -> bool {
    (0..rules.columns()).any(|at| word.as_bytes().eq_ignore_ascii_case(&[Move::at(at, 0).letter()]))
}

fn within(number: &str, noun: &str, range: RangeInclusive<usize>) -> Result<usize> {
    number.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (first, last) = range.into_inner();
        Error::input(format!("there is no {noun} {number}: {noun}s run from {first} to {last}"))
    })
}

/// Names a move by its numbers and by its cell, as in `0 2 (c3)` or `column 4 (d1)`.
pub fn both_names(cell: Move, rules: Rules) -> String {
    if rules.gravity() {
        format!("column {} ({cell})", cell.column() + 1)
    } else {
        format!("{} {} ({cell})", rules.rows() - 1 - cell.row(), cell.column())
    }
}

fn how_to_move(rules: Rules) -> String {
    if rules.gravity() {
        return format!("type a column from 1 to {}", rules.columns());
    }
    let corner = Move::at(rules.columns() - 1, rules.rows() - 1);
    format!("type ROW COLUMN or a cell: the top right is `0 {}` or `{corner}`", corner.column())
}

pub fn introduction(rules: Rules) -> String {
    let names = COMMANDS.map(|(name, ..)| name).join(", ");
    format!("To move, {}.\nYou can also type: {names}.", how_to_move(rules))
}

pub fn help(rules: Rules) -> String {
    let mut lines = vec![format!("To move, {}.", how_to_move(rules))];
    if !rules.gravity() {
        lines.push("ROW and COLUMN count from 0, as on the board's left and top edges.".into());
        lines.push(
            "A cell is a letter from the bottom edge and a number from the right edge.".into(),
        );
    }
    let line = match rules.goal() {
        Goal::MakeLine => ", [ ] the winning line",
        Goal::AvoidLine => ", [ ] the losing line",
        Goal::MostWindows => "",
    };
    let mut goal = rules.goal_in_words();
    goal[..1].make_ascii_uppercase();
    lines.push(format!("{goal}. ( ) marks the last move{line}."));
    lines.extend(COMMANDS.map(|(name, _, about)| format!("  {name:<9}{about}")));
    lines.join("\n")
}
