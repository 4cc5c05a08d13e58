//! Prints the commands that answer for given positions: `analyse`, `solve` and `eval`.

use super::output::print;
use super::terminal::Terminal;
use crate::board::{Move, Outcome, Side};
use crate::error::Result;
use crate::eval::{Formula, Matches};
use crate::input::Position;
use crate::jobs::{Analyse, AnalysedMove, Eval, Solve, Solved, Valuation};
use crate::sheet::{Cell, Sheet};
use crate::text::{counted, decimal, table};

pub fn analyse(job: Analyse, terminal: &Terminal) -> Result<()> {
    terminal.run(&job, |rows, sheet| {
        print_table(rows.iter().map(AnalysedMove::position), sheet, terminal)
    })
}

pub fn solve(job: Solve, terminal: &Terminal) -> Result<()> {
    terminal
        .run(&job, |rows, sheet| print_table(rows.iter().map(Solved::position), sheet, terminal))
}

pub fn eval(mut job: Eval, terminal: &Terminal) -> Result<()> {
    if terminal.is_table() {
        job.explain_models();
    }
    terminal.run(&job, |rows, sheet| {
        let positions = distinct(rows.iter().map(|row| &*row.position));
        if let [position] = positions[..]
            && rows.iter().any(|row| row.after.is_some())
        {
            return print(values_of_moves(position, rows));
        }
        let work =
            |row: &Valuation| Some(working(&row.name, row.evaluation.formula()?, positions[0]));
        match (
            &positions[..],
            rows.iter().take_while(|_| positions.len() == 1).map(work).collect::<Option<Vec<_>>>(),
        ) {
            ([position], Some(workings)) => {
                print(format!("{}\n{}", position.diagram().trim_end(), workings.join("\n")))
            }
            _ => terminal.print_sheet(&sheet),
        }
    })
}

/// A column for each evaluation.
fn values_of_moves(position: &Position, rows: &[Valuation]) -> String {
    let by_move: Vec<_> = rows.chunk_by(|one, other| one.after == other.after).collect();
    let header: Vec<_> =
        ["After"].into_iter().chain(by_move[0].iter().map(|row| &*row.name)).collect();
    let lines = by_move.iter().map(|rows| {
        let after = rows[0].after.map_or("no move".to_owned(), |cell| cell.to_string());
        [after].into_iter().chain(rows.iter().map(|row| format!("{:.4}", row.value))).collect()
    });
    format!(
        "{}\n\n{} to move. Values are for X.\n\n{}",
        position.diagram().trim_end(),
        position.to_move(),
        table(&header, "<", lines)
    )
}

/// The rows of one position share it.
fn distinct<'a>(positions: impl Iterator<Item = &'a Position>) -> Vec<&'a Position> {
    let mut positions: Vec<_> = positions.collect();
    positions.dedup_by(|one, other| std::ptr::eq(*one, *other));
    positions
}

fn print_table<'a>(
    positions: impl Iterator<Item = &'a Position>,
    sheet: Sheet,
    terminal: &Terminal,
) -> Result<()> {
    let positions = distinct(positions);
    print(heading(&positions))?;
    terminal.print_sheet(&for_reading(sheet, positions.len()))
}

fn heading(positions: &[&Position]) -> String {
    let [position] = positions else {
        let over = positions.iter().any(|position| position.game.outcome().is_some());
        let note = if over { " A game that is over has no move, and 0 plies." } else { "" };
        return format!("Values and outcomes are for the side to move.{note}\n");
    };
    let side = position.to_move();
    let state = match position.game.outcome() {
        None => format!("{side} to move. Values and outcomes are for {side}."),
        Some(Outcome::Win(_)) => {
            format!("The game is over: {} has won, {side} has lost.", side.other())
        }
        Some(Outcome::Draw) => "The game is over: it is a draw.".to_owned(),
    };
    let began = if position.began == Side::O { " Here O moved first." } else { "" };
    format!("{}\n\n{state}{began}\n", position.diagram())
}

/// Without columns that are empty throughout, or the position if it is drawn above.
fn for_reading(mut sheet: Sheet, positions: usize) -> Sheet {
    for row in sheet.rows.iter_mut().filter(|row| row[0] == "".into()) {
        row[0] = "(empty)".into();
    }
    for at in (0..sheet.columns.len()).rev() {
        if at == 0 && positions == 1 || sheet.rows.iter().all(|row| row[at] == Cell::Empty) {
            sheet.columns.remove(at);
            sheet.rows.iter_mut().for_each(|row| drop(row.remove(at)));
        }
    }
    sheet
}

/// The counts and each term's share, to be checked by hand.
fn working(text: &str, formula: &Formula, position: &Position) -> String {
    let (game, me) = (position.game(), Side::X.seen_from(position.began));
    let mut parts = vec![format!("\nEvaluation {text}, where `me` is X")];
    let features = formula.amounts(game);
    if !features.is_empty() {
        let rows = features.into_iter().map(|(feature, amounts)| {
            let [x, o] = [me, me.other()].map(|side| amounts[side as usize]);
            vec![brief(&feature), decimal(x), decimal(o), decimal(x - o)]
        });
        parts.push(table(&["Feature", "X", "O", "X - O"], "<", rows));
    }
    parts.extend(formula.matches(game).iter().map(|matches| marked(matches, position)));
    let shares = formula.terms().zip(formula.shares(game, me));
    let rows = shares.map(|(term, share)| vec![brief(term), decimal(share)]);
    let total = vec!["e(p)".to_owned(), decimal(formula.value(game, me))];
    parts.push(table(&["Term", "Share"], "<", rows.chain([total])));
    if game.outcome().is_some() {
        parts
            .push("This game is over, so a search would score its result and not e(p).".to_owned());
    }
    parts.join("\n\n")
}

/// On one line, and without the middle of a large table.
fn brief(term: &str) -> String {
    const KEPT: usize = 12;
    let words: Vec<&str> = term.split_whitespace().collect();
    if words.len() <= 2 * KEPT || !term.to_lowercase().contains("table(") {
        return words.join(" ");
    }
    format!("{} ... {}", words[..KEPT].join(" "), words[words.len() - KEPT / 2..].join(" "))
}

/// The ends of each run, and the board with the runs' cells in brackets.
fn marked(Matches { pattern, side, runs }: &Matches, position: &Position) -> String {
    let ends: Vec<String> =
        runs.iter().map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
    let cells: Vec<Move> = runs.concat();
    let board = position.game.diagram_with(|cell, mark| match cell {
        Some(cell) if cells.contains(&cell) => format!("[{mark}]"),
        _ => format!(" {mark} "),
    });
    let (board, side) = (position.as_given(board), side.seen_from(position.began));
    let count = counted(runs.len() as u64, "run");
    format!("{pattern} matches {count} for {side}: {}\n\n{board}", ends.join(", "))
}
