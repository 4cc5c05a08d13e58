//! `games.csv` and `moves.csv` as sheets, streamed a row at a time.

use super::digest::Digest;
use crate::arena::{GameRecord, Schedule};
use crate::board::write_moves;
use crate::error::Result;
use crate::report::workbook::{Book, MOST_ROWS, RowXml};
use crate::sheet::Cell;
use crate::store::{
    Fields, GAME_LOG, MOVE_LOG, RunFolder, Value, column_names, game_cells, put_game,
};
use crate::system::Meter;

pub fn rows_that_fit(run: &RunFolder, digest: &Digest) -> u64 {
    let moves = if run.has_moves() { digest.chosen_moves } else { 0 };
    [digest.tally.played(), moves].into_iter().filter(|rows| *rows <= MOST_ROWS).sum()
}

pub fn append<'a>(
    book: &mut Book<'a>,
    run: &'a RunFolder,
    digest: &Digest,
    meter: &'a Meter,
) -> Result<()> {
    // The run may still be playing, so no more is taken than the charts have counted.
    let (games, moves, schedule) = (digest.tally.played(), digest.chosen_moves, &run.schedule);
    let rows = run.trusted_games()?.take(games as usize);
    let rows = rows.zip(1..).map(|(row, done)| meter.step(done).and(row));
    let texts = Texts::new(schedule);
    let write = move |game: &GameRecord, xml: &mut RowXml| {
        put_game(&mut GameRow { xml, texts: &texts }, game)
    };
    book.table_of("games", &column_names(GAME_LOG, schedule), games, rows, game_cells, write)?;
    if run.has_moves() {
        let rows = run.move_rows()?.take(moves as usize).zip(games..);
        let rows = rows.map(|(row, done)| meter.step(done).and(row));
        book.table("moves", &column_names(MOVE_LOG, schedule), moves, rows)?;
    }
    Ok(())
}

/// The cells that come again and again, made once.
struct Texts {
    rules: RowXml,
    names: Vec<RowXml>,
    board_rows: usize,
}

impl Texts {
    fn new(schedule: &Schedule) -> Self {
        let (rules, cell) = (schedule.settings.rules, |text: &String| {
            let mut xml = RowXml::default();
            xml.cell(&text.as_str().into());
            xml
        });
        let names = schedule.names.iter().map(cell).collect();
        Self { rules: cell(&rules.to_string()), names, board_rows: rules.rows() }
    }
}

struct GameRow<'a> {
    xml: &'a mut RowXml,
    texts: &'a Texts,
}

impl Fields for GameRow<'_> {
    fn put(&mut self, value: Value) {
        let Self { xml, texts } = self;
        match value {
            Value::Count(Some(count)) => xml.count(count),
            Value::Count(None) | Value::Agent(None) => xml.cell(&Cell::Empty),
            Value::Number(number) => xml.cell(&number.into()),
            Value::Word(word) => xml.plain(|out| out.extend(word.as_bytes())),
            Value::Text(text) => xml.cell(&text.into()),
            Value::Rules => xml.append(&texts.rules),
            Value::Agent(Some(agent)) => xml.append(&texts.names[agent]),
            Value::Moves(moves) => xml.plain(|out| write_moves(moves, texts.board_rows, out)),
        }
    }
}
