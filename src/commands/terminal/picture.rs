//! How `play` and `replay` show a board and a move.

use std::fmt;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;

use crate::agent::{Choice, Reason};
use crate::base::text::{counted, decimal};
use crate::board::{Game, Move, Side};
use crate::search::Value;

/// A board with its last move in `( )` and the line that ended the game in `[ ]`, so that both show
/// without colour too.
///
/// Column letters and row numbers name the cells. For typed moves, the top and left edges, where
/// people look first, number columns and rows from 0 or, under gravity, columns from 1.
pub struct Picture<'a> {
    pub game: &'a Game,
    /// The mark that the first mover's stones show.
    pub starter: Side,
    /// Whether to label the top and left edges with the numbers that a player types to move.
    pub numbered: bool,
    /// The number of stones in the starting position. Their order may be a guess, so none is marked
    /// as the last move.
    pub given_plies: usize,
}

impl<'a> Picture<'a> {
    pub fn of(game: &'a Game) -> Self {
        Self { game, starter: Side::X, numbered: false, given_plies: 0 }
    }

    fn cell(&self, cell: Move, line: &[Move]) -> String {
        let Some(side) = self.game.stone(cell) else {
            return format!(" {} ", self.game.symbol(cell, '-'));
        };
        let mark = side.seen_from(self.starter);
        let colour = if mark == Side::X { RED } else { BLUE };
        if line.contains(&cell) {
            paint(format!("[{mark}]"), &format!("{colour};{REVERSED}"))
        } else if self.game.moves()[self.given_plies..].last() == Some(&cell) {
            paint(format!("({mark})"), colour)
        } else {
            paint(format!(" {mark} "), colour)
        }
    }
}

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (rules, line) = (self.game.rules(), self.game.ending_line());
        let labels = |label: &dyn Fn(usize) -> String| {
            let labels: String =
                (0..rules.columns()).map(|at| format!("{:>2} ", label(at))).collect();
            paint(format!("    {}", labels.trim_end()), FAINT)
        };
        if self.numbered {
            writeln!(f, "{}", labels(&|at| (at + usize::from(rules.gravity())).to_string()))?;
        }
        for (from_top, row) in (0..rules.rows()).rev().enumerate() {
            let has_both = self.numbered && !rules.gravity();
            let mut text =
                paint(format!("{:>3} ", if has_both { from_top } else { row + 1 }), FAINT);
            text.extend((0..rules.columns()).map(|at| self.cell(Move::at(at, row), &line)));
            if has_both {
                text += &paint(format!(" {}", row + 1), FAINT);
            }
            writeln!(f, "{}", text.trim_end())?;
        }
        f.write_str(&labels(&|at| char::from(Move::at(at, 0).letter()).into()))
    }
}

// ANSI styles. Red and blue stay apart for most colour-blind readers, on light and dark screens.
const RED: &str = "1;31";
const BLUE: &str = "1;94";
const FAINT: &str = "2";
const REVERSED: &str = "7";

fn paint(text: String, style: &str) -> String {
    static IN_COLOUR: LazyLock<bool> = LazyLock::new(|| {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
    });
    if *IN_COLOUR { format!("\x1b[{style}m{text}\x1b[0m") } else { text }
}

/// The text to print after a move: its value, depth, nodes and time, where known.
pub fn figures(choice: &Choice, value: Option<Value>, milliseconds: Option<f64>) -> String {
    let in_words = |value: Value| match value.proven() {
        Some((outcome, plies)) => Some(format!("{outcome} in {}", counted(plies as u64, "move"))),
        None => value.outcome().map(str::to_owned).or(value.number().map(decimal)),
    };
    let figures = [
        value.and_then(in_words).map(|words| format!("value {words}")),
        choice.depth.map(|depth| format!("depth {depth}")),
        choice.nodes.map(|nodes| counted(nodes, "node")),
        milliseconds.map(|time| format!("{} ms", decimal(time))),
    ];
    let known: Vec<String> = figures.into_iter().flatten().collect();
    if known.is_empty() { String::new() } else { format!(": {}", known.join(", ")) }
}

/// A phrase that says how a player forfeited, to be printed after the player's name.
pub fn forfeit_words(reason: Reason) -> &'static str {
    match reason {
        Reason::Timeout => "forfeits by running out of time",
        Reason::Crash => "forfeits by crashing",
        _ => "forfeits by an illegal move",
    }
}
