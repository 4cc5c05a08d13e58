//! The rows of `moves.csv`: one game's, or all.

use std::path::Path;

use super::rows::RowReader;
use crate::agent::Choice;
use crate::arena::{GameRecord, Schedule};
use crate::error::Result;
use crate::sheet::{Cell, row};

/// Each move after the opening, with the microseconds that it took. Rows may be in any order.
pub fn read_log(path: &Path, record: &GameRecord) -> Result<Vec<(Choice, u64)>> {
    let mut rows = RowReader::open(path)?;
    let (game, ply, cell) = (rows.column("game")?, rows.column("ply")?, rows.column("move")?);
    let (value, depth, nodes) =
        (rows.column("value")?, rows.column("depth")?, rows.column("nodes")?);
    let time = record.schedule.timing.then(|| rows.column("ms")).transpose()?;
    let (number, opening) = (record.number(), usize::from(record.facts.opening_plies));
    let chosen = &record.moves[opening..];
    let mut log = vec![None; chosen.len()];
    while let Some(missing) = log.iter().position(Option::is_none) {
        if !rows.advance()? {
            let ply = opening + missing + 1;
            return Err(rows.fault(format!("the file ends without ply {ply} of game {number}")));
        }
        if rows.count::<u64>(game)? != number {
            continue;
        }
        let at = rows.count::<usize>(ply)?.wrapping_sub(opening + 1);
        let Some(&played) = chosen.get(at).filter(|played| played.to_string() == rows.text(cell))
        else {
            return Err(rows.fault(format!("game {number} has no such move in games.csv")));
        };
        let mut choice = Choice::from(played);
        choice.value = rows.optional(value, RowReader::number)?;
        choice.depth = rows.optional(depth, RowReader::count)?;
        choice.nodes = rows.optional(nodes, RowReader::count)?;
        log[at] = Some((choice, rows.microseconds(time)?));
    }
    Ok(log.into_iter().flatten().collect())
}

/// Every row, in the columns that the run wrote.
pub fn typed_rows<'a>(
    path: &Path,
    schedule: &'a Schedule,
) -> Result<impl Iterator<Item = Result<Vec<Cell>>> + use<'a>> {
    let mut rows = RowReader::open(path)?;
    let (game, ply, cell) = (rows.column("game")?, rows.column("ply")?, rows.column("move")?);
    let (value, depth, nodes) =
        (rows.column("value")?, rows.column("depth")?, rows.column("nodes")?);
    let time = schedule.timing.then(|| rows.column("ms")).transpose()?;
    let mut next = move || {
        if !rows.advance()? {
            return Ok(None);
        }
        let (number, ply): (u64, usize) = (rows.count(game)?, rows.count(ply)?);
        let Some(fixture) = schedule.numbered(number).filter(|_| ply > 0) else {
            return Err(rows.fault(format!("the run has no ply {ply} of game {number}")));
        };
        // The schedule has the name as it was, whatever a spreadsheet has done to the file's.
        let agent = schedule.seats(&fixture)[(ply - 1) % 2];
        let mut cells = row![number, ply, schedule.names[agent].as_str(), &*rows.text(cell)];
        cells.push(rows.optional(value, RowReader::number)?.into());
        for column in [depth, nodes] {
            cells.push(rows.optional(column, RowReader::count::<u64>)?.into());
        }
        cells.extend(time.map(|column| rows.number(column)).transpose()?.map(Cell::from));
        Ok(Some(cells))
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}
