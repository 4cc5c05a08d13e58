//! The form of the UCI data sets: `x`, `o` or `b` for each cell, then a class.

use super::position::Position;
use super::{DELIMITERS, bare};
use crate::board::{Game, Move, Side};
use crate::error::{Error, Result};
use crate::rules::Rules;

fn owner(field: &str) -> Option<Option<Side>> {
    match field {
        "x" | "X" => Some(Some(Side::X)),
        "o" | "O" => Some(Some(Side::O)),
        "b" | "B" => Some(None),
        _ => None,
    }
}

/// The position on `line`, or `None` if it is in another form.
pub fn read_row(line: &str, rules: Rules) -> Option<Result<Position>> {
    let fields = line.split(DELIMITERS).map(bare);
    let owners: Vec<_> = fields.clone().map_while(owner).collect();
    // Under gravity `b` and `o` also name columns, but there is no column `x`.
    let is_moves = rules.gravity() && !owners.contains(&Some(Side::X));
    if owners.len() < 2 || is_moves && owners.len() < rules.cells() {
        return None;
    }
    let rest: Vec<_> = fields.skip(owners.len()).filter(|field| !field.is_empty()).collect();
    if owners.len() != rules.cells() {
        let game = match owners.len() {
            9 => "add `--game 3x3`",
            42 => "add `--game 6x7`",
            _ => "give `x`, `o` or `b` for every cell, or choose the size with `--game`",
        };
        let cause =
            format!("the row has {} cells, but {rules} has {}", owners.len(), rules.cells());
        return Some(Err(Error::input(cause).fix(game)));
    }
    // Connect Four's set runs up each column; tic-tac-toe's runs as a page is read.
    let game = if rules.gravity() {
        let cells = (0..).map(|at| Move::at(at / rules.rows(), at % rules.rows()));
        Game::from_stones(rules, cells.zip(owners))
    } else {
        Game::from_stones(rules, Move::all(rules).zip(owners))
    };
    Some(game.map(|game| Position::drawn(game).labelled(&rest.join(" "))))
}

/// Whether `line` names the cells of such rows. Names like `a1` must be in the rows' order.
pub fn is_header(line: &str, rules: Rules) -> bool {
    let names: Vec<_> = line.split(DELIMITERS).map(bare).take(rules.cells()).collect();
    let in_order = |(at, name): (usize, &&str)| {
        let cell = Move::at(at / rules.rows(), at % rules.rows());
        name.len() > 3 || rules.gravity() && name.eq_ignore_ascii_case(&cell.to_string())
    };
    names.len() == rules.cells() && names.iter().enumerate().all(in_order)
}
