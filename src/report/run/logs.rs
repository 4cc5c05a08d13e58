//! `games.csv` and `moves.csv` as sheets, streamed a row at a time.

use super::digest::Digest;
use crate::arena::GameRecord;
use crate::board::{Outcome, Side, moves_text};
use crate::error::Result;
use crate::report::workbook::{Book, MOST_ROWS};
use crate::sheet::{Cell, row};
use crate::store::{GAME_COLUMNS, MOVE_COLUMNS, Run};

pub fn rows_that_fit(run: &Run, digest: &Digest) -> u64 {
    let moves = if run.has_moves() { digest.chosen_moves } else { 0 };
    [digest.tally.played(), moves].into_iter().filter(|rows| *rows <= MOST_ROWS).sum()
}

pub fn append(book: &mut Book, run: &Run, digest: &Digest, progress: impl Fn()) -> Result<()> {
    let columns = |names: &str, times: &[&str]| -> Vec<String> {
        let times = times.iter().copied().filter(|_| run.schedule.timing);
        names.split(',').chain(times).map(str::to_owned).collect()
    };
    // The run may still be playing, so no more is taken than the charts have counted.
    let (games, moves) = (digest.tally.played(), digest.chosen_moves);
    let rules = run.schedule.rules.to_string();
    let rows = run.games()?.take(games as usize).map(|game| Ok(game_row(&game?, &rules)));
    let rows = rows.inspect(|_| progress());
    book.table("games", &columns(GAME_COLUMNS, &["x_ms", "o_ms"]), games, rows)?;
    if run.has_moves() {
        let rows = run.move_rows()?.take(moves as usize).inspect(|_| progress());
        book.table("moves", &columns(MOVE_COLUMNS, &["ms"]), moves, rows)?;
    }
    Ok(())
}

fn game_row(game: &GameRecord, rules: &str) -> Vec<Cell> {
    let (facts, [x, o]) = (game.facts, [Side::X, Side::O].map(|side| game.agent(side)));
    let (result, winner) = match facts.outcome {
        Outcome::Win(Side::X) => ("x", Some(x)),
        Outcome::Win(Side::O) => ("o", Some(o)),
        Outcome::Draw => ("draw", None),
    };
    let mut cells = row![game.number(), facts.fixture.pair, rules, x, o, result, winner];
    cells.extend(row![facts.reason.word(), u64::from(facts.plies), u64::from(facts.opening_plies)]);
    cells.extend(row![facts.nodes[0], facts.nodes[1], moves_text(&game.moves)]);
    if game.schedule.timing {
        cells.extend(facts.microseconds.map(|time| Cell::from(time as f64 / 1000.0)));
    }
    cells
}
